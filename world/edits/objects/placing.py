"""Edits that place, change, rename and remove props and buildings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.ids import id_for_name
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.edits.objects.dependants import warn_of_removal
from pyrelago.world.edits.objects.instances import edit_with_instances
from pyrelago.world.edits.zones import with_place_renamed
from pyrelago.world.model.attachments import object_under
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.frames import AssemblyInstance
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.stacks import carried, resting_on
from pyrelago.world.scenario.scenario import Ignition
from pyrelago.world.terrain.surface import Terrain


def place_objects(world: World, placements: Iterable[Placement], *, island: str | None = None) -> World:
    """Return the world with placements added to an island. Each replaces any that has the same name."""
    target = world.island(island)
    new = [_as_successor(placement, target) for placement in placements]
    library = world.prefabs.with_missing(frontier_kit().entries)
    names = {placement.name for placement in new}
    kept = (old for old in target.objects.placements if old.name not in names)
    world = world.with_objects(target, IslandObjects((*kept, *new)), [library[placement.prefab] for placement in new])
    return with_lines_on_ground(world, target)


def change_objects(
    world: World,
    island: Island,
    changed: Iterable[Placement],
    *,
    ground: Terrain | None = None,
    rigid: bool = False,
    whole: Sequence[AssemblyInstance] = (),
) -> World:
    """Return the world with some placements changed, by name. What is stacked on them, or lit on them, follows.

    The cost is that of what changes. `ground` is read in place of the island's heights, which may be on disk. With
    `rigid` the placements have moved as one body, so that stacks among them are kept at their heights on new ground.
    The other instances of an assembly follow a change to a member, unless its instance is among the `whole` ones.
    """
    old = island.objects.by_name
    new = {placement.name: placement for placement in changed}
    check_objects_exist(island, new)
    named = set(new)
    terrain = ground or island
    for name, support in resting_on(new, island.objects, world.prefabs, terrain).items():
        if support not in new or (name in new and not rigid):
            continue
        pose = carried(old[name], old[support], new[support], terrain)
        new[name] = new[name].replace(lift_m=pose["lift_m"]) if name in new else _moved_to(old[name], pose, island)
    objects = island.objects.with_replaced(new)
    if objects is island.objects:
        return world
    new_prefabs = {placement.prefab for placement in new.values()} - world.prefabs.by_id.keys()
    prefabs = [prefab_named(world, id) for id in sorted(new_prefabs)]
    return edit_with_instances(
        world, island, lambda world, island: world.with_objects(island, objects, prefabs), named, whole, ground
    )


def with_stacks_following(world: World, before: Island, lines: Iterable[str], ground: Terrain | None = None) -> World:
    """Return the world with what rested on some lines' pieces carried to where those now are, unless it has moved."""
    island = world.island_with_id(before.id)
    terrain = ground or island
    old = before.objects.by_name
    new = island.objects.by_name
    pieces = {name for line in lines for name in before.objects.names_by_line.get(line, ()) if name in new}
    riders = [
        _moved_to(old[name], carried(old[name], old[support], new[support], terrain), island)
        for name, support in resting_on(sorted(pieces), before.objects, world.prefabs, terrain).items()
        if support in pieces and new[name] is old[name]
    ]
    return change_objects(world, island, riders, ground=ground) if riders else world


def rename_object(world: World, name: str, new_name: str, *, island: str | None = None) -> World:
    """Return the world with an object renamed. It burns as it did, and its ignitions and rules follow it."""
    target = world.island(island)
    check_objects_exist(target, [name])
    old = target.objects.by_name[name]
    new = old.with_name(new_name)
    if new is old:
        return world
    if old.line:
        raise InputError(f"{name!r} is a piece of the line {old.line!r}, and is named after it. Rename the line.")
    return with_objects_renamed(world, target, target.objects.with_replaced({name: new}), {name: new.name})


def with_objects_renamed(
    world: World, island: Island, objects: IslandObjects, new_names: Mapping[str, str], ground: Terrain | None = None
) -> World:
    """Return the world with a list of objects in which some have new names, and with what names them following."""

    def renamed(ignition: Ignition) -> Ignition:
        name = object_under(ignition, island)
        if ignition.on and name and name in new_names and name not in objects.indices:
            return ignition.replace(on=new_names[name] + ignition.on.removeprefix(name))
        return ignition

    scenarios = tuple(
        scenario.replace(ignitions=list(map(renamed, scenario.ignitions))) for scenario in world.scenarios
    )
    world = replace(world, scenarios=scenarios).with_objects(island, objects, ground=ground)
    named_by_rules = {rule.place.partition("/")[0] for scenario in scenarios for rule in scenario.rules}
    for old in sorted(named_by_rules & new_names.keys()):
        world = with_place_renamed(world, island, old, new_names[old])
    return world


def check_objects_exist(island: Island, names: Iterable[str]) -> None:
    """Raise `InputError` unless an island has an object of each of these names."""
    if unknown := [name for name in names if name not in island.objects.indices]:
        raise InputError(f"There is no object called {min(unknown)!r} on {island.name!r}.")


def _as_successor(placement: Placement, island: Island) -> Placement:
    """Return a placement with the id and the clearing of the one whose place it takes, unless it has its own."""
    old = island.objects.by_name.get(placement.name)
    if old and old.clears and "clears" not in placement.model_fields_set:
        placement = placement.replace(clears=True)
    if old and placement.id != old.id and placement.id == id_for_name(placement.name):
        return placement.replace(id=old.id)
    return placement


def _moved_to(placement: Placement, pose: dict[str, float], island: Island) -> Placement:
    east_m, south_m = np.clip((pose["east_m"], pose["south_m"]), 0, island.grid.extent_m).tolist()
    return placement.replace(**pose | {"east_m": east_m, "south_m": south_m})


def remove_objects(
    world: World, names: Iterable[str], *, island: str | None = None, warn: Warn = ignore_warning
) -> World:
    """Return the world without the named placements on an island. `warn` is told of all that referred to them."""
    target = world.island(island)
    removed = set(names)
    check_objects_exist(target, removed)
    after = with_lines_on_ground(world.with_objects(target, target.objects.without(removed)), target)
    return warn_of_removal(world, after, target, removed, warn)
