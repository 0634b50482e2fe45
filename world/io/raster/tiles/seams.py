"""Comparing the edges of neighbouring tiles, to infer which way their rows run and how far they overlap."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pyrelago.world.core.arrays import Array

_MAX_OVERLAP = 64
_SHARED_EDGE_TOLERANCE = 0.3
"""Edges are shared if they differ by less than this share of the step between neighbouring samples."""
_SMOOTHNESS_RATIO = 4.0
"""The rows of tiles are in the wrong order if they meet this many times better when reversed."""

Seams = Sequence[tuple[Array, Array]]
"""Pairs of neighbouring tiles' values, each pair transposed if need be so that a last row meets a first row."""


def all_seams(grid: list[list[Array]]) -> Seams:
    """Return the seams between all neighbours in a grid of tiles, which is given as rows from the north."""
    column_seams = (pair for row in grid for pair in pairwise(tile.swapaxes(0, 1) for tile in row))
    return [*_row_seams(grid), *column_seams]


def is_upside_down(grid: list[list[Array]]) -> bool:
    """Return whether a grid of tiles would meet far better with its rows in the reverse order."""
    return _SMOOTHNESS_RATIO * _mismatch(_row_seams(grid[::-1])) < _mismatch(_row_seams(grid))


def infer_overlap(seams: Seams) -> int:
    """Return the number of rows or columns that neighbouring tiles appear to have in common."""
    within = _step_within(seams)
    across = _step_across(seams)
    if within == across == 0:  # the values cannot tell, but tiles that share edges have sides of 2ⁿ + 1 or the like
        return len(seams[0][0]) % 2
    return _exact_overlap(seams) or int(across < _SHARED_EDGE_TOLERANCE * within)


def _row_seams(grid: list[list[Array]]) -> Seams:
    return [pair for upper, lower in pairwise(grid) for pair in zip(upper, lower, strict=True)]


def _mismatch(seams: Seams) -> float:
    """Return how badly tiles meet. The step within them is added, so that two good joins score much the same."""
    return 0.0 if _exact_overlap(seams) else _step_within(seams) + _step_across(seams)


def _exact_overlap(seams: Seams) -> int:
    """Return the number of rows that are identical in every pair, or 0 if none are or the ground there is level."""
    if _step_within(seams) == 0:
        return 0
    heights = [len(tile) for seam in seams for tile in seam]
    for rows in range(1, min(_MAX_OVERLAP, max(heights) // 2, *heights) + 1):
        if all(np.array_equal(upper[-rows:], lower[:rows], equal_nan=True) for upper, lower in seams):
            return rows
    return 0


def _step_across(seams: Seams) -> float:
    """Return the total difference between the rows that meet at the seams."""
    return sum(_difference(upper[-1], lower[0]) for upper, lower in seams)


def _step_within(seams: Seams) -> float:
    """Return the total difference between a tile's own two rows beside a seam, averaged over the seam's two sides."""
    steps = (_difference(upper[-1], upper[-2:][0]) + _difference(lower[0], lower[:2][-1]) for upper, lower in seams)
    return sum(steps) / 2


def _difference(first: Array, second: Array) -> float:
    """Return the sum of the absolute differences between two rows, leaving out voids."""
    with np.errstate(all="ignore"):
        differences = np.abs(first.astype(np.float64) - second)
    return float(differences[differences < 1e12].sum())
