"""Opening a world. Only the manifest is read; any other file is read when its content is first wanted."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.assets.prototype import MeshFile, Prototype, PrototypeTraits
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.layer import LAYER_KINDS, Layer, LayerKind
from pyrelago.world.core.limits import MAX_ISLAND_PLANTS
from pyrelago.world.core.record import check_unique
from pyrelago.world.core.region import CHECKSUM_DIGITS
from pyrelago.world.model.island import PATHS_GROUP, PLANTS_GROUP, Island
from pyrelago.world.model.provenance import Provenance
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import check_assemblies, needed_assemblies
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.item import with_unique_ids
from pyrelago.world.objects.lines import check_lines
from pyrelago.world.objects.markers import check_markers
from pyrelago.world.objects.paths import COVERED_DTYPES, IslandPaths
from pyrelago.world.scenario.zones import check_zones
from pyrelago.world.storage.layout import FORMAT_VERSION, PART_MESH_ID, mesh_path, region_key_name, regions_folder
from pyrelago.world.storage.lazy_regions import LazyRegions, RegionHeader
from pyrelago.world.storage.manifest import (
    MANIFEST_NAME,
    IslandEntry,
    PrototypeEntry,
    read_stamped_manifest,
    world_folder,
)
from pyrelago.world.storage.stored_file import StoredFile
from pyrelago.world.vegetation.plants import PACKED_PLANT, Plants, chunk_counts


def open_world(folder: Path | str) -> World:
    """Open the world that is saved in a folder."""
    folder = world_folder(folder)
    manifest, stamp = read_stamped_manifest(folder)
    resolved = folder.resolve()
    version = manifest.format_version
    try:
        checksums = {checksum for prefab in manifest.prefabs for checksum in prefab.model_checksums}
        prefabs = PrefabLibrary(
            manifest.prefabs,
            {checksum: _open_mesh(resolved, PART_MESH_ID, checksum, version) for checksum in sorted(checksums)},
        )
        islands = tuple(open_island(resolved, entry, version) for entry in manifest.islands)
        check_assemblies(manifest.assemblies, prefabs)
        for island in islands:
            needed_assemblies(manifest.assemblies, (instance.assembly for instance in island.instances.values()))
            island.objects.check(prefabs, island.grid.extent_m)
            island.paths.check(manifest.palette, island.grid.extent_m)
            check_zones(island.zones, island.grid.extent_m)
            check_markers(island.markers, island.grid.extent_m)
            check_lines(island.lines, prefabs, island.grid.extent_m)
        return World(
            islands,
            manifest.palette,
            manifest.scenarios,
            manifest.fire,
            tuple(_open_prototype(resolved, entry, version) for entry in manifest.prototypes),
            manifest.budgets,
            manifest.home,
            prefabs,
            manifest.presentation,
            manifest.growth,
            Provenance.read_from(resolved, stamp),
            manifest.assemblies,
        ).with_scenarios_placed()
    except InputError as error:
        raise InputError(f"{folder / MANIFEST_NAME}: {error}") from error


def open_island(folder: Path, entry: IslandEntry, version: int = FORMAT_VERSION) -> Island:
    """Return the island that a manifest's entry describes, without reading any of its files."""
    group_folder = partial(regions_folder, folder, entry.id, format_version=version)
    grid = Grid(entry.rows, entry.columns, entry.spacing_m, entry.origin)
    layers = dict(Island.blank(grid).layers)
    for name, checksums in entry.layers.items():
        _check_within(checksums, grid.region_counts, f"{name} region", entry)
        regions = LazyRegions(folder, group_folder(name), checksums, partial(_layer_header, LAYER_KINDS[name], grid))
        layers[name] = Layer(LAYER_KINDS[name], grid, regions)
    _check_within(entry.plants, chunk_counts(grid), "chunk", entry)
    if sum(int(text[CHECKSUM_DIGITS:]) for text in entry.plants.values()) > MAX_ISLAND_PLANTS:
        raise InputError(f"{entry.name!r} has more than the limit of {MAX_ISLAND_PLANTS:,} plants. Restore the file.")
    plants = Plants(LazyRegions(folder, group_folder(PLANTS_GROUP), entry.plants, _chunk_header))
    path_keys = {region_key_name((path.number, kind)) for path in entry.paths for kind in range(len(COVERED_DTYPES))}
    if orphans := entry.under_paths.keys() - path_keys:
        raise InputError(f"under_paths of {entry.name!r} has {min(orphans)}, and no path has that number. Remove it.")
    covered = LazyRegions(folder, group_folder(PATHS_GROUP), entry.under_paths, _under_path_header)
    objects = IslandObjects(entry.objects)
    paths = IslandPaths(entry.paths, covered)
    check_unique("instances", (instance.path for instance in entry.instances))
    check_unique("instance ids", (instance.id for instance in entry.instances))
    island = Island(
        entry.id,
        entry.name,
        grid,
        layers,
        plants,
        objects,
        paths,
        entry.zones,
        entry.georeference,
        with_unique_ids(entry.markers),
        with_unique_ids(entry.lines),
    )
    return replace(island, instances={one.path: one for one in entry.instances if one.path in island.groups})


def _layer_header(kind: LayerKind, grid: Grid, key: TileKey, checksum: str) -> RegionHeader:
    return RegionHeader((*grid.region_rect(key).shape, *kind.channels), kind.dtype, checksum)


def _chunk_header(key: TileKey, entry: str) -> RegionHeader:
    checksum, count = entry.split()
    return RegionHeader((int(count),), PACKED_PLANT, checksum)


def _under_path_header(key: TileKey, entry: str) -> RegionHeader:
    checksum, count = entry.split()
    return RegionHeader((int(count),), COVERED_DTYPES[key[1]], checksum)


def _open_prototype(folder: Path, entry: PrototypeEntry, version: int) -> Prototype:
    traits = PrototypeTraits(**entry.model_dump(exclude={"mesh"}))
    return Prototype(traits, _open_mesh(folder, entry.id, entry.mesh, version))


def _open_mesh(folder: Path, id: str, checksum: str, version: int) -> MeshFile:
    return MeshFile.from_source(checksum, StoredFile.at(folder, mesh_path(folder, id, checksum, version)))


def _check_within(entries: Mapping[str, str], counts: tuple[int, int], what: str, island: IslandEntry) -> None:
    """Refuse entries whose keys lie outside an island of this many regions or chunks, down and across."""
    if outside := entries.keys() - _region_key_names(counts):
        raise InputError(f"The {what} {min(outside)} lies outside {island.name!r}. Restore the file.")


@lru_cache(maxsize=32)
def _region_key_names(counts: tuple[int, int]) -> frozenset[str]:
    return frozenset(region_key_name((row, column)) for row, column in np.ndindex(counts))
