"""All of one island's overviews, kept in step with its edits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pyrelago.streaming.vegetation import plant_instances
from pyrelago.world.core.arrays import Array, sample_bilinear
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview, patch_layer_overview, patch_plants_overview, plants_overview
from pyrelago.world.vegetation.plants import Plants

_MAX_INSTANT_REGIONS = 16
_COARSE_M = 14.0


@dataclass(frozen=True, eq=False)
class OverviewCache:
    island: Island
    prototype_heights_m: tuple[float, ...]
    """With the prototypes' heights, what this was made from."""
    overviews: Mapping[str, Array]
    landmark_trees: Array
    """The landmark trees, as `STANDING` records."""
    prototypes: frozenset[int]
    """Those that grow on the island."""
    errors: Mapping[Region, InputError]
    plant_overview: Array
    """The plants' overview."""

    @classmethod
    def build(
        cls,
        island: Island,
        heights_m: tuple[float, ...],
        old: OverviewCache | None = None,
        progress: Progress = no_progress,
    ) -> OverviewCache:
        """Given an older survey of the island, only the regions that differ are read. None of them is kept."""
        faults = dict(old.errors) if old else {}
        overviews = {}
        for name, layer in track_progress(island.layers.items(), "Surveying", progress):
            if old is None:
                overviews[name] = layer_overview(layer, faults.__setitem__)
            elif changed := layer.changed_since(old.island.layers[name]):
                overviews[name] = patch_layer_overview(old.overviews[name], layer, changed, faults.__setitem__)
            else:
                overviews[name] = old.overviews[name]
        if old and old._has_same_trees(island, heights_m):
            return replace(old, island=island, overviews=overviews, errors=faults)

        sampled = (
            old._updated_plant_overview(island.plants, heights_m)
            if old
            else plants_overview(island.plants, heights_m, _ignore_error)
        )
        sampled = sampled[sampled["prototype"] < len(heights_m)]
        trees = sampled[sampled["landmark"]]
        cell_m = island.grid.spacing_m * island.grid.overview_step
        woods = plant_instances(trees, True, lambda x, z: sample_bilinear(overviews["height"], z / cell_m, x / cell_m))
        woods["y"] = np.minimum(woods["y"], _coarse_height(overviews["height"], cell_m, woods))
        return cls(
            island, heights_m, overviews, woods, frozenset(np.unique(sampled["prototype"]).tolist()), faults, sampled
        )

    def can_update_instantly(self, island: Island, heights_m: tuple[float, ...]) -> bool:
        """Whether a survey of this island can be had from this one at once, with no file read."""
        changed = [
            layer.regions.get(key)
            for name, layer in island.layers.items()
            for key in layer.changed_since(self.island.layers[name])
        ]
        in_memory = all(region is None or region.peek() is not None for region in changed)
        return len(changed) <= _MAX_INSTANT_REGIONS and in_memory and self._has_same_trees(island, heights_m)

    @property
    def nbytes(self) -> int:
        return (
            self.landmark_trees.nbytes
            + self.plant_overview.nbytes
            + sum(overview.nbytes for overview in self.overviews.values())
        )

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
        return (island.plants, island.height, heights_m) == (
            self.island.plants,
            self.island.height,
            self.prototype_heights_m,
        )


def _ignore_error(chunk: Region, error: InputError) -> None:
    """A damaged chunk is named by its own load."""


def _coarse_height(overview: Array, cell_m: float, trees: Array) -> Array:
    """Far terrain is drawn with wide quads, which cut off crests. A tree must come down with them, or float."""
    steps = _COARSE_M * np.array([[1, -1, 0, 0], [0, 0, 1, -1]])[..., None]
    east, west, south, north = sample_bilinear(
        overview, (trees["z"] + steps[1]) / cell_m, (trees["x"] + steps[0]) / cell_m
    )
    return np.asarray(np.minimum(east + west, south + north) / 2)
