"""What a world is on disk: its manifest, and every other file."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Key
from pyrelago.world.island import PATHS, PLANTS, Island
from pyrelago.world.layer import Layer
from pyrelago.world.limits import MAX_ISLAND_PLANTS, MAX_MANIFEST_BYTES
from pyrelago.world.model import World
from pyrelago.world.overview import (
    layer_digest,
    layer_overview,
    patched,
    plants_digest,
    plants_overview,
    resampled_plants,
    stored_layer_overview,
    stored_plants_overview,
)
from pyrelago.world.plants import Plants
from pyrelago.world.progress import Progress, tracked
from pyrelago.world.prototype import MeshFile
from pyrelago.world.region import Region
from pyrelago.world.storage.layout import (
    FORMAT_VERSION,
    PART,
    PROTOTYPES_FOLDER,
    file_stem,
    mesh_path,
    overview_name,
    region_name,
    shelf_path,
    tile_name,
)
from pyrelago.world.storage.load import island_from
from pyrelago.world.storage.manifest import FORMAT, MANIFEST_NAME, IslandEntry, Manifest
from pyrelago.world.storage.packing import Packed, pack

Content = Region | MeshFile


def manifest_of(world: World, progress: Progress) -> bytes:
    manifest = Manifest.checked(
        format=FORMAT,
        format_version=FORMAT_VERSION,
        palette=world.palette,
        fire=world.fire,
        presentation=world.presentation,
        budgets=world.budgets,
        scenarios=world.scenarios,
        home=world.home,
        prefabs=world.kit.prefabs,
        growth=world.growth,
        prototypes=[{**dict(prototype.traits), "mesh": prototype.mesh.checksum} for prototype in world.prototypes],
        islands=[_entry(island) for island in tracked(world.islands, "Saving", progress)],
    ).to_bytes()
    if len(manifest) > MAX_MANIFEST_BYTES:
        raise InputError(f"{MANIFEST_NAME} would pass the limit of {MAX_MANIFEST_BYTES // 2**20} MB. Split the world.")
    return manifest


def files_of(world: World, folder: Path) -> Iterator[tuple[Path, Content]]:
    """Those that the manifest names."""
    for island in world.islands:
        for name, regions in island.shelves.items():
            shelf = shelf_path(folder, island.id, name)
            yield from ((shelf / region_name(key, region.checksum), region) for key, region in regions.items())
    for prototype in world.prototypes:
        yield mesh_path(folder, prototype.traits.id, prototype.mesh.checksum), prototype.mesh
    yield from ((mesh_path(folder, PART, checksum), mesh) for checksum, mesh in world.kit.models.items())


def bytes_of(content: Content) -> bytes:
    if isinstance(content.source, Packed):
        return content.source.data
    return pack(content.read()) if isinstance(content, Region) else content.read()


def names_file(manifest: Manifest, path: Path) -> bool:
    """Whether a file, given from the world's folder, is one of this manifest's."""
    name, checksum = path.name.split(".")[:2]
    if path.parts[0] == PROTOTYPES_FOLDER:
        of_a_part = name == PART and any(checksum in prefab.models for prefab in manifest.prefabs)
        return of_a_part or any((file_stem(one.id), one.mesh) == (name, checksum) for one in manifest.prototypes)
    shelves = (
        shelf
        for one in manifest.islands
        if file_stem(one.id) == path.parts[1]
        for shelf in (*one.layers.items(), (PLANTS, one.plants), (PATHS, one.under_paths))
    )
    return any(kind == path.parts[2] and entries.get(name, "").startswith(checksum) for kind, entries in shelves)


def overviews_of(world: World, folder: Path, replacing: Manifest | None) -> Iterator[tuple[Path, Callable[[], Array]]]:
    """Each overview's place, and how to work it out. A layer that is no larger than an overview has none."""
    earlier = {entry.id: entry for entry in replacing.islands} if replacing else {}
    heights_m = world.prototype_heights_m
    for island in world.islands:
        for name, layer in island.layers.items():
            if layer.regions and island.grid.overview_step > 1:
                path = shelf_path(folder, island.id, name) / overview_name(layer_digest(layer))
                yield path, partial(_revised_overview, layer, folder, earlier.get(island.id))
        if island.plants.chunks:
            path = shelf_path(folder, island.id, PLANTS) / overview_name(plants_digest(island.plants, heights_m))
            yield path, partial(_revised_sample, island.plants, heights_m, folder, replacing, earlier.get(island.id))


def _revised_sample(
    plants: Plants, heights_m: tuple[float, ...], folder: Path, replacing: Manifest | None, earlier: IslandEntry | None
) -> Array:
    if (
        replacing
        and earlier
        and tuple(one.height_m for one in replacing.prototypes) == heights_m[: len(replacing.prototypes)]
    ):
        old = island_from(folder, earlier).plants
        if (sampled := stored_plants_overview(old, heights_m[: len(replacing.prototypes)])) is not None:
            before, now = ({(key, chunk.checksum) for key, chunk in one.chunks.items()} for one in (old, plants))
            return resampled_plants(sampled, plants, {key for key, _ in before ^ now}, heights_m)
    return plants_overview(plants, heights_m)


def _revised_overview(layer: Layer, folder: Path, earlier: IslandEntry | None) -> Array:
    """From the one that the folder has, if it can be, so that only the changed regions are read."""
    old = island_from(folder, earlier).layers[layer.kind.name] if earlier else None
    overview = stored_layer_overview(old) if old and old.grid == layer.grid else None
    if old is None or overview is None:
        return layer_overview(layer)
    before, now = ({(key, region.checksum) for key, region in one.regions.items()} for one in (old, layer))
    return patched(overview, layer, {key for key, _ in before ^ now})


def _entry(island: Island) -> IslandEntry:
    grid = island.grid
    if island.plants.count > MAX_ISLAND_PLANTS:
        raise InputError(f"{island.name!r} has more than the limit of {MAX_ISLAND_PLANTS:,} plants. Remove some.")
    return IslandEntry.checked(
        id=island.id,
        name=island.name,
        origin=grid.origin,
        rows=grid.rows,
        columns=grid.columns,
        spacing_m=grid.spacing_m,
        georeference=island.georeference,
        layers={
            name: {tile_name(key): layer.regions[key].checksum for key in sorted(layer.regions)}
            for name, layer in island.layers.items()
        },
        plants=_counted(island.plants.chunks),
        objects=island.objects.placements,
        paths=island.paths.ways,
        zones=island.zones,
        under_paths=_counted(island.paths.under),
    )


def _counted(shelf: Mapping[Key, Region]) -> dict[str, str]:
    return {tile_name(key): f"{shelf[key].checksum} {shelf[key].shape[0]}" for key in sorted(shelf)}
