"""How much ground is burning, and how much is burnt out, second by second."""

import math
from dataclasses import dataclass

import numpy as np

from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey

_Histogram = tuple[Array, Array]
"""Whole seconds, and how many cells' times round up to each."""


@dataclass(frozen=True, eq=False)
class AreaCurve:
    """The area that a fire has reached, and the area that has burnt out, at each whole second.

    Element `i` is the area at `i` seconds. After the last, no object burns either.
    """

    reached_m2: Array
    burnt_out_m2: Array

    @property
    def end_s(self) -> float:
        """The time of the last element, by which the fire is out."""
        return float(len(self.reached_m2) - 1)

    def at(self, times_s: Array | float) -> tuple[Array, Array]:
        """Return the burning area and the burnt-out area at the last whole second before each time."""
        index = np.clip(times_s, 0, self.end_s).astype(np.int64)
        return self.reached_m2[index] - self.burnt_out_m2[index], self.burnt_out_m2[index]


class AreaCounter:
    """Builds area curves for a solver's successive results, recounting only the regions that changed."""

    def __init__(self) -> None:
        self._counted: dict[tuple[object, ...], tuple[_Histogram, _Histogram]] = {}

    def count(self, burn: Burn, conditions: FireConditions) -> AreaCurve:
        """Return the area curve of a burn."""
        materials = conditions.island.material.regions
        burn_times = conditions.fuels["burn_s"].tobytes()
        cache_keys = {key: (region, materials.get(key), burn_times) for key, region in burn.layer.regions.items()}
        self._counted = {
            cache_key: self._counted.get(cache_key) or _count_region(burn, conditions, key)
            for key, cache_key in cache_keys.items()
        }
        length = 1 + max([math.ceil(burn.events.end_s), *(int(out[0][-1]) for _, out in self._counted.values())])
        totals = np.zeros((2, length))
        for histograms in self._counted.values():
            for total, (seconds, cells) in zip(totals, histograms, strict=True):
                total[seconds] += cells
        return AreaCurve(*np.cumsum(totals, axis=1) * burn.layer.grid.spacing_m**2)


def _count_region(burn: Burn, conditions: FireConditions, key: TileKey) -> tuple[_Histogram, _Histogram]:
    """Return histograms of when a region's cells catch and when they burn out."""
    arrival = burn.layer.regions[key].read()
    reached = np.isfinite(arrival)
    material = conditions.island.material.read(burn.layer.grid.region_rect(key))[reached]
    return _histogram(arrival[reached]), _histogram(arrival[reached] + conditions.fuels["burn_s"].take(material))


def _histogram(times_s: Array) -> _Histogram:
    seconds = np.ceil(times_s).astype(np.int64)
    first = seconds.min()
    cells = np.bincount(seconds - first)
    used = np.flatnonzero(cells)
    return used + first, cells[used]
