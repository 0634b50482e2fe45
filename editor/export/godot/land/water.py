"""The surfaces of rivers and lakes, near and far, as the add-on's scenery/water.gd reads them."""

import math
from typing import Any

import numpy as np

from pyrelago.editor.export.common.water import region_water_mesh, water_keys, without_unused_vertices
from pyrelago.editor.export.godot.encoding import PackedVectors, Vector2i
from pyrelago.world.core.arrays import Array, grid_triangles, sample_bilinear
from pyrelago.world.core.grid import TileKey
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.terrain.water_mesh import WaterMesh, water_mesh

_FAR_QUADS = 48
"""How many quads lie along a far region's side, here and in scenery/terrain.gd."""
_RINGS = 2
"""How many of those past a region's border are looked at."""
_ABOVE_FAR_GROUND_M = 0.4
_MAX_LIFT_M = 3.0
"""Far ground is too coarse to have a river's bed, so far water is lifted over it by up to this."""


def near_water_data(island: Island, key: TileKey) -> dict[str, Any]:
    """Return the mesh of one region's water, which is empty if it has none."""
    return {"water_mesh": _mesh_data(region_water_mesh(island, key))}


def far_water_data(island: Island) -> dict[Vector2i, dict[str, Any]]:
    """Return a coarse mesh for each region that has water."""
    if not island.water.regions:
        return {}
    ground = layer_overview(island.height)
    meshes = {Vector2i(*key[::-1]): _mesh_data(_far_mesh(island, key, ground)) for key in water_keys(island)}
    return {key: mesh for key, mesh in meshes.items() if mesh}


def _far_mesh(island: Island, key: TileKey, overview_heights: Array) -> WaterMesh:
    """Return a region's water with the triangles of its far ground, whose vertices are moved to some of the water's."""
    grid = island.grid
    rect = grid.region_rect(key)
    step = grid.region_side / _FAR_QUADS
    fine = water_mesh(island.water, island.height, rect.grown(_RINGS * math.ceil(step)), island.holes)
    if not len(fine.triangles):
        return fine
    places = (fine.positions[:, ::-2].astype(float) / grid.spacing_m - rect[:2]) / step
    chosen, is_wet = _cluster_vertices(places, fine.depths_m)
    triangles = grid_triangles(_FAR_QUADS + 1, _FAR_QUADS + 1)
    triangles = triangles[is_wet[triangles].any(1)]

    nodes = np.indices((_FAR_QUADS + 1,) * 2).reshape(2, -1).T
    is_on_border = (nodes % _FAR_QUADS == 0) & is_wet[:, None]  # there it must meet the next region's fine mesh
    places = np.where(is_on_border, nodes, places[chosen])
    last = np.subtract(grid.shape, 1)
    rows, columns = np.minimum(places * step + rect[:2], last).T

    lines = (
        np.minimum(np.arange(-_RINGS, _FAR_QUADS + 1 + _RINGS)[:, None] * step + rect[:2], last) / grid.overview_step
    )
    far_ground = sample_bilinear(overview_heights, lines[:, :1], lines[:, 1])
    ground_m = sample_bilinear(far_ground, *(places.T + _RINGS))
    levels_m = fine.positions[chosen, 1]
    lifted_m = np.clip(ground_m + _ABOVE_FAR_GROUND_M, levels_m, levels_m + _MAX_LIFT_M)
    positions = np.column_stack([columns * grid.spacing_m, lifted_m, rows * grid.spacing_m])
    return without_unused_vertices(WaterMesh(positions, fine.depths_m[chosen], fine.flows_m_s[chosen], triangles))


def _cluster_vertices(places: Array, depths_m: Array) -> tuple[Array, Array]:
    """Return the fine vertex that stands for each node of the far grid, and whether that node has water.

    A node takes the deepest of the vertices that are nearest to it, which keeps a river whole. One with no water takes
    the nearest vertex, which is on the shore. `places` are the vertices' rows and columns in the far grid.
    """
    side = _FAR_QUADS + 1
    chosen = np.zeros(side * side, np.intp)
    is_wet = np.zeros(side * side, bool)

    def choose(vertices: Array, nodes: Array, costs: Array) -> Array:
        numbers = nodes[:, 0] * side + nodes[:, 1]
        is_free = ((nodes >= 0) & (nodes < side)).all(1) & ~is_wet.take(numbers, mode="clip")
        vertices, nodes, numbers = vertices[is_free], nodes[is_free], numbers[is_free]
        distances = np.hypot(*(places[vertices] - nodes).T).round(4)
        order = np.lexsort((vertices, distances, costs[vertices]))
        found, firsts = np.unique(numbers[order], return_index=True)
        chosen[found] = vertices[order[firsts]]
        return found

    nearest = np.floor(places + 0.5001).astype(np.intp)  # neighbouring regions must break a tie alike
    wet = np.flatnonzero(depths_m > 0)
    is_wet[choose(wet, nearest[wet], -depths_m)] = True
    around = nearest[:, None] + np.indices((3, 3)).reshape(2, -1).T - 1
    choose(np.arange(len(places)).repeat(9), around.reshape(-1, 2), np.zeros(len(places)))
    return chosen, is_wet


def _mesh_data(mesh: WaterMesh) -> dict[str, Any]:
    count = len(mesh.positions)
    if not count:
        return {}
    return {
        "vertices": PackedVectors(mesh.positions),
        "normals": PackedVectors(np.tile([0, 1, 0], (count, 1))),
        "tangents": np.tile(np.array([1, 0, 0, 1], np.float32), count),
        "uv": PackedVectors(mesh.positions[:, ::2]),
        "flows": PackedVectors(mesh.flows_m_s),
        "depths": mesh.depths_m.astype(np.float32),
        "indices": mesh.triangles[:, ::-1].astype(np.int32),  # Godot's fronts are clockwise
    }
