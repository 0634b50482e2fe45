"""How fuel, wind and slope set the ellipse in which fire leaves each cell."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.kernels.geometry import length
from pyrelago.fire.kernels.state import FIREPROOF, IDLE, UNKNOWN, UNSHAPED, Land, Row
from pyrelago.fire.kernels.weather import local_wind
from pyrelago.world.arrays import Array
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.jit import inlined, kernel, routine


class Block(NamedTuple):
    """The layers under a block of cells."""

    height: Array
    """With a margin of one sample wherever the island has one. The block starts at `[top, left]` in it."""
    top: int
    left: int
    material: Array
    flammability: Array
    wind: Array
    flow: Array
    """It may be one sample, which then stands for all."""


@inlined
def _eccentricity(midflame_m_s: float, max_length_to_breadth: float) -> float:
    """From the length-to-breadth ratio of Anderson (1983), for a wind in m/s."""
    ratio = 0.936 * math.exp(0.2566 * midflame_m_s) + 0.461 * math.exp(-0.1548 * midflame_m_s) - 0.397
    ratio = min(max(ratio, 1.0), max_length_to_breadth)
    return math.sqrt(ratio * ratio - 1.0) / ratio


@inlined
def _shape(front: Row, cell: Row, site: Row, fuels: Array, last: tuple[float, float]) -> tuple[float, float]:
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
                last = _shape(front, cells[index], land.sites[index], land.fuels, last)
                land.sites[index]["shaped"] = front["tick"] + 1


@kernel
def fill_block(state: Array, cells: Array, sites: Array, block: Block, fuels: Array, steady: bool, kept: bool) -> None:
    """Work out a block's sites, and under a steady wind its ellipses. Cells that were unknown are left unburnt.

    Unless the sites are `kept`, only the first is used, to work in.
    """
    front, height, last = state[0], block.height, (0.0, 0.0)
    rules, bent = front["rules"], int(block.flow.size > 4)
    wind_a_rise = rules["slope_wind_m_s"] / rules["spacing_m"]
    for row in range(cells.shape[0]):
        r = row + block.top
        north, south = max(r - 1, 0), min(r + 1, height.shape[0] - 1)
        for column in range(cells.shape[1]):
            cell, c, material = cells[row, column], column + block.left, block.material[row, column]
            if cell["cost"] == UNKNOWN:
                cell["time"], cell["due"] = math.inf, IDLE
            calm_m_s = fuels[material]["spread_m_s"] * rules["dryness"] * block.flammability[row, column]
            if height[r, c] <= SEA_LEVEL_M or calm_m_s < rules["min_spread_m_s"]:
                cell["cost"], cell["drift_x"], cell["drift_z"] = FIREPROOF, 0.0, 0.0
                continue

            site, west, east = sites[kept * row, kept * column], max(c - 1, 0), min(c + 1, height.shape[1] - 1)
            site["calm_m_s"], site["material"] = calm_m_s, material
            site["slope_x"] = (height[r, east] - height[r, west]) * (0.5 if east - west == 2 else 1.0) * wind_a_rise
            site["slope_z"] = (height[south, c] - height[north, c]) * (0.5 if south - north == 2 else 1.0) * wind_a_rise
            _blend(site["air"], block.wind[row, column], block.flow[bent * row, bent * column])
            if steady:
                last = _shape(front, cell, site, fuels, last)
            elif not site["shaped"]:
                cell["cost"], cell["drift_x"], cell["drift_z"] = UNSHAPED, 0.0, 0.0


@inlined
def _blend(air: Row, painted: Array, flow: Array) -> None:
    """Painted wind goes over the flow by its weight."""
    rest = np.float32(1) - painted[2]
    air["east"], air["south"] = painted[0] * painted[2], painted[1] * painted[2]
    air["east_east"], air["east_south"] = flow[0] * rest, flow[1] * rest
    air["south_east"], air["south_south"] = flow[2] * rest, flow[3] * rest
