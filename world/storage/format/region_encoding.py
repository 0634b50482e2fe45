"""Turning an island's regions and chunks into files. A file that still holds just what it should is used as it is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple, NoReturn

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import HEIGHT
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.array_file import (
    CHUNKS_PER_REGION,
    LAYER_ARRAY,
    UNREADABLE,
    ArrayFile,
)
from pyrelago.world.storage.files.compression import all_finite
from pyrelago.world.storage.files.layout import (
    array_group,
    holds_materials,
    island_folder,
    key_name,
    path_parts,
    raster_path,
    region_path,
)
from pyrelago.world.storage.files.legends import IdLegend
from pyrelago.world.storage.format.region_decoding import SavedRegions, StoredArray, region_keys

NEIGHBOUR_STEPS = (-1, 0), (0, 1), (1, 0), (0, -1)
"""The rows and columns to the region beyond each edge, in the order of `ArrayHeader.edges`."""


class EncodedRegions(NamedTuple):
    """An array file, with the regions that it holds by the names of their arrays."""

    file: ArrayFile
    regions: Mapping[str, Region]


def encode_regions(island: Island, legend: IdLegend, home: Path | None = None) -> Iterator[EncodedRegions]:
    """Yield all the array files of an island. `legend` is the world's.

    A layer that is just as it was opened yields its files without their regions, which are never made. With a `home`,
    that holds only for a layer that was opened from that folder.
    """
    for group, regions in island.base.region_groups.items():
        if _is_as_opened(regions, island_folder(island.id) + group, legend, home):
            assert isinstance(regions, SavedRegions)
            yield from (EncodedRegions(file, {}) for file in regions.files.values())
        elif group == PLANTS_GROUP:
            yield from _plant_files(island, legend)
        else:
            yield from _layer_files(island, group, legend)
    yield from _raster_files(island, legend)


def encode_resident(islands: Iterable[Island], lost: ArrayFile, legend: IdLegend) -> ArrayFile | None:
    """Return a file that has been lost, made again from its regions, or None unless all of them are in memory."""
    island_id, group, _ = path_parts(lost.path)
    island = next(island for island in islands if island.id == island_id)
    groups = island.stack.region_groups.values() if group == MODIFIERS_GROUP else [island.region_groups[group]]
    sources = ((region, region.source) for own in groups for region in own.values())
    regions = {
        source.name: region
        for region, source in sources
        if isinstance(source, StoredArray) and source.file.path == lost.path
    }
    if not lost.version:
        return None
    file = _encode_afresh(island, lost.path, regions, legend)
    return file.with_facing(lost.header.facing) if file.version == lost.version else None


def facing_edges(key: TileKey, files: Mapping[TileKey, ArrayFile]) -> tuple[str, ...]:
    """Return the checksum of the edge that faces each of a height region's own, which is "" where there is none."""
    neighbours = (files.get((key[0] + down, key[1] + across)) for down, across in NEIGHBOUR_STEPS)
    edges = (file.header.edges if file and file.version else () for file in neighbours)
    return tuple("".join(own[(side + 2) % 4 :][:1]) for side, own in enumerate(edges))


def _is_as_opened(regions: Mapping[TileKey, Region], subfolder: str, legend: IdLegend, home: Path | None) -> bool:
    if not (isinstance(regions, SavedRegions) and regions.subfolder == subfolder):
        return False
    return legend.starts_with(regions.legend) and (home is None or regions.files[0, 0].origin == home)


def _layer_files(island: Island, group: str, legend: IdLegend) -> Iterator[EncodedRegions]:
    layer = island.base.layers[group]
    encoded = {}
    for key in region_keys(island.grid, group):
        path = region_path(island.id, group, key)
        if region := layer.regions.get(key):
            encoded[key] = _encode(island, path, {LAYER_ARRAY: region}, legend)
        else:
            encoded[key] = EncodedRegions(ArrayFile.blank(path, island.grid.region_rect(key).shape, legend), {})
    files = {key: one.file for key, one in encoded.items()}
    for key, one in encoded.items():
        is_new_height = layer.kind is HEIGHT and one.file.version and not one.file.header.facing
        yield one._replace(file=one.file.with_facing(facing_edges(key, files))) if is_new_height else one


def _raster_files(island: Island, legend: IdLegend) -> Iterator[EncodedRegions]:
    """Yield the regions that the modifiers' rasters keep.

    A raster of materials has a file wherever its modifier has any, since a merge may put another material first.
    """
    for modifier in island.stack.modifiers:
        rasters = [island.stack.raster(modifier, kind, island.grid) for kind in modifier.raster_kinds]
        all_keys = {key for raster in rasters for key in raster.regions}
        for raster in rasters:
            for key in sorted(all_keys if holds_materials(raster.kind) else raster.regions):
                path = raster_path(island.id, modifier.id, raster.kind, key)
                if region := raster.regions.get(key):
                    yield _encode(island, path, {LAYER_ARRAY: region}, legend)
                else:
                    yield EncodedRegions(ArrayFile.blank(path, island.grid.region_rect(key).shape, legend), {})


def _plant_files(island: Island, legend: IdLegend) -> Iterator[EncodedRegions]:
    chunks: dict[TileKey, dict[str, Region]] = defaultdict(dict)
    for (row, column), chunk in island.base.plants.chunks.items():
        chunks[row // CHUNKS_PER_REGION, column // CHUNKS_PER_REGION][key_name((row, column))] = chunk
    for key in region_keys(island.grid, PLANTS_GROUP):
        yield _encode(island, region_path(island.id, PLANTS_GROUP, key), chunks[key], legend)


def _encode(island: Island, path: str, regions: Mapping[str, Region], legend: IdLegend) -> EncodedRegions:
    if file := _unchanged_file(path, regions, legend):
        return EncodedRegions(file, regions)
    return EncodedRegions(_encode_afresh(island, path, regions, legend), regions)


def _encode_afresh(island: Island, path: str, regions: Mapping[str, Region], legend: IdLegend) -> ArrayFile:
    """Return a new file with some regions' values. If one cannot be read, the result says so when it is read."""
    try:
        arrays = _read_all(regions)
    except InputError as error:
        return ArrayFile(path, UNREADABLE, partial(_raise, str(error)))
    if not all(map(all_finite, arrays.values())):
        raise InputError(
            f"The world is not saved, since {island.name!r} has values in its {array_group(path)} that are not "
            "numbers. Undo the edit that made them."
        )
    return ArrayFile.from_arrays(path, partial(_read_all, regions), legend)


def _unchanged_file(path: str, regions: Mapping[str, Region], legend: IdLegend) -> ArrayFile | None:
    """Return the file that all these regions come from, if it has this path, holds no others and means the same."""
    sources = {name: region.source for name, region in regions.items()}
    first = next(iter(sources.values()), None)
    if not (isinstance(first, StoredArray) and first.file.path == path):
        return None
    file = first.file
    tables = file.legend.tables_to(legend)
    expected = file.version, tables
    for name, source in sources.items():
        if not (
            isinstance(source, StoredArray) and source.name == name and (source.file.version, source.tables) == expected
        ):
            return None
    return file if not file.version or file.header.shape or len(sources) == len(file.header.arrays) else None


def _read_all(regions: Mapping[str, Region]) -> dict[str, Array]:
    return {name: region.read() for name, region in regions.items()}


def _raise(message: str) -> NoReturn:
    raise InputError(message)
