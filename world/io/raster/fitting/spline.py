"""A cubic spline through a grid of heights, which can be enlarged many times with no facets and no grid."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.raster.fitting.resampling import resample

_POLE = math.sqrt(3) - 2
"""The pole of the filter that turns samples into a cubic B-spline's coefficients."""
_FILTER_REACH = 8
_BORDER = 3
"""The coefficients that are kept beyond each edge."""
SPLINE_REACH = _FILTER_REACH + 2
"""The most samples away from a position that still count toward the height there."""
_MAX_UNFILTERED_STEP = 1.2
_BLOCK_ROWS = 256


@dataclass(frozen=True, eq=False)
class SplineSurface:
    """A smooth surface through a grid of heights, whose slope and curvature are both continuous.

    Bicubic filters keep only the slope continuous, and their cells show in sunlight. Level ground, such as a sea or a
    lake, stays level here: it does not ripple beside a step.
    """

    coefficients: Array
    scale: tuple[float, float] = (1.0, 1.0)
    """The spline's own rows and columns for each row and column of the heights that it was made from."""

    @classmethod
    def through(cls, heights: Array, steps: tuple[float, float] = (1.0, 1.0)) -> SplineSurface:
        """Create the surface for samples that will lie `steps` rows and columns apart.

        Detail that is too fine for those is averaged away, so that it does not alias.
        """
        rows, columns = (
            math.ceil((side - 1) / step) + 1 if step > _MAX_UNFILTERED_STEP else side
            for side, step in zip(heights.shape, steps, strict=True)
        )
        scale = (rows - 1) / max(heights.shape[0] - 1, 1), (columns - 1) / max(heights.shape[1] - 1, 1)
        return cls(read_only(_coefficients(resample(heights, (rows, columns)))), scale)

    def at(self, rows: Array, columns: Array) -> Array:
        """Return the heights at fractional rows and columns. Slopes go on one sample past an edge."""
        rows, columns = np.broadcast_arrays(rows * self.scale[0], columns * self.scale[1])
        flat_rows, flat_columns = (read_only(np.ravel(values).astype(float, copy=False)) for values in (rows, columns))
        return _evaluate(self.coefficients, flat_rows, flat_columns).reshape(rows.shape)

    def on_grid(self, shape: tuple[int, int], to_source: Array, progress: Progress = no_progress) -> Array:
        """Return the heights on a grid whose (row, column, 1) a 2 × 3 matrix takes to the source's row and column."""
        heights = np.empty(shape, np.float32)
        for top in track_progress(range(0, shape[0], _BLOCK_ROWS), "Resampling", progress):
            rows, columns = np.ogrid[top : min(top + _BLOCK_ROWS, shape[0]), : shape[1]]
            positions = (down * rows + (across * columns + start) for down, across, start in to_source)
            heights[top : top + _BLOCK_ROWS] = self.at(*positions)
        return heights


def resample_heights(heights: Array, shape: tuple[int, int], progress: Progress = no_progress) -> Array:
    """Resample heights from corner to corner as `resample` does, but enlarge them by a spline."""
    down, across = ((old - 1) / (new - 1) for old, new in zip(heights.shape, shape, strict=True))
    if min(down, across) >= 1 or min(down, across) == 0:
        return resample(heights, shape)
    to_source = np.array([[down, 0, 0], [0, across, 0]])
    resized = SplineSurface.through(heights, (down, across)).on_grid(shape, to_source, progress)
    return np.asarray(resized.clip(heights.min(), heights.max(), out=resized))


def _coefficients(heights: Array) -> Array:
    """Return the coefficients of the B-spline through some heights, with a border.

    None differs from its sample by more than the heights around that differ, which is what keeps level ground level.
    """
    padded = np.pad(heights.astype(np.float32, copy=False), _FILTER_REACH + _BORDER, "reflect", reflect_type="odd")
    exact = _filter_rows(_filter_rows(padded).T).T
    edge = _FILTER_REACH - 1
    near = padded[edge:-edge, edge:-edge]
    highest = lowest = near
    for _ in range(2):
        highest = np.maximum(np.maximum(highest[:-2], highest[1:-1]), highest[2:]).T
        lowest = np.minimum(np.minimum(lowest[:-2], lowest[1:-1]), lowest[2:]).T
    samples = near[1:-1, 1:-1]
    spread = highest - lowest
    return np.asarray(exact.clip(samples - spread, samples + spread))


def _filter_rows(values: Array) -> Array:
    """Apply the B-spline's prefilter down the columns, and drop the rows at each end that it cannot reach."""
    end = len(values) - _FILTER_REACH
    middle = values[_FILTER_REACH:end]
    correction = np.zeros_like(middle)
    for distance in range(1, _FILTER_REACH + 1):
        bend = values[_FILTER_REACH - distance : end - distance] - middle
        bend += values[_FILTER_REACH + distance : end + distance] - middle
        bend *= np.float32(math.sqrt(3) * _POLE**distance)
        correction += bend
    return np.asarray(middle + correction)


@inlined
def _blend(first: float, second: float, third: float, fourth: float, share: float) -> float:
    """Return the uniform cubic B-spline of four coefficients, `share` of the way from the second to the third."""
    before = first - second
    after = third - second
    cubic = fourth - second - before - 3 * after
    return (
        second + (before + after + share * (3 * (after - before) + share * (3 * (before + after) + share * cubic))) / 6
    )


@inlined
def _along_row(coefficients: Array, row: int, left: int, share: float) -> float:
    return _blend(
        float(coefficients[row, left - 1]),
        float(coefficients[row, left]),
        float(coefficients[row, left + 1]),
        float(coefficients[row, left + 2]),
        share,
    )


@kernel
def _evaluate(coefficients: Array, rows: Array, columns: Array) -> Array:
    heights = np.empty(len(rows), np.float32)
    for index in range(len(rows)):
        row = min(max(rows[index] + _BORDER, _BORDER - 1), coefficients.shape[0] - _BORDER)
        column = min(max(columns[index] + _BORDER, _BORDER - 1), coefficients.shape[1] - _BORDER)
        top, left = int(row), int(column)
        heights[index] = _blend(
            _along_row(coefficients, top - 1, left, column - left),
            _along_row(coefficients, top, left, column - left),
            _along_row(coefficients, top + 1, left, column - left),
            _along_row(coefficients, top + 2, left, column - left),
            row - top,
        )
    return heights
