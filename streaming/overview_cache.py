"""The low-resolution overviews of one island's layers and plants, kept in step with its edits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pyrelago.streaming.vegetation import plant_instances
from pyrelago.streaming.water_overview import water_overview
from pyrelago.world.core.arrays import Array, sample_bilinear
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview, patch_layer_overview, patch_plants_overview, plants_overview
from pyrelago.world.modifiers.core.ground import HOLES, WATER
from pyrelago.world.vegetation.plants import Plants

_MAX_INSTANT_REGIONS = 16
"""An edit of more regions than this is too slow to patch in on the main thread."""
_CREST_RADIUS_M = 14.0
"""A far tree stands no higher than the mean of the ground this far to either side of it."""


@dataclass(frozen=True, eq=False)
class OverviewCache:
    """The low-resolution overviews of one version of an island: its layers, and its distant trees."""

    island: Island
    prototype_heights_m: tuple[float, ...]
    overviews: Mapping[str, Array]
    """By layer name."""
    landmark_trees: Array
    """The trees that represent distant woods, as `PLANT_INSTANCE` records."""
    prototypes: frozenset[int]
    """The indices of the prototypes that grow on the island."""
    errors: Mapping[Region, InputError]
    """The regions that could not be read."""
    plant_overview: Array
    water: Array | None
    """The `water_overview`, if the island has rivers, lakes or holes."""

    @classmethod
    def build(
        cls,
        island: Island,
        heights_m: tuple[float, ...],
        previous: OverviewCache | None = None,
        progress: Progress = no_progress,
    ) -> OverviewCache:
        """Read an island's overviews.

        Given the overviews of a previous version, only the regions that differ are read. No region is kept in memory.
        """
        errors = dict(previous.errors) if previous else {}
        overviews = {}
        for name, layer in track_progress(island.layers.items(), "Surveying", progress):
            if layer.kind in (WATER, HOLES) and not layer.regions:
                overviews[name] = np.broadcast_to(layer.kind.blank(()), island.grid.overview_shape)
            elif previous is None:
                overviews[name] = layer_overview(layer, errors.__setitem__)
            elif changed := layer.changed_since(previous.island.layers[name]):
                overviews[name] = patch_layer_overview(previous.overviews[name], layer, changed, errors.__setitem__)
            else:
                overviews[name] = previous.overviews[name]
        water = water_overview(island, (previous.island, previous.water) if previous else None, errors.__setitem__)
        if previous and previous._has_same_trees(island, heights_m):
            return replace(previous, island=island, overviews=overviews, errors=errors, water=water)

        if previous:
            plant_overview = previous._updated_plant_overview(island.plants, heights_m)
        else:
            plant_overview = plants_overview(island.plants, heights_m, _ignore_error)
        plant_overview = plant_overview[plant_overview["prototype"] < len(heights_m)]
        cell_m = island.grid.spacing_m * island.grid.overview_step
        trees = _landmark_trees(plant_overview, overviews["height"], cell_m)
        prototypes = frozenset(np.unique(plant_overview["prototype"]).tolist())
        return cls(island, heights_m, overviews, trees, prototypes, errors, plant_overview, water)

    def can_update_instantly(self, island: Island, heights_m: tuple[float, ...]) -> bool:
        """Return whether an edited island's overviews can be built from these quickly, with no file read."""
        changed = [
            layer.regions.get(key)
            for name, layer in island.layers.items()
            for key in layer.changed_since(self.island.layers[name])
        ]
        wet_or_holed = (
            island.layers[kind.name].changed_since(self.island.layers[kind.name]) for kind in (WATER, HOLES)
        )
        changed += [
            layer.regions.get(key) for key in set().union(*wet_or_holed) for layer in (island.height, island.water)
        ]
        in_memory = all(region is None or region.peek() is not None for region in changed)
        return len(changed) <= _MAX_INSTANT_REGIONS and in_memory and self._has_same_trees(island, heights_m)

    @property
    def nbytes(self) -> int:
        """The memory that the overviews take."""
        arrays = self.landmark_trees, self.plant_overview, self.water, *self.overviews.values()
        return sum(array.nbytes for array in arrays if array is not None and all(array.strides))

    def _updated_plant_overview(self, plants: Plants, heights_m: tuple[float, ...]) -> Array:
        if heights_m[: len(self.prototype_heights_m)] != self.prototype_heights_m:
            return plants_overview(plants, heights_m, _ignore_error)
        if plants is self.island.plants:
            return self.plant_overview
        old = self.island.plants.chunks
        new = plants.chunks
        changed = (key for key in {*old, *new} if old.get(key) is not new.get(key))
        return patch_plants_overview(self.plant_overview, plants, changed, heights_m, _ignore_error)

    def _has_same_trees(self, island: Island, heights_m: tuple[float, ...]) -> bool:
        same_land = (island.plants, island.height) == (self.island.plants, self.island.height)
        return same_land and heights_m == self.prototype_heights_m


def _ignore_error(chunk: Region, error: InputError) -> None:
    """Ignore a damaged chunk, which is reported when it is streamed in."""


def _landmark_trees(plant_overview: Array, heights: Array, cell_m: float) -> Array:
    """Stand the overview's landmark trees on the terrain as it is drawn from afar.

    Far terrain has wide quads, which cut off crests. A tree on a crest must come down with it, or it would float.
    """

    def height_at(x: Array, z: Array) -> Array:
        return sample_bilinear(heights, z / cell_m, x / cell_m)

    trees = plant_instances(plant_overview[plant_overview["landmark"]], True, height_at)
    steps_m = _CREST_RADIUS_M * np.array([[1, -1, 0, 0], [0, 0, 1, -1]])[..., None]
    east, west, south, north = height_at(trees["x"] + steps_m[0], trees["z"] + steps_m[1])
    trees["y"] = np.minimum(trees["y"], np.minimum(east + west, south + north) / 2)
    return trees
