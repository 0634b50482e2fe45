"""The heat of fires and blasts: at given positions, and at its peak over many positions and times."""

import math
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.sources.flames import bounding_radius_m, flame_extent, source_intensity
from pyrelago.fire.presentation.sources.records import EXPLOSION
from pyrelago.fire.solver.core.geometry import gap_in_height, gap_to_point, length
from pyrelago.fire.solver.core.records import Struct
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel
from pyrelago.world.scenario.presentation import PresentationSettings

_CELL_M = 4.0
"""Positions are looked up in a grid of cells this wide."""
_CELLS_PER_ROW = 2**20
"""More cells than any island has in a row."""


class HeatPeak(NamedTuple):
    """The greatest heat found, from 0 to 1, with when it first comes and the index of its position."""

    heat: float
    time_s: float
    position_index: int


def heat_over_time(
    source_lists: list[Array], effects: Array, settings: PresentationSettings, times_s: Array, positions: Array
) -> Array:
    """Return the heat from 0 to 1, as an array of times × positions. The hottest fire or blast counts."""
    heat = np.zeros((len(times_s), len(positions)))
    for sources in source_lists:
        _add_heat(sources, float(settings.heat_m), times_s, positions, heat)
    for blast in _hot_blasts(effects, settings, times_s.min(), times_s.max()):
        heat = np.maximum(
            heat,
            np.outer(
                _blast_time_falloff(blast, settings, times_s), _blast_distance_falloff(blast, settings, positions)
            ),
        )
    return heat


def peak_heat(
    source_lists: list[Array],
    effects: Array,
    settings: PresentationSettings,
    times_s: Array,
    positions: Array,
    height_m: float,
) -> HeatPeak:
    """Find the greatest heat at any of the positions, or up to `height_m` above one, over a span of time.

    Besides the given times, each ground fire's peak and each blast are tested. The cost follows the number of sources.
    """
    keys = _cell_key(positions[:, 0] // _CELL_M, positions[:, 2] // _CELL_M)
    order = keys.argsort()
    best = np.array([0.0, times_s[0], order.argsort()[len(positions) // 2]])
    for sources in source_lists:
        _find_peak(sources, float(settings.heat_m), times_s, positions[order], keys[order], float(height_m), best)
    peak = HeatPeak(float(best[0]), float(best[1]), int(order[int(best[2])]))
    for blast in _hot_blasts(effects, settings, times_s[0], times_s[-1]):
        nearest = positions.copy()
        nearest[:, 1] = np.clip(blast["y"], positions[:, 1], positions[:, 1] + height_m)
        time_s = max(blast["time_s"], times_s[0])
        heat = _blast_time_falloff(blast, settings, time_s) * _blast_distance_falloff(blast, settings, nearest)
        found = HeatPeak(float(heat.max()), float(time_s), int(_blast_distances_m(blast, nearest).argmin()))
        peak = max(peak, found, key=lambda candidate: (candidate.heat, -candidate.time_s))
    return peak


def blast_damage(effects: Array, settings: PresentationSettings, from_s: float, to_s: float, position: Array) -> float:
    """Return the share of a player's health that the blasts between two times take, at a position.

    Each blast's damage falls linearly from its centre to its radius.
    """
    blasts = effects[(effects["kind"] == EXPLOSION) & (from_s <= effects["time_s"]) & (effects["time_s"] < to_s)]
    shares = (max(1 - _blast_distances_m(blast, position[None])[0] / blast["radius_m"], 0) for blast in blasts)
    return float(sum(shares)) * settings.blast_damage / 100


def _hot_blasts(effects: Array, settings: PresentationSettings, from_s: float, to_s: float) -> Array:
    """Return the blasts that are hot at some moment between two times."""
    is_hot = (effects["time_s"] <= to_s) & (from_s < effects["time_s"] + settings.blast_s)
    return np.asarray(effects[is_hot & (effects["kind"] == EXPLOSION)])


def _blast_time_falloff(blast: Struct, settings: PresentationSettings, times_s: Array | float) -> Array:
    age_s = times_s - blast["time_s"]
    return np.where(age_s < 0, 0, 1 - age_s / settings.blast_s).clip(0)


def _blast_distances_m(blast: Struct, positions: Array) -> Array:
    return np.asarray(np.linalg.norm(positions - (blast["x"], blast["y"], blast["z"]), axis=1))


def _blast_distance_falloff(blast: Struct, settings: PresentationSettings, positions: Array) -> Array:
    return np.asarray((1 - (_blast_distances_m(blast, positions) - blast["radius_m"]) / settings.heat_m).clip(0, 1))


def _cell_key(columns: Array, rows: Array) -> Array:
    return np.asarray(rows * _CELLS_PER_ROW + columns, np.int64)


@inlined
def _source_heat(
    source: Struct, reach_m: float, time_s: float, horizontal_m: float, low_m: float, high_m: float
) -> float:
    """Return a source's heat at a horizontal distance from its outline, between two heights.

    The heat falls linearly from the flames to `reach_m`.
    """
    _, bottom_m, top_m, flame_m = flame_extent(source, time_s)
    bottom_m = 0.0 if source["plant_m"] else bottom_m  # the ground burns under a plant
    vertical_m = gap_in_height(bottom_m, top_m + flame_m, low_m - source["ground_m"], high_m - source["ground_m"])
    return source_intensity(source, time_s) * (1.0 - length(horizontal_m, vertical_m) / reach_m)


@kernel
def _add_heat(sources: Array, reach_m: float, times_s: Array, positions: Array, heat: Array) -> None:
    """Raise each entry of `heat`, which is times × positions, to that of the hottest source."""
    for source in sources:
        shape = source["shape"]
        bound_m = bounding_radius_m(source) + reach_m
        for moment in range(len(times_s)):
            if source_intensity(source, times_s[moment]) == 0.0:
                continue
            for index in range(len(positions)):
                x, y, z = positions[index, 0], positions[index, 1], positions[index, 2]
                if abs(x - shape["x"]) < bound_m and abs(z - shape["z"]) < bound_m:
                    felt = _source_heat(source, reach_m, times_s[moment], gap_to_point(shape, x, z), y, y)
                    heat[moment, index] = max(heat[moment, index], felt)


@kernel
def _find_peak(
    sources: Array, reach_m: float, times_s: Array, positions: Array, keys: Array, height_m: float, best: Array
) -> None:
    """Improve on `best`, which holds the fields of a `HeatPeak`. The positions are sorted by their cells' keys."""
    for source in sources:
        shape = source["shape"]
        bound_m = bounding_radius_m(source) + reach_m
        first = np.searchsorted(times_s, source["caught_s"])
        last = np.searchsorted(times_s, source["out_s"])
        brightest_s = min(max(source["spent_s"], times_s[0]), times_s[-1])
        west = math.floor((shape["x"] - bound_m) / _CELL_M)
        east = math.floor((shape["x"] + bound_m) / _CELL_M)
        north = math.floor((shape["z"] - bound_m) / _CELL_M)
        south = math.floor((shape["z"] + bound_m) / _CELL_M)
        for row in range(north, south + 1):
            start = np.searchsorted(keys, row * _CELLS_PER_ROW + west)
            stop = np.searchsorted(keys, row * _CELLS_PER_ROW + east + 1)
            for index in range(start, stop):
                horizontal_m = gap_to_point(shape, positions[index, 0], positions[index, 2])
                max_heat = 1.0 - horizontal_m / reach_m
                if max_heat <= 0.0 or max_heat < best[0] or (max_heat == best[0] and source["caught_s"] >= best[1]):
                    continue
                for moment in range(first, last + 1):
                    time_s = times_s[moment] if moment < last else brightest_s
                    heat = _source_heat(
                        source, reach_m, time_s, horizontal_m, positions[index, 1], positions[index, 1] + height_m
                    )
                    if heat > best[0] or (heat == best[0] > 0.0 and time_s < best[1]):
                        best[0] = heat
                        best[1] = time_s
                        best[2] = index
