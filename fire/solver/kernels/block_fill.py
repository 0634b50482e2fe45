"""The kernel that fills in the solver's cells from an island's layers, one block at a time."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.fuel.ellipse import cell_ellipse
from pyrelago.fire.fuel.materials import MIN_STANDARD_SPREAD_M_S
from pyrelago.fire.solver.core.records import FIREPROOF, NO_ELLIPSE, NOT_QUEUED, UNFILLED, Struct
from pyrelago.fire.solver.core.rolls import EMBER_ROLL, roll
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.objects.parts import NO_INDEX
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_M2_PER_HECTARE = 10_000.0


class BlockLayers(NamedTuple):
    """The island's layers and wind flow under one block of cells."""

    height: Array
    """The heights, with a margin of one sample wherever the island has one. The block starts at `[top, left]`."""
    top: int
    left: int
    material: Array
    flammability: Array
    wind: Array
    flow: Array
    """The flow map's matrices. The array may be one sample, which then stands for all."""
    open_flow: Array
    """The flow with no buildings. It too may be one sample."""
    buildings: Array
    """The placement that bends the wind at each sample, or NO_INDEX. The array is empty if there is none."""
    first_cell: int
    """The index of the block's first cell in the bordered cell array."""
    has_objects: bool
    has_trees: bool
    """Whether any of the block's `CELL_TREE`s may be set already. Even reading an unset one costs a page of memory."""


_WindTransform = tuple[np.float32, ...]
"""The fields of a `WIND_TRANSFORM`. They are rounded as a `CELL_DETAIL` holds them, so that a varying wind gives
exactly the same fire as a steady one until it first changes."""


@inlined
def _slope(block: BlockLayers, row: int, column: int, per_rise: float) -> tuple[np.float32, np.float32]:
    """Return the ground's rise across a cell, east and south, times a factor. At the island's edge it is one-sided."""
    height = block.height
    r = row + block.top
    c = column + block.left
    north = np.uint64(max(r - 1, 0))
    south = np.uint64(min(r + 1, height.shape[0] - 1))
    west = np.uint64(max(c - 1, 0))
    east = np.uint64(min(c + 1, height.shape[1] - 1))
    rise_x = (height[np.uint64(r), east] - height[np.uint64(r), west]) * (0.5 if east - west == 2 else 1.0)
    rise_z = (height[south, np.uint64(c)] - height[north, np.uint64(c)]) * (0.5 if south - north == 2 else 1.0)
    return np.float32(rise_x * per_rise), np.float32(rise_z * per_rise)


@inlined
def _wind_transform(block: BlockLayers, flow: Array, row: int, column: int) -> _WindTransform:
    """Return a cell's wind transform: the painted wind, blended over the flow by its weight."""
    varies = flow.size > 4
    weight = block.wind[row, column, 2]
    r = np.uint64(varies * row)
    c = np.uint64(varies * column)
    rest = np.float32(1) - weight
    east = block.wind[row, column, 0] * weight
    south = block.wind[row, column, 1] * weight
    return east, south, flow[r, c, 0] * rest, flow[r, c, 1] * rest, flow[r, c, 2] * rest, flow[r, c, 3] * rest


@inlined
def _steady_wind(state: Struct, transform: _WindTransform) -> tuple[float, float]:
    east, south = state["wind_east"], state["wind_south"]
    return (
        transform[0] + transform[2] * east + transform[3] * south,
        transform[1] + transform[4] * east + transform[5] * south,
    )


@inlined
def _store_wind_transform(out: Struct, transform: _WindTransform) -> None:
    out["east"], out["south"], out["east_east"], out["east_south"], out["south_east"], out["south_south"] = transform


@inlined
def _store_detail(
    detail: Struct, calm_m_s: np.float32, material: int, slope: tuple[np.float32, np.float32], transform: _WindTransform
) -> None:
    detail["calm_m_s"] = calm_m_s
    detail["material"] = material
    (detail["slope_x"], detail["slope_z"]) = slope
    _store_wind_transform(detail["wind"], transform)


@inlined
def _mark_emitter(state: Struct, tree: Struct, block: BlockLayers, cell_index: int, ember_chance: float) -> bool:
    """Record whether a cell will throw an ember and whether it emits at all, and return the latter."""
    ember = ember_chance > 0.0 and roll(state["params"]["seed"], cell_index, EMBER_ROLL, 0) < ember_chance
    emits = bool(ember or block.has_objects or (block.has_trees and tree["height"] > 0))
    if emits or (block.has_trees and tree["emits"]):
        tree["ember"] = ember
        tree["emits"] = emits
    return emits


@kernel
def fill_block(
    initial_state: Array,
    cells: Array,
    details: Array,
    trees: Array,
    building_winds: Array,
    block: BlockLayers,
    fuels: Array,
) -> bool:
    """Fill in a block's cells from its layers, and return whether any of them emits.

    Spread ellipses are set only where the wind cannot change. Cells that were unfilled start unburnt, and the others
    keep their arrival times.
    """
    state = initial_state[0]
    params = state["params"]
    has_emitters = False
    last_inputs = (
        np.float32(0),
        0.0,
        0.0,
        0.0,
        np.float32(0),
        np.float32(0),
    )  # on even ground, one ellipse serves many
    ellipse = (0.0, 0.0, 0.0)
    wind_per_rise = params["slope_wind_m_s"] / params["spacing_m"]
    gradient_per_rise = 1.0 / params["spacing_m"]
    embers_per_cell = params["ground_embers_ha"] * params["spacing_m"] ** 2 / _M2_PER_HECTARE * params["dryness"]
    for row in range(cells.shape[0]):
        heights = block.height[row + block.top, block.left :]
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            material = block.material[row, column]
            if cell["cost"] == UNFILLED:
                cell["time"] = math.inf
                cell["due"] = NOT_QUEUED
            fuel = fuels[material]
            calm_m_s = np.float32(fuel["spread_m_s"] * params["dryness"] * block.flammability[row, column])
            is_standard = fuel["wind_exponent"] > 0.0
            least_m_s = MIN_STANDARD_SPREAD_M_S if is_standard else params["min_spread_m_s"]
            if heights[column] <= SEA_LEVEL_M or calm_m_s < least_m_s:
                cell["cost"] = FIREPROOF
                cell["drift_x"] = 0.0
                cell["drift_z"] = 0.0
                continue
            slope = _slope(block, row, column, gradient_per_rise if is_standard else wind_per_rise)
            transform = _wind_transform(block, block.flow, row, column)
            near_building = len(block.buildings) > 0 and block.buildings[row, column] != NO_INDEX
            if not (state["wind_varies"] or near_building):
                wind = _steady_wind(state, transform)
                inputs = calm_m_s, float(material), wind[0], wind[1], slope[0], slope[1]
                if inputs != last_inputs:
                    last_inputs = inputs
                    ellipse = cell_ellipse(params, fuel, calm_m_s, wind, slope[0], slope[1])
                cell["cost"], cell["drift_x"], cell["drift_z"] = ellipse
            elif not details[row, column]["ellipse_tick"]:
                cell["cost"] = NO_ELLIPSE
                cell["drift_x"] = 0.0
                cell["drift_z"] = 0.0
            cell_index = block.first_cell + row * state["width"] + column
            emits = _mark_emitter(state, trees[row, column], block, cell_index, embers_per_cell * fuel["ember_yield"])
            if emits or near_building or state["wind_varies"]:
                _store_detail(details[row, column], calm_m_s, material, slope, transform)
                details[row, column]["near_building"] = near_building
            if near_building:
                building_winds[row, column]["building"] = block.buildings[row, column]
                open_wind = _wind_transform(block, block.open_flow, row, column)
                _store_wind_transform(building_winds[row, column]["open_wind"], open_wind)
            has_emitters |= emits
    return has_emitters
