"""Which plants are in view, and whether each is drawn as a fine mesh, a coarse one or an impostor."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.streaming.ranges import PLANT_RADIUS_M, SWAY_RADIUS_M
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.vegetation.plants import CHUNK_M

SWAYING, STILL, IMPOSTORS = range(3)
BATCH_ATTRIBUTES = (
    {"a_foot": 4, "a_pose": 4, "a_lean": 4},
    {"a_foot": 4, "a_pose": 4},
    {"a_foot": 4, "a_size": 4},
)
"""The attributes of an instance of each batch. An instance is one meshlet of a plant, or one impostor."""
PROTOTYPE_SHAPE = np.dtype(
    [(name, "<f4") for name in ("height", "radius", "supple", "combustibility")]
    + [("slot", "<i4"), ("first", "<i4", 2), ("count", "<i4", 2)]
)
"""A prototype as it is drawn: its impostor's place in the atlas, and the meshlets of its fine and its coarse mesh."""
PLANT_GROUP = np.dtype(
    [(name, "<i4") for name in ("start", "end", "row", "column")] + [(name, "<f4") for name in ("low", "high", "size")]
)
"""A run of plants that are all in one chunk, with the heights of their feet and the size of the largest."""

_FADE_M = 70.0
_MIN_CASTER_HEIGHT_M = 1.0
_SCALE_UNDER_BRUSH = 0.3
"""What a plant under the brush shrinks to, so that the paint can be seen."""


class CullingView(NamedTuple):
    """Places are in metres from the island's origin."""

    eye: tuple[float, float, float]
    centre: tuple[float, float]
    """Of the streaming."""
    brush: tuple[float, float, float]
    wind: tuple[float, float]
    wind_cell_m: float
    pixel_angle: float
    fine_px: float
    mesh_px: float
    least_px: float
    woods_m: float


@inlined
def _smoothstep(low: float, high: float, value: float) -> float:
    share = min(max((value - low) / (high - low), 0.0), 1.0)
    return share * share * (3 - 2 * share)


@inlined
def _put(batch: Array, row: int, column: int, a: float, b: float, c: float, d: float) -> None:
    row = min(row, len(batch) - 1)
    batch[row, column] = a
    batch[row, column + 1] = b
    batch[row, column + 2] = c
    batch[row, column + 3] = d


@inlined
def _depth_inside(planes: Array, east: float, up: float, south: float, half_m: float, tall_m: float) -> float:
    """How far the furthest corner of a box lies within the view's nearest side; below 0 if all of it is outside."""
    depth = math.inf
    for plane in range(4):
        a = planes[plane, 0]
        b = planes[plane, 1]
        c = planes[plane, 2]
        depth = min(depth, a * east + b * up + c * south + (abs(a) + abs(c)) * half_m + abs(b) * tall_m)
    return depth


@kernel
def group_by_chunk(plants: Array, start: int, end: int, shapes: Array) -> Array:
    """The `PLANT_GROUP`s of a stretch of `STANDING` plants."""
    groups = np.empty(end - start, PLANT_GROUP)
    count = 0
    for index in range(start, end):
        plant = plants[index]
        row = int(plant["z"] / CHUNK_M)
        column = int(plant["x"] / CHUNK_M)
        shape = shapes[plant["prototype"]]
        if count == 0 or row != groups[count - 1]["row"] or column != groups[count - 1]["column"]:
            new = groups[count]
            new["start"] = index
            new["row"] = row
            new["column"] = column
            new["low"] = plant["y"]
            new["high"] = plant["y"]
            new["size"] = 0.0
            count += 1
        group = groups[count - 1]
        group["end"] = index + 1
        group["low"] = min(group["low"], plant["y"])
        group["high"] = max(group["high"], plant["y"])
        group["size"] = max(group["size"], max(shape["height"], shape["radius"]) * plant["scale"])
    return groups[:count].copy()


@kernel
def collect_shadow_casters(
    plants: Array, groups: Array, shapes: Array, x: float, z: float, half_m: float, out: Array
) -> int:
    """Fill impostors' rows for the plants that cast a shadow within a square. The count runs on past the room."""
    count = 0
    for group in groups:
        gap_m = max(abs((group["column"] + 0.5) * CHUNK_M - x), abs((group["row"] + 0.5) * CHUNK_M - z)) - CHUNK_M / 2
        for index in range(group["start"], group["end"] if gap_m < half_m else 0):
            plant = plants[index]
            shape = shapes[plant["prototype"]]
            if shape["height"] >= _MIN_CASTER_HEIGHT_M and (plant["x"] - x) ** 2 + (plant["z"] - z) ** 2 < half_m**2:
                _put(out, count, 0, plant["x"], plant["y"], plant["z"], plant["turn"])
                _put(
                    out, count, 4, shape["radius"] * plant["scale"], shape["height"] * plant["scale"], shape["slot"], 0
                )
                count += 1
    return count


@kernel
def cull_plants(
    plants: Array,
    groups: Array,
    skipped: Array,
    shapes: Array,
    planes: Array,
    wind: Array,
    view: CullingView,
    out: tuple[Array, Array, Array],
    counts: Array,
) -> None:
    """Add `STANDING` plants to the batches, but for those in the `skipped` chunks.

    `counts` has how many rows each batch holds. It runs on past the room in `out`, so that the caller can make more.
    """
    for group in groups:
        half_m = CHUNK_M / 2 + group["size"]
        tall_m = (group["high"] - group["low"]) / 2 + group["size"]
        east = (group["column"] + 0.5) * CHUNK_M - view.eye[0]
        south = (group["row"] + 0.5) * CHUNK_M - view.eye[2]
        up = (group["low"] + group["high"]) / 2 - view.eye[1]
        if skipped[min(group["row"], len(skipped) - 1), min(group["column"], skipped.shape[1] - 1)]:
            continue
        if _depth_inside(planes, east, up, south, half_m, tall_m) < 0:
            continue
        gap_m = math.sqrt(
            max(abs(east) - half_m, 0) ** 2 + max(abs(up) - tall_m, 0) ** 2 + max(abs(south) - half_m, 0) ** 2
        )
        least_m = gap_m * view.pixel_angle * view.least_px / 1.15
        most_kept = 1.25 * _landmark_share(view.woods_m, gap_m)
        for index in range(group["start"], group["end"]):
            plant = plants[index]
            shape = shapes[plant["prototype"]]
            size_m = max(shape["height"], shape["radius"]) * plant["scale"]
            chance = plant["turn"] * 40.7  # staggers every change, so that plants never change in rows
            chance -= int(chance)
            if (chance < most_kept if plant["landmark"] else size_m > least_m) and shape["slot"] >= 0:
                _add_plant(plant, shape, size_m, chance, planes, wind, view, out, counts)


@inlined
def _landmark_share(woods_m: float, distance_m: float) -> float:
    """The share of the landmarks that is drawn this far away."""
    ratio = woods_m / max(distance_m, woods_m)
    return ratio * math.sqrt(ratio)


@inlined
def _add_plant(
    plant: Array,
    shape: Array,
    size_m: float,
    chance: float,
    planes: Array,
    wind: Array,
    view: CullingView,
    out: tuple[Array, Array, Array],
    counts: Array,
) -> None:
    x, y, z = np.float64(plant["x"]), np.float64(plant["y"]), np.float64(plant["z"])
    east, up, south = x - view.eye[0], y + size_m / 2 - view.eye[1], z - view.eye[2]
    if _depth_inside(planes, east, up, south, 0.0, 0.0) < -1.5 * size_m:
        return
    distance_m = math.sqrt(east * east + up * up + south * south)
    size_px = size_m / (distance_m * view.pixel_angle) * (0.85 + 0.3 * chance)
    out_m = math.sqrt((x - view.centre[0]) ** 2 + (z - view.centre[1]) ** 2)
    alone = _smoothstep(PLANT_RADIUS_M - _FADE_M, PLANT_RADIUS_M, out_m + chance * _FADE_M / 2)
    if plant["landmark"]:
        kept = _landmark_share(view.woods_m, distance_m)
        grown = _smoothstep(0.0, 0.25, 1.25 * kept - chance) * _smoothstep(
            0.3 * view.least_px, 0.5 * view.least_px, size_px
        )
        crowding = alone * min(1 / math.sqrt(kept), 2.2)
    else:
        grown = (1 - alone) * _smoothstep(view.least_px, 1.6 * view.least_px, size_px)
        crowding = 0.0
    if view.brush[2] > 0:
        from_brush_m = math.sqrt((x - view.brush[0]) ** 2 + (z - view.brush[1]) ** 2) - view.brush[2]
        grown *= _SCALE_UNDER_BRUSH + (1 - _SCALE_UNDER_BRUSH) * _smoothstep(size_m / 2, 1.5 * size_m, from_brush_m)
    scale = np.float64(plant["scale"]) * grown
    if scale < 0.02:
        return

    if size_px < view.mesh_px:
        _put(out[IMPOSTORS], counts[IMPOSTORS], 0, x, y, z, np.float64(plant["turn"]))
        radius_m = np.float64(shape["radius"]) * scale
        height_m = np.float64(shape["height"]) * scale
        slot = shape["slot"] + 0.9 * shape["combustibility"]
        _put(out[IMPOSTORS], counts[IMPOSTORS], 4, radius_m, height_m, slot, crowding)
        counts[IMPOSTORS] += 1
        return
    level = 0 if size_px > view.fine_px else 1
    batch = SWAYING if distance_m < SWAY_RADIUS_M and shape["supple"] > 0 else STILL
    for meshlet in range(shape["first"][level], shape["first"][level] + shape["count"][level]):
        _put(out[batch], counts[batch], 0, x, y, z, np.float64(plant["turn"]))
        _put(
            out[batch],
            counts[batch],
            4,
            np.float64(plant["rise_east"]),
            np.float64(plant["rise_south"]),
            meshlet,
            scale,
        )
        if batch == SWAYING:
            row = min(int(z / view.wind_cell_m), len(wind) - 1)
            column = min(int(x / view.wind_cell_m), wind.shape[1] - 1)
            give = shape["supple"] * _smoothstep(SWAY_RADIUS_M, 0.7 * SWAY_RADIUS_M, distance_m)
            weight = wind[row, column, 2]
            lean_east = give * (view.wind[0] + weight * (wind[row, column, 0] - view.wind[0]))
            lean_south = give * (view.wind[1] + weight * (wind[row, column, 1] - view.wind[1]))
            _put(out[batch], counts[batch], 8, lean_east, lean_south, np.float64(shape["height"]), 0.0)
        counts[batch] += 1
