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
    """A solved fire on one island: when it reaches each cell and object.

    A burn never changes. Later results of one solver share the regions that did not change.
    """

    layer: Layer
    solved_to_s: float
    """The time up to which the fire has been solved; infinity once it is out."""
    events: FireEvents

    @property
    def arrival(self) -> Array:
        """When the fire reaches each sample of the island's grid, as float32 seconds; infinity where it does not."""
        return self.layer.read()

    @cached_property
    def burned_cells(self) -> int:
        """The number of cells that the fire reaches."""
        return sum(int(np.isfinite(region.read()).sum()) for region in self.layer.regions.values())

    @property
    def burned_area_m2(self) -> float:
        """The area of the cells that the fire reaches."""
        return self.burned_cells * self.layer.grid.spacing_m**2

    @cached_property
    def objects(self) -> dict[str, float]:
        """When each object that burns catches, by its id, earliest first."""
        times_s = self.events.caught_s
        order = np.argsort(times_s, kind="stable")[: np.isfinite(times_s).sum()]
        return {self.events.parts.id(index): float(times_s[index]) for index in order.tolist()}

    def until(self, time_s: float) -> Burn:
        """Return the fire as far as it has come at a time."""
        if time_s >= self.solved_to_s:
            return self
        times = ((key, region.read()) for key, region in self.layer.regions.items())
        cut = ((key, np.where(values <= time_s, values, np.float32(np.inf))) for key, values in times)
        return replace(self, layer=self.layer.with_regions(cut), solved_to_s=time_s, events=self.events.until(time_s))


@dataclass(frozen=True)
class Burns:
    """A solved fire on several islands, with figures that cover them all."""

    islands: dict[str, Burn]
    """Each island's burn, by the island's name."""

    @property
    def arrival(self) -> Array:
        """Raises `InputError`, because each island has its own grid. Use `islands[name].arrival`."""
        raise several_islands_error("arrival", self.islands)

    @property
    def burned_cells(self) -> int:
        """The number of cells that the fire reaches, on all islands."""
        return sum(burn.burned_cells for burn in self.islands.values())

    @property
    def burned_area_m2(self) -> float:
        """The area that the fire reaches, on all islands."""
        return sum(burn.burned_area_m2 for burn in self.islands.values())

    @cached_property
    def objects(self) -> dict[str, float]:
        """When each object that burns catches, earliest first."""
        joined = merge_objects({name: burn.objects for name, burn in self.islands.items()})
        return dict(sorted(joined.items(), key=lambda item: item[1]))
