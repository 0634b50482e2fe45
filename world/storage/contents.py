"""What a world is on disk: its manifest, and every other file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from pyrelago.world.assets.prototype import MeshFile
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.limits import MAX_ISLAND_PLANTS, MAX_MANIFEST_BYTES
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import PATHS_GROUP, PLANTS_GROUP, Island
from pyrelago.world.model.overview import (
    layer_digest,
    layer_overview,
    patch_layer_overview,
    patch_plants_overview,
    plants_digest,
    plants_overview,
    stored_layer_overview,
    stored_plants_overview,
)
from pyrelago.world.model.world import World
from pyrelago.world.storage.compression import CompressedSource, compress_array
from pyrelago.world.storage.layout import (
    FORMAT_VERSION,
    PART_MESH_ID,
    PROTOTYPES_FOLDER,
    file_stem,
    mesh_path,
    overview_file_name,
    region_file_name,
    region_key_name,
    regions_folder,
)
from pyrelago.world.storage.load import open_island
from pyrelago.world.storage.manifest import FORMAT, MANIFEST_NAME, IslandEntry, Manifest
from pyrelago.world.vegetation.plants import Plants

FileContent = Region | MeshFile


def encode_manifest(world: World, progress: Progress) -> bytes:
    manifest = Manifest.create(
        format=FORMAT,
        format_version=FORMAT_VERSION,
        palette=world.palette,
        fire=world.fire,
        presentation=world.presentation,
        budgets=world.budgets,
        scenarios=world.scenarios,
        home=world.home,
        prefabs=world.prefabs.entries,
        growth=world.growth,
        prototypes=[{**dict(prototype.traits), "mesh": prototype.mesh.checksum} for prototype in world.prototypes],
        islands=[_island_entry(island) for island in track_progress(world.islands, "Saving", progress)],
    ).to_bytes()
    if len(manifest) > MAX_MANIFEST_BYTES:
        raise InputError(f"{MANIFEST_NAME} would pass the limit of {MAX_MANIFEST_BYTES // 2**20} MB. Split the world.")
    return manifest


def content_files(world: World, folder: Path) -> Iterator[tuple[Path, FileContent]]:
    """Those that the manifest names."""
    for island in world.islands:
        for name, regions in island.region_groups.items():
            shelf = regions_folder(folder, island.id, name)
            yield from ((shelf / region_file_name(key, region.checksum), region) for key, region in regions.items())
    for prototype in world.prototypes:
        yield mesh_path(folder, prototype.traits.id, prototype.mesh.checksum), prototype.mesh
    yield from ((mesh_path(folder, PART_MESH_ID, checksum), mesh) for checksum, mesh in world.prefabs.models.items())


def encode_content(content: FileContent) -> bytes:
    if isinstance(content.source, CompressedSource):
        return content.source.data
    return compress_array(content.read()) if isinstance(content, Region) else content.read()


def manifest_lists_file(manifest: Manifest, path: Path) -> bool:
    """Whether a file, given from the world's folder, is one of this manifest's."""
    name, checksum = path.name.split(".")[:2]
    if path.parts[0] == PROTOTYPES_FOLDER:
        of_a_part = name == PART_MESH_ID and any(checksum in prefab.model_checksums for prefab in manifest.prefabs)
        return of_a_part or any((file_stem(one.id), one.mesh) == (name, checksum) for one in manifest.prototypes)
    shelves = (
        shelf
        for one in manifest.islands
        if file_stem(one.id) == path.parts[1]
        for shelf in (*one.layers.items(), (PLANTS_GROUP, one.plants), (PATHS_GROUP, one.under_paths))
    )
    return any(kind == path.parts[2] and entries.get(name, "").startswith(checksum) for kind, entries in shelves)


def overview_files(
    world: World, folder: Path, replacing: Manifest | None
) -> Iterator[tuple[Path, Callable[[], Array]]]:
    """Each overview's place, and how to work it out. A layer that is no larger than an overview has none."""
    earlier = {entry.id: entry for entry in replacing.islands} if replacing else {}
    heights_m = world.prototype_heights_m
    for island in world.islands:
        for name, layer in island.layers.items():
            if layer.regions and island.grid.overview_step > 1:
                path = regions_folder(folder, island.id, name) / overview_file_name(layer_digest(layer))
                yield path, partial(_updated_layer_overview, layer, folder, earlier.get(island.id))
        if island.plants.chunks:
            path = regions_folder(folder, island.id, PLANTS_GROUP) / overview_file_name(
                plants_digest(island.plants, heights_m)
            )
            yield (
                path,
                partial(_updated_plants_overview, island.plants, heights_m, folder, replacing, earlier.get(island.id)),
            )


def _updated_plants_overview(
    plants: Plants, heights_m: tuple[float, ...], folder: Path, replacing: Manifest | None, earlier: IslandEntry | None
) -> Array:
    if (
        replacing
        and earlier
        and tuple(one.height_m for one in replacing.prototypes) == heights_m[: len(replacing.prototypes)]
    ):
        old = open_island(folder, earlier).plants
        if (sampled := stored_plants_overview(old, heights_m[: len(replacing.prototypes)])) is not None:
            before, now = ({(key, chunk.checksum) for key, chunk in one.chunks.items()} for one in (old, plants))
            return patch_plants_overview(sampled, plants, {key for key, _ in before ^ now}, heights_m)
    return plants_overview(plants, heights_m)


def _updated_layer_overview(layer: Layer, folder: Path, earlier: IslandEntry | None) -> Array:
    """From the one that the folder has, if it can be, so that only the changed regions are read."""
    old = open_island(folder, earlier).layers[layer.kind.name] if earlier else None
    overview = stored_layer_overview(old) if old and old.grid == layer.grid else None
    if old is None or overview is None:
        return layer_overview(layer)
    before, now = ({(key, region.checksum) for key, region in one.regions.items()} for one in (old, layer))
    return patch_layer_overview(overview, layer, {key for key, _ in before ^ now})


def _island_entry(island: Island) -> IslandEntry:
    grid = island.grid
    if island.plants.count > MAX_ISLAND_PLANTS:
        raise InputError(f"{island.name!r} has more than the limit of {MAX_ISLAND_PLANTS:,} plants. Remove some.")
    return IslandEntry.create(
        id=island.id,
        name=island.name,
        origin=grid.origin,
        rows=grid.rows,
        columns=grid.columns,
        spacing_m=grid.spacing_m,
        georeference=island.georeference,
        layers={
            name: {region_key_name(key): layer.regions[key].checksum for key in sorted(layer.regions)}
            for name, layer in island.layers.items()
        },
        plants=_chunk_entries(island.plants.chunks),
        objects=island.objects.placements,
        paths=island.paths.pathways,
        zones=island.zones,
        under_paths=_chunk_entries(island.paths.covered),
    )


def _chunk_entries(shelf: Mapping[TileKey, Region]) -> dict[str, str]:
    return {region_key_name(key): f"{shelf[key].checksum} {shelf[key].shape[0]}" for key in sorted(shelf)}
