"""Replacing one prefab with another, in objects and lines that otherwise stay as they are."""

from collections.abc import Iterable
from dataclasses import replace

from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.settling import with_plants_cleared
from pyrelago.world.model.attachments import object_under
from pyrelago.world.model.instances.item_changes import ItemChanges
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.frames import member_kind
from pyrelago.world.objects.markers import Marker
from pyrelago.world.objects.placements import Placement
from pyrelago.world.scenario.scenario import Ignition


def replace_prefab(
    world: World,
    old: str | None,
    new: str,
    *,
    names: Iterable[str] | None = None,
    island: str | None = None,
    progress: Progress = no_progress,
) -> World:
    """Return the world with an island's objects and lines of the prefab `old`, or with None of any, made of `new`.

    With `names`, only those objects, lines and groups change. Names, ids, poses, ignitions and rules are kept.
    """
    target = world.island(island)
    items = all_objects_and_lines(target) if names is None else ItemSet.named(target, names)
    return replace_in_items(world, items, old, new, progress)


def all_objects_and_lines(island: Island) -> ItemSet:
    """Return the set of all of an island's objects and lines."""
    return ItemSet(island.id, objects=tuple(island.objects.indices), lines=tuple(line.name for line in island.lines))


def replace_in_items(
    world: World, items: ItemSet, old: str | None, new: str, progress: Progress = no_progress
) -> World:
    """Return the world with a set's objects and lines of the prefab `old`, or with None of any, made of `new`."""
    island = world.island_with_id(items.island_id)
    old_id = None if old is None else prefab_named(world, old).id
    prefab = prefab_named(world, new)
    chosen = [
        item
        for item in items.with_members(island).records(island)
        if not isinstance(item, Marker) and old_id in (None, item.prefab) and item.prefab != prefab.id
    ]
    if not chosen:
        return world
    changes = ItemChanges(island, world.prefabs.with_missing([prefab]))
    for item in track_progress(chosen, "Replacing", progress):
        whole = {"missing": ()} if isinstance(item, Placement) else {}
        changes.put(member_kind(item), dict(item) | whole | {"prefab": prefab.id})
    replaced = with_plants_cleared(world.with_objects(*changes.result(), [prefab]), world, progress)
    return _with_parts_renamed(replaced, world, prefab)


def _with_parts_renamed(world: World, before: World, prefab: Prefab) -> World:
    """Return the world with ignitions moved to replaced objects' new parts. A part that is gone means the whole."""
    part_ids = {part.id for part in prefab.parts} if len(prefab.parts) > 1 else set()

    def is_replaced(island: Island, name: str | None) -> bool:
        old = before.island_with_id(island.id).objects.by_name.get(name or "")
        return bool(
            old and old.name in island.objects.indices and old.prefab != island.objects.by_name[old.name].prefab
        )

    def existing(place: str) -> str:
        name, _, part_id = place.partition("/")
        return place if part_id in part_ids else name

    def followed(ignition: Ignition) -> Ignition:
        if ignition.on and any(is_replaced(island, object_under(ignition, island)) for island in world.islands):
            return ignition.replace(on=existing(ignition.on), offset=None)
        return ignition

    def followed_place(place: str) -> str:
        name = place.partition("/")[0]
        having = [island for island in world.islands if name in island.objects.indices]
        return existing(place) if having and all(is_replaced(island, name) for island in having) else place

    scenarios = (
        scenario.replace(
            ignitions=list(map(followed, scenario.ignitions)),
            rules=[rule.replace(place=followed_place(rule.place)) for rule in scenario.rules],
        )
        for scenario in world.scenarios
    )
    return replace(world, scenarios=tuple(map(world.placed, scenarios)))
