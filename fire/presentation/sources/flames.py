"""Where a source's flames are at a moment, and the sources that a fire's objects make."""

import math

import numpy as np

from pyrelago.fire.presentation.sources.records import (
    DUST,
    EFFECT,
    EXPLOSION,
    FIRST_GROUND_ID,
    GROUND,
    OBJECT,
    PLANT,
    SOURCE,
    Position,
)
from pyrelago.fire.solver.core.geometry import gap_in_height, gap_to_point, length
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.events import FireEvents
from pyrelago.fire.solver.kernels.object_ignition import intensity
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, routine
from pyrelago.world.scenario.settings import FireSettings

_FLAME_DEPTH_M = 7.0
_DEPTH_PER_METRE = 1.2
"""A plant is burnt away at a height once the flames have climbed this far past it, as in scorch.glsl."""
_SMOKY_M2 = 40.0
"""An object with this much surface has every chance of a volume."""
_DUSTY_M2 = 12.0


@inlined
def source_intensity(source: Struct, time_s: float) -> float:
    return intensity(source, source, time_s)


@routine
def flame_extent(source: Struct, time_s: float) -> tuple[int, float, float, float]:
    """What is burning; its bottom and top above the ground; and the height of its flames."""
    shape = source["shape"]
    if source["id"] < FIRST_GROUND_ID:
        fallen = 0.0
        if time_s > source["fell_s"]:
            fallen = (
                1.0
                if time_s >= source["down_s"]
                else (time_s - source["fell_s"]) / (source["down_s"] - source["fell_s"])
            )
        top_m = shape["top"] + (source["heap_m"] - shape["top"]) * fallen**2
        return OBJECT, shape["bottom"] * (1.0 - fallen**2), top_m, source["flame_m"] * (1.0 - 0.3 * fallen)
    climbed_m = source["climb_m_s"] * (time_s - source["arrival_s"])
    burnt_m = max(climbed_m - _FLAME_DEPTH_M, 0.0) / (1.0 + _DEPTH_PER_METRE)
    if burnt_m >= source["plant_m"]:
        return GROUND, 0.0, 0.0, source["flame_m"]
    top_m = min(climbed_m, source["plant_m"])
    return PLANT, burnt_m, top_m, max(source["flame_m"], 0.5 * (top_m - burnt_m))


@inlined
def distance_to_source(source: Struct, bottom_m: float, top_m: float, place: Position) -> float:
    """From a place to the source's outline, between these heights above its ground."""
    above_m = place[1] - source["ground_m"]
    return length(gap_to_point(source["shape"], place[0], place[2]), gap_in_height(bottom_m, top_m, above_m, above_m))


def object_sources(story: FireEvents, ground_m: Array, rules: FireSettings) -> Array:
    """Those of the objects that catch, in order of id."""
    ids = np.flatnonzero(np.isfinite(story.caught_s))
    sources = np.zeros(len(ids), SOURCE)
    fates = story.burn_states[ids]
    shapes = story.parts.objects["shape"][ids]
    sources["id"] = ids
    sources["shape"] = shapes
    sources["ground_m"] = ground_m[ids]
    for name in ("caught_s", "vented_s", "spent_s", "out_s", "fell_s"):
        sources[name] = fates[name]
    for name in ("starved", "grow_s", "die_s"):
        sources[name] = getattr(rules, name)
    sources["fell_s"][story.parts.objects["unsupported"][ids]] = -math.inf
    sources["down_s"] = sources["fell_s"] + rules.fall_s
    sources["heap_m"] = np.minimum(shapes["top"] - shapes["bottom"], rules.rubble_m)
    face_m2 = _largest_face_m2(shapes)
    sources["flame_m"] = 0.9 + 0.55 * np.sqrt(face_m2)
    sources["smoke"] = np.minimum(face_m2 / _SMOKY_M2, 1)
    return sources


def effect_records(story: FireEvents, ground_m: Array, rules: FireSettings) -> Array:
    """An `EFFECT` for each explosion, and for each large part that comes down, in order of time."""
    seeds = story.seeds[story.blasts.indices]
    shapes = story.parts.objects["shape"]
    fell_s = story.burn_states["fell_s"]
    face_m2 = _largest_face_m2(shapes)
    fallen = np.flatnonzero(np.isfinite(fell_s) & (face_m2 >= _DUSTY_M2) & (shapes["top"] > 2 * rules.rubble_m))
    blasts = np.zeros(len(seeds), EFFECT)
    dust = np.zeros(len(fallen), EFFECT)
    blasts["time_s"] = seeds["time_s"]
    blasts["radius_m"] = seeds["objects_m"]
    blasts["kind"] = EXPLOSION
    blasts["x"] = seeds["shape"]["x"]
    blasts["z"] = seeds["shape"]["z"]
    blasts["y"] = seeds["floor_m"] + seeds["shape"]["top"]
    dust["time_s"] = fell_s[fallen] + 0.8 * rules.fall_s
    dust["radius_m"] = face_m2[fallen] ** 0.5
    dust["kind"] = DUST
    dust["x"] = shapes["x"][fallen]
    dust["y"] = ground_m[fallen]
    dust["z"] = shapes["z"][fallen]
    effects = np.concatenate([blasts, dust])
    return effects[np.argsort(effects["time_s"], kind="stable")]


def _largest_face_m2(shapes: Array) -> Array:
    """Of each one's largest face."""
    along, across = (2 * (shapes[name] + shapes["radius"]) for name in ("half_x", "half_z"))
    return np.asarray(np.maximum(along * across, np.maximum(along, across) * (shapes["top"] - shapes["bottom"])))
