"""Edits that save, place, rename and remove assemblies."""

from collections.abc import Sequence
from dataclasses import replace

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import id_for_name
from pyrelago.world.edits.objects.instances import with_inner_unlinked
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.settling import with_plants_cleared
from pyrelago.world.model.instances.item_changes import ItemChanges
from pyrelago.world.model.instances.member_edits import owner_finder
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly, as_member, check_assemblies
from pyrelago.world.objects.assemblies.frames import AssemblyFrame, AssemblyInstance, member_key
from pyrelago.world.objects.groups import SEPARATOR
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import Terrain


def save_assembly(world: World, group: str, name: str, *, island: str | None = None) -> World:
    """Return the world with a group saved as a new assembly, of which that group is the first instance."""
    target = world.island(island)
    if group not in target.groups:
        raise InputError(f"There is no group called {group!r} on {target.name!r}.")
    if group in target.instances:
        raise InputError(f"{group!r} is an instance of an assembly already. Unlink it first.")
    items = ItemSet(target.id, groups=(group,))
    things = items.with_members(target).records(target)
    id = id_for_name(f"{name}/{[thing.model_dump_json() for thing in things]}")
    while world.find_assembly(id):
        id = id_for_name(id)
    east_m, south_m = items.positions(world).mean(0).round(2).tolist()
    instance = AssemblyInstance(id=id_for_name(f"{id}/first"), assembly=id, group=group, east_m=east_m, south_m=south_m)
    owner = owner_finder({**target.instances, group: instance})
    contents = [thing for thing in (*things, *target.instances.values()) if owner(thing) is instance]
    members = {member_key(thing): as_member(thing, instance, id) for thing in contents}
    instance = instance.replace(members={member.id: key for key, member in members.items()})
    assembly = Assembly.create(id=id, name=name).with_members(members.values())
    world = _with_assemblies(world, (*world.assemblies, assembly))
    linked = replace(target, instances={**target.instances, group: instance})
    return world.with_island(linked).with_instances_following(target)


def place_assembly(
    world: World,
    name: str,
    east_m: float,
    south_m: float,
    *,
    turn_deg: float = 0,
    scale: float = 1,
    group: str | None = None,
    island: str | None = None,
) -> World:
    """Return the world with a new instance of an assembly, with its middle at a position and no plants under it.

    The instance is the new group `group`, which by default is named after the assembly.
    """
    target = world.island(island)
    frame = AssemblyFrame.create(group=group, east_m=east_m, south_m=south_m, turn_deg=turn_deg, scale=scale)
    assembly = world.assembly(name)
    frame = frame.replace(group=frame.group or new_instance_path(target, assembly))
    return add_instance(world, target, assembly, frame, id_for_name(f"{assembly.id}/{frame.group}"))


def new_instance_path(island: Island, assembly: Assembly) -> str:
    """Return an unused path for a group that is named after an assembly."""
    return ItemChanges(island, PrefabLibrary()).unused_group(assembly.name.replace(SEPARATOR, "-"))


def add_instance(
    world: World, island: Island, assembly: Assembly, frame: AssemblyFrame, id: str, ground: Terrain | None = None
) -> World:
    """Return the world with an instance of an assembly in a frame, whose group must be a new one."""
    if frame.group in island.groups:
        raise InputError(f"There is a group called {frame.group!r} already. Choose another name.")
    changes = ItemChanges(island, world.prefabs, ground)
    changes.add_instance({one.id: one for one in world.assemblies}, assembly.id, frame, id)
    return with_plants_cleared(world.with_objects(*changes.result(), ground=ground), world)


def instance_placements(
    world: World, assembly: Assembly, frame: AssemblyFrame, terrain: Terrain
) -> Sequence[Placement]:
    """Return the objects and the lines' pieces that an instance would have in a frame, for a preview."""
    changes = ItemChanges(Island.blank(terrain.grid), world.prefabs, terrain)
    by_id = {one.id: one for one in (*world.assemblies, assembly)}
    changes.add_instance(by_id, assembly.id, frame.replace(group="preview"), assembly.id)
    return changes.result()[1].placements


def rename_assembly(world: World, name: str, new_name: str) -> World:
    """Return the world with an assembly renamed. Its instances keep their names."""
    old = world.assembly(name)
    return _with_assemblies(world, [old.replace(name=new_name) if one is old else one for one in world.assemblies])


def remove_assembly(world: World, name: str) -> World:
    """Return the world without an assembly. Its instances stay, as plain groups."""
    id = world.assembly(name).id
    for index in range(len(world.assemblies)):
        while inner := next((one for one in world.assemblies[index].instances if one.assembly == id), None):
            world = with_inner_unlinked(world, world.assemblies[index], inner)
    for island in world.islands:
        kept = {path: instance for path, instance in island.instances.items() if instance.assembly != id}
        if len(kept) < len(island.instances):
            world = world.with_island(replace(island, instances=kept))
    return _with_assemblies(world, [assembly for assembly in world.assemblies if assembly.id != id])


def _with_assemblies(world: World, assemblies: Sequence[Assembly]) -> World:
    check_assemblies(assemblies, world.prefabs)
    return replace(world, assemblies=tuple(assemblies))
