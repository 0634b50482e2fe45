"""Fitting things to the ground: dropping them, tilting them to its slope, and standing them upright."""

import math
from collections.abc import Mapping

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.objects.bodies import Body, bodies_of, object_footprints
from pyrelago.world.edits.objects.instances import edit_with_instances, whole_instances
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.placing import change_objects
from pyrelago.world.edits.objects.transform import Transform, transform_items
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.placements import StandingItem
from pyrelago.world.objects.poses import angles_of
from pyrelago.world.objects.stacks import lifts_to_rest_m, resting_on
from pyrelago.world.terrain.surface import Terrain, heights_at

_TILT_DECIMALS = 3
_LEVEL = np.zeros(2)


def drop_items(world: World, items: ItemSet, progress: Progress = no_progress) -> World:
    """Return the world with each of a set's bodies lowered until it rests on the ground or on another object.

    The lowest goes first, so that a column lands as a stack. One that is sunk into the ground comes up.
    """
    island = world.island_with_id(items.island_id)
    bodies = bodies_of(world, items, with_riders=True)
    lifts_m = [min((item.lift_m for item in _standing(island, body)), default=0.0) for body in bodies]
    lifted = [bodies[index] for index in np.argsort(lifts_m, kind="stable").tolist() if lifts_m[index]]
    waiting = {item.name for body in lifted for item in _standing(island, body)}
    for body in track_progress(lifted, "Dropping", progress):
        island = world.island_with_id(items.island_id)
        standing = _standing(island, body)
        rests_m = lifts_to_rest_m(standing, island.objects, world.prefabs, island, waiting)
        waiting.difference_update(item.name for item in standing)
        if up_m := max(rest_m - item.lift_m for item, rest_m in zip(standing, rests_m, strict=True)):
            world = transform_items(world, body.items, Transform(up_m=up_m))
    return world


def tilt_items(world: World, items: ItemSet, progress: Progress = no_progress) -> World:
    """Return the world with a set's objects square to the ground. Those of a group share the slope under it all."""
    island = world.island_with_id(items.island_id)
    slopes: dict[str, Array] = {}
    for body in track_progress(bodies_of(world, items), "Tilting", progress):
        if names := body.items.with_members(island).objects if body.items.groups else body.items.objects:
            upright = [island.objects.by_name[name].replace(pitch_deg=0, roll_deg=0) for name in names]
            corners = object_footprints(upright, world.prefabs).reshape(-1, 2).clip(0, island.grid.extent_m)
            slopes |= dict.fromkeys(names, _slope_under(corners, island))
    return _with_slopes(world, items, slopes, progress)


def stand_upright(world: World, items: ItemSet, progress: Progress = no_progress) -> World:
    """Return the world with no pitch or roll in a set's objects."""
    island = world.island_with_id(items.island_id)
    placements = map(island.objects.by_name.__getitem__, items.with_members(island).objects)
    return _with_slopes(
        world, items, {one.name: _LEVEL for one in placements if one.pitch_deg or one.roll_deg}, progress
    )


def _standing(island: Island, body: Body) -> list[StandingItem]:
    members = body.items.with_members(island) if body.items.groups else body.items
    return [item for item in members.records(island) if not isinstance(item, ObjectLine)]


def _slope_under(positions: Array, terrain: Terrain) -> Array:
    """Return the rise for each metre east and south of the plane that best fits the ground at some positions."""
    heights_m = heights_at(terrain, *positions.T)
    return np.asarray(np.linalg.lstsq(positions - positions.mean(0), heights_m - heights_m.mean(), rcond=None)[0])


def _with_slopes(world: World, items: ItemSet, slopes: Mapping[str, Array], progress: Progress) -> World:
    """Tilt the feet of stacks first, which carries the rest round, and then the rest where they have come to."""

    def tilt(world: World, island: Island) -> World:
        stacked = resting_on(slopes, island.objects, world.prefabs, island)
        for names in ([name for name in slopes if name not in stacked], [name for name in slopes if name in stacked]):
            island = world.island_with_id(island.id)
            placements = (island.objects.by_name[name] for name in track_progress(names, "Tilting", progress))
            tilted = [one.replace(**_tilt_on(slopes[one.name], one.turn_deg)) for one in placements]
            world = change_objects(world, island, tilted)
        return world

    island = world.island_with_id(items.island_id)
    return edit_with_instances(world, island, tilt, slopes, whole_instances(island, items))


def _tilt_on(slope: Array, turn_deg: float) -> dict[str, float]:
    """Return the pitch and the roll that stand an object square on a slope, with its front on the same bearing."""
    heading = np.array([-math.sin(math.radians(turn_deg)), math.cos(math.radians(turn_deg))])
    front = np.array([heading[0], slope @ heading, heading[1]])
    up = np.array([-slope[0], 1, -slope[1]])
    axes = np.column_stack([np.cross(up, front), up, front])
    angles = angles_of(axes / np.linalg.norm(axes, axis=0))
    return {name: round(angles[name], _TILT_DECIMALS) + 0.0 for name in ("pitch_deg", "roll_deg")}
