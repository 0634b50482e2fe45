"""Cutting polygons into triangles: convex ones as fans, and the others with mapbox-earcut."""

from collections.abc import Callable

import mapbox_earcut
import numpy as np

from pyrelago.world.core.arrays import Array


def triangulate(faces: Array, positions: Array, poll: Callable[[], None]) -> tuple[Array, Array]:
    """Return the three corners of each triangle, wound as its polygon is, and the index of that polygon.

    `faces` has each polygon's first corner and its number of corners. `poll` is called all the while.
    """
    triangles = [np.empty((0, 3), np.int64)]
    owners = [np.empty(0, np.int64)]
    for size in np.unique(faces[faces[:, 1] >= 3, 1]).tolist():
        poll()
        polygons = np.flatnonzero(faces[:, 1] == size)
        corners = faces[polygons, :1] + np.arange(size)
        is_concave = _is_concave(positions[corners]) if size > 3 else np.zeros(len(polygons), bool)
        fan: Array = np.arange(size - 2)[:, None] * (0, 1, 1) + (0, 1, 2)
        triangles.append(corners[~is_concave][:, fan].reshape(-1, 3))
        owners.append(polygons[~is_concave].repeat(size - 2))
        for polygon, own in zip(polygons[is_concave], corners[is_concave], strict=True):
            poll()
            triangles.append(own[_clip_ears(positions[own].astype(float))])
            owners.append(np.full(len(triangles[-1]), polygon))
    polygon_of = np.concatenate(owners)
    order = np.argsort(polygon_of, kind="stable")
    return np.concatenate(triangles)[order], polygon_of[order]


def _normals(polygons: Array) -> Array:
    """Return each polygon's normal by Newell's method, with a length of twice its area."""
    spokes = polygons - polygons[..., :1, :]
    return np.asarray(np.cross(spokes[..., :-1, :], spokes[..., 1:, :]).sum(-2))


def _is_concave(polygons: Array) -> Array:
    edges = np.roll(polygons, -1, 1) - polygons
    turns = (np.cross(edges, np.roll(edges, -1, 1)) * _normals(polygons)[:, None]).sum(2)
    has_repeats = (abs(edges).max(2) == 0).any(1)  # a corner that is there twice hides its turn
    return np.asarray(((turns < 0).any(1) | has_repeats) & np.isfinite(turns).all(1))


def _clip_ears(points: Array) -> Array:
    normal = _normals(points)
    axis = abs(normal).argmax()
    flat = np.ascontiguousarray(points[:, [(axis + 1) % 3, (axis + 2) % 3]])
    triangles = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    return triangles if _normals(points[triangles]).sum(0) @ normal >= 0 else triangles[:, ::-1]
