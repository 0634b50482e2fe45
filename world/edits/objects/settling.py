"""Making room for objects: clearing the plants under them, and levelling the ground."""

from collections.abc import Iterable, Sequence
from functools import partial
from operator import attrgetter

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import smoothstep
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import HEIGHT, Layer
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.clearings import clear_plants, clearance_radii_m, distance_to_shapes_m, is_under_shapes
from pyrelago.world.edits.line_pieces import lay_lines_again, with_lines_on_ground
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.edits.objects.lines import line_named
from pyrelago.world.edits.objects.placing import check_objects_exist
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import build_part_table
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import heights_at
from pyrelago.world.vegetation.plants import CHUNK_M

_BANK_M = 6.0


def settle_object(world: World, name: str, *, island: str | None = None, level: bool = True) -> World:
    """Return the world with the plants under a prop or building cleared and, if `level`, the ground levelled to it."""
    target = world.island(island)
    check_objects_exist(target, [name])
    return _settled(world, target, [target.objects.by_name[name]], level, no_progress)


def settle_items(world: World, items: ItemSet, progress: Progress = no_progress) -> World:
    """Return the world with no plants under a set's objects and lines, and the ground levelled to each object."""
    island = world.island_with_id(items.island_id)
    placements = [island.objects.by_name[name] for name in items.placement_names(island)]
    return _settled(world, island, placements, True, progress)


def settle_lines(
    world: World, names: Iterable[str], *, island: str | None = None, progress: Progress = no_progress
) -> World:
    """Return the world with the named lines laid on the ground as it is, and the plants under their pieces cleared."""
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
        if island.plants.chunks and old.base is not island.objects.base:
            known = old.indices_by_id
            new = [
                one
                for one in island.objects.placements
                if one.id not in known or old.at(known[one.id]).prefab != one.prefab
            ]
            world = _settled(world, island, new, False, progress)
    return world


def _settled(world: World, island: Island, placements: Sequence[Placement], level: bool, progress: Progress) -> World:
    if not placements:
        return world
    settled = _cleared(island, placements, world.prefabs, progress)
    if level:
        standing = sorted((one for one in placements if not one.line), key=attrgetter("lift_m"))
        settled = settled.with_layer(_levelled(island, track_progress(standing, "Levelling", progress), world.prefabs))
    return world if settled == island else with_lines_on_ground(world.with_island(settled), island, progress)


def _cleared(island: Island, placements: Sequence[Placement], prefabs: PrefabLibrary, progress: Progress) -> Island:
    shapes = build_part_table(IslandObjects(placements), prefabs).objects["shape"]
    centres = np.column_stack([shapes["z"], shapes["x"]])
    reach_m = clearance_radii_m(shapes)[:, None]
    boxes = np.unique((np.hstack([centres - reach_m, centres + reach_m]) // CHUNK_M).astype(int), axis=0).tolist()
    keys = {
        (row, column)
        for top, left, bottom, right in boxes
        for row in range(top, bottom + 1)
        for column in range(left, right + 1)
    }
    chunks = track_progress(sorted(keys), "Clearing the plants", progress)
    return clear_plants(island, chunks, partial(is_under_shapes, shapes))[0]


def _levelled(island: Island, placements: Iterable[Placement], prefabs: PrefabLibrary) -> Layer:
    """Return the heights flattened under each placement, with a bank round it. Between two, the nearer one decides."""
    height = island.height
    spacing_m = island.grid.spacing_m
    flat_m = 1.5 * spacing_m
    closeness_m = Layer(HEIGHT, island.grid)
    for placement in placements:
        shapes = build_part_table(IslandObjects((placement,)), prefabs).objects["shape"]
        centres = np.column_stack([shapes["x"], shapes["z"]])
        reach_m = float(clearance_radii_m(shapes).max()) + flat_m + _BANK_M
        left, top = (centres.min(0) - reach_m) // spacing_m
        right, bottom = (centres.max(0) + reach_m) // spacing_m
        rect = Rect(int(top), int(left), int(bottom) + 2, int(right) + 2).clipped(island.grid.rect)
        rows, columns = np.ogrid[rect.slices]
        distances_m = distance_to_shapes_m(shapes, columns * spacing_m, rows * spacing_m)
        own_closeness_m = (flat_m + _BANK_M - distances_m.clip(0)).astype(np.float32)
        is_nearest = own_closeness_m > closeness_m.read(rect)
        closeness_m = closeness_m.write(np.maximum(own_closeness_m, closeness_m.read(rect)), rect.top, rect.left)
        floor_m = heights_at(island, np.array([placement.east_m]), np.array([placement.south_m]))[0]
        old = island.height.read(rect)
        levelled = old + (floor_m - old) * smoothstep(flat_m + _BANK_M, flat_m, distances_m)
        height = height.write(np.where(is_nearest, levelled, height.read(rect)), rect.top, rect.left)
    return height
