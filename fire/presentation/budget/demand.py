"""The most particle systems that a fire wants at once, for players who stand at given viewpoints."""

import math
from collections.abc import Iterator

import numpy as np

from pyrelago.fire.presentation.sources.burn_map import GroundSampling
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.flames import bounding_radius_m, distance_to_source
from pyrelago.fire.presentation.sources.front_scan import PLANT_WEIGHT
from pyrelago.fire.presentation.sources.records import FIRST_GROUND_ID
from pyrelago.fire.presentation.sources.source_lists import concatenate_sources
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel

_VIEWPOINTS_PER_BATCH = 64
"""Each viewpoint is tested only against the fires round its batch, so a long street costs no more for each metre."""


def peak_system_demand(fire: FireSources, viewpoints: Array, until_s: float = math.inf) -> tuple[Array, Array]:
    """Return, for each viewpoint, the most particle systems that fires want at once, and when.

    The count is never less than the director's, however the player came there. So a fire counts out to the hysteresis,
    and by the nearest that its flames ever come.
    """
    settings = fire.presentation
    counts = np.zeros(len(viewpoints), np.int64)
    peaks_s = np.zeros(len(viewpoints))
    reach_m = float(settings.middle_m + settings.hysteresis_m)
    shapes = fire.objects["shape"]
    sampling = GroundSampling(0.0, float(until_s), float(settings.front_pitch_m), plant_weight=PLANT_WEIGHT)
    radii_m = shapes["half_x"] + shapes["half_z"] + shapes["radius"]
    margin_m = 4 * max(settings.front_pitch_m, fire.burn_map.arrival.grid.spacing_m)
    for batch in _compact_batches(viewpoints, np.arange(len(viewpoints))):
        low, high = viewpoints[batch, ::2].min(0), viewpoints[batch, ::2].max(0)
        x, z = (low + high) / 2
        half_m = (high - low).max() / 2 + reach_m
        objects = fire.objects[np.maximum(abs(shapes["x"] - x), abs(shapes["z"] - z)) < half_m + radii_m]
        ground = fire.burn_map.sources(fire.burn_map.rect_around((x, z), half_m + margin_m), sampling)
        sources = concatenate_sources([objects, ground])
        times_s = np.concatenate([sources["out_s"], sources["caught_s"]])
        order = np.argsort(times_s, kind="stable")[: np.count_nonzero(times_s <= until_s)]
        results = counts[batch], peaks_s[batch]
        _sweep_events(
            sources, order, times_s, np.array(viewpoints[batch], float), reach_m, settings.front_fires, *results
        )
        counts[batch], peaks_s[batch] = results
    return counts, peaks_s


def _compact_batches(viewpoints: Array, indices: Array) -> Iterator[Array]:
    """Yield these indices in batches of viewpoints that lie close together, by halving them as a k-d tree does."""
    if len(indices) > _VIEWPOINTS_PER_BATCH:
        places = viewpoints[indices, ::2]
        along = places[:, np.ptp(places, axis=0).argmax()]
        for half in np.array_split(indices[along.argsort()], 2):
            yield from _compact_batches(viewpoints, half)
    elif len(indices):
        yield indices


@kernel
def _sweep_events(
    sources: Array,
    order: Array,
    times_s: Array,
    viewpoints: Array,
    reach_m: float,
    max_ground_fires: int,
    counts: Array,
    peaks_s: Array,
) -> None:
    """Find each viewpoint's peak, by counting the near sources in and out in order of time.

    `times_s` has when each source goes out, followed by when each catches. `order` sorts those events.
    """
    near = np.empty(len(sources), np.bool_)
    for viewpoint in range(len(viewpoints)):
        x, y, z = viewpoints[viewpoint, 0], viewpoints[viewpoint, 1], viewpoints[viewpoint, 2]
        for index in range(len(sources)):
            source = sources[index]
            shape = source["shape"]
            bound_m = bounding_radius_m(source) + reach_m
            near[index] = abs(shape["x"] - x) < bound_m and abs(shape["z"] - z) < bound_m
            if near[index]:
                top_m = max(shape["top"], source["plant_m"])
                near[index] = distance_to_source(source, min(shape["bottom"], 0.0), top_m, (x, y, z)) < reach_m
        objects = 0
        ground = 0
        for event in order:
            index, change = (event, -1) if event < len(sources) else (event - len(sources), 1)
            if near[index]:
                if sources[index]["id"] >= FIRST_GROUND_ID:
                    ground += change
                else:
                    objects += change
                demand = objects + min(ground, max_ground_fires)
                if demand > counts[viewpoint]:
                    counts[viewpoint] = demand
                    peaks_s[viewpoint] = times_s[event]
