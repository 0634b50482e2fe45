"""River erosion by the stream-power law: in the steady state, a river's slope falls as the area it drains grows."""

import heapq
import math

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel

_CONCAVITY = 0.4
"""The exponent θ in slope ∝ area^−θ. Real rivers have 0.35 to 0.6."""
_HILLSLOPE_M2 = 1500.0
"""Ground that drains a smaller area than this is hillside, and has the full steepness."""
_CELL_MASK = 2**24 - 1


@inlined
def _heap_key(height_m: float) -> int:
    """Put a height in the high bits of an integer, so that a heap entry can hold its cell in the low ones."""
    return int(height_m * 2**20) << 24


@kernel
def _drain(height: Array, land: Array, bias: Array) -> tuple[Array, Array]:
    """Flood inland from the coast, lowest first. Return the land cells in that order, and where each one drains.

    No land may touch the array's edge. `bias` bends the choice of neighbour, so that rivers leave the grid's axes.
    """
    width = height.shape[1]
    heights = height.ravel()
    is_land = land.ravel()
    biases = bias.ravel()
    steps = (-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1)
    drained = ~is_land
    queued = ~is_land
    receivers = np.arange(heights.size)
    order = np.empty(is_land.sum(), np.int64)
    count = 0
    heap = [0 for _ in range(0)]  # an empty list whose type numba can infer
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
                weight = biases[np.uint32(cell * 7 + other) % np.uint32(heights.size)]
                slope = (heights[cell] - heights[other]) / run * weight
                if slope > steepest:
                    steepest = slope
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
    """Return the heights at which a drainage network would stop eroding, and the area that each cell drains."""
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
    """Move heights toward their steady state, and return them with the area that each cell drains.

    `steepness` is the slope of the hillsides, and 0 at sea.
    """
    height = height.astype(np.float64)
    area = np.zeros(height.shape)
    for _ in range(rounds):
        order, receivers = _drain(height, steepness > 0, random.uniform(0.55, 1.0, height.shape))
        steady_height, area = _steady_state(order, receivers, steepness.astype(np.float64), cell_m)
        height += 0.35 * (steady_height - height)
    return height, area
