"""Writing the maps that a game needs for its own fire or for a baked one: combustion, flow and arrival."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pyrelago.editor.export.common.maps import (
    HALF_FLOAT_UNBURNT_S,
    MapJson,
    MapLayout,
    escape_tile_numbers,
    write_float_map,
    write_png,
)
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.wind.flow_map import FlowMap, blend_painted_wind
from pyrelago.fire.solver.wind.weather import scenario_wind_at
from pyrelago.world.core.arrays import Array
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.surface import SEA_LEVEL_M

MapWriter = Callable[[StagingFolder, str, Array], MapJson]
"""Writes a map's files under a stem, and returns its entry."""

_MAX_HALF_FLOAT_TIME = 65000.0
"""A time up to this is still below "never" once it is rounded to a half float."""


def write_fire_maps(
    job: ExportJob, exported: ExportedIsland, layout: MapLayout, write_arrival: MapWriter | None = None
) -> dict[str, Any]:
    """Solve an island's fires, write their maps, and return the keys that they add to the island's entry.

    Without `write_arrival`, each arrival map is one EXR file for an engine to import, so its stem is escaped.
    """
    staging = job.staging
    folder = exported.folder
    flow = exported.flow_map(job.progress)
    first_scenario = (*exported.scenarios, *job.world.scenarios, Scenario(name="calm"))[0]
    entry: dict[str, Any] = {
        "arrivals": {},
        "flows": {},
        "object_ignitions": {},
        "object_falls": {},
        "combustion": write_float_map(staging, f"{folder}/combustion", layout.pad(_combustion_map(exported), 0)),
        "flow": _write_flow_map(staging, f"{folder}/flow.png", _ground_wind(exported, flow, first_scenario), layout),
    }
    for scenario, stem in exported.scenario_stems:
        name = scenario.name
        if write_arrival is None:
            stem = escape_tile_numbers(stem)
        burn = exported.burn(scenario, job.progress)
        times, unit_s = _arrival_map(burn, layout)
        if unit_s > 1:
            island = exported.island.name
            staging.warn(f"{name} burns for over 18 hours on {island}, so its map is in units of {unit_s} s.")
        arrival = (write_arrival or write_float_map)(staging, f"{folder}/arrival-{stem}", times)
        entry["arrivals"][name] = arrival | {"unit_s": unit_s}
        flow_name = f"{folder}/flow-{stem}.png"
        entry["flows"][name] = _write_flow_map(staging, flow_name, _ground_wind(exported, flow, scenario), layout)
        entry["object_ignitions"][name] = burn.objects
        entry["object_falls"][name] = _fall_times(burn)
    return entry


def _arrival_map(burn: Burn, layout: MapLayout) -> tuple[Array, int]:
    """Return the padded arrival times, and how many seconds their unit is.

    For half floats, the unit is the least power of two that keeps the latest time clear of "never".
    """
    arrival_s = burn.arrival
    unit_s = 1
    if layout.unburnt_s == HALF_FLOAT_UNBURNT_S:
        latest_s = float(arrival_s.max(where=np.isfinite(arrival_s), initial=_MAX_HALF_FLOAT_TIME))
        unit_s = 1 << math.ceil(math.log2(latest_s / _MAX_HALF_FLOAT_TIME))
    times = np.minimum(arrival_s / np.float32(unit_s), np.float32(layout.unburnt_s))
    return layout.pad(times, layout.unburnt_s), unit_s


def _fall_times(burn: Burn) -> dict[str, float]:
    parts = burn.events.parts
    fell_s = burn.events.burn_states["fell_s"]
    return {parts.id(index): float(fell_s[index]) for index in np.flatnonzero(np.isfinite(fell_s)).tolist()}


def _combustion_map(exported: ExportedIsland) -> Array:
    """Return each sample's calm spread rate, wind response and burn time."""
    island = exported.island
    fuels = exported.conditions.fuels
    table = np.column_stack([fuels[name] for name in ("spread_m_s", "wind_response", "burn_s")]).astype(np.float32)
    values = table[island.material.read()]
    values[..., 0] *= island.flammability.read() * (island.height.read() > SEA_LEVEL_M)
    return np.asarray(values)


def _ground_wind(exported: ExportedIsland, flow: FlowMap, scenario: Scenario) -> Array:
    """Return each sample's wind, east and south in m/s, at the scenario's start and without gusts."""
    island = exported.island
    grid = island.grid
    scenario_wind = scenario_wind_at(exported.world.fire, scenario.replace(gusts=0), 0)
    wind = np.empty((*grid.shape, 2), np.float32)
    for rect in map(grid.region_rect, grid.regions_in(grid.rect)):
        wind[rect.slices] = blend_painted_wind(flow.read(rect), scenario_wind, island.wind.read(rect))
    return wind


def _write_flow_map(staging: StagingFolder, name: str, wind: Array, layout: MapLayout) -> MapJson:
    """Write a wind as an 8-bit image, scaling the array in place to save memory.

    `(code − 128) / 127` is the wind's share of `full_m_s`, so that calm is exactly 0.
    """
    full_m_s = max(float(np.ceil(abs(wind).max())), 1.0)
    wind *= np.array([1, -1 if layout.green_is_north else 1], np.float32) * 127 / full_m_s
    codes = np.zeros((*layout.rect.shape, 3), np.uint8)
    codes[..., :2] = layout.pad(np.rint(wind + 128).astype(np.uint8))
    green = "north" if layout.green_is_north else "south"
    return {"image": write_png(staging, name, codes), "full_m_s": full_m_s, "red": "east", "green": green}
