"""A scenario's ignitions and water, as the kernels take them."""

import math

import numpy as np

from pyrelago.fire.kernels.state import BY_IGNITION, DYNAMITE, MATCH, SEED, WATER
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Grid
from pyrelago.world.scenario import Ignition, Spot, Water
from pyrelago.world.settings import FireSettings

_LINE_CELLS = 0.55
"""A line lights the samples within this many cells of it, which leaves no gap."""


def shape_of(spot: Spot, grid: Grid, radius_m: float, height_m: float = 0.0) -> tuple[float, ...]:
    """A `SHAPE`."""
    east, south = (spot.to[0] - spot.x, spot.to[1] - spot.z) if spot.to else (0.0, 0.0)
    length_m = math.hypot(east, south)
    heading = (east / length_m, south / length_m) if length_m else (1.0, 0.0)
    middle = spot.x + east / 2 - grid.origin[0], spot.z + south / 2 - grid.origin[1]
    return *middle, *heading, length_m / 2, 0.0, radius_m, height_m, height_m


def seed_of(ignition: Ignition, grid: Grid, rules: FireSettings, number: int, index: int, tick: int) -> Array:
    """The `SEED` at `index`, for an island's ignition of that `number`."""
    height_m, radius_m = ignition.height_m, ignition.radius_m
    if ignition.dynamite:
        ground_m = math.sqrt(radius_m**2 - height_m**2) if height_m <= radius_m else -1
        kind, shape, objects_m = DYNAMITE, shape_of(ignition, grid, 0, height_m), radius_m
    else:
        ground_m = _LINE_CELLS * grid.spacing_m * bool(ignition.to) if height_m <= rules.touch_m else -1
        kind, shape, objects_m = MATCH, shape_of(ignition, grid, radius_m, height_m), rules.match_m
    times, ranges = (ignition.time_s,) * 2, (ground_m, objects_m, ignition.reach_m or math.inf)
    return np.array((shape, *times, *ranges, kind, BY_IGNITION, number, index, tick), SEED)


def water_of(drops: tuple[Water, ...], grid: Grid) -> Array:
    return np.array([(shape_of(drop, grid, drop.radius_m), drop.time_s) for drop in drops], WATER)
