"""All of one island's overviews, kept in step with its edits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pyrelago.streaming.vegetation import standing
from pyrelago.world.arrays import Array, linear_sample
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.overview import layer_overview, patched, plants_overview, resampled_plants
from pyrelago.world.plants import Plants
from pyrelago.world.progress import Progress, silent, tracked
from pyrelago.world.region import Region

_FEW_REGIONS = 16
_COARSE_M = 14.0


@dataclass(frozen=True, eq=False)
class Survey:
    island: Island
    heights_m: tuple[float, ...]
    """With the prototypes' heights, what this was made from."""
    overviews: Mapping[str, Array]
    woods: Array
    """The landmark trees, as `STANDING` records."""
    prototypes: frozenset[int]
    """Those that grow on the island."""
    faults: Mapping[Region, InputError]
    sampled: Array
    """The plants' overview."""

    @classmethod
    def of(
        cls, island: Island, heights_m: tuple[float, ...], old: Survey | None = None, progress: Progress = silent
    ) -> Survey:
        """Given an older survey of the island, only the regions that differ are read. None of them is kept."""
        faults = dict(old.faults) if old else {}
        overviews = {}
        for name, layer in tracked(island.layers.items(), "Surveying", progress):
            if old is None:
                overviews[name] = layer_overview(layer, faults.__setitem__)
            elif changed := layer.changed_since(old.island.layers[name]):
                overviews[name] = patched(old.overviews[name], layer, changed, faults.__setitem__)
            else:
                overviews[name] = old.overviews[name]
        if old and old._has_woods_of(island, heights_m):
            return replace(old, island=island, overviews=overviews, faults=faults)

        sampled = (
            old._resampled(island.plants, heights_m) if old else plants_overview(island.plants, heights_m, _pass_over)
        )
        sampled = sampled[sampled["prototype"] < len(heights_m)]
        trees, cell_m = sampled[sampled["landmark"]], island.grid.spacing_m * island.grid.overview_step
        woods = standing(trees, True, lambda x, z: linear_sample(overviews["height"], z / cell_m, x / cell_m))
        woods["y"] = np.minimum(woods["y"], _coarse_height(overviews["height"], cell_m, woods))
        return cls(
            island, heights_m, overviews, woods, frozenset(np.unique(sampled["prototype"]).tolist()), faults, sampled
        )

    def is_near(self, island: Island, heights_m: tuple[float, ...]) -> bool:
        """Whether a survey of this island can be had from this one at once, with no file read."""
        changed = [
            layer.regions.get(key)
            for name, layer in island.layers.items()
            for key in layer.changed_since(self.island.layers[name])
        ]
        in_memory = all(region is None or region.peek() is not None for region in changed)
        return len(changed) <= _FEW_REGIONS and in_memory and self._has_woods_of(island, heights_m)

    @property
    def nbytes(self) -> int:
        return self.woods.nbytes + self.sampled.nbytes + sum(overview.nbytes for overview in self.overviews.values())

    def _resampled(self, plants: Plants, heights_m: tuple[float, ...]) -> Array:
        if heights_m[: len(self.heights_m)] != self.heights_m:
            return plants_overview(plants, heights_m, _pass_over)
        if plants is self.island.plants:
            return self.sampled
        old, new = self.island.plants.chunks, plants.chunks
        changed = (key for key in {*old, *new} if old.get(key) is not new.get(key))
        return resampled_plants(self.sampled, plants, changed, heights_m, _pass_over)

    def _has_woods_of(self, island: Island, heights_m: tuple[float, ...]) -> bool:
        return (island.plants, island.height, heights_m) == (self.island.plants, self.island.height, self.heights_m)


def _pass_over(chunk: Region, error: InputError) -> None:
    """A damaged chunk is named by its own load."""


def _coarse_height(overview: Array, cell_m: float, trees: Array) -> Array:
    """Far terrain is drawn with wide quads, which cut off crests. A tree must come down with them, or float."""
    steps = _COARSE_M * np.array([[1, -1, 0, 0], [0, 0, 1, -1]])[..., None]
    east, west, south, north = linear_sample(
        overview, (trees["z"] + steps[1]) / cell_m, (trees["x"] + steps[0]) / cell_m
    )
    return np.asarray(np.minimum(east + west, south + north) / 2)
