"""The ground as a surface, bilinear between samples: its height at a position, and where a ray meets it."""

import math
from typing import Protocol

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid

SEA_LEVEL_M = 0.0
"""Ground at or below this height is sea."""
WADING_DEPTH_M = 1.0
"""The deepest water that can be walked through. objects/figure.vert has it too."""
_CELLS_AT_ONCE = 512


class HeightSamples(Protocol):
    """A source of ground heights by row and column, such as a height `Layer`."""

    def at(self, rows: Array, columns: Array) -> Array:
        """Return the heights at scattered samples."""

    def value(self, row: int, column: int) -> Array:
        """Return the height at one sample."""


class Terrain(Protocol):
    """Anything with a grid and heights: an island, or the part of one that is in memory."""

    @property
    def grid(self) -> Grid:
        """The size, spacing and position of the samples."""

    @property
    def height(self) -> HeightSamples:
        """The ground's height at each sample."""


def water_cover(water: Array, height: Array, holes: Array) -> Array:
    """Return 1 where samples are under a river or a lake, -1 where they are holes, and 0 for dry land and the sea."""
    return np.where(holes, np.int8(-1), water > np.maximum(height, SEA_LEVEL_M))


def height_at(terrain: Terrain, x: float, z: float) -> float:
    """Return the ground's height at a world position, or the sea's where that is higher or the island ends."""
    if terrain.grid.cell_at(x, z) is None:
        return SEA_LEVEL_M
    row, column = terrain.grid.row_column(x, z)
    top, left = math.floor(row), math.floor(column)
    nw, ne, sw, se = (float(terrain.height.value(top + r, left + c)) for r in (0, 1) for c in (0, 1))
    down = row - top
    across = column - left
    return max((nw + (ne - nw) * across) * (1 - down) + (sw + (se - sw) * across) * down, SEA_LEVEL_M)


def interpolate_heights(layer: HeightSamples, rows: Array, columns: Array) -> Array:
    """Return the heights at fractional rows and columns, interpolated bilinearly."""
    top = np.floor(rows).astype(np.int64)
    left = np.floor(columns).astype(np.int64)
    down = rows - top
    across = columns - left
    nw, ne, sw, se = layer.at(np.stack([top, top, top + 1, top + 1]), np.stack([left, left + 1, left, left + 1]))
    return np.asarray((nw * (1 - across) + ne * across) * (1 - down) + (sw * (1 - across) + se * across) * down)


def heights_at(terrain: Terrain, east_m: Array, south_m: Array) -> Array:
    """Return the heights of the ground, or of the sea where higher, at offsets from the island's origin."""
    spacing_m = terrain.grid.spacing_m
    return np.asarray(
        np.maximum(interpolate_heights(terrain.height, south_m / spacing_m, east_m / spacing_m), SEA_LEVEL_M)
    )


def cast_ray(terrain: Terrain, origin: Array, direction: Array) -> Array | None:
    """Return the first point at which a ray from above the sea hits the ground or the sea, or None if it misses."""
    to_sea = (SEA_LEVEL_M - origin[1]) / direction[1] if direction[1] < 0 else np.inf
    distance = min(to_sea, _distance_to_ground(terrain, origin, direction, to_sea))
    return origin + distance * direction if np.isfinite(distance) else None


def _distance_to_ground(terrain: Terrain, origin: Array, direction: Array, max_distance: float) -> float:
    """Return the distance along a ray to the ground, or infinity if it hits none within `max_distance`.

    Within one cell the ray's height above a bilinear surface is a quadratic, so each cell is solved exactly.
    """
    start = np.array(terrain.grid.row_column(origin[0], origin[2]))
    cells_per_m = direction[[2, 0]] / terrain.grid.spacing_m
    cells_per_m[cells_per_m == 0] = 1e-12
    grid_lines = [(np.arange(count) - start[axis]) / cells_per_m[axis] for axis, count in enumerate(terrain.grid.shape)]
    enter = max(0.0, *(line.min() for line in grid_lines))
    leave = min(max_distance, *(line.max() for line in grid_lines))
    if enter >= leave:
        return np.inf
    crossings = np.unique(np.concatenate([*grid_lines, [enter, leave]]).clip(enter, leave))
    for first in range(0, len(crossings) - 1, _CELLS_AT_ONCE):
        ends = crossings[first : first + _CELLS_AT_ONCE + 1]
        t = np.stack([ends[:-1], (ends[:-1] + ends[1:]) / 2, ends[1:]])
        ground = interpolate_heights(terrain.height, start[0] + t * cells_per_m[0], start[1] + t * cells_per_m[1])
        share = _first_root(*(origin[1] + t * direction[1] - ground))
        if (hits := np.flatnonzero(share <= 1 + 1e-9)).size:
            return float(t[0, hits[0]] + share[hits[0]] * (t[2, hits[0]] - t[0, hits[0]]))
    return np.inf


def _first_root(start: Array, middle: Array, end: Array) -> Array:
    """Return where the parabola through three evenly spaced values first falls to 0, as a share of the span, or NaN."""
    a = 2 * (start - 2 * middle + end)
    b = 4 * middle - 3 * start - end
    with np.errstate(invalid="ignore", divide="ignore"):
        root = 2 * start / (np.sqrt(b * b - 4 * a * start) - b)  # the stable form, which also holds for a line
    return np.where(start <= 0, 0.0, np.where(root >= 0, root, np.nan))
