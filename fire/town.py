"""An island's objects, made ready for the kernels."""

import math
from collections.abc import Callable

import numpy as np

from pyrelago.fire.flow import Flow
from pyrelago.fire.kernels.neighbours import find_rooms, near_pairs, tile_pairs
from pyrelago.fire.kernels.state import AIR, BODY, CHAMBER, FATE, TILING, Town
from pyrelago.world.arrays import Array
from pyrelago.world.island import Island
from pyrelago.world.parts import NONE, OBJECT, Parts

_LEAST_TILE_M = 4.0
_TILES_AN_OBJECT = 16


def town_of(parts: Parts, island: Island, flow: Flow, range_m: float) -> Town:
    """Nothing in it has caught yet."""
    bodies, count = np.zeros(len(parts), BODY), len(parts)
    for name in OBJECT.names or ():
        bodies[name] = parts.objects[name]
    bodies["ground_m"], bodies["room"] = parts.ground_m(island), NONE
    rooms = np.zeros(len(parts.rooms), CHAMBER)
    rooms["opened_s"], rooms["placement"] = np.where(parts.rooms["open"], -math.inf, math.inf), parts.rooms["placement"]
    margin_m = range_m + island.grid.spacing_m / 2  # a cell looks in one tile for all that it can reach
    tiling = _tiling(bodies, margin_m)
    pairs = _listed(lambda pairs: tile_pairs(bodies, tiling, margin_m, pairs), 16 * count)
    tile_starts, in_tiles = _lists(pairs, int(tiling["rows"][0] * tiling["columns"][0]))
    near = _near(bodies, (tiling, tile_starts, in_tiles), range_m)
    if len(rooms):
        ground_m = np.zeros(len(parts.placements))
        ground_m[bodies["placement"]] = bodies["ground_m"]
        find_rooms(bodies, tiling, tile_starts, in_tiles, parts.rooms, ground_m[parts.rooms["placement"]])
    neighbour_starts, neighbours = _lists(near, count)
    (held_starts, held), (shell_starts, shells) = _lists(parts.holds, count), _lists(parts.shells, count)
    return Town(
        bodies=bodies,
        airs=airs_of(parts, island, flow),
        fates=_fates(bodies),
        rooms=rooms,
        active=np.zeros(count, np.bool_),
        tiling=tiling,
        tile_starts=tile_starts,
        in_tiles=in_tiles,
        neighbour_starts=neighbour_starts,
        neighbours=neighbours,
        gaps_m=near[:, 2].copy(),
        held_starts=held_starts,
        held=held,
        shell_starts=shell_starts,
        shells=shells,
    )


def _near(bodies: Array, index: tuple[Array, Array, Array], range_m: float) -> Array:
    """Rows of an object, a flammable one within range of it, and their gap, in order of the first."""
    count = len(bodies)
    near = _listed(lambda pairs: near_pairs(bodies, *index, range_m, np.full(count, NONE), pairs), 16 * count)
    near = np.concatenate([near, near[:, [1, 0, 2]]])
    near = near[bodies["flammability"][near[:, 1].astype(np.intp)] > 0]
    return np.asarray(near[np.argsort(near[:, 0].astype(np.int32), kind="stable")])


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
    if not len(bodies):
        return np.array([(0, 0, _LEAST_TILE_M, 0, 0)], TILING)
    shapes = bodies["shape"]
    reach_m = np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"] + margin_m
    west, north = ((shapes[axis] - reach_m).min() for axis in "xz")
    wide_m, deep_m = (shapes["x"] + reach_m).max() - west, (shapes["z"] + reach_m).max() - north
    side_m = max(math.sqrt(wide_m * deep_m / (_TILES_AN_OBJECT * len(bodies))), _LEAST_TILE_M)
    return np.array([(west, north, side_m, deep_m // side_m + 1, wide_m // side_m + 1)], TILING)


def _listed(fill: Callable[[Array], int], room: int) -> Array:
    """The rows that a kernel lists, which is run again if they do not fit."""
    rows = np.empty((room, 3))
    count = fill(rows) if room else 0  # with no objects, nothing need be compiled
    return rows[:count] if count <= room else _listed(fill, count)


def _lists(pairs: Array, count: int) -> tuple[Array, Array]:
    """For each number under `count`, the list of what it is paired with: where each starts, and all their members."""
    owners, members = pairs[:, 0].astype(np.int32), pairs[:, 1].astype(np.int32)
    starts = np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))])
    return starts, members[np.argsort(owners, kind="stable")]
