"""Edits that place and remove props and buildings, and make room for them."""

from collections.abc import Iterable

import numpy as np

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.layer import Layer
from pyrelago.world.edits.clearings import CLEARANCE_M, clear_plants, clearance_radii_m, distance_to_shapes_m
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import build_part_table
from pyrelago.world.objects.placements import IslandObjects, Placement
from pyrelago.world.terrain.surface import heights_at
from pyrelago.world.vegetation.plants import chunks_near

_BANK_M = 6.0


def place_objects(world: World, placements: Iterable[Placement], *, island: str | None = None) -> World:
    """Return the world with placements added to an island. Each replaces any that has the same name."""
    target = world.island(island)
    new = tuple(placements)
    library = world.prefabs.with_missing(frontier_kit().entries)
    names = {placement.name for placement in new}
    kept = (old for old in target.objects.placements if old.name not in names)
    return world.with_objects(target, IslandObjects((*kept, *new)), [library[placement.prefab] for placement in new])


def settle_object(world: World, name: str, *, island: str | None = None, level: bool = True) -> World:
    """Return the world with the plants under a prop or building cleared and, if `level`, the ground levelled to it."""
    target = world.island(island)
    placement = target.objects.by_name.get(name)
    if placement is None:
        raise InputError(f"There is no object called {name!r} on {target.name!r}.")
    shapes = build_part_table(IslandObjects((placement,)), world.prefabs).objects["shape"]
    centres = np.column_stack([shapes["x"], shapes["z"]])
    reach_m = float(clearance_radii_m(shapes).max())
    keys = chunks_near(centres, reach_m)
    settled, _ = clear_plants(target, keys, lambda x, z: distance_to_shapes_m(shapes, x, z) <= CLEARANCE_M)
    if level:
        floor_m = heights_at(target, np.array([placement.east_m]), np.array([placement.south_m]))[0]
        settled = settled.with_layer(_level_ground(target.height, shapes, centres, reach_m, floor_m))
    return world if settled is target else world.with_island(settled)


def remove_objects(world: World, names: Iterable[str], *, island: str | None = None) -> World:
    """Return the world without the named placements on an island."""
    target = world.island(island)
    removed = set(names)
    if unknown := removed - target.objects.by_name.keys():
        raise InputError(f"There is no object called {min(unknown)!r} on {target.name!r}.")
    kept = tuple(placement for placement in target.objects.placements if placement.name not in removed)
    return world.with_objects(target, IslandObjects(kept))


def _level_ground(height: Layer, shapes: Array, centres: Array, reach_m: float, floor_m: float) -> Layer:
    """Return the heights flattened to `floor_m` under some shapes, with a bank that meets the ground around them."""
    spacing_m = height.grid.spacing_m
    flat_m = 1.5 * spacing_m
    left, top = (centres.min(0) - reach_m - flat_m - _BANK_M) // spacing_m
    right, bottom = (centres.max(0) + reach_m + flat_m + _BANK_M) // spacing_m
    rect = Rect(int(top), int(left), int(bottom) + 2, int(right) + 2).clipped(height.grid.rect)
    rows, columns = np.ogrid[rect.slices]
    distances_m = distance_to_shapes_m(shapes, columns * spacing_m, rows * spacing_m)
    weights = smoothstep(flat_m + _BANK_M, flat_m, distances_m)
    old = height.read(rect)
    return height.write(old + (floor_m - old) * weights, rect.top, rect.left)
