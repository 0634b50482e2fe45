"""How fuel, wind and slope set the ellipse in which fire leaves each cell."""

import math
from typing import NamedTuple

from pyrelago.fire.front import FIREPROOF, IDLE, UNKNOWN
from pyrelago.world.arrays import Array
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.jit import inlined, kernel


class Weather(NamedTuple):
    """What is the same for every cell of a fire."""

    wind_east: float
    wind_south: float
    midflame_share: float
    slope_wind_m_s: float
    max_length_to_breadth: float
    min_spread_m_s: float
    spacing_m: float


@inlined
def _eccentricity(midflame_m_s: float, max_length_to_breadth: float) -> float:
    """From the length-to-breadth ratio of Anderson (1983), for a wind in m/s."""
    ratio = 0.936 * math.exp(0.2566 * midflame_m_s) + 0.461 * math.exp(-0.1548 * midflame_m_s) - 0.397
    ratio = min(max(ratio, 1.0), max_length_to_breadth)
    return math.sqrt(ratio * ratio - 1.0) / ratio


@kernel
def fill_costs(
    cells: Array,
    height: Array,
    top: int,
    left: int,
    material: Array,
    flammability: Array,
    wind: Array,
    spread_m_s: Array,
    wind_response: Array,
    weather: Weather,
) -> None:
    """Set `cost` and `drift` for a block of cells, and leave those that were unknown unburnt.

    `height` has a margin of one sample wherever the island has one; the block starts at `[top, left]` in it.
    """
    last_midflame, eccentricity = 0.0, 0.0
    per_metre = 1.0 / weather.spacing_m
    for row in range(cells.shape[0]):
        r = row + top
        north, south = max(r - 1, 0), min(r + 1, height.shape[0] - 1)
        for column in range(cells.shape[1]):
            cell, c = cells[row, column], column + left
            if cell["cost"] == UNKNOWN:
                cell["time"], cell["due"] = math.inf, IDLE
            calm_m_s = spread_m_s[material[row, column]] * flammability[row, column]
            if height[r, c] <= SEA_LEVEL_M or calm_m_s < weather.min_spread_m_s:
                cell["cost"], cell["drift_x"], cell["drift_z"] = FIREPROOF, 0.0, 0.0
                continue

            west, east = max(c - 1, 0), min(c + 1, height.shape[1] - 1)
            rise_x = (height[r, east] - height[r, west]) * (0.5 if east - west == 2 else 1.0) * per_metre
            rise_z = (height[south, c] - height[north, c]) * (0.5 if south - north == 2 else 1.0) * per_metre
            weight = wind[row, column, 2]
            wind_x = weather.wind_east * (1.0 - weight) + wind[row, column, 0] * weight
            wind_z = weather.wind_south * (1.0 - weight) + wind[row, column, 1] * weight
            push_x = weather.midflame_share * wind_x + weather.slope_wind_m_s * rise_x
            push_z = weather.midflame_share * wind_z + weather.slope_wind_m_s * rise_z
            midflame = math.sqrt(push_x * push_x + push_z * push_z)
            if midflame != last_midflame:
                last_midflame = midflame
                eccentricity = _eccentricity(midflame, weather.max_length_to_breadth) if midflame else 0.0

            head_m_s = calm_m_s * (1.0 + wind_response[material[row, column]] * midflame)
            cost = weather.spacing_m / (head_m_s * (1.0 - eccentricity))
            drift = cost * eccentricity / midflame if midflame else 0.0
            cell["cost"], cell["drift_x"], cell["drift_z"] = cost, drift * push_x, drift * push_z
