"""Keeping the arrays that modifiers have lately used in memory, up to a fixed size.

Tiles and regions know their values only weakly, so whatever drops out of here is simply worked out or read again.
"""

import threading
from collections import deque

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.region import Region

MAX_RECENT_BYTES = 96 * 2**20


class _RecentArrays:
    def __init__(self) -> None:
        self._arrays: deque[Array] = deque()
        self.nbytes = 0
        self._lock = threading.Lock()

    def hold(self, values: Array) -> Array:
        """Keep an array in memory until newer ones have pushed it out, and return it."""
        with self._lock:
            self._arrays.append(values)
            self.nbytes += values.nbytes
            while self.nbytes > MAX_RECENT_BYTES:
                self.nbytes -= self._arrays.popleft().nbytes
        return values


_RECENT = _RecentArrays()
hold = _RECENT.hold


def recent_bytes() -> int:
    """Return the memory that the lately used arrays take."""
    return _RECENT.nbytes


def read_and_hold(region: Region) -> Array:
    """Return a region's values. If they had to be read from a file, keep them for a while."""
    values = region.peek()
    return hold(region.read()) if values is None else values
