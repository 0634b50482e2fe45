"""One region of a layer, or one chunk of plants: values that never change, kept in memory or in a file."""

from __future__ import annotations

import hashlib
import io
import math
import threading
import weakref
from typing import Protocol

import numpy as np

from pyrelago.world.core.arrays import Array

CHECKSUM_DIGITS = 16
_CACHE_LOCK = threading.Lock()


class RegionSource(Protocol):
    """Somewhere that a region's values can be fetched from again."""

    @property
    def held_bytes(self) -> int: ...

    def fetch(self, region: Region) -> Array: ...

    def fetch_overview(self, digest: str, dtype: np.dtype, most: tuple[int, ...]) -> Array | None:
        """The overview that is kept beside the region, if there is a whole one with this digest."""


def to_npy(values: Array) -> bytes:
    stream = io.BytesIO()
    np.lib.format.write_array(stream, values, version=(1, 0), allow_pickle=False)
    return stream.getvalue()


def checksum_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:CHECKSUM_DIGITS]


class Region:
    """An immutable block of samples, safe to share between worlds and threads.

    A new region holds its values. Once it has a `source`, they stay in memory only while somebody keeps the array
    that `read` returned: to make a region resident, hold that array.
    """

    __slots__ = ("_cached", "_checksum", "_held", "dtype", "shape", "source")

    def __init__(
        self, shape: tuple[int, ...], dtype: np.dtype, checksum: str | None = None, source: RegionSource | None = None
    ) -> None:
        self.shape = shape
        self.dtype = dtype
        self.source = source
        self._checksum = checksum
        self._held: Array | None = None
        self._cached: weakref.ref[Array] | None = None

    @classmethod
    def from_array(cls, values: Array) -> Region:
        """Take over an array, which becomes read-only."""
        region = cls(values.shape, values.dtype)
        region._held = region._cache(values)
        return region

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    @property
    def unsaved_bytes(self) -> int:
        """What it holds in memory because no file has it."""
        return self.source.held_bytes if self.source else self.nbytes

    @property
    def checksum(self) -> str:
        if self._checksum is None:
            self._checksum = checksum_of(to_npy(self.read()))
        return self._checksum

    def peek(self) -> Array | None:
        """The values, if they are in memory."""
        return self._cached() if self._cached else None

    def read(self) -> Array:
        values = self.peek()
        if values is None:
            assert self.source is not None
            fetched = self.source.fetch(self)
            with _CACHE_LOCK:  # two threads may fetch at once, and both must end up holding the array that `peek` finds
                values = self._cache(fetched) if (other := self.peek()) is None else other
        return values

    def matches(self, values: Array) -> bool:
        """Whether these values are in memory here. A file may be damaged, so what is only on disk does not count."""
        own = self.peek()
        return own is not None and np.array_equal(own[::16], values[::16]) and np.array_equal(own, values)

    def mark_stored(self, source: RegionSource) -> None:
        """Note that the values can be fetched from `source`, and stop holding them."""
        self._checksum = self.checksum
        self.source = source
        self._held = None

    def _cache(self, values: Array) -> Array:
        values.flags.writeable = False
        self._cached = weakref.ref(values)
        return values
