"""The smoke volumes in the air at a moment. Each is computed from its birth, so no past frame matters."""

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

_DRIFT_STEP_S = 4.0
"""A volume's path is straight between multiples of this."""
_PHASE_ROLL, _BIRTH_ROLL, _RISE_ROLL, _EAST_ROLL, _SOUTH_ROLL, _THERMAL_ROLL = range(6)
_THERMAL_M = 90.0
_THERMAL_S = 9.0
"""Volumes that are born this close in space and time rise alike, and so heap up into billows."""
_LOW_SHARE = 0.16
"""This share of volumes creep along at eye level."""
_SWELL_S = 1.0
"""A new volume swells from nothing to its size in this time."""
_FULL_SHARE = 0.1
"""A volume has its full strength for this share of its life."""
_FLATTENING_M_S = 10.0
"""This much wind halves the rise."""
_THINNING_M = 200.0
"""In thinning, volumes this far from the eye are half as likely to be kept as those beside it."""


class SmokeFilter(NamedTuple):
    """Limits on which smoke volumes are computed. The defaults let all of them through."""

    viewpoint: Position = (0.0, 0.0, 0.0)
    within_m: float = math.inf
    """Only fires this near the viewpoint have smoke."""
    below_m: float = math.inf
    """Only volumes that reach down to this y are kept."""
    eye: Position = (0.0, 0.0, 0.0)
    target_count: float = math.inf
    """The volumes are thinned to about this many, keeping most near the eye."""


def smoke_volumes(
    settings: Array, source_lists: tuple[Array, Array], rooms: Array, air: AirField, time_s: float, wanted: SmokeFilter
) -> Array:
    """Return the `SMOKE_VOLUME` records at a time, from two arrays of sources and the smoky rooms."""
    winds = np.empty((int(settings[0]["smoke_life_s"] / _DRIFT_STEP_S) + 3, 2))
    volumes = np.empty(int(min(1.5 * wanted.target_count, 4096)), SMOKE_VOLUME)
    while True:
        count = _write_volumes(settings, source_lists, rooms, air, float(time_s), wanted, winds, volumes)
        if count < len(volumes):
            return volumes[:count]
        volumes = np.empty(count + 1, SMOKE_VOLUME)


@inlined
def strength_at(life_share: float) -> float:
    """Return a volume's central density, once this share of its life has passed."""
    return min(max((1.0 - life_share) / (1.0 - _FULL_SHARE), 0.0), 1.0) ** 2


@routine
def _thinning_weight(source: Struct, life_s: float, time_s: float, wanted: SmokeFilter) -> float:
    """Return how strongly a source's volumes are favoured in thinning, or 0 if none of them is wanted."""
    if source["caught_s"] >= time_s or source["out_s"] <= time_s - life_s:
        return 0.0
    if wanted.within_m < math.inf:
        _, bottom_m, top_m, _ = flame_extent(source, time_s)
        if distance_to_source(source, bottom_m, top_m, wanted.viewpoint) >= wanted.within_m:
            return 0.0
    shape = source["shape"]
    x, y, z = shape["x"] - wanted.eye[0], source["ground_m"] - wanted.eye[1], shape["z"] - wanted.eye[2]
    return float(1.0 / (1.0 + (x**2 + y**2 + z**2) / _THINNING_M**2))


@routine
def _drift(
    volume: Struct, settings: Struct, air: AirField, winds: Array, time_s: float, velocity: tuple[float, float, float]
) -> None:
    """Move a volume from its birth to `time_s`, with the wind and its own velocity. It rides up over rising ground."""
    stray_east_m_s, rise_m_s, stray_south_m_s = velocity
    from_s = time_s - volume["age_s"]
    last_step = math.floor(time_s / _DRIFT_STEP_S)
    for step in range(math.floor(from_s / _DRIFT_STEP_S), last_step + 1):
        wind = (winds[last_step - step, 0], winds[last_step - step, 1])
        to_s = min((step + 1) * _DRIFT_STEP_S, time_s)
        east, south = local_wind(air, wind, volume["x"], volume["z"])
        old_ground_m = ground_height(air, volume["x"], volume["z"])
        volume["x"] += (settings["smoke_drift"] * east + stray_east_m_s) * (to_s - from_s)
        volume["z"] += (settings["smoke_drift"] * south + stray_south_m_s) * (to_s - from_s)
        volume["y"] += rise_m_s / (1.0 + length(east, south) / _FLATTENING_M_S) * (to_s - from_s)
        new_ground_m = ground_height(air, volume["x"], volume["z"])
        volume["y"] += min(max(new_ground_m - old_ground_m, 0.0), max(new_ground_m - volume["y"], 0.0))
        from_s = to_s


@routine
def _spawn(
    volume: Struct, settings: Struct, source: Struct, seed: int, birth: int, born_s: float, time_s: float
) -> tuple[float, float, float]:
    """Put a volume where it is born, with its size and strength as of `time_s`.

    Returns the velocity that it would have in calm air: east, up and south.
    """
    id = source["id"]
    age_s = time_s - born_s
    growth_m_s = settings["smoke_growth_m_s"]
    _, _, top_m, flame_m = flame_extent(source, born_s)
    lift = roll(seed, id, _RISE_ROLL, birth)
    volume["x"] = source["shape"]["x"]
    volume["z"] = source["shape"]["z"]
    thermal_cell = int(volume["x"] / _THERMAL_M + 1) * 4096 + int(volume["z"] / _THERMAL_M + 1)
    thermal = smooth_roll(seed, thermal_cell, _THERMAL_ROLL, born_s / _THERMAL_S)
    aloft = min(max((lift - _LOW_SHARE) / _LOW_SHARE, 0.0), 1.0)
    volume["y"] = source["ground_m"] + EYE_HEIGHT_M + aloft * (top_m + 0.6 * flame_m - EYE_HEIGHT_M)
    volume["cos"] = 1.0
    volume["sin"] = 0.0
    radius_m = (settings["smoke_radius_m"] + growth_m_s * age_s) * math.sqrt(min(age_s / _SWELL_S, 1.0))
    volume["along_m"] = radius_m
    volume["up_m"] = radius_m
    volume["across_m"] = radius_m
    volume["strength"] = strength_at(age_s / settings["smoke_life_s"])
    volume["age_s"] = age_s
    volume["soot"] = 1.0 if id < FIRST_GROUND_ID else source["smoke"] ** 2
    volume["chance"] = 997.0 * lift % 1.0
    volume["loft"] = aloft * (0.25 + 0.2 * lift + 0.55 * thermal)
    stray_east_m_s = 1.5 * growth_m_s * (roll(seed, id, _EAST_ROLL, birth) - 0.5)
    stray_south_m_s = 1.5 * growth_m_s * (roll(seed, id, _SOUTH_ROLL, birth) - 0.5)
    rise_m_s = settings["smoke_rise_m_s"] * math.sqrt(flame_m) * volume["loft"]
    return stray_east_m_s, rise_m_s, stray_south_m_s


@kernel
def _write_volumes(
    settings_array: Array,
    source_lists: tuple[Array, Array],
    rooms: Array,
    air: AirField,
    time_s: float,
    wanted: SmokeFilter,
    winds: Array,
    out: Array,
) -> int:
    """Write the volumes to `out`, and return how many there are; if they fill `out`, an upper bound.

    `winds` is scratch space for the scenario's wind in each past drift step, the latest first.
    """
    settings = settings_array[0]
    seed = air.solver_params[0]["seed"]
    life_s = settings["smoke_life_s"]
    every_s = settings["smoke_every_s"]
    for steps_ago in range(len(winds)):
        middle_s = max((math.floor(time_s / _DRIFT_STEP_S) - steps_ago + 0.5) * _DRIFT_STEP_S, 0.0)
        winds[steps_ago, 0], winds[steps_ago, 1] = wind_at(air.solver_params[0], air.wind_keys, middle_s)

    expected = 1e-9  # roughly how many volumes there are, each counted by its source's thinning weight
    for sources in source_lists:
        for index in range(len(sources)):
            source = sources[index]
            smoking_s = max(min(source["out_s"], time_s) - max(source["caught_s"], time_s - life_s), 0.0)
            expected += 0.6 * _thinning_weight(source, life_s, time_s, wanted) * source["smoke"] * smoking_s / every_s

    count = 0
    for sources in source_lists:
        for index in range(len(sources)):
            source = sources[index]
            weight = _thinning_weight(source, life_s, time_s, wanted)
            if weight == 0.0:
                continue
            kept_share = min(wanted.target_count * weight / expected, 1.0)
            phase = roll(seed, source["id"], _PHASE_ROLL, 0)
            first_s = max(time_s - life_s, source["caught_s"], source["vented_s"])  # until then it gathers indoors
            last_s = min(time_s, source["out_s"])
            first_birth = math.floor(min(first_s, last_s) / every_s - phase) + 1
            for birth in range(first_birth, math.ceil(last_s / every_s - phase)):
                born_s = (birth + phase) * every_s
                chance = source["smoke"] * source_intensity(source, born_s) * kept_share
                rank = roll(seed, source["id"], _BIRTH_ROLL, birth) / chance
                if not rank < 1.0:
                    continue
                if count >= len(out):
                    count += 1
                    continue
                volume = out[count]
                velocity = _spawn(volume, settings, source, seed, birth, born_s, time_s)
                if volume["y"] - volume["up_m"] < wanted.below_m:
                    _drift(volume, settings, air, winds, time_s, velocity)
                    volume["rank"] = rank
                    volume["stands_for"] = 1.0 / kept_share
                    count += volume["y"] - volume["up_m"] < wanted.below_m

    for index in range(len(rooms)):
        volume = rooms[index]["volume"]
        last = min(count, len(out) - 1)
        horizontal_m = length(volume["x"] - wanted.viewpoint[0], volume["z"] - wanted.viewpoint[2])
        distance_m = length(horizontal_m, volume["y"] - wanted.viewpoint[1])
        if distance_m - max(volume["along_m"], volume["across_m"]) < wanted.within_m:
            out[last] = volume
            count += fill_room(out[last], rooms[index], settings["smoke_fill_s"], time_s)
    return count
