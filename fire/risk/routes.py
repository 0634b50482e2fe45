"""Finding the main routes that one run's fire takes.

The ground is cut into tiles. Each tile and each placed object is a node, which fire first reached from one other node.
That makes a tree, and a leg of it is on a main route if enough of all that burns lies beyond it.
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

_MIN_MAIN_SHARE = 0.02
"""A leg is on a main route if at least this share of all that burns lies beyond it."""
_PART_M2 = 20.0
"""One burnt part weighs as much as this area of burnt ground."""
_TILES_ACROSS = 20
_MIN_TILE_M = 12.0
_MAX_TILES_ACROSS = 256
_NO_NODE = -1
_CENTRE = 4
"""The index of a cell among the 3 × 3 cells round it."""

_NODE = np.dtype([("time_s", "f8"), ("weight", "f8"), ("first", "i8")])
"""When a node first catches, how much of it burns, and the index of the cell or part that catches first."""


class RunLegs(NamedTuple):
    """The legs of the main routes of one run."""

    keys: Array
    """For each leg, its start node's index in the high 32 bits, and its end node's in the low."""
    ends_dm: Array
    """The x and z at which fire first reached each leg's two nodes, in whole decimetres, so that sums are exact."""


def tile_side_for(burn: Burn) -> int:
    """Choose the tiles' side, in samples, so that a fire like this one is some tens of tiles across."""
    grid = burn.layer.grid
    side_m = max(math.sqrt(burn.burned_area_m2) / _TILES_ACROSS, _MIN_TILE_M)
    return max(round(side_m / grid.spacing_m), 2, max(grid.shape) // _MAX_TILES_ACROSS)


def main_legs(burn: Burn, tile_side: int) -> RunLegs:
    """Find the legs of the main routes that one run's fire takes, over tiles this many samples wide."""
    grid = burn.layer.grid
    events = burn.events
    objects = events.parts.objects
    tiles = _RouteTiles.from_grid(grid, tile_side)
    nodes = np.zeros(tiles.total + len(events.parts.placements), _NODE)
    for key, region in burn.layer.regions.items():
        rect = grid.region_rect(key)
        _add_ground(read_only(region.read()), rect.top, rect.left, grid.columns, tile_side, grid.spacing_m**2, nodes)
    _add_objects(events.caught_s, objects, nodes[tiles.total :])

    order = _nodes_by_time(nodes)
    rows, columns = np.divmod(nodes["first"][order[order < tiles.total]], grid.columns)
    neighbours = rows[:, None] + np.repeat([-1, 0, 1], 3), columns[:, None] + np.tile([-1, 0, 1], 3)
    ground = burn.layer.at(*neighbours), events.seed_indices.at(*neighbours)
    keys = np.empty(len(order), np.int64)
    ends_dm = np.empty((len(order), 4), np.int64)
    count = _trace(order, nodes, ground, events.seeds, events.burn_states, objects, tiles, keys, ends_dm)
    return RunLegs(keys[:count], ends_dm[:count])


class _RouteTiles(NamedTuple):
    """The layout of the tiles, which are the first `total` nodes."""

    total: int
    across: int
    """Tiles in a row."""
    side: int
    """Samples along a tile's side."""
    columns: int
    """Samples in a row of the island."""
    spacing_m: float

    @classmethod
    def from_grid(cls, grid: Grid, side: int) -> _RouteTiles:
        """Lay tiles of this many samples a side over an island."""
        rows, columns = grid.rect.downsampled(side).shape
        return cls(rows * columns, columns, side, grid.columns, float(grid.spacing_m))


@kernel
def _add_ground(times_s: Array, top: int, left: int, columns: int, side: int, cell_m2: float, nodes: Array) -> None:
    across = -(-columns // side)
    for row in range(top, top + times_s.shape[0]):
        for column in range(left, left + times_s.shape[1]):
            time_s = times_s[row - top, column - left]
            if time_s < math.inf:
                node = nodes[row // side * across + column // side]
                cell = row * columns + column
                if not node["weight"] or time_s < node["time_s"] or (time_s == node["time_s"] and cell < node["first"]):
                    node["time_s"] = time_s
                    node["first"] = cell
                node["weight"] += cell_m2


@kernel
def _add_objects(caught_s: Array, objects: Array, nodes: Array) -> None:
    for index in range(len(caught_s)):
        if caught_s[index] < math.inf:
            node = nodes[objects[index]["placement"]]
            if not node["weight"] or caught_s[index] < node["time_s"]:
                node["time_s"] = caught_s[index]
                node["first"] = index
            node["weight"] += _PART_M2


def _nodes_by_time(nodes: Array) -> Array:
    """Return the indices of the nodes that catch fire, earliest first."""
    burnt = np.flatnonzero(nodes["weight"])
    return burnt[np.argsort(nodes["time_s"][burnt], kind="stable")]


@routine
def _node_of(by: int, source: int, seeds: Array, objects: Array, tiles: _RouteTiles) -> int:
    """Return the node that holds the cell, object or seed's origin that lit something, or `_NO_NODE`."""
    if by == BY_SEED:
        by = int(seeds[source]["by"])
        source = int(seeds[source]["source"])
    if by == BY_CELL:
        row = source // (tiles.columns + 2) - 1
        column = source % (tiles.columns + 2) - 1
        return row // tiles.side * tiles.across + column // tiles.side
    return int(tiles.total + objects[source]["placement"]) if by == BY_OBJECT else _NO_NODE


@routine
def _position_dm(index: int, nodes: Array, objects: Array, tiles: _RouteTiles) -> tuple[int, int]:
    """Return the x and z at which fire first reached a node, in decimetres."""
    first = nodes[index]["first"]
    if index >= tiles.total:
        return round(10 * objects[first]["shape"]["x"]), round(10 * objects[first]["shape"]["z"])
    return round(10 * tiles.spacing_m * (first % tiles.columns)), round(10 * tiles.spacing_m * (first // tiles.columns))


@kernel
def _trace(
    order: Array,
    nodes: Array,
    ground: tuple[Array, Array],
    seeds: Array,
    burn_states: Array,
    objects: Array,
    tiles: _RouteTiles,
    keys: Array,
    ends_dm: Array,
) -> int:
    """Add each node's weight to its parent's, latest node first, write the main legs, and return how many.

    `ground` has the arrival times and seeds of the 3 × 3 cells round each burnt tile's first cell. A tile's parent is
    found from the neighbour with the steepest fall in time.
    """
    times_s, seed_indices = ground
    total_weight = 0.0
    count = 0
    for index in order:
        total_weight += nodes[index]["weight"]
    tile = len(times_s)
    for index in order[::-1]:
        first = nodes[index]["first"]
        if index >= tiles.total:
            parent = _node_of(burn_states[first]["by"], burn_states[first]["source"], seeds, objects, tiles)
        else:
            tile -= 1
            by = BY_SEED
            source = int(seed_indices[tile, _CENTRE])
            steepest = 0.0
            for neighbour in range(9):
                distance = 1.0 if neighbour % 2 else math.sqrt(2.0)
                gain_s = (times_s[tile, _CENTRE] - times_s[tile, neighbour]) / distance
                if gain_s > steepest and seed_indices[tile, neighbour] == seed_indices[tile, _CENTRE]:
                    # Cells are numbered as the solver does, on a grid with a border of one.
                    row, column = first // tiles.columns + neighbour // 3, first % tiles.columns + neighbour % 3
                    by = BY_CELL
                    source = row * (tiles.columns + 2) + column
                    steepest = gain_s
            parent = _node_of(by, source, seeds, objects, tiles)
        if parent != _NO_NODE and parent != index and nodes[parent]["weight"]:
            nodes[parent]["weight"] += nodes[index]["weight"]
            if nodes[index]["weight"] >= _MIN_MAIN_SHARE * total_weight:
                keys[count] = parent << 32 | index
                ends_dm[count, 0], ends_dm[count, 1] = _position_dm(parent, nodes, objects, tiles)
                ends_dm[count, 2], ends_dm[count, 3] = _position_dm(index, nodes, objects, tiles)
                count += 1
    return count
