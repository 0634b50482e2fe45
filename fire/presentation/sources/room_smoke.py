"""Smoke that gathers indoors: one volume for each room, which fills it until part of its shell comes down."""

import numpy as np

from pyrelago.fire.presentation.sources.records import SMOKE_VOLUME
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.events import FireEvents
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import routine
from pyrelago.world.objects.parts import NO_INDEX

ROOM_SMOKE = np.dtype([("volume", SMOKE_VOLUME), ("from_s", "f8"), ("to_s", "f8")])
"""It fills from the first time, and clears from the second."""


def room_smoke(story: FireEvents, ground_m: Array) -> Array:
    parts = story.parts
    fates = story.burn_states
    inside = np.flatnonzero(fates["room"] != NO_INDEX)
    objects, rooms = np.concatenate([parts.shells, np.column_stack([inside, fates["room"][inside]])]).T
    from_s = np.full(len(parts.rooms), np.inf)
    fell_s = np.full(len(parts.rooms), np.inf)
    out_s = np.zeros(len(parts.rooms))
    np.minimum.at(from_s, rooms, story.caught_s[objects])
    np.maximum.at(out_s, rooms, np.where(story.caught_s[objects] < np.inf, fates["out_s"][objects], 0))
    np.minimum.at(fell_s, parts.shells[:, 1], fates["fell_s"][parts.shells[:, 0]])
    floors_m = np.zeros(len(parts.placements))
    floors_m[parts.objects["placement"]] = ground_m

    smoky = np.zeros(len(parts.rooms), ROOM_SMOKE)
    shapes = parts.rooms["shape"]
    volumes = smoky["volume"]
    smoky["from_s"] = from_s
    smoky["to_s"] = np.minimum(fell_s, out_s)
    for ours, theirs in (
        ("x", "x"),
        ("z", "z"),
        ("cos", "cos"),
        ("sin", "sin"),
        ("along_m", "half_x"),
        ("across_m", "half_z"),
    ):
        volumes[ours] = shapes[theirs]
    volumes["up_m"] = (shapes["top"] - shapes["bottom"]) / 2
    volumes["y"] = floors_m[parts.rooms["placement"]] + shapes["bottom"] + volumes["up_m"]
    volumes["soot"] = 1
    volumes["stands_for"] = 1
    volumes["chance"] = np.arange(len(smoky)) * 0.618 % 1
    return smoky.compress((smoky["from_s"] < smoky["to_s"]) & ~parts.rooms["open"])


@routine
def fill_room(volume: Struct, room: Struct, fill_s: float, time_s: float) -> bool:
    """It clears as fast as it fills. Returns whether it has any smoke."""
    if not room["from_s"] < time_s < room["to_s"] + fill_s:
        return False
    volume["age_s"] = min(room["to_s"], time_s) - room["from_s"]
    volume["strength"] = min(volume["age_s"] / fill_s, 1.0) * (1.0 - max(time_s - room["to_s"], 0.0) / fill_s)
    return True
