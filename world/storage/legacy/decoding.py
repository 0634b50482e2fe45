"""Turning a manifest of formats 1 to 8 into a world. Its other files were named for their content."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.assets.prototype import Prototype, PrototypeTraits
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.ids import with_distinct_ids
from pyrelago.world.core.layer import LAYER_KINDS, Layer, LayerKind
from pyrelago.world.core.limits import MAX_ISLAND_PLANTS
from pyrelago.world.core.record import check_unique
from pyrelago.world.core.region import CHECKSUM_DIGITS, Region
from pyrelago.world.model.island import Island
from pyrelago.world.model.provenance import Provenance
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.ground import PLANTS_GROUP, Ground
from pyrelago.world.modifiers.kinds.path import Pathway
from pyrelago.world.modifiers.stack import ModifierStack
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.item import with_unique_ids
from pyrelago.world.storage.files.compression import decompress_array
from pyrelago.world.storage.files.layout import ARRAY_SUFFIX, PATHS_GROUP, WORLD_FILE, file_stem, key_name, parse_key
from pyrelago.world.storage.files.lazy_regions import LazyRegions
from pyrelago.world.storage.files.stored_file import StoredFile
from pyrelago.world.storage.files.text_file import Fields
from pyrelago.world.storage.format.consistency import check_world_contents
from pyrelago.world.storage.legacy.covered import COVERED_DTYPES, Covered, CoveredReaders
from pyrelago.world.storage.legacy.lifting import with_paths_lifted
from pyrelago.world.storage.legacy.manifest import ManifestIsland, validate_manifest
from pyrelago.world.vegetation.plants import PACKED_PLANT, Plants, chunk_counts

_ArrayType = Callable[[TileKey, str], tuple[tuple[int, ...], np.dtype]]
"""Returns the shape and the data type of a region, given its key and what its entry has after the checksum."""


class LegacyRegionFile:
    """A file of one compressed array, as the source of a region or a chunk."""

    version = None

    def __init__(self, stored: StoredFile) -> None:
        self._stored = stored

    def __str__(self) -> str:
        return str(self._stored)

    @property
    def held_bytes(self) -> int:
        """The bytes that are held in memory because a save has deleted the file."""
        return self._stored.held_bytes

    def fetch(self, region: Region) -> Array:
        """Read a region's values, or raise `InputError` if the file is missing or damaged."""
        return self._stored.read(
            partial(decompress_array, dtype=region.dtype, shape=region.shape, checksum=region.checksum)
        )

    def fetch_overview(self, dtype: np.dtype, max_shape: tuple[int, ...]) -> None:
        """Return None: the overviews of these formats are not used."""


def decode_legacy_world(fields: Fields, folder: Path, provenance: Provenance) -> World:
    """Return the world whose `world.json` has these fields, or raise `InputError`."""
    manifest = validate_manifest(folder / WORLD_FILE, fields)
    stem = file_stem if manifest.format_version >= 7 else str

    def mesh(id: str, checksum: str) -> AssetFile:
        return AssetFile.from_source(checksum, StoredFile.at(folder, f"prototypes/{stem(id)}.{checksum}.glb"))

    checksums = sorted({checksum for prefab in manifest.prefabs for checksum in prefab.model_checksums})
    prototypes = (
        Prototype(PrototypeTraits(**entry.model_dump(exclude={"mesh"})), mesh(entry.id, entry.mesh))
        for entry in manifest.prototypes
    )
    try:
        world = World(
            tuple(_island(entry, folder, f"islands/{stem(entry.id)}") for entry in manifest.islands),
            manifest.palette,
            manifest.scenarios,
            manifest.fire,
            tuple(prototypes),
            manifest.budgets,
            manifest.home,
            PrefabLibrary(manifest.prefabs, {checksum: mesh("part", checksum) for checksum in checksums}),
            manifest.presentation,
            manifest.growth,
            provenance,
            manifest.assemblies,
        )
        check_world_contents(world)
        readers: CoveredReaders = {
            entry.id: {
                path.id: partial(_covered, folder, f"islands/{stem(entry.id)}/{PATHS_GROUP}", entry, path.number)
                for path in with_distinct_ids(entry.paths)
            }
            for entry in manifest.islands
            if entry.paths
        }
        return with_paths_lifted(world.with_scenarios_placed(), readers)
    except InputError as error:
        raise InputError(f"{folder / WORLD_FILE}: {error}") from error


def _island(entry: ManifestIsland, folder: Path, own_folder: str) -> Island:
    def regions(group: str, entries: Mapping[str, str], array_type: _ArrayType) -> LazyRegions:
        subfolder = f"{own_folder}/{group}"
        return LazyRegions(subfolder, partial(_regions, folder, subfolder, entries, array_type))

    grid = entry.grid
    layers = dict(Ground.blank(grid).layers)
    for name, checksums in entry.layers.items():
        _check_within(checksums, grid.region_counts, f"{name} region", entry)
        kind = LAYER_KINDS[name]
        layers[name] = Layer(kind, grid, regions(name, checksums, partial(_layer_type, kind, entry)))
    _check_within(entry.plants, chunk_counts(grid), "chunk", entry)
    if sum(int(text[CHECKSUM_DIGITS:]) for text in entry.plants.values()) > MAX_ISLAND_PLANTS:
        raise InputError(f"{entry.name!r} has more than the limit of {MAX_ISLAND_PLANTS:,} plants. Restore the file.")
    path_keys = {key_name((path.number, kind)) for path in entry.paths for kind in range(len(COVERED_DTYPES))}
    if orphans := entry.under_paths.keys() - path_keys:
        raise InputError(f"under_paths of {entry.name!r} has {min(orphans)}, and no path has that number. Remove it.")
    check_unique("instances", (instance.path for instance in entry.instances))
    check_unique("instance ids", (instance.id for instance in entry.instances))
    paths = (Pathway(id=path.id, **path.model_dump(exclude={"number"})) for path in with_distinct_ids(entry.paths))
    island = Island(
        entry.id,
        entry.name,
        Ground(
            grid, layers, Plants(regions(PLANTS_GROUP, entry.plants, lambda key, count: ((int(count),), PACKED_PLANT)))
        ),
        ModifierStack(tuple(paths)),
        IslandObjects(entry.objects),
        entry.zones,
        entry.georeference,
        with_unique_ids(entry.markers),
        with_unique_ids(entry.lines),
    )
    return replace(island, instances={one.path: one for one in entry.instances if one.path in island.groups})


def _covered(folder: Path, subfolder: str, island: ManifestIsland, number: int) -> Covered:
    own = {name: entry for name, entry in island.under_paths.items() if parse_key(name)[0] == number}
    regions = _regions(folder, subfolder, own, lambda key, count: ((int(count),), COVERED_DTYPES[key[1]]))
    arrays = ((regions.get((number, index)), dtype) for index, dtype in enumerate(COVERED_DTYPES))
    return Covered(*(region.read() if region else np.empty(0, dtype) for region, dtype in arrays))


def _regions(folder: Path, subfolder: str, entries: Mapping[str, str], array_type: _ArrayType) -> dict[TileKey, Region]:
    regions = {}
    for name, entry in entries.items():
        key = parse_key(name)
        checksum = entry[:CHECKSUM_DIGITS]
        source = LegacyRegionFile(StoredFile.at(folder, f"{subfolder}/{name}.{checksum}{ARRAY_SUFFIX}"))
        regions[key] = Region.from_source(*array_type(key, entry[CHECKSUM_DIGITS:]), checksum, source)
    return regions


def _layer_type(kind: LayerKind, island: ManifestIsland, key: TileKey, _: str) -> tuple[tuple[int, ...], np.dtype]:
    return (*island.grid.region_rect(key).shape, *kind.channels), kind.dtype


def _check_within(entries: Mapping[str, str], counts: tuple[int, int], what: str, island: ManifestIsland) -> None:
    """Refuse entries whose keys lie outside an island of this many regions or chunks, down and across."""
    for name in entries:
        row, column = parse_key(name)
        if row >= counts[0] or column >= counts[1]:
            raise InputError(f"The {what} {name} lies outside {island.name!r}. Restore the file.")
