"""The ground that paths and objects keep free of plants, and taking plants off it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.model.island import Island
from pyrelago.world.objects.parts import part_table
from pyrelago.world.objects.paths import Pathway
from pyrelago.world.vegetation.plants import unpack_chunk

CLEARANCE_M = 1.0
_SEGMENTS_PER_RUN = 16
PositionTest = Callable[[Array, Array], Array]
"""Given metres east and south of the island's origin, which of them are meant."""


def nearest_on_line(line: Array, x: Array, z: Array) -> tuple[Array, Array]:
    """The distance from each place to a line, and the fractional index of the line's nearest point."""
    starts = line[:-1, :, None]
    (east, south) = np.diff(line, axis=0).T[..., None]
    dx = x - starts[:, 0]
    dz = z - starts[:, 1]
    along = ((dx * east + dz * south) / np.maximum(east * east + south * south, 1e-12)).clip(0, 1)
    squares = (dx - along * east) ** 2 + (dz - along * south) ** 2
    best = squares.argmin(0)
    each = np.arange(len(x))
    return np.sqrt(squares[best, each]), best + along[best, each]


def split_line(line: Array) -> Iterable[tuple[int, Array]]:
    """Short runs of a line, each with the index of its first point."""
    return ((at, line[at : at + _SEGMENTS_PER_RUN + 1]) for at in range(0, len(line) - 1, _SEGMENTS_PER_RUN))


def is_on_path(way: Pathway, x: Array, z: Array) -> Array:
    found = np.zeros(len(x), np.bool_)
    reach_m = way.width_m / 2 + CLEARANCE_M
    line = way.centre_line
    close = _in_box(line[:, 0], line[:, 1], x, z, reach_m + 2)
    for at, piece in split_line(line) if close.any() else ():
        if close[at : at + len(piece)].any():
            near = np.flatnonzero(_in_box(x, z, piece[:, 0], piece[:, 1], reach_m))
            found[near] |= nearest_on_line(piece, x[near], z[near])[0] <= reach_m
    return found


def distance_to_shapes_m(shapes: Array, x: Array, z: Array) -> Array:
    """How far each place is from the nearest of these objects' outlines; 0 or less within one."""
    gaps = np.full(np.broadcast_shapes(x.shape, z.shape), np.inf)
    for shape in shapes:
        east, south = x - shape["x"], z - shape["z"]
        along = np.maximum(abs(east * shape["cos"] + south * shape["sin"]) - shape["half_x"], 0)
        across = np.maximum(abs(south * shape["cos"] - east * shape["sin"]) - shape["half_z"], 0)
        gaps = np.minimum(gaps, np.hypot(along, across) - shape["radius"])
    return gaps


def is_kept_clear(island: Island, kit: PrefabLibrary, x: Array, z: Array) -> Array:
    """Which places are on a path that clears plants, or under an object."""
    found = is_under_objects(island, kit, x, z)
    for way in island.paths.pathways if len(x) else ():
        found |= way.clears and is_on_path(way, x, z)
    return found


def is_under_objects(island: Island, kit: PrefabLibrary, x: Array, z: Array) -> Array:
    found = np.zeros(len(x), np.bool_)
    if not len(x):
        return found
    shapes = part_table(island.objects, kit).objects["shape"]
    reach_m = np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"] + CLEARANCE_M
    close = _in_box(shapes["x"], shapes["z"], x, z, reach_m)
    order = np.argsort(x) if close.any() else np.zeros(0, np.intp)
    ends = np.searchsorted(x[order], shapes["x"][close, None] + reach_m[close, None] * (-1, 1))
    for shape, (first, last) in zip(shapes[close], ends.tolist(), strict=True):
        near = order[first:last]
        found[near] |= distance_to_shapes_m(shape[None], x[near], z[near]) <= CLEARANCE_M
    return found


def clear_plants(island: Island, keys: Iterable[TileKey], where: PositionTest) -> tuple[Island, dict[TileKey, Array]]:
    """The island without those plants of these chunks, and the records that were removed."""
    kept = {}
    removed = {}
    for key in keys:
        if chunk := island.plants.chunks.get(key):
            records = chunk.read()
            plants = unpack_chunk(key, records)
            if (felled := where(plants["x"], plants["z"])).any():
                kept[key] = records[~felled]
                removed[key] = records[felled]
    return replace(island, plants=island.plants.with_chunks(kept)) if kept else island, removed


def _in_box(x: Array, z: Array, box_x: Array, box_z: Array, by_m: Array | float) -> Array:
    """Which places are within this distance of the box round some others."""
    inside_x = (x >= box_x.min() - by_m) & (x <= box_x.max() + by_m)
    return np.asarray(inside_x & (z >= box_z.min() - by_m) & (z <= box_z.max() + by_m))
