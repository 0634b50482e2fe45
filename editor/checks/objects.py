"""The validators of objects: that each stands on something, is not sunk, and has its parts held up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import product

import numpy as np

from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.edits.clearings import distance_to_shapes_m
from pyrelago.world.edits.objects import settle_object
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import PartTable, part_table
from pyrelago.world.objects.piles import check_piles
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import SEA_LEVEL_M, interpolate_heights

_GAP_M = 0.3
"""An object rests on what is this near under it."""
_SLOPE_M = 1.0
"""The ground may be this far below or above one corner of its foot."""
_FOOT_M = 0.5
"""Its foot is the parts that reach this near to its lowest point."""
_TILE_M = 8.0


def check_objects(world: World, island: Island, progress: Progress) -> Iterator[Result]:
    check_piles(island.objects, world.prefabs)
    parts = part_table(island.objects, world.prefabs)
    if not len(parts):
        return
    whose = parts.objects["placement"]
    shapes = parts.objects["shape"]
    floors_m = parts.ground_heights_m(island)
    lowest_m = _least(shapes["bottom"], whose)
    highest_m = -_least(-shapes["top"], whose)
    gaps_m = floors_m + lowest_m[whose] - _ground_at_corners(shapes, island)
    is_foot = shapes["bottom"] <= lowest_m[whose] + _FOOT_M
    least_m = _least(np.where(is_foot, gaps_m.min(0), np.inf), whose)
    most_m = -_least(np.where(is_foot, -gaps_m.max(0), np.inf), whose)
    sunk = -least_m > np.minimum(_SLOPE_M, np.maximum((highest_m - lowest_m) / 2, _GAP_M))
    aloft = (least_m > _GAP_M) | (most_m > _SLOPE_M)
    fallen = np.bincount(whose, parts.objects["unsupported"])
    feet_m = _least(floors_m, whose) + lowest_m
    tiles = cache(partial(_objects_by_tile, shapes))
    for number in track_progress(np.flatnonzero(sunk | aloft | (fallen > 0)).tolist(), "Checking objects", progress):
        one = parts.placements[number]
        place = island.grid.origin[0] + one.east_m, island.grid.origin[1] + one.south_m
        found = partial(Result, subject=one.name, island=island.name, place=place)
        afloat = _is_at_sea(one, island)
        grounding = None if afloat else Fix("Put it on level ground", partial(_grounded, island.name, one.name))
        if sunk[number]:
            yield found(
                CheckKind.BURIED, message=f"It is up to {-least_m[number]:.1f} m under the ground.", fix=grounding
            )
        elif aloft[number] and not _rests_on_another(parts, number, floors_m, feet_m[number], tiles()):
            words = (
                f"It is {least_m[number]:.1f} m"
                if least_m[number] > _GAP_M
                else f"One corner is {most_m[number]:.1f} m"
            )
            yield found(
                CheckKind.FLOATING, message=f"{words} above the {'sea bed' if afloat else 'ground'}.", fix=grounding
            )
        if fallen[number]:
            down = sorted(world.prefabs[one.prefab].unsupported_without(one.missing))
            message = f"Nothing holds up {down[0]}{f' and {len(down) - 1} more' * (len(down) > 1)}."
            yield found(
                CheckKind.UNSUPPORTED,
                message=message,
                fix=Fix("Put its parts back", partial(_changed, island.name, one.name, missing=())),
            )


def _least(values: Array, whose: Array) -> Array:
    """For each placement."""
    least = np.full(whose.max() + 1, np.inf)
    np.minimum.at(least, whose, values)
    return least


def _ground_at_corners(shapes: Array, island: Island) -> Array:
    """4 × shapes."""
    along = np.c_[[1, 1, -1, -1]] * (shapes["half_x"] + 0.7 * shapes["radius"])
    across = np.c_[[1, -1, 1, -1]] * (shapes["half_z"] + 0.7 * shapes["radius"])
    x = shapes["x"] + along * shapes["cos"] - across * shapes["sin"]
    z = shapes["z"] + along * shapes["sin"] + across * shapes["cos"]
    return interpolate_heights(island.height, z / island.grid.spacing_m, x / island.grid.spacing_m)


def _is_at_sea(placement: Placement, island: Island) -> bool:
    row, column = np.array([[placement.south_m], [placement.east_m]]) / island.grid.spacing_m
    return bool(interpolate_heights(island.height, row, column)[0] <= SEA_LEVEL_M)


def _objects_by_tile(shapes: Array) -> dict[tuple[int, int], Array]:
    """The indices of the objects that may reach into each tile of the ground, by its column and row."""
    reach_m = shapes["half_x"] + shapes["half_z"] + shapes["radius"] + _GAP_M
    edges = [(shapes[axis] + way * reach_m) // _TILE_M for axis in "xz" for way in (-1, 1)]
    tiles = defaultdict(list)
    for index, (west, east, north, south) in enumerate(np.column_stack(edges).astype(int).tolist()):
        for tile in product(range(west, east + 1), range(north, south + 1)):
            tiles[tile].append(index)
    return {tile: np.array(indices) for tile, indices in tiles.items()}


def _rests_on_another(
    parts: PartTable, number: int, floors_m: Array, foot_m: float, tiles: dict[tuple[int, int], Array]
) -> bool:
    """Whether a placement, whose lowest point is `foot_m` above the sea, stands on another's part."""
    one = parts.placements[number]
    near = tiles.get((int(one.east_m // _TILE_M), int(one.south_m // _TILE_M)), np.zeros(0, int))
    shapes = parts.objects["shape"][near]
    own = parts.objects["placement"][near] == number
    floors_m = floors_m[near]
    under = ~own & (floors_m + shapes["bottom"] < foot_m - 0.01) & (foot_m <= floors_m + shapes["top"] + _GAP_M)
    under &= (
        np.hypot(shapes["x"] - one.east_m, shapes["z"] - one.south_m)
        < shapes["half_x"] + shapes["half_z"] + shapes["radius"] + _GAP_M
    )
    return bool(
        under.any()
        and distance_to_shapes_m(shapes[under], np.array([one.east_m]), np.array([one.south_m]))[0] <= _GAP_M
    )


def _changed(island: str, name: str, world: World, **changes: object) -> World:
    target = world.island(island)
    return world.with_objects(
        target, target.objects.with_replaced(name, target.objects.by_name[name].replace(**changes))
    )


def _grounded(island: str, name: str, world: World) -> World:
    return settle_object(_changed(island, name, world, lift_m=0), name, island=island)
