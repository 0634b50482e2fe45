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
_MAX_STEPS = 2**17
"""A fire of more seconds than this, which is 36 hours, is counted in longer steps."""


@dataclass(frozen=True, eq=False)
class AreaCurve:
    """The area that a fire has reached, and the area that has burnt out, at each step of time.

    Element `i` is the area at `i` steps. After the last, no object burns either.
    """

    reached_m2: Array
    burnt_out_m2: Array
    step_s: int = 1
    """A second, or for a fire of days a power of two."""

    @property
    def end_s(self) -> float:
        """The time of the last element, by which the fire is out."""
        return float((len(self.reached_m2) - 1) * self.step_s)

    def at(self, times_s: Array | float) -> tuple[Array, Array]:
        """Return the burning area and the burnt-out area at the last whole step before each time."""
        index = np.clip(times_s, 0, self.end_s).astype(np.int64) // self.step_s
        return self.reached_m2[index] - self.burnt_out_m2[index], self.burnt_out_m2[index]

    def mean_burning_m2(self, times_s: Array, window_s: float) -> Array:
        """Return the mean burning area over a window of time round each time."""
        sums = np.concatenate([[0], np.cumsum(self.reached_m2 - self.burnt_out_m2)])
        first = (np.maximum(times_s - window_s / 2, 0) // self.step_s).astype(np.int64)
        last = ((times_s + window_s / 2) // self.step_s).astype(np.int64) + 1
        return np.asarray((sums.take(last, mode="clip") - sums.take(first, mode="clip")) / (last - first))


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
        end_s = max([math.ceil(burn.events.end_s), *(int(out[0][-1]) for _, out in self._counted.values())])
        step_s = _step_s(end_s)
        totals = np.zeros((2, 1 + math.ceil(end_s / step_s)))
        for histograms in self._counted.values():
            for total, (seconds, cells) in zip(totals, histograms, strict=True):
                np.add.at(total, -(-seconds // step_s), cells)
        reached_m2, burnt_out_m2 = np.cumsum(totals, axis=1) * burn.layer.grid.spacing_m**2
        return AreaCurve(reached_m2, burnt_out_m2, step_s)


def _count_region(burn: Burn, conditions: FireConditions, key: TileKey) -> tuple[_Histogram, _Histogram]:
    """Return histograms of when a region's cells catch and when they burn out."""
    arrival = burn.layer.regions[key].read()
    reached = np.isfinite(arrival)
    material = conditions.island.material.read(burn.layer.grid.region_rect(key))[reached]
    return _histogram(arrival[reached]), _histogram(arrival[reached] + conditions.fuels["burn_s"].take(material))


def _histogram(times_s: Array) -> _Histogram:
    step_s = _step_s(float(times_s.max()))
    steps = np.ceil(times_s / step_s).astype(np.int64)
    first = steps.min()
    cells = np.bincount(steps - first)
    used = np.flatnonzero(cells)
    return (used + first) * step_s, cells[used].astype(np.float64)


def _step_s(end_s: float) -> int:
    """Return the least power of two of seconds in which a time is at most `_MAX_STEPS` steps."""
    return 1 << (max(math.ceil(end_s / _MAX_STEPS), 1) - 1).bit_length()
