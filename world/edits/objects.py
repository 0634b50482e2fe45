"""Placing props and buildings, and making room for them."""

from collections.abc import Iterable

import numpy as np

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.core.arrays import smoothstep
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.edits.clearings import CLEARANCE_M, clear_plants, distance_to_shapes_m
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import build_part_table
from pyrelago.world.objects.placements import IslandObjects, Placement
from pyrelago.world.terrain.surface import heights_at
from pyrelago.world.vegetation.plants import chunks_near

_BANK_M = 6.0


def place_objects(world: World, placements: Iterable[Placement], *, island: str | None = None) -> World:
    """The world with these on an island. Each takes the place of any that has its name."""
    target = world.island(island)
    new = tuple(placements)
    offered = world.prefabs.with_missing(frontier_kit().entries)
    names = {placement.name for placement in new}
    kept = (old for old in target.objects.placements if old.name not in names)
    return world.with_objects(target, IslandObjects((*kept, *new)), [offered[placement.prefab] for placement in new])


def settle_object(world: World, name: str, *, island: str | None = None, level: bool = True) -> World:
    """The world with the plants under a prop or building cleared, and with `level` the ground levelled to it."""
    target = world.island(island)
    if (placement := target.objects.by_name.get(name)) is None:
        raise InputError(f"There is no object called {name!r} on {target.name!r}.")
    shapes = build_part_table(IslandObjects((placement,)), world.prefabs).objects["shape"]
    grid = target.grid
    reach_m = float((np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"]).max()) + CLEARANCE_M
    middles = np.column_stack([shapes["x"], shapes["z"]])
    settled, _ = clear_plants(
        target, chunks_near(middles, reach_m), lambda x, z: distance_to_shapes_m(shapes, x, z) <= CLEARANCE_M
    )
    if level:
        flat_m = 1.5 * grid.spacing_m
        (left, top), (right, bottom) = (
            ends // grid.spacing_m
            for ends in (middles.min(0) - reach_m - flat_m - _BANK_M, middles.max(0) + reach_m + flat_m + _BANK_M)
        )
        rect = Rect(int(top), int(left), int(bottom) + 2, int(right) + 2).clipped(grid.rect)
        rows, columns = np.ogrid[rect.slices]
        share = smoothstep(
            flat_m + _BANK_M, flat_m, distance_to_shapes_m(shapes, columns * grid.spacing_m, rows * grid.spacing_m)
        )
        floor_m = heights_at(target, np.array([placement.east_m]), np.array([placement.south_m]))[0]
        old = target.height.read(rect)
        settled = settled.with_layer(target.height.write(old + (floor_m - old) * share, rect.top, rect.left))
    return world if settled is target else world.with_island(settled)


def remove_objects(world: World, names: Iterable[str], *, island: str | None = None) -> World:
    target = world.island(island)
    gone = set(names)
    if strays := gone - target.objects.by_name.keys():
        raise InputError(f"There is no object called {min(strays)!r} on {target.name!r}.")
    return world.with_objects(
        target, IslandObjects(tuple(one for one in target.objects.placements if one.name not in gone))
    )
