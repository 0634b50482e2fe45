"""Finding the files in a world's folder. Text is read whole, and of an array file only its header."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS, MAX_TEXT_BYTES
from pyrelago.world.storage.files.array_file import UNREADABLE, ArrayFile, ArraySummary, parse_header
from pyrelago.world.storage.files.frames import read_header
from pyrelago.world.storage.files.layout import (
    ARRAY_SUFFIX,
    CACHE_FOLDER,
    GROWTH_FILE,
    ISLAND_KINDS,
    ISLANDS_FOLDER,
    MESH_SUFFIX,
    RASTER_LIST_SUFFIX,
    REGION_GROUPS,
    TEXT_SUFFIX,
    WORLD_FILE,
    WORLD_KINDS,
    check_inside,
    is_legacy_path,
    parse_path,
)
from pyrelago.world.storage.files.stored_file import StoredFile
from pyrelago.world.storage.files.world_files import FileContent, compute_stamp
from pyrelago.world.storage.folder.art_scan import art_entries, scan_art
from pyrelago.world.storage.folder.index import FolderIndex
from pyrelago.world.storage.folder.journal import JOURNAL_FOLDER, finish_interrupted_save
from pyrelago.world.storage.format.things import too_many_objects

_TOP_FOLDERS = *WORLD_KINDS, "prototypes"
_ISLAND_FOLDERS = *ISLAND_KINDS, *REGION_GROUPS
_TEXT_SUFFIXES = TEXT_SUFFIX, RASTER_LIST_SUFFIX
_MAX_SCANS = 20


class FolderScan(NamedTuple):
    """What a world's folder holds."""

    files: dict[str, FileContent]
    legacy_paths: list[str]
    """The regions, overviews and meshes of formats 1 to 8."""
    misnamed_paths: list[str]
    """The JSON files that would be read if they had better names."""

    @property
    def stamp(self) -> str:
        """A digest that differs whenever the saved world does."""
        return compute_stamp(self.files)


def scan_folder(folder: Path) -> FolderScan:
    """Return the files in a resolved folder, as they were between two saves. An interrupted save is finished first."""
    with explain_os_errors("read", folder):
        for _ in range(_MAX_SCANS):
            finish_interrupted_save(folder)
            changed_ns = folder.stat().st_mtime_ns  # every save makes and removes a folder in it
            with suppress(FileNotFoundError):
                scan = _scan(folder)
                if folder.stat().st_mtime_ns == changed_ns and not (folder / JOURNAL_FOLDER).exists():
                    return scan
    raise InputError(f"Another program keeps changing {folder}. Try again when it is done.")


def folder_signature(folder: Path) -> object:
    """Return a value that changes when git or a save changes a world, and is far quicker to get than a stamp.

    It misses only a file on an island that is written in place.
    """
    try:
        entries = [*os.scandir(folder)]
        for prefix in _subfolders(folder):
            if prefix.count("/") < 3:
                entries += (entry for entry in os.scandir(folder / prefix) if not entry.name.endswith(MESH_SUFFIX))
        entries += (entry for _, entry in art_entries(folder))
        statuses = ((entry.path, entry.stat()) for entry in entries if entry.name not in (".git", CACHE_FOLDER))
        return {(path, status.st_ino, status.st_size, status.st_mtime_ns) for path, status in statuses}
    except (OSError, InputError):
        return None


def _scan(folder: Path) -> FolderScan:
    index = FolderIndex(folder)
    scan = FolderScan({}, [], [])
    text_bytes = 0
    for path, entry in _entries(folder):
        if path.endswith((*_TEXT_SUFFIXES, ARRAY_SUFFIX)):
            status = entry.stat()
            text_bytes += status.st_size if path.endswith(_TEXT_SUFFIXES) else 0
            if text_bytes > MAX_TEXT_BYTES:
                raise InputError(f"With {entry.path}, the JSON files pass the limit of {MAX_TEXT_BYTES // 2**20} MB.")
            content = index.find(path, status)
            if content is None and parse_path(path):
                content = _read(folder, path, entry)
                if content is not UNREADABLE:
                    index.add(path, status, content)
            if content is not None:
                scan.files[path] = content if isinstance(content, bytes) else ArrayFile(path, content, folder)
                continue
        if path.endswith(MESH_SUFFIX) and parse_path(path):
            scan.files[path] = AssetFile.from_source(path.split(".")[-2], StoredFile.at(folder, path))
        elif is_legacy_path(path):
            scan.legacy_paths.append(path)
        elif path.lower().endswith(TEXT_SUFFIX) and not entry.name.startswith(".") and _is_among_things(path):
            scan.misnamed_paths.append(path)
    scan.files.update(scan_art(folder, index))
    index.save()
    return scan


def _read(folder: Path, path: str, entry: os.DirEntry[str]) -> bytes | ArraySummary:
    """Read a text file, or an array file's header. What is wrong with the latter is told when it is first needed."""
    if path.endswith(_TEXT_SUFFIXES):
        if entry.is_symlink():
            check_inside(folder, entry.path)
        with explain_os_errors("read", folder / path):
            return (folder / path).read_bytes()
    with suppress(OSError, ValueError, InputError):
        if entry.is_symlink():
            check_inside(folder, entry.path)
        with (folder / path).open("rb") as stream:
            return ArraySummary.of(parse_header(read_header(stream), path))
    return UNREADABLE


def _entries(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield each file that lies where a world's might, with its path within the folder."""
    with os.scandir(folder) as top:
        yield from ((entry.name, entry) for entry in top if entry.name in (WORLD_FILE, GROWTH_FILE) and entry.is_file())
    for prefix in _subfolders(folder):
        entries = list(os.scandir(f"{folder}/{prefix}"))
        if prefix.endswith("/objects/") and sum(one.name.endswith(TEXT_SUFFIX) for one in entries) > MAX_ISLAND_OBJECTS:
            raise too_many_objects((folder / prefix).parent)
        yield from ((prefix + entry.name, entry) for entry in entries if entry.is_file())


def _subfolders(folder: Path) -> Iterator[str]:
    """Yield the path of each folder that may have a world's files in it, with a slash at its end."""
    names = _folder_names(folder, "")
    yield from (f"{name}/" for name in names if name in _TOP_FOLDERS)
    islands = _folder_names(folder, f"{ISLANDS_FOLDER}/") if ISLANDS_FOLDER in names else []
    for island in islands:
        prefix = f"{ISLANDS_FOLDER}/{island}/"
        yield prefix
        yield from (f"{prefix}{name}/" for name in _folder_names(folder, prefix) if name in _ISLAND_FOLDERS)


def _folder_names(folder: Path, prefix: str) -> list[str]:
    known = (*_TOP_FOLDERS, ISLANDS_FOLDER, *_ISLAND_FOLDERS)
    entries = [entry for entry in os.scandir(f"{folder}/{prefix}") if entry.is_dir()]
    for entry in entries:
        if entry.is_symlink() and (entry.name in known or prefix == f"{ISLANDS_FOLDER}/"):
            check_inside(folder, entry.path)
    return [entry.name for entry in entries]


def _is_among_things(path: str) -> bool:
    """Return whether a file lies among those of a world's things. Any other is the team's own."""
    return path.split("/")[-2] in (*WORLD_KINDS, *ISLAND_KINDS) or path.lower().endswith("/island.json")
