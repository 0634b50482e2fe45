"""Which squares of terrain to draw, and how finely: the quadtree of CDLOD (Strugar, 2010)."""

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.layer import Layer

QUADS = 16
"""Along one side of a patch."""
_CHILDREN = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])


class PatchTree:
    """The lowest and highest point of every patch, at each level from the finest up."""

    def __init__(self, height: Layer) -> None:
        self._spacing_m = height.grid.spacing_m
        rows, columns = (-(-(side - 1) // QUADS) for side in height.grid.shape)
        bounds = np.empty((rows, columns, 2), np.float32)  # minus the lowest, and the highest
        for row in range(rows):
            strip = height.read(Rect(row * QUADS, 0, (row + 1) * QUADS + 1, columns * QUADS + 1))
            extremes = np.stack([-strip.min(0), strip.max(0)], axis=-1)
            bounds[row] = np.maximum(extremes[:-1].reshape(columns, QUADS, 2).max(1), extremes[QUADS::QUADS])
        bounds[[0, -1], :, 0] = bounds[:, [0, -1], 0] = -SEA_LEVEL_M  # the island's rim has a wall down to the sea
        self._levels = [bounds]
        while max(bounds.shape[:2]) > 1:
            bounds = np.pad(bounds, [(0, bounds.shape[0] % 2), (0, bounds.shape[1] % 2), (0, 0)], "edge")
            bounds = bounds.reshape(bounds.shape[0] // 2, 2, bounds.shape[1] // 2, 2, 2).max(axis=(1, 3))
            self._levels.append(bounds)

    def visible(self, eye: Array, lift_m: float, projection: Array, detail: float) -> Array:
        """Rows of (column, row, samples a quad), nearest first. `eye` is measured from the island's origin.

        A patch serves out to `detail` times its own width. Distances are taken over the map, with one height for the
        whole picture, so that neighbours never differ by more than a level however steep the ground.
        """
        planes = projection[3] + np.concatenate([projection[:2], -projection[:2]])
        keys, chosen = np.zeros((1, 2), np.int64), []
        for level, bounds in reversed(list(enumerate(self._levels))):
            keys = keys[(keys < bounds.shape[:2]).all(1)]
            width_m = (QUADS << level) * self._spacing_m
            depth, top = bounds[keys[:, 0], keys[:, 1]].T
            low = np.column_stack([keys[:, 1] * width_m, -depth, keys[:, 0] * width_m]) - eye
            high = np.column_stack([low[:, 0] + width_m, top - eye[1], low[:, 2] + width_m])
            reach = low @ planes[:, :3].clip(max=0).T + high @ planes[:, :3].clip(min=0).T
            seen = (reach >= 0).all(1) & (top > SEA_LEVEL_M)
            gap = np.maximum(np.maximum(low, -high), 0)
            distance_m = np.sqrt(gap[:, 0] ** 2 + gap[:, 2] ** 2 + lift_m**2)
            split = seen & (distance_m < detail * width_m / 2) & (level > 0)
            leaf = seen & ~split
            corners = keys[leaf, ::-1] * (QUADS << level)
            chosen.append(np.column_stack([corners, np.full(len(corners), 1 << level), distance_m[leaf]]))
            keys = (2 * keys[split, None] + _CHILDREN).reshape(-1, 2)
        patches = np.concatenate(chosen)
        return patches[patches[:, 3].argsort(), :3]


def patch_mesh() -> tuple[Array, Array]:
    """Vertices (column, row, 1 on the skirt) and triangles. The skirt hangs down only at the island's rim."""
    line = np.arange(-1, QUADS + 2)
    columns, rows = np.meshgrid(line, line)
    skirt = (np.minimum(columns, rows) < 0) | (np.maximum(columns, rows) > QUADS)
    vertices = np.dstack([columns.clip(0, QUADS), rows.clip(0, QUADS), skirt]).reshape(-1, 3)
    side = len(line)
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = corners + np.array([0, side, 1, 1, side, side + 1])
    return vertices.astype(np.float32), triangles.astype(np.uint16).ravel()
