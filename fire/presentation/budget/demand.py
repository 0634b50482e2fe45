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
        near = np.empty((len(sources), len(batch)), np.int8)
        _mark_near(sources, np.array(viewpoints[batch].T, float, order="C"), reach_m, near)
        times_s = np.concatenate([sources["out_s"], sources["caught_s"]])
        order = np.argsort(times_s, kind="stable")[: np.count_nonzero(times_s <= until_s)]
        results = counts[batch], peaks_s[batch]
        _sweep_events(near, sources["id"] >= FIRST_GROUND_ID, order, times_s, settings.front_fires, *results)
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
def _mark_near(sources: Array, viewpoints: Array, reach_m: float, near: Array) -> None:
    """Set `near`, of sources × viewpoints, to 1 where flames come within reach. `viewpoints` has rows of x, y and z."""
    for index in range(len(sources)):
        source = sources[index]
        shape = source["shape"]
        bound_m = bounding_radius_m(source) + reach_m
        bottom_m = min(shape["bottom"], 0.0)
        top_m = max(shape["top"], source["plant_m"])
        for viewpoint in range(viewpoints.shape[1]):
            x, y, z = viewpoints[0, viewpoint], viewpoints[1, viewpoint], viewpoints[2, viewpoint]
            near[index, viewpoint] = (
                abs(shape["x"] - x) < bound_m
                and abs(shape["z"] - z) < bound_m
                and distance_to_source(source, bottom_m, top_m, (x, y, z)) < reach_m
            )


@kernel
def _sweep_events(
    near: Array, is_ground: Array, order: Array, times_s: Array, max_ground_fires: int, counts: Array, peaks_s: Array
) -> None:
    """Find each viewpoint's peak, by counting the near sources in and out in order of time.

    `times_s` has when each source goes out, followed by when each catches. `order` sorts those events. The inner
    loops are over the viewpoints, so that the compiler can do several at once.
    """
    sources, viewpoints = near.shape
    objects = np.zeros(viewpoints, np.int64)
    ground = np.zeros(viewpoints, np.int64)
    for event in order:
        index, change = (event, -1) if event < sources else (event - sources, 1)
        burning = ground if is_ground[index] else objects
        for viewpoint in range(viewpoints):
            burning[viewpoint] += change * near[index, viewpoint]
        if change > 0:
            time_s = times_s[event]
            for viewpoint in range(viewpoints):
                demand = objects[viewpoint] + min(ground[viewpoint], max_ground_fires)
                peaks_s[viewpoint] = time_s if demand > counts[viewpoint] else peaks_s[viewpoint]
                counts[viewpoint] = max(demand, counts[viewpoint])
