"""From an island's layers to the solver's cells, a block at a time."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.core.records import FIREPROOF, NO_ELLIPSE, NOT_QUEUED, UNFILLED, Struct
from pyrelago.fire.solver.core.rolls import EMBER_ROLL, roll
from pyrelago.fire.solver.kernels.cell_ellipses import effective_wind, spread_ellipse
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.objects.parts import NO_INDEX
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_M2_PER_HECTARE = 10_000.0


class BlockLayers(NamedTuple):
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
    open_flow: Array
    """The flow with no buildings. It too may be one sample."""
    buildings: Array
    """The placement that bends the wind at each sample, or NONE. It is empty where that holds for all."""
    first_cell: int
    """The index of its first cell."""
    has_objects: bool
    has_trees: bool
    """Whether any of its stands may be filled in already. Even to look at one that is not costs a page of memory."""


_WindTransform = tuple[np.float32, ...]
"""The fields of an `AIR`. All is rounded as a site holds it, so that a wind that has yet to change gives the very
fire that a steady one does."""


@inlined
def _slope_wind(block: BlockLayers, row: int, column: int, wind_a_rise: float) -> tuple[np.float32, np.float32]:
    """The wind that it acts as. At the island's edge the rise is taken from one side."""
    height = block.height
    r = row + block.top
    c = column + block.left
    north = np.uint64(max(r - 1, 0))
    south = np.uint64(min(r + 1, height.shape[0] - 1))
    west = np.uint64(max(c - 1, 0))
    east = np.uint64(min(c + 1, height.shape[1] - 1))
    rise_x = (height[np.uint64(r), east] - height[np.uint64(r), west]) * (0.5 if east - west == 2 else 1.0)
    rise_z = (height[south, np.uint64(c)] - height[north, np.uint64(c)]) * (0.5 if south - north == 2 else 1.0)
    return np.float32(rise_x * wind_a_rise), np.float32(rise_z * wind_a_rise)


@inlined
def _wind_transform(block: BlockLayers, flow: Array, row: int, column: int) -> _WindTransform:
    """Painted wind goes over the flow by its weight."""
    bent = flow.size > 4
    weight = block.wind[row, column, 2]
    r = np.uint64(bent * row)
    c = np.uint64(bent * column)
    rest = np.float32(1) - weight
    east = block.wind[row, column, 0] * weight
    south = block.wind[row, column, 1] * weight
    return east, south, flow[r, c, 0] * rest, flow[r, c, 1] * rest, flow[r, c, 2] * rest, flow[r, c, 3] * rest


@inlined
def _steady_wind(front: Struct, air: _WindTransform) -> tuple[float, float]:
    east, south = front["wind_east"], front["wind_south"]
    return air[0] + air[2] * east + air[3] * south, air[1] + air[4] * east + air[5] * south


@inlined
def _store_wind_transform(own: Struct, air: _WindTransform) -> None:
    own["east"], own["south"], own["east_east"], own["east_south"], own["south_east"], own["south_south"] = air


@inlined
def _store_detail(
    site: Struct, calm_m_s: np.float32, material: int, slope: tuple[np.float32, np.float32], air: _WindTransform
) -> None:
    site["calm_m_s"] = calm_m_s
    site["material"] = material
    (site["slope_x"], site["slope_z"]) = slope
    _store_wind_transform(site["air"], air)


@inlined
def _mark_emitter(front: Struct, stand: Struct, block: BlockLayers, at: int, ember_chance: float) -> bool:
    """Returns whether the cell throws."""
    ember = ember_chance > 0.0 and roll(front["rules"]["seed"], at, EMBER_ROLL, 0) < ember_chance
    throws = bool(ember or block.has_objects or (block.has_trees and stand["height"] > 0))
    if throws or (block.has_trees and stand["throws"]):
        stand["ember"] = ember
        stand["throws"] = throws
    return throws


@kernel
def fill_block(
    state: Array, cells: Array, sites: Array, stands: Array, bends: Array, block: BlockLayers, fuels: Array
) -> bool:
    """Where the wind cannot change this sets the ellipses too. Cells that were unknown are left unburnt.

    Returns whether any of them throws.
    """
    front = state[0]
    rules = state[0]["rules"]
    throwers = False
    last, shape = (np.float32(0), 0.0, 0.0, 0.0), (0.0, 0.0, 0.0)  # on even ground, one ellipse serves many cells
    wind_a_rise = rules["slope_wind_m_s"] / rules["spacing_m"]
    embers_a_cell = rules["ground_embers_ha"] * rules["spacing_m"] ** 2 / _M2_PER_HECTARE * rules["dryness"]
    for row in range(cells.shape[0]):
        heights = block.height[row + block.top, block.left :]
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            material = block.material[row, column]
            if cell["cost"] == UNFILLED:
                cell["time"] = math.inf
                cell["due"] = NOT_QUEUED
            fuel = fuels[material]
            calm_m_s = np.float32(fuel["spread_m_s"] * rules["dryness"] * block.flammability[row, column])
            if heights[column] <= SEA_LEVEL_M or calm_m_s < rules["min_spread_m_s"]:
                cell["cost"] = FIREPROOF
                cell["drift_x"] = 0.0
                cell["drift_z"] = 0.0
                continue
            slope = _slope_wind(block, row, column, wind_a_rise)
            air = _wind_transform(block, block.flow, row, column)
            bent = len(block.buildings) > 0 and block.buildings[row, column] != NO_INDEX
            if not (front["changing"] or bent):
                push = effective_wind(rules, _steady_wind(front, air), slope[0], slope[1])
                inputs = calm_m_s, fuel["wind_response"], push[0], push[1]
                if inputs != last:
                    last = inputs
                    shape = spread_ellipse(rules, calm_m_s, fuel["wind_response"], push)
                cell["cost"], cell["drift_x"], cell["drift_z"] = shape
            elif not sites[row, column]["shaped"]:
                cell["cost"] = NO_ELLIPSE
                cell["drift_x"] = 0.0
                cell["drift_z"] = 0.0
            at = block.first_cell + row * front["width"] + column
            throws = _mark_emitter(front, stands[row, column], block, at, embers_a_cell * fuel["ember_yield"])
            if throws or bent or front["changing"]:
                _store_detail(sites[row, column], calm_m_s, material, slope, air)
                sites[row, column]["bent"] = bent
            if bent:
                bends[row, column]["building"] = block.buildings[row, column]
                _store_wind_transform(
                    bends[row, column]["open_air"], _wind_transform(block, block.open_flow, row, column)
                )
            throwers |= throws
    return throwers
