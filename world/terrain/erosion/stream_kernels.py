"""The kernels of running water: where each cell drains, and what the water cuts, carries and drops on its way.

Lengths and heights are in cell widths, and the sea is at 0. Each kernel does the rows from `top` to `bottom`.
"""

import math

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel

NO_OUTLET = 8
"""The outlet of a cell that drains nowhere. 0 to 7 are the neighbours in reading order, so 7 − n is opposite n."""
_ZERO = np.float32(0)
_DIAGONAL = np.float32(math.sqrt(0.5))
_JITTER = np.float32(0.9 / 2**15)
"""Scales 16 random bits to a sideways push that can turn water by more than the angle between two neighbours."""
_HILLSIDE_CELLS = 4.0
"""Water from fewer cells than this cuts nothing, which leaves the ridges standing."""
_ROOT_STREAM_CELLS = 14.0
"""The square root of the area at which a stream cuts at half of the fastest rate."""
_MAX_CUT_SLOPE = 1.2
_BANK_SHARE = 0.2
"""How fast a bank follows its stream down, as a share of the fastest rate. Banks that meet make a sharp ridge."""
_CAPACITY = 1.5
"""The most that water carries for each cell that it drains, as a multiple of what the fastest stream cuts from one."""
_DROP_SHARE = 0.25
"""The share of its excess load that water drops in each cell."""
_SPILL = 0.002
"""How far above its lowest neighbour a pit is filled."""

Choice = tuple[np.float32, np.float32, np.float32]
"""A neighbour's score, the slope down to it, and its number."""


@inlined
def _better(best: Choice, slope: np.float32, push: np.float32, number: int) -> Choice:
    """Return a neighbour if it is lower and scores more than the best so far, or else that one."""
    score = slope + push
    wins = (slope > _ZERO) & (score > best[0])
    return (score if wins else best[0]), (slope if wins else best[1]), (np.float32(number) if wins else best[2])


@kernel
def choose_outlets(
    top: int, bottom: int, height: Array, bend_east: Array, bend_south: Array, salt: int, outlets: Array, slopes: Array
) -> None:
    """Give each cell a lower neighbour to drain to, and the slope to it. A pit gets the slope to its lowest one.

    The steepest way down is pushed aside by the bend and by chance, so that on average water favours no direction of
    the grid. All arithmetic is in 32 bits, so that the compiler can do eight cells at once.
    """
    for row in range(top, bottom):
        for left in range(height.shape[1] - 2):
            column = left + 1
            here = height[row, column]
            nw = (here - height[row - 1, left]) * _DIAGONAL
            n = here - height[row - 1, column]
            ne = (here - height[row - 1, left + 2]) * _DIAGONAL
            w = here - height[row, left]
            e = here - height[row, left + 2]
            sw = (here - height[row + 1, left]) * _DIAGONAL
            s = here - height[row + 1, column]
            se = (here - height[row + 1, left + 2]) * _DIAGONAL
            steepest = max(max(max(nw, n), max(ne, w)), max(max(e, sw), max(s, se)))
            bits = np.uint32(column * 0x27D4EB2F + row * 0x165667B1 + salt)
            bits = np.uint32((bits ^ (bits >> 15)) * 0x2C1B3C6D)
            bits = np.uint32((bits ^ (bits >> 12)) * 0x297A2D39)
            bits = np.uint32(bits ^ (bits >> 15))
            east = steepest * (bend_east[row, column] + np.float32(np.int16(bits)) * _JITTER)
            south = steepest * (bend_south[row, column] + np.float32(np.int16(bits >> 16)) * _JITTER)
            best = (np.float32(-np.inf), steepest, np.float32(NO_OUTLET))
            best = _better(best, nw, -(east + south) * _DIAGONAL, 0)
            best = _better(best, n, -south, 1)
            best = _better(best, ne, (east - south) * _DIAGONAL, 2)
            best = _better(best, w, -east, 3)
            best = _better(best, e, east, 4)
            best = _better(best, sw, (south - east) * _DIAGONAL, 5)
            best = _better(best, s, south, 6)
            best = _better(best, se, (east + south) * _DIAGONAL, 7)
            slopes[row, column] = best[1]
            outlets[row, column] = np.int32(best[2])


def outlet_salt(seed: int, top: int, left: int) -> int:
    """Return the `salt` that makes chance in `choose_outlets` depend on a cell's place, whatever the grid's corner."""
    return (seed * 0x3C6EF372 + left * 0x27D4EB2F + top * 0x165667B1) & 0xFFFFFFFF


@kernel
def find_inlets(top: int, bottom: int, outlets: Array, inlets: Array) -> None:
    """Give each cell a byte in which bit n is set if neighbour n drains to it."""
    for row in range(top, bottom):
        for left in range(outlets.shape[1] - 2):
            inlets[row, left + 1] = (
                (outlets[row - 1, left] == 7)
                + 2 * (outlets[row - 1, left + 1] == 6)
                + 4 * (outlets[row - 1, left + 2] == 5)
                + 8 * (outlets[row, left] == 4)
                + 16 * (outlets[row, left + 2] == 3)
                + 32 * (outlets[row + 1, left] == 2)
                + 64 * (outlets[row + 1, left + 1] == 1)
                + 128 * (outlets[row + 1, left + 2] == 0)
            )


@kernel
def run_water(
    top: int,
    bottom: int,
    columns: int,
    rate: float,
    steps: Array,
    first_inlet_steps: Array,
    outlets: Array,
    inlets: Array,
    slopes: Array,
    softness: Array,
    before: Array,
    height: Array,
    water: Array,
    dropped: Array,
) -> None:
    """Rain on every basin whose mouth is in these rows, and let the water cut, carry and drop on its way down.

    The cut is by the stream-power law, rate × √area × slope, which here levels off for large streams. A basin is a tree
    that is walked depth first, using up `inlets`. Basins share no cell, so threads cannot meet.

    The grids are flat. `steps` leads to each neighbour, and `first_inlet_steps` to that of a byte's lowest bit. `water`
    gets the area that each cell drains, and the load that reaches it.
    """
    for mouth in range(top * columns, bottom * columns):
        if outlets[mouth] != NO_OUTLET:
            continue
        cell = mouth
        water[cell, 0] = 1
        water[cell, 1] = 0
        while True:
            while inlets[cell]:
                waiting = inlets[cell]
                inlets[cell] = waiting & (waiting - 1)
                cell += first_inlet_steps[waiting]
                water[cell, 0] = 1
                water[cell, 1] = 0
            area = water[cell, 0]
            load = water[cell, 1]
            if cell == mouth:
                fill = min(load, _SPILL - slopes[cell])
                height[cell] += fill
                dropped[cell] += load - fill
                break
            outlet = cell + steps[outlets[cell]]
            slope = min(slopes[cell], _MAX_CUT_SLOPE)
            above_sea = max(height[cell], 0.0)
            capacity = _CAPACITY * rate * area * slope * (above_sea > 0)
            stream = math.sqrt(max(area - _HILLSIDE_CELLS, 0.0))
            undercut = (before[outlet] - height[outlet]) - (before[cell] - height[cell])
            power = softness[cell] * slope * stream / (stream + _ROOT_STREAM_CELLS)
            power += _BANK_SHARE * min(max(undercut, 0.0), slope)
            cut = min(min(rate * power, 0.5 * above_sea), max(capacity - load, 0.0))
            drop = _DROP_SHARE * max(load - capacity, 0.0)
            height[cell] -= cut
            dropped[cell] += drop
            water[outlet, 0] += area
            water[outlet, 1] += load + cut - drop
            cell = outlet
