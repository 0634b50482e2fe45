"""A scenario's wind over time, and the packing of its settings for the kernels."""

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.fire.solver.core.records import PARAMS, WIND_KEY
from pyrelago.fire.solver.wind.velocity import winds_at
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.settings import FireSettings

_ANY_GRID = Grid(2, 2)


def pack_params(settings: FireSettings, scenario: Scenario, grid: Grid = _ANY_GRID) -> Array:
    """Return an array of one `PARAMS` record, with the settings' values and those of the scenario and the grid."""
    others = scenario.dryness, scenario.pace, scenario.gusts, grid.spacing_m, scenario.seed, grid.rows, grid.columns
    return np.array([(*vars(settings).values(), *others)], PARAMS)


def pack_wind_keys(scenario: Scenario) -> Array:
    """Return a scenario's wind keyframes as `WIND_KEY` records, starting with its wind at time 0."""
    later = [(key.time_s, key.speed_m_s, key.bearing_deg) for key in scenario.wind_keys]
    return np.array([(0, scenario.wind.speed_m_s, scenario.wind.bearing_deg), *later], WIND_KEY)


def scenario_winds(settings: FireSettings, scenario: Scenario, times_s: ArrayLike) -> Array:
    """Return a scenario's wind, east and south, at each of the times, gusts included."""
    return winds_from_keys(pack_params(settings, scenario), pack_wind_keys(scenario), times_s)


def winds_from_keys(params: Array, wind_keys: Array, times_s: ArrayLike) -> Array:
    """Return the wind, east and south, at each of the times, from packed parameters and keyframes."""
    times = np.array(times_s, float)
    winds = np.empty((len(times), 2))
    winds_at(params, wind_keys, times, winds)
    return winds


def scenario_wind_at(settings: FireSettings, scenario: Scenario, time_s: float) -> tuple[float, float]:
    """Return a scenario's wind, east and south, at one time, gusts included."""
    east, south = scenario_winds(settings, scenario, [time_s])[0].tolist()
    return east, south
