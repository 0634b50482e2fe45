"""How far each object's foot is above or below the ground, whatever its scale, tilt and slant."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import Part, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.model.island import Island
from pyrelago.world.objects.poses import SCALES, bases, origins, rotation_matrices
from pyrelago.world.terrain.surface import interpolate_heights

_FOOT_M = 0.5
"""A prefab's foot is the parts that come within this distance of its lowest point."""
_ROUND_SHARE = 0.7
"""A round part's foot is the square inside its circle."""
_UNDERSIDE_WEIGHTS = (1, np.sqrt(3), 1)
"""An object stands on its own underside until it leans by 60°, and after that on a side."""


class FootGaps(NamedTuple):
    """For each placement, the gaps between its foot's corners and the ground or the sea bed, and its height."""

    least_m: Array
    greatest_m: Array
    height_m: Array
    """From its foot to the opposite side."""
    under_water_m: Array
    """How far the shallowest of its corners is under a river or a lake, or 0."""
    hole_share: Array
    """The share of its corners that are over a hole."""


def measure_feet(island: Island, prefabs: PrefabLibrary) -> FootGaps:
    """Measure the foot of each of an island's placements: the side of it that faces down. A buried gap is negative."""
    poses = island.objects.poses
    upward = rotation_matrices(poses)[:, 1]
    axes = (abs(upward) * _UNDERSIDE_WEIGHTS).argmax(1)
    signs = np.sign(upward[np.arange(len(axes)), axes])
    alike = defaultdict(list)
    for index, (one, axis, sign) in enumerate(
        zip(island.objects.placements, axes.tolist(), signs.tolist(), strict=True)
    ):
        alike[one.prefab, one.missing, axis, sign].append(index)
    gaps = FootGaps(*np.zeros((5, len(poses))))
    spacing_m = island.grid.spacing_m
    for (prefab, missing, axis, sign), indices in alike.items():
        corners, height_m = _foot([part for part in prefabs[prefab].parts if part.id not in missing], axis, sign)
        points = bases(poses[indices]) @ corners.T + origins(poses[indices], island)[..., None]
        gaps_m = points[:, 1] - interpolate_heights(island.height, points[:, 2] / spacing_m, points[:, 0] / spacing_m)
        gaps.least_m[indices] = gaps_m.min(1)
        gaps.greatest_m[indices] = gaps_m.max(1)
        gaps.height_m[indices] = height_m * poses[indices, SCALES.start + axis]
        rows, columns = np.rint(points[:, ::-2].swapaxes(0, 1) / spacing_m).astype(np.intp)
        if island.water.regions:
            levels_m = island.water.at(rows, columns)
            gaps.under_water_m[indices] = np.where(levels_m > 0, levels_m - points[:, 1], 0).min(1).clip(0)
        if island.holes.regions:
            gaps.hole_share[indices] = island.holes.at(rows, columns).mean(1)
    return gaps


def _foot(parts: list[Part], axis: int, sign: float) -> tuple[Array, float]:
    """Return the corners on which some parts stand if an axis, times a sign, points up, and their height along it."""
    half_sizes = np.array([part.size for part in parts]) / 2
    is_round = np.array([part.round for part in parts])
    half_sizes[is_round, ::2] = half_sizes[is_round, ::2].min(1, keepdims=True)
    centres = np.array([part.at for part in parts]) + half_sizes * (0, 1, 0)
    lows_m = sign * centres[:, axis] - half_sizes[:, axis]
    highest_m = (lows_m + 2 * half_sizes[:, axis]).max()
    half_sizes[is_round, ::2] *= _ROUND_SHARE
    is_foot = lows_m <= lows_m.min() + _FOOT_M
    directions = np.insert([(1, 1), (1, -1), (-1, 1), (-1, -1)], axis, 0, axis=1)
    corners = (centres[is_foot, None] + half_sizes[is_foot, None] * directions).reshape(-1, 3)
    corners[:, axis] = sign * lows_m.min()
    return corners, float(highest_m - lows_m.min())
