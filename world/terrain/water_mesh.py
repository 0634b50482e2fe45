"""The surface of rivers and lakes as a mesh, with the water's depth and flow at each vertex."""

from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer
from pyrelago.world.terrain.surface import SEA_LEVEL_M

MAX_FLOW_M_S = 6.0
_FLOW_M_S = 16.0
"""Water runs at this times the root of its slope, as in Chézy's formula."""


class WaterMesh(NamedTuple):
    """A piece of the water's surface. It runs on under the shore, so the ground cuts its edge."""

    positions: Array
    """Metres east, up and south of the island's origin."""
    depths_m: Array
    """Below 0 under the shore."""
    flows_m_s: Array
    """East and south. A lake's is 0."""
    triangles: Array
    """Anticlockwise from above. A block with no water has none."""


def water_mesh(water: Layer, height: Layer, rect: Rect, holes: Layer | None = None) -> WaterMesh:
    """Return the surface over the cells whose north-west samples are in a block. Neighbouring blocks' meshes meet."""
    grid = water.grid
    corners = Rect(rect.top, rect.left, rect.bottom + 1, rect.right + 1).clipped(grid.rect)
    if not any(key in water.regions for key in grid.regions_in(corners)):
        nothing = np.zeros((0, 3), np.float32)
        return WaterMesh(nothing, nothing[:, 0], nothing[:, :2], nothing.astype(np.uint32))
    given = water.read(corners.grown(1))
    ground = height.read(corners)
    is_wet = given[1:-1, 1:-1] > np.maximum(ground, SEA_LEVEL_M)
    if holes is not None:
        is_wet &= ~holes.read(corners)
    cell_rows, cell_columns = (is_wet[:-1, :-1] | is_wet[:-1, 1:] | is_wet[1:, :-1] | is_wet[1:, 1:]).nonzero()
    width = corners.shape[1]
    indices = (cell_rows * width + cell_columns)[:, None] + np.array([0, width, 1, 1, width, width + 1])
    samples, triangles = np.unique(indices, return_inverse=True)
    rows, columns = np.divmod(samples, width)
    levels = surface_levels(given, ground, rows, columns)
    east_m, south_m = (columns + corners.left) * grid.spacing_m, (rows + corners.top) * grid.spacing_m
    return WaterMesh(
        np.column_stack([east_m, levels, south_m]).astype(np.float32),
        (levels - ground[rows, columns]).astype(np.float32),
        surface_flows(given, rows, columns, grid.spacing_m).astype(np.float32),
        triangles.reshape(-1, 3).astype(np.uint32),
    )


def surface_levels(given: Array, ground: Array, rows: Array, columns: Array) -> Array:
    """Return the surface's height at some samples of a block. `given` is its water, with a margin of one sample.

    Where no level is given, the surface comes down to the ground or the sea, so that it never ends in the air.
    """
    own = given[rows + 1, columns + 1]
    around = np.max([given[rows + down, columns + across] for down in range(3) for across in range(3)], axis=0)
    return np.asarray(np.where(own > 0, own, np.minimum(around, np.maximum(ground[rows, columns], SEA_LEVEL_M))))


def surface_flows(given: Array, rows: Array, columns: Array, spacing_m: float) -> Array:
    """Return the water's velocity east and south at some samples of a block, which is down its surface's slope."""
    own = given[rows + 1, columns + 1]
    falls = []
    for down, across in ((0, 1), (1, 0)):
        before, after = given[rows + 1 - down, columns + 1 - across], given[rows + 1 + down, columns + 1 + across]
        span_m = np.maximum((before > 0).astype(int) + (after > 0), 1) * spacing_m
        falls.append((np.where(before > 0, before, own) - np.where(after > 0, after, own)) / span_m * (own > 0))
    slopes = np.maximum(np.hypot(*falls), 1e-12)
    speeds_m_s = np.minimum(_FLOW_M_S * np.sqrt(slopes), MAX_FLOW_M_S)
    return np.asarray(np.column_stack(falls) * (speeds_m_s / slopes)[:, None])
