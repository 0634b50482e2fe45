"""Making an assembly, and all its other instances, follow the edits to one instance's members."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.instances.item_changes import ItemChanges
from pyrelago.world.model.instances.member_edits import MemberEdit
from pyrelago.world.model.island import Island
from pyrelago.world.objects.assemblies.assembly import Assembly, as_member, needed_assemblies
from pyrelago.world.objects.assemblies.frames import (
    OWN_FRAME,
    AssemblyFrame,
    AssemblyInstance,
    Member,
    following_fields,
    member_key,
    member_kind,
    reframed,
    shared_changes,
)
from pyrelago.world.objects.groups import enclosing_groups
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.stacks import carried, resting_on
from pyrelago.world.terrain.surface import Terrain


@dataclass
class _AssemblyEdits:
    """One step's edits to an assembly, by member's id. Where two instances change one member, the first counts."""

    changed: dict[str, MemberEdit] = field(default_factory=dict)
    added: dict[str, tuple[MemberEdit, Member]] = field(default_factory=dict)
    removed: set[str] = field(default_factory=set)


def follow_member_edits(
    edits: Sequence[MemberEdit],
    edited_id: str,
    islands: Sequence[Island],
    assemblies: Sequence[Assembly],
    prefabs: PrefabLibrary,
    ground: Terrain | None,
) -> tuple[tuple[Assembly, ...], list[tuple[Island, IslandObjects]]]:
    """Return the assemblies after some edits on the island with `edited_id`, and each changed island with its objects.

    `ground` stands for the edited island's heights.
    """
    by_assembly = _sorted_by_assembly(edits)
    by_id = {
        assembly.id: _edited_assembly(assembly, by_assembly[assembly.id]) if assembly.id in by_assembly else assembly
        for assembly in assemblies
    }
    needed_assemblies(list(by_id.values()), by_assembly)
    results = []
    for island in islands:
        is_edited = island.id == edited_id
        changes = ItemChanges(island, prefabs, ground if is_edited else None)
        follower = _InstanceFollower(changes, by_id, edits if is_edited else ())
        instances = [instance for instance in island.instances.values() if instance.assembly in by_assembly]
        for instance in instances:
            try:
                follower.follow(instance, by_assembly[instance.assembly])
            except InputError as error:
                raise InputError(f"The instance {instance.path!r} on {island.name!r} cannot follow. {error}") from error
        if instances:
            followed, objects = changes.result()
            terrain = ground if is_edited and ground else island
            results.append((followed, _with_stacks_carried(island, objects, prefabs, terrain)))
    return tuple(by_id.values()), results


def _with_stacks_carried(
    island: Island, objects: IslandObjects, prefabs: PrefabLibrary, terrain: Terrain
) -> IslandObjects:
    """Return an island's new objects, with what rested on the changed ones, and is in no instance, carried along."""
    old = island.objects.by_name
    indices = objects.changed_since(island.objects)
    candidates = objects.placements if indices is None else map(objects.at, indices)
    changed = {one.name: one for one in candidates if old.get(one.name, one) is not one}
    riders: dict[str, Placement] = {}
    for name, support in resting_on(changed, island.objects, prefabs, terrain).items():
        is_loose = island.instances.keys().isdisjoint(enclosing_groups(old[name].group))
        if is_loose and (new_support := riders.get(support) or changed.get(support)):
            riders[name] = old[name].replace(**carried(old[name], old[support], new_support, terrain))
    return objects.with_replaced(riders)


def _sorted_by_assembly(edits: Sequence[MemberEdit]) -> dict[str, _AssemblyEdits]:
    by_assembly: dict[str, _AssemblyEdits] = defaultdict(_AssemblyEdits)
    member_ids: dict[str, dict[str, str]] = {}
    for edit in edits:
        instance = edit.instance
        if instance.id not in member_ids:
            member_ids[instance.id] = {key: id for id, key in instance.members.items()}
        member_id = edit.old and member_ids[instance.id].get(member_key(edit.old))
        if edit.new and not edit.old:
            member = as_member(edit.new, instance, instance.id)
            by_assembly[instance.assembly].added[member.id] = edit, member
        elif member_id and not edit.new:
            by_assembly[instance.assembly].removed.add(member_id)
        elif member_id and _is_more_than_a_rename(edit):
            by_assembly[instance.assembly].changed.setdefault(member_id, edit)
    return dict(by_assembly)


def _is_more_than_a_rename(edit: MemberEdit) -> bool:
    return bool(shared_changes(*_seen_from(OWN_FRAME, edit)))


def _seen_from(frame: AssemblyFrame, edit: MemberEdit) -> tuple[dict[str, object], dict[str, object]]:
    """Return a changed member's fields before and after, as they would be in another frame."""
    assert edit.old
    assert edit.new
    return reframed(edit.old, edit.old_instance, frame), reframed(edit.new, edit.instance, frame)


def _edited_assembly(assembly: Assembly, edits: _AssemblyEdits) -> Assembly:
    def followed(member: Member) -> Member:
        return member.replace(**following_fields(member, member, *_seen_from(OWN_FRAME, edits.changed[member.id])))

    kept = (member for member in assembly.members if member.id not in edits.removed and member.id not in edits.added)
    members = (followed(member) if member.id in edits.changed else member for member in kept)
    edited = assembly.with_members((*members, *(member for _, member in edits.added.values())))
    if not edited.members:
        raise InputError(
            f"Between them, those are all the members of the assembly {assembly.name!r}, and every instance would be "
            "left empty. Select whole instances, or unlink these first."
        )
    return edited


class _InstanceFollower:
    """Applies an assembly's edits to its instances on one island."""

    def __init__(self, changes: ItemChanges, assemblies: dict[str, Assembly], own_edits: Sequence[MemberEdit]) -> None:
        """`own_edits` are those that were made on this island, and so need not be made again."""
        self._changes = changes
        self._assemblies = assemblies
        self._has_own_edits = bool(own_edits)
        self._before = {member_key(edit.old): edit.old for edit in own_edits if edit.old and edit.new}
        self._left = {(edit.instance.id, member_key(edit.old)) for edit in own_edits if edit.old and not edit.new}

    def follow(self, original: AssemblyInstance, edits: _AssemblyEdits) -> None:
        """Change, remove and add an instance's members."""
        changes = self._changes
        instance = changes.get(member_key(original))
        if not isinstance(instance, AssemblyInstance):  # it has gone with the instance round it
            return
        for id, edit in edits.changed.items():
            if id not in edits.removed and not self._is_source(instance, edit) and (copy := self._copy(instance, id)):
                self._change(copy, instance, edit)
        if not (edits.removed or edits.added):
            return
        for id in edits.removed:
            if copy := self._copy(instance, id):
                changes.remove(copy)
        members = {id: key for id, key in instance.members.items() if id not in edits.removed}
        for id, (edit, member) in edits.added.items():
            if edit.new and self._is_source(instance, edit):
                members[id] = member_key(edit.new)
            else:
                members[id] = changes.add_member(self._assemblies, member, instance)
        changes.set_members(instance, members)

    def _is_source(self, instance: AssemblyInstance, edit: MemberEdit) -> bool:
        return self._has_own_edits and instance.id == edit.instance.id

    def _copy(self, instance: AssemblyInstance, member_id: str) -> Member | None:
        """Return an instance's copy of a member, unless the edit itself has taken that out of the instance."""
        key = instance.members.get(member_id)
        return self._changes.get(key) if key and (instance.id, key) not in self._left else None

    def _change(self, copy: Member, instance: AssemblyInstance, edit: MemberEdit) -> None:
        changes = self._changes
        fields = following_fields(self._before.get(member_key(copy), copy), copy, *_seen_from(instance, edit))
        contents = changes.contents(copy)
        changed = changes.put(member_kind(copy), fields)
        if isinstance(copy, AssemblyInstance) and isinstance(changed, AssemblyInstance):
            for inner in contents:
                changes.put(member_kind(inner), reframed(inner, copy, changed))
