"""Simplifying a mesh by Lindstrom's vertex clustering, which, unlike edge collapse, merges loose leaves."""

from dataclasses import replace

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.mesh.texture_baking import triangle_areas
from pyrelago.world.io.mesh.triangles import Mesh

_MAX_CELLS_PER_SIDE = 512
_SEARCH_STEPS = 8
_MEAN_WEIGHT = 0.02
"""How strongly a cluster's point is drawn to the mean of its corners, where its planes do not determine it."""


def simplify(mesh: Mesh, max_triangles: int, progress: Progress = no_progress) -> Mesh:
    """Return a mesh reduced to about `max_triangles` or fewer. Each remaining triangle keeps its own colours."""
    if len(mesh.corners) <= max_triangles:
        return mesh
    low = mesh.corners.min((0, 1))
    unit_corners = (mesh.corners - low) / (1.0001 * (mesh.corners.max((0, 1)) - low).max())
    coarse = 2.0
    fine = float(_MAX_CELLS_PER_SIDE)
    best = None
    for _ in track_progress(range(_SEARCH_STEPS), "Simplifying", progress):
        resolution = (coarse * fine) ** 0.5
        kept = _surviving_triangles(_cell_ids(unit_corners, resolution))
        if len(kept) <= max_triangles:
            coarse = resolution
            best = (resolution, kept) if len(kept) else best
        else:
            fine = resolution
    resolution, kept = best or (fine, _surviving_triangles(_cell_ids(unit_corners, fine)))
    if not len(kept):
        return mesh.select(np.argsort(-mesh.areas)[:max_triangles])
    clusters = np.unique(_cell_ids(unit_corners, resolution), return_inverse=True)[1].reshape(-1, 3)
    return replace(mesh.select(kept), corners=_cluster_points(mesh, clusters)[clusters[kept]].astype(np.float32))


def _cell_ids(unit_corners: Array, resolution: float) -> Array:
    """Return the id of the grid cell that holds each corner, with `resolution` cells along a side of the unit cube."""
    x, y, z = np.moveaxis((unit_corners * np.float32(resolution)).astype(np.int32), -1, 0)
    return np.asarray((x * _MAX_CELLS_PER_SIDE + y) * _MAX_CELLS_PER_SIDE + z)


def _surviving_triangles(cells: Array) -> Array:
    """Return the indices of the triangles to keep: one for each three distinct cells, in each winding."""
    spanning = np.flatnonzero((cells != np.roll(cells, 1, axis=1)).all(1))
    rotated = np.take_along_axis(cells[spanning], (cells[spanning].argmin(1)[:, None] + np.arange(3)) % 3, 1)
    a, b, c = rotated.astype(np.int64).T
    return np.asarray(spanning[np.sort(np.unique((a << 27 | b) * 0x9E3779B1 + c, return_index=True)[1])])


def _cluster_points(mesh: Mesh, clusters: Array) -> Array:
    """Return for each cluster the point nearest to the planes of its triangles, within the box of its corners."""
    normals = mesh.normals
    weights = triangle_areas(mesh.corners) + 1e-20
    corner_clusters = clusters.ravel()
    positions = mesh.corners.reshape(-1, 3)

    def weighted_sum(values: Array) -> Array:
        return np.bincount(corner_clusters, np.repeat(values * weights, 3))

    means = (
        np.column_stack([np.bincount(corner_clusters, axis) for axis in positions.T])
        / np.bincount(corner_clusters)[:, None]
    )
    offsets = (normals * mesh.corners[:, 0]).sum(1)
    regularisation = _MEAN_WEIGHT * weighted_sum(np.ones(len(normals)))[:, None]
    quadrics = np.stack([np.column_stack([weighted_sum(a * b) for b in normals.T]) for a in normals.T], 1)
    targets = np.column_stack([weighted_sum(axis * offsets) for axis in normals.T]) + regularisation * means
    points = np.linalg.solve(quadrics + regularisation[..., None] * np.eye(3), targets[..., None])[..., 0]
    order = np.argsort(corner_clusters, kind="stable")
    starts = np.searchsorted(corner_clusters[order], np.arange(len(means)))
    return np.asarray(
        points.clip(np.minimum.reduceat(positions[order], starts), np.maximum.reduceat(positions[order], starts))
    )
