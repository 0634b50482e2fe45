"""Edits to an assembly's instance as a whole, which the other instances do not follow."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace

from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.model.instances.member_edits import owner_finder
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly, as_member
from pyrelago.world.objects.assemblies.frames import (
    OWN_FRAME,
    AssemblyFrame,
    AssemblyInstance,
    Member,
    member_key,
    reframed,
)
from pyrelago.world.objects.groups import enclosing_groups
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import Terrain


def whole_instances(island: Island, items: ItemSet) -> list[AssemblyInstance]:
    """Return the instances that a set has whole: by their groups, or by all of their several members."""
    if not island.instances:
        return []
    return list(_covered_instances(island, items.with_members(island).records(island), set(items.groups), 2))


def edit_with_instances(
    world: World,
    island: Island,
    edit: Callable[[World, Island], World],
    named: Container[str],
    whole: Sequence[AssemblyInstance] = (),
    ground: Terrain | None = None,
) -> World:
    """Return the world after an edit to an island's `named` objects, with the other instances following at its end.

    Nothing follows the `whole` instances, which are given in their new frames, nor one that has only been carried
    along by what it is stacked on.
    """
    if not island.instances:
        return edit(world, island)
    unlinked = replace(island, instances={})
    start = world.with_island(unlinked)
    edited = edit(start, unlinked)
    if edited is start:
        return world
    after = edited.island_with_id(island.id)
    moved = {instance.path: instance for instance in (*_carried_instances(island, after, named), *whole)}
    relinked = replace(after, instances={**island.instances, **moved} if moved else island.instances)
    return edited.with_island(relinked).with_instances_following(world.island_with_id(island.id), moved, ground)


def unlink_instance(world: World, group: str, *, island: str | None = None) -> World:
    """Return the world with an instance as a plain group. Inside another instance, that is an edit to the outer one."""
    target = world.island(island)
    if group not in target.instances:
        raise InputError(f"There is no instance of an assembly called {group!r} on {target.name!r}.")
    instance = target.instances[group]
    outer = owner_finder(target.instances)(instance)
    if outer and (assembly := world.find_assembly(outer.assembly)):
        for inner in assembly.instances:
            if outer.members.get(inner.id) == member_key(instance):
                return with_inner_unlinked(world, assembly, inner)
    others = {path: other for path, other in target.instances.items() if other is not instance}
    return world.with_island(replace(target, instances=others))


def with_inner_unlinked(world: World, outer: Assembly, inner: AssemblyInstance) -> World:
    """Return the world with the members of an instance inside an assembly as that assembly's own, everywhere."""
    source = next(assembly for assembly in world.assemblies if assembly.id == inner.assembly)
    adopted = {member.id: as_member(member, OWN_FRAME, inner.id, inner) for member in source.members}
    opened = outer.with_members((*(member for member in outer.members if member is not inner), *adopted.values()))
    for island in world.islands:
        instances = dict(island.instances)
        by_key = {member_key(instance): instance for instance in instances.values()}
        for instance in by_key.values():
            if instance.assembly == outer.id and (copy := by_key.get(instance.members.get(inner.id, ""))):
                members = {id: key for id, key in instance.members.items() if id != inner.id}
                members |= {adopted[id].id: key for id, key in copy.members.items() if id in adopted}
                instances[instance.path] = instance.replace(members=members)
                del instances[copy.path]
        if len(instances) < len(island.instances):
            world = world.with_island(replace(island, instances=instances))
    return replace(world, assemblies=tuple(opened if one.id == outer.id else one for one in world.assemblies))


def _covered_instances(
    island: Island, things: Iterable[Member], groups: set[str], min_members: int
) -> Iterator[AssemblyInstance]:
    """Yield the instances that are in some groups, or whose members are all among some things, from the innermost."""
    grouped = [thing for thing in things if thing.group]
    keys = set(map(member_key, grouped))
    paths = {path for group in {thing.group for thing in grouped} for path in enclosing_groups(group)}
    for path in sorted(filter(island.instances.__contains__, paths), reverse=True):
        instance = island.instances[path]
        has_all = len(instance.members) >= min_members and all(key in keys for key in instance.members.values())
        if has_all or not groups.isdisjoint(enclosing_groups(path)):
            keys.add(member_key(instance))
            yield instance


def _carried_instances(before: Island, after: Island, named: Container[str]) -> Iterator[AssemblyInstance]:
    """Yield, in its new frame, each instance all of whose members have moved without being named."""
    old = before.objects.by_name
    indices = after.objects.changed_since(before.objects)
    changed = after.objects.placements if indices is None else map(after.objects.at, indices)
    carried = [
        one for one in changed if one.group and not one.line and one.name not in named and one != old.get(one.name, one)
    ]
    examples = {path: one for one in carried for path in enclosing_groups(one.group)}
    for instance in _covered_instances(before, carried, set(), 1):
        example = examples[instance.path]
        yield instance.replace(**reframed(instance, _frame_of(old[example.name]), _frame_of(example)))


def _frame_of(placement: Placement) -> AssemblyFrame:
    return AssemblyFrame(**placement.model_dump(include={"east_m", "south_m", "lift_m", "turn_deg"}))
