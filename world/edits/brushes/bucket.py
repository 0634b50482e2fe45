"""The bucket: a flood fill over connected ground of one material."""

from collections.abc import Iterator, Mapping

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.brushes.stroke import BrushTarget, Dab, PaintFunction
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_FILLABLE = 1
_FILLED = 2


def find_patch(cell: tuple[int, int], mask: IslandMask, progress: Progress = no_progress) -> dict[TileKey, Array]:
    """Return, by region, which samples of the result are of one material and connected to a sample.

    The patch stops at the shore, and does not slip through a corner. Only the regions that it reaches are read.
    """
    island = mask.island
    grid = island.grid
    side = grid.region_side
    material = island.material.value(*cell)
    is_dry = island.height.value(*cell) > SEA_LEVEL_M
    states: dict[TileKey, Array] = {}
    pending = [((cell[0] // side, cell[1] // side), np.array([[cell[0] % side, cell[1] % side]]))]
    while pending:
        key, seeds = pending.pop()
        progress("Filling", len(states) / (grid.region_counts[0] * grid.region_counts[1]))
        rect = grid.region_rect(key)
        if min(key) < 0 or rect.is_empty:
            continue
        if key not in states:
            alike = (island.material.read(rect) == material) & ((island.height.read(rect) > SEA_LEVEL_M) == is_dry)
            states[key] = (alike & (mask.weights(rect) > 0)).astype(np.uint8)
        if _flood_region(states[key], np.ascontiguousarray(seeds, np.int64)):
            pending += _neighbour_seeds(key, states[key], side)
    return {key: filled for key, state in states.items() if (filled := state == _FILLED).any()}


def fill_patch(
    island: Island,
    target: BrushTarget,
    paint: PaintFunction,
    patch: Mapping[TileKey, Array],
    progress: Progress = no_progress,
) -> Island:
    """Return the island with a patch of a target fully covered by a paint."""
    blocks: list[dict[TileKey, Array]] = [{} for _ in target.rasters]
    for key, where in track_progress(patch.items(), "Filling", progress):
        rect = island.grid.region_rect(key)
        painted = target.paint(paint, Dab(rect, where.astype(np.float32), heading=None, radius=1))
        for own, raster, values in zip(blocks, target.rasters, painted or (), strict=False):
            own[key] = np.where(where, values, raster.read(rect)).astype(raster.kind.dtype)
    rasters = tuple(raster.with_regions(own.items()) for raster, own in zip(target.rasters, blocks, strict=True))
    return island if rasters == target.rasters else target.apply_to(island, rasters)


def warm_up() -> None:
    """Compile the flood fill's kernel, or load it from the cache."""
    _flood_region(np.zeros((1, 1), np.uint8), np.zeros((1, 2), np.int64))


def _neighbour_seeds(key: TileKey, state: Array, side: int) -> Iterator[tuple[TileKey, Array]]:
    """Yield each neighbouring region's key, with its samples that touch filled ones across the shared edge."""
    for axis in (0, 1):
        for direction, edge, entry in ((-1, 0, side - 1), (1, -1, 0)):
            along = np.flatnonzero(state.take(edge, axis) == _FILLED)
            if len(along):
                yield (
                    (key[0] + direction * (1 - axis), key[1] + direction * axis),
                    np.insert(along[:, None], axis, entry, 1),
                )


@kernel
def _flood_region(state: Array, seeds: Array) -> bool:
    """Flood one region from some seed samples, and return whether anything more was filled."""
    rows, columns = state.shape
    stack = np.empty((3 * rows * columns + len(seeds), 2), np.int32)
    top = len(seeds)
    filled_any = False
    for index in range(len(seeds)):
        stack[index, 0] = seeds[index, 0]
        stack[index, 1] = seeds[index, 1]
    while top:
        top -= 1
        row, column = stack[top, 0], stack[top, 1]
        if 0 <= row < rows and 0 <= column < columns and state[row, column] == _FILLABLE:
            state[row, column] = _FILLED
            filled_any = True
            for direction in range(4):
                stack[top, 0] = row + (direction == 0) - (direction == 1)
                stack[top, 1] = column + (direction == 2) - (direction == 3)
                top += 1
    return filled_any
