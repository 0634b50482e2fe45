"""Which squares of terrain to draw, and how finely: the quadtree of CDLOD (Strugar, 2010)."""

import math

import numpy as np

from pyrelago.world.core.arrays import Array, grid_triangles, read_only
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.jit import kernel
from pyrelago.world.model.island import SEA_LEVEL_M

PATCH_QUADS = 16
"""Along one side of a patch."""
LOD_LEVELS = 7
NEAR, BOTH, FAR = range(3)
"""Which of the terrain's two sets of textures a patch reads."""

Position = tuple[float, float, float]
DetailCircle = tuple[float, float, float, float]

_MAX_PATCHES = 16_384
_HEIGHT_MARGIN_M = 2.0
"""Added to a patch's top, for what an overview's samples miss."""


class PatchTree:
    """The lowest and highest point of every patch, at each level from the finest up. The bounds only ever widen."""

    def __init__(self, grid: Grid) -> None:
        self._spacing_m = float(grid.spacing_m)
        shapes = np.array(
            [[-(-(side - 1) // (PATCH_QUADS << level)) for side in grid.shape] for level in range(LOD_LEVELS)]
        )
        sizes = shapes.prod(1)
        self._levels = np.column_stack([sizes.cumsum() - sizes, shapes])  # where each begins, its rows and its columns
        self._bounds = np.tile(np.array([math.inf, -math.inf], np.float32), (sizes.sum(), 1))
        for start, rows, columns in self._levels.tolist():  # the island's rim has a wall down to the sea
            lows = self._bounds[start : start + rows * columns, 0].reshape(rows, columns)
            lows[[0, -1]] = lows[:, [0, -1]] = SEA_LEVEL_M
        self._chosen = np.empty((3, _MAX_PATCHES, 3), np.float32)

    def widen_bounds(self, heights: Array, top: int, left: int, step: int = 1) -> None:
        """Take in a block of heights that lie `step` samples apart."""
        _widen(self._bounds, self._levels, read_only(heights), top, left, step)

    def visible(self, eye: Position, lift_m: float, planes: Array, detail: float, near: DetailCircle) -> list[Array]:
        """For NEAR, BOTH and FAR: rows of (column, row, samples a quad), roughly nearest first.

        A patch serves out to `detail` times its own width. Distances are taken over the map, with one height for the
        whole picture, so that neighbours never differ by more than a level however steep the ground. `near` is the
        circle of the near textures: x, z, its radius, and the width of the band in which they fade.
        """
        args = self._bounds, self._levels, self._spacing_m, eye, float(lift_m), planes, float(detail), near
        return [
            rows[:count]
            for rows, count in zip(self._chosen, _select_patches(*args, self._chosen).tolist(), strict=True)
        ]


@kernel
def _widen(bounds: Array, levels: Array, heights: Array, top: int, left: int, step: int) -> None:
    rows, columns = heights.shape
    lows = np.empty(columns, np.float32)
    highs = np.empty(columns, np.float32)
    for row in range(max(top - 1, 0) // PATCH_QUADS, min((top + rows * step) // PATCH_QUADS + 1, levels[0, 1])):
        first_row = min(max((row * PATCH_QUADS - top) // step, 0), rows - 1)
        for down in range(first_row, min(max(((row + 1) * PATCH_QUADS - top) // step, 0), rows - 1) + 1):
            line = heights[down]
            afresh = down == first_row
            for across in range(columns):
                lows[across] = line[across] if afresh or line[across] < lows[across] else lows[across]
                highs[across] = line[across] if afresh or line[across] > highs[across] else highs[across]
        for column in range(
            max(left - 1, 0) // PATCH_QUADS, min((left + columns * step) // PATCH_QUADS + 1, levels[0, 2])
        ):
            first_column = min(max((column * PATCH_QUADS - left) // step, 0), columns - 1)
            low, high = lows[first_column], highs[first_column]
            for across in range(
                first_column, min(max(((column + 1) * PATCH_QUADS - left) // step, 0), columns - 1) + 1
            ):
                low, high = min(low, lows[across]), max(high, highs[across])
            for level in range(LOD_LEVELS):
                at = levels[level, 0] + (row >> level) * levels[level, 2] + (column >> level)
                bounds[at, 0], bounds[at, 1] = min(bounds[at, 0], low), max(bounds[at, 1], high)


@kernel
def _select_patches(
    bounds: Array,
    levels: Array,
    spacing_m: float,
    eye: Position,
    lift_m: float,
    planes: Array,
    detail: float,
    near: DetailCircle,
    chosen: Array,
) -> Array:
    """Fills each tier's rows, and returns how many each has."""
    counts = np.zeros(3, np.int64)
    stack = [(LOD_LEVELS - 1, row, column) for row in range(levels[-1, 1]) for column in range(levels[-1, 2])]
    while stack:
        level, row, column = stack.pop()
        if row >= levels[level, 1] or column >= levels[level, 2]:
            continue
        at = levels[level, 0] + row * levels[level, 2] + column
        if bounds[at, 1] <= SEA_LEVEL_M:
            continue
        half_m = (PATCH_QUADS << level) * spacing_m / 2
        low = max(bounds[at, 0], SEA_LEVEL_M)
        x = (2 * column + 1) * half_m
        z = (2 * row + 1) * half_m
        tall_m = (bounds[at, 1] - low) / 2
        east, up, south = x - eye[0], low + tall_m - eye[1], z - eye[2]
        seen = True
        for plane in range(4):
            a = planes[plane, 0]
            b = planes[plane, 1]
            c = planes[plane, 2]
            seen &= (
                a * east + b * up + c * south + (abs(a) + abs(c)) * half_m + abs(b) * (tall_m + _HEIGHT_MARGIN_M) >= 0
            )
        if not seen:
            continue
        distance_m = math.sqrt(max(abs(east) - half_m, 0) ** 2 + max(abs(south) - half_m, 0) ** 2 + lift_m**2)
        if level > 0 and distance_m < detail * half_m:
            furthest = 2 * (south > 0) + (east > 0)
            for child in (furthest, furthest ^ 1, furthest ^ 2, furthest ^ 3):
                stack.append((level - 1, 2 * row + child // 2, 2 * column + child % 2))
            continue
        across = abs(x - near[0])
        down = abs(z - near[1])
        outside = math.hypot(max(across - half_m, 0), max(down - half_m, 0)) >= near[2]
        inside = math.hypot(across + half_m, down + half_m) <= near[2] - near[3]
        tier = NEAR if inside else FAR if outside else BOTH
        if counts[tier] < chosen.shape[1]:
            patch = chosen[tier, counts[tier]]
            patch[0] = column * (PATCH_QUADS << level)
            patch[1] = row * (PATCH_QUADS << level)
            patch[2] = 1 << level
            counts[tier] += 1
    return counts


def patch_mesh(stride: int) -> tuple[Array, Array]:
    """Vertices (column, row, 1 on the skirt) and triangles. The skirt hangs down only at the island's rim."""
    line = np.arange(-1, PATCH_QUADS // stride + 2) * stride
    columns, rows = np.meshgrid(line, line)
    skirt = (np.minimum(columns, rows) < 0) | (np.maximum(columns, rows) > PATCH_QUADS)
    vertices = np.dstack([columns.clip(0, PATCH_QUADS), rows.clip(0, PATCH_QUADS), skirt]).reshape(-1, 3)
    return vertices, grid_triangles(len(line), len(line))
