"""Finding which of a mesh's vertices are joined by edges."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import unique_rows

_WELD_STEPS = 2**18
"""Corners are one vertex if they agree to one part in this many of the mesh's size."""


def welded_faces(corners: Array) -> tuple[Array, Array]:
    """Return a corner for each of a mesh's positions, and each triangle's three positions, across any seams."""
    points = corners.reshape(-1, 3)
    low = points.min(0)
    steps = np.rint((points - low) * (_WELD_STEPS / max(float((points.max(0) - low).max()), 1e-12)))
    firsts, vertices = unique_rows(steps.astype(np.int32))
    return firsts, vertices.reshape(-1, 3)


def connected_labels(count: int, edges: Array) -> Array:
    """Return, for each of `count` vertices, the lowest vertex to which some pairs of vertices connect it."""
    labels = np.arange(count)
    while len(edges := edges[edges[:, 0] != edges[:, 1]]):
        np.minimum.at(labels, np.maximum(*edges.T), np.minimum(*edges.T))
        while (labels != (above := labels[labels])).any():
            labels = above
        edges = labels[edges]
    return labels


def edges_of(faces: Array) -> Array:
    """Return the three edges of each triangle, as rows of two vertices."""
    return np.asarray(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
