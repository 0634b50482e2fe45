"""The heat of fires and blasts: at given places, and at its greatest over a whole place."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.sources.flames import flame_extent, source_intensity
from pyrelago.fire.presentation.sources.records import EXPLOSION
from pyrelago.fire.solver.core.geometry import gap_in_height, gap_to_point, length
from pyrelago.fire.solver.core.records import Struct
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.scenario.presentation import PresentationSettings

_CELL_M = 4.0
"""Places are looked up in squares this wide."""
_CELLS_PER_ROW = 2**20
"""More such squares than an island has in a row."""


class HeatPeak(NamedTuple):
    """The greatest heat, from 0 to 1; when it first comes; and the index of its place."""

    heat: float
    time_s: float
    position_index: int


def heat_over_time(
    sources: list[Array], effects: Array, rules: PresentationSettings, times_s: Array, places: Array
) -> Array:
    """Times × places. The hottest fire or blast counts."""
    heat = np.zeros((len(times_s), len(places)))
    for some in sources:
        _add_heat(some, float(rules.heat_m), times_s, places, heat)
    for blast in _hot_blasts(effects, rules, times_s.min(), times_s.max()):
        heat = np.maximum(heat, np.outer(_blast_glow(blast, rules, times_s), _blast_nearness(blast, rules, places)))
    return heat


def peak_heat(
    sources: list[Array], effects: Array, rules: PresentationSettings, times_s: Array, places: Array, tall_m: float
) -> HeatPeak:
    """The most that anybody feels who stands at one of the places, from there up to this height above it.

    Besides these times, it looks at each ground fire's peak and each blast. Its cost follows the number of sources.
    """
    keys = _cell_key(places[:, 0] // _CELL_M, places[:, 2] // _CELL_M)
    order = keys.argsort()
    best = np.array([0.0, times_s[0], order.argsort()[len(places) // 2]])
    for some in sources:
        _find_peak(some, float(rules.heat_m), times_s, places[order], keys[order], float(tall_m), best)
    peak = HeatPeak(float(best[0]), float(best[1]), int(order[int(best[2])]))
    for blast in _hot_blasts(effects, rules, times_s[0], times_s[-1]):
        nearest = places.copy()
        nearest[:, 1] = np.clip(blast["y"], places[:, 1], places[:, 1] + tall_m)
        time_s = max(blast["time_s"], times_s[0])
        heat = _blast_glow(blast, rules, time_s) * _blast_nearness(blast, rules, nearest)
        found = HeatPeak(float(heat.max()), float(time_s), int(_blast_distances_m(blast, nearest).argmin()))
        peak = max(peak, found, key=lambda one: (one.heat, -one.time_s))
    return peak


def blast_damage(effects: Array, rules: PresentationSettings, from_s: float, to_s: float, place: Array) -> float:
    """The share of a player's health that the blasts between two times take. Each one's falls evenly to its edge."""
    blasts = effects[(effects["kind"] == EXPLOSION) & (from_s <= effects["time_s"]) & (effects["time_s"] < to_s)]
    shares = (max(1 - _blast_distances_m(blast, place[None])[0] / blast["radius_m"], 0) for blast in blasts)
    return float(sum(shares)) * rules.blast_damage / 100


def _hot_blasts(effects: Array, rules: PresentationSettings, from_s: float, to_s: float) -> Array:
    """Those that are hot at some moment between two times."""
    is_hot = (effects["time_s"] <= to_s) & (from_s < effects["time_s"] + rules.blast_s)
    return np.asarray(effects[is_hot & (effects["kind"] == EXPLOSION)])


def _blast_glow(blast: Struct, rules: PresentationSettings, times_s: Array | float) -> Array:
    age_s = times_s - blast["time_s"]
    return np.where(age_s < 0, 0, 1 - age_s / rules.blast_s).clip(0)


def _blast_distances_m(blast: Struct, places: Array) -> Array:
    return np.asarray(np.linalg.norm(places - (blast["x"], blast["y"], blast["z"]), axis=1))


def _blast_nearness(blast: Struct, rules: PresentationSettings, places: Array) -> Array:
    return np.asarray((1 - (_blast_distances_m(blast, places) - blast["radius_m"]) / rules.heat_m).clip(0, 1))


def _cell_key(columns: Array, rows: Array) -> Array:
    return np.asarray(rows * _CELLS_PER_ROW + columns, np.int64)


@inlined
def _source_heat(source: Struct, reach_m: float, time_s: float, across_m: float, low_m: float, high_m: float) -> float:
    """A source's heat this far off over the map, between two heights. It falls evenly from the flames to the reach."""
    _, bottom_m, top_m, flame_m = flame_extent(source, time_s)
    bottom_m = 0.0 if source["plant_m"] else bottom_m  # the ground burns under a plant
    rise_m = gap_in_height(bottom_m, top_m + flame_m, low_m - source["ground_m"], high_m - source["ground_m"])
    return source_intensity(source, time_s) * (1.0 - length(across_m, rise_m) / reach_m)


@inlined
def _widest_m(source: Struct, reach_m: float) -> float:
    shape = source["shape"]
    return float(shape["half_x"] + shape["half_z"] + shape["radius"] + reach_m)


@kernel
def _add_heat(sources: Array, reach_m: float, times_s: Array, places: Array, heat: Array) -> None:
    for source in sources:
        shape = source["shape"]
        widest_m = _widest_m(source, reach_m)
        for moment in range(len(times_s)):
            if source_intensity(source, times_s[moment]) == 0.0:
                continue
            for at in range(len(places)):
                x, y, z = places[at, 0], places[at, 1], places[at, 2]
                if abs(x - shape["x"]) < widest_m and abs(z - shape["z"]) < widest_m:
                    felt = _source_heat(source, reach_m, times_s[moment], gap_to_point(shape, x, z), y, y)
                    heat[moment, at] = max(heat[moment, at], felt)


@kernel
def _find_peak(
    sources: Array, reach_m: float, times_s: Array, places: Array, keys: Array, tall_m: float, best: Array
) -> None:
    """Improve on `best`, a `HeatPeak`. The places are in order of their squares' keys."""
    for source in sources:
        shape = source["shape"]
        widest_m = _widest_m(source, reach_m)
        first = np.searchsorted(times_s, source["caught_s"])
        last = np.searchsorted(times_s, source["out_s"])
        brightest_s = min(max(source["spent_s"], times_s[0]), times_s[-1])
        west = math.floor((shape["x"] - widest_m) / _CELL_M)
        east = math.floor((shape["x"] + widest_m) / _CELL_M)
        for row in range(
            math.floor((shape["z"] - widest_m) / _CELL_M), math.floor((shape["z"] + widest_m) / _CELL_M) + 1
        ):
            for at in range(
                np.searchsorted(keys, row * _CELLS_PER_ROW + west),
                np.searchsorted(keys, row * _CELLS_PER_ROW + east + 1),
            ):
                across_m = gap_to_point(shape, places[at, 0], places[at, 2])
                most = 1.0 - across_m / reach_m
                if most <= 0.0 or most < best[0] or (most == best[0] and source["caught_s"] >= best[1]):
                    continue
                for moment in range(first, last + 1):
                    time_s = times_s[moment] if moment < last else brightest_s
                    heat = _source_heat(source, reach_m, time_s, across_m, places[at, 1], places[at, 1] + tall_m)
                    if heat > best[0] or (heat == best[0] > 0.0 and time_s < best[1]):
                        best[0] = heat
                        best[1] = time_s
                        best[2] = at
