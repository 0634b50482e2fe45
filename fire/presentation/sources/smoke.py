"""The smoke volumes that there are at a moment. Each is worked out from its birth, so no past frame matters."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.sources.air import AirField, ground_height, local_wind
from pyrelago.fire.presentation.sources.flames import distance_to_source, flame_extent, source_intensity
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M, FIRST_GROUND_ID, SMOKE_VOLUME, Position
from pyrelago.fire.presentation.sources.room_smoke import fill_room
from pyrelago.fire.solver.core.geometry import length
from pyrelago.fire.solver.core.records import Struct
from pyrelago.fire.solver.core.rolls import roll, smooth_roll
from pyrelago.fire.solver.wind.velocity import wind_at
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine

_STEP_S = 4.0
"""A volume's path is straight between multiples of this."""
_PHASE_ROLL, _BIRTH_ROLL, _RISE_ROLL, _EAST_ROLL, _SOUTH_ROLL, _THERMAL_ROLL = range(6)
_THERMAL_M = 90.0
_THERMAL_S = 9.0
"""Volumes that are born this near each other rise alike, and so heap up into billows."""
_LOW_SHARE = 0.16
"""This share of volumes creep along at eye level."""
_SWELL_S = 1.0
_FULL_SHARE = 0.1
"""A volume has its full strength for this share of its life."""
_FLATTENING_M_S = 10.0
"""This much wind halves the rise."""
_THIN_M = 200.0


class SmokeFilter(NamedTuple):
    """Which volumes are wanted."""

    viewpoint: Position = (0.0, 0.0, 0.0)
    within_m: float = math.inf
    """Only those of fires this near the viewpoint."""
    below_m: float = math.inf
    """Only those that may reach down to this y."""
    eye: Position = (0.0, 0.0, 0.0)
    target_count: float = math.inf
    """Only about this many, and most of them near the eye."""


def smoke_volumes(
    settings: Array, lists: tuple[Array, Array], rooms: Array, air: AirField, time_s: float, focus: SmokeFilter
) -> Array:
    """From two lists of sources, and the smoky rooms."""
    winds = np.empty((int(settings[0]["smoke_life_s"] / _STEP_S) + 3, 2))
    volumes = np.empty(int(min(1.5 * focus.target_count, 4096)), SMOKE_VOLUME)
    while (count := _write_volumes(settings, lists, rooms, air, float(time_s), focus, winds, volumes)) >= len(volumes):
        volumes = np.empty(count + 1, SMOKE_VOLUME)
    return volumes[:count]


@inlined
def strength_at(share: float) -> float:
    """At this share of its life."""
    return min(max((1.0 - share) / (1.0 - _FULL_SHARE), 0.0), 1.0) ** 2


@routine
def _thinning_weight(source: Struct, life_s: float, time_s: float, focus: SmokeFilter) -> float:
    """Of a source's volumes, when they are thinned out; 0 if it has none that are wanted."""
    if source["caught_s"] >= time_s or source["out_s"] <= time_s - life_s:
        return 0.0
    if focus.within_m < math.inf:
        _, bottom_m, top_m, _ = flame_extent(source, time_s)
        if distance_to_source(source, bottom_m, top_m, focus.viewpoint) >= focus.within_m:
            return 0.0
    shape = source["shape"]
    away = (
        (shape["x"] - focus.eye[0]) ** 2 + (source["ground_m"] - focus.eye[1]) ** 2 + (shape["z"] - focus.eye[2]) ** 2
    )
    return float(1.0 / (1.0 + away / _THIN_M**2))


@routine
def _drift(volume: Struct, rules: Struct, air: AirField, winds: Array, time_s: float, rise_m_s: float) -> None:
    """From its birth to now. It rides up over rising ground."""
    at_s = time_s - volume["age_s"]
    last = math.floor(time_s / _STEP_S)
    for step in range(math.floor(at_s / _STEP_S), last + 1):
        wind = (winds[last - step, 0], winds[last - step, 1])
        to_s = min((step + 1) * _STEP_S, time_s)
        east, south = local_wind(air, wind, volume["x"], volume["z"])
        under_m = ground_height(air, volume["x"], volume["z"])
        volume["x"] += (rules["smoke_drift"] * east + volume["cos"]) * (to_s - at_s)
        volume["z"] += (rules["smoke_drift"] * south + volume["sin"]) * (to_s - at_s)
        volume["y"] += rise_m_s / (1.0 + length(east, south) / _FLATTENING_M_S) * (to_s - at_s)
        floor_m = ground_height(air, volume["x"], volume["z"])
        volume["y"] += min(max(floor_m - under_m, 0.0), max(floor_m - volume["y"], 0.0))
        at_s = to_s


@routine
def _spawn(volume: Struct, rules: Struct, source: Struct, seed: int, birth: int, born_s: float, time_s: float) -> float:
    """Put it where it is born, with its size as of now. Returns how fast it rises in calm."""
    id = source["id"]
    age_s = time_s - born_s
    growth_m_s = rules["smoke_growth_m_s"]
    _, _, top_m, flame_m = flame_extent(source, born_s)
    lift = roll(seed, id, _RISE_ROLL, birth)
    volume["x"] = source["shape"]["x"]
    volume["z"] = source["shape"]["z"]
    patch = int(volume["x"] / _THERMAL_M + 1) * 4096 + int(volume["z"] / _THERMAL_M + 1)
    thermal = smooth_roll(seed, patch, _THERMAL_ROLL, born_s / _THERMAL_S)
    aloft = min(max((lift - _LOW_SHARE) / _LOW_SHARE, 0.0), 1.0)
    volume["y"] = source["ground_m"] + EYE_HEIGHT_M + aloft * (top_m + 0.6 * flame_m - EYE_HEIGHT_M)
    volume["cos"] = 1.5 * growth_m_s * (roll(seed, id, _EAST_ROLL, birth) - 0.5)  # for now, how it strays
    volume["sin"] = 1.5 * growth_m_s * (roll(seed, id, _SOUTH_ROLL, birth) - 0.5)
    radius_m = (rules["smoke_radius_m"] + growth_m_s * age_s) * math.sqrt(min(age_s / _SWELL_S, 1.0))
    volume["along_m"] = radius_m
    volume["up_m"] = radius_m
    volume["across_m"] = radius_m
    volume["strength"] = strength_at(age_s / rules["smoke_life_s"])
    volume["age_s"] = age_s
    volume["soot"] = 1.0 if id < FIRST_GROUND_ID else source["smoke"] ** 2
    volume["chance"] = 997.0 * lift % 1.0
    volume["loft"] = aloft * (0.25 + 0.2 * lift + 0.55 * thermal)
    return float(rules["smoke_rise_m_s"] * math.sqrt(flame_m) * volume["loft"])


@kernel
def _write_volumes(
    settings: Array,
    lists: tuple[Array, Array],
    rooms: Array,
    air: AirField,
    time_s: float,
    focus: SmokeFilter,
    winds: Array,
    out: Array,
) -> int:
    """Returns how many there are, or if that would fill `out`, at least as many."""
    rules = settings[0]
    seed = air.solver_rules[0]["seed"]
    count = 0
    expected = 1e-9
    life_s = rules["smoke_life_s"]
    every_s = rules["smoke_every_s"]
    for back in range(len(winds)):
        middle_s = max((math.floor(time_s / _STEP_S) - back + 0.5) * _STEP_S, 0.0)
        winds[back, 0], winds[back, 1] = wind_at(air.solver_rules[0], air.wind_keys, middle_s)
    for sources in lists:
        for index in range(len(sources)):
            source = sources[index]
            smoking_s = max(min(source["out_s"], time_s) - max(source["caught_s"], time_s - life_s), 0.0)
            expected += 0.6 * _thinning_weight(source, life_s, time_s, focus) * source["smoke"] * smoking_s / every_s
    for sources in lists:
        for index in range(len(sources)):
            source = sources[index]
            weight = _thinning_weight(source, life_s, time_s, focus)
            if weight == 0.0:
                continue
            kept = min(focus.target_count * weight / expected, 1.0)
            phase = roll(seed, source["id"], _PHASE_ROLL, 0)
            first_s = max(time_s - life_s, source["caught_s"], source["vented_s"])  # until then it gathers indoors
            last_s = min(time_s, source["out_s"])
            for birth in range(
                math.floor(min(first_s, last_s) / every_s - phase) + 1, math.ceil(last_s / every_s - phase)
            ):
                born_s = (birth + phase) * every_s
                rank = roll(seed, source["id"], _BIRTH_ROLL, birth) / (
                    source["smoke"] * source_intensity(source, born_s) * kept
                )
                if not rank < 1.0:
                    continue
                if count >= len(out):
                    count += 1
                    continue
                volume = out[count]
                rise_m_s = _spawn(volume, rules, source, seed, birth, born_s, time_s)
                if volume["y"] - volume["up_m"] < focus.below_m:
                    _drift(volume, rules, air, winds, time_s, rise_m_s)
                    volume["cos"] = 1.0
                    volume["sin"] = 0.0
                    volume["rank"] = rank
                    volume["stands_for"] = 1.0 / kept
                    count += volume["y"] - volume["up_m"] < focus.below_m
    for index in range(len(rooms)):
        volume = rooms[index]["volume"]
        last = min(count, len(out) - 1)
        away_m = length(
            length(volume["x"] - focus.viewpoint[0], volume["z"] - focus.viewpoint[2]), volume["y"] - focus.viewpoint[1]
        )
        if away_m - max(volume["along_m"], volume["across_m"]) < focus.within_m:
            out[last] = volume
            count += fill_room(out[last], rooms[index], rules["smoke_fill_s"], time_s)
    return count
