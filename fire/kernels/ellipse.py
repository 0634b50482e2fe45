"""How fuel, wind and slope set the ellipse in which fire leaves each cell."""

import math

import numpy as np

from pyrelago.fire.kernels.geometry import length
from pyrelago.fire.kernels.state import UNSHAPED, Land, Row
from pyrelago.fire.kernels.weather import local_wind
from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, routine


@inlined
def _eccentricity(midflame_m_s: float, max_length_to_breadth: float) -> float:
    """From the length-to-breadth ratio of Anderson (1983), for a wind in m/s."""
    ratio = 0.936 * math.exp(0.2566 * midflame_m_s) + 0.461 * math.exp(-0.1548 * midflame_m_s) - 0.397
    ratio = min(max(ratio, 1.0), max_length_to_breadth)
    return math.sqrt(ratio * ratio - 1.0) / ratio


@inlined
def shape_cell(front: Row, cell: Row, site: Row, fuels: Array, last: tuple[float, float]) -> tuple[float, float]:
    """Set `cost` and `drift` by this tick's wind. Returns the push and the eccentricity, which the next may share."""
    rules, (wind_x, wind_z) = front["rules"], local_wind(front, site["air"])
    push_x = rules["midflame_share"] * wind_x + site["slope_x"]
    push_z = rules["midflame_share"] * wind_z + site["slope_z"]
    push = length(push_x, push_z)
    eccentricity = last[1] if push == last[0] else _eccentricity(push, rules["max_length_to_breadth"]) if push else 0.0
    head_m_s = site["calm_m_s"] * (1.0 + fuels[site["material"]]["wind_response"] * push)
    cost = rules["spacing_m"] / (head_m_s * (1.0 - eccentricity))
    drift = cost * eccentricity / push if push else 0.0
    cell["cost"], cell["drift_x"], cell["drift_z"] = cost, drift * push_x, drift * push_z
    return push, eccentricity


@routine
def shape_around(front: Row, cells: Array, land: Land, at: int) -> None:
    """Under a changing wind, a cell's ellipse is set when the fire first comes beside it."""
    last = (0.0, 0.0)
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            index = np.uint64(at + dz * front["width"] + dx)
            if cells[index]["cost"] == UNSHAPED:
                last = shape_cell(front, cells[index], land.sites[index], land.fuels, last)
                land.sites[index]["shaped"] = front["tick"] + 1
