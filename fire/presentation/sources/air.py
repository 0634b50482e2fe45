"""The wind above the roofs, and the ground under it, as smoke and flames feel them."""

from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.fire.solver.wind.velocity import wind_at
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.jit import inlined, kernel, routine


class AirField(NamedTuple):
    solver_rules: Array
    wind_keys: Array
    hill_flow: Array
    hill_spacing_m: float
    """Between its samples."""
    painted_wind: Array
    heights: Array
    overview_spacing_m: float
    """Between the samples of those two."""

    @classmethod
    def from_conditions(cls, conditions: FireConditions, flow: FlowMap, painted: Array, heights: Array) -> "AirField":
        """From the overviews of the wind and height layers."""
        grid = conditions.island.grid
        hills_m, overview_m = (float(step * grid.spacing_m) for step in (flow.step, grid.overview_step))
        maps = (
            read_only(flow.hills.astype(np.float32, copy=False)),
            hills_m,
            read_only(painted),
            read_only(heights),
            overview_m,
        )
        return cls(conditions.params, conditions.wind_keys, *maps)

    def winds_at(self, places: Array, time_s: float) -> Array:
        """East and south, at each x and z."""
        winds = np.array(places, float)
        _winds(self, float(time_s), winds)
        return winds


@inlined
def _nearest_sample(values: Array, step_m: float, x: float, z: float) -> tuple[int, int]:
    row, column = int(z / step_m + 0.5), int(x / step_m + 0.5)
    return min(max(row, 0), values.shape[0] - 1), min(max(column, 0), values.shape[1] - 1)


@routine
def local_wind(air: AirField, wind: tuple[float, float], x: float, z: float) -> tuple[float, float]:
    """What hills and painted wind make of the scenario's."""
    (r, c) = _nearest_sample(air.hill_flow, air.hill_spacing_m, x, z)
    (row, column) = _nearest_sample(air.painted_wind, air.overview_spacing_m, x, z)
    east = air.hill_flow[r, c, 0] * wind[0] + air.hill_flow[r, c, 1] * wind[1]
    south = air.hill_flow[r, c, 2] * wind[0] + air.hill_flow[r, c, 3] * wind[1]
    weight = air.painted_wind[row, column, 2]
    return east + (air.painted_wind[row, column, 0] - east) * weight, south + (
        air.painted_wind[row, column, 1] - south
    ) * weight


@routine
def ground_height(air: AirField, x: float, z: float) -> float:
    """Or the sea."""
    heights = air.heights
    down = min(max(z / air.overview_spacing_m, 0.0), heights.shape[0] - 1.0)
    across = min(max(x / air.overview_spacing_m, 0.0), heights.shape[1] - 1.0)
    row, column = int(down), int(across)
    below = min(row + 1, heights.shape[0] - 1)
    beside = min(column + 1, heights.shape[1] - 1)
    north = heights[row, column] + (heights[row, beside] - heights[row, column]) * (across - column)
    south = heights[below, column] + (heights[below, beside] - heights[below, column]) * (across - column)
    return float(max(north + (south - north) * (down - row), 0.0))


@kernel
def _winds(air: AirField, time_s: float, places: Array) -> None:
    wind = wind_at(air.solver_rules[0], air.wind_keys, time_s)
    for index in range(len(places)):
        places[index, 0], places[index, 1] = local_wind(air, wind, places[index, 0], places[index, 1])
