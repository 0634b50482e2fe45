"""Checking that no object floats, is buried, or has parts that nothing holds up."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import product

import numpy as np

from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.edits.clearings import distance_to_shapes_m
from pyrelago.world.edits.objects.settling import settle_object
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import PartTable, part_table
from pyrelago.world.objects.piles import check_piles
from pyrelago.world.objects.placements import Placement
from pyrelago.world.terrain.surface import SEA_LEVEL_M, interpolate_heights

_GAP_M = 0.3
"""An object rests on anything that is within this distance under it."""
_SLOPE_M = 1.0
"""The ground may be this far below or above one corner of an object's foot."""
_FOOT_M = 0.5
"""An object's foot is the parts that come within this distance of its lowest point."""
_TILE_M = 8.0


def check_objects(job: CheckJob, island: Island) -> list[Result]:
    """Return a problem for each of an island's objects that floats, is buried, or has unsupported parts."""
    inputs = island.name, island.grid, island.height, island.objects, job.world.prefabs
    find = partial(_object_problems, job.world, island, job.progress)
    return job.attempt(CheckKind.FLOATING, island.name, partial(job.cached, ("objects", island.id), inputs, find))


def _object_problems(world: World, island: Island, progress: Progress) -> Iterator[Result]:
    check_piles(island.objects, world.prefabs)
    parts = part_table(island.objects, world.prefabs)
    if not len(parts):
        return
    owners = parts.objects["placement"]
    shapes = parts.objects["shape"]
    floors_m = parts.ground_heights_m(island)
    lowest_m = _min_by_placement(shapes["bottom"], owners)
    highest_m = -_min_by_placement(-shapes["top"], owners)
    gaps_m = floors_m + lowest_m[owners] - _ground_at_corners(shapes, island)
    is_foot = shapes["bottom"] <= lowest_m[owners] + _FOOT_M
    min_gap_m = _min_by_placement(np.where(is_foot, gaps_m.min(0), np.inf), owners)
    max_gap_m = -_min_by_placement(np.where(is_foot, -gaps_m.max(0), np.inf), owners)
    is_buried = -min_gap_m > np.minimum(_SLOPE_M, np.maximum((highest_m - lowest_m) / 2, _GAP_M))
    is_floating = (min_gap_m > _GAP_M) | (max_gap_m > _SLOPE_M)
    unsupported_counts = np.bincount(owners, parts.objects["unsupported"])
    feet_m = _min_by_placement(floors_m, owners) + lowest_m
    tiles = cache(partial(_parts_by_tile, shapes))
    suspects = np.flatnonzero(is_buried | is_floating | (unsupported_counts > 0)).tolist()
    for number in track_progress(suspects, "Checking objects", progress):
        placement = parts.placements[number]
        place = island.grid.origin[0] + placement.east_m, island.grid.origin[1] + placement.south_m
        problem = partial(Result, subject=placement.name, island=island.name, place=place)
        is_at_sea = _is_at_sea(placement, island)
        ground_fix = (
            None if is_at_sea else Fix("Put it on level ground", partial(_put_on_ground, island.name, placement.name))
        )
        if is_buried[number]:
            yield problem(
                CheckKind.BURIED, message=f"It is up to {-min_gap_m[number]:.1f} m under the ground.", fix=ground_fix
            )
        elif is_floating[number] and not _rests_on_another(parts, number, floors_m, feet_m[number], tiles()):
            gap = (
                f"It is {min_gap_m[number]:.1f} m"
                if min_gap_m[number] > _GAP_M
                else f"One corner is {max_gap_m[number]:.1f} m"
            )
            yield problem(
                CheckKind.FLOATING, message=f"{gap} above the {'sea bed' if is_at_sea else 'ground'}.", fix=ground_fix
            )
        if unsupported_counts[number]:
            first, *others = sorted(world.prefabs[placement.prefab].unsupported_without(placement.missing))
            message = f"Nothing holds up {first} and {len(others)} more." if others else f"Nothing holds up {first}."
            yield problem(
                CheckKind.UNSUPPORTED,
                message=message,
                fix=Fix("Put its parts back", partial(_change_object, island.name, placement.name, missing=())),
            )


def _min_by_placement(values: Array, owners: Array) -> Array:
    """Return the least of the values of each placement's parts. `owners` has each part's placement."""
    least = np.full(owners.max() + 1, np.inf)
    np.minimum.at(least, owners, values)
    return least


def _ground_at_corners(shapes: Array, island: Island) -> Array:
    """Return the ground's height under each shape's corners, as an array of 4 × shapes."""
    along = np.c_[[1, 1, -1, -1]] * (shapes["half_x"] + 0.7 * shapes["radius"])
    across = np.c_[[1, -1, 1, -1]] * (shapes["half_z"] + 0.7 * shapes["radius"])
    x = shapes["x"] + along * shapes["cos"] - across * shapes["sin"]
    z = shapes["z"] + along * shapes["sin"] + across * shapes["cos"]
    return interpolate_heights(island.height, z / island.grid.spacing_m, x / island.grid.spacing_m)


def _is_at_sea(placement: Placement, island: Island) -> bool:
    row, column = np.array([[placement.south_m], [placement.east_m]]) / island.grid.spacing_m
    return bool(interpolate_heights(island.height, row, column)[0] <= SEA_LEVEL_M)


def _parts_by_tile(shapes: Array) -> dict[tuple[int, int], Array]:
    """Return the indices of the parts that may reach into each tile of the ground, by its column and row."""
    reach_m = shapes["half_x"] + shapes["half_z"] + shapes["radius"] + _GAP_M
    edges = [(shapes[axis] + sign * reach_m) // _TILE_M for axis in "xz" for sign in (-1, 1)]
    tiles = defaultdict(list)
    for index, (west, east, north, south) in enumerate(np.column_stack(edges).astype(int).tolist()):
        for tile in product(range(west, east + 1), range(north, south + 1)):
            tiles[tile].append(index)
    return {tile: np.array(indices) for tile, indices in tiles.items()}


def _rests_on_another(
    parts: PartTable, number: int, floors_m: Array, foot_m: float, tiles: dict[tuple[int, int], Array]
) -> bool:
    """Return whether a placement, whose lowest point is `foot_m` above the sea, stands on another's part."""
    placement = parts.placements[number]
    near = tiles.get((int(placement.east_m // _TILE_M), int(placement.south_m // _TILE_M)), np.zeros(0, int))
    shapes = parts.objects["shape"][near]
    own = parts.objects["placement"][near] == number
    floors_m = floors_m[near]
    under = ~own & (floors_m + shapes["bottom"] < foot_m - 0.01) & (foot_m <= floors_m + shapes["top"] + _GAP_M)
    under &= (
        np.hypot(shapes["x"] - placement.east_m, shapes["z"] - placement.south_m)
        < shapes["half_x"] + shapes["half_z"] + shapes["radius"] + _GAP_M
    )
    return bool(
        under.any()
        and distance_to_shapes_m(shapes[under], np.array([placement.east_m]), np.array([placement.south_m]))[0]
        <= _GAP_M
    )


def _change_object(island: str, name: str, world: World, **changes: object) -> World:
    target = world.island(island)
    return world.with_objects(
        target, target.objects.with_replaced({name: target.objects.by_name[name].replace(**changes)})
    )


def _put_on_ground(island: str, name: str, world: World) -> World:
    return settle_object(_change_object(island, name, world, lift_m=0), name, island=island)
