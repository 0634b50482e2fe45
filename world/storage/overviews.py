"""Working out the overviews that a save writes, from the previous save's where possible."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import PLANTS_GROUP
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
from pyrelago.world.storage.layout import (
    overview_file_name,
    regions_folder,
)
from pyrelago.world.storage.load import open_island
from pyrelago.world.storage.manifest import IslandEntry, Manifest
from pyrelago.world.vegetation.plants import Plants


def overview_files(world: World, folder: Path, previous: Manifest | None) -> Iterator[tuple[Path, Callable[[], Array]]]:
    """Yield the path of each of a world's overviews, and a function that computes its values.

    `previous` is the manifest that the save replaces. A layer that is no larger than an overview has none.
    """
    old_entries = {entry.id: entry for entry in previous.islands} if previous else {}
    heights_m = world.prototype_heights_m
    for island in world.islands:
        old_entry = old_entries.get(island.id)
        for name, layer in island.layers.items():
            if layer.regions and island.grid.overview_step > 1:
                path = regions_folder(folder, island.id, name) / overview_file_name(layer_digest(layer))
                yield path, partial(_updated_layer_overview, layer, folder, old_entry)
        if island.plants.chunks:
            digest = plants_digest(island.plants, heights_m)
            path = regions_folder(folder, island.id, PLANTS_GROUP) / overview_file_name(digest)
            yield path, partial(_updated_plants_overview, island.plants, heights_m, folder, previous, old_entry)


def _updated_layer_overview(layer: Layer, folder: Path, old_entry: IslandEntry | None) -> Array:
    """Return a layer's overview. The saved one is patched if possible, so that only the changed regions are read."""
    old = open_island(folder, old_entry).layers[layer.kind.name] if old_entry else None
    overview = stored_layer_overview(old) if old and old.grid == layer.grid else None
    if old is None or overview is None:
        return layer_overview(layer)
    return patch_layer_overview(overview, layer, _changed_keys(old.regions, layer.regions))


def _updated_plants_overview(
    plants: Plants, heights_m: tuple[float, ...], folder: Path, previous: Manifest | None, old_entry: IslandEntry | None
) -> Array:
    """Return the overview of an island's plants. The saved one is patched if no prototype's height has changed."""
    if previous and old_entry:
        old_heights_m = tuple(prototype.height_m for prototype in previous.prototypes)
        if old_heights_m == heights_m[: len(old_heights_m)]:
            old = open_island(folder, old_entry).plants
            overview = stored_plants_overview(old, heights_m[: len(old_heights_m)])
            if overview is not None:
                return patch_plants_overview(overview, plants, _changed_keys(old.chunks, plants.chunks), heights_m)
    return plants_overview(plants, heights_m)


def _changed_keys(old: Mapping[TileKey, Region], new: Mapping[TileKey, Region]) -> set[TileKey]:
    """Return the keys of the regions that were added, removed or changed, going by their checksums."""
    before, after = ({(key, region.checksum) for key, region in regions.items()} for regions in (old, new))
    return {key for key, _ in before ^ after}
