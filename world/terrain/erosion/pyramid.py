"""Grids at several scales, each with cells twice as wide as the last, and the moves between them."""

from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.noise import noise_over_rect

RIM = 2
"""The cells round a working grid. What flows or slides onto them has left the ground that is being eroded."""


class Scale(NamedTuple):
    """One grid of a pyramid."""

    rect: Rect
    """Its cells, counted from a fixed origin, so that two grids which overlap have the same noise there."""
    cell_m: float
    seed: int

    def coarser(self) -> "Scale":
        """Return the next grid up."""
        return Scale(self.rect.downsampled(2), 2 * self.cell_m, self.seed + 1009)

    def noise(self, size: float, stream: int) -> Array:
        """Return noise of about −1 to 1 over the grid and its rim, with features `size` cells wide."""
        return noise_over_rect(self.rect.grown(RIM), size, self.seed + stream, octaves=2)

    def to_cells(self, height_m: Array) -> Array:
        """Return heights in cell widths, so that a difference is a slope, with a rim that carries the slopes on."""
        return extended(height_m / np.float32(self.cell_m), [(RIM, RIM)] * 2)

    def to_metres(self, cells: Array) -> Array:
        """Return the heights or depths of a working grid in metres, without the rim."""
        return np.asarray(cells[RIM:-RIM, RIM:-RIM] * np.float32(self.cell_m))


def extended(height: Array, padding: list[tuple[int, int]]) -> Array:
    """Return heights with a margin that carries their slopes on, but no lower than the lowest of them."""
    return np.asarray(np.maximum(np.pad(height, padding, "reflect", reflect_type="odd"), height.min()))


def halved(values: Array, times: int = 1) -> Array:
    """Return the mean of each two by two block. The sides must be even."""
    for _ in range(times):
        rows = values[::2] + values[1::2]
        values = (rows[:, ::2] + rows[:, 1::2]) * np.float32(0.25)
    return values


def doubled(values: Array, times: int = 1) -> Array:
    """Return values on a grid twice as fine, with the same mean. Repeating it gives a smooth quadratic B-spline."""
    for _ in range(times):
        values = _doubled_rows(_doubled_rows(values.T).T)
    return values


def _doubled_rows(values: Array) -> Array:
    quarters = np.pad(values, [(1, 1), (0, 0)], "edge") * np.float32(0.25)
    near = values * np.float32(0.75)
    rows = np.empty((2 * len(values), values.shape[1]), np.float32)
    np.add(near, quarters[:-2], out=rows[::2])
    np.add(near, quarters[2:], out=rows[1::2])
    return rows


def pyramid(values: Array, count: int) -> list[Array]:
    """Return values at `count` scales, finest first."""
    return [values] if count == 1 else [values, *pyramid(halved(values), count - 1)]


def total(values: Array) -> float:
    """Return the sum of a grid, added in one fixed order. The order of numpy's `sum` may depend on the processor."""
    return float(np.cumsum(values, dtype=np.float64)[-1])


def slopes_of(height: Array) -> Array:
    """Return the rise for each cell's width, by central differences."""
    south, east = np.gradient(height)
    return np.asarray(np.sqrt(south * south + east * east))
