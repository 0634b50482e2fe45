"""Far trees and their impostors, as the scripts in the add-on's forests folder read them."""

from typing import Any

import numpy as np

from pyrelago.streaming.models.plants import bake_impostors, plant_radius_m
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_PROTOTYPES
from pyrelago.world.io.mesh.triangles import Mesh

MIN_IMPOSTOR_HEIGHT_M = 2.4
"""A lower prototype has gone out of sight where impostors begin. The add-on's scenery/plants.gd has this too."""
_IMPOSTOR_PX = 32
_CELLS_M = 4, 8, 16, 32, 64, 128
"""Each cell of each size but the first has one tree that stands for it. A cell of the first keeps all its trees."""
_REACH_IN_CELLS = 144
"""A tree is drawn to between this many of its cells away and twice that. impostor.gdshader has this too."""
_CROWDING_CELL_M = 32
_TREES_A_ROW = 256
_TREE_FLOATS = 8


def impostor_data(mesh: Mesh, height_m: float) -> dict[str, Any]:
    """Return a plant's impostor, or nothing if it is too low for one.

    Its picture is RGBA8 with mipmaps. It has each view's colours, and to the right of those each view's normals.
    """
    if height_m < MIN_IMPOSTOR_HEIGHT_M:
        return {}
    levels = bake_impostors(mesh, height_m, _IMPOSTOR_PX, upward_bias=0.0)
    texels = np.concatenate([np.hstack(np.split(level, 2, axis=2)).ravel() for level in levels])
    return {"texels": texels, "radius_m": plant_radius_m(mesh), "is_plain": bool(mesh.is_plain)}


def forest_data(plants: Array, corner_m: Array, heights_m: Array) -> dict[str, Any]:
    """Return a region's trees in the order in which they come into sight, or nothing if it has none.

    `corner_m` is the x and z of the region's first sample, and `heights_m` is by prototype. The `texels` are pairs of
    RGBA halves, in whole rows: x, z, scale and prototype; and tint, reach, the spacing of the trees round it, and 0.
    """
    trees = plants[heights_m[plants["prototype"]] >= MIN_IMPOSTOR_HEIGHT_M]
    if not len(trees):
        return {}
    places = np.column_stack([trees["x"], trees["z"]]) - corner_m
    tree_heights_m = heights_m[trees["prototype"]] * trees["scale"]
    areas = tree_heights_m**2
    reaches_m = (_REACH_IN_CELLS * _largest_cells_m(places, areas, _chance(trees, 1)) * 2 ** _chance(trees, 2)).round()
    rows = np.zeros((-(-len(trees) // _TREES_A_ROW) * _TREES_A_ROW, _TREE_FLOATS), "<f2")
    tints = 17.3 * np.cos(trees["turn"]) * trees["scale"] % 1  # as plant.gdshader has it
    prototypes = trees["prototype"].astype(int) - MAX_PROTOTYPES // 2  # a half holds whole numbers only to 2,048
    columns = places, trees["scale"], prototypes, tints, reaches_m, _spacings_m(places, areas)
    rows[: len(trees), :-1] = np.column_stack(columns)[np.argsort(-reaches_m, kind="stable")]
    return {
        "texels": rows.view(np.uint8),
        "row_reaches_m": rows[::_TREES_A_ROW, 5].astype(np.float32),
        "prototypes": np.unique(trees["prototype"]).astype(np.int32),
        "tallest_m": float(tree_heights_m.max()),
    }


def _largest_cells_m(places: Array, areas: Array, chances: Array) -> Array:
    """Return the size of the largest cell that each tree stands for.

    A cell's tree is drawn by lot, weighted by area (Efraimidis and Spirakis), so a wood keeps its mix of species.
    """
    sizes_m = np.full(len(places), float(_CELLS_M[0]))
    winners = np.argsort(-np.log(chances) / areas, kind="stable")
    for size_m in _CELLS_M[1:]:
        winners = winners[np.sort(np.unique(_cells_of(places[winners], size_m), return_index=True)[1])]
        sizes_m[winners] = size_m
    return sizes_m


def _spacings_m(places: Array, areas: Array) -> Array:
    """Return how far apart the trees round each one are. Small ones count for less."""
    cells = _cells_of(places, _CROWDING_CELL_M)
    effective_counts = np.bincount(cells, areas)[cells] ** 2 / np.bincount(cells, areas**2)[cells]
    return np.asarray(_CROWDING_CELL_M / np.sqrt(effective_counts))


def _cells_of(places: Array, size_m: float) -> Array:
    columns, rows = (np.maximum(places, 0) // size_m).astype(np.intp).T
    return np.asarray(rows * (columns.max() + 1) + columns)


def _chance(trees: Array, stream: int) -> Array:
    """Return a number between 0 and 1 for each tree, which depends only on its place."""
    mixed = trees["x"].view("<u4").astype(np.uint64) << 32 | trees["z"].view("<u4")
    for _ in range(1 + stream):
        mixed = (mixed ^ mixed >> 31) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(((mixed >> 40) + 0.5) / 2**24)
