"""`StoredFile`: one version of a file in a world's folder, which is read when its content is wanted."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, TypeVar

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.core.region import checksum_of
from pyrelago.world.storage.files.layout import check_inside, is_art_path

T = TypeVar("T")
REMEDY = "Restore it from version control or a backup. If the world was saved since it was opened, open it again."
_MAX_FALLBACKS = 4
LFS_POINTER = b"version https://git-lfs"


class OtherVersionError(ValueError):
    """A file is intact, but is not the version that was wanted."""


def parse_file(name: object, data: bytes, parse: Callable[[bytes], T]) -> T:
    """Return what `parse` makes of a file's bytes. Its `ValueError` becomes an `InputError` that names the file."""
    try:
        return parse(data)
    except OtherVersionError as error:
        raise InputError(f"{name} has been changed since the world was opened. Open the world again.") from error
    except ValueError as error:
        if data.startswith(LFS_POINTER):
            raise InputError(f"{name} is only a Git LFS pointer. Install Git LFS, and run `git lfs pull`.") from error
        raise InputError(f"{name} is damaged: {error}. {REMEDY}") from error


class StoredFile:
    """One version of a file in a world's folder.

    `at` gives one instance for each path and version, so that a save can reach everything that depends on the file.
    """

    _live: ClassVar[weakref.WeakValueDictionary[tuple[str, str], StoredFile]] = weakref.WeakValueDictionary()
    _registry_lock = threading.Lock()

    def __init__(self, folder: Path, name: str) -> None:
        self.folder = folder
        self.name = name
        """Its path within the folder."""
        self._rescued: bytes | None = None
        self._copy: bytes | None = None
        self._lock = threading.Lock()
        self._fallbacks: tuple[Path, ...] = ()

    @classmethod
    def at(cls, folder: Path, name: str, version: str = "") -> StoredFile:
        """Return the one instance for a version of a file. A file that is named for its content needs no version."""
        with cls._registry_lock:
            return cls._live.setdefault((f"{folder}/{name}", version), cls(folder, name))

    @classmethod
    def release(cls, folder: Path, name: str, version: str = "") -> None:
        """Get ready for a file to be replaced or deleted: if an undo step or a snapshot needs it, keep its bytes."""
        with cls._registry_lock:
            file = cls._live.get((f"{folder}/{name}", version))
        if file and file.path.is_file():
            with file._lock:
                file._rescued = file._read_bytes(file.path)
                file._copy = None
            with cls._registry_lock:
                cls._live.pop((f"{folder}/{name}", version), None)

    def __str__(self) -> str:
        return str(self.path)

    @property
    def path(self) -> Path:
        """The file's whole path."""
        return self.folder / self.name

    @property
    def held_bytes(self) -> int:
        """The bytes that are held in memory because a save has replaced or deleted the file."""
        return len(self._rescued or b"")

    def add_fallback(self, path: Path) -> None:
        """Record a copy of the file to read if something else changes the original. The latest few are kept."""
        if path not in self._fallbacks and path != self.path:
            self._fallbacks = (path, *self._fallbacks[: _MAX_FALLBACKS - 1])

    @property
    def is_in_memory(self) -> bool:
        """Whether the file can be read whatever becomes of it on the disk."""
        return self._rescued is not None or self._copy is not None

    def keep_copy(self, data: bytes) -> None:
        """Hold the file's bytes, to be read if something else changes the original."""
        self._copy = data

    def read(self, parse: Callable[[bytes], T]) -> T:
        """Return what `parse` makes of the file, or else of a copy. It raises `ValueError` for the wrong bytes."""
        try:
            return parse_file(self, self._read_own(), parse)
        except InputError:
            if (copy := self._copy) is not None:
                return parse_file(self, copy, parse)
            for fallback in self._fallbacks:
                try:
                    return parse(self._read_bytes(fallback))
                except (OSError, ValueError):
                    continue
            raise

    def fetch_asset(self, checksum: str) -> bytes:
        """Read a mesh's or an image's bytes, or raise `InputError` if the file is missing or lacks this checksum."""

        def verified(data: bytes) -> bytes:
            if checksum_of(data) != checksum:
                if is_art_path(self.name):
                    raise OtherVersionError
                raise ValueError("it is cut short, or does not match its checksum")
            if data.startswith(LFS_POINTER):
                raise ValueError("it is only a pointer")
            return data

        return self.read(verified)

    def _read_own(self) -> bytes:
        path = self.path
        with self._lock, explain_os_errors("read", path):
            if self._rescued is not None:
                return self._rescued
            if not path.is_file():
                raise InputError(f"{path} is missing. {REMEDY}")
            check_inside(self.folder, path)
            return self._read_bytes(path)

    @staticmethod
    def _read_bytes(path: Path) -> bytes:
        with path.open("rb") as stream:
            return stream.read(min(MAX_MESH_BYTES, path.stat().st_size))
