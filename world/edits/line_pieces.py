"""Keeping the pieces of lines in step with the lines, with their prefabs, and with the ground under them."""

from collections.abc import Collection, Mapping

import numpy as np

from pyrelago.world.assets.prefab import Prefab
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.line_layout import line_pieces
from pyrelago.world.objects.lines import ObjectLine
from pyrelago.world.objects.placements import Placement


def with_pieces(objects: IslandObjects, pieces_by_line: Mapping[str, list[Placement]]) -> IslandObjects:
    """Return a list of objects with these lines' pieces replaced. That is cheap while no line's number changes."""
    replaced: dict[str, Placement] = {}
    removed: set[str] = set()
    added: list[Placement] = []
    for line, pieces in pieces_by_line.items():
        old_names = objects.names_by_line.get(line, [])
        if len(old_names) == len(pieces):
            replaced.update(zip(old_names, pieces, strict=True))
        else:
            removed.update(old_names)
            added += pieces
    objects = objects.with_replaced(replaced)
    if not (removed or added):
        return objects
    return IslandObjects((*(one for one in objects.placements if one.name not in removed), *added))


def lay_lines_again(
    world: World, island: Island, lines: Collection[ObjectLine], progress: Progress = no_progress
) -> World:
    """Return the world with some of an island's lines laid afresh, or the same world if no piece changes."""
    pieces = {
        line.name: line_pieces(line, world.prefabs[line.prefab], island)
        for line in track_progress(lines, "Laying the lines", progress)
    }
    objects = with_pieces(island.objects, pieces)
    return world if objects is island.objects else world.with_objects(island, objects)


def with_lines_on_ground(world: World, before: Island, progress: Progress = no_progress) -> World:
    """Return the world with an island's lines laid again wherever its heights differ from an earlier version's."""
    island = world.island_with_id(before.id)
    if not island.lines:
        return world
    height = island.result.ground(progress).height
    try:
        changed = height.changed_since(before.result.ground(progress).height)
    except InputError:  # the edit has mended or removed a faulty modifier
        return lay_lines_again(world, island, island.lines, progress)
    lines = [
        line
        for line in island.lines
        if not changed.isdisjoint(_regions_under(line, world.prefabs[line.prefab], island.grid))
    ]
    return lay_lines_again(world, island, lines, progress) if lines else world


def with_exact_ground(world: World, progress: Progress = no_progress) -> World:
    """Return the world `evaluated`, with the lines that were laid on provisional ground laid again."""
    exact = world.evaluated(progress)
    for island in world.islands if exact is not world else ():
        exact = with_lines_on_ground(exact, island, progress)
    return exact.evaluated(progress)


def _regions_under(line: ObjectLine, prefab: Prefab, grid: Grid) -> list[TileKey]:
    """Return the keys of the regions round a line, which hold all the heights that its layout reads."""
    curve = np.vstack([line.points, *line.spans()])
    reach_m = 2 * line.scale * prefab.radius_m
    left, top = (curve.min(0) - reach_m) // grid.spacing_m
    right, bottom = (curve.max(0) + reach_m) // grid.spacing_m + 2
    return grid.regions_in(Rect(int(top), int(left), int(bottom), int(right)).clipped(grid.rect))
