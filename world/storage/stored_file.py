"""A file in a world's folder, as the source of a region, a chunk or a mesh."""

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
    """There is one for a path, so that a save can reach all who depend on the file."""

    _live: ClassVar[weakref.WeakValueDictionary[str, StoredFile]] = weakref.WeakValueDictionary()
    _registry_lock = threading.Lock()

    def __init__(self, folder: Path, path: str) -> None:
        self._path = path  # a `Path` takes ten times as long to make, and an island has thousands of files
        self._folder = folder
        self._rescued: bytes | None = None
        self._lock = threading.Lock()
        self._spares: tuple[Path, ...] = ()

    @classmethod
    def at(cls, folder: Path, path: Path | str) -> StoredFile:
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
        return Path(self._path)

    @property
    def held_bytes(self) -> int:
        return len(self._rescued or b"")

    def add_fallback(self, path: Path) -> None:
        """Note a copy to fall back on, if something else takes the file away. The latest few are remembered."""
        if str(path) != self._path and path not in self._spares:
            self._spares = (path, *self._spares[: _MAX_FALLBACKS - 1])

    def fetch(self, region: Region) -> Array:
        try:
            return decompress_region(self.read_unchecked(2 * max_npy_bytes(region.dtype, region.shape)), region)
        except ValueError as error:
            raise InputError(f"{self} is damaged: {error}. {_REMEDY}") from error

    def fetch_mesh(self, checksum: str) -> bytes:
        data = self.read_unchecked(MAX_MESH_BYTES)
        if checksum_of(data) != checksum:
            raise InputError(f"{self} is damaged: it is cut short, or does not match its checksum. {_REMEDY}")
        return data

    def fetch_overview(self, digest: str, dtype: np.dtype, most: tuple[int, ...]) -> Array | None:
        try:
            beside = StoredFile(self._folder, str(self.path.with_name(overview_file_name(digest))))
            return decompress_overview(beside.read_unchecked(2 * max_npy_bytes(dtype, most)), dtype, most)
        except InputError:
            return None

    def exists(self) -> bool:
        """A link that leads out of the world's folder is refused."""
        if there := (path := self.path).is_file():
            check_inside(self._folder, path)
        return there

    def read_unchecked(self, most: int) -> bytes:
        """Up to this many of the file's bytes, unchecked."""
        path = self.path
        with self._lock, explain_os_errors("read", path):
            if self._rescued is not None:
                return self._rescued
            if not self.exists():
                if not (spares := [spare for spare in self._spares if spare.is_file()]):
                    raise InputError(f"{path} is missing. {_REMEDY}")
                path = spares[0]
            with path.open("rb") as stream:
                return stream.read(min(most, path.stat().st_size))
