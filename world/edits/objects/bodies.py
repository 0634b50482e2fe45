"""Splitting a set of things into the bodies that are arranged: each group, and each thing that is in none of them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.model.attachments import object_under
from pyrelago.world.model.world import World
from pyrelago.world.objects.groups import outermost_groups
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import corner_offsets
from pyrelago.world.objects.stacks import resting_on


class Body(NamedTuple):
    """Things that move together, and the east and south of the corners of what they cover."""

    items: ItemSet
    footprint: Array

    @property
    def lone_object(self) -> str | None:
        """The name of the one object that the body is, if it is no more than that."""
        return self.items.objects[0] if self.items.objects else None

    @property
    def middle(self) -> Array:
        """The east and south of the middle of the box round the body."""
        return np.asarray((self.footprint.min(0) + self.footprint.max(0)) / 2)


def object_footprints(placements: Sequence[Placement], prefabs: PrefabLibrary) -> Array:
    """Return the east and south of the corners of each placement's box: placements × 8 × 2."""
    positions = np.array([(one.east_m, one.south_m) for one in placements]).reshape(-1, 1, 2)
    return np.asarray(positions + corner_offsets(placements, prefabs)[..., ::2])


def footprint_of(world: World, items: ItemSet) -> Array:
    """Return the east and south of the corners of a set's objects, and of the points of its other things."""
    island = world.island_with_id(items.island_id)
    members = items.with_members(island)
    placements = [island.objects.by_name[name] for name in members.placement_names(island)]
    others = replace(members, groups=(), objects=())
    return np.vstack([object_footprints(placements, world.prefabs).reshape(-1, 2), others.positions(world)])


def bodies_of(world: World, items: ItemSet, *, with_riders: bool = False) -> list[Body]:
    """Return a set's bodies. An object that rests on another of the set rides on it, and is none without `with_riders`.

    Nor is an ignition that is on one of its objects.
    """
    island = world.island_with_id(items.island_id)
    empty = ItemSet(island.id, scenario=items.scenario)
    groups = outermost_groups(items.groups)
    grouped = replace(empty, groups=groups).with_members(island)
    loose = replace(items, groups=()).with_members(island)
    all_placements = set(items.placement_names(island))
    riders = {} if with_riders else resting_on(sorted(all_placements), island.objects, world.prefabs, island)
    not_loose = {*grouped.objects, *riders}
    placements = [island.objects.by_name[name] for name in loose.objects if name not in not_loose]
    ignitions = world.scenario(items.scenario).ignitions if items.spots else ()
    attached = {index for index, ignition in enumerate(ignitions) if object_under(ignition, island) in all_placements}
    grouped_markers = set(grouped.markers)
    others = [
        *(replace(empty, groups=(path,)) for path in groups),
        *(replace(empty, markers=(name,)) for name in loose.markers if name not in grouped_markers),
        *(replace(empty, lines=(name,)) for name in loose.lines if name not in grouped.lines),
        *(replace(empty, zones=(name,)) for name in items.zones),
        *(replace(empty, modifiers=(name,)) for name in items.modifiers),
        *(replace(empty, spots=(index,)) for index in items.spots if index not in attached),
        *(replace(empty, guards=(index,)) for index in items.guards),
        *(replace(empty, crowds=(index,)) for index in items.crowds),
    ]
    footprints = object_footprints(placements, world.prefabs)
    return [
        *(
            Body(replace(empty, objects=(one.name,)), corners)
            for one, corners in zip(placements, footprints, strict=True)
        ),
        *(Body(other, footprint_of(world, other)) for other in others),
    ]
