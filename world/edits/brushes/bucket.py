"""The bucket: filling all the ground of one material that joins a place."""

from collections.abc import Iterator

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.island import SEA_LEVEL_M
from pyrelago.world.terrain.mask import IslandMask

_OPEN = 1
_FILLED = 2


def flood_fill(
    layer: Layer, value: float, cell: tuple[int, int], allowance: IslandMask, progress: Progress = no_progress
) -> Layer:
    """It stops at the shore, and does not slip through a corner. Only the regions that it reaches are read."""
    island = allowance.island
    grid = layer.grid
    side = layer.grid.region_side
    material = island.material.value(*cell)
    dry = island.height.value(*cell) > SEA_LEVEL_M
    states: dict[TileKey, Array] = {}
    waiting = [((cell[0] // side, cell[1] // side), np.array([[cell[0] % side, cell[1] % side]]))]
    while waiting:
        key, seeds = waiting.pop()
        progress("Filling", len(states) / (grid.region_counts[0] * grid.region_counts[1]))
        if min(key) < 0 or (rect := grid.region_rect(key)).is_empty:
            continue
        if key not in states:
            alike = (island.material.read(rect) == material) & ((island.height.read(rect) > SEA_LEVEL_M) == dry)
            states[key] = (alike & (allowance.weights(rect) > 0)).astype(np.uint8)
        if _flood_region(states[key], np.ascontiguousarray(seeds, np.int64)):
            waiting += _neighbour_seeds(key, states[key], side)
    blocks = (
        (key, np.where(state == _FILLED, layer.kind.dtype.type(value), layer.read(grid.region_rect(key))))
        for key, state in states.items()
        if (state == _FILLED).any()
    )
    return layer.with_regions(blocks)


def warm_up() -> None:
    """Compile the kernel, or load it from the cache."""
    _flood_region(np.zeros((1, 1), np.uint8), np.zeros((1, 2), np.int64))


def _neighbour_seeds(key: TileKey, state: Array, side: int) -> Iterator[tuple[TileKey, Array]]:
    for axis in (0, 1):
        for way, edge, entry in ((-1, 0, side - 1), (1, -1, 0)):
            along = np.flatnonzero(state.take(edge, axis) == _FILLED)
            if len(along):
                yield (key[0] + way * (1 - axis), key[1] + way * axis), np.insert(along[:, None], axis, entry, 1)


@kernel
def _flood_region(state: Array, seeds: Array) -> bool:
    """Returns whether anything more was filled."""
    rows, columns = state.shape
    stack = np.empty((3 * rows * columns + len(seeds), 2), np.int32)
    top = len(seeds)
    grew = False
    for at in range(len(seeds)):
        stack[at, 0] = seeds[at, 0]
        stack[at, 1] = seeds[at, 1]
    while top:
        top -= 1
        row, column = stack[top, 0], stack[top, 1]
        if 0 <= row < rows and 0 <= column < columns and state[row, column] == _OPEN:
            state[row, column] = _FILLED
            grew = True
            for way in range(4):
                stack[top, 0] = row + (way == 0) - (way == 1)
                stack[top, 1] = column + (way == 2) - (way == 3)
                top += 1
    return grew
