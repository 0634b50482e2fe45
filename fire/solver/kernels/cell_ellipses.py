"""How fuel, wind and slope set the ellipse in which fire leaves each cell."""

import math

import numpy as np

from pyrelago.fire.solver.core.geometry import length
from pyrelago.fire.solver.core.records import NO_ELLIPSE, GroundState, Struct
from pyrelago.fire.solver.wind.velocity import ground_wind
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, routine

Pair = tuple[float, float]
Real = float | np.float32


@inlined
def _eccentricity(midflame_m_s: float, max_length_to_breadth: float) -> float:
    """From the length-to-breadth ratio of Anderson (1983), for a wind in m/s."""
    ratio = 0.936 * math.exp(0.2566 * midflame_m_s) + 0.461 * math.exp(-0.1548 * midflame_m_s) - 0.397
    ratio = min(max(ratio, 1.0), max_length_to_breadth)
    return math.sqrt(ratio * ratio - 1.0) / ratio


@inlined
def spread_ellipse(rules: Struct, calm_m_s: Real, response: float, push: Pair) -> tuple[float, float, float]:
    """A cell's `cost` and `drift`."""
    size = length(push[0], push[1])
    eccentricity = _eccentricity(size, rules["max_length_to_breadth"]) if size else 0.0
    cost = rules["spacing_m"] / (calm_m_s * (1.0 + response * size) * (1.0 - eccentricity))
    drift = cost * eccentricity / size if size else 0.0
    return cost, drift * push[0], drift * push[1]


@inlined
def effective_wind(rules: Struct, wind: Pair, slope_x: Real, slope_z: Real) -> Pair:
    return rules["midflame_share"] * wind[0] + slope_x, rules["midflame_share"] * wind[1] + slope_z


@routine
def set_ellipses_around(front: Struct, cells: Array, land: GroundState, at: int) -> None:
    """Where the wind may change, a cell's ellipse is set when the fire first comes beside it."""
    rules = front["rules"]
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            index = np.uint64(at + dz * front["width"] + dx)
            if cells[index]["cost"] == NO_ELLIPSE:
                cell = cells[index]
                site = land.details[index]
                push = effective_wind(
                    rules, ground_wind(front, land, at + dz * front["width"] + dx), site["slope_x"], site["slope_z"]
                )
                response = land.fuels[site["material"]]["wind_response"]
                cell["cost"], cell["drift_x"], cell["drift_z"] = spread_ellipse(rules, site["calm_m_s"], response, push)
                site["shaped"] = front["tick"] + 1
