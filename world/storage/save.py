"""Saving a world, all or nothing, by writing only the files that have changed."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from pathlib import Path

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.world import World
from pyrelago.world.storage.cache import update_cache
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import (
    FIRST_FOLDER_VERSION,
    FORMAT_VERSION,
    UPGRADE_FILE,
    WORLD_FILE,
    is_art_path,
    world_folder,
)
from pyrelago.world.storage.files.world_files import (
    FileContent,
    WorldFiles,
    compute_stamp,
    content_bytes,
    is_same_content,
    stored_file_of,
)
from pyrelago.world.storage.folder.journal import finish_interrupted_save
from pyrelago.world.storage.folder.locks import lock_for_save
from pyrelago.world.storage.folder.results import unload_results
from pyrelago.world.storage.folder.scan import FolderScan, scan_folder
from pyrelago.world.storage.folder.writing import changed_paths, write_files
from pyrelago.world.storage.format.art import named_art
from pyrelago.world.storage.format.encoding import asset_files, encode_world, world_legend
from pyrelago.world.storage.format.region_decoding import StoredArray
from pyrelago.world.storage.format.region_encoding import encode_regions, encode_resident
from pyrelago.world.storage.load import check_merge_finished, check_upgraded_whole, format_version

MayReplace = Callable[[Path, str], bool]
"""Says whether a save may overwrite a folder whose world has this stamp."""


def _always_replace(folder: Path, stamp: str) -> bool:
    return True


class ChangedOnDiskError(InputError):
    """Something else has changed a world's folder, and saving over it would lose that change."""


def save_world(world: World, folder: Path | str, progress: Progress = no_progress, *, overwrite: bool = False) -> None:
    """Save a world into a new or empty folder, or over the world that is there, writing only what changed.

    A folder that has changed since this world was read from it is refused, unless `overwrite` is given.
    """
    _save(world, folder, progress, None, _always_replace if overwrite else world.provenance.may_replace)


def save_despite_damage(
    world: World, folder: Path | str, progress: Progress = no_progress, may_replace: MayReplace = _always_replace
) -> list[InputError]:
    """Save all of a world that can be read, and return an error for each damaged or missing file.

    A damaged file is copied as it is, and a missing one stays missing. No intact file is ever replaced by a lost one.
    """
    errors: list[InputError] = []
    _save(world, folder, progress, errors, may_replace)
    return errors


def unload_saved_regions(world: World, folder: Path) -> None:
    """Free the memory of a world that has just been saved, which from now on reads its files from that folder."""
    folder = folder.resolve()
    saved = scan_folder(folder).files
    legend = world_legend(world)
    for island in world.islands:
        for file, regions in encode_regions(island, legend, folder):
            own = saved.get(file.path)
            if (
                isinstance(own, ArrayFile)
                and own.version
                and own.version == file.version
                and own.stored is not file.stored
            ):
                _keep_as_fallback(file, own)
                tables = own.legend.tables_to(legend)
                for name, region in regions.items():
                    region.backing.move_to(StoredArray(own, name, tables))
    unload_results(world, saved, folder)
    for path, asset in asset_files(world):
        stored = stored_file_of(saved.get(path))
        if stored and stored is not asset.source and is_same_content(saved[path], asset):
            _keep_as_fallback(asset, saved[path])
            asset.backing.move_to(stored)


def check_folder_empty(folder: Path) -> None:
    """Refuse a folder that holds anything but hidden files and empty folders."""
    with explain_os_errors("make a world in", folder):
        if not folder.exists():
            return
        finish_interrupted_save(folder.resolve())
        if (folder / WORLD_FILE).exists():
            raise InputError(f"{folder} already holds a world. Choose another folder, or remove that one first.")
        for entry in folder.iterdir():
            if not entry.name.startswith(".") and (entry.is_file() or any(files for _, _, files in os.walk(entry))):
                raise InputError(f"{folder} holds other files. A world needs a new or empty folder.")


def upgrade_note(files: WorldFiles) -> dict[str, bytes]:
    """Return the file that a folder gets when its format is upgraded.

    It differs between two branches that have each upgraded a different world, so git stops for `pyrelago merge`.
    Otherwise all their files would be new to git, and what one side had removed would come back unnoticed.
    """
    text = f"This world was upgraded to format {FORMAT_VERSION} as {compute_stamp(files)[:16]}.\n"
    return {UPGRADE_FILE: text.encode()}


def _save(
    world: World, folder: Path | str, progress: Progress, errors: list[InputError] | None, may_replace: MayReplace
) -> None:
    """Save a world. Unreadable files are listed in `errors`, or stop the save if that is None."""
    with explain_os_errors("save to", Path(folder)):
        folder = Path(os.path.realpath(world_folder(folder)))  # `resolve` has an error of its own for a loop of links
        with lock_for_save(folder):
            check_merge_finished(folder, folder)
            old = scan_folder(folder)
            old_stamp = old.stamp if WORLD_FILE in old.files else None
            version = format_version(old.files, folder) if old_stamp else FORMAT_VERSION
            is_upgrade = version != FORMAT_VERSION
            if old_stamp is None:
                check_folder_empty(folder)
            elif version < FIRST_FOLDER_VERSION:
                _check_room_for_upgrade(folder, old)
            if folder == world.provenance.folder:
                check_upgraded_whole(world)
            files = encode_world(world, old.files, progress)
            if old_stamp and not may_replace(folder, old_stamp):
                _check_nothing_is_lost(folder, old, files, may_replace)
            _check_own_art_stays(folder, old.files, files)
            old = old._replace(files=_without_repairable(old.files, files, folder))
            read = partial(_read_file, world, folder, old.files, None if is_upgrade else errors)
            written = write_files(folder, old, files, progress, read, upgrade_note(files) if is_upgrade else None)
            saved = scan_folder(folder) if written else old
            world.provenance.note_save(folder, old_stamp, saved.stamp)
            for path in files.keys() & written:
                _keep_as_fallback(saved.files.get(path), files[path])
            update_cache(saved.files, folder, progress, None if errors else world)


def _check_room_for_upgrade(folder: Path, old: FolderScan) -> None:
    """Refuse a folder of an older format in which the team keeps files where the newest format has its own."""
    if others := sorted({*filterfalse(is_art_path, old.files), *old.misnamed_paths} - {WORLD_FILE}):
        raise InputError(
            f"Saving upgrades {folder} to format {FORMAT_VERSION}, which would take {others[0]} for one of the world's "
            "own files. Move it out of the world, with any others like it, or save to another folder."
        )


def _check_own_art_stays(folder: Path, old: WorldFiles, new: WorldFiles) -> None:
    """Refuse to write over a file that the team has put in the art folder, and that the world has never seen."""
    changed = {path for path in old.keys() & new if is_art_path(path) and not is_same_content(old[path], new[path])}
    if changed and (own := changed - named_art(old)):
        raise InputError(
            f"Saving would replace the team's own {folder / min(own)} with an imported file of that name. "
            "Move or rename it, or save to another folder."
        )


def _without_repairable(old: WorldFiles, new: WorldFiles, folder: Path) -> dict[str, FileContent]:
    """Return a folder's files without the damaged ones whose content a world has from elsewhere."""

    def is_repairable(path: str, content: FileContent) -> bool:
        if isinstance(content, ArrayFile):
            is_from_elsewhere = content.origin != folder and content.summary.length > 0
        else:
            is_from_elsewhere = isinstance(content, AssetFile) and content.source is not stored_file_of(old.get(path))
        return is_from_elsewhere and is_same_content(old.get(path), content) and not _is_intact(old[path])

    return {path: content for path, content in old.items() if not (path in new and is_repairable(path, new[path]))}


def _keep_as_fallback(copy: FileContent | None, original: FileContent) -> None:
    """Have what is read from one file be read from a copy of it, should something else change the first."""
    if (stored := stored_file_of(original)) and (stored_copy := stored_file_of(copy)):
        stored.add_fallback(stored_copy.path)


def _check_nothing_is_lost(folder: Path, old: FolderScan, files: WorldFiles, may_replace: MayReplace) -> None:
    """Refuse a folder that has changed, unless it holds this very world, or has only lost files that this one has."""
    lost = {
        path: file
        for path, file in files.items()
        if isinstance(file, ArrayFile) and file.origin == folder and not getattr(old.files.get(path), "version", "")
    }
    if changed_paths(old.files, files) and not (lost and may_replace(folder, compute_stamp(old.files | lost))):
        raise ChangedOnDiskError(
            f"{folder} has been changed since this world was read from it or saved to it, and saving would lose that "
            "change. Open it again and repeat the edit, or save to another folder."
        )


def _read_file(
    world: World, folder: Path, old: WorldFiles, errors: list[InputError] | None, path: str, content: FileContent
) -> bytes | None:
    """Return the bytes to write for a file, or None for none. The error of an unreadable one is listed or raised."""
    try:
        return content_bytes(content)
    except InputError as error:
        if isinstance(content, ArrayFile) and (
            resident := encode_resident(world.islands, content, world_legend(world))
        ):
            return resident.read()
        stored = stored_file_of(content)
        is_from_elsewhere = stored is not None and stored.folder != folder
        if errors is None or _is_intact(old.get(path)) or (old and is_from_elsewhere):
            raise
        errors.append(error)
    with suppress(InputError):
        if stored and path not in old:
            return stored.read(bytes)
    return None


def _is_intact(content: FileContent | None) -> bool:
    try:
        return content is not None and bool(content_bytes(content))
    except InputError:
        return False
