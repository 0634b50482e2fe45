"""Making the `Region` objects of a saved layer only when they are first needed."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import ClassVar, NamedTuple

import numpy as np

from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.region import Region
from pyrelago.world.storage.layout import region_file_name
from pyrelago.world.storage.stored_file import StoredFile


class RegionHeader(NamedTuple):
    """The shape, data type and checksum of a saved region, as the manifest gives them."""

    shape: tuple[int, ...]
    dtype: np.dtype
    checksum: str


class LazyRegions(Mapping[TileKey, Region]):
    """The saved regions of one layer, or the saved chunks of one island, by their keys.

    The regions are made when first asked for, so that islands that are never visited cost nothing to open.
    """

    _unopened: ClassVar[weakref.WeakValueDictionary[int, LazyRegions]] = weakref.WeakValueDictionary()
    _lock = threading.RLock()

    def __init__(
        self, folder: Path, path: Path, entries: Mapping[str, str], parse_entry: Callable[[TileKey, str], RegionHeader]
    ) -> None:
        """Take the world's `folder`, the `path` of the regions' own folder, and the manifest's `entries` for them.

        `parse_entry` returns the header of the region that one of those entries describes.
        """
        self._folder = folder
        self._path = path
        self._entries = entries
        self._parse_entry = parse_entry
        self._regions: dict[TileKey, Region] | None = None
        with self._lock:
            self._unopened[id(self)] = self

    @classmethod
    def open_all_in(cls, folders: set[Path]) -> None:
        """Make the regions of every unopened mapping whose files are in one of these folders.

        A save calls this before it removes files, because only a region that exists can have its file rescued.
        """
        with cls._lock:
            for regions in list(cls._unopened.values()):
                if regions._path in folders:
                    regions._open()

    def __getitem__(self, key: TileKey) -> Region:
        return self._open()[key]

    def __contains__(self, key: object) -> bool:
        return key in self._open()

    def __iter__(self) -> Iterator[TileKey]:
        return iter(self._open())

    def __len__(self) -> int:
        return len(self._entries)

    def _open(self) -> dict[TileKey, Region]:
        if self._regions is None:
            with self._lock:
                if self._regions is None:
                    self._regions = dict(map(self._open_region, self._entries))
                    del self._unopened[id(self)]
        return self._regions

    def _open_region(self, name: str) -> tuple[TileKey, Region]:
        row, column = map(int, name.split("_"))
        key = row, column
        shape, dtype, checksum = self._parse_entry(key, self._entries[name])
        file = StoredFile.at(self._folder, f"{self._path}{os.sep}{region_file_name(key, checksum)}")
        return key, Region.from_source(shape, dtype, checksum, file)
