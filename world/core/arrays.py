"""The array type, and small array functions that every package uses."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyrelago.world.core.jit import kernel

Array = NDArray[Any]


def read_only(values: Array) -> Array:
    """Return a read-only, contiguous view of an array, copying it only if it is not contiguous.

    A kernel is compiled again for each kind of array, so kernels are always given this one kind.
    """
    view = np.ascontiguousarray(values).view()
    view.flags.writeable = False
    return view


def concatenated_ranges(starts: Array, counts: Array) -> Array:
    """Return the integers of many ranges, one range after another."""
    return np.asarray(np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts))


def smoothstep(low: float, high: float, values: Array) -> Array:
    """Map values to 0 at `low` and 1 at `high`, eased at both ends. Either limit may be the larger."""
    share = np.clip((values - low) / (high - low), 0.0, 1.0)
    return np.asarray(share * share * (3.0 - 2.0 * share))


def box_blur(values: Array, radius: int, passes: int = 1) -> Array:
    """Blur an array over rows and columns, with the edge repeated. Three passes come close to a Gaussian."""
    if values.ndim > 2:
        return np.dstack([box_blur(channel, radius, passes) for channel in np.moveaxis(values, 2, 0)])
    means = np.array(values, np.float64, order="C")
    spare = np.empty(means.shape[::-1])
    sums = np.empty((2, max(means.shape)))
    for _ in range(2 * passes):
        sums.fill(0)
        _blur_and_transpose(means, int(radius), sums[0], sums[1], spare)
        means, spare = spare, means
    return means.astype(np.float32)


@kernel
def _blur_and_transpose(values: Array, radius: int, ahead: Array, behind: Array, means: Array) -> None:
    """Blur down the columns, as the difference of two running sums that start at 0, into a transposed array."""
    rows, columns = values.shape
    width = 2 * radius + 1
    for row in range(-width, rows):
        entering = min(max(row + radius, 0), rows - 1)
        for column in range(columns):
            ahead[column] += values[entering, column]
        if row >= 0:
            leaving = max(row - radius - 1, 0)
            for column in range(columns):
                behind[column] += values[leaving, column]
                means[column, row] = (ahead[column] - behind[column]) / width


def sample_bilinear(values: Array, rows: Array, columns: Array) -> Array:
    """Interpolate an array bilinearly at fractional indices, which are clamped to its edges."""
    last_row, last_column = values.shape[0] - 1, values.shape[1] - 1
    rows = np.clip(rows, 0, last_row)
    columns = np.clip(columns, 0, last_column)
    top, left = rows.astype(np.intp), columns.astype(np.intp)
    bottom = np.minimum(top + 1, last_row)
    right = np.minimum(left + 1, last_column)
    down = rows - top
    across = columns - left
    upper = values[top, left] * (1 - across) + values[top, right] * across
    lower = values[bottom, left] * (1 - across) + values[bottom, right] * across
    return np.asarray(upper * (1 - down) + lower * down, np.float32)


def grid_triangles(rows: int, columns: int) -> Array:
    """Return the vertex indices that triangulate a grid numbered row by row, anticlockwise from above."""
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return np.asarray(corners + np.array([0, columns, 1, 1, columns, columns + 1])).reshape(-1, 3)


def polygon_contains(corners: Array, x: Array, y: Array) -> Array:
    """Return which points are inside a polygon, by the even-odd rule. The arrays broadcast, and NaN is outside."""
    inside = np.zeros(np.broadcast_shapes(np.shape(x), np.shape(y)), np.bool_)
    for (x0, y0), (x1, y1) in zip(corners.tolist(), np.roll(corners, -1, axis=0).tolist(), strict=True):
        if y0 != y1:
            inside ^= x < np.where((y0 > y) != (y1 > y), x0 + (y - y0) * (x1 - x0) / (y1 - y0), -np.inf)
    return inside
