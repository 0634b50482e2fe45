"""Edits to an island's list of modifiers."""

from collections.abc import Iterable

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import put_named
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.edits.zones import with_place_renamed
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.kinds.path import Pathway


def put_modifier(
    world: World,
    modifier: Modifier,
    *,
    island: str | None = None,
    replacing: str | None = None,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a modifier on top, or in the place of the one with its name or named by `replacing`."""
    target = world.island(island)
    old = target.stack.by_name.get(replacing or modifier.name)
    _check_fits(world, target, modifier, old)
    if modifier == old:
        return world
    world = with_modifiers(world, target, put_named(target.stack.modifiers, modifier, replacing), progress)
    return with_place_renamed(world, target, old.name, modifier.name) if isinstance(old, Pathway) else world


def sketch_modifiers(world: World, island: Island, modifiers: Iterable[Modifier]) -> World:
    """Return the world with some modifiers put as `put_modifier` does, but with its lines left as they are.

    No ground is worked out. This is a step of a drag, which ends with `with_lines_on_ground`.
    """
    listed = island.stack.modifiers
    for modifier in modifiers:
        old = island.stack.by_name.get(modifier.name)
        _check_fits(world, island, modifier, old)
        if modifier != old:
            listed = put_named(listed, modifier)
    if listed is island.stack.modifiers:
        return world
    stack = island.stack.with_modifiers(listed)
    stack.check_list()
    return world.with_island(island.with_stack(stack))


def remove_modifier(world: World, name: str, *, island: str | None = None, progress: Progress = no_progress) -> World:
    """Return the world without a modifier, and with no trace of it."""
    target = world.island(island)
    old = target.stack.named(name)
    return with_modifiers(world, target, (one for one in target.stack.modifiers if one is not old), progress)


def reorder_modifier(
    world: World, name: str, index: int, *, island: str | None = None, progress: Progress = no_progress
) -> World:
    """Return the world with a modifier at another place in its list: 0 is applied first, and -1 is on top."""
    target = world.island(island)
    moved = target.stack.named(name)
    count = len(target.stack.modifiers)
    if not -count <= index < count:
        raise InputError(f"The index is {index}. With {count:,} modifiers it must be from {-count} to {count - 1}.")
    modifiers = [one for one in target.stack.modifiers if one is not moved]
    modifiers.insert(index % count, moved)
    return with_modifiers(world, target, modifiers, progress)


def with_modifiers(
    world: World, island: Island, modifiers: Iterable[Modifier], progress: Progress = no_progress
) -> World:
    """Return the world with an island's list of modifiers replaced, and its lines on the ground that results."""
    stack = island.stack.with_modifiers(modifiers)
    if stack is island.stack:
        return world
    stack.check_list()
    return with_lines_on_ground(world.with_island(island.with_stack(stack)), island, progress)


def _check_fits(world: World, island: Island, modifier: Modifier, old: Modifier | None) -> None:
    if old and old.kind != modifier.kind:
        raise InputError(f"{old.name!r} is a {old.noun}. Give the {modifier.noun} another name.")
    modifier.check(world.palette, island.grid.extent_m)
    if missing := set(modifier.art_paths).difference(world.art, old.art_paths if old else ()):
        raise InputError(f"{modifier.name!r} needs {min(missing)!r}, which the world's art folder lacks.")
