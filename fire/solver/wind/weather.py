"""A scenario's wind through time, and the numbers that every kernel is given."""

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
    """One `PARAMS` record."""
    own = scenario.dryness, scenario.gusts, grid.spacing_m, scenario.seed, grid.rows, grid.columns
    return np.array([(*vars(settings).values(), *own)], PARAMS)


def pack_wind_keys(scenario: Scenario) -> Array:
    later = [(key.time_s, key.speed_m_s, key.bearing_deg) for key in scenario.wind_keys]
    return np.array([(0, scenario.wind.speed_m_s, scenario.wind.bearing_deg), *later], WIND_KEY)


def scenario_winds(settings: FireSettings, scenario: Scenario, times_s: ArrayLike) -> Array:
    """East and south at each time, gusts and all."""
    return winds_from_keys(pack_params(settings, scenario), pack_wind_keys(scenario), times_s)


def winds_from_keys(rules: Array, keys: Array, times_s: ArrayLike) -> Array:
    times = np.array(times_s, float)
    winds_at(rules, keys, times, out := np.empty((len(times), 2)))
    return out


def scenario_wind_at(settings: FireSettings, scenario: Scenario, time_s: float) -> tuple[float, float]:
    east, south = scenario_winds(settings, scenario, [time_s])[0].tolist()
    return east, south
