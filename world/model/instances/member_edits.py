"""Finding what an edit to an island has done to the members of its instances."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pyrelago.world.model.island import Island
from pyrelago.world.objects.assemblies.frames import AssemblyInstance, Member
from pyrelago.world.objects.groups import enclosing_groups, parent_group
from pyrelago.world.objects.placements import Placement

ItemPair = tuple[Member | None, Member | None]
"""A thing before and after an edit. It is None where it does not exist."""
OwnerFinder = Callable[[Member | None], AssemblyInstance | None]


class MemberEdit(NamedTuple):
    """A member that has been changed, or with no `old` has joined an instance, or with no `new` has left it."""

    old_instance: AssemblyInstance
    instance: AssemblyInstance
    old: Member | None
    new: Member | None


def owner_finder(instances: Mapping[str, AssemblyInstance]) -> OwnerFinder:
    """Return a function that gives the instance of which a thing is a member: the innermost one round it."""

    @cache
    def innermost(path: str | None) -> AssemblyInstance | None:
        return next((instances[group] for group in reversed(enclosing_groups(path)) if group in instances), None)

    def owner(item: Member | None) -> AssemblyInstance | None:
        if item is None or (isinstance(item, Placement) and item.line):
            return None
        return innermost(parent_group(item.path) if isinstance(item, AssemblyInstance) else item.group)

    return owner


def find_member_edits(old: Island, new: Island, whole: Container[str]) -> tuple[Island, list[MemberEdit]]:
    """Return the edited island without the instances that have nothing left, and the edits to the others' members.

    The instances whose paths are in `whole` have been edited as wholes, which is no edit to their members.
    """
    pairs = list(_changed_pairs(old, new))
    if any(before and (not after or before.group != after.group) for before, after in pairs):
        left = {path: instance for path, instance in new.instances.items() if path in new.groups}
        if len(left) < len(new.instances):
            new = replace(new, instances=left)
            pairs = list(_changed_pairs(old, new))
    old_owner = owner_finder(old.instances)
    new_owner = owner_finder(new.instances)
    old_by_id = cache(lambda: {instance.id: instance for instance in old.instances.values()})
    new_by_id = cache(lambda: {instance.id: instance for instance in new.instances.values()})
    edits = []
    for before, after in pairs:
        left_from = old_owner(before)
        now_in = new_owner(after)
        if left_from and now_in and left_from.id == now_in.id:
            if before is not after:
                edits.append(MemberEdit(left_from, now_in, before, after))
            continue
        if left_from and left_from.id in new_by_id():
            edits.append(MemberEdit(left_from, new_by_id()[left_from.id], before, None))
        if now_in and now_in.id in old_by_id():
            edits.append(MemberEdit(old_by_id()[now_in.id], now_in, None, after))
    return new, [edit for edit in edits if edit.instance.path not in whole]


def _changed_pairs(old: Island, new: Island) -> Iterator[ItemPair]:
    """Yield the things in groups that differ. If instances have come or gone, anything may have changed hands."""
    relinked = old.instances is not new.instances and old.instances.keys() != new.instances.keys()
    indices = None if relinked else new.objects.changed_since(old.objects)
    if indices is None:
        yield from _pairs_by_id(old.objects.placements, new.objects.placements, relinked)
    else:
        yield from ((old.objects.at(index), new.objects.at(index)) for index in sorted(indices))
    if relinked or old.markers is not new.markers:
        yield from _pairs_by_id(old.markers, new.markers, relinked)
    if relinked or old.lines is not new.lines:
        yield from _pairs_by_id(old.lines, new.lines, relinked)
    if relinked:
        yield from _pairs_by_id(old.instances.values(), new.instances.values(), relinked)
    elif old.instances is not new.instances:
        yield from ((one, new.instances[path]) for path, one in old.instances.items() if one is not new.instances[path])


def _pairs_by_id(old: Iterable[Member], new: Iterable[Member], with_unchanged: bool) -> Iterator[ItemPair]:
    unmatched = {item.id: item for item in old if item.group}
    for item in new:
        if item.group:
            before = unmatched.pop(item.id, None)
            if with_unchanged or before is not item:
                yield before, item
    yield from ((before, None) for before in unmatched.values())
