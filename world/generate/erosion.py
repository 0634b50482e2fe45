"""Ridges and valleys from the stream-power law: at rest, a river's slope falls as the area that feeds it grows."""

import heapq
import math

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel

_CONCAVITY = 0.4
"""Slope ∝ area to the minus this. Real rivers have 0.35 to 0.6."""
_HILLSLOPE_M2 = 1500.0
"""Ground that is fed by less than this is hillside, and has the full steepness."""
_CELL_MASK = 2**24 - 1


@inlined
def _heap_key(height_m: float) -> int:
    """A height in the high bits of a number, so that the heap holds plain integers with a cell in the low ones."""
    return int(height_m * 2**20) << 24


@kernel
def _drain(height: Array, land: Array, favour: Array) -> tuple[Array, Array]:
    """Flood inland from the coast, lowest first. Returns the land cells in that order, and where each one drains.

    No land may touch the array's edge. `favour` bends the choice of neighbour, so that rivers leave the grid's axes.
    """
    width = height.shape[1]
    heights = height.ravel()
    is_land = land.ravel()
    favours = favour.ravel()
    steps = (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1)
    drained = ~is_land
    queued = ~is_land
    receivers = np.arange(heights.size)
    order = np.empty(is_land.sum(), np.int64)
    count = 0
    heap = [0 for _ in range(0)]
    for cell in range(heights.size):
        for step in steps:
            if not queued[cell] and not is_land[cell + step]:
                queued[cell] = True
                heapq.heappush(heap, _heap_key(heights[cell]) | cell)
    while heap:
        entry = heapq.heappop(heap)
        level = entry & ~_CELL_MASK
        cell = entry & _CELL_MASK
        steepest = -math.inf
        for step in steps:
            other = cell + step
            if drained[other]:
                run = 1.0 if abs(step) in (1, width) else math.sqrt(2.0)
                fall = (
                    (heights[cell] - heights[other])
                    / run
                    * favours[np.uint32(cell * 7 + other) % np.uint32(heights.size)]
                )
                if fall > steepest:
                    steepest = fall
                    receivers[cell] = other
            elif not queued[other]:
                queued[other] = True
                heapq.heappush(heap, max(level, _heap_key(heights[other])) | other)
        drained[cell] = True
        order[count] = cell
        count += 1
    return order, receivers


@kernel
def _steady_state(order: Array, receivers: Array, steepness: Array, cell_m: float) -> tuple[Array, Array]:
    area = np.full(steepness.size, cell_m * cell_m)
    height = np.zeros(steepness.size)
    for cell in order[::-1]:
        area[receivers[cell]] += area[cell]
    for cell in order:
        run_m = cell_m if abs(receivers[cell] - cell) in (1, steepness.shape[1]) else cell_m * math.sqrt(2.0)
        slope = steepness.flat[cell] * min(1.0, (_HILLSLOPE_M2 / area[cell]) ** _CONCAVITY)
        height[cell] = height[receivers[cell]] + slope * run_m
    return height.reshape(steepness.shape), area.reshape(steepness.shape)


def erode(
    height: Array, steepness: Array, cell_m: float, rounds: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """Ease terrain toward rest. `steepness` is the hillsides' slope, 0 at sea. Returns heights and drained areas."""
    height, area = height.astype(np.float64), np.zeros(height.shape)
    for _ in range(rounds):
        order, receivers = _drain(height, steepness > 0, random.uniform(0.55, 1.0, height.shape))
        rest, area = _steady_state(order, receivers, steepness.astype(np.float64), cell_m)
        height += 0.35 * (rest - height)
    return height, area
