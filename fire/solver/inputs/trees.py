"""Which trees and other plants stand on which samples."""

from itertools import product

import numpy as np

from pyrelago.fire.solver.core.rasteriser import mark_trees
from pyrelago.fire.solver.core.records import CELL_TREE
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.surface import SEA_LEVEL_M
from pyrelago.world.vegetation.plants import CHUNK_M, UNPACKED_PLANT, unpack_chunk

NO_PLANT = -1
_MIN_CLIMBABLE_M = 1.0


def trees_in_block(conditions: FireConditions, rect: Rect) -> Array:
    """Return a `CELL_TREE` for each sample of a block."""
    trees = np.zeros((rect.shape[0], rect.shape[1] + 1), CELL_TREE)[:, :-1]  # strided, as the kernel is compiled for
    min_height_m = conditions.settings.tree_least_m
    spacing_m = float(conditions.island.grid.spacing_m)
    for plants in _plants_near(conditions.island, rect):
        mark_trees(plants, conditions.plant_traits, min_height_m, spacing_m, rect.top, rect.left, trees)
    return trees


def plants_in_block(conditions: FireConditions, rect: Rect) -> tuple[Array, Array]:
    """Return the plants whose nearest sample is in a block, chunk by chunk, with their rows and columns in it.

    Those in the sea are left out.
    """
    grid = conditions.island.grid
    plants = np.concatenate([np.zeros(0, UNPACKED_PLANT), *_plants_near(conditions.island, rect)])
    samples = np.floor(np.column_stack([plants["z"], plants["x"]]).astype(float) / grid.spacing_m + 0.5)
    cells = np.minimum(samples.astype(np.intp), np.subtract(grid.shape, 1)) - (rect.top, rect.left)
    kept = ((cells >= 0) & (cells < rect.shape)).all(1) & (plants["prototype"] < len(conditions.plant_traits))
    kept[kept] = conditions.island.height.view(rect)[tuple(cells[kept].T)] > SEA_LEVEL_M
    return plants[kept], cells[kept]


def climbable_plants(conditions: FireConditions, plants: Array, cells: Array, rect: Rect) -> Array:
    """Return, for each sample of a block, the index of the tallest plant there that flames can climb, or NO_PLANT.

    `plants` and `cells` are the result of `plants_in_block`.
    """
    height_m, combustibility = conditions.plant_traits[plants["prototype"]].T
    height_m = height_m * plants["scale"]
    kept = np.flatnonzero((height_m >= _MIN_CLIMBABLE_M) & (combustibility > 0))
    kept = kept[np.argsort(height_m[kept], kind="stable")]
    ranks = np.full(rect.shape, NO_PLANT)
    np.maximum.at(ranks, tuple(cells[kept].T), np.arange(len(kept)))
    return np.asarray(np.append(kept, NO_PLANT)[ranks], np.int32)


def _plants_near(island: Island, rect: Rect) -> list[Array]:
    top, left, bottom, right = (int(edge * island.grid.spacing_m // CHUNK_M) for edge in rect.grown(1))
    keys = product(range(top, bottom + 1), range(left, right + 1))
    return [unpack_chunk(key, chunk.read()) for key in keys if (chunk := island.plants.chunks.get(key))]
