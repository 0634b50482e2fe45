"""Duplicating things, and finding room for the copies beside them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pyrelago.world.assets.prefab import Prefab, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.record import unused_name
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.edits.objects.bodies import footprint_of
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.reuse.clipping import copy_items, copyable
from pyrelago.world.edits.objects.reuse.pasting import PasteResult, PasteTarget, paste_clipping
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier, Motion
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.modifiers.stack import ModifierStack
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import EAST, SOUTH, bases, corner_offsets, pose_rows
from pyrelago.world.scenario.scenario import Scenario

_ALLEY_M = 1.2
_MIN_BUILDING_WIDTH_M = 5.0
_BLAST_SHARE = 0.7
_LONG_THIN_RATIO = 3.0
_MAX_ROW_STEPS = 50
_GAP_M = 2.0
_MAX_BLOCK_STEPS = 8
_MODIFIER_SHIFT_M = 20.0


def duplicate_items(world: World, items: ItemSet, scenario: Scenario, progress: Progress = no_progress) -> PasteResult:
    """Add copies of a set's things to their originals' groups: one object in its row, or several things beside them."""
    island = world.island_with_id(items.island_id)
    modifiers = [one for name in items.modifiers if not isinstance(one := island.stack.by_name[name], Pad)]
    if items.modifiers and not copyable(items):
        if not modifiers:
            raise InputError("An object has only one pad. Duplicate the object, and level the ground under the copy.")
        return _with_modifier_copies(PasteResult(world, ItemSet(island.id)), modifiers, None, progress)
    clipping = copy_items(world, items)
    others = clipping.groups, clipping.markers, clipping.lines, clipping.zones, clipping.water
    if len(clipping.objects) == 1 and not any(others) and all(ignition.on for ignition in clipping.ignitions):
        shift_m = _shift_in_row(island, clipping.objects[0], world.prefabs)
    else:
        shift_m = _shift_beside(island, _covered_points(world, copyable(items)))
    east_m, south_m = shift_m.round(4).tolist()
    target = PasteTarget(island.id, scenario, (east_m, south_m), beside_originals=True)
    pasted = paste_clipping(world, clipping, world.prefabs, target, progress)
    return _with_modifier_copies(pasted, modifiers, shift_m.round(4), progress) if modifiers else pasted


def _with_modifier_copies(
    pasted: PasteResult, originals: Sequence[Modifier], shift_m: Array | None, progress: Progress
) -> PasteResult:
    """Add a copy of each modifier just above it in the list. They move by the first shift that the island allows."""
    island = pasted.world.island_with_id(pasted.copies.island_id)
    positions = np.array([position for one in originals for position in one.positions]).reshape(-1, 2)
    diagonals = _MODIFIER_SHIFT_M * np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 0)])
    shift = next(
        shift
        for shift in (shift_m, *diagonals)
        if shift is not None and ((positions + shift >= 0) & (positions + shift <= island.grid.extent_m)).all()
    )
    motion = Motion(lambda points: [(x, z) for x, z in np.add(points, shift).round(9).tolist()])
    names = set(island.stack.by_name)
    copies: dict[str, Modifier] = {}
    for original in originals:
        copies[original.id] = original.moved(motion).replace(name=unused_name(original.name, names), id=random_id())
        names.add(copies[original.id].name)
    rasters = island.stack.rasters
    stack = ModifierStack(
        tuple(each for one in island.stack.modifiers for each in (one, copies.get(one.id)) if each),
        {**rasters, **{copy.id: rasters[id] for id, copy in copies.items() if id in rasters}},
    )
    stack.check_list()
    world = with_lines_on_ground(pasted.world.with_island(island.with_stack(stack)), island, progress)
    named = replace(pasted.copies, modifiers=tuple(copy.name for copy in copies.values()))
    return PasteResult(world, named, pasted.warning)


def _shift_in_row(island: Island, placement: Placement, prefabs: PrefabLibrary) -> Array:
    """Return the way to the first free position on a placement's right, or else on its left."""
    step = _end_to_end_step(placement, prefabs[placement.prefab])
    free_share = 0.4  # another piece may well meet it at a corner
    if step is None:
        step = _side_by_side_step(placement, prefabs)
        free_share = 0.8
    free_m = free_share * math.hypot(*step)
    for steps in (*range(1, _MAX_ROW_STEPS), *range(-1, -_MAX_ROW_STEPS, -1)):
        position = np.add((placement.east_m, placement.south_m), steps * step)
        if (position >= 0).all() and (position <= island.grid.extent_m).all():
            near = map(island.objects.at, island.objects.near(position[None], free_m))
            if all(math.dist((other.east_m, other.south_m), position) > free_m for other in near):
                return np.asarray(steps * step)
    raise InputError(f"There is no room for a copy on either side of {placement.name}. Turn it, or move it.")


def _end_to_end_step(placement: Placement, prefab: Prefab) -> Array | None:
    """Return the way from one end of a long, thin placement to the other, or None if it is not one that lies down."""
    edges = bases(pose_rows([placement]))[0] * np.ptp(prefab.bounds, axis=0)
    short, long = sorted(edges.T[::2], key=lambda edge: float(edge @ edge))
    return np.asarray(long[::2]) if math.hypot(*long[::2]) >= _LONG_THIN_RATIO * math.hypot(*short) else None


def _side_by_side_step(placement: Placement, prefabs: PrefabLibrary) -> Array:
    """Return the way to the next in a row. Buildings get an alley, and kegs stay within each other's blast."""
    turn = math.radians(placement.turn_deg)
    right = np.array([math.cos(turn), math.sin(turn)])
    width_m = float(np.ptp(corner_offsets([placement], prefabs)[0, :, ::2] @ right))
    alley_m = _ALLEY_M if width_m > _MIN_BUILDING_WIDTH_M else 0.0
    length_scale = placement.scale * math.cbrt(math.prod(placement.stretch))
    blast_m = length_scale * max(part.blast_m for part in prefabs[placement.prefab].parts)
    return np.asarray(max(width_m + alley_m, _BLAST_SHARE * blast_m) * right)


def _covered_points(world: World, items: ItemSet) -> Array:
    """Return a set's footprint, with the corners of the circles round its markers and spots."""
    island = world.island_with_id(items.island_id)
    west, north = island.grid.origin
    names = set(items.with_members(island).markers)
    circles = [(one.east_m, one.south_m, one.size_m / 2) for one in island.markers if one.name in names]
    spots = [world.scenario(items.scenario).spots[index] for index in items.spots]
    circles += [(x - west, z - north, spot.radius_m) for spot in spots for x, _, z in spot.ends]
    corners = [(x + sign * radius_m, z + sign * radius_m) for x, z, radius_m in circles for sign in (-1, 1)]
    return np.vstack([footprint_of(world, items), *corners])


def _shift_beside(island: Island, points: Array) -> Array:
    """Return the way to the nearest block beside some points in which no object stands, or else to the nearest."""
    low = points.min(0).clip(0)
    high = np.minimum(points.max(0), island.grid.extent_m)
    positions = island.objects.poses[:, [EAST, SOUTH]]
    shifts = [
        shift
        for shift in _block_shifts(np.ptp(points, axis=0) + _GAP_M)
        if (low + shift >= 0).all() and (high + shift <= island.grid.extent_m).all()
    ]
    if not shifts:
        raise InputError(
            "There is no room on the island for a copy beside all that. Select less, or copy and paste it."
        )
    free = (shift for shift in shifts if not ((positions >= low + shift) & (positions <= high + shift)).all(1).any())
    return next(free, shifts[0])


def _block_shifts(size_m: Array) -> Iterator[Array]:
    for steps in range(1, _MAX_BLOCK_STEPS):
        for direction in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            yield steps * np.ceil(size_m) * direction
