"""Chooses which square patches of terrain to draw, and how finely, with the quadtree of CDLOD (Strugar, 2010)."""

import math

import numpy as np

from pyrelago.editor.render.frustum import depth_in_frustum
from pyrelago.editor.scene.colours import LOD_LEVELS
from pyrelago.world.core.arrays import Array, grid_triangles, read_only
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.terrain.surface import SEA_LEVEL_M

PATCH_QUADS = 16
"""How many quads a patch has along each side."""
NEAR, BOTH, FAR = range(3)
"""Which of the terrain's two sets of textures a patch reads."""

Position = tuple[float, float, float]
DetailCircle = tuple[float, float, float, float]
"""Where the near textures are used: x, z, the radius, and the width of the band in which they fade out."""

_MAX_PATCHES = 16_384
_HEIGHT_MARGIN_M = 2.0
"""Added to a patch's bounds, to cover the peaks that lie between an overview's samples."""


class PatchTree:
    """A quadtree of the lowest and highest point of every terrain patch. Its bounds only ever widen."""

    def __init__(self, grid: Grid) -> None:
        self._spacing_m = float(grid.spacing_m)
        shapes = np.array(
            [[-(-(side - 1) // (PATCH_QUADS << level)) for side in grid.shape] for level in range(LOD_LEVELS)]
        )
        sizes = shapes.prod(1)
        self._levels = np.column_stack([sizes.cumsum() - sizes, shapes])
        """For each level from the finest up: its first index in `_bounds`, its rows and its columns."""
        self._bounds = np.tile(np.array([math.inf, -math.inf], np.float32), (sizes.sum(), 1))
        for start, rows, columns in self._levels.tolist():  # the island's rim has a wall down to the sea
            lows = self._bounds[start : start + rows * columns, 0].reshape(rows, columns)
            lows[[0, -1]] = lows[:, [0, -1]] = SEA_LEVEL_M
        self._chosen = np.empty((3, _MAX_PATCHES, 3), np.float32)

    def widen_bounds(self, heights: Array, top: int, left: int, step: int = 1) -> None:
        """Widen the bounds to cover a block of heights that lie `step` samples apart, from `top` and `left`."""
        _widen_bounds(self._bounds, self._levels, read_only(heights), top, left, step)

    def visible(
        self, eye: Position, lod_height_m: float, frustum: Array, detail: float, circle: DetailCircle
    ) -> list[Array]:
        """Return the patches in view, as an array for each of NEAR, BOTH and FAR.

        A row is a column, a row and the samples in a quad, and the nearest come roughly first. A patch is used out to
        `detail` times its own width. Distances are taken over the map, with `lod_height_m` as the one height for the
        whole picture, so that neighbours never differ by more than a level however steep the ground.
        """
        view = eye, float(lod_height_m), frustum, float(detail), circle
        counts = _select_patches(self._bounds, self._levels, self._spacing_m, *view, self._chosen)
        return [rows[:count] for rows, count in zip(self._chosen, counts.tolist(), strict=True)]


@kernel
def _widen_bounds(bounds: Array, levels: Array, heights: Array, top: int, left: int, step: int) -> None:
    """For each finest patch that the block touches, find its range of heights and add that to all its ancestors."""
    rows, columns = heights.shape
    lows = np.empty(columns, np.float32)
    highs = np.empty(columns, np.float32)
    end_row = min((top + rows * step) // PATCH_QUADS + 1, levels[0, 1])
    end_column = min((left + columns * step) // PATCH_QUADS + 1, levels[0, 2])
    for row in range(max(top - 1, 0) // PATCH_QUADS, end_row):
        first_row = _index_in_block(row, top, step, rows)
        for down in range(first_row, _index_in_block(row + 1, top, step, rows) + 1):
            line = heights[down]
            is_first = down == first_row
            for across in range(columns):
                lows[across] = line[across] if is_first or line[across] < lows[across] else lows[across]
                highs[across] = line[across] if is_first or line[across] > highs[across] else highs[across]
        for column in range(max(left - 1, 0) // PATCH_QUADS, end_column):
            first_column = _index_in_block(column, left, step, columns)
            low, high = lows[first_column], highs[first_column]
            for across in range(first_column, _index_in_block(column + 1, left, step, columns) + 1):
                low, high = min(low, lows[across]), max(high, highs[across])
            for level in range(LOD_LEVELS):
                node = levels[level, 0] + (row >> level) * levels[level, 2] + (column >> level)
                bounds[node, 0] = min(bounds[node, 0], low)
                bounds[node, 1] = max(bounds[node, 1], high)


@inlined
def _index_in_block(patch: int, start: int, step: int, length: int) -> int:
    """Return the index, along one axis of a block of heights, that is nearest before a finest patch's first edge."""
    return min(max((patch * PATCH_QUADS - start) // step, 0), length - 1)


@kernel
def _select_patches(
    bounds: Array,
    levels: Array,
    spacing_m: float,
    eye: Position,
    lod_height_m: float,
    frustum: Array,
    detail: float,
    circle: DetailCircle,
    chosen: Array,
) -> Array:
    """Walk the quadtree, fill `chosen` with the rows for NEAR, BOTH and FAR, and return how many each has."""
    counts = np.zeros(3, np.int64)
    stack = [(LOD_LEVELS - 1, row, column) for row in range(levels[-1, 1]) for column in range(levels[-1, 2])]
    while stack:
        level, row, column = stack.pop()
        if row >= levels[level, 1] or column >= levels[level, 2]:
            continue
        node = levels[level, 0] + row * levels[level, 2] + column
        if bounds[node, 1] <= SEA_LEVEL_M:
            continue
        half_width_m = (PATCH_QUADS << level) * spacing_m / 2
        low = max(bounds[node, 0], SEA_LEVEL_M)
        x = (2 * column + 1) * half_width_m
        z = (2 * row + 1) * half_width_m
        half_height_m = (bounds[node, 1] - low) / 2
        east, up, south = x - eye[0], low + half_height_m - eye[1], z - eye[2]
        if depth_in_frustum(frustum, east, up, south, half_width_m, half_height_m + _HEIGHT_MARGIN_M) < 0:
            continue
        gap_x, gap_z = max(abs(east) - half_width_m, 0), max(abs(south) - half_width_m, 0)
        distance_m = math.sqrt(gap_x**2 + gap_z**2 + lod_height_m**2)
        if level > 0 and distance_m < detail * half_width_m:
            furthest = 2 * (south > 0) + (east > 0)
            for child in (furthest, furthest ^ 1, furthest ^ 2, furthest ^ 3):
                stack.append((level - 1, 2 * row + child // 2, 2 * column + child % 2))
            continue
        across = abs(x - circle[0])
        down = abs(z - circle[1])
        outside = math.hypot(max(across - half_width_m, 0), max(down - half_width_m, 0)) >= circle[2]
        inside = math.hypot(across + half_width_m, down + half_width_m) <= circle[2] - circle[3]
        if inside:
            textures = NEAR
        elif outside:
            textures = FAR
        else:
            textures = BOTH
        if counts[textures] < chosen.shape[1]:
            patch = chosen[textures, counts[textures]]
            patch[0] = column * (PATCH_QUADS << level)
            patch[1] = row * (PATCH_QUADS << level)
            patch[2] = 1 << level
            counts[textures] += 1
    return counts


def patch_mesh(stride: int) -> tuple[Array, Array]:
    """Return one patch's vertices, as column, row and 1 on the skirt, and its triangles.

    The skirt hangs down only at the island's rim.
    """
    line = np.arange(-1, PATCH_QUADS // stride + 2) * stride
    columns, rows = np.meshgrid(line, line)
    skirt = (np.minimum(columns, rows) < 0) | (np.maximum(columns, rows) > PATCH_QUADS)
    vertices = np.dstack([columns.clip(0, PATCH_QUADS), rows.clip(0, PATCH_QUADS), skirt]).reshape(-1, 3)
    return vertices, grid_triangles(len(line), len(line))
