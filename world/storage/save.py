"""Saving a world, all or nothing.

A region's file is named for its content, so new files land beside the old ones and harm nothing. Replacing the
manifest is then the one step at which the folder turns from the old world into the new. Old files go last.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import platformdirs

from pyrelago.world.errors import InputError, explaining_os_errors
from pyrelago.world.island import Island
from pyrelago.world.limits import MAX_MANIFEST_BYTES
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent, tracked
from pyrelago.world.region import Region
from pyrelago.world.storage.durable import PARTIAL_SUFFIX, sync_folder, write_whole
from pyrelago.world.storage.manifest import (
    FORMAT,
    FORMAT_VERSION,
    MANIFEST_NAME,
    IslandEntry,
    Manifest,
    read_manifest,
    world_folder,
)
from pyrelago.world.storage.region_file import FILE_NAME, ISLANDS_FOLDER, RegionFile, check_inside, pack, region_path

_LOCK_WAIT_S = 30


def save_world(world: World, folder: Path | str, progress: Progress = silent) -> None:
    """Save into a new or empty folder, or over the world that is there. Only what changed is written."""
    with explaining_os_errors("save to", Path(folder)):
        folder = Path(os.path.realpath(world_folder(folder)))  # `resolve` has an error of its own for a loop of links
        with _sole_writer(folder):
            if (folder / MANIFEST_NAME).exists():
                read_manifest(folder)  # never write over a foreign file, or a newer version's world
            else:
                check_vacant(folder)
            manifest = _manifest(world, progress)
            files = dict(_files(world, folder))
            folder.mkdir(parents=True, exist_ok=True)
            _write_regions(files, folder, progress)
            _commit(manifest, folder)
            for path, region in files.items():
                region.stored_in(RegionFile.at(folder, path))
            with suppress(OSError):  # the world is saved, and the next save sweeps again
                _sweep(folder, keep=set(files))


def check_vacant(folder: Path) -> None:
    """Refuse a folder that holds anything but hidden files and the remains of an interrupted first save."""
    with explaining_os_errors("make a world in", folder):
        if (folder / MANIFEST_NAME).exists():
            raise InputError(f"{folder} already holds a world. Choose another folder, or remove that one first.")
        ours = (ISLANDS_FOLDER, MANIFEST_NAME + PARTIAL_SUFFIX)
        if folder.exists() and any(p.name not in ours and not p.name.startswith(".") for p in folder.iterdir()):
            raise InputError(f"{folder} holds other files. A world needs a new or empty folder.")


@contextmanager
def _sole_writer(folder: Path) -> Iterator[None]:
    """Two saves at once would sweep away each other's files. The lock is kept out of the world's folder."""
    locks = platformdirs.user_cache_path("pyrelago", ensure_exists=True) / "locks"
    try:
        with filelock.FileLock(locks / hashlib.sha256(bytes(folder)).hexdigest()[:32], timeout=_LOCK_WAIT_S):
            yield
    except filelock.Timeout as error:
        raise InputError(f"Another program is saving {folder}. Try again when it is done.") from error


def _manifest(world: World, progress: Progress) -> bytes:
    manifest = Manifest.checked(
        format=FORMAT,
        format_version=FORMAT_VERSION,
        palette=world.palette,
        fire=world.fire,
        scenarios=world.scenarios,
        islands=[_entry(island) for island in tracked(world.islands, "Saving", progress)],
    ).to_bytes()
    if len(manifest) > MAX_MANIFEST_BYTES:
        raise InputError(f"{MANIFEST_NAME} would pass the limit of {MAX_MANIFEST_BYTES // 2**20} MB. Split the world.")
    return manifest


def _entry(island: Island) -> IslandEntry:
    grid = island.grid
    return IslandEntry.checked(
        id=island.id,
        name=island.name,
        origin=grid.origin,
        rows=grid.rows,
        columns=grid.columns,
        spacing_m=grid.spacing_m,
        layers={
            name: {f"{row}_{column}": layer.regions[row, column].checksum for row, column in sorted(layer.regions)}
            for name, layer in island.layers.items()
        },
    )


def _files(world: World, folder: Path) -> Iterator[tuple[Path, Region]]:
    for island in world.islands:
        for name, layer in island.layers.items():
            for key, region in layer.regions.items():
                yield region_path(folder, island.id, name, key, region.checksum), region


def _write_regions(files: dict[Path, Region], folder: Path, progress: Progress) -> None:
    wanted = [path for path, region in files.items() if not _is_saved(region, path)]
    for path in tracked(wanted, "Saving", progress):
        check_inside(folder, path.parent)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, pack(files[path]))
    for parent in {parent for path in wanted for parent in path.parents if parent.is_relative_to(folder)}:
        sync_folder(parent)


def _is_saved(region: Region, path: Path) -> bool:
    return isinstance(region.source, RegionFile) and region.source.path == path and path.is_file()


def _commit(manifest: bytes, folder: Path) -> None:
    path = folder / MANIFEST_NAME
    if not path.exists() or path.read_bytes() != manifest:
        write_whole(path, manifest)
        sync_folder(folder)


def _sweep(folder: Path, keep: set[Path]) -> None:
    """Delete the region files that the manifest does not name, and the folders that this empties."""
    (folder / (MANIFEST_NAME + PARTIAL_SUFFIX)).unlink(missing_ok=True)
    for path in list((folder / ISLANDS_FOLDER).glob("*/*/*")):
        ours = FILE_NAME.fullmatch(path.name.removesuffix(PARTIAL_SUFFIX))
        if path not in keep and ours and path.parent.resolve() == path.parent:
            RegionFile.remove(path)
            for parent in path.parents[:2]:
                with suppress(OSError):
                    parent.rmdir()
