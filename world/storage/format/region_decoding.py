"""Making an island's regions and chunks from their files, without reading any."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.layer import LAYER_KINDS, Layer, LayerKind
from pyrelago.world.core.region import Region, StoredOverview, checksum_of
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.array_file import (
    CHUNKS_PER_REGION,
    LAYER_ARRAY,
    UNREADABLE,
    ArrayFile,
)
from pyrelago.world.storage.files.layout import (
    ARRAY_SUFFIX,
    RASTER_LIST_SUFFIX,
    holds_materials,
    island_folder,
    key_name,
    overview_path,
    parse_key,
    path_parts,
    raster_path,
    thing_path,
)
from pyrelago.world.storage.files.lazy_regions import LazyRegions
from pyrelago.world.storage.files.legends import IdLegend, IndexTables
from pyrelago.world.storage.files.overview_file import read_overview
from pyrelago.world.storage.files.stored_file import REMEDY
from pyrelago.world.storage.files.world_files import WorldFiles
from pyrelago.world.storage.format.raster_lists import listed_paths
from pyrelago.world.vegetation.plants import PACKED_PLANT, chunk_counts


class StoredArray:
    """One array of a file, as the source of a region or a chunk."""

    __slots__ = ("file", "name", "stored", "tables", "version")

    def __init__(self, file: ArrayFile, name: str, tables: IndexTables) -> None:
        """`tables` take the file's indices to the region's."""
        self.file = file
        self.stored = file.stored
        self.name = name
        self.tables = tables
        checksum = file.header.arrays.get(name, (file.version,))[0] if file.version else checksum_of(file.path.encode())
        self.version = checksum_of(f"{checksum}{tuple(tables)}".encode()) if any(tables) else checksum

    def __str__(self) -> str:
        return str(self.stored or self.file.path)

    @property
    def held_bytes(self) -> int:
        """The array's share of the bytes that are held in memory because a save has replaced the file."""
        held = self.stored.held_bytes if self.stored else 0
        return held // max(len(self.file.header.arrays), 1) if held and self.file.version else held

    def fetch(self, region: Region) -> Array:
        """Read a region's values, or raise `InputError` if the file is missing or damaged."""
        if self.file.header.array_type(self.name) != (region.dtype, region.shape):
            raise InputError(f"{self} does not hold the {region.shape} values that belong there. {REMEDY}")
        return self.tables.applied_to(self.file.read_array(self.name))

    def fetch_overview(self, dtype: np.dtype, max_shape: tuple[int, ...]) -> StoredOverview | None:
        """Read the overview that the world's cache has of the region's layer, if it has one."""
        if self.stored is None:
            return None
        island_id, group, _ = path_parts(self.file.path)
        return read_overview(self.stored.folder, overview_path(island_id, group), dtype, max_shape)


class SavedRegions(LazyRegions):
    """The regions of one layer, or the chunks of one island, just as their files have them."""

    def __init__(self, subfolder: str, grid: Grid, files: dict[TileKey, ArrayFile], legend: IdLegend) -> None:
        """`files` has one for each region, and `legend` is the world's."""
        self.subfolder = subfolder
        self.files = files
        self.legend = legend
        super().__init__(subfolder, partial(_make_regions, subfolder.rpartition("/")[2], grid, files, legend))


def region_keys(grid: Grid, group: str) -> list[TileKey]:
    """Return the keys of all the files of one of an island's layers, or of its plants."""
    return list(_file_names(_file_counts(grid, group)))


def saved_regions(
    files: WorldFiles, folder: Path, island_id: str, grid: Grid, group: str, legend: IdLegend
) -> SavedRegions:
    """Return the regions of one of an island's layers, or its plants' chunks. `legend` is the world's."""
    subfolder = island_folder(island_id) + group
    names = _file_names(_file_counts(grid, group))
    own_files = {key: array_file(files, folder, subfolder + name) for key, name in names.items()}
    return SavedRegions(subfolder, grid, own_files, legend)


def saved_rasters(
    files: WorldFiles, folder: Path, island_id: str, grid: Grid, modifier: Modifier, legend: IdLegend
) -> tuple[dict[str, Layer], set[str]]:
    """Return a modifier's rasters by their kinds' names, and the paths of their files. `grid` has the origin (0, 0)."""
    listed = listed_paths(files, thing_path(MODIFIERS_GROUP, modifier.id, island_id, RASTER_LIST_SUFFIX))
    rasters = {}
    used = set()
    for kind in modifier.raster_kinds:
        regions = {}
        for key in _file_names(grid.region_counts):
            path = raster_path(island_id, modifier.id, kind, key)
            if path in files or path in listed:
                used.add(path)
                if region := _layer_region(kind, grid, key, array_file(files, folder, path), legend):
                    regions[key] = region
        if regions:
            rasters[kind.name] = Layer(kind, grid, regions)
    return rasters, used


def array_file(files: WorldFiles, folder: Path, path: str) -> ArrayFile:
    """Return the array file at a path. If there is none, the result says so when it is read."""
    content = files.get(path)
    return content if isinstance(content, ArrayFile) else ArrayFile(path, UNREADABLE, folder)


@lru_cache(maxsize=16)
def _file_names(counts: tuple[int, int]) -> dict[TileKey, str]:
    return {key: f"/{key_name(key)}{ARRAY_SUFFIX}" for key in product(range(counts[0]), range(counts[1]))}


def _file_counts(grid: Grid, group: str) -> tuple[int, int]:
    if group != PLANTS_GROUP:
        return grid.region_counts
    rows, columns = (-(-count // CHUNKS_PER_REGION) for count in chunk_counts(grid))
    return rows, columns


def _make_regions(group: str, grid: Grid, files: dict[TileKey, ArrayFile], legend: IdLegend) -> dict[TileKey, Region]:
    if group == PLANTS_GROUP:
        return dict(chunk for key, file in files.items() for chunk in _chunks(key, file, grid, legend))
    regions = ((key, _layer_region(LAYER_KINDS[group], grid, key, file, legend)) for key, file in files.items())
    return {key: region for key, region in regions if region}


def _layer_region(kind: LayerKind, grid: Grid, key: TileKey, file: ArrayFile, legend: IdLegend) -> Region | None:
    """Return a layer's region, or None if it has the layer's default throughout."""
    tables = file.legend.tables_to(legend)
    if file.version and not file.summary.length and (not holds_materials(kind) or tables.materials[0] == kind.default):
        return None
    source = StoredArray(file, LAYER_ARRAY, tables)
    return Region.from_source((*grid.region_rect(key).shape, *kind.channels), kind.dtype, source.version, source)


def _chunks(key: TileKey, file: ArrayFile, grid: Grid, legend: IdLegend) -> Iterator[tuple[TileKey, Region]]:
    """Yield a file's chunks. One that cannot be read yields all that it might have, so that none is edited blind."""
    tables = file.legend.tables_to(legend)
    rows, columns = chunk_counts(grid)
    if file.version:
        keys = sorted(map(parse_key, file.header.arrays))
    else:
        top, left = (CHUNKS_PER_REGION * index for index in key)
        keys = list(product(range(top, top + CHUNKS_PER_REGION), range(left, left + CHUNKS_PER_REGION)))
    for row, column in keys:
        if row < rows and column < columns:
            yield (row, column), _chunk(file, key_name((row, column)), tables)


def _chunk(file: ArrayFile, name: str, tables: IndexTables) -> Region:
    source = StoredArray(file, name, tables)
    length = file.header.arrays[name][1] if file.version else 0
    return Region.from_source((length,), PACKED_PLANT, source.version, source)
