"""Edits that put objects, markers and lines into groups, and that rename and dissolve groups."""

from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import replace

from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.record import numbered_name
from pyrelago.world.edits.objects.dependants import describe_broken_rules, item_names
from pyrelago.world.edits.objects.instances import unlink_instance
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.settling import with_plants_cleared
from pyrelago.world.edits.zones import with_place_renamed
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.groups import (
    SEPARATOR,
    clean_group_path,
    common_group,
    enclosing_groups,
    group_name,
    is_in_group,
    join_groups,
    outermost_groups,
    parent_group,
    unused_group_path,
)
from pyrelago.world.objects.item import Item


def group_objects(world: World, names: Iterable[str], group: str | None, *, island: str | None = None) -> World:
    """Return the world with the named objects, lines, markers and groups moved into a group, or into none."""
    return move_to_group(world, ItemSet.named(world.island(island), names), group)


def move_to_group(world: World, items: ItemSet, group: str | None) -> World:
    """Return the world with a set's things moved into a group, which need not exist. Its groups go in whole."""
    island = world.island_with_id(items.island_id)
    group = _checked_path(group)
    outermost = outermost_groups(items.groups)
    taken = set(island.groups)
    new_paths = {}
    for path in outermost:
        if is_in_group(group, path):
            raise InputError(f"The group {path!r} cannot go inside itself.")
        if parent_group(path) != group:
            new_paths[path] = unused_group_path(join_groups(group, group_name(path)) or "", taken)
            taken.add(new_paths[path])
    loose = replace(items, groups=()).with_members(island)
    moved = _with_groups_changed(world, island, new_paths, loose, group, staying=outermost)
    moved = _with_rules_following(moved, world, island, new_paths)
    return with_plants_cleared(moved, world) if island.instances else moved


def new_group_path(island: Island, items: ItemSet) -> str:
    """Return an unused path for a group of a set's things, inside the innermost group that they all share."""
    loose = replace(items, groups=()).with_members(island)
    standing = [island.objects.by_name[name] for name in loose.objects]
    others = [*filter(None, map(island.marker, loose.markers)), *filter(None, map(island.line, loose.lines))]
    parent = common_group([*map(parent_group, items.groups), *(item.group for item in (*standing, *others))])
    return numbered_name(join_groups(parent, "group") or "", island.groups)


def rename_group(world: World, group: str, new_name: str, *, island: str | None = None) -> World:
    """Return the world with the last name in a group's path changed."""
    target = world.island(island)
    _check_group_exists(target, group)
    if SEPARATOR in new_name or not new_name.strip():
        raise InputError("A group needs a name, with no slash in it.")
    new_path = _checked_path(join_groups(parent_group(group), new_name))
    if new_path == group:
        return world
    if new_path in target.groups:
        raise InputError(f"There is a group called {new_path!r} already. Choose another name.")
    new_paths = {group: new_path or group}
    return _with_rules_following(_with_groups_changed(world, target, new_paths), world, target, new_paths)


def ungroup(world: World, group: str, *, island: str | None = None, warn: Warn = ignore_warning) -> World:
    """Return the world without a group. What was in it moves up to the group round it. `warn` is told of its rules."""
    target = world.island(island)
    _check_group_exists(target, group)
    if group in target.instances:
        world = unlink_instance(world, group, island=island)
    for message in describe_broken_rules(world, target, lambda place: place == group):
        warn(message)
    inner = tuple(sorted(path for path in target.groups if parent_group(path) == group))
    world = move_to_group(world, ItemSet(target.id, groups=inner), parent_group(group))
    return _with_groups_changed(world, world.island_with_id(target.id), {group: parent_group(group)})


def _check_group_exists(island: Island, group: str) -> None:
    if group not in island.groups:
        raise InputError(f"There is no group called {group!r} on {island.name!r}.")


def _checked_path(path: str | None) -> str | None:
    try:
        return clean_group_path(path)
    except ValueError as error:
        raise InputError(f"{path!r:.80} cannot be a group: {error}.") from error


def _with_rules_following(world: World, before: World, edited: Island, new_paths: Mapping[str, str]) -> World:
    """Return the world with rules updated for groups that have new paths: these, those inside, and their copies."""
    places = {rule.place for scenario in world.scenarios for rule in scenario.rules}
    for island in before.islands if new_paths else ():
        for place in sorted(places & island.groups) if island.id == edited.id or island.instances else ():
            moved = [path for path in enclosing_groups(place) if path in new_paths and island.id == edited.id]
            if moved:
                world = with_place_renamed(world, island, place, new_paths[moved[0]] + place.removeprefix(moved[0]))
            elif new_path := _path_of_copy(place, island, world.island_with_id(island.id)):
                world = with_place_renamed(world, island, place, new_path)
    return world


def _path_of_copy(path: str, before: Island, after: Island) -> str | None:
    """Return the new path of a group inside an instance, if it has changed by following another instance."""
    if path in after.groups or before.instances.keys().isdisjoint(enclosing_groups(parent_group(path))):
        return None
    old = ItemSet(before.id, groups=(path,)).with_members(before).records(before)[0]
    group = ItemSet.named(after, [old.name]).records(after)[0].group if old.name in item_names(after) else None
    return group and group.removesuffix((old.group or "").removeprefix(path))


def _with_groups_changed(
    world: World,
    island: Island,
    new_paths: Mapping[str, str | None],
    loose: ItemSet | None = None,
    loose_group: str | None = None,
    staying: Collection[str] = (),
) -> World:
    """Return the world with whole groups given new paths, and `loose` things outside them put in a group."""
    loose = loose or ItemSet(island.id)

    def regrouped(item: Item, loose_names: Container[str]) -> Item:
        for path in enclosing_groups(item.group):
            if path in new_paths:
                return item.replace(group=join_groups(new_paths[path], (item.group or "").removeprefix(path)))
            if path in staying:
                return item
        return item.replace(group=loose_group) if item.name in loose_names else item

    def moved_with_group(instance: AssemblyInstance) -> AssemblyInstance:
        path = next((path for path in enclosing_groups(instance.path) if path in new_paths), None)
        return instance.replace(group=join_groups(new_paths[path], instance.path[len(path) :])) if path else instance

    loose_placements = set(loose.placement_names(island))
    loose_markers = set(loose.markers)
    affected = ItemSet(island.id, groups=tuple(new_paths)).placement_names(island)
    by_name = island.objects.by_name
    objects = island.objects.with_replaced(
        {name: regrouped(by_name[name], loose_placements) for name in (*affected, *loose_placements)}
    )
    changed = replace(
        island,
        markers=tuple(regrouped(marker, loose_markers) for marker in island.markers),
        lines=tuple(regrouped(line, loose.lines) for line in island.lines),
        instances={instance.path: instance for instance in map(moved_with_group, island.instances.values())},
    )
    return world if changed == island and objects is island.objects else world.with_objects(changed, objects)
