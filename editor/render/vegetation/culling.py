"""Finds the plants that are in view, and chooses a fine mesh, a coarse mesh or an impostor for each."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.editor.render.frustum import depth_in_frustum
from pyrelago.streaming.ranges import PLANT_RADIUS_M, SWAY_RADIUS_M
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.vegetation.plants import CHUNK_M

SWAYING, STILL, IMPOSTORS, MODELS = range(4)
"""The batches that plants are drawn in. The last is of the near plants that have sources."""
Batches = tuple[Array, Array, Array, Array]
BATCH_ATTRIBUTES = (
    {"a_foot": 4, "a_pose": 4, "a_lean": 4},
    {"a_foot": 4, "a_pose": 4},
    {"a_foot": 4, "a_size": 4},
    {"a_foot": 4, "a_pose": 4, "a_lean": 4, "a_size": 4},
)
"""The attributes of an instance of each batch. An instance is one meshlet of a plant, or else a whole plant."""
PROTOTYPE_SHAPE = np.dtype(
    [(name, "<f4") for name in ("height", "radius", "sway", "combustibility", "foliage_bias")]
    + [("slot", "<i4"), ("first", "<i4", 2), ("count", "<i4", 2)]
)
"""A prototype as it is drawn: its size, its impostor's slot in the atlas, and its fine and coarse meshes' meshlets.

One that has a source has no meshlets.
"""
PLANT_GROUP = np.dtype(
    [(name, "<i4") for name in ("start", "end", "row", "column")] + [(name, "<f4") for name in ("low", "high", "size")]
)
"""A run of plants in one chunk, with the lowest and highest ground under them and the size of the largest."""

_FADE_M = 70.0
"""The width of the band, at the edge of the resident plants, in which all but the landmarks fade out."""
_MIN_CASTER_HEIGHT_M = 1.0
_SCALE_UNDER_BRUSH = 0.3
"""The scale that a plant under the brush shrinks to, so that the paint can be seen."""


class CullingView(NamedTuple):
    """The view and the quality that plants are culled for. Positions are in metres from the island's origin."""

    eye: tuple[float, float, float]
    centre: tuple[float, float]
    """The x and z that the streaming is centred on."""
    brush: tuple[float, float, float]
    """The x, z and radius of the circle in which plants shrink."""
    wind: tuple[float, float]
    wind_cell_m: float
    """The spacing of the painted wind's samples."""
    top_view_m: float
    """The distance from which the top view seems to see every plant, or 0 in perspective."""
    pixel_angle: float
    fine_px: float
    mesh_px: float
    impostor_px: float
    thinning_m: float
    """This and the three sizes are as in `RenderQuality`."""


@inlined
def _smoothstep(low: float, high: float, value: float) -> float:
    share = min(max((value - low) / (high - low), 0.0), 1.0)
    return share * share * (3 - 2 * share)


@inlined
def _write_vec4(batch: Array, row: int, column: int, a: float, b: float, c: float, d: float) -> None:
    """Write four floats into a row of a batch. Rows past its end all land on the last one."""
    row = min(row, len(batch) - 1)
    batch[row, column] = a
    batch[row, column + 1] = b
    batch[row, column + 2] = c
    batch[row, column + 3] = d


@kernel
def group_by_chunk(plants: Array, start: int, end: int, shapes: Array) -> Array:
    """Return a `PLANT_GROUP` for each run of `plants[start:end]` that lies in one chunk."""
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
    """Write an impostor's row for each plant within `half_m` of (x, z) that is tall enough to cast a shadow.

    Returns how many there are, which may be more than `out` has room for.
    """
    count = 0
    for group in groups:
        gap_m = max(abs((group["column"] + 0.5) * CHUNK_M - x), abs((group["row"] + 0.5) * CHUNK_M - z)) - CHUNK_M / 2
        for index in range(group["start"], group["end"] if gap_m < half_m else 0):
            plant = plants[index]
            shape = shapes[plant["prototype"]]
            if shape["height"] >= _MIN_CASTER_HEIGHT_M and (plant["x"] - x) ** 2 + (plant["z"] - z) ** 2 < half_m**2:
                _write_vec4(out, count, 0, plant["x"], plant["y"], plant["z"], plant["turn"])
                scale = plant["scale"]
                _write_vec4(out, count, 4, shape["radius"] * scale, shape["height"] * scale, shape["slot"], 0)
                count += 1
    return count


@kernel
def cull_plants(
    plants: Array,
    groups: Array,
    skipped: Array,
    shapes: Array,
    frustum: Array,
    wind: Array,
    view: CullingView,
    batches: Batches,
    counts: Array,
) -> None:
    """Add the plants that are in view to the batches, except for those in the `skipped` chunks.

    `counts` has how many rows each batch holds. It counts on past their capacity, so that the caller can enlarge them.
    """
    for group in groups:
        half_width_m = CHUNK_M / 2 + group["size"]
        half_height_m = (group["high"] - group["low"]) / 2 + group["size"]
        east = (group["column"] + 0.5) * CHUNK_M - view.eye[0]
        south = (group["row"] + 0.5) * CHUNK_M - view.eye[2]
        up = (group["low"] + group["high"]) / 2 - view.eye[1]
        if skipped[min(group["row"], len(skipped) - 1), min(group["column"], skipped.shape[1] - 1)]:
            continue
        if depth_in_frustum(frustum, east, up, south, half_width_m, half_height_m) < 0:
            continue
        gap_m = view.top_view_m or math.sqrt(
            max(abs(east) - half_width_m, 0) ** 2
            + max(abs(up) - half_height_m, 0) ** 2
            + max(abs(south) - half_width_m, 0) ** 2
        )
        min_size_m = gap_m * view.pixel_angle * view.impostor_px / 1.15
        max_share = 1.25 * _landmark_share(view.thinning_m, gap_m)
        for index in range(group["start"], group["end"]):
            plant = plants[index]
            shape = shapes[plant["prototype"]]
            size_m = max(shape["height"], shape["radius"]) * plant["scale"]
            jitter = plant["turn"] * 40.7  # staggers every change, so that plants never change in rows
            jitter -= int(jitter)
            if (jitter < max_share if plant["landmark"] else size_m > min_size_m) and shape["slot"] >= 0:
                _add_plant(plant, shape, size_m, jitter, frustum, wind, view, batches, counts)


@inlined
def _landmark_share(thinning_m: float, distance_m: float) -> float:
    """Return the share of the landmark trees that is drawn at this distance."""
    ratio = thinning_m / max(distance_m, thinning_m)
    return ratio * math.sqrt(ratio)


@inlined
def _add_plant(
    plant: Array,
    shape: Array,
    size_m: float,
    jitter: float,
    frustum: Array,
    wind: Array,
    view: CullingView,
    batches: Batches,
    counts: Array,
) -> None:
    """Add one plant to the right batch, shrunk if it is fading out or under the brush, unless it cannot be seen."""
    x, y, z = np.float64(plant["x"]), np.float64(plant["y"]), np.float64(plant["z"])
    east, up, south = x - view.eye[0], y + size_m / 2 - view.eye[1], z - view.eye[2]
    if depth_in_frustum(frustum, east, up, south, 0.0, 0.0) < -1.5 * size_m:
        return
    distance_m = view.top_view_m or math.sqrt(east * east + up * up + south * south)
    size_px = size_m / (distance_m * view.pixel_angle) * (0.85 + 0.3 * jitter)
    from_centre_m = math.sqrt((x - view.centre[0]) ** 2 + (z - view.centre[1]) ** 2)
    beyond_range = _smoothstep(PLANT_RADIUS_M - _FADE_M, PLANT_RADIUS_M, from_centre_m + jitter * _FADE_M / 2)
    if plant["landmark"]:
        share = _landmark_share(view.thinning_m, distance_m)
        fade = _smoothstep(0.0, 0.25, 1.25 * share - jitter)
        fade *= _smoothstep(0.3 * view.impostor_px, 0.5 * view.impostor_px, size_px)
        widening = beyond_range * min(1 / math.sqrt(share), 2.2)
    else:
        fade = (1 - beyond_range) * _smoothstep(view.impostor_px, 1.6 * view.impostor_px, size_px)
        widening = 0.0
    if view.brush[2] > 0:
        from_brush_m = math.sqrt((x - view.brush[0]) ** 2 + (z - view.brush[1]) ** 2) - view.brush[2]
        fade *= _SCALE_UNDER_BRUSH + (1 - _SCALE_UNDER_BRUSH) * _smoothstep(size_m / 2, 1.5 * size_m, from_brush_m)
    scale = np.float64(plant["scale"]) * fade
    if scale < 0.02:
        return

    turn = np.float64(plant["turn"])
    is_far = size_px < view.mesh_px
    if is_far or shape["count"][0] == 0:
        batch = IMPOSTORS if is_far else MODELS
        radius_m = np.float64(shape["radius"]) * scale
        height_m = np.float64(shape["height"]) * scale
        slot = shape["slot"] + 0.9 * shape["combustibility"]
        _write_vec4(batches[batch], counts[batch], 0, x, y, z, turn)
        _write_vec4(batches[batch], counts[batch], 4 if is_far else 12, radius_m, height_m, slot, widening)
        if is_far:
            counts[IMPOSTORS] += 1
            return
    rise_east, rise_south = np.float64(plant["rise_east"]), np.float64(plant["rise_south"])
    row = min(int(z / view.wind_cell_m), len(wind) - 1)
    column = min(int(x / view.wind_cell_m), wind.shape[1] - 1)
    sway = shape["sway"] * _smoothstep(SWAY_RADIUS_M, 0.7 * SWAY_RADIUS_M, distance_m)
    weight = wind[row, column, 2]
    lean_east = sway * (view.wind[0] + weight * (wind[row, column, 0] - view.wind[0]))
    lean_south = sway * (view.wind[1] + weight * (wind[row, column, 1] - view.wind[1]))
    full_height_m = np.float64(shape["height"])
    if shape["count"][0] == 0:
        bias = np.float64(shape["foliage_bias"])
        _write_vec4(batches[MODELS], counts[MODELS], 4, rise_east, rise_south, size_px, scale)
        _write_vec4(batches[MODELS], counts[MODELS], 8, lean_east, lean_south, full_height_m, bias)
        counts[MODELS] += 1
        return
    level = 0 if size_px > view.fine_px else 1
    batch = SWAYING if distance_m < SWAY_RADIUS_M and shape["sway"] > 0 else STILL
    for meshlet in range(shape["first"][level], shape["first"][level] + shape["count"][level]):
        _write_vec4(batches[batch], counts[batch], 0, x, y, z, turn)
        _write_vec4(batches[batch], counts[batch], 4, rise_east, rise_south, meshlet, scale)
        if batch == SWAYING:
            _write_vec4(batches[batch], counts[batch], 8, lean_east, lean_south, full_height_m, 0.0)
        counts[batch] += 1
