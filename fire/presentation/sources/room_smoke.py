"""Smoke that gathers indoors: one volume fills each room, until part of the room's shell falls."""

import numpy as np

from pyrelago.fire.presentation.sources.records import SMOKE_VOLUME
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.events import FireEvents
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import routine
from pyrelago.world.objects.parts import NO_INDEX

ROOM_SMOKE = np.dtype([("volume", SMOKE_VOLUME), ("from_s", "f8"), ("to_s", "f8")])
"""A room's smoke volume, which starts to fill at `from_s` and to clear at `to_s`."""


def room_smoke(events: FireEvents, ground_m: Array) -> Array:
    """Return a `ROOM_SMOKE` for each closed room whose shell or contents catch fire."""
    parts = events.parts
    burn_states = events.burn_states
    inside = np.flatnonzero(burn_states["room"] != NO_INDEX)
    objects, rooms = np.concatenate([parts.shells, np.column_stack([inside, burn_states["room"][inside]])]).T
    from_s = np.full(len(parts.rooms), np.inf)
    fell_s = np.full(len(parts.rooms), np.inf)
    out_s = np.zeros(len(parts.rooms))
    np.minimum.at(from_s, rooms, events.caught_s[objects])
    np.maximum.at(out_s, rooms, np.where(events.caught_s[objects] < np.inf, burn_states["out_s"][objects], 0))
    np.minimum.at(fell_s, parts.shells[:, 1], burn_states["fell_s"][parts.shells[:, 0]])
    floors_m = np.zeros(parts.source.count)
    floors_m[parts.objects["placement"]] = ground_m

    smoke = np.zeros(len(parts.rooms), ROOM_SMOKE)
    shapes = parts.rooms["shape"]
    volumes = smoke["volume"]
    smoke["from_s"] = from_s
    smoke["to_s"] = np.minimum(fell_s, out_s)
    for name in ("x", "z", "cos", "sin"):
        volumes[name] = shapes[name]
    volumes["along_m"] = shapes["half_x"]
    volumes["across_m"] = shapes["half_z"]
    volumes["up_m"] = (shapes["top"] - shapes["bottom"]) / 2
    volumes["y"] = floors_m[parts.rooms["placement"]] + shapes["bottom"] + volumes["up_m"]
    volumes["soot"] = 1
    volumes["stands_for"] = 1
    volumes["chance"] = np.arange(len(smoke)) * 0.618 % 1
    return smoke.compress((smoke["from_s"] < smoke["to_s"]) & ~parts.rooms["open"])


@routine
def fill_room(volume: Struct, room: Struct, fill_s: float, time_s: float) -> bool:
    """Set the age and strength of a room's smoke volume at a time, and return whether it has any smoke.

    A room clears as fast as it fills.
    """
    if not room["from_s"] < time_s < room["to_s"] + fill_s:
        return False
    volume["age_s"] = min(room["to_s"], time_s) - room["from_s"]
    volume["strength"] = min(volume["age_s"] / fill_s, 1.0) * (1.0 - max(time_s - room["to_s"], 0.0) / fill_s)
    return True
