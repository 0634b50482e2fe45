"""Edits that add, change, break up and remove lines of objects."""

from dataclasses import replace
from itertools import count

from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.edits.line_pieces import with_pieces
from pyrelago.world.edits.objects.dependants import describe_dependants, warn_of_removal
from pyrelago.world.edits.objects.placing import with_objects_renamed
from pyrelago.world.model.island import Island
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
    """Return the world with a line and its pieces, replacing the line with its name or the one named by `replacing`.

    An ignition or a rule on a piece that a shorter line lacks goes to its last piece.
    """
    target = world.island(island)
    old = target.line(replacing or line.name)
    prefab = prefab_named(world, line.prefab)
    line = line.replace(id=old.id if old else line.id, prefab=prefab.id)
    lines = with_unique_ids(
        (line if other is old else other for other in target.lines) if old else (*target.lines, line)
    )
    library = world.prefabs.with_missing([prefab])
    check_lines(lines, library, target.grid.extent_m)
    line = next(other for other in lines if other.name == line.name)
    pieces = line_pieces(line, prefab, ground or target)
    old_name = old.name if old else line.name
    objects = with_pieces(target.objects, {old_name: pieces})
    if lines == target.lines and objects is target.objects:
        return world
    world = replace(world, prefabs=library)
    target = replace(target, lines=lines)
    old_pieces = target.objects.names_by_line.get(old_name, []) if pieces else []
    heirs = {name: pieces[min(index, len(pieces) - 1)].name for index, name in enumerate(old_pieces)}
    new_names = {name: heir for name, heir in ({old_name: line.name} | heirs).items() if name != heir}
    if not new_names:
        return world.with_objects(target, objects, ground=ground)
    return with_objects_renamed(world, target, objects, new_names, ground)


def break_line(world: World, name: str, *, island: str | None = None, warn: Warn = ignore_warning) -> World:
    """Return the world with a line's pieces as loose objects, named after their prefab. They burn as they did."""
    target = world.island(island)
    line = line_named(target, name)
    for message in describe_dependants(world, target, {name}):
        warn(message)
    numbered = (f"{line.prefab}-{number}" for number in count(1))
    unused = (candidate for candidate in numbered if candidate not in target.objects.indices)
    new_names = dict(zip(target.objects.names_by_line.get(name, ()), unused, strict=False))
    loose = {old: target.objects.by_name[old].replace(name=new, line=None) for old, new in new_names.items()}
    return with_objects_renamed(world, _without(target, line), target.objects.with_replaced(loose), new_names)


def remove_line(world: World, name: str, *, island: str | None = None, warn: Warn = ignore_warning) -> World:
    """Return the world without a line or its pieces. `warn` is told of all that referred to them."""
    target = world.island(island)
    line = line_named(target, name)
    edited = world.with_objects(_without(target, line), with_pieces(target.objects, {name: []}))
    return warn_of_removal(world, edited, target, {name, *target.objects.names_by_line.get(name, ())}, warn)


def line_named(island: Island, name: str) -> ObjectLine:
    """Return an island's line of this name, or raise `InputError`."""
    if line := island.line(name):
        return line
    raise InputError(f"There is no line called {name!r} on {island.name!r}.")


def _without(island: Island, line: ObjectLine) -> Island:
    return replace(island, lines=tuple(other for other in island.lines if other is not line))
