"""Opening a world. Only the manifest is read; any other file is read when its content is first wanted."""

from collections.abc import Mapping
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from pyrelago.world.errors import InputError
from pyrelago.world.grid import Grid, Key
from pyrelago.world.island import PATHS, PLANTS, Island
from pyrelago.world.layer import KINDS, Layer, LayerKind
from pyrelago.world.limits import MAX_ISLAND_PLANTS
from pyrelago.world.model import World
from pyrelago.world.objects import Objects
from pyrelago.world.pathway import UNDER, Pathways
from pyrelago.world.plants import PLANT, Plants, chunk_counts
from pyrelago.world.prefab import Kit
from pyrelago.world.prototype import MeshFile, Prototype, Traits
from pyrelago.world.provenance import Provenance
from pyrelago.world.region import CHECKSUM_DIGITS, Region
from pyrelago.world.storage.layout import FORMAT_VERSION, PART, mesh_path, shelf_path, tile_name
from pyrelago.world.storage.manifest import (
    MANIFEST_NAME,
    IslandEntry,
    PrototypeEntry,
    read_stamped_manifest,
    world_folder,
)
from pyrelago.world.storage.shelf import Shelf
from pyrelago.world.storage.stored_file import StoredFile
from pyrelago.world.zones import check_zones


def open_world(folder: Path | str) -> World:
    """Open the world that is saved in a folder."""
    folder = world_folder(folder)
    manifest, stamp = read_stamped_manifest(folder)
    resolved = folder.resolve()
    version = manifest.format_version
    try:
        checksums = {checksum for prefab in manifest.prefabs for checksum in prefab.models}
        kit = Kit(
            manifest.prefabs, {checksum: _mesh(resolved, PART, checksum, version) for checksum in sorted(checksums)}
        )
        islands = tuple(island_from(resolved, entry, version) for entry in manifest.islands)
        for island in islands:
            island.objects.check(kit, island.grid.extent_m)
            island.paths.check(manifest.palette, island.grid.extent_m)
            check_zones(island.zones, island.grid.extent_m)
        return World(
            islands,
            manifest.palette,
            manifest.scenarios,
            manifest.fire,
            tuple(_prototype(resolved, entry, version) for entry in manifest.prototypes),
            manifest.budgets,
            manifest.home,
            kit,
            manifest.presentation,
            manifest.growth,
            Provenance.read_from(resolved, stamp),
        )
    except InputError as error:
        raise InputError(f"{folder / MANIFEST_NAME}: {error}") from error


def island_from(folder: Path, entry: IslandEntry, version: int = FORMAT_VERSION) -> Island:
    shelf_at = partial(shelf_path, folder, entry.id, format_version=version)
    grid = Grid(entry.rows, entry.columns, entry.spacing_m, entry.origin)
    layers = dict(Island.blank(grid).layers)
    for name, checksums in entry.layers.items():
        _check_within(checksums, grid.region_counts, f"{name} region", entry)
        shelf = Shelf(folder, shelf_at(name), checksums, partial(_region, KINDS[name], grid))
        layers[name] = Layer(KINDS[name], grid, shelf)
    _check_within(entry.plants, chunk_counts(grid), "chunk", entry)
    if sum(int(text[CHECKSUM_DIGITS:]) for text in entry.plants.values()) > MAX_ISLAND_PLANTS:
        raise InputError(f"{entry.name!r} has more than the limit of {MAX_ISLAND_PLANTS:,} plants. Restore the file.")
    plants = Plants(Shelf(folder, shelf_at(PLANTS), entry.plants, _chunk))
    if strays := entry.under_paths.keys() - {
        tile_name((way.number, at)) for way in entry.paths for at in range(len(UNDER))
    }:
        raise InputError(f"under_paths of {entry.name!r} has {min(strays)}, and no path has that number. Remove it.")
    under = Shelf(folder, shelf_at(PATHS), entry.under_paths, _under_path)
    objects = Objects(entry.objects)
    paths = Pathways(entry.paths, under)
    return Island(entry.id, entry.name, grid, layers, plants, objects, paths, entry.zones, entry.georeference)


def _region(kind: LayerKind, grid: Grid, key: Key, checksum: str) -> Region:
    return Region((*grid.region_rect(key).shape, *kind.channels), kind.dtype, checksum)


def _chunk(key: Key, entry: str) -> Region:
    checksum, count = entry.split()
    return Region((int(count),), PLANT, checksum)


def _under_path(key: Key, entry: str) -> Region:
    checksum, count = entry.split()
    return Region((int(count),), UNDER[key[1]], checksum)


def _prototype(folder: Path, entry: PrototypeEntry, version: int) -> Prototype:
    return Prototype(Traits(**entry.model_dump(exclude={"mesh"})), _mesh(folder, entry.id, entry.mesh, version))


def _mesh(folder: Path, id: str, checksum: str, version: int) -> MeshFile:
    return MeshFile(checksum, StoredFile.at(folder, mesh_path(folder, id, checksum, version)))


def _check_within(entries: Mapping[str, str], counts: tuple[int, int], what: str, island: IslandEntry) -> None:
    if strays := entries.keys() - _tile_names(counts):
        raise InputError(f"The {what} {min(strays)} lies outside {island.name!r}. Restore the file.")


@lru_cache(maxsize=32)
def _tile_names(counts: tuple[int, int]) -> frozenset[str]:
    return frozenset(tile_name((row, column)) for row, column in np.ndindex(counts))
