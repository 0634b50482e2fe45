"""Aligning, facing and spacing out any number of things. A group is arranged as one body."""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.objects.bodies import Body, bodies_of
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.placing import change_objects
from pyrelago.world.edits.objects.settling import settle_lines
from pyrelago.world.edits.objects.transform import Transform, transform_items, transformed_placements
from pyrelago.world.model.world import World
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.placements import Placement

_DECIMALS = 6


class AlignedEdge(Enum):
    """What is brought into line: an axis, 0 for east and 1 for south, and a share of the way across along it."""

    WEST = 0, 0.0
    EAST_WEST_MIDDLE = 0, 0.5
    EAST = 0, 1.0
    NORTH = 1, 0.0
    NORTH_SOUTH_MIDDLE = 1, 0.5
    SOUTH = 1, 1.0


def align_items(world: World, items: ItemSet, alignment: AlignedEdge, progress: Progress = no_progress) -> World:
    """Return the world with the edges or the middles of a set's bodies in line with that of the box round them all."""
    bodies = _at_least(2, "align", bodies_of(world, items))
    axis, share = alignment.value
    lows, highs = _spans(bodies, np.eye(2)[axis])
    shifts_m = lows.min() + share * (highs.max() - lows.min()) - (lows + share * (highs - lows))
    return _shifted(world, bodies, shifts_m[:, None] * np.eye(2)[axis], progress)


def distribute_items(world: World, items: ItemSet, axis: int | None = None, progress: Progress = no_progress) -> World:
    """Return the world with equal gaps between a set's bodies along an axis. The two outermost stay.

    With no axis they also go onto the line between those two.
    """
    bodies = _at_least(3, "distribute", bodies_of(world, items))
    middles = np.array([body.middle for body in bodies])
    first = middles[np.hypot(*(middles - middles.mean(0)).T).argmax()]
    chord = middles[np.hypot(*(middles - first).T).argmax()] - first
    direction = chord / np.hypot(*chord) if axis is None and chord.any() else np.eye(2)[axis or 0]
    lows, highs = _spans(bodies, direction)
    order = np.argsort(middles @ direction, kind="stable")
    widths_m = (highs - lows)[order]
    gap_m = (highs[order[-1]] - lows[order[0]] - widths_m.sum()) / (len(bodies) - 1)
    new_lows = np.empty(len(bodies))
    new_lows[order] = lows[order[0]] + np.cumsum([0, *(widths_m[:-1] + gap_m)])
    shifts_m = (new_lows - lows)[:, None] * direction
    if axis is None:
        across = direction[::-1] * (-1, 1)
        shifts_m += ((first - middles) @ across)[:, None] * across
    return _shifted(world, bodies, shifts_m, progress)


def face_items(world: World, items: ItemSet, leader: ItemSet, progress: Progress = no_progress) -> World:
    """Return the world with each of a set's bodies turned, where it stands, to face as the `leader` does."""
    wanted_deg = _facing_deg(world, leader)
    if wanted_deg is None:
        raise InputError("The last thing that is selected faces no way. Select an object, a marker or a group last.")
    turns = []
    for body in track_progress(bodies_of(world, items), "Turning", progress):
        if (turn_deg := _facing_deg(world, body.items)) is not None:
            about = None if body.lone_object else body.middle.tolist()
            turns.append((body, Transform(turn_deg=round(wanted_deg - turn_deg, _DECIMALS), about=about)))
    return _transformed(world, [(body, turn) for body, turn in turns if turn.turn_deg], progress)


def _facing_deg(world: World, items: ItemSet) -> float | None:
    """Return the turn of an instance, or else of a set's largest object, or else of its first marker."""
    island = world.island_with_id(items.island_id)
    if items.groups and items.groups[0] in island.instances:
        return island.instances[items.groups[0]].turn_deg
    members = items.with_members(island) if items.groups else items
    standing = [item for item in members.records(island) if not isinstance(item, ObjectLine)]
    sizes_m = [
        world.prefabs[item.prefab].radius_m * item.largest_scale if isinstance(item, Placement) else 0
        for item in standing
    ]
    return standing[int(np.argmax(sizes_m))].turn_deg if standing else None


def _at_least(count: int, verb: str, bodies: list[Body]) -> list[Body]:
    if len(bodies) < count:
        raise InputError(f"Select at least {count} things to {verb}. A group, or a stack, counts as one.")
    return bodies


def _spans(bodies: Sequence[Body], direction: Array) -> tuple[Array, Array]:
    """Return how far along a direction each body begins, and ends."""
    distances_m = [body.footprint @ direction for body in bodies]
    return np.array([along.min() for along in distances_m]), np.array([along.max() for along in distances_m])


def _shifted(world: World, bodies: Sequence[Body], shifts_m: Array, progress: Progress) -> World:
    moves = [
        (body, Transform(east_m=east_m, south_m=south_m, about=(0, 0)))
        for body, (east_m, south_m) in zip(bodies, shifts_m.round(_DECIMALS).tolist(), strict=True)
        if east_m or south_m
    ]
    return _transformed(world, moves, progress)


def _transformed(world: World, moves: Sequence[tuple[Body, Transform]], progress: Progress) -> World:
    """Return the world with a transform for each of some bodies. Lone objects, which may be many, change at once."""
    if not moves:
        return world
    island = world.island_with_id(moves[0][0].items.island_id)
    placements = [
        transformed_placements([island.objects.by_name[body.lone_object]], transform, island)[0]
        for body, transform in track_progress(moves, "Arranging", progress)
        if body.lone_object
    ]
    world = change_objects(world, island, placements)
    for body, transform in track_progress([move for move in moves if not move[0].lone_object], "Arranging", progress):
        world = transform_items(world, body.items, transform, progress=progress)
        if lines := body.items.with_members(island).lines:
            world = settle_lines(world, lines, island=island.name, progress=progress)
    return world
