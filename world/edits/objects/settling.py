"""Making room for objects: hiding the plants under them, and giving them pads of level ground."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter

from pyrelago.world.core.ids import id_for_name
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.record import unused_name
from pyrelago.world.edits.line_pieces import lay_lines_again
from pyrelago.world.edits.modifiers import with_modifiers
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.lines import line_named
from pyrelago.world.edits.objects.placing import check_objects_exist
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.objects.placements import Placement


def settle_object(world: World, name: str, *, island: str | None = None, level: bool = True) -> World:
    """Return the world with the plants under a prop or building hidden and, if `level`, a pad under it."""
    target = world.island(island)
    check_objects_exist(target, [name])
    return _settled(world, target, [target.objects.by_name[name]], level, no_progress)


def settle_items(world: World, items: ItemSet, progress: Progress = no_progress) -> World:
    """Return the world with no plants under a set's objects and lines, and a pad under each object."""
    island = world.island_with_id(items.island_id)
    placements = [island.objects.by_name[name] for name in items.placement_names(island)]
    return _settled(world, island, placements, True, progress)


def settle_lines(
    world: World, names: Iterable[str], *, island: str | None = None, progress: Progress = no_progress
) -> World:
    """Return the world with the named lines laid on the ground as it is, and the plants under their pieces hidden."""
    target = world.island(island)
    lines = [line_named(target, name) for name in ([names] if isinstance(names, str) else names)]
    world = lay_lines_again(world, target, lines, progress)
    target = world.island(island)
    objects = target.objects
    pieces = [objects.by_name[name] for line in lines for name in objects.names_by_line.get(line.name, ())]
    return _settled(world, target, pieces, False, progress)


def with_plants_cleared(world: World, before: World, progress: Progress = no_progress) -> World:
    """Return the world without the plants under the objects that an earlier one lacked, or had another prefab for."""
    for island in world.islands:
        old = (before.find_island(island.id) or island).objects
        if island.base.plants.chunks and old.base is not island.objects.base:
            known = old.indices_by_id
            new = [
                one
                for one in island.objects.placements
                if one.id not in known or old.at(known[one.id]).prefab != one.prefab
            ]
            world = _settled(world, island, new, False, progress)
    return world


def _settled(world: World, island: Island, placements: Sequence[Placement], level: bool, progress: Progress) -> World:
    cleared = _clearing(island, placements)
    if cleared is not island:
        world = world.with_island(cleared)
    standing = sorted((one for one in placements if level and not one.line), key=attrgetter("lift_m"))
    return _with_pads(world, world.island_with_id(island.id), standing, progress) if standing else world


def _clearing(island: Island, placements: Sequence[Placement]) -> Island:
    """Return the island with some placements, and all of any line that they are pieces of, hiding plants."""
    line_names = {one.line for one in placements if one.line and not one.clears}
    pieces = (island.objects.by_name[name] for line in line_names for name in island.objects.names_by_line[line])
    changed = {one.name: one.model_copy(update={"clears": True}) for one in (*placements, *pieces) if not one.clears}
    if not changed:
        return island
    lines = tuple(line.replace(clears=True) if line.name in line_names else line for line in island.lines)
    return replace(island, objects=island.objects.with_replaced(changed), lines=lines)


def _with_pads(world: World, island: Island, placements: Sequence[Placement], progress: Progress) -> World:
    """Return the world with a pad on top for each of some placements. One that has a pad keeps its settings."""
    names = set(island.stack.by_name)
    pads = []
    for placement in placements:
        name = f"{placement.name[:72]} pad"
        pad = island.stack.pads.get(placement.id) or Pad(
            name=unused_name(name, names) if name in names else name,
            id=id_for_name(f"pad/{placement.id}"),
            object_id=placement.id,
        )
        names.add(pad.name)
        pads.append(pad if pad.enabled else pad.replace(enabled=True))
    raised = {pad.name for pad in pads}
    others = (modifier for modifier in island.stack.modifiers if modifier.name not in raised)
    return with_modifiers(world, island, (*others, *pads), progress)
