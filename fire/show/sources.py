"""Where a source's flames are at a moment, and the sources that a fire's objects make."""

import math

import numpy as np

from pyrelago.fire.kernels.catching import intensity
from pyrelago.fire.kernels.geometry import gap_in_height, gap_to_place, length
from pyrelago.fire.kernels.state import Row
from pyrelago.fire.show.records import DUST, EFFECT, EXPLOSION, FIRST_SAMPLE, GROUND, OBJECT, PLANT, SOURCE, Place
from pyrelago.fire.story import Story
from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, routine
from pyrelago.world.settings import FireSettings

_FLAME_DEPTH_M, _DEPTH_A_METRE = 7.0, 1.2
"""A plant is burnt away at a height once the flames have climbed this far past it, as in scorch.glsl."""
_SMOKY_M2 = 40.0
"""An object with this much surface has every chance of a volume."""
_DUSTY_M2 = 12.0


@inlined
def intensity_of(source: Row, time_s: float) -> float:
    return intensity(source, source, time_s)


@routine
def alight(source: Row, time_s: float) -> tuple[int, float, float, float]:
    """What is burning; its bottom and top above the ground; and the height of its flames."""
    shape = source["shape"]
    if source["id"] < FIRST_SAMPLE:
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
    burnt_m = max(climbed_m - _FLAME_DEPTH_M, 0.0) / (1.0 + _DEPTH_A_METRE)
    if burnt_m >= source["plant_m"]:
        return GROUND, 0.0, 0.0, source["flame_m"]
    top_m = min(climbed_m, source["plant_m"])
    return PLANT, burnt_m, top_m, max(source["flame_m"], 0.5 * (top_m - burnt_m))


@inlined
def gap_to(source: Row, bottom_m: float, top_m: float, place: Place) -> float:
    """From a place to the source's outline, between these heights above its ground."""
    above_m = place[1] - source["ground_m"]
    return length(gap_to_place(source["shape"], place[0], place[2]), gap_in_height(bottom_m, top_m, above_m, above_m))


def object_sources(story: Story, ground_m: Array, rules: FireSettings) -> Array:
    """Those of the objects that catch, in order of id."""
    ids = np.flatnonzero(np.isfinite(story.caught_s))
    sources, fates, shapes = np.zeros(len(ids), SOURCE), story.fates[ids], story.parts.objects["shape"][ids]
    sources["id"], sources["shape"], sources["ground_m"] = ids, shapes, ground_m[ids]
    for name in ("caught_s", "vented_s", "spent_s", "out_s", "fell_s"):
        sources[name] = fates[name]
    for name in ("starved", "grow_s", "die_s"):
        sources[name] = getattr(rules, name)
    sources["fell_s"][story.parts.objects["unsupported"][ids]] = -math.inf
    sources["down_s"] = sources["fell_s"] + rules.fall_s
    sources["heap_m"] = np.minimum(shapes["top"] - shapes["bottom"], rules.rubble_m)
    face_m2 = _face_m2(shapes)
    sources["flame_m"], sources["smoke"] = 0.9 + 0.55 * np.sqrt(face_m2), np.minimum(face_m2 / _SMOKY_M2, 1)
    return sources


def effects_of(story: Story, ground_m: Array, rules: FireSettings) -> Array:
    """An `EFFECT` for each explosion, and for each large part that comes down, in order of time."""
    seeds, shapes, fell_s = story.seeds[story.blasts.indices], story.parts.objects["shape"], story.fates["fell_s"]
    face_m2 = _face_m2(shapes)
    fallen = np.flatnonzero(np.isfinite(fell_s) & (face_m2 >= _DUSTY_M2) & (shapes["top"] > 2 * rules.rubble_m))
    blasts, dust = np.zeros(len(seeds), EFFECT), np.zeros(len(fallen), EFFECT)
    blasts["time_s"], blasts["radius_m"], blasts["kind"] = seeds["time_s"], seeds["objects_m"], EXPLOSION
    blasts["x"], blasts["z"] = seeds["shape"]["x"], seeds["shape"]["z"]
    blasts["y"] = seeds["floor_m"] + seeds["shape"]["top"]
    dust["time_s"], dust["radius_m"], dust["kind"] = fell_s[fallen] + 0.8 * rules.fall_s, face_m2[fallen] ** 0.5, DUST
    dust["x"], dust["y"], dust["z"] = shapes["x"][fallen], ground_m[fallen], shapes["z"][fallen]
    effects = np.concatenate([blasts, dust])
    return effects[np.argsort(effects["time_s"], kind="stable")]


def _face_m2(shapes: Array) -> Array:
    """Of each one's largest face."""
    along, across = (2 * (shapes[name] + shapes["radius"]) for name in ("half_x", "half_z"))
    return np.asarray(np.maximum(along * across, np.maximum(along, across) * (shapes["top"] - shapes["bottom"])))
