"""The ground that paths and objects keep free of plants, and taking plants off it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.grid import Key
from pyrelago.world.island import Island
from pyrelago.world.parts import parts_of
from pyrelago.world.pathway import Pathway
from pyrelago.world.plants import placed
from pyrelago.world.prefab import Kit

MARGIN_M = 1.0
_STRETCHES_AT_ONCE = 16
Where = Callable[[Array, Array], Array]
"""Given metres east and south of the island's origin, which of them are meant."""


def nearest_on(line: Array, x: Array, z: Array) -> tuple[Array, Array]:
    """The distance from each place to a line, and the fractional index of the line's nearest point."""
    starts, (east, south) = line[:-1, :, None], np.diff(line, axis=0).T[..., None]
    dx, dz = x - starts[:, 0], z - starts[:, 1]
    along = ((dx * east + dz * south) / np.maximum(east * east + south * south, 1e-12)).clip(0, 1)
    squares = (dx - along * east) ** 2 + (dz - along * south) ** 2
    best, each = squares.argmin(0), np.arange(len(x))
    return np.sqrt(squares[best, each]), best + along[best, each]


def runs_of(line: Array) -> Iterable[tuple[int, Array]]:
    """Short runs of a line, each with the index of its first point."""
    return ((at, line[at : at + _STRETCHES_AT_ONCE + 1]) for at in range(0, len(line) - 1, _STRETCHES_AT_ONCE))


def on_path(way: Pathway, x: Array, z: Array) -> Array:
    found, reach_m, line = np.zeros(len(x), np.bool_), way.width_m / 2 + MARGIN_M, way.line
    close = _in_box(line[:, 0], line[:, 1], x, z, reach_m + 2)
    for at, piece in runs_of(line) if close.any() else ():
        if close[at : at + len(piece)].any():
            near = np.flatnonzero(_in_box(x, z, piece[:, 0], piece[:, 1], reach_m))
            found[near] |= nearest_on(piece, x[near], z[near])[0] <= reach_m
    return found


def outside_m(shapes: Array, x: Array, z: Array) -> Array:
    """How far each place is from the nearest of these objects' outlines; 0 or less within one."""
    gaps = np.full(np.broadcast_shapes(x.shape, z.shape), np.inf)
    for shape in shapes:
        east, south = x - shape["x"], z - shape["z"]
        along = np.maximum(abs(east * shape["cos"] + south * shape["sin"]) - shape["half_x"], 0)
        across = np.maximum(abs(south * shape["cos"] - east * shape["sin"]) - shape["half_z"], 0)
        gaps = np.minimum(gaps, np.hypot(along, across) - shape["radius"])
    return gaps


def kept_clear(island: Island, kit: Kit, x: Array, z: Array) -> Array:
    """Which places are on a path that clears plants, or under an object."""
    found = under_objects(island, kit, x, z)
    for way in island.paths.ways if len(x) else ():
        found |= way.clears and on_path(way, x, z)
    return found


def under_objects(island: Island, kit: Kit, x: Array, z: Array) -> Array:
    found = np.zeros(len(x), np.bool_)
    if not len(x):
        return found
    shapes = parts_of(island.objects, kit).objects["shape"]
    reach_m = np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"] + MARGIN_M
    close = _in_box(shapes["x"], shapes["z"], x, z, reach_m)
    order = np.argsort(x) if close.any() else np.zeros(0, np.intp)
    ends = np.searchsorted(x[order], shapes["x"][close, None] + reach_m[close, None] * (-1, 1))
    for shape, (first, last) in zip(shapes[close], ends.tolist(), strict=True):
        near = order[first:last]
        found[near] |= outside_m(shape[None], x[near], z[near]) <= MARGIN_M
    return found


def cleared(island: Island, keys: Iterable[Key], where: Where) -> tuple[Island, dict[Key, Array]]:
    """The island without those plants of these chunks, and the records that were removed."""
    kept, removed = {}, {}
    for key in keys:
        if chunk := island.plants.chunks.get(key):
            records = chunk.read()
            plants = placed(key, records)
            if (felled := where(plants["x"], plants["z"])).any():
                kept[key], removed[key] = records[~felled], records[felled]
    return replace(island, plants=island.plants.with_chunks(kept)) if kept else island, removed


def _in_box(x: Array, z: Array, box_x: Array, box_z: Array, by_m: Array | float) -> Array:
    """Which places are within this distance of the box round some others."""
    inside_x = (x >= box_x.min() - by_m) & (x <= box_x.max() + by_m)
    return np.asarray(inside_x & (z >= box_z.min() - by_m) & (z <= box_z.max() + by_m))
