"""The ground that paths and objects keep free of plants, and the removal of plants from it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.model.island import Island
from pyrelago.world.objects.parts import outline_distances_m, part_table
from pyrelago.world.objects.paths import Pathway
from pyrelago.world.vegetation.plants import unpack_chunk

CLEARANCE_M = 1.0
"""The margin round a path or an object in which nothing grows."""
_SEGMENTS_PER_RUN = 16
PositionTest = Callable[[Array, Array], Array]
"""A function that takes arrays of x and z, in metres from the island's origin, and returns which are selected."""


def nearest_on_line(line: Array, x: Array, z: Array) -> tuple[Array, Array]:
    """Return each position's distance to a polyline, and the fractional index of the line's nearest point."""
    starts = line[:-1, :, None]
    east, south = np.diff(line, axis=0).T[..., None]
    dx = x - starts[:, 0]
    dz = z - starts[:, 1]
    along = ((dx * east + dz * south) / np.maximum(east * east + south * south, 1e-12)).clip(0, 1)
    squared_distances = (dx - along * east) ** 2 + (dz - along * south) ** 2
    nearest = squared_distances.argmin(0)
    positions = np.arange(len(x))
    return np.sqrt(squared_distances[nearest, positions]), nearest + along[nearest, positions]


def split_line(line: Array) -> Iterable[tuple[int, Array]]:
    """Split a polyline into short runs, each paired with the index of its first point."""
    return (
        (start, line[start : start + _SEGMENTS_PER_RUN + 1]) for start in range(0, len(line) - 1, _SEGMENTS_PER_RUN)
    )


def is_on_path(path: Pathway, x: Array, z: Array) -> Array:
    """Return which positions are on a path, or within the clearance beside it."""
    found = np.zeros(len(x), np.bool_)
    reach_m = path.width_m / 2 + CLEARANCE_M
    line = path.centre_line
    is_close = _in_box(line[:, 0], line[:, 1], x, z, reach_m + 2)
    if not is_close.any():
        return found
    for start, run in split_line(line):
        if is_close[start : start + len(run)].any():
            near = np.flatnonzero(_in_box(x, z, run[:, 0], run[:, 1], reach_m))
            distances_m, _ = nearest_on_line(run, x[near], z[near])
            found[near] |= distances_m <= reach_m
    return found


def clearance_radii_m(shapes: Array) -> Array:
    """Return the radius of the circle round each `OBJECT_SHAPE` record that holds the shape and its clearance."""
    return np.asarray(np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"] + CLEARANCE_M)


def distance_to_shapes_m(shapes: Array, x: Array, z: Array) -> Array:
    """Return each position's distance to the nearest outline of some `OBJECT_SHAPE` records; 0 or less inside one."""
    distances_m = np.full(np.broadcast_shapes(x.shape, z.shape), np.inf)
    for shape in shapes:
        distances_m = np.minimum(distances_m, outline_distances_m(shape, x, z))
    return distances_m


def is_kept_clear(island: Island, prefabs: PrefabLibrary, x: Array, z: Array) -> Array:
    """Return which positions are under an object, or on a path that clears plants."""
    found = is_under_objects(island, prefabs, x, z)
    for path in island.paths.pathways:
        if path.clears and len(x):
            found |= is_on_path(path, x, z)
    return found


def is_under_objects(island: Island, prefabs: PrefabLibrary, x: Array, z: Array) -> Array:
    """Return which positions are under an object, or within the clearance round it."""
    if not len(x):
        return np.zeros(0, np.bool_)
    return is_under_shapes(part_table(island.objects, prefabs).objects["shape"], x, z)


def is_under_shapes(shapes: Array, x: Array, z: Array) -> Array:
    """Return which of at least one position are under some `OBJECT_SHAPE` records, or within the clearance."""
    found = np.zeros(len(x), np.bool_)
    reach_m = clearance_radii_m(shapes)
    close = _in_box(shapes["x"], shapes["z"], x, z, reach_m)
    order = np.argsort(x) if close.any() else np.zeros(0, np.intp)
    ends = np.searchsorted(x[order], shapes["x"][close, None] + reach_m[close, None] * (-1, 1))
    for shape, (first, last) in zip(shapes[close], ends.tolist(), strict=True):
        near = order[first:last]
        found[near] |= distance_to_shapes_m(shape[None], x[near], z[near]) <= CLEARANCE_M
    return found


def clear_plants(island: Island, keys: Iterable[TileKey], where: PositionTest) -> tuple[Island, dict[TileKey, Array]]:
    """Remove the plants that `where` selects from these chunks. Return the island, and the removed records by chunk."""
    kept = {}
    removed = {}
    for key in keys:
        if chunk := island.plants.chunks.get(key):
            records = chunk.read()
            plants = unpack_chunk(key, records)
            selected = where(plants["x"], plants["z"])
            if selected.any():
                kept[key] = records[~selected]
                removed[key] = records[selected]
    if kept:
        island = replace(island, plants=island.plants.with_chunks(kept))
    return island, removed


def _in_box(x: Array, z: Array, box_x: Array, box_z: Array, margin_m: Array | float) -> Array:
    """Return which positions are within a margin of the bounding box of some other positions."""
    inside_x = (x >= box_x.min() - margin_m) & (x <= box_x.max() + margin_m)
    return np.asarray(inside_x & (z >= box_z.min() - margin_m) & (z <= box_z.max() + margin_m))
