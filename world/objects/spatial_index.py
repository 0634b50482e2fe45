"""Finding the placements that reach near a point or a ray, without looking at the others."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import EAST, LIFT, SCALES, SLANTS, SOUTH, is_deformed, pose_rows

_BLOCK_SIZE = 256


class BoundingSpheres(NamedTuple):
    """For each of some placements, a sphere that holds its parts, whether they stand or have fallen."""

    indices: Array
    positions: Array
    """Rows of east and south. The sphere's centre is on the ground there."""
    radii_m: Array

    def subset(self, chosen: Array) -> "BoundingSpheres":
        """Return the spheres that a mask or some indices choose."""
        return BoundingSpheres(*(column[chosen] for column in self))


def placements_along(
    objects: IslandObjects, prefabs: PrefabLibrary, start: Array, end: Array, margin_m: float
) -> BoundingSpheres:
    """Return the placements whose spheres, seen from above, come within a margin of a line between two positions."""

    def is_near(spheres: BoundingSpheres) -> Array:
        return np.asarray(distances_to_segment(spheres.positions, start, end) <= spheres.radii_m + margin_m)

    if not objects.count:
        return _spheres([], [], objects.poses, prefabs)
    blocks, members = _blocks(objects.base, prefabs)
    rows = (blocks.indices[is_near(blocks), None] + np.arange(_BLOCK_SIZE)).ravel()
    changed = _changed_spheres(objects, prefabs)
    unchanged = members.subset(rows[rows < objects.count])
    unchanged = unchanged.subset(is_near(unchanged))
    unchanged = unchanged.subset(~np.isin(unchanged.indices, changed.indices, kind="sort"))
    return BoundingSpheres(*map(np.concatenate, zip(unchanged, changed.subset(is_near(changed)), strict=True)))


def distances_to_segment(points: Array, start: Array, end: Array) -> Array:
    """Return the distance from each row of points to a straight line between two others, in any dimensions."""
    way = end - start
    offsets = points - start
    shares = (offsets @ way / (way @ way or 1)).clip(0, 1)
    return np.asarray(np.linalg.norm(offsets - shares[:, None] * way, axis=1))


@lru_cache(maxsize=4)
def _blocks(objects: IslandObjects, prefabs: PrefabLibrary) -> tuple[BoundingSpheres, BoundingSpheres]:
    """Return a circle round each block of neighbours, with its first row, and the spheres in the order of the blocks.

    The blocks are packed by sort-tile-recursive: strips from west to east, each cut from north to south.
    """
    spheres = _spheres(range(objects.count), objects.placements, objects.poses, prefabs)
    strip_size = _BLOCK_SIZE * math.ceil(math.sqrt(objects.count / _BLOCK_SIZE))
    spheres = spheres.subset(np.argsort(spheres.positions[:, 0]))
    spheres = spheres.subset(np.lexsort((spheres.positions[:, 1], np.arange(objects.count) // strip_size)))
    firsts = np.arange(0, objects.count, _BLOCK_SIZE)
    lows = np.minimum.reduceat(spheres.positions - spheres.radii_m[:, None], firsts)
    highs = np.maximum.reduceat(spheres.positions + spheres.radii_m[:, None], firsts)
    return BoundingSpheres(firsts, (lows + highs) / 2, np.linalg.norm(highs - lows, axis=1) / 2), spheres


@lru_cache(maxsize=2)
def _changed_spheres(objects: IslandObjects, prefabs: PrefabLibrary) -> BoundingSpheres:
    indices = objects.changed_since(objects.base) or []
    placements = list(map(objects.at, indices))
    return _spheres(indices, placements, pose_rows(placements), prefabs)


def _spheres(
    indices: Sequence[int], placements: Sequence[Placement], poses: Array, prefabs: PrefabLibrary
) -> BoundingSpheres:
    """The upright prism round a tilted part can reach √3 times as far as the part does."""
    radii_m = np.array([prefabs.by_id[placement.prefab].radius_m for placement in placements])
    growth = poses[:, SCALES].max(1) * (1 + np.hypot(*poses[:, SLANTS].T))
    radii_m = radii_m * np.where(is_deformed(poses), math.sqrt(3) * growth, 1) + abs(poses[:, LIFT])
    return BoundingSpheres(np.array(indices, np.intp), poses[:, [EAST, SOUTH]], radii_m)
