"""Opening a world of any format."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.io.git import Repository
from pyrelago.world.model.provenance import Provenance
from pyrelago.world.model.world import World
from pyrelago.world.storage.files.layout import (
    ARRAY_SUFFIX,
    FIRST_FOLDER_VERSION,
    FORMAT,
    FORMAT_VERSION,
    PATHS_GROUP,
    UPGRADE_FILE,
    WORLD_FILE,
    is_legacy_path,
    parse_path,
    path_parts,
    thing_path,
    world_folder,
)
from pyrelago.world.storage.files.text_file import Fields, MergeNeededError, parse_text
from pyrelago.world.storage.files.world_files import WorldFiles, art_files
from pyrelago.world.storage.folder.journal import finish_interrupted_save
from pyrelago.world.storage.folder.results import offer_results
from pyrelago.world.storage.folder.scan import FolderScan, scan_folder
from pyrelago.world.storage.format.decoding import decode_world
from pyrelago.world.storage.format.encoding import world_legend
from pyrelago.world.storage.format.region_decoding import array_file
from pyrelago.world.storage.legacy.covered import CoveredReaders, read_covered
from pyrelago.world.storage.legacy.decoding import decode_legacy_world
from pyrelago.world.storage.legacy.lifting import with_paths_lifted


def read_world(folder: Path | str) -> World:
    """Read the world in a folder just as it was saved. One that a merge has left unsettled is refused."""
    folder = world_folder(folder)
    with explain_os_errors("read", folder):
        resolved = folder.resolve()
    check_merge_finished(resolved, folder)
    scan = scan_world(folder)
    if scan.misnamed_paths and format_version(scan.files, folder) >= FIRST_FOLDER_VERSION:
        raise InputError(
            f"{folder / scan.misnamed_paths[0]} is not named after an id, which has small letters, digits and hyphens, "
            "followed by `.json`. Rename it, or move it out of the world."
        )
    return decode_files(scan.files, resolved, Provenance.read_from(resolved, scan.stamp))


def decode_files(files: WorldFiles, folder: Path, provenance: Provenance) -> World:
    """Return the world in the files of a resolved folder, whatever their format."""
    if format_version(files, folder) >= FIRST_FOLDER_VERSION:
        return decode_folder(files, folder, provenance)
    return replace(decode_legacy_world(_world_fields(files, folder), folder, provenance), art=art_files(files))


def decode_folder(files: WorldFiles, folder: Path, provenance: Provenance | None = None) -> World:
    """Return the world in files of format 9 or later. A merge can bring paths of format 9 into a later one."""
    world = decode_world(files, folder, provenance)
    legend = world_legend(world)
    readers: CoveredReaders = {}
    for island in world.islands:
        for path in island.paths.pathways:
            if thing_path(PATHS_GROUP, path.id, island.id) in files:
                file = array_file(files, folder, thing_path(PATHS_GROUP, path.id, island.id, ARRAY_SUFFIX))
                readers.setdefault(island.id, {})[path.id] = partial(read_covered, file, legend)
    if not readers:
        offer_results(world, files, folder)
    return with_paths_lifted(world, readers)


def has_old_paths(paths: Iterable[str]) -> bool:
    """Return whether the paths of a world's files include that of a path of format 9, which their layers still hold."""
    return any(path_parts(path).kind == PATHS_GROUP for path in paths if f"/{PATHS_GROUP}/" in path)


def check_upgraded_whole(world: World) -> None:
    """Raise `InputError` if damage kept the paths of an earlier format from being lifted."""
    if world.provenance.upgrade_errors:
        raise InputError(
            f"The world cannot be upgraded to format {FORMAT_VERSION}: {world.provenance.upgrade_errors[0]}"
        )


def scan_world(folder: Path) -> FolderScan:
    """Return the files in a world's folder, or raise `InputError` if it is no such folder."""
    with explain_os_errors("read", folder):
        if not folder.exists():
            raise InputError(f"{folder} does not exist. Check the path, or make a world there with `pyrelago new`.")
        finish_interrupted_save(folder.resolve())
        if not (folder / WORLD_FILE).is_file():
            raise InputError(f"{folder} is not a world: it has no {WORLD_FILE}. Give the folder that holds one.")
        return scan_folder(folder.resolve())


def format_version(files: WorldFiles, folder: Path) -> float:
    """Return the version that a world's files give, or raise `InputError` if they are no world that can be read."""
    fields = _world_fields(files, folder)
    path = folder / WORLD_FILE
    if fields.get("format") != FORMAT:
        raise InputError(f'{path} is not a Pyrelago world: it lacks "format": "{FORMAT}". Check the path.')
    version = fields.get("format_version")
    if not isinstance(version, int | float):
        raise InputError(f"{path}: format_version is not a number (it is {version!r:.60}). Correct that field.")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}, and this Pyrelago reads up to {FORMAT_VERSION}. "
            "Upgrade Pyrelago to open it."
        )
    return version


def read_stamp(folder: Path) -> str | None:
    """Return the stamp of the world in a folder, which differs whenever that world does, or None if it has none."""
    with explain_os_errors("read", folder):
        return scan_folder(folder.resolve()).stamp if (folder / WORLD_FILE).is_file() else None


def check_merge_finished(folder: Path, name: object) -> None:
    """Raise `MergeNeededError` if git has stopped with conflicts among the files of the world in a resolved folder.

    Git leaves one side's version of such a file, which would open as if the other side had done nothing.
    """
    repository = Repository.containing(folder)
    paths = list(filter(is_world_path, repository.unmerged_paths())) if repository else []
    if paths:
        raise MergeNeededError(
            f"Git has stopped with conflicts in {len(paths):,} of the files of {name}, such as {paths[0]}. "
            f"Run `pyrelago merge {name}`, or open it in the editor, to settle them."
        )


def is_world_path(path: str) -> bool:
    """Return whether a path within a world's folder is that of a file that a save of any format writes for it."""
    return bool(parse_path(path)) or is_legacy_path(path) or path == UPGRADE_FILE


def _world_fields(files: WorldFiles, folder: Path) -> Fields:
    data = files.get(WORLD_FILE)
    if not isinstance(data, bytes):
        raise InputError(f"{folder} is not a world: it has no {WORLD_FILE}. Give the folder that holds one.")
    return parse_text(folder / WORLD_FILE, data)
