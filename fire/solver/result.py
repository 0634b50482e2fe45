"""A solved fire: the time at which it reaches each cell and object."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyrelago.fire.solver.events import FireEvents
from pyrelago.fire.solver.islands import merge_objects, several_islands_error
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer, LayerKind

ARRIVAL = LayerKind("arrival", np.dtype("<f4"), default=math.inf)


@dataclass(frozen=True)
class Burn:
    """An immutable result. Later results of one solver share the regions that did not change."""

    layer: Layer
    solved_to_s: float
    """How far the fire has been followed; infinity once it is out."""
    events: FireEvents

    @property
    def arrival(self) -> Array:
        """float32 seconds on the island's grid, infinity where unburnt."""
        return self.layer.read()

    @cached_property
    def burned_cells(self) -> int:
        return sum(int(np.isfinite(region.read()).sum()) for region in self.layer.regions.values())

    @property
    def burned_area_m2(self) -> float:
        return self.burned_cells * self.layer.grid.spacing_m**2

    @cached_property
    def objects(self) -> dict[str, float]:
        """When each object that burns catches, by its id, earliest first."""
        times_s = self.events.caught_s
        order = np.argsort(times_s, kind="stable")[: np.isfinite(times_s).sum()]
        return {self.events.parts.id(index): float(times_s[index]) for index in order.tolist()}

    def until(self, time_s: float) -> Burn:
        """The fire as far as it has come at this time."""
        if time_s >= self.solved_to_s:
            return self
        times = ((key, region.read()) for key, region in self.layer.regions.items())
        cut = ((key, np.where(values <= time_s, values, np.float32(np.inf))) for key, values in times)
        return replace(self, layer=self.layer.with_regions(cut), solved_to_s=time_s, events=self.events.until(time_s))


@dataclass(frozen=True)
class Burns:
    """The result of a fire on several islands. Its figures are of them all."""

    islands: dict[str, Burn]
    """By name."""

    @property
    def arrival(self) -> Array:
        raise several_islands_error("arrival", self.islands)

    @property
    def burned_cells(self) -> int:
        return sum(one.burned_cells for one in self.islands.values())

    @property
    def burned_area_m2(self) -> float:
        return sum(one.burned_area_m2 for one in self.islands.values())

    @cached_property
    def objects(self) -> dict[str, float]:
        """When each object that burns catches, earliest first."""
        joined = merge_objects({name: one.objects for name, one in self.islands.items()})
        return dict(sorted(joined.items(), key=lambda item: item[1]))
