"""Saying what refers to things that are about to be removed."""

from collections.abc import Callable, Collection, Iterator

from pyrelago.world.core.errors import Warn
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.zones import runs_on
from pyrelago.world.model.attachments import object_under
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.stacks import resting_on
from pyrelago.world.terrain.surface import Terrain

_MAX_NAMED = 3


def warn_of_removal(
    before: World, after: World, island: Island, names: Collection[str], warn: Warn, ground: Terrain | None = None
) -> World:
    """Tell `warn` of all that referred to some removed things, or to their copies in instances, and return `after`."""
    for old in before.islands:
        is_edited = old.id == island.id
        removed = set(names) if is_edited else set()
        if old.instances and (new := after.island_with_id(old.id)) is not old:
            removed |= item_names(old) - item_names(new)
        for message in describe_dependants(before, old, removed, ground if is_edited else None) if removed else ():
            warn(message)
    return after


def describe_dependants(
    world: World, island: Island, names: Collection[str], ground: Terrain | None = None
) -> Iterator[str]:
    """Yield a sentence for each kind of thing that refers to the objects, markers, lines or places of these names."""
    objects = [name for name in names if name in island.objects.by_name]
    stacked = resting_on(objects, island.objects, world.prefabs, ground or island)
    if left := [name for name, support in stacked.items() if support in names and name not in names]:
        yield f"{_list_names(left)} rested on what is gone, and now {'floats' if len(left) == 1 else 'float'}."
    for scenario in world.scenarios:
        lit = [name for ignition in scenario.ignitions if (name := object_under(ignition, island)) and name in names]
        if lit:
            yield f"In {scenario.name!r}, an ignition was on {_list_names(lit)}, now gone. Move it, or remove it."

    def is_removed(place: str) -> bool:
        if place in island.groups:
            members = ItemSet(island.id, groups=(place,)).placement_names(island)
            return bool(members) and all(name in names for name in members)
        owner = place.rpartition("/")[0]
        return place in names or (owner in names and owner in island.objects.indices)

    yield from describe_broken_rules(world, island, is_removed)


def describe_broken_rules(world: World, island: Island, is_removed: Callable[[str], bool]) -> Iterator[str]:
    """Yield a sentence for each scenario that has rules about places which are about to be removed from an island."""
    for scenario in world.scenarios:
        broken = [
            str(rule)
            for rule in scenario.rules
            if is_removed(rule.place) and runs_on(world, scenario, island, rule.place)
        ]
        if broken:
            noun = "rule" if len(broken) == 1 else "rules"
            yield f"In {scenario.name!r}, the {noun} {_list_names(broken)} will fail until given another place."


def _list_names(names: list[str]) -> str:
    unique = list(dict.fromkeys(names))
    listed = ", ".join(map(repr, unique[:_MAX_NAMED]))
    return f"{listed} and {len(unique) - _MAX_NAMED:,} more" if len(unique) > _MAX_NAMED else listed


def item_names(island: Island) -> set[str]:
    """Return the names of an island's objects, markers and lines."""
    return {*island.objects.indices, *(item.name for items in (island.markers, island.lines) for item in items)}
