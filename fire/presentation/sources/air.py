"""The wind above the roofs, and the ground under it, which move smoke and flames."""

from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.fire.solver.wind.velocity import wind_at
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.jit import inlined, kernel, routine


class AirField(NamedTuple):
    """Coarse maps of an island's wind and ground height, for the kernels that move smoke and flames."""

    solver_params: Array
    wind_keys: Array
    hill_flow: Array
    """For each sample, the 2 × 2 matrix by which hills bend the scenario's wind."""
    hill_spacing_m: float
    painted_wind: Array
    """For each sample, the painted wind's east and south velocity, and its weight."""
    heights: Array
    overview_spacing_m: float
    """The spacing of the samples of `painted_wind` and `heights`."""

    @classmethod
    def from_conditions(
        cls, conditions: FireConditions, flow: FlowMap, wind_overview: Array, height_overview: Array
    ) -> "AirField":
        """Gather the field from a fire's conditions and flow map, and the overviews of the wind and height layers."""
        grid = conditions.island.grid
        return cls(
            conditions.params,
            conditions.wind_keys,
            hill_flow=read_only(flow.hills.astype(np.float32, copy=False)),
            hill_spacing_m=float(flow.step * grid.spacing_m),
            painted_wind=read_only(wind_overview),
            heights=read_only(height_overview),
            overview_spacing_m=float(grid.overview_step * grid.spacing_m),
        )

    def winds_at(self, positions: Array, time_s: float) -> Array:
        """Return the wind's east and south velocity at each row of x and z."""
        winds = np.array(positions, float)
        _positions_to_winds(self, float(time_s), winds)
        return winds


@inlined
def _nearest_sample(values: Array, spacing_m: float, x: float, z: float) -> tuple[int, int]:
    row, column = int(z / spacing_m + 0.5), int(x / spacing_m + 0.5)
    return min(max(row, 0), values.shape[0] - 1), min(max(column, 0), values.shape[1] - 1)


@routine
def local_wind(air: AirField, wind: tuple[float, float], x: float, z: float) -> tuple[float, float]:
    """Return the scenario's wind at a position, once hills have bent it and painted wind is blended in."""
    row, column = _nearest_sample(air.hill_flow, air.hill_spacing_m, x, z)
    east = air.hill_flow[row, column, 0] * wind[0] + air.hill_flow[row, column, 1] * wind[1]
    south = air.hill_flow[row, column, 2] * wind[0] + air.hill_flow[row, column, 3] * wind[1]
    row, column = _nearest_sample(air.painted_wind, air.overview_spacing_m, x, z)
    weight = air.painted_wind[row, column, 2]
    east += (air.painted_wind[row, column, 0] - east) * weight
    south += (air.painted_wind[row, column, 1] - south) * weight
    return east, south


@routine
def ground_height(air: AirField, x: float, z: float) -> float:
    """Return the height of the ground or the sea at a position, interpolated from the overview."""
    heights = air.heights
    down = min(max(z / air.overview_spacing_m, 0.0), heights.shape[0] - 1.0)
    across = min(max(x / air.overview_spacing_m, 0.0), heights.shape[1] - 1.0)
    row, column = int(down), int(across)
    next_row = min(row + 1, heights.shape[0] - 1)
    next_column = min(column + 1, heights.shape[1] - 1)
    north = heights[row, column] + (heights[row, next_column] - heights[row, column]) * (across - column)
    south = heights[next_row, column] + (heights[next_row, next_column] - heights[next_row, column]) * (across - column)
    return float(max(north + (south - north) * (down - row), 0.0))


@kernel
def _positions_to_winds(air: AirField, time_s: float, positions: Array) -> None:
    """Overwrite each row of x and z with the wind there."""
    wind = wind_at(air.solver_params[0], air.wind_keys, time_s)
    for index in range(len(positions)):
        positions[index, 0], positions[index, 1] = local_wind(air, wind, positions[index, 0], positions[index, 1])
