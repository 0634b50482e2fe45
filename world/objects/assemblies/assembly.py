"""`Assembly`: a saved group of objects, markers, lines and instances of other assemblies."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import Field, field_serializer

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import id_for_name
from pyrelago.world.core.limits import MAX_ASSEMBLIES, MAX_PATH_POINTS
from pyrelago.world.core.record import Coordinate, Name, Record, check_unique
from pyrelago.world.objects.assemblies.frames import (
    OWN_FRAME,
    AssemblyFrame,
    AssemblyId,
    AssemblyInstance,
    Member,
    member_key,
    member_kind,
    reframed,
)
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement


class AssemblyObject(Placement):
    """An object of an assembly, measured from the assembly's middle."""

    east_m: Coordinate = 0.0
    south_m: Coordinate = 0.0
    lift_m: Coordinate = 0.0


class AssemblyMarker(Marker):
    """A marker of an assembly, measured from the assembly's middle."""

    east_m: Coordinate = 0.0
    south_m: Coordinate = 0.0
    lift_m: Coordinate = 0.0


class AssemblyLine(ObjectLine):
    """A line of an assembly, measured from the assembly's middle."""

    points: tuple[tuple[Coordinate, Coordinate], ...] = Field(min_length=1, max_length=MAX_PATH_POINTS)


_OWN_KINDS: dict[str, type[Member]] = {
    "object": AssemblyObject,
    "marker": AssemblyMarker,
    "line": AssemblyLine,
    "instance": AssemblyInstance,
}


class Assembly(Record):
    """A named group that can be placed any number of times. It follows an edit to any instance, as the others do."""

    id: AssemblyId
    name: Name
    objects: tuple[AssemblyObject, ...] = ()
    markers: tuple[AssemblyMarker, ...] = ()
    lines: tuple[AssemblyLine, ...] = ()
    instances: tuple[AssemblyInstance, ...] = Field((), description="Of other assemblies")

    @field_serializer("objects", "markers", "lines", "instances")
    def _without_defaults(self, members: tuple[Member, ...]) -> list[dict[str, Any]]:
        return [member.model_dump(exclude_defaults=True) for member in members]

    @property
    def members(self) -> tuple[Member, ...]:
        """All that the assembly holds."""
        return *self.objects, *self.markers, *self.lines, *self.instances

    @property
    def prefab_ids(self) -> set[str]:
        """The ids of the prefabs that its own objects and lines are made of."""
        return {one.prefab for one in self.objects} | {line.prefab for line in self.lines}

    def with_members(self, members: Iterable[Member]) -> Assembly:
        """Return the assembly with these members in place of its own."""
        by_type: dict[type, list[Member]] = {record: [] for record in _OWN_KINDS.values()}
        for member in members:
            by_type[type(member)].append(member)
        return self.replace(**{f"{kind}s": by_type[record] for kind, record in _OWN_KINDS.items()})

    def with_references(self, prefab_ids: Mapping[str, str], assembly_ids: Mapping[str, str]) -> Assembly:
        """Return the assembly with new ids for those of its prefabs and inner assemblies that these name."""
        return self.replace(
            objects=[one.replace(prefab=prefab_ids.get(one.prefab, one.prefab)) for one in self.objects],
            lines=[one.replace(prefab=prefab_ids.get(one.prefab, one.prefab)) for one in self.lines],
            instances=[one.replace(assembly=assembly_ids.get(one.assembly, one.assembly)) for one in self.instances],
        )


def as_member(item: Member, frame: AssemblyFrame, salt: str, target: AssemblyFrame = OWN_FRAME) -> Member:
    """Return a thing that stands in a frame as an assembly keeps it. Its id follows from the thing's and the salt."""
    fields = reframed(item, frame, target) | {"id": id_for_name(f"{salt}/{member_key(item)}")}
    for name in ("luck", "members", "line"):
        fields.pop(name, None)
    return _OWN_KINDS[member_kind(item)].create(**fields)


def needed_assemblies(assemblies: Sequence[Assembly], ids: Iterable[str]) -> list[Assembly]:
    """Return the assemblies with these ids and all that are inside them, each after those that it holds.

    One that is missing, or is inside itself, raises `InputError`.
    """
    by_id = {assembly.id: assembly for assembly in assemblies}
    inner: dict[str, list[str]] = {}
    waiting = sorted(set(ids))
    while waiting:
        id = waiting.pop()
        if id not in by_id:
            raise InputError(f"There is an instance of the assembly {id!r}, and no assembly has that id.")
        if id not in inner:
            inner[id] = [instance.assembly for instance in by_id[id].instances]
            waiting += inner[id]
    try:
        return [by_id[id] for id in TopologicalSorter(inner).static_order()]
    except CycleError as error:
        name = by_id[error.args[1][0]].name
        raise InputError(f"The assembly {name!r} cannot go inside itself. Unlink the inner instance first.") from error


def check_assemblies(assemblies: Sequence[Assembly], prefabs: PrefabLibrary) -> None:
    """Raise `InputError` for too many assemblies, a repeated name or id, an unknown prefab, or one inside itself."""
    if len(assemblies) > MAX_ASSEMBLIES:
        raise InputError(f"A world has up to {MAX_ASSEMBLIES:,} assemblies. Remove some.")
    check_unique("assembly ids", (assembly.id for assembly in assemblies))
    check_unique("assemblies", (assembly.name for assembly in assemblies))
    for assembly in needed_assemblies(assemblies, (assembly.id for assembly in assemblies)):
        check_unique(f"members' ids in the assembly {assembly.name!r}", (member.id for member in assembly.members))
        if unknown := assembly.prefab_ids - prefabs.by_id.keys():
            raise InputError(
                f"The assembly {assembly.name!r} has a {min(unknown)!r}, and the world has no such prefab."
            )
        if not all(instance.group for instance in assembly.instances):
            raise InputError(f"An instance in the assembly {assembly.name!r} has no group. Give it one.")


def assemblies_without_prefab(assemblies: Sequence[Assembly], prefab_id: str) -> tuple[Assembly, ...]:
    """Return the assemblies without their objects and lines of a prefab, and without any that this leaves empty."""
    kept: dict[str, Assembly] = {}
    for assembly in needed_assemblies(assemblies, (assembly.id for assembly in assemblies)):
        left = assembly.replace(
            objects=[one for one in assembly.objects if one.prefab != prefab_id],
            lines=[one for one in assembly.lines if one.prefab != prefab_id],
            instances=[one for one in assembly.instances if one.assembly in kept],
        )
        if left.members:
            kept[left.id] = left
    return tuple(kept[assembly.id] for assembly in assemblies if assembly.id in kept)
