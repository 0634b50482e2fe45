"""The outline of a line that rings some things."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.model.world import World
from pyrelago.world.objects.lines import LinePoint
from pyrelago.world.objects.poses import EAST, SOUTH, corner_offsets, pose_rows

_MARGIN_M = 4.0
_MIN_CUT_M = 6.0
"""A corner is cut off only if that makes a side this long."""


def ring_points(world: World, items: ItemSet) -> list[LinePoint]:
    """Return the corners of the smallest rectangle that clears some things, with its empty corners cut off.

    They run anticlockwise on the map, so that the pieces face outward.
    """
    footprint = _footprint(world, items)
    turns = np.radians(np.arange(90))
    turn = min(turns, key=lambda turn: np.prod(np.ptp(footprint @ _normals(turn, 4)[:2].T, axis=0) + 2 * _MARGIN_M))
    normals = _normals(turn, 8)
    reaches_m = (footprint @ normals.T).max(0) + _MARGIN_M
    octagon = _corners(normals, reaches_m)
    sides_m = np.hypot(*(octagon - np.roll(octagon, 1, axis=0)).T)
    kept = (np.arange(8) % 2 == 0) | (sides_m >= _MIN_CUT_M)
    extent_m = world.island_with_id(items.island_id).grid.extent_m
    corners = _corners(normals[kept], reaches_m[kept]).round(2).clip(0, extent_m)
    return list(dict.fromkeys((east_m, south_m) for east_m, south_m in corners.tolist()))


def _footprint(world: World, items: ItemSet) -> Array:
    """Return the things' positions and the corners of their objects, as rows of east and south."""
    island = world.island_with_id(items.island_id)
    placements = [island.objects.by_name[name] for name in items.placement_names(island)]
    if not placements:
        return items.positions(world)
    corners = corner_offsets(placements, world.prefabs)[..., ::2] + pose_rows(placements)[:, None, [EAST, SOUTH]]
    return np.vstack([items.positions(world), corners.reshape(-1, 2)])


def _normals(turn: float, count: int) -> Array:
    """Return the outward directions of a regular polygon's sides, anticlockwise on the map."""
    angles = turn - np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _corners(normals: Array, reaches_m: Array) -> Array:
    """Return where each side meets the next. A side is the points that are its reach along its normal."""
    matrices = np.stack([normals, np.roll(normals, -1, axis=0)], axis=1)
    reaches = np.column_stack([reaches_m, np.roll(reaches_m, -1)])
    return np.asarray(np.linalg.solve(matrices, reaches[..., None])[..., 0])
