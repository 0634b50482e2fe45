"""The bucket: filling all the ground of one material that joins a place."""

from collections.abc import Iterator

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.grid import Key
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.jit import kernel
from pyrelago.world.layer import Layer
from pyrelago.world.mask import Allowance
from pyrelago.world.progress import Progress, silent

_OPEN, _FILLED = 1, 2


def flooded(
    layer: Layer, value: float, cell: tuple[int, int], allowance: Allowance, progress: Progress = silent
) -> Layer:
    """It stops at the shore, and does not slip through a corner. Only the regions that it reaches are read."""
    island, grid, side = allowance.island, layer.grid, layer.grid.region_side
    material, dry = island.material.value(*cell), island.height.value(*cell) > SEA_LEVEL_M
    states: dict[Key, Array] = {}
    waiting = [((cell[0] // side, cell[1] // side), np.array([[cell[0] % side, cell[1] % side]]))]
    while waiting:
        key, seeds = waiting.pop()
        progress("Filling", len(states) / (grid.region_counts[0] * grid.region_counts[1]))
        if min(key) < 0 or (rect := grid.region_rect(key)).empty:
            continue
        if key not in states:
            alike = (island.material.read(rect) == material) & ((island.height.read(rect) > SEA_LEVEL_M) == dry)
            states[key] = (alike & (allowance.over(rect) > 0)).astype(np.uint8)
        if _spread(states[key], np.ascontiguousarray(seeds, np.int64)):
            waiting += _across_edges(key, states[key], side)
    blocks = (
        (key, np.where(state == _FILLED, layer.kind.dtype.type(value), layer.read(grid.region_rect(key))))
        for key, state in states.items()
        if (state == _FILLED).any()
    )
    return layer.with_regions(blocks)


def warm_up() -> None:
    """Compile the kernel, or load it from the cache."""
    _spread(np.zeros((1, 1), np.uint8), np.zeros((1, 2), np.int64))


def _across_edges(key: Key, state: Array, side: int) -> Iterator[tuple[Key, Array]]:
    for axis in (0, 1):
        for way, edge, entry in ((-1, 0, side - 1), (1, -1, 0)):
            along = np.flatnonzero(state.take(edge, axis) == _FILLED)
            if len(along):
                yield (key[0] + way * (1 - axis), key[1] + way * axis), np.insert(along[:, None], axis, entry, 1)


@kernel
def _spread(state: Array, seeds: Array) -> bool:
    """Returns whether anything more was filled."""
    rows, columns = state.shape
    stack, top, grew = np.empty((3 * rows * columns + len(seeds), 2), np.int32), len(seeds), False
    for at in range(len(seeds)):
        stack[at, 0], stack[at, 1] = seeds[at, 0], seeds[at, 1]
    while top:
        top -= 1
        row, column = stack[top, 0], stack[top, 1]
        if 0 <= row < rows and 0 <= column < columns and state[row, column] == _OPEN:
            state[row, column], grew = _FILLED, True
            for way in range(4):
                stack[top, 0], stack[top, 1] = row + (way == 0) - (way == 1), column + (way == 2) - (way == 3)
                top += 1
    return grew
