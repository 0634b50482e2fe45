"""Edits that add, change and remove lines of objects, and that keep them on the ground."""

from dataclasses import replace

from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.objects.dependants import describe_dependants
from pyrelago.world.edits.objects.placing import with_objects_renamed
from pyrelago.world.model.world import World
from pyrelago.world.objects.item import with_unique_ids
from pyrelago.world.objects.line_layout import line_pieces
from pyrelago.world.objects.lines import ObjectLine, check_lines
from pyrelago.world.terrain.surface import Terrain


def put_line(
    world: World,
    line: ObjectLine,
    *,
    island: str | None = None,
    replacing: str | None = None,
    ground: Terrain | None = None,
) -> World:
    """Return the world with a line and its pieces, replacing the line with its name or the one named by `replacing`."""
    target = world.island(island)
    old = target.line(replacing or line.name)
    prefab = prefab_named(world, line.prefab)
    line = line.replace(id=old.id if old else line.id, prefab=prefab.id)
    lines = with_unique_ids(
        (line if other is old else other for other in target.lines) if old else (*target.lines, line)
    )
    line = next(other for other in reversed(lines) if other.name == line.name)
    library = world.prefabs.with_missing([prefab])
    check_lines(lines, library, target.grid.extent_m)
    pieces = line_pieces(line, prefab, ground or target)
    old_names = target.objects.names_by_line.get(old.name if old else line.name, [])
    if len(old_names) == len(pieces):
        objects = target.objects.with_replaced(dict(zip(old_names, pieces, strict=True)))
    else:
        objects = target.objects.without(set(old_names)).with_added(pieces)
    if lines == target.lines and objects is target.objects:
        return world
    world = replace(world, prefabs=library)
    target = replace(target, lines=lines)
    if not old or old.name == line.name:
        return world.with_objects(target, objects)
    new_names = {old.name: line.name} | {name: piece.name for name, piece in zip(old_names, pieces, strict=False)}
    return with_objects_renamed(world, target, objects, new_names)


def remove_line(world: World, name: str, *, island: str | None = None, warn: Warn = ignore_warning) -> World:
    """Return the world without a line or its pieces. `warn` is told of all that referred to them."""
    target = world.island(island)
    if target.line(name) is None:
        raise InputError(f"There is no line called {name!r} on {target.name!r}.")
    pieces = set(target.objects.names_by_line.get(name, ()))
    for message in describe_dependants(world, target, {name, *pieces}):
        warn(message)
    lines = tuple(line for line in target.lines if line.name != name)
    return world.with_objects(replace(target, lines=lines), target.objects.without(pieces))
