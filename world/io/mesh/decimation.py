"""Reducing a surface by edge collapse, with its attributes carried along and its seams kept apart."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.native.child_process import call_in_child
from pyrelago.world.io.mesh.native.edge_collapse import collapse_edges
from pyrelago.world.io.mesh.topology import connected_labels, edges_of, welded_faces
from pyrelago.world.io.mesh.triangles import Mesh, unique_rows

_TOLERANCES = 0.02, 0.06, 0.2, 0.6, 3.0
"""The errors that are allowed in turn until the budget is met, as shares of the mesh's size."""
_SLIVER_RATIO = 0.09
"""The library makes no triangle whose shortest edge is under about half this share of its longest."""
_SLIVER_ROUNDS = 6
_FLAT_COSINE = 0.9999


def decimate(mesh: Mesh, max_triangles: int, poll: Callable[[], None]) -> Mesh:
    """Return a mesh of at most `max_triangles`. If no more edges will collapse, its smallest triangles are dropped."""
    for tolerance in _TOLERANCES:
        for step in (_Surface.collapsed, *[_Surface.without_slivers] * _SLIVER_ROUNDS):
            if len(mesh.corners) <= max_triangles:
                return mesh
            reduced = step(_Surface(mesh, poll), max_triangles, tolerance)
            if 0 < len(reduced.corners) < len(mesh.corners):
                mesh = reduced
            elif step is _Surface.without_slivers:
                break
    return mesh.select(np.sort(np.argsort(-mesh.areas, kind="stable")[:max_triangles]))


class _Surface:
    """A mesh's triangles that have any area, joined across its seams, in a unit box."""

    def __init__(self, mesh: Mesh, poll: Callable[[], None]) -> None:
        poll()
        firsts, faces = welded_faces(mesh.corners)
        points = mesh.corners.reshape(-1, 3)[firsts].astype(float)
        poll()
        is_sound = _has_three_vertices(faces) & (mesh.areas > 0)
        poll()
        self._poll = poll
        self._mesh = mesh.select(is_sound)
        self._faces = faces[is_sound]
        self._low = points.min(0)
        self._high = points.max(0)
        self._size = max((self._high - self._low).max(), 1e-12)
        self._points = (points - self._low) / self._size

    def collapsed(self, max_triangles: int, tolerance: float) -> Mesh:
        """Return the mesh with the edges collapsed that cost least by their quadric error."""
        if len(self._faces) <= max_triangles:
            return self._mesh
        points, faces = self._with_skirts()
        corners, merged = call_in_child(self._poll, collapse_edges, points, faces, max_triangles, tolerance)
        clusters = connected_labels(len(points), merged)
        remaining = clusters[faces][_has_three_vertices(clusters[faces])]
        points[remaining] = corners
        return self._merged(clusters, points[clusters])

    def without_slivers(self, max_triangles: int, tolerance: float) -> Mesh:
        """Return the mesh with some short edges of its slivers collapsed, as a trunk or a post needs."""
        edges = edges_of(self._faces)
        lengths = np.linalg.norm(np.subtract(*self._points[edges.T]), axis=1)
        longest = lengths.reshape(-1, 3).max(1).repeat(3)
        short = np.flatnonzero(lengths < np.minimum(tolerance / 4, _SLIVER_RATIO * longest))
        edges = edges[short[np.argsort(lengths[short], kind="stable")]]
        ranks = np.arange(len(edges))[:, None]
        shortest = np.full(len(self._points), len(edges))
        np.minimum.at(shortest, edges, ranks)
        edges = edges[(shortest[edges] == ranks).all(1)][: max(len(self._faces) - max_triangles + 1, 0) // 2]
        if not len(edges):
            return self._mesh
        moved = self._points.copy()
        moved[edges] = moved[edges].mean(1, keepdims=True)
        return self._merged(connected_labels(len(moved), edges), moved)

    def _wedges(self, *attributes: Array) -> tuple[Array, Array]:
        """Return a corner for each vertex on each side of the seams in some attributes, and the faces over those."""
        self._poll()
        columns = (values.reshape(self._faces.size, -1) for values in attributes)
        materials = self._mesh.triangle_materials.repeat(3)
        firsts, wedges = unique_rows(self._faces.astype(np.int32).ravel(), materials, *columns)
        self._poll()
        return firsts, wedges.reshape(-1, 3)

    def _with_skirts(self) -> tuple[Array, Array]:
        """Return the points and faces, with a triangle at right angles to each seam, open edge and fold.

        The library puts no cost on moving an edge within its own plane, so a flat wall or a painted beam would be the
        first to go. The skirts collapse at once, and leave their planes in the error of their edges' vertices.
        """
        normals = self._mesh.normals
        edges = edges_of(self._faces)
        _, wedges = self._wedges(self._mesh.corner_uv, self._mesh.colours)
        firsts, which = unique_rows(np.sort(edges_of(wedges), axis=1))
        self._poll()
        sums = np.column_stack([np.bincount(which, axis.repeat(3)) for axis in normals.T])
        counts = np.bincount(which)
        held = firsts[(counts == 1) | ((counts == 2) & (np.linalg.norm(sums, axis=1) < 0.1))]
        held = held[unique_rows(np.sort(edges[held], axis=1))[0]]
        start, end = self._points[edges[held].T]
        tips = (start + end) / 2 + normals[held // 3] * np.linalg.norm(end - start, axis=1, keepdims=True) / 2
        skirts = np.column_stack([edges[held, ::-1], len(self._points) + np.arange(len(held))])
        return np.concatenate([self._points, tips]), np.concatenate([self._faces, skirts]).astype(np.int32)

    def _merged(self, clusters: Array, moved: Array) -> Mesh:
        """Return the triangles that remain when each vertex has joined its cluster, and has been moved."""
        kept = np.flatnonzero(_has_three_vertices(clusters[self._faces]))
        old = self._mesh.select(kept)
        if not len(kept):
            return old
        corners = (moved[self._faces[kept]] * self._size + self._low).clip(self._low, self._high)
        colours, uv, normals = (
            None if values is None else self._carried(values, clusters, moved, kept)
            for values in (self._mesh.colours, self._mesh.uv, self._mesh.smooth_normals)
        )
        assert colours is not None
        new = replace(old, corners=corners.astype(np.float32), colours=colours, uv=uv, smooth_normals=normals)
        if normals is not None:
            normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-12)
            was_flat = (old.corner_normals @ old.normals[..., None]).min((1, 2)) > _FLAT_COSINE
            is_flat = was_flat & (np.ptp(normals, axis=1).max(1) < 1e-3) & (new.areas > 0)
            normals[is_flat] = new.normals[is_flat, None]
        return new

    def _carried(self, values: Array, clusters: Array, moved: Array, kept: Array) -> Array:
        """Return an attribute at the new corners of the kept triangles, from the old surface nearest to each.

        Only vertices that were merged with the corner's own, on its side of any seam, have a say, and their range is
        never left. So a texture runs on over a smooth surface, and a face in an atlas never reaches another's cell.
        """
        if (values == values[0, 0]).all():
            return np.array(values[kept])
        firsts, wedges = self._wedges(values)
        ends = clusters[edges_of(self._faces)]
        patches = connected_labels(len(firsts), edges_of(wedges)[ends[:, 0] == ends[:, 1]])
        self._poll()
        vertices = self._faces.ravel()[firsts]
        order = np.lexsort((np.linalg.norm(self._points[vertices] - moved[vertices], axis=1), patches))
        _, starts, places = np.unique(patches[order], return_index=True, return_inverse=True)
        wanted, uses = np.unique(places[np.argsort(order)][wedges[kept]], return_inverse=True)
        nearest = order[starts[wanted]]
        triangles = firsts[nearest] // 3
        weights = _barycentric(self._points[self._faces[triangles]], moved[vertices[nearest]])
        rows = values.reshape(self._faces.size, -1)[firsts[order]]
        low = np.minimum.reduceat(rows, starts)[wanted]
        high = np.maximum.reduceat(rows, starts)[wanted]
        estimates = (weights[..., None] * values[triangles]).sum(1).clip(low, high)
        return np.asarray(estimates[uses.reshape(-1, 3)], np.float32)


def _has_three_vertices(faces: Array) -> Array:
    return np.asarray((faces != np.roll(faces, 1, axis=1)).all(1))


def _barycentric(triangles: Array, points: Array) -> Array:
    """Return the weights of each triangle's corners that give the nearest place in its plane to its point."""
    spokes = triangles - points[:, None]
    crosses = np.cross(np.roll(spokes, -1, 1), np.roll(spokes, -2, 1))
    areas = (crosses * crosses.sum(1, keepdims=True)).sum(2)
    return np.asarray(areas / np.maximum(areas.sum(1, keepdims=True), 1e-300))
