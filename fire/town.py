"""An island's objects, made ready for the kernels."""

import math
from collections.abc import Callable

import numpy as np

from pyrelago.fire.flow import Flow
from pyrelago.fire.kernels.neighbours import find_rooms, near_pairs, tile_pairs
from pyrelago.fire.kernels.state import AIR, BODY, CHAMBER, FATE, NONE, TILING, Town
from pyrelago.world.arrays import Array
from pyrelago.world.island import Island
from pyrelago.world.parts import OBJECT, Parts

_LEAST_TILE_M = 4.0
_TILES_AN_OBJECT = 16


def town_of(parts: Parts, island: Island, flow: Flow, range_m: float) -> Town:
    """Nothing in it has caught yet."""
    bodies = np.zeros(len(parts), BODY)
    for name in OBJECT.names or ():
        bodies[name] = parts.objects[name]
    bodies["ground_m"], bodies["room"] = parts.ground_m(island), NONE
    rooms = np.zeros(len(parts.rooms), CHAMBER)
    rooms["opened_s"], rooms["placement"] = np.where(parts.rooms["open"], -math.inf, math.inf), parts.rooms["placement"]
    if not len(parts):
        starts, members = _lists(np.zeros((0, 2)), 0)
        nothing = (
            bodies,
            np.zeros(0, AIR),
            _fates(bodies),
            rooms,
            np.zeros(0, np.bool_),
            np.array([(0, 0, 1, 0, 0)], TILING),
        )
        return Town(*nothing, starts, members, starts, members, np.zeros(0), starts, members, starts, members)
    margin_m = range_m + island.grid.spacing_m / 2  # a cell looks in one tile for all that it can reach
    tiling = _tiling(bodies, margin_m)
    in_tiles = _listed(lambda pairs: tile_pairs(bodies, tiling, margin_m, pairs), 16 * len(bodies))
    index = _lists(in_tiles, int(tiling["rows"][0] * tiling["columns"][0]))
    near = _listed(
        lambda pairs: near_pairs(bodies, tiling, *index, range_m, np.full(len(bodies), NONE), pairs), 16 * len(bodies)
    )
    near = np.concatenate([near, near[:, [1, 0, 2]]])
    near = near[bodies["flammability"][near[:, 1].astype(np.intp)] > 0]
    near = near[np.argsort(near[:, 0].astype(np.int32), kind="stable")]
    ground_m = np.zeros(len(parts.placements))
    ground_m[bodies["placement"]] = bodies["ground_m"]
    find_rooms(bodies, tiling, *index, parts.rooms, ground_m[parts.rooms["placement"]])
    return Town(
        *(bodies, airs_of(parts, island, flow), _fates(bodies), rooms, np.zeros(len(bodies), np.bool_), tiling, *index),
        *(*_lists(near, len(bodies)), near[:, 2].copy()),
        *(*_lists(parts.holds, len(bodies)), *_lists(parts.shells, len(bodies))),
    )


def airs_of(parts: Parts, island: Island, flow: Flow) -> Array:
    """Flames stand above what blocks the wind, so an object feels only the hills and the painted wind."""
    shapes = parts.objects["shape"]
    rows, columns = shapes["z"] / island.grid.spacing_m, shapes["x"] / island.grid.spacing_m
    painted = island.wind.at(*(np.floor(at + 0.5).astype(np.intp) for at in (rows, columns)))
    numbers = np.hstack([painted[:, :2] * painted[:, 2:], flow.aloft(rows, columns) * (1 - painted[:, 2:])])
    return numbers.view(AIR).ravel()


def _fates(bodies: Array) -> Array:
    fates = np.zeros(len(bodies), FATE)
    fates["caught_s"] = fates["spent_s"] = fates["out_s"] = math.inf
    fates["fell_s"], fates["supports"] = np.where(bodies["unsupported"], -math.inf, math.inf), bodies["supports"]
    fates["felled_by"] = fates["room"] = NONE
    return fates


def _tiling(bodies: Array, margin_m: float) -> Array:
    """Tiles are wider where objects are few and far between, so that the index's size follows their number."""
    shapes = bodies["shape"]
    reach_m = np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"] + margin_m
    west, north = ((shapes[axis] - reach_m).min() for axis in "xz")
    wide_m, deep_m = (shapes["x"] + reach_m).max() - west, (shapes["z"] + reach_m).max() - north
    side_m = max(math.sqrt(wide_m * deep_m / (_TILES_AN_OBJECT * len(bodies))), _LEAST_TILE_M)
    return np.array([(west, north, side_m, deep_m // side_m + 1, wide_m // side_m + 1)], TILING)


def _listed(fill: Callable[[Array], int], room: int) -> Array:
    """The rows that a kernel lists, which is run again if they do not fit."""
    rows = np.empty((room, 3))
    count = fill(rows)
    return rows[:count] if count <= room else _listed(fill, count)


def _lists(pairs: Array, count: int) -> tuple[Array, Array]:
    """For each number under `count`, the list of what it is paired with: where each starts, and all their members."""
    owners, members = pairs[:, 0].astype(np.int32), pairs[:, 1].astype(np.int32)
    starts = np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))])
    return starts, members[np.argsort(owners, kind="stable")]
