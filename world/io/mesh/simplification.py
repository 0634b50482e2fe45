"""Fewer triangles for a shape, by Lindstrom's vertex clustering. Unlike edge collapse, it merges loose leaves."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.mesh.texture_baking import triangle_areas
from pyrelago.world.io.mesh.triangles import Mesh

_MAX_CELLS_PER_SIDE = 512
_SEARCH_STEPS = 8
_MEAN_WEIGHT = 0.02
"""How strongly a cluster's point is drawn to the mean of its corners, where its planes do not settle it."""


def simplify(mesh: Mesh, most: int, progress: Progress = no_progress) -> Mesh:
    """With about this many triangles or fewer. Each one that is left keeps its own colours."""
    if len(mesh.corners) <= most:
        return mesh
    low = mesh.corners.min((0, 1))
    shares = (mesh.corners - low) / (1.0001 * (mesh.corners.max((0, 1)) - low).max())
    coarse = 2.0
    fine = float(_MAX_CELLS_PER_SIDE)
    best = None
    for _ in track_progress(range(_SEARCH_STEPS), "Simplifying", progress):
        cells = _cells(shares, side := (coarse * fine) ** 0.5)
        if len(kept := _surviving_triangles(cells)) <= most:
            coarse = side
            best = (side, kept) if len(kept) else best
        else:
            fine = side
    side, kept = best or (fine, _surviving_triangles(_cells(shares, fine)))
    if not len(kept):
        return Mesh(*(array[np.argsort(-triangle_areas(mesh.corners))[:most]] for array in mesh))
    clusters = np.unique(_cells(shares, side), return_inverse=True)[1].reshape(-1, 3)
    return Mesh(
        _cluster_points(mesh, clusters)[clusters[kept]].astype(np.float32), mesh.colours[kept], mesh.leafy[kept]
    )


def _cells(shares: Array, side: float) -> Array:
    x, y, z = np.moveaxis((shares * np.float32(side)).astype(np.int32), -1, 0)
    return np.asarray((x * _MAX_CELLS_PER_SIDE + y) * _MAX_CELLS_PER_SIDE + z)


def _surviving_triangles(cells: Array) -> Array:
    """One of the triangles that join each three cells, for each of its two sides."""
    spanning = np.flatnonzero((cells != np.roll(cells, 1, axis=1)).all(1))
    turned = np.take_along_axis(cells[spanning], (cells[spanning].argmin(1)[:, None] + np.arange(3)) % 3, 1)
    a, b, c = turned.astype(np.int64).T
    return np.asarray(spanning[np.sort(np.unique((a << 27 | b) * 0x9E3779B1 + c, return_index=True)[1])])


def _cluster_points(mesh: Mesh, clusters: Array) -> Array:
    """For each cluster, the point nearest to the planes of its triangles, within the box of its corners."""
    normals = mesh.normals
    weights = triangle_areas(mesh.corners) + 1e-20
    flat = clusters.ravel()
    places = mesh.corners.reshape(-1, 3)

    def total(values: Array) -> Array:
        return np.bincount(flat, np.repeat(values * weights, 3))

    means = np.column_stack([np.bincount(flat, axis) for axis in places.T]) / np.bincount(flat)[:, None]
    offsets = (normals * mesh.corners[:, 0]).sum(1)
    slack = _MEAN_WEIGHT * total(np.ones(len(normals)))[:, None]
    planes = np.stack([np.column_stack([total(a * b) for b in normals.T]) for a in normals.T], 1)
    pulls = np.column_stack([total(axis * offsets) for axis in normals.T]) + slack * means
    points = np.linalg.solve(planes + slack[..., None] * np.eye(3), pulls[..., None])[..., 0]
    order = np.argsort(flat, kind="stable")
    starts = np.searchsorted(flat[order], np.arange(len(means)))
    return np.asarray(
        points.clip(np.minimum.reduceat(places[order], starts), np.maximum.reduceat(places[order], starts))
    )
