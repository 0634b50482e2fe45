"""Finding the files in a world's art folder, which artists may replace at any time."""

import os
from collections.abc import Iterator
from pathlib import Path

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.core.region import checksum_of
from pyrelago.world.storage.files.layout import ART_FOLDER, is_art_path
from pyrelago.world.storage.files.stored_file import StoredFile
from pyrelago.world.storage.folder.index import FolderIndex


def scan_art(folder: Path, index: FolderIndex) -> Iterator[tuple[str, AssetFile]]:
    """Yield the path and the content of each. Only those that have changed since they were indexed are read."""
    for path, entry in art_entries(folder):
        status = entry.stat()
        if status.st_size <= MAX_MESH_BYTES:
            known = index.find(path, status)
            checksum = known.decode() if isinstance(known, bytes) else checksum_of((folder / path).read_bytes())
            if known is None:
                index.add(path, status, checksum.encode())
            yield path, AssetFile.from_source(checksum, StoredFile.at(folder, path, checksum))


def art_entries(folder: Path, prefix: str = f"{ART_FOLDER}/") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield each model, image or the like in the art folder, with its path within the world. Links are passed over."""
    if not ((folder / prefix).is_dir() and (folder / prefix).resolve().is_relative_to(folder.resolve())):
        return
    for entry in list(os.scandir(folder / prefix)):
        if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
            yield from art_entries(folder, f"{prefix}{entry.name}/")
        elif entry.is_file(follow_symlinks=False) and is_art_path(prefix + entry.name):
            yield prefix + entry.name, entry
