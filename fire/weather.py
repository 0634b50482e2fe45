"""A scenario's wind through time, and the numbers that every kernel is given."""

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.fire.kernels.state import KEY, RULES
from pyrelago.fire.kernels.weather import winds_at
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Grid
from pyrelago.world.scenario import Scenario
from pyrelago.world.settings import FireSettings

_ANY_GRID = Grid(2, 2)


def rules_of(settings: FireSettings, scenario: Scenario, grid: Grid = _ANY_GRID) -> Array:
    """One `RULES` record."""
    own = scenario.dryness, scenario.gusts, grid.spacing_m, scenario.seed, grid.rows, grid.columns
    return np.array([(*vars(settings).values(), *own)], RULES)


def keys_of(scenario: Scenario) -> Array:
    later = [(key.time_s, key.speed_m_s, key.bearing_deg) for key in scenario.wind_keys]
    return np.array([(0, scenario.wind.speed_m_s, scenario.wind.bearing_deg), *later], KEY)


def winds(settings: FireSettings, scenario: Scenario, times_s: ArrayLike) -> Array:
    """East and south at each time, gusts and all."""
    return winds_of_keys(rules_of(settings, scenario), keys_of(scenario), times_s)


def winds_of_keys(rules: Array, keys: Array, times_s: ArrayLike) -> Array:
    times = np.array(times_s, float)
    winds_at(rules, keys, times, out := np.empty((len(times), 2)))
    return out


def wind_at(settings: FireSettings, scenario: Scenario, time_s: float) -> tuple[float, float]:
    east, south = winds(settings, scenario, [time_s])[0].tolist()
    return east, south
