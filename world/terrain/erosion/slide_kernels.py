"""The kernels of loose material, which slides until it lies at its angle of repose.

Lengths and heights are in cell widths. Each kernel does the rows from `top` to `bottom`, but not the outer columns.
"""

import math

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel

_ZERO = np.float32(0)
_TINY = np.float32(1e-12)
_MAX_MOBILITY = np.float32(0.22)
"""Diffusion among four neighbours is stable below a quarter."""


@kernel
def find_mobility(
    top: int, bottom: int, height: Array, loose: Array, repose: Array, weathering: Array, mobility: Array
) -> None:
    """Give each cell the share of its drop to each lower neighbour that will slide there.

    The slope is the length of the downhill gradient, so that a heap is round. No more slides than lies loose, plus the
    rock that weathers, which is `weathering` times the excess of the slope over `repose`.
    """
    for row in range(top, bottom):
        for left in range(height.shape[1] - 2):
            column = left + 1
            here = height[row, column]
            north = max(here - height[row - 1, column], _ZERO)
            south = max(here - height[row + 1, column], _ZERO)
            west = max(here - height[row, left], _ZERO)
            east = max(here - height[row, left + 2], _ZERO)
            across = max(west, east)
            down = max(north, south)
            slope = np.float32(math.sqrt(across * across + down * down))
            excess = max(slope - repose[row, column], _ZERO)
            supply = loose[row, column] + weathering[row, column] * excess
            drops = north + south + west + east
            mobility[row, column] = min(_MAX_MOBILITY * excess / (slope + _TINY), supply / (drops + _TINY))


@inlined
def _inflow(rise: np.float32, own_mobility: np.float32, other_mobility: np.float32) -> np.float32:
    """Return what slides in from a neighbour that is `rise` higher. The neighbour works out just the opposite."""
    return rise * (other_mobility if rise > _ZERO else own_mobility)


@kernel
def slide(top: int, bottom: int, height: Array, mobility: Array, ceiling: Array, loose: Array, after: Array) -> None:
    """Move material between neighbours, and write the new heights to `after`. What passes `ceiling` is washed away."""
    for row in range(top, bottom):
        for left in range(height.shape[1] - 2):
            column = left + 1
            here = height[row, column]
            own = mobility[row, column]
            gain = (
                _inflow(height[row - 1, column] - here, own, mobility[row - 1, column])
                + _inflow(height[row + 1, column] - here, own, mobility[row + 1, column])
                + _inflow(height[row, left] - here, own, mobility[row, left])
                + _inflow(height[row, left + 2] - here, own, mobility[row, left + 2])
            )
            gain = min(gain, ceiling[row, column] - here)
            after[row, column] = here + gain
            loose[row, column] = max(loose[row, column] + gain, _ZERO)
