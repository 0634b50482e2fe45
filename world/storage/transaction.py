"""The three steps of a save: write the new files, commit the manifest, and remove the stale files."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pyrelago.world.io.atomic_writes import PARTIAL_SUFFIX, sync_folder, write_atomically
from pyrelago.world.storage.layout import check_inside
from pyrelago.world.storage.lazy_regions import LazyRegions
from pyrelago.world.storage.manifest import MANIFEST_NAME
from pyrelago.world.storage.stored_file import StoredFile


def write_files(files: Iterator[tuple[Path, bytes]], folder: Path) -> None:
    """Write files into a world's folder and flush them. A file that already has the right bytes is not touched."""
    subfolders: set[Path] = set()
    for path, data in files:
        if path.parent not in subfolders:
            check_inside(folder, path.parent)
            path.parent.mkdir(parents=True, exist_ok=True)
            subfolders.add(path.parent)
        if not _has_content(path, data):
            write_atomically(path, data)
    for parent in {parent for subfolder in subfolders for parent in (subfolder, *subfolder.parents)}:
        if parent.is_relative_to(folder):
            sync_folder(parent)


def _has_content(path: Path, data: bytes) -> bool:
    return path.is_file() and not path.is_symlink() and path.stat().st_size == len(data) and path.read_bytes() == data


def commit_manifest(manifest: bytes, folder: Path) -> None:
    """Replace `world.json`, which is the one step that turns a folder from the old world into the new."""
    path = folder / MANIFEST_NAME
    if not path.exists() or path.read_bytes() != manifest:
        write_atomically(path, manifest)
        sync_folder(folder)


def remove_stale_files(folder: Path, stale: set[Path]) -> None:
    """Delete the files that the saved world no longer needs, and the folders that this empties."""
    (folder / (MANIFEST_NAME + PARTIAL_SUFFIX)).unlink(missing_ok=True)
    LazyRegions.open_all_in({path.parent for path in stale})
    for path in sorted(stale):
        if path.parent.resolve() == path.parent and os.path.lexists(path):
            StoredFile.remove(path)
            for parent in path.parents[:2]:
                with suppress(OSError):
                    parent.rmdir()
