"""Laying a line's pieces out along its curve, on the ground."""

import math
from collections.abc import Iterator

import numpy as np

from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import id_for_name
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS, MAX_SCALE, MIN_SCALE
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.placements import Placement, random_key_of
from pyrelago.world.objects.poses import SCALES, SLANTS, TURN, bases
from pyrelago.world.terrain.surface import Terrain, heights_at

_MIN_RUN_M = 0.05
_HALF_AND_A_HAIR = 0.500001
"""Rounds a count of pieces, so that turning a run of exactly two and a half pieces does not make it flicker."""
_POST_SLENDERNESS = 4
_POST_SPACING_M = 12.0


def usual_spacing_m(prefab: Prefab) -> float:
    """Return the spacing that a new line of a prefab has: posts stand apart, and all else end to end."""
    width_m, height_m, depth_m = np.ptp(prefab.bounds, axis=0)
    return _POST_SPACING_M if height_m > _POST_SLENDERNESS * max(width_m, depth_m) else 0.0


def line_pieces(line: ObjectLine, prefab: Prefab, terrain: Terrain) -> list[Placement]:
    """Return a line's pieces, with each one's longer side along the curve.

    End to end, each is stretched a little to reach from joint to joint, and slanted to the slope between them. Its
    posts stay upright, so neighbours meet at every height. Spaced pieces are neither stretched nor slanted.
    """
    low, high = np.array(prefab.bounds)
    along_x = high[0] - low[0] >= high[2] - low[2]
    length_m = line.scale * float((high - low)[0 if along_x else 2])
    curves = [run.clip(0, terrain.grid.extent_m) for run in line.runs()]
    runs = [(curve, along_m) for curve in curves if (along_m := _distances_along(curve))[-1] > _MIN_RUN_M]
    step_m = max(line.spacing_m or length_m, 1e-6)
    counts = [max(int(along_m[-1] / step_m + _HALF_AND_A_HAIR), 1) for _, along_m in runs]
    if sum(counts) * len(prefab.parts) > MAX_ISLAND_OBJECTS:
        raise InputError(f"{line.name!r} would have {sum(counts):,} pieces. Make them larger, or space them out.")
    if not runs:
        return []
    find_ends = _spaced_ends if line.spacing_m else _joined_ends
    starts, ends = np.concatenate([find_ends(*run, count) for run, count in zip(runs, counts, strict=True)], axis=1)
    if line.spacing_m:
        kept = _is_first_there((starts + ends) / 2)
        starts, ends = starts[kept], ends[kept]
    if line.flipped:
        starts, ends = ends, starts
    return list(_pieces(line, (low + high) / 2, length_m, along_x, starts, ends, terrain))


def _distances_along(curve: Array) -> Array:
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(curve, axis=0).T))])


def _is_first_there(centres: Array) -> Array:
    """Return which spaced pieces to keep. Where two runs meet, or a ring closes, one is enough."""
    is_first = np.concatenate([[True], np.hypot(*np.diff(centres, axis=0).T) > 1e-6])
    is_first[-1] &= math.dist(centres[0], centres[-1]) > 1e-6
    return is_first


def _evenly_along(curve: Array, along_m: Array, count: int, shift_m: float = 0.0) -> Array:
    """Return `count` + 1 points from one end of a curve to the other, each shifted along it."""
    distances_m = np.linspace(0, along_m[-1], count + 1) + shift_m
    return np.column_stack([np.interp(distances_m, along_m, axis) for axis in curve.T])


def _joined_ends(curve: Array, along_m: Array, count: int) -> Array:
    """Return the starts and the ends of pieces that meet. A ring has at least three."""
    is_ring = math.dist(curve[0], curve[-1]) < _MIN_RUN_M
    joints = _evenly_along(curve, along_m, max(count, 3) if is_ring else count)
    return np.stack([joints[:-1], joints[1:]])


def _spaced_ends(curve: Array, along_m: Array, count: int) -> Array:
    """Return a short step along the curve round each of some evenly spaced points, which gives each its heading."""
    centres = _evenly_along(curve, along_m, count)
    steps = _evenly_along(curve, along_m, count, _MIN_RUN_M) - _evenly_along(curve, along_m, count, -_MIN_RUN_M)
    return np.stack([centres - steps, centres + steps])


def _pieces(
    line: ObjectLine, centre: Array, length_m: float, along_x: bool, starts: Array, ends: Array, terrain: Terrain
) -> Iterator[Placement]:
    """Yield pieces whose own middle, `centre`, lies halfway between each start and end."""
    chords = ends - starts
    chord_lengths_m = np.maximum(np.hypot(*chords.T), 1e-9)
    middles = (starts + ends) / 2
    axis = 0 if along_x else 2
    poses = np.zeros((len(chords), SLANTS.stop))
    poses[:, TURN] = np.degrees(np.arctan2(chords[:, 1], chords[:, 0])) - (0 if along_x else 90)
    stretches = np.ones((len(chords), 3))
    middle_heights_m = heights_at(terrain, *middles.T)
    if not line.spacing_m:
        start_heights_m = heights_at(terrain, *starts.T)
        end_heights_m = heights_at(terrain, *ends.T)
        middle_heights_m = (start_heights_m + end_heights_m) / 2
        stretches[:, axis] = (chord_lengths_m / length_m).clip(MIN_SCALE, MAX_SCALE)
        poses[:, SLANTS.start + axis // 2] = (end_heights_m - start_heights_m) / chord_lengths_m
    poses[:, SCALES] = line.scale * stretches
    offsets = bases(poses) @ (centre * (1, 0, 1))
    wanted = middles - offsets[:, ::2]
    positions = wanted.clip(0, terrain.grid.extent_m)
    if abs(wanted - positions).max() > _MIN_RUN_M / 2:
        raise InputError(f"A piece of {line.name!r} would have its origin off the island. Move the line further in.")
    lifts_m = middle_heights_m - offsets[:, 1] - heights_at(terrain, *positions.T)
    columns = np.column_stack(
        [positions, lifts_m.clip(-10, 100), poses[:, TURN], stretches, poses[:, SLANTS].clip(-100, 100)]
    )
    for number, (east_m, south_m, lift_m, turn_deg, *shape) in enumerate((columns.round(5) + 0.0).tolist(), 1):
        yield Placement.create(
            name=f"{line.name}.{number}",
            id=id_for_name(f"{line.id}/{number}"),
            luck=random_key_of(f"{line.id}/{number}"),
            prefab=line.prefab,
            line=line.name,
            clears=line.clears,
            group=line.group,
            properties=line.properties,
            east_m=east_m,
            south_m=south_m,
            lift_m=lift_m,
            turn_deg=turn_deg,
            scale=line.scale,
            stretch=shape[:3],
            slant=shape[3:],
        )
