"""`ItemChanges`: many changes to an island's objects, markers, lines and instances, gathered and then made at once."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import id_for_name
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.model.island import Island
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import (
    MEMBER_KINDS,
    OWN_FRAME,
    AssemblyFrame,
    AssemblyInstance,
    Member,
    member_key,
    member_kind,
    reframed,
)
from pyrelago.world.objects.groups import group_name, is_in_group, join_groups, parent_group
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.line_layout import line_pieces
from pyrelago.world.objects.lines import ObjectLine, check_lines
from pyrelago.world.objects.markers import check_markers
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import Terrain

_NUMBER_AT_END = re.compile(r"(?<=.)-[0-9]+$")
_MAX_STEM_CHARACTERS = 64


class ItemChanges:
    """Gathers changes to things by their `member_key`, and finds unused names. Its cost is that of what changes."""

    def __init__(self, island: Island, prefabs: PrefabLibrary, ground: Terrain | None = None) -> None:
        """Lines are laid on `ground`, in place of the island's heights, which may be on disk."""
        self.island = island
        self._prefabs = prefabs
        self._terrain = ground or island
        self._changed: dict[str, Member | None] = {}
        self._added_count = 0
        self._by_kind: dict[str, dict[str, Member]] = {}
        self._place_names: set[str] | None = None
        self._new_groups: set[str] = set()
        self._numbers: dict[tuple[str, str], Iterator[int]] = {}

    def get(self, key: str) -> Member | None:
        """Return the thing with this key as it is now, or None if there is none."""
        return self._changed[key] if key in self._changed else self._original(key)

    def add(self, kind: str, fields: dict[str, Any]) -> Member:
        """Add a thing of one of the `MEMBER_KINDS`, with another name or id if its own is taken, and return it."""
        self._added_count += 1
        if self._added_count > MAX_ISLAND_OBJECTS:
            raise InputError(f"An island has up to {MAX_ISLAND_OBJECTS:,} objects, and that would add more.")
        id = fields["id"]
        while f"{kind}/{id}" in self._changed or self._original(f"{kind}/{id}"):
            id = id_for_name(id)
        name = {"name": self.unused_name(fields["name"])} if "name" in fields else {}
        return self.put(kind, fields | name | {"id": id})

    def put(self, kind: str, fields: dict[str, Any]) -> Member:
        """Make a thing with these fields take the place of the one with its id, and return it."""
        if kind != "instance":
            self.check_on_island(fields["name"], fields.get("points") or [(fields["east_m"], fields["south_m"])])
        item = MEMBER_KINDS[kind].create(**fields)
        self._changed[member_key(item)] = item
        return item

    def set_members(self, instance: AssemblyInstance, members: dict[str, str]) -> None:
        """Give an instance another record of its members."""
        self._changed[member_key(instance)] = instance.model_copy(update={"members": members})

    def remove(self, item: Member) -> None:
        """Remove a thing, and if it is an instance, all that is in it."""
        for one in (item, *self.contents(item)):
            self._changed[member_key(one)] = None

    def contents(self, item: Member) -> list[Member]:
        """Return the members of an instance, and those of the instances among them. Other things have none."""
        if not isinstance(item, AssemblyInstance):
            return []
        members = [one for one in map(self.get, item.members.values()) if one and is_in_group(one.group, item.path)]
        return [*members, *(inner for one in members if one.group != item.group for inner in self.contents(one))]

    def add_instance(
        self, assemblies: Mapping[str, Assembly], assembly_id: str, frame: AssemblyFrame, id: str
    ) -> AssemblyInstance:
        """Add an instance of an assembly, with copies of all its members, and return it."""
        fields = {name: getattr(frame, name) for name in AssemblyFrame.model_fields}
        instance = self.add("instance", fields | {"id": id, "assembly": assembly_id})
        assert isinstance(instance, AssemblyInstance)
        members = assemblies[assembly_id].members
        self.set_members(instance, {one.id: self.add_member(assemblies, one, instance) for one in members})
        return instance

    def add_member(self, assemblies: Mapping[str, Assembly], member: Member, instance: AssemblyInstance) -> str:
        """Add an instance's copy of one of its assembly's members, and return the copy's key."""
        fields = reframed(member, OWN_FRAME, instance) | {"id": id_for_name(f"{instance.id}/{member.id}")}
        if isinstance(member, AssemblyInstance):
            frame = AssemblyInstance.create(**fields)
            return member_key(self.add_instance(assemblies, member.assembly, frame, frame.id))
        if isinstance(member, Placement) and member.missing:
            part_ids = {part.id for part in self._prefabs[member.prefab].parts}
            fields["missing"] = (
                member.missing if set(member.missing) < part_ids else ()
            )  # it may have been imported again
        return member_key(self.add(member_kind(member), fields))

    def unused_name(self, wanted: str) -> str:
        """Return a name that nothing on the island has, and reserve it. It is `wanted`, or that with another number."""
        island = self.island
        if self._place_names is None:
            self._place_names = {one.name for things in (island.markers, island.lines, island.zones) for one in things}
            self._place_names.update(island.paths.by_name)
        taken = self._place_names
        indices = island.objects.indices
        name = self._numbered(wanted, "", lambda name: name in taken or name in indices or f"{name}.1" in indices)
        taken.add(name)
        return name

    def unused_group(self, wanted: str) -> str:
        """Return the path of a group that the island lacks, and reserve it. It is `wanted`, or that with a number."""
        parent = parent_group(wanted)

        def is_taken(name: str) -> bool:
            return (path := join_groups(parent, name)) in self.island.groups or path in self._new_groups

        path = join_groups(parent, self._numbered(group_name(wanted), f"{parent}/", is_taken)) or ""
        self._new_groups.add(path)
        return path

    def check_on_island(self, name: str, positions: Any) -> None:
        """Raise `InputError` if any of a thing's positions, as pairs of east and south, is off the island."""
        width_m, depth_m = self.island.grid.extent_m
        for east_m, south_m in positions:
            if not (0 <= east_m <= width_m and 0 <= south_m <= depth_m):
                raise InputError(
                    f"That would put {name!r} at ({east_m:g}, {south_m:g}), off the island, "
                    f"which runs from (0, 0) to ({width_m:g}, {depth_m:g})."
                )

    def result(self) -> tuple[Island, IslandObjects]:
        """Return the island with its new markers, lines and instances, and its new objects, for `with_objects`."""
        island = self.island
        kinds = {key.partition("/")[0] for key in self._changed}
        if "marker" in kinds:
            island = replace(island, markers=self._all_of_kind("marker"))
            check_markers(island.markers, island.grid.extent_m)
        if "line" in kinds:
            island = replace(island, lines=self._all_of_kind("line"))
            check_lines(island.lines, self._prefabs, island.grid.extent_m)
        if "instance" in kinds:
            island = replace(island, instances={one.path: one for one in self._all_of_kind("instance")})
        return island, self._objects()

    def _numbered(self, wanted: str, scope: str, is_taken: Callable[[str], bool]) -> str:
        """Each stem counts on from its last number, so that many copies cost no more each than a few."""
        if not is_taken(wanted):
            return wanted
        stem = _NUMBER_AT_END.sub("", wanted)[:_MAX_STEM_CHARACTERS]
        names = (f"{stem}-{number}" for number in self._numbers.setdefault((scope, stem), count(2)))
        return next(name for name in names if not is_taken(name))

    def _original(self, key: str) -> Member | None:
        kind, _, id = key.partition("/")
        if kind != "object":
            return self._originals(kind).get(key)
        index = self.island.objects.indices_by_id.get(id)
        return None if index is None else self.island.objects.at(index)

    def _originals(self, kind: str) -> dict[str, Member]:
        if kind not in self._by_kind:
            island = self.island
            things: Any = {"marker": island.markers, "line": island.lines, "instance": island.instances.values()}
            self._by_kind[kind] = {f"{kind}/{item.id}": item for item in things.get(kind, ())}
        return self._by_kind[kind]

    def _all_of_kind(self, kind: str) -> tuple[Any, ...]:
        changed = {key: item for key, item in self._changed.items() if key.startswith(kind)}
        return tuple(filter(None, {**self._originals(kind), **changed}.values()))

    def _objects(self) -> IslandObjects:
        objects = self.island.objects
        replaced: dict[str, Placement] = {}
        removed: set[str] = set()
        added: list[Placement] = []
        for key, new in self._changed.items():
            old = self._original(key)
            old_names = [old.name] if isinstance(old, Placement) else []
            placements = [new] if isinstance(new, Placement) else []
            if isinstance(old, ObjectLine):
                old_names = objects.names_by_line.get(old.name, [])
            if isinstance(new, ObjectLine):
                placements = line_pieces(new, self._prefabs[new.prefab], self._terrain)
            if len(old_names) == len(placements):
                replaced.update(zip(old_names, placements, strict=True))
            else:
                removed.update(old_names)
                added += placements
        objects = objects.with_replaced(replaced)
        if not (removed or added):
            return objects
        return IslandObjects((*(one for one in objects.placements if one.name not in removed), *added))
