"""The conversion of an island's objects into the kernels' `ObjectState`."""

import math
from collections.abc import Callable

import numpy as np

from pyrelago.fire.solver.core.records import (
    BODY,
    BURN_STATE,
    INDEX_PAIR,
    ROOM_STATE,
    TILING,
    WALL_MARGIN_M,
    WIND_TRANSFORM,
    ObjectState,
)
from pyrelago.fire.solver.inputs.buildings import collapse_thresholds, structural_parts, wall_parts
from pyrelago.fire.solver.inputs.neighbours import assign_rooms, list_near_pairs, list_tile_pairs, neighbour_lists
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_NEIGHBOUR_PAIRS
from pyrelago.world.model.island import Island
from pyrelago.world.objects.parts import NO_INDEX, OBJECT_ROW, ROOM_SIZE_FIELDS, PartTable
from pyrelago.world.objects.piles import LIKELY_CAUSE
from pyrelago.world.objects.poses import bases
from pyrelago.world.scenario.settings import FireSettings

_MIN_TILE_M = 4.0
_TILES_PER_OBJECT = 16


def build_object_state(parts: PartTable, island: Island, flow: FlowMap, settings: FireSettings) -> ObjectState:
    """Build the kernels' arrays for an island's objects, with nothing alight yet."""
    count = len(parts)
    bodies = np.zeros(count, BODY)
    for name in OBJECT_ROW.names or ():
        bodies[name] = parts.objects[name]
    bodies["ground_m"] = parts.ground_heights_m(island)
    bodies["room"] = NO_INDEX
    bodies["structural"] = structural_parts(parts)
    spacing_m = island.grid.spacing_m
    catch_margin_m = settings.catch_range_m + spacing_m / 2  # a cell looks in one tile for all that it can reach
    wall_margin_m = max(3 * spacing_m + 2 * WALL_MARGIN_M, spacing_m + settings.touch_m, catch_margin_m)
    tiling = _tiling(bodies, wall_margin_m)
    tile_starts, in_tiles = _tile_lists(bodies, np.arange(count), tiling, catch_margin_m)
    wall_starts, walls = _tile_lists(bodies, wall_parts(parts, island, settings), tiling, wall_margin_m)
    if len(parts.rooms):
        ground_m = np.zeros(parts.source.count)
        ground_m[bodies["placement"]] = bodies["ground_m"]
        owners = parts.rooms["placement"]
        half_sizes = np.column_stack([parts.rooms[name] for name in ROOM_SIZE_FIELDS]) / 2
        to_unit = np.linalg.inv(bases(parts.source.poses[owners]) * half_sizes[:, None])
        assign_rooms(bodies, tiling, tile_starts, in_tiles, parts.rooms, ground_m[owners], to_unit)
    bodies["shelter"] = bodies["room"]
    members, rooms = parts.shells.T
    bodies["shelter"][members[bodies["room"][members] == rooms]] = NO_INDEX
    neighbour_starts, neighbours, gaps_m = _neighbours(bodies, (tiling, tile_starts, in_tiles), settings.catch_range_m)
    held_starts, held = _group_by_owner(parts.supports[:, 0], parts.supports[:, 1], count)
    shell_starts, shells = _group_by_owner(members, rooms, count)
    return ObjectState(
        bodies=bodies,
        wind_transforms=object_wind_transforms(parts, island, flow),
        burn_states=_initial_burn_states(bodies),
        rooms=_initial_room_states(parts),
        active=np.zeros(count, np.bool_),
        falls_left=collapse_thresholds(parts),
        tiling=tiling,
        tile_starts=tile_starts,
        in_tiles=in_tiles,
        wall_starts=wall_starts,
        walls=walls,
        neighbour_starts=neighbour_starts,
        neighbours=neighbours,
        gaps_m=gaps_m,
        held_starts=held_starts,
        held=held,
        shell_starts=shell_starts,
        shells=shells,
    )


def _initial_room_states(parts: PartTable) -> Array:
    rooms = np.zeros(len(parts.rooms), ROOM_STATE)
    rooms["shape"] = parts.rooms["shape"]
    rooms["opened_s"] = np.where(parts.rooms["open"], -math.inf, math.inf)
    rooms["placement"] = parts.rooms["placement"]
    return rooms


def _tile_lists(bodies: Array, chosen: Array, tiling: Array, margin_m: float) -> tuple[Array, Array]:
    """Return, for each tile, the list of the chosen bodies that come within a margin of it."""
    subset = bodies[chosen]
    pairs = _collect_pairs(lambda pairs: list_tile_pairs(subset, tiling, margin_m, pairs), 16 * len(subset))
    return _group_by_owner(pairs["first"], chosen[pairs["second"]], int(tiling["rows"][0] * tiling["columns"][0]))


def _neighbours(bodies: Array, index: tuple[Array, Array, Array], range_m: float) -> tuple[Array, Array, Array]:
    """Return the flammable objects within range of each object, as list starts, members and gaps."""
    count = len(bodies)
    if not count:  # then nothing need be compiled
        return np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros(0)

    def fill(pairs: Array) -> int:
        found = list_near_pairs(bodies, *index, range_m, np.full(count, NO_INDEX), pairs)
        if found > MAX_NEIGHBOUR_PAIRS:
            raise InputError(
                f"More than {MAX_NEIGHBOUR_PAIRS:,} pairs of the island's objects are within {range_m:g} m of each "
                f"other, which is the limit. {LIKELY_CAUSE}. Spread them out, or shorten the fire's range."
            )
        return found

    return neighbour_lists(_collect_pairs(fill, 16 * count), bodies["flammability"] > 0)


def object_wind_transforms(parts: PartTable, island: Island, flow: FlowMap) -> Array:
    """Return each object's `WIND_TRANSFORM`.

    Flames stand above what blocks the wind, so an object feels only the hills and the painted wind.
    """
    shapes = parts.objects["shape"]
    rows = shapes["z"] / island.grid.spacing_m
    columns = shapes["x"] / island.grid.spacing_m
    painted = island.wind.at(*(np.floor(samples + 0.5).astype(np.intp) for samples in (rows, columns)))
    transforms = np.hstack([painted[:, :2] * painted[:, 2:], flow.above_roofs(rows, columns) * (1 - painted[:, 2:])])
    return transforms.view(WIND_TRANSFORM).ravel()


def _initial_burn_states(bodies: Array) -> Array:
    burn_states = np.zeros(len(bodies), BURN_STATE)
    burn_states["caught_s"] = burn_states["spent_s"] = burn_states["out_s"] = math.inf
    burn_states["fell_s"] = np.where(bodies["unsupported"], -math.inf, math.inf)
    burn_states["supports"] = bodies["supports"]
    burn_states["felled_by"] = burn_states["room"] = NO_INDEX
    return burn_states


def _tiling(bodies: Array, margin_m: float) -> Array:
    """Lay tiles over the bodies.

    Tiles are wider where objects are sparse, so that their number follows the objects'.
    """
    if not len(bodies):
        return np.array([(0, 0, _MIN_TILE_M, 0, 0)], TILING)
    shapes = bodies["shape"]
    reach_m = np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"] + margin_m
    west, north = ((shapes[axis] - reach_m).min() for axis in "xz")
    wide_m = (shapes["x"] + reach_m).max() - west
    deep_m = (shapes["z"] + reach_m).max() - north
    side_m = max(math.sqrt(wide_m * deep_m / (_TILES_PER_OBJECT * len(bodies))), _MIN_TILE_M)
    return np.array([(west, north, side_m, deep_m // side_m + 1, wide_m // side_m + 1)], TILING)


def _collect_pairs(fill: Callable[[Array], int], capacity: int) -> Array:
    """Return the `INDEX_PAIR`s that a kernel lists. The kernel is run again if they do not fit."""
    pairs = np.empty(capacity, INDEX_PAIR)
    count = fill(pairs) if capacity else 0  # with no objects, nothing need be compiled
    return pairs[:count] if count <= capacity else _collect_pairs(fill, count)


def _group_by_owner(owners: Array, members: Array, count: int) -> tuple[Array, Array]:
    """Group members into one list for each owner below `count`, and return where each list starts, and the lists."""
    starts = np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))])
    return starts, members[np.argsort(owners, kind="stable")].astype(np.int32)
