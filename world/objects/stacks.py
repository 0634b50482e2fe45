"""Which objects rest on which, and carrying them along when what they rest on moves."""

from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_PART_M
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import NO_INDEX, PartTable, build_part_table, outline_distances_m
from pyrelago.world.objects.placements import Placement, StandingItem
from pyrelago.world.objects.poses import angles_of, bases, corner_offsets, origins, pose_rows, rotation_matrices
from pyrelago.world.terrain.surface import Terrain, heights_at

REST_GAP_M = 0.3
"""An object rests on a part whose top is no further than this under its foot."""
_MIN_LIFT_M = 0.05
_USUAL_SCALE = 2
_TILE_M = 8.0
_TILES_PER_ROW = 2**20


def resting_on(
    names: Iterable[str], objects: IslandObjects, prefabs: PrefabLibrary, terrain: Terrain
) -> dict[str, str]:
    """Return what is stacked on some placements, at any height: each one's name, and that of what it rests on.

    Supports come before what rests on them. Only the placements near by are looked at.
    """
    supports: dict[str, str] = {}
    lower = [objects.by_name[name] for name in names]
    searched: set[str] = set()
    while lower:
        searched.update(placement.name for placement in lower)
        found = _directly_on(lower, objects, prefabs, terrain)
        supports |= {name: support for name, support in found.items() if name not in supports}
        lower = [objects.by_name[name] for name in found if name not in searched]
    names = list(supports)
    heights_m = _feet([objects.by_name[name] for name in names], prefabs, terrain)[:, 1] if names else np.zeros(0)
    return {names[index]: supports[names[index]] for index in np.argsort(heights_m, kind="stable").tolist()}


def find_supports(placements: Sequence[Placement], parts: PartTable, terrain: Terrain) -> dict[str, str]:
    """Return each placement that rests on one of a table's parts, by name, with the name of what it rests on."""
    if not placements:
        return {}
    shapes = parts.objects["shape"]
    floors_m = parts.ground_heights_m(terrain)
    feet = _feet(placements, parts.prefabs, terrain)
    near = _shapes_round(shapes, feet[:, ::2])
    found = {}
    for placement, (east_m, foot_m, south_m), rows in zip(placements, feet.tolist(), near, strict=True):
        tops_m = floors_m[rows] + shapes["top"][rows]
        is_under = parts.objects["placement"][rows] != parts.placement_indices.get(placement.name, NO_INDEX)
        is_under &= (floors_m[rows] + shapes["bottom"][rows] < foot_m - 0.01) & (foot_m <= tops_m + REST_GAP_M)
        is_under &= outline_distances_m(shapes[rows], east_m, south_m) <= REST_GAP_M
        if is_under.any():
            highest = rows[is_under][tops_m[is_under].argmax()]
            found[placement.name] = parts.placement(int(highest)).name
    return found


def carried(placement: Placement, old_support: Placement, new_support: Placement, terrain: Terrain) -> dict[str, float]:
    """Return the position and the angles that keep a placement where it was on a support that has changed."""
    poses = pose_rows([placement, old_support, new_support])
    origin, old_origin, new_origin = origins(poses, terrain)
    _, old_basis, new_basis = bases(poses)
    rotation, old_rotation, new_rotation = rotation_matrices(poses)
    east_m, height_m, south_m = new_origin + new_basis @ np.linalg.solve(old_basis, origin - old_origin)
    lift_m = height_m - heights_at(terrain, np.array([east_m]), np.array([south_m]))[0]
    position = {"east_m": east_m, "south_m": south_m, "lift_m": lift_m}
    angles = angles_of(new_rotation @ old_rotation.T @ rotation)
    return {name: round(float(value), 6) for name, value in position.items()} | angles


def _directly_on(
    lower: list[Placement], objects: IslandObjects, prefabs: PrefabLibrary, terrain: Terrain
) -> dict[str, str]:
    positions = np.array([(placement.east_m, placement.south_m) for placement in lower])
    reach_m = np.array([prefabs[one.prefab].radius_m * one.largest_scale + REST_GAP_M for one in lower])
    near = map(objects.at, objects.near(positions, reach_m))
    lifted = [placement for placement in near if placement.lift_m > _MIN_LIFT_M and not placement.line]
    return find_supports(lifted, build_part_table(IslandObjects(lower), prefabs), terrain) if lifted else {}


def _feet(placements: Sequence[Placement], prefabs: PrefabLibrary, terrain: Terrain) -> Array:
    """Return the placements' origins, each at the height of its lowest corner."""
    feet = origins(pose_rows(placements), terrain)
    feet[:, 1] += corner_offsets(placements, prefabs)[..., 1].min(1)
    return feet


def _shapes_round(shapes: Array, positions: Array) -> Iterator[Array]:
    """Yield, for each row of east and south, the indices of the shapes that may reach it: those in its tile."""
    reach_m = (np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"] + REST_GAP_M)[:, None]
    centres = np.column_stack([shapes["x"], shapes["z"]])
    firsts = ((centres - reach_m) // _TILE_M).astype(np.int64)
    spans = ((centres + reach_m) // _TILE_M).astype(np.int64) - firsts + 1
    counts = spans.prod(1)
    indices = np.repeat(np.arange(len(shapes)), counts)
    down, across = np.divmod(np.arange(len(indices)) - (counts.cumsum() - counts)[indices], spans[indices, 0])
    tiles = (firsts[indices, 1] + down) * _TILES_PER_ROW + firsts[indices, 0] + across
    order = tiles.argsort(kind="stable")
    wanted = (positions // _TILE_M).astype(np.int64) @ (1, _TILES_PER_ROW)
    for start, end in tiles[order].searchsorted(wanted[:, None] + (0, 1)).tolist():
        yield indices[order[start:end]]


def lifts_to_rest_m(
    placements: Sequence[StandingItem],
    objects: IslandObjects,
    prefabs: PrefabLibrary,
    terrain: Terrain,
    ignored: Container[str],
) -> list[float]:
    """Return the lift at which each placement would stand on what is under it: the ground, or another object's top.

    A top that is above the placement's foot does not count, nor does one of the `ignored` placements.
    """
    positions = np.array([(placement.east_m, placement.south_m) for placement in placements]).reshape(-1, 2)
    near = [one for one in _within_reach(positions, objects, prefabs) if one.name not in ignored]
    if not near:
        return [0.0] * len(placements)
    parts = build_part_table(IslandObjects(near), prefabs)
    shapes = parts.objects["shape"]
    tops_m = parts.ground_heights_m(terrain) + shapes["top"]
    lifts_m = []
    grounds_m = heights_at(terrain, *positions.T).tolist()
    for placement, ground_m, rows in zip(placements, grounds_m, _shapes_round(shapes, positions), strict=True):
        is_under = outline_distances_m(shapes[rows], placement.east_m, placement.south_m) <= 0
        is_under &= tops_m[rows] <= ground_m + placement.lift_m + REST_GAP_M
        lifts_m.append(round(float(tops_m[rows[is_under]].max(initial=ground_m)) - ground_m, 6))
    return lifts_m


def _within_reach(positions: Array, objects: IslandObjects, prefabs: PrefabLibrary) -> Iterator[Placement]:
    """Return the placements that may reach some positions. Only those that are much enlarged are sought far off."""
    radius_m = max((prefab.radius_m for prefab in prefabs.entries), default=0.0)
    indices = set(objects.near(positions, min(_USUAL_SCALE * radius_m, MAX_PART_M)))
    if objects.scale_bound > _USUAL_SCALE:
        far = objects.near(positions, min(objects.scale_bound * radius_m, MAX_PART_M))
        indices.update(index for index in far if objects.at(index).largest_scale > _USUAL_SCALE)
    return map(objects.at, sorted(indices))
