"""Reading an island's cached result: the regions and chunks in which that differs from its base.

Each is in a file that is named for its content. One that cannot be read is worked out again, so it only costs time.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.record import Checksum
from pyrelago.world.core.region import Region, StoredOverview, checksum_of
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP, RESULT_KINDS, Ground
from pyrelago.world.storage.files.compression import decompress_array
from pyrelago.world.storage.files.layout import ARRAY_SUFFIX, check_inside, overview_path, result_folder
from pyrelago.world.storage.files.legends import IdLegend, IndexTables
from pyrelago.world.storage.files.overview_file import read_overview
from pyrelago.world.storage.files.stored_file import StoredFile
from pyrelago.world.vegetation.plants import PACKED_PLANT, Plants

INDEX_NAME = "index"
Recompute = Callable[[], Ground]
"""Returns the result that a cache holds, worked out from its inputs."""


class IndexedRegion(NamedTuple):
    """A region or a chunk in which a result differs from its base."""

    key: TileKey
    checksum: Checksum | None
    """That of its `.npy`, which names its file, or None where the result has no region."""
    length: int


class ResultIndex(NamedTuple):
    """What an island's cache holds."""

    digest: str
    """Of all that the result was worked out from."""
    prototypes: tuple[str, ...]
    """The ids that the indices in its chunks stand for."""
    groups: dict[str, list[IndexedRegion]]

    @property
    def file_names(self) -> set[str]:
        """The names of the regions' files."""
        return {one.checksum + ARRAY_SUFFIX for group in self.groups.values() for one in group if one.checksum}


_INDEX = TypeAdapter(ResultIndex)


def encode_index(index: ResultIndex) -> bytes:
    """Return the bytes of an index's file: a line with a checksum, and then JSON."""
    text = _INDEX.dump_json(index)
    return checksum_of(text).encode() + b"\n" + text


def read_index(folder: Path, island_id: str, digest: str | None) -> ResultIndex | None:
    """Return an island's index, or None unless it is intact, has this digest, and all its files are there."""

    def parse(data: bytes) -> ResultIndex | None:
        checksum, _, text = data.partition(b"\n")
        return _INDEX.validate_json(text) if checksum.decode() == checksum_of(text) else None

    with suppress(InputError, OSError):
        index = StoredFile(folder, result_folder(island_id) + INDEX_NAME).read(parse) if digest else None
        if index and index.digest == digest:
            there = {entry.name for entry in os.scandir(folder / result_folder(island_id))}
            return index if index.file_names <= there else None
    return None


class CachedResult:
    """One island's cache, from which regions are made."""

    def __init__(self, folder: Path, island_id: str, index: ResultIndex, recompute: Recompute | None) -> None:
        """With no `recompute`, a region that cannot be read raises `InputError`."""
        self.folder = folder
        self.island_id = island_id
        self.index = index
        self.recompute = recompute

    def ground(self, base: Ground, legend: IdLegend) -> Ground:
        """Return the result, given the island's base and the legend of the world that it is in."""
        layers = {name: base.layer(kind) for name, kind in RESULT_KINDS.items()}
        for name in layers.keys() & self.index.groups.keys():
            layers[name] = replace(layers[name], regions=self.regions(name, layers[name].regions, base.grid, legend))
        chunks = self.regions(PLANTS_GROUP, base.plants.chunks, base.grid, legend)
        return Ground(base.grid, layers, base.plants if chunks is base.plants.chunks else Plants(chunks))

    def regions(
        self, group: str, base: Mapping[TileKey, Region], grid: Grid, legend: IdLegend
    ) -> Mapping[TileKey, Region]:
        """Return one of the result's layers, or its plants, given the base's, which is itself if no different."""
        if group not in self.index.groups:
            return base
        tables = None
        if group == PLANTS_GROUP and not legend.starts_with(own := IdLegend((), self.index.prototypes)):
            tables = own.tables_to(legend)
        regions = dict(base)
        for key, checksum, length in self.index.groups[group]:
            if checksum is None:
                regions.pop(key, None)
                continue
            source = CachedRegion(self, group, key, checksum, tables)
            kind = RESULT_KINDS.get(group)
            shape = (*grid.region_rect(key).shape, *kind.channels) if kind else (length,)
            regions[key] = Region.from_source(shape, kind.dtype if kind else PACKED_PLANT, source.version, source)
        return regions


class CachedRegion:
    """A file of an island's cache, as the source of a region or a chunk."""

    __slots__ = ("_cache", "_group", "_key", "_stored", "checksum", "tables", "version")

    def __init__(
        self, cache: CachedResult, group: str, key: TileKey, checksum: str, tables: IndexTables | None = None
    ) -> None:
        """`tables` take the file's indices to the region's, where they differ."""
        self._cache = cache
        self._group = group
        self._key = key
        self._stored = StoredFile.at(cache.folder, result_folder(cache.island_id) + checksum + ARRAY_SUFFIX)
        self.checksum = checksum
        self.tables = tables
        self.version = checksum_of(f"{checksum}{tuple(tables)}".encode()) if tables else checksum

    def __str__(self) -> str:
        return str(self._stored)

    @property
    def held_bytes(self) -> int:
        """The bytes that are held in memory because a save has deleted the file."""
        return self._stored.held_bytes

    def fetch(self, region: Region) -> Array:
        """Read a region's values, or else work them out again. A damaged file is deleted, to be written afresh."""
        try:
            values = self._stored.read(
                partial(decompress_array, dtype=region.dtype, shape=region.shape, checksum=self.checksum)
            )
        except InputError:
            with suppress(InputError, OSError):
                check_inside(self._cache.folder, self._stored.path.parent)
                self._stored.path.unlink()
            if self._cache.recompute is None:
                raise
            return self._recomputed(self._cache.recompute(), region)
        return self.tables.applied_to(values) if self.tables else values

    def fetch_overview(self, dtype: np.dtype, max_shape: tuple[int, ...]) -> StoredOverview | None:
        """Read the overview that the cache has of the region's layer, if it has one."""
        return read_overview(self._cache.folder, overview_path(self._cache.island_id, self._group), dtype, max_shape)

    def _recomputed(self, ground: Ground, region: Region) -> Array:
        if same := ground.region_groups[self._group].get(self._key):
            return same.read()
        kind = RESULT_KINDS.get(self._group)
        return kind.blank(region.shape[:2]) if kind else np.empty(0, PACKED_PLANT)
