"""The sources and effects that a fire's burning objects make."""

import math

import numpy as np

from pyrelago.fire.presentation.sources.records import DUST, EFFECT, EXPLOSION, SOURCE
from pyrelago.fire.solver.events import FireEvents
from pyrelago.world.core.arrays import Array
from pyrelago.world.scenario.settings import FireSettings

_FULL_SMOKE_M2 = 40.0
"""An object whose largest face has this area emits a smoke volume at every chance."""
_MIN_DUST_M2 = 12.0
"""A falling part raises dust if its largest face has at least this area."""


def object_sources(events: FireEvents, ground_m: Array, settings: FireSettings) -> Array:
    """Return a `SOURCE` for each object that catches fire, in order of id.

    `ground_m` has the height of the ground under every object.
    """
    ids = np.flatnonzero(np.isfinite(events.caught_s))
    sources = np.zeros(len(ids), SOURCE)
    burn_states = events.burn_states[ids]
    shapes = events.parts.objects["shape"][ids]
    sources["id"] = ids
    sources["shape"] = shapes
    sources["ground_m"] = ground_m[ids]
    for name in ("caught_s", "vented_s", "spent_s", "out_s", "fell_s"):
        sources[name] = burn_states[name]
    for name in ("starved", "grow_s", "die_s"):
        sources[name] = getattr(settings, name)
    sources["fell_s"][events.parts.objects["unsupported"][ids]] = -math.inf
    sources["down_s"] = sources["fell_s"] + settings.fall_s
    sources["heap_m"] = np.minimum(shapes["top"] - shapes["bottom"], settings.rubble_m)
    face_m2 = events.parts.objects["face_m2"][ids]
    sources["flame_m"] = 0.9 + 0.55 * np.sqrt(face_m2)
    sources["smoke"] = np.minimum(face_m2 / _FULL_SMOKE_M2, 1)
    return sources


def effect_records(events: FireEvents, ground_m: Array, settings: FireSettings) -> Array:
    """Return an `EFFECT` for each explosion and for the dust of each large falling part, in order of time."""
    seeds = events.seeds[events.blasts.indices]
    blasts = np.zeros(len(seeds), EFFECT)
    blasts["time_s"] = seeds["time_s"]
    blasts["radius_m"] = seeds["objects_m"]
    blasts["kind"] = EXPLOSION
    blasts["x"] = seeds["shape"]["x"]
    blasts["z"] = seeds["shape"]["z"]
    blasts["y"] = seeds["floor_m"] + seeds["shape"]["top"]

    shapes = events.parts.objects["shape"]
    fell_s = events.burn_states["fell_s"]
    face_m2 = events.parts.objects["face_m2"]
    fallen = np.flatnonzero(np.isfinite(fell_s) & (face_m2 >= _MIN_DUST_M2) & (shapes["top"] > 2 * settings.rubble_m))
    dust = np.zeros(len(fallen), EFFECT)
    dust["time_s"] = fell_s[fallen] + 0.8 * settings.fall_s
    dust["radius_m"] = face_m2[fallen] ** 0.5
    dust["kind"] = DUST
    dust["x"] = shapes["x"][fallen]
    dust["y"] = ground_m[fallen]
    dust["z"] = shapes["z"][fallen]

    effects = np.concatenate([blasts, dust])
    return effects[np.argsort(effects["time_s"], kind="stable")]
