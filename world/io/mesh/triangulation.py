"""Cutting a mesh's polygons into triangles."""

from itertools import pairwise

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, track_progress

_MAX_EAR_CLIPPED_CORNERS = 256


def triangulate(sizes: Array, positions: Array, progress: Progress) -> Array:
    """Return three corner indices for each triangle, given the polygons' sizes and all their corners' positions."""
    first_corners = np.cumsum(sizes) - sizes
    owners = np.repeat(np.arange(len(sizes)), sizes - 2)
    first_triangles = np.cumsum(sizes - 2) - (sizes - 2)
    steps = np.arange(len(owners)) - first_triangles[owners]
    triangles = first_corners[owners, None] + np.c_[0 * steps, steps + 1, steps + 2]
    triangle_normals = np.cross(
        positions[triangles[:, 1]] - positions[triangles[:, 0]], positions[triangles[:, 2]] - positions[triangles[:, 0]]
    )
    normals = np.add.reduceat(triangle_normals, first_triangles)
    folded = np.unique(owners[(triangle_normals * normals[owners]).sum(1) < 0])  # a fan folds over in a concave polygon
    for polygon in track_progress(
        folded[sizes[folded] <= _MAX_EAR_CLIPPED_CORNERS].tolist(), "Cutting polygons", progress
    ):
        ring = positions[first_corners[polygon] : first_corners[polygon] + sizes[polygon]]
        triangles[first_triangles[polygon] : first_triangles[polygon] + sizes[polygon] - 2] = first_corners[
            polygon
        ] + _clip_ears(ring, normals[polygon])
    return np.asarray(triangles)


def _clip_ears(ring: Array, normal: Array) -> Array:
    """Triangulate a polygon by ear clipping, in the axis plane that it faces most.

    The points are complex numbers in that plane. What is left of a self-intersecting polygon becomes a fan.
    """
    axis = int(abs(normal).argmax())
    points = ring[:, (axis + 1) % 3] + 1j * ring[:, (axis + 2) % 3] * np.sign(normal[axis])
    remaining = list(range(len(ring)))
    ears = []

    def is_ear(corner: int) -> bool:
        a, b, c = (points[remaining[(corner + step) % len(remaining)]] for step in (-1, 0, 1))
        others = points[remaining][~np.isin(points[remaining], (a, b, c))]
        sides = [((end - start).conjugate() * (others - start)).imag >= 0 for start, end in ((a, b), (b, c), (c, a))]
        return bool(((b - a).conjugate() * (c - b)).imag > 0 and not np.all(sides, 0).any())

    corner = 0
    for _ in range(6 * len(ring)):
        if len(remaining) > 3 and is_ear(corner := (corner + 1) % len(remaining)):
            ears.append([remaining[(corner + step) % len(remaining)] for step in (-1, 0, 1)])
            del remaining[corner]
    return np.array([*ears, *([remaining[0], *pair] for pair in pairwise(remaining[1:]))])
