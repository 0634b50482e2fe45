"""Finding the plants near lines and under objects, and removing plants from an island's base."""

from collections.abc import Callable, Iterable

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.model.island import Island
from pyrelago.world.objects.parts import outline_distances_m, outline_radii_m, part_table
from pyrelago.world.vegetation.plants import CLEARANCE_M, unpack_chunk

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


def distance_to_shapes_m(shapes: Array, x: Array, z: Array) -> Array:
    """Return each position's distance to the nearest outline of some `OBJECT_SHAPE` records; 0 or less inside one."""
    distances_m = np.full(np.broadcast_shapes(x.shape, z.shape), np.inf)
    for shape in shapes:
        distances_m = np.minimum(distances_m, outline_distances_m(shape, x, z))
    return distances_m


def is_under_objects(island: Island, prefabs: PrefabLibrary, x: Array, z: Array) -> Array:
    """Return which positions are under an object, or within its clearance. One that hides plants does not count."""
    if not len(x):
        return np.zeros(0, np.bool_)
    rows = part_table(island.objects, prefabs).objects
    return is_under_shapes(rows["shape"][~np.isin(rows["placement"], list(island.objects.clearing_indices))], x, z)


def is_under_shapes(shapes: Array, x: Array, z: Array) -> Array:
    """Return which of at least one position are under some `OBJECT_SHAPE` records, or within the clearance."""
    found = np.zeros(len(x), np.bool_)
    reach_m = outline_radii_m(shapes) + CLEARANCE_M
    close = _in_box(shapes["x"], shapes["z"], x, z, reach_m)
    order = np.argsort(x) if close.any() else np.zeros(0, np.intp)
    ends = np.searchsorted(x[order], shapes["x"][close, None] + reach_m[close, None] * (-1, 1))
    for shape, (first, last) in zip(shapes[close], ends.tolist(), strict=True):
        near = order[first:last]
        found[near] |= distance_to_shapes_m(shape[None], x[near], z[near]) <= CLEARANCE_M
    return found


def clear_plants(island: Island, keys: Iterable[TileKey], where: PositionTest) -> Island:
    """Return the island without the plants that `where` selects from these chunks of its base."""
    kept = {}
    for key in keys:
        if chunk := island.base.plants.chunks.get(key):
            records = chunk.read()
            plants = unpack_chunk(key, records)
            selected = where(plants["x"], plants["z"])
            if selected.any():
                kept[key] = records[~selected]
    return island.with_plants(island.base.plants.with_chunks(kept))


def _in_box(x: Array, z: Array, box_x: Array, box_z: Array, margin_m: Array | float) -> Array:
    """Return which positions are within a margin of the bounding box of some other positions."""
    inside_x = (x >= box_x.min() - margin_m) & (x <= box_x.max() + margin_m)
    return np.asarray(inside_x & (z >= box_z.min() - margin_m) & (z <= box_z.max() + margin_m))
