"""Saying what refers to things that are about to be removed."""

from collections.abc import Collection, Iterator

from pyrelago.world.model.attachments import object_under
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.stacks import resting_on
from pyrelago.world.terrain.surface import Terrain

_MAX_NAMED = 3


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
            yield f"In {scenario.name!r}, the fire that was lit on {_list_names(lit)} stays where it was, on nothing."
        if ruled := [rule.place for rule in scenario.rules if rule.place.partition("/")[0] in names]:
            yield f"In {scenario.name!r}, a rule is about {_list_names(ruled)}, and will fail until it is changed."


def _list_names(names: list[str]) -> str:
    unique = list(dict.fromkeys(names))
    listed = ", ".join(map(repr, unique[:_MAX_NAMED]))
    return f"{listed} and {len(unique) - _MAX_NAMED:,} more" if len(unique) > _MAX_NAMED else listed
