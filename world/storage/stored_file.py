"""Reading a region, a chunk or a mesh from its file in a world's folder."""

from __future__ import annotations

import threading
import weakref
from pathlib import Path
from typing import ClassVar

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.limits import MAX_MESH_BYTES
from pyrelago.world.core.region import Region, checksum_of
from pyrelago.world.storage.compression import decompress_overview, decompress_region, max_npy_bytes
from pyrelago.world.storage.layout import check_inside, overview_file_name

_MAX_FALLBACKS = 4
_REMEDY = "Restore it from version control or a backup. If the world was saved since it was opened, open it again."


class StoredFile:
    """A file in a world's folder, as the source from which a region or a mesh is read.

    `at` gives one instance for each path, so that a save can reach everything that depends on the file.
    """

    _live: ClassVar[weakref.WeakValueDictionary[str, StoredFile]] = weakref.WeakValueDictionary()
    _registry_lock = threading.Lock()

    def __init__(self, folder: Path, path: str) -> None:
        self._path = path  # a `Path` takes ten times as long to make, and an island has thousands of files
        self._folder = folder
        self._rescued: bytes | None = None
        self._lock = threading.Lock()
        self._fallbacks: tuple[Path, ...] = ()

    @classmethod
    def at(cls, folder: Path, path: Path | str) -> StoredFile:
        """Return the one instance for a path in a world's folder, creating it if need be."""
        with cls._registry_lock:
            return cls._live.setdefault(str(path), cls(folder, str(path)))

    @classmethod
    def remove(cls, path: Path) -> None:
        """Delete a file. If an undo step or a snapshot still needs it, its bytes move into memory first."""
        with cls._registry_lock:
            file = cls._live.pop(str(path), None)
        if file:
            with file._lock:
                file._rescued = path.read_bytes()
        path.unlink()

    def __str__(self) -> str:
        return self._path

    @property
    def path(self) -> Path:
        """The file's path."""
        return Path(self._path)

    @property
    def held_bytes(self) -> int:
        """The bytes that are held in memory because a save has deleted the file."""
        return len(self._rescued or b"")

    def add_fallback(self, path: Path) -> None:
        """Record a copy of the file to read if something else removes the original. The latest few are kept."""
        if str(path) != self._path and path not in self._fallbacks:
            self._fallbacks = (path, *self._fallbacks[: _MAX_FALLBACKS - 1])

    def fetch(self, region: Region) -> Array:
        """Read a region's values, or raise `InputError` if the file is missing or damaged."""
        try:
            return decompress_region(self.read_unchecked(2 * max_npy_bytes(region.dtype, region.shape)), region)
        except ValueError as error:
            raise InputError(f"{self} is damaged: {error}. {_REMEDY}") from error

    def fetch_mesh(self, checksum: str) -> bytes:
        """Read a mesh's GLB bytes, or raise `InputError` if the file is missing or lacks this checksum."""
        data = self.read_unchecked(MAX_MESH_BYTES)
        if checksum_of(data) != checksum:
            raise InputError(f"{self} is damaged: it is cut short, or does not match its checksum. {_REMEDY}")
        return data

    def fetch_overview(self, digest: str, dtype: np.dtype, max_shape: tuple[int, ...]) -> Array | None:
        """Read the overview with this digest that is saved beside the file, or return None if it is not usable."""
        try:
            file = StoredFile(self._folder, str(self.path.with_name(overview_file_name(digest))))
            return decompress_overview(file.read_unchecked(2 * max_npy_bytes(dtype, max_shape)), dtype, max_shape)
        except InputError:
            return None

    def exists(self) -> bool:
        """Return whether the file is on the disk. A link that leads out of the world's folder is refused."""
        path = self.path
        if not path.is_file():
            return False
        check_inside(self._folder, path)
        return True

    def read_unchecked(self, max_bytes: int) -> bytes:
        """Read up to `max_bytes` of the file, or of a rescued or fallback copy, without verifying its checksum."""
        path = self.path
        with self._lock, explain_os_errors("read", path):
            if self._rescued is not None:
                return self._rescued
            if not self.exists():
                fallbacks = [fallback for fallback in self._fallbacks if fallback.is_file()]
                if not fallbacks:
                    raise InputError(f"{path} is missing. {_REMEDY}")
                path = fallbacks[0]
            with path.open("rb") as stream:
                return stream.read(min(max_bytes, path.stat().st_size))
