"""The main routes that one run's fire takes.

The ground is cut into tiles. Each tile and each building is a *stop*, which fire first came to from one other stop.
That makes a tree, and a leg of it is a main route if enough of all that burns lies beyond it.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.core.records import BY_CELL, BY_OBJECT, BY_SEED
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.jit import kernel, routine

_MAIN_SHARE = 0.02
_PART_M2 = 20.0
"""What one burnt part counts for, against the ground."""
_TILES_ACROSS = 20
_MIN_TILE_M = 12.0
_MAX_TILES_ACROSS = 256
_NO_NODE = -1

_NODE = np.dtype([("time_s", "f8"), ("weight", "f8"), ("at", "i8")])
"""When a stop first catches, how much of it burns, and the cell or the object that is first."""


class RunLegs(NamedTuple):
    """Of one run."""

    keys: Array
    """The stop that each comes from, shifted up by 32 bits, and the one that it goes to."""
    ends_dm: Array
    """x and z of where fire first came to each of the two, in whole decimetres, so that sums of them are exact."""


def tile_side_for(burn: Burn) -> int:
    """In samples, so that a fire like this one is some tens of tiles across."""
    grid = burn.layer.grid
    side_m = max(math.sqrt(burn.burned_area_m2) / _TILES_ACROSS, _MIN_TILE_M)
    return max(round(side_m / grid.spacing_m), 2, max(grid.shape) // _MAX_TILES_ACROSS)


def main_legs(burn: Burn, side: int) -> RunLegs:
    grid = burn.layer.grid
    story = burn.events
    parts = burn.events.parts
    rows, columns = grid.rect.downsampled(side).shape
    firsts = np.zeros(rows * columns + len(parts.placements), _NODE)
    for key, region in burn.layer.regions.items():
        rect = grid.region_rect(key)
        _add_ground(read_only(region.read()), rect.top, rect.left, grid.columns, side, grid.spacing_m**2, firsts)
    _add_objects(story.caught_s, parts.objects, firsts[rows * columns :])
    stops = _nodes_by_time(firsts)
    cells = np.divmod(firsts["at"][stops[stops < rows * columns]], grid.columns)
    around = cells[0][:, None] + np.repeat([-1, 0, 1], 3), cells[1][:, None] + np.tile([-1, 0, 1], 3)
    ground = burn.layer.at(*around), story.seed_indices.at(*around)
    keys = np.empty(len(stops), np.int64)
    ends_dm = np.empty((len(stops), 4), np.int64)
    count = _trace(
        stops,
        firsts,
        ground,
        story.seeds,
        story.burn_states,
        parts.objects,
        _RouteTiles.from_grid(grid, side),
        keys,
        ends_dm,
    )
    return RunLegs(keys[:count], ends_dm[:count])


class _RouteTiles(NamedTuple):
    total: int
    across: int
    side: int
    columns: int
    spacing_m: float

    @classmethod
    def from_grid(cls, grid: Grid, side: int) -> _RouteTiles:
        rows, columns = grid.rect.downsampled(side).shape
        return cls(rows * columns, columns, side, grid.columns, float(grid.spacing_m))


@kernel
def _add_ground(times_s: Array, top: int, left: int, columns: int, side: int, cell_m2: float, firsts: Array) -> None:
    across = -(-columns // side)
    for row in range(top, top + times_s.shape[0]):
        for column in range(left, left + times_s.shape[1]):
            time_s = times_s[row - top, column - left]
            if time_s < math.inf:
                first = firsts[row // side * across + column // side]
                at = row * columns + column
                if not first["weight"] or time_s < first["time_s"] or (time_s == first["time_s"] and at < first["at"]):
                    first["time_s"] = time_s
                    first["at"] = at
                first["weight"] += cell_m2


@kernel
def _add_objects(caught_s: Array, objects: Array, firsts: Array) -> None:
    for index in range(len(caught_s)):
        if caught_s[index] < math.inf:
            first = firsts[objects[index]["placement"]]
            if not first["weight"] or caught_s[index] < first["time_s"]:
                first["time_s"] = caught_s[index]
                first["at"] = index
            first["weight"] += _PART_M2


@kernel
def _nodes_by_time(firsts: Array) -> Array:
    """The stops that catch, earliest first."""
    stops = np.array([stop for stop in range(len(firsts)) if firsts[stop]["weight"]], np.int64)
    times_s = np.array([firsts[stop]["time_s"] for stop in stops], np.float64)
    return stops[np.argsort(times_s, kind="mergesort")]


@routine
def _node_of(by: int, source: int, seeds: Array, objects: Array, tiles: _RouteTiles) -> int:
    if by == BY_SEED:
        by = int(seeds[source]["by"])
        source = int(seeds[source]["source"])
    if by == BY_CELL:
        row = source // (tiles.columns + 2) - 1
        column = source % (tiles.columns + 2) - 1
        return row // tiles.side * tiles.across + column // tiles.side
    return int(tiles.total + objects[source]["placement"]) if by == BY_OBJECT else _NO_NODE


@routine
def _position_dm(stop: int, firsts: Array, objects: Array, tiles: _RouteTiles) -> tuple[int, int]:
    at = firsts[stop]["at"]
    if stop >= tiles.total:
        return round(10 * objects[at]["shape"]["x"]), round(10 * objects[at]["shape"]["z"])
    return round(10 * tiles.spacing_m * (at % tiles.columns)), round(10 * tiles.spacing_m * (at // tiles.columns))


@kernel
def _trace(
    stops: Array,
    firsts: Array,
    ground: tuple[Array, Array],
    seeds: Array,
    fates: Array,
    objects: Array,
    tiles: _RouteTiles,
    keys: Array,
    ends_dm: Array,
) -> int:
    """From the last stop to catch back to the first. `ground` has the times and seeds round each tile's first cell."""
    (times_s, sources) = ground
    total = 0.0
    count = 0
    for stop in stops:
        total += firsts[stop]["weight"]
    listed = len(times_s)
    for stop in stops[::-1]:
        at = firsts[stop]["at"]
        if stop >= tiles.total:
            parent = _node_of(fates[at]["by"], fates[at]["source"], seeds, objects, tiles)
        else:
            listed -= 1
            by = BY_SEED
            source = int(sources[listed, 4])
            steepest = 0.0
            for near in range(9):
                gain_s = (times_s[listed, 4] - times_s[listed, near]) / (1.0 if near % 2 else math.sqrt(2.0))
                if gain_s > steepest and sources[listed, near] == sources[listed, 4]:
                    row, column = at // tiles.columns + near // 3, at % tiles.columns + near % 3
                    by = BY_CELL
                    source = row * (tiles.columns + 2) + column
                    steepest = gain_s
            parent = _node_of(by, source, seeds, objects, tiles)
        if parent != _NO_NODE and parent != stop and firsts[parent]["weight"]:
            firsts[parent]["weight"] += firsts[stop]["weight"]
            if firsts[stop]["weight"] >= _MAIN_SHARE * total:
                keys[count] = parent << 32 | stop
                ends_dm[count, 0], ends_dm[count, 1] = _position_dm(parent, firsts, objects, tiles)
                ends_dm[count, 2], ends_dm[count, 3] = _position_dm(stop, firsts, objects, tiles)
                count += 1
    return count
