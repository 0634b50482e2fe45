"""Laying a line's pieces out along its curve, on the ground."""

import math
from collections.abc import Iterator

import numpy as np

from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS, MAX_SCALE, MIN_SCALE
from pyrelago.world.objects.item import id_for_name
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.placements import Placement, random_key_of
from pyrelago.world.objects.poses import SCALES, SLANTS, TURN, bases
from pyrelago.world.terrain.surface import Terrain, heights_at

_MIN_RUN_M = 0.05


def line_pieces(line: ObjectLine, prefab: Prefab, terrain: Terrain) -> list[Placement]:
    """Return a line's pieces, with each one's longer side along the curve.

    End to end, each is stretched a little to reach from joint to joint, and slanted to the slope between them. Its
    posts stay upright, so neighbours meet at every height. Spaced pieces are neither stretched nor slanted.
    """
    low, high = np.array(prefab.bounds)
    along_x = high[0] - low[0] >= high[2] - low[2]
    length_m = line.scale * float((high - low)[0 if along_x else 2])
    runs = [(run, _distances_along(run)) for run in line.runs()]
    runs = [(run.clip(0, terrain.grid.extent_m), along_m) for run, along_m in runs if along_m[-1] > _MIN_RUN_M]
    counts = [max(round(along_m[-1] / (line.spacing_m or length_m)), 1) for _, along_m in runs]
    if sum(counts) * len(prefab.parts) > MAX_ISLAND_OBJECTS:
        raise InputError(f"{line.name!r} would have {sum(counts):,} pieces. Make them larger, or space them out.")
    if not runs:
        return []
    find_ends = _spaced_ends if line.spacing_m else _joined_ends
    starts, ends = np.concatenate([find_ends(*run, count) for run, count in zip(runs, counts, strict=True)], axis=1)
    if line.spacing_m:  # where two runs meet, one piece is enough
        _, kept = np.unique(((starts + ends) / 2).round(2), axis=0, return_index=True)
        starts, ends = starts[np.sort(kept)], ends[np.sort(kept)]
    if line.flipped:
        starts, ends = ends, starts
    return list(_pieces(line, (low + high) / 2, length_m, along_x, starts, ends, terrain))


def _distances_along(curve: Array) -> Array:
    return np.concatenate([[0], np.cumsum(np.hypot(*np.diff(curve, axis=0).T))])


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
    positions = (middles - offsets[:, ::2]).clip(0, terrain.grid.extent_m)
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
