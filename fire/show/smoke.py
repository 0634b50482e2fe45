"""The smoke volumes that there are at a moment. Each is worked out from its birth, so no past frame matters."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.kernels.geometry import length
from pyrelago.fire.kernels.rolls import roll, wander
from pyrelago.fire.kernels.state import Row
from pyrelago.fire.kernels.weather import wind_at
from pyrelago.fire.show.air import Air, ground_under, wind_over
from pyrelago.fire.show.records import EYE_M, FIRST_SAMPLE, VOLUME, Place
from pyrelago.fire.show.rooms import fill_room
from pyrelago.fire.show.sources import alight, gap_to, intensity_of
from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, kernel, routine

_STEP_S = 4.0
"""A volume's path is straight between multiples of this."""
_PHASE_ROLL, _BIRTH_ROLL, _RISE_ROLL, _EAST_ROLL, _SOUTH_ROLL, _THERMAL_ROLL = range(6)
_THERMAL_M, _THERMAL_S = 90.0, 9.0
"""Volumes that are born this near each other rise alike, and so heap up into billows."""
_LOW_SHARE = 0.16
"""This share of volumes creep along at eye level."""
_SWELL_S = 1.0
_FULL_SHARE = 0.1
"""A volume has its full strength for this share of its life."""
_FLATTENING_M_S = 10.0
"""This much wind halves the rise."""
_THIN_M = 200.0


class Focus(NamedTuple):
    """Which volumes are wanted."""

    viewpoint: Place = (0.0, 0.0, 0.0)
    within_m: float = math.inf
    """Only those of fires this near the viewpoint."""
    below_m: float = math.inf
    """Only those that may reach down to this y."""
    eye: Place = (0.0, 0.0, 0.0)
    about: float = math.inf
    """Only about this many, and most of them near the eye."""


def volumes_of(
    settings: Array, lists: tuple[Array, Array], rooms: Array, air: Air, time_s: float, focus: Focus
) -> Array:
    """From two lists of sources, and the smoky rooms."""
    winds = np.empty((int(settings[0]["smoke_life_s"] / _STEP_S) + 3, 2))
    volumes = np.empty(int(min(1.5 * focus.about, 4096)), VOLUME)
    while (count := _volumes(settings, lists, rooms, air, float(time_s), focus, winds, volumes)) >= len(volumes):
        volumes = np.empty(count + 1, VOLUME)
    return volumes[:count]


@inlined
def strength_at(share: float) -> float:
    """At this share of its life."""
    return min(max((1.0 - share) / (1.0 - _FULL_SHARE), 0.0), 1.0) ** 2


@routine
def _weight(source: Row, life_s: float, time_s: float, focus: Focus) -> float:
    """Of a source's volumes, when they are thinned out; 0 if it has none that are wanted."""
    if source["caught_s"] >= time_s or source["out_s"] <= time_s - life_s:
        return 0.0
    if focus.within_m < math.inf:
        _, bottom_m, top_m, _ = alight(source, time_s)
        if gap_to(source, bottom_m, top_m, focus.viewpoint) >= focus.within_m:
            return 0.0
    shape = source["shape"]
    away = (
        (shape["x"] - focus.eye[0]) ** 2 + (source["ground_m"] - focus.eye[1]) ** 2 + (shape["z"] - focus.eye[2]) ** 2
    )
    return float(1.0 / (1.0 + away / _THIN_M**2))


@routine
def _drift(volume: Row, rules: Row, air: Air, winds: Array, time_s: float, rise_m_s: float) -> None:
    """From its birth to now. It rides up over rising ground."""
    at_s, last = time_s - volume["age_s"], math.floor(time_s / _STEP_S)
    for step in range(math.floor(at_s / _STEP_S), last + 1):
        wind, to_s = (winds[last - step, 0], winds[last - step, 1]), min((step + 1) * _STEP_S, time_s)
        east, south = wind_over(air, wind, volume["x"], volume["z"])
        under_m = ground_under(air, volume["x"], volume["z"])
        volume["x"] += (rules["smoke_drift"] * east + volume["cos"]) * (to_s - at_s)
        volume["z"] += (rules["smoke_drift"] * south + volume["sin"]) * (to_s - at_s)
        volume["y"] += rise_m_s / (1.0 + length(east, south) / _FLATTENING_M_S) * (to_s - at_s)
        floor_m = ground_under(air, volume["x"], volume["z"])
        volume["y"] += min(max(floor_m - under_m, 0.0), max(floor_m - volume["y"], 0.0))
        at_s = to_s


@routine
def _bear(volume: Row, rules: Row, source: Row, seed: int, birth: int, born_s: float, time_s: float) -> float:
    """Put it where it is born, with its size as of now. Returns how fast it rises in calm."""
    id, age_s, growth_m_s = source["id"], time_s - born_s, rules["smoke_growth_m_s"]
    _, _, top_m, flame_m = alight(source, born_s)
    lift = roll(seed, id, _RISE_ROLL, birth)
    volume["x"], volume["z"] = source["shape"]["x"], source["shape"]["z"]
    patch = int(volume["x"] / _THERMAL_M + 1) * 4096 + int(volume["z"] / _THERMAL_M + 1)
    thermal = wander(seed, patch, _THERMAL_ROLL, born_s / _THERMAL_S)
    aloft = min(max((lift - _LOW_SHARE) / _LOW_SHARE, 0.0), 1.0)
    volume["y"] = source["ground_m"] + EYE_M + aloft * (top_m + 0.6 * flame_m - EYE_M)
    volume["cos"] = 1.5 * growth_m_s * (roll(seed, id, _EAST_ROLL, birth) - 0.5)  # for now, how it strays
    volume["sin"] = 1.5 * growth_m_s * (roll(seed, id, _SOUTH_ROLL, birth) - 0.5)
    radius_m = (rules["smoke_radius_m"] + growth_m_s * age_s) * math.sqrt(min(age_s / _SWELL_S, 1.0))
    volume["along_m"], volume["up_m"], volume["across_m"] = radius_m, radius_m, radius_m
    volume["strength"], volume["age_s"] = strength_at(age_s / rules["smoke_life_s"]), age_s
    volume["soot"], volume["chance"] = 1.0 if id < FIRST_SAMPLE else source["smoke"] ** 2, 997.0 * lift % 1.0
    volume["loft"] = aloft * (0.25 + 0.2 * lift + 0.55 * thermal)
    return float(rules["smoke_rise_m_s"] * math.sqrt(flame_m) * volume["loft"])


@kernel
def _volumes(
    settings: Array,
    lists: tuple[Array, Array],
    rooms: Array,
    air: Air,
    time_s: float,
    focus: Focus,
    winds: Array,
    out: Array,
) -> int:
    """Returns how many there are, or if that would fill `out`, at least as many."""
    rules, seed, count, expected = settings[0], air.rules[0]["seed"], 0, 1e-9
    life_s, every_s = rules["smoke_life_s"], rules["smoke_every_s"]
    for back in range(len(winds)):
        middle_s = max((math.floor(time_s / _STEP_S) - back + 0.5) * _STEP_S, 0.0)
        winds[back, 0], winds[back, 1] = wind_at(air.rules[0], air.keys, middle_s)
    for sources in lists:
        for index in range(len(sources)):
            source = sources[index]
            smoking_s = max(min(source["out_s"], time_s) - max(source["caught_s"], time_s - life_s), 0.0)
            expected += 0.6 * _weight(source, life_s, time_s, focus) * source["smoke"] * smoking_s / every_s
    for sources in lists:
        for index in range(len(sources)):
            source = sources[index]
            weight = _weight(source, life_s, time_s, focus)
            if weight == 0.0:
                continue
            kept, phase = min(focus.about * weight / expected, 1.0), roll(seed, source["id"], _PHASE_ROLL, 0)
            first_s = max(time_s - life_s, source["caught_s"], source["vented_s"])  # until then it gathers indoors
            last_s = min(time_s, source["out_s"])
            for birth in range(
                math.floor(min(first_s, last_s) / every_s - phase) + 1, math.ceil(last_s / every_s - phase)
            ):
                born_s = (birth + phase) * every_s
                rank = roll(seed, source["id"], _BIRTH_ROLL, birth) / (
                    source["smoke"] * intensity_of(source, born_s) * kept
                )
                if not rank < 1.0:
                    continue
                if count >= len(out):
                    count += 1
                    continue
                volume = out[count]
                rise_m_s = _bear(volume, rules, source, seed, birth, born_s, time_s)
                if volume["y"] - volume["up_m"] < focus.below_m:
                    _drift(volume, rules, air, winds, time_s, rise_m_s)
                    volume["cos"], volume["sin"], volume["rank"], volume["stands_for"] = 1.0, 0.0, rank, 1.0 / kept
                    count += volume["y"] - volume["up_m"] < focus.below_m
    for index in range(len(rooms)):
        volume, last = rooms[index]["volume"], min(count, len(out) - 1)
        away_m = length(
            length(volume["x"] - focus.viewpoint[0], volume["z"] - focus.viewpoint[2]), volume["y"] - focus.viewpoint[1]
        )
        if away_m - max(volume["along_m"], volume["across_m"]) < focus.within_m:
            out[last] = volume
            count += fill_room(out[last], rooms[index], rules["smoke_fill_s"], time_s)
    return count
