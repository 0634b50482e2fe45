"""Placing props and buildings from a script."""

from collections.abc import Iterable

from pyrelago.world.kit import frontier_kit
from pyrelago.world.model import World
from pyrelago.world.objects import Objects, Placement


def place_objects(world: World, placements: Iterable[Placement], *, island: str | None = None) -> World:
    """The world with these on an island. Each takes the place of any that has its name."""
    target, new, offered = world.island(island), tuple(placements), world.kit.including(frontier_kit().prefabs)
    names = {placement.name for placement in new}
    kept = (old for old in target.objects.placements if old.name not in names)
    return world.with_objects(target, Objects((*kept, *new)), [offered[placement.prefab] for placement in new])
