"""A region's file: a zstd-compressed `.npy`, named for its place and its checksum."""

from __future__ import annotations

import io
import re
import threading
import weakref
from pathlib import Path
from typing import ClassVar

import numpy as np
import zstandard

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError, explaining_os_errors
from pyrelago.world.grid import Key
from pyrelago.world.region import CHECKSUM_DIGITS, Region, checksum_of, to_npy

ISLANDS_FOLDER = "islands"
FILE_NAME = re.compile(rf"\d+_\d+\.[0-9a-f]{{{CHECKSUM_DIGITS}}}\.npy\.zst")
_HEADER_ROOM_BYTES = 4096
_REMEDY = "Restore it from version control or a backup."


def region_path(folder: Path, island_id: str, layer: str, key: Key, checksum: str) -> Path:
    return folder / ISLANDS_FOLDER / island_id / layer / f"{key[0]}_{key[1]}.{checksum}.npy.zst"


def check_inside(folder: Path, path: Path) -> None:
    if not path.resolve().is_relative_to(folder):
        raise InputError(f"{path} is a link that leads out of the world's folder. Put the file itself there.")


def pack(region: Region) -> bytes:
    return zstandard.ZstdCompressor(level=3, write_checksum=True).compress(to_npy(region.read()))


class RegionFile:
    """The source of a saved region. There is one for a path, so that a save can reach all who depend on the file."""

    _live: ClassVar[weakref.WeakValueDictionary[Path, RegionFile]] = weakref.WeakValueDictionary()
    _registry_lock = threading.Lock()

    def __init__(self, folder: Path, path: Path) -> None:
        self.path = path
        self._folder = folder
        self._rescued: bytes | None = None
        self._lock = threading.Lock()

    @classmethod
    def at(cls, folder: Path, path: Path) -> RegionFile:
        with cls._registry_lock:
            return cls._live.setdefault(path, cls(folder, path))

    @classmethod
    def remove(cls, path: Path) -> None:
        """Delete a file. If an undo step or a snapshot still needs it, its bytes move into memory first."""
        with cls._registry_lock:
            file = cls._live.pop(path, None)
        if file:
            with file._lock:
                file._rescued = path.read_bytes()
        path.unlink()

    def fetch(self, region: Region) -> Array:
        most = region.nbytes + _HEADER_ROOM_BYTES
        try:
            npy = zstandard.ZstdDecompressor().stream_reader(io.BytesIO(self._packed(2 * most))).read(most)
            if checksum_of(npy) != region.checksum:
                raise ValueError("it is cut short, or does not match its checksum")
            values = _parse(npy, region)
        except (zstandard.ZstdError, ValueError) as error:
            raise InputError(f"{self.path} is damaged: {error}. {_REMEDY}") from error
        return values

    def _packed(self, most: int) -> bytes:
        with self._lock, explaining_os_errors("read", self.path):
            if self._rescued is not None:
                return self._rescued
            if not self.path.is_file():
                raise InputError(f"{self.path} is missing. {_REMEDY}")
            check_inside(self._folder, self.path)
            with self.path.open("rb") as stream:
                return stream.read(most)


def _parse(npy: bytes, region: Region) -> Array:
    """The header is compared before any values are read, so that it cannot ask for memory."""
    stream = io.BytesIO(npy)
    np.lib.format.read_magic(stream)
    if np.lib.format.read_array_header_1_0(stream) != (region.shape, False, region.dtype):
        raise ValueError(f"it does not hold the {region.shape} values of {region.dtype} that belong there")
    values = np.frombuffer(npy, region.dtype, offset=stream.tell()).reshape(region.shape)
    if not np.isfinite(values).all():
        raise ValueError("it holds values that are not numbers")
    return values
