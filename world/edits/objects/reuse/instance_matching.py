"""Finding and repairing instances that differ from their assemblies, as one does that missed an edit in a merge."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.model.instances.item_changes import ItemChanges
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import OWN_FRAME, AssemblyInstance, Member, member_kind, reframed
from pyrelago.world.objects.placements import Placement

_OWN_FIELDS = frozenset(
    {"name", "id", "luck", "members", "group", "missing", "lift_m", "pitch_deg", "roll_deg", "clears"}
)
"""A copy has these for itself, or gets them by being fitted to the ground or to a prefab."""
_LOOSE_FIELDS = frozenset({"turn_deg", "scale", "stretch", "size_m", "spacing_m"})
"""These may differ, since all the members of one instance can be turned or scaled, each about its own middle."""
_POSITION_FIELDS = frozenset({"east_m", "south_m", "points"})
_TOLERANCE_M = 0.02


class Mismatch(NamedTuple):
    """An instance that differs from its assembly, with a phrase for each difference."""

    instance: AssemblyInstance
    assembly: Assembly
    differences: list[str]


def find_mismatches(world: World, island: Island) -> Iterator[Mismatch]:
    """Yield each of an island's instances that differs from its assembly."""
    items = ItemChanges(island, world.prefabs)
    assemblies = {assembly.id: assembly for assembly in world.assemblies}
    for instance in island.instances.values():
        assembly = assemblies[instance.assembly]
        differences = []
        for member, copy, stale in _compared(items, instance, assembly):
            if copy is None:
                differences.append(f"it lacks {_name(member)!r}")
            elif stale:
                differences.append(f"{_name(copy)!r} differs in its {stale[0]}")
        differences += [f"the assembly has no {_name(copy)!r}" for copy in _extras(items, instance, assembly)]
        if differences:
            yield Mismatch(instance, assembly, differences)


def match_assembly(world: World, island_id: str, path: str) -> World:
    """Return the world with an instance as its assembly has it. No other instance changes."""
    island = world.island_with_id(island_id)
    instance = island.instances[path]
    assemblies = {assembly.id: assembly for assembly in world.assemblies}
    assembly = assemblies[instance.assembly]
    changes = ItemChanges(island, world.prefabs)
    for extra in _extras(changes, instance, assembly):
        changes.remove(extra)
    members = {}
    for member, copy, stale in _compared(changes, instance, assembly):
        members[member.id] = instance.members[member.id] if copy else changes.add_member(assemblies, member, instance)
        if copy and stale:
            contents = changes.contents(copy)
            own = {name: value for name, value in copy if name in _OWN_FIELDS}
            changed = changes.put(member_kind(copy), reframed(member, OWN_FRAME, instance) | own)
            if isinstance(copy, AssemblyInstance) and isinstance(changed, AssemblyInstance):
                for inner in contents:
                    changes.put(member_kind(inner), reframed(inner, copy, changed))
    changes.set_members(instance, members)
    unlinked = world.with_island(replace(island, instances={}))  # so that nothing follows
    return unlinked.with_objects(*changes.result())


def _compared(
    items: ItemChanges, instance: AssemblyInstance, assembly: Assembly
) -> Iterator[tuple[Member, Member | None, list[str]]]:
    """Yield each member with the instance's copy, and a word for each way in which that differs."""
    for member in assembly.members:
        copy = items.get(instance.members.get(member.id, ""))
        wanted = reframed(member, OWN_FRAME, instance)
        fields = dict(copy or {})
        shared = fields.keys() - _OWN_FIELDS - _LOOSE_FIELDS - _POSITION_FIELDS
        stale = sorted(name for name in shared if fields[name] != wanted[name])
        is_stacked = isinstance(copy, Placement) and copy.lift_m > instance.lift_m  # what it rests on carries it
        if copy and not is_stacked and not _is_in_place(fields, wanted):
            stale.append("position")
        yield member, copy, stale


def _is_in_place(fields: dict[str, Any], wanted: dict[str, Any]) -> bool:
    own, right = (one.get("points") or [(one["east_m"], one["south_m"])] for one in (fields, wanted))
    return len(own) == len(right) and math.dist(np.mean(own, 0), np.mean(right, 0)) < _TOLERANCE_M


def _extras(items: ItemChanges, instance: AssemblyInstance, assembly: Assembly) -> list[Member]:
    ids = {member.id for member in assembly.members}
    return [copy for id, key in instance.members.items() if id not in ids and (copy := items.get(key))]


def _name(member: Member) -> str:
    return member.path if isinstance(member, AssemblyInstance) else member.name
