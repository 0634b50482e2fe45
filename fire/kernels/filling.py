"""From an island's layers to the solver's cells, a block at a time."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.kernels.ellipse import ellipse, push_of
from pyrelago.fire.kernels.rolls import EMBER_ROLL, roll
from pyrelago.fire.kernels.state import FIREPROOF, IDLE, UNKNOWN, UNSHAPED
from pyrelago.world.arrays import Array
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.jit import kernel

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
    has_stands: bool
    """Whether any of its stands may be filled in already. Even to look at one that is not costs a page of memory."""


@kernel
def fill_block(state: Array, cells: Array, sites: Array, stands: Array, block: Block, fuels: Array) -> bool:
    """Under a steady wind this sets the ellipses too. Cells that were unknown are left unburnt.

    Returns whether any of them throws.
    """
    front, (height, top, left, materials, flammability, painted, flow, first, has_objects, has_stands) = state[0], block
    rules, bent, throwers = front["rules"], int(flow.size > 4), False
    last, shape = (np.float32(0), 0.0, (0.0, 0.0)), (0.0, 0.0, 0.0)
    east, south, changing = front["wind_east"], front["wind_south"], front["changing"]
    wind_a_rise, dryness = rules["slope_wind_m_s"] / rules["spacing_m"], rules["dryness"]
    embers_a_cell = rules["ground_embers_ha"] * rules["spacing_m"] ** 2 / _M2_A_HECTARE * dryness
    for row in range(cells.shape[0]):
        above, line, below = (
            height[max(row + top - 1, 0)],
            height[row + top],
            height[min(row + top + 1, len(height) - 1)],
        )
        wind_a_drop = wind_a_rise * (0.5 if 0 < row + top < len(height) - 1 else 1.0)
        for column in range(cells.shape[1]):
            cell, c, fuel = cells[row, column], np.uint64(column + left), fuels[materials[row, column]]
            if cell["cost"] == UNKNOWN:
                cell["time"], cell["due"] = math.inf, IDLE
            calm_m_s = np.float32(fuel["spread_m_s"] * dryness * flammability[row, column])
            if line[c] <= SEA_LEVEL_M or calm_m_s < rules["min_spread_m_s"]:
                cell["cost"], cell["drift_x"], cell["drift_z"] = FIREPROOF, 0.0, 0.0
                continue

            # All is rounded as a site holds it, so that a steady wind and one that has yet to change give one fire.
            before, after = np.uint64(max(column + left - 1, 0)), np.uint64(min(column + left + 1, len(line) - 1))
            slope_x = np.float32((line[after] - line[before]) * (0.5 if after - before == 2 else 1.0) * wind_a_rise)
            slope_z, weight = np.float32((below[c] - above[c]) * wind_a_drop), painted[row, column, 2]
            own_x, own_z, rest = (
                painted[row, column, 0] * weight,
                painted[row, column, 1] * weight,
                np.float32(1) - weight,
            )
            r, k = np.uint64(bent * row), np.uint64(bent * column)
            xx, xz, zx, zz = flow[r, k, 0] * rest, flow[r, k, 1] * rest, flow[r, k, 2] * rest, flow[r, k, 3] * rest
            if not changing:
                push = push_of(
                    rules, (own_x + xx * east + xz * south, own_z + zx * east + zz * south), slope_x, slope_z
                )
                if (
                    calm_m_s != last[0]
                    or fuel["wind_response"] != last[1]
                    or push[0] != last[2][0]
                    or push[1] != last[2][1]
                ):
                    last = calm_m_s, fuel["wind_response"], push
                    shape = ellipse(rules, *last)
                cell["cost"], cell["drift_x"], cell["drift_z"] = shape
            elif not sites[row, column]["shaped"]:
                cell["cost"], cell["drift_x"], cell["drift_z"] = UNSHAPED, 0.0, 0.0

            chance = embers_a_cell * fuel["ember_yield"]
            ember = chance > 0.0 and roll(rules["seed"], first + row * front["width"] + column, EMBER_ROLL, 0) < chance
            throws = ember or has_objects or (has_stands and stands[row, column]["height"] > 0)
            if throws or (has_stands and stands[row, column]["throws"]):
                stands[row, column]["ember"], stands[row, column]["throws"], throwers = ember, throws, True
            if throws or changing:
                site = sites[row, column]
                site["calm_m_s"], site["material"] = calm_m_s, materials[row, column]
                site["slope_x"], site["slope_z"], air = slope_x, slope_z, site["air"]
                air["east"], air["east_east"], air["east_south"] = own_x, xx, xz
                air["south"], air["south_east"], air["south_south"] = own_z, zx, zz
    return throwers
