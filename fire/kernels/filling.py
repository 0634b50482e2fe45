"""From an island's layers to the solver's cells, a block at a time."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.kernels.ellipse import shape_cell
from pyrelago.fire.kernels.rolls import EMBER_ROLL, roll
from pyrelago.fire.kernels.state import FIREPROOF, IDLE, UNKNOWN, UNSHAPED, Row
from pyrelago.world.arrays import Array
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.jit import inlined, kernel

_M2_A_HECTARE = 10_000.0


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
    first: int
    """The index of its first cell."""
    has_objects: bool


@kernel
def fill_block(state: Array, cells: Array, sites: Array, stands: Array, block: Block, fuels: Array) -> bool:
    """Under a steady wind this sets the ellipses too. Cells that were unknown are left unburnt.

    Returns whether any of them throws.
    """
    front, height, last, throwers = state[0], block.height, (0.0, 0.0), False
    rules, bent, spare = front["rules"], int(block.flow.size > 4), np.zeros(1, sites.dtype)
    wind_a_rise = rules["slope_wind_m_s"] / rules["spacing_m"]
    embers_a_cell = rules["ground_embers_ha"] * rules["spacing_m"] ** 2 / _M2_A_HECTARE * rules["dryness"]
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

            stand, chance = stands[row, column], embers_a_cell * fuels[material]["ember_yield"]
            ember = (
                chance > 0.0
                and roll(rules["seed"], block.first + row * front["width"] + column, EMBER_ROLL, 0) < chance
            )
            throws = ember or block.has_objects or stand["height"] > 0
            if throws or stand["throws"]:
                stand["ember"], stand["throws"], throwers = ember, throws, True

            site = sites[row, column] if throws or front["changing"] else spare[0]
            west, east = max(c - 1, 0), min(c + 1, height.shape[1] - 1)
            site["calm_m_s"], site["material"] = calm_m_s, material
            site["slope_x"] = (height[r, east] - height[r, west]) * (0.5 if east - west == 2 else 1.0) * wind_a_rise
            site["slope_z"] = (height[south, c] - height[north, c]) * (0.5 if south - north == 2 else 1.0) * wind_a_rise
            _blend(site["air"], block, row, column, bent)
            if not front["changing"]:
                last = shape_cell(front, cell, site, fuels, last)
            elif not site["shaped"]:
                cell["cost"], cell["drift_x"], cell["drift_z"] = UNSHAPED, 0.0, 0.0
    return throwers


@inlined
def _blend(air: Row, block: Block, row: int, column: int, bent: int) -> None:
    """Painted wind goes over the flow by its weight."""
    weight, flow, r, c = block.wind[row, column, 2], block.flow, bent * row, bent * column
    air["east"], air["south"] = block.wind[row, column, 0] * weight, block.wind[row, column, 1] * weight
    rest = np.float32(1) - weight
    air["east_east"], air["east_south"] = flow[r, c, 0] * rest, flow[r, c, 1] * rest
    air["south_east"], air["south_south"] = flow[r, c, 2] * rest, flow[r, c, 3] * rest
