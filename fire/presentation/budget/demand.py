"""The most particle systems that a fire wants at once, for players who stand at given places."""

import math

import numpy as np

from pyrelago.fire.presentation.sources.burn_map import GroundSampling
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.flames import distance_to_source
from pyrelago.fire.presentation.sources.front_scan import PLANT_WEIGHT
from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel

_VIEWPOINTS_PER_BATCH = 64
"""Each viewpoint is tried only against the fires round its batch, so a long street costs no more for each metre."""


def peak_system_demand(blaze: FireSources, eyes: Array, until_s: float = math.inf) -> tuple[Array, Array]:
    """For each viewpoint, the count and its time. It is never less than the director's, however the player came there.

    So a fire counts out to the hysteresis, and by the nearest that its flames ever come.
    """
    rules = blaze.presentation
    counts = np.zeros(len(eyes), np.int64)
    peaks_s = np.zeros(len(eyes))
    reach_m = float(rules.middle_m + rules.hysteresis_m)
    shapes = blaze.objects["shape"]
    sampling = GroundSampling(0.0, float(until_s), float(rules.front_pitch_m), plant_weight=PLANT_WEIGHT)
    widths_m = shapes["half_x"] + shapes["half_z"] + shapes["radius"]
    for first in range(0, len(eyes), _VIEWPOINTS_PER_BATCH):
        batch = slice(first, first + _VIEWPOINTS_PER_BATCH)
        low, high = eyes[batch, ::2].min(0), eyes[batch, ::2].max(0)
        (x, z) = (low + high) / 2
        half_m = (high - low).max() / 2 + reach_m
        objects = blaze.objects[np.maximum(abs(shapes["x"] - x), abs(shapes["z"] - z)) < half_m + widths_m]
        ground = blaze.burn_map.sources(blaze.burn_map.rect_around((x, z), half_m + 4 * rules.front_pitch_m), sampling)
        sources = np.concatenate([objects.view(np.uint8), ground.view(np.uint8)]).view(ground.dtype)
        times_s = np.concatenate([sources["out_s"], sources["caught_s"]])
        order = np.argsort(times_s, kind="stable")[: np.count_nonzero(times_s <= until_s)]
        found = counts[batch], peaks_s[batch]
        _sweep_events(sources, order, times_s, np.array(eyes[batch], float), reach_m, rules.front_fires, *found)
    return counts, peaks_s


@kernel
def _sweep_events(
    sources: Array,
    order: Array,
    times_s: Array,
    eyes: Array,
    reach_m: float,
    most_ground: int,
    counts: Array,
    peaks_s: Array,
) -> None:
    """`times_s` has when each source goes out, and then when each catches."""
    near = np.empty(len(sources), np.bool_)
    for at in range(len(eyes)):
        for index in range(len(sources)):
            source = sources[index]
            shape = sources[index]["shape"]
            widest_m = shape["half_x"] + shape["half_z"] + shape["radius"] + reach_m
            near[index] = abs(shape["x"] - eyes[at, 0]) < widest_m and abs(shape["z"] - eyes[at, 2]) < widest_m
            if near[index]:
                top_m = max(shape["top"], source["plant_m"])
                near[index] = distance_to_source(source, 0.0, top_m, (eyes[at, 0], eyes[at, 1], eyes[at, 2])) < reach_m
        objects = ground = 0
        for event in order:
            index, change = (event, -1) if event < len(sources) else (event - len(sources), 1)
            if near[index]:
                on_ground = sources[index]["id"] >= FIRST_GROUND_ID
                objects = objects + change * (not on_ground)
                ground = ground + change * on_ground
                if objects + min(ground, most_ground) > counts[at]:
                    counts[at] = objects + min(ground, most_ground)
                    peaks_s[at] = times_s[event]
