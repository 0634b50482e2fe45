"""Which plants are in view, and whether each is drawn as a fine mesh, a coarse one or an impostor."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.streaming.reach import PLANT_RADIUS_M, SWAY_RADIUS_M
from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, kernel
from pyrelago.world.plants import CHUNK_M

SWAYING, STILL, IMPOSTORS = range(3)
ROWS = (
    {"a_foot": 4, "a_pose": 4, "a_lean": 4},
    {"a_foot": 4, "a_pose": 4},
    {"a_foot": 4, "a_size": 4},
)
"""The attributes of an instance of each batch. An instance is one meshlet of a plant, or one impostor."""
SHAPE = np.dtype(
    [(name, "<f4") for name in ("height", "radius", "supple", "combustibility")]
    + [("slot", "<i4"), ("first", "<i4", 2), ("count", "<i4", 2)]
)
"""A prototype as it is drawn: its impostor's place in the atlas, and the meshlets of its fine and its coarse mesh."""
GROUP = np.dtype(
    [(name, "<i4") for name in ("start", "end", "row", "column")] + [(name, "<f4") for name in ("low", "high", "size")]
)
"""A run of plants that are all in one chunk, with the heights of their feet and the size of the largest."""

_FADE_M = 70.0
_LEAST_CASTER_M = 1.0
_STEP_ASIDE = 0.3
"""What a plant under the brush shrinks to, so that the paint can be seen."""


class Outlook(NamedTuple):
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
def _eased(low: float, high: float, value: float) -> float:
    share = min(max((value - low) / (high - low), 0.0), 1.0)
    return share * share * (3 - 2 * share)


@inlined
def _put(batch: Array, row: int, column: int, a: float, b: float, c: float, d: float) -> None:
    row = min(row, len(batch) - 1)
    batch[row, column], batch[row, column + 1], batch[row, column + 2], batch[row, column + 3] = a, b, c, d


@inlined
def _depth_inside(planes: Array, east: float, up: float, south: float, half_m: float, tall_m: float) -> float:
    """How far the furthest corner of a box lies within the view's nearest side; below 0 if all of it is outside."""
    depth = math.inf
    for plane in range(4):
        a, b, c = planes[plane, 0], planes[plane, 1], planes[plane, 2]
        depth = min(depth, a * east + b * up + c * south + (abs(a) + abs(c)) * half_m + abs(b) * tall_m)
    return depth


@kernel
def grouped(plants: Array, start: int, end: int, shapes: Array) -> Array:
    """The `GROUP`s of a stretch of `STANDING` plants."""
    groups, count = np.empty(end - start, GROUP), 0
    for index in range(start, end):
        plant = plants[index]
        row, column, shape = int(plant["z"] / CHUNK_M), int(plant["x"] / CHUNK_M), shapes[plant["prototype"]]
        if count == 0 or row != groups[count - 1]["row"] or column != groups[count - 1]["column"]:
            new = groups[count]
            new["start"], new["row"], new["column"] = index, row, column
            new["low"], new["high"], new["size"] = plant["y"], plant["y"], 0.0
            count += 1
        group = groups[count - 1]
        group["end"] = index + 1
        group["low"] = min(group["low"], plant["y"])
        group["high"] = max(group["high"], plant["y"])
        group["size"] = max(group["size"], max(shape["height"], shape["radius"]) * plant["scale"])
    return groups[:count].copy()


@kernel
def casters(plants: Array, groups: Array, shapes: Array, x: float, z: float, half_m: float, out: Array) -> int:
    """Fill impostors' rows for the plants that cast a shadow within a square. The count runs on past the room."""
    count = 0
    for group in groups:
        gap_m = max(abs((group["column"] + 0.5) * CHUNK_M - x), abs((group["row"] + 0.5) * CHUNK_M - z)) - CHUNK_M / 2
        for index in range(group["start"], group["end"] if gap_m < half_m else 0):
            plant = plants[index]
            shape = shapes[plant["prototype"]]
            if shape["height"] >= _LEAST_CASTER_M and (plant["x"] - x) ** 2 + (plant["z"] - z) ** 2 < half_m**2:
                _put(out, count, 0, plant["x"], plant["y"], plant["z"], plant["turn"])
                _put(
                    out, count, 4, shape["radius"] * plant["scale"], shape["height"] * plant["scale"], shape["slot"], 0
                )
                count += 1
    return count


@kernel
def pick(
    plants: Array,
    groups: Array,
    skipped: Array,
    shapes: Array,
    planes: Array,
    wind: Array,
    view: Outlook,
    out: tuple[Array, Array, Array],
    counts: Array,
) -> None:
    """Add `STANDING` plants to the batches, but for those in the `skipped` chunks.

    `counts` has how many rows each batch holds. It runs on past the room in `out`, so that the caller can make more.
    """
    for group in groups:
        half_m, tall_m = CHUNK_M / 2 + group["size"], (group["high"] - group["low"]) / 2 + group["size"]
        east, south = (group["column"] + 0.5) * CHUNK_M - view.eye[0], (group["row"] + 0.5) * CHUNK_M - view.eye[2]
        up = (group["low"] + group["high"]) / 2 - view.eye[1]
        if skipped[min(group["row"], len(skipped) - 1), min(group["column"], skipped.shape[1] - 1)]:
            continue
        if _depth_inside(planes, east, up, south, half_m, tall_m) < 0:
            continue
        gap_m = math.sqrt(
            max(abs(east) - half_m, 0) ** 2 + max(abs(up) - tall_m, 0) ** 2 + max(abs(south) - half_m, 0) ** 2
        )
        least_m = gap_m * view.pixel_angle * view.least_px / 1.15
        most_kept = 1.25 * _kept(view.woods_m, gap_m)
        for index in range(group["start"], group["end"]):
            plant = plants[index]
            shape = shapes[plant["prototype"]]
            size_m = max(shape["height"], shape["radius"]) * plant["scale"]
            chance = plant["turn"] * 40.7  # staggers every change, so that plants never change in rows
            chance -= int(chance)
            if (chance < most_kept if plant["landmark"] else size_m > least_m) and shape["slot"] >= 0:
                _pick_one(plant, shape, size_m, chance, planes, wind, view, out, counts)


@inlined
def _kept(woods_m: float, distance_m: float) -> float:
    """The share of the landmarks that is drawn this far away."""
    ratio = woods_m / max(distance_m, woods_m)
    return ratio * math.sqrt(ratio)


@inlined
def _pick_one(
    plant: Array,
    shape: Array,
    size_m: float,
    chance: float,
    planes: Array,
    wind: Array,
    view: Outlook,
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
    alone = _eased(PLANT_RADIUS_M - _FADE_M, PLANT_RADIUS_M, out_m + chance * _FADE_M / 2)
    if plant["landmark"]:
        kept = _kept(view.woods_m, distance_m)
        grown = _eased(0.0, 0.25, 1.25 * kept - chance) * _eased(0.3 * view.least_px, 0.5 * view.least_px, size_px)
        crowding = alone * min(1 / math.sqrt(kept), 2.2)
    else:
        grown, crowding = (1 - alone) * _eased(view.least_px, 1.6 * view.least_px, size_px), 0.0
    if view.brush[2] > 0:
        from_brush_m = math.sqrt((x - view.brush[0]) ** 2 + (z - view.brush[1]) ** 2) - view.brush[2]
        grown *= _STEP_ASIDE + (1 - _STEP_ASIDE) * _eased(size_m / 2, 1.5 * size_m, from_brush_m)
    scale = np.float64(plant["scale"]) * grown
    if scale < 0.02:
        return

    if size_px < view.mesh_px:
        _put(out[IMPOSTORS], counts[IMPOSTORS], 0, x, y, z, np.float64(plant["turn"]))
        radius_m, height_m = np.float64(shape["radius"]) * scale, np.float64(shape["height"]) * scale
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
            give = shape["supple"] * _eased(SWAY_RADIUS_M, 0.7 * SWAY_RADIUS_M, distance_m)
            weight = wind[row, column, 2]
            lean_east = give * (view.wind[0] + weight * (wind[row, column, 0] - view.wind[0]))
            lean_south = give * (view.wind[1] + weight * (wind[row, column, 1] - view.wind[1]))
            _put(out[batch], counts[batch], 8, lean_east, lean_south, np.float64(shape["height"]), 0.0)
        counts[batch] += 1
