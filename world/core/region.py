"""`Region`: an immutable block of a layer or chunk of plants, kept in memory or in a file."""

from __future__ import annotations

import hashlib
import io
import math
import threading
import weakref
from typing import Final, NamedTuple, Protocol

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.backing import Backing
from pyrelago.world.core.grid import TileKey

CHECKSUM_DIGITS = 16
_CACHE_LOCK = threading.Lock()


class StoredOverview(NamedTuple):
    """An overview as it was last stored, with what it was made from."""

    values: Array
    versions: dict[TileKey, str]
    """The version of each region."""
    settings: tuple[float, ...]
    """The other numbers that it depends on."""


class RegionSource(Protocol):
    """A store from which a region's values can be fetched again, such as a file."""

    @property
    def held_bytes(self) -> int:
        """The memory that the source itself takes up, which is 0 for a file on disk."""

    def fetch(self, region: Region) -> Array:
        """Read the values of a region."""

    @property
    def version(self) -> str | None:
        """What a stored overview knows the region's values by, or None if no overview is stored beside it."""

    def fetch_overview(self, dtype: np.dtype, max_shape: tuple[int, ...]) -> StoredOverview | None:
        """Return the overview that is stored beside the region, or None unless there is an intact one."""


def to_npy(values: Array) -> bytes:
    """Return an array as the bytes of a `.npy` file."""
    stream = io.BytesIO()
    np.lib.format.write_array(stream, values, version=(1, 0), allow_pickle=False)
    return stream.getvalue()


def checksum_of(data: bytes) -> str:
    """Return the short SHA-256 checksum by which a world names and verifies its files."""
    return hashlib.sha256(data).hexdigest()[:CHECKSUM_DIGITS]


class Region:
    """An immutable block of samples, safe to share between worlds and threads.

    A new region's `backing` holds its values. Once that has a source, they stay in memory only while somebody keeps
    the array that `read` returned: to make a region resident, hold that array.
    """

    __slots__ = ("_cached", "_checksum", "backing", "dtype", "shape")

    def __init__(
        self, shape: tuple[int, ...], dtype: np.dtype, backing: Backing[Array, RegionSource], checksum: str | None
    ) -> None:
        self.shape: Final = shape
        self.dtype: Final = dtype
        self.backing: Final = backing
        self._checksum = checksum
        self._cached: weakref.ref[Array] | None = None

    @classmethod
    def from_array(cls, values: Array) -> Region:
        """Create a region that takes over an array, which becomes read-only."""
        region = cls(values.shape, values.dtype, Backing(held=values), checksum=None)
        region._cache(values)
        return region

    @classmethod
    def from_source(cls, shape: tuple[int, ...], dtype: np.dtype, checksum: str, source: RegionSource) -> Region:
        """Create a region whose values are fetched from `source` when they are read."""
        return cls(shape, dtype, Backing(source=source), checksum)

    @property
    def source(self) -> RegionSource | None:
        """The store that the values are fetched from, or None while they are held in memory."""
        return self.backing.source

    @property
    def nbytes(self) -> int:
        """The size of the values when they are in memory."""
        return math.prod(self.shape) * self.dtype.itemsize

    @property
    def unsaved_bytes(self) -> int:
        """The memory that the region must keep because no file has its values."""
        return self.source.held_bytes if self.source else self.nbytes

    @property
    def checksum(self) -> str:
        """A checksum that differs whenever the values do. It is computed on first use, unless the source gave one."""
        if self._checksum is None:
            self._checksum = checksum_of(to_npy(self.read()))
        return self._checksum

    def peek(self) -> Array | None:
        """Return the values if they are in memory, and otherwise None. No file is read."""
        return self._cached() if self._cached else None

    def read(self) -> Array:
        """Return the values as a read-only array, fetching them from the source if they are not in memory."""
        values = self.peek()
        if values is not None:
            return values
        assert self.source is not None
        fetched = self.source.fetch(self)
        with _CACHE_LOCK:  # two threads may fetch at once, and both must end up holding the array that `peek` finds
            values = self.peek()
            return self._cache(fetched) if values is None else values

    def matches(self, values: Array) -> bool:
        """Return whether the region is in memory and has exactly these values.

        A file may be damaged, so values that are only on disk do not count.
        """
        own = self.peek()
        return own is not None and np.array_equal(own[::16], values[::16]) and np.array_equal(own, values)

    def _cache(self, values: Array) -> Array:
        values.flags.writeable = False
        self._cached = weakref.ref(values)
        return values
