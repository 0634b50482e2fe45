"""Making the `Region` objects of a saved layer only when they are first needed."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar

from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.region import Region


class LazyRegions(Mapping[TileKey, Region]):
    """The saved regions of one layer, or the saved chunks of one island, by their keys.

    The regions are made when first asked for, so that islands that are never visited cost nothing to open.
    """

    _unopened: ClassVar[weakref.WeakValueDictionary[int, LazyRegions]] = weakref.WeakValueDictionary()
    _lock = threading.RLock()

    def __init__(self, subfolder: str, make: Callable[[], dict[TileKey, Region]]) -> None:
        """`subfolder` is the path, within its world, of the folder that has the regions' files."""
        self._subfolder = subfolder
        self._make = make
        self._regions: dict[TileKey, Region] | None = None
        with self._lock:
            self._unopened[id(self)] = self

    @classmethod
    def open_all_in(cls, subfolders: set[str]) -> None:
        """Make the regions of every unopened mapping whose files are in one of these folders, of any world.

        A save calls this before it replaces files, because only a region that exists can have its file rescued.
        """
        with cls._lock:
            for regions in list(cls._unopened.values()):
                if regions._subfolder in subfolders:
                    regions._open()

    def __getitem__(self, key: TileKey) -> Region:
        return self._open()[key]

    def __contains__(self, key: object) -> bool:
        return key in self._open()

    def __iter__(self) -> Iterator[TileKey]:
        return iter(self._open())

    def __len__(self) -> int:
        return len(self._open())

    def _open(self) -> dict[TileKey, Region]:
        if self._regions is None:
            with self._lock:
                if self._regions is None:
                    self._regions = self._make()
                    del self._unopened[id(self)]
        return self._regions
