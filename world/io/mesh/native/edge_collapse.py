"""Quadric edge collapse with fast-simplification."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray


def collapse_edges(
    points: NDArray[Any], faces: NDArray[Any], max_triangles: int, tolerance: float
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the corners of the triangles that remain, in their old order, and the pairs of merged vertices.

    It stops at `max_triangles`, or when every other collapse would move the surface by more than `tolerance`.
    """
    import fast_simplification

    aggressiveness = math.log(tolerance**2 / 1e-9, 102)  # its last pass allows a squared error of 1e-9 × 102 ^ this
    points, faces, collapses = fast_simplification.simplify(
        points, faces, target_count=max_triangles, agg=aggressiveness, return_collapses=True
    )
    return points[faces], np.asarray(collapses, np.int64).reshape(-1, 2)
