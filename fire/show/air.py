"""The wind above the roofs, and the ground under it, as smoke and flames feel them."""

from typing import NamedTuple

import numpy as np

from pyrelago.fire.conditions import Conditions
from pyrelago.fire.flow import Flow
from pyrelago.fire.kernels.weather import wind_at
from pyrelago.world.arrays import Array, frozen
from pyrelago.world.jit import inlined, kernel, routine


class Air(NamedTuple):
    rules: Array
    keys: Array
    hills: Array
    hills_m: float
    """Between its samples."""
    painted: Array
    heights: Array
    overview_m: float
    """Between the samples of those two."""

    @classmethod
    def of(cls, conditions: Conditions, flow: Flow, painted: Array, heights: Array) -> "Air":
        """From the overviews of the wind and height layers."""
        grid = conditions.island.grid
        hills_m, overview_m = (float(step * grid.spacing_m) for step in (flow.step, grid.overview_step))
        maps = frozen(flow.hills.astype(np.float32, copy=False)), hills_m, frozen(painted), frozen(heights), overview_m
        return cls(conditions.rules, conditions.keys, *maps)

    def winds(self, places: Array, time_s: float) -> Array:
        """East and south, at each x and z."""
        winds = np.array(places, float)
        _winds(self, float(time_s), winds)
        return winds


@inlined
def _nearest(values: Array, step_m: float, x: float, z: float) -> tuple[int, int]:
    row, column = int(z / step_m + 0.5), int(x / step_m + 0.5)
    return min(max(row, 0), values.shape[0] - 1), min(max(column, 0), values.shape[1] - 1)


@routine
def wind_over(air: Air, wind: tuple[float, float], x: float, z: float) -> tuple[float, float]:
    """What hills and painted wind make of the scenario's."""
    (r, c), (row, column) = _nearest(air.hills, air.hills_m, x, z), _nearest(air.painted, air.overview_m, x, z)
    east = air.hills[r, c, 0] * wind[0] + air.hills[r, c, 1] * wind[1]
    south = air.hills[r, c, 2] * wind[0] + air.hills[r, c, 3] * wind[1]
    weight = air.painted[row, column, 2]
    return east + (air.painted[row, column, 0] - east) * weight, south + (air.painted[row, column, 1] - south) * weight


@routine
def ground_under(air: Air, x: float, z: float) -> float:
    """Or the sea."""
    heights = air.heights
    down = min(max(z / air.overview_m, 0.0), heights.shape[0] - 1.0)
    across = min(max(x / air.overview_m, 0.0), heights.shape[1] - 1.0)
    row, column = int(down), int(across)
    below, beside = min(row + 1, heights.shape[0] - 1), min(column + 1, heights.shape[1] - 1)
    north = heights[row, column] + (heights[row, beside] - heights[row, column]) * (across - column)
    south = heights[below, column] + (heights[below, beside] - heights[below, column]) * (across - column)
    return float(max(north + (south - north) * (down - row), 0.0))


@kernel
def _winds(air: Air, time_s: float, places: Array) -> None:
    wind = wind_at(air.rules[0], air.keys, time_s)
    for index in range(len(places)):
        places[index, 0], places[index, 1] = wind_over(air, wind, places[index, 0], places[index, 1])
