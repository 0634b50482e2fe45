"""Placing props and buildings, and making room for them."""

from collections.abc import Iterable

import numpy as np

from pyrelago.world.arrays import smoothstep
from pyrelago.world.clearings import MARGIN_M, cleared, outside_m
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Rect
from pyrelago.world.kit import frontier_kit
from pyrelago.world.model import World
from pyrelago.world.objects import Objects, Placement
from pyrelago.world.parts import lay_out
from pyrelago.world.plants import chunks_near
from pyrelago.world.surface import heights_at

_BANK_M = 6.0


def place_objects(world: World, placements: Iterable[Placement], *, island: str | None = None) -> World:
    """The world with these on an island. Each takes the place of any that has its name."""
    target, new, offered = world.island(island), tuple(placements), world.kit.including(frontier_kit().prefabs)
    names = {placement.name for placement in new}
    kept = (old for old in target.objects.placements if old.name not in names)
    return world.with_objects(target, Objects((*kept, *new)), [offered[placement.prefab] for placement in new])


def settle_object(world: World, name: str, *, island: str | None = None, level: bool = True) -> World:
    """The world with the plants under a prop or building cleared, and with `level` the ground levelled to it."""
    target = world.island(island)
    if (placement := target.objects.by_name.get(name)) is None:
        raise InputError(f"There is no object called {name!r} on {target.name!r}.")
    shapes, grid = lay_out(Objects((placement,)), world.kit).objects["shape"], target.grid
    reach_m = float((np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"]).max()) + MARGIN_M
    middles = np.column_stack([shapes["x"], shapes["z"]])
    settled, _ = cleared(target, chunks_near(middles, reach_m), lambda x, z: outside_m(shapes, x, z) <= MARGIN_M)
    if level:
        flat_m = 1.5 * grid.spacing_m
        (left, top), (right, bottom) = (
            ends // grid.spacing_m
            for ends in (middles.min(0) - reach_m - flat_m - _BANK_M, middles.max(0) + reach_m + flat_m + _BANK_M)
        )
        rect = Rect(int(top), int(left), int(bottom) + 2, int(right) + 2).clipped(grid.rect)
        rows, columns = np.ogrid[rect.slices]
        share = smoothstep(flat_m + _BANK_M, flat_m, outside_m(shapes, columns * grid.spacing_m, rows * grid.spacing_m))
        floor_m = heights_at(target, np.array([placement.east_m]), np.array([placement.south_m]))[0]
        old = target.height.read(rect)
        settled = settled.with_layer(target.height.write(old + (floor_m - old) * share, rect.top, rect.left))
    return world if settled is target else world.with_island(settled)


def remove_objects(world: World, names: Iterable[str], *, island: str | None = None) -> World:
    target, gone = world.island(island), set(names)
    if strays := gone - target.objects.by_name.keys():
        raise InputError(f"There is no object called {min(strays)!r} on {target.name!r}.")
    return world.with_objects(target, Objects(tuple(one for one in target.objects.placements if one.name not in gone)))
