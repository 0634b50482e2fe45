"""A scenario's ignitions and water, packed as records for the kernels."""

import math

import numpy as np

from pyrelago.fire.solver.core.records import BY_IGNITION, DYNAMITE, MATCH, SEED, WATER
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid
from pyrelago.world.scenario.scenario import Spot, Water
from pyrelago.world.terrain.surface import height_at

_LINE_CELLS = 0.55
"""A line lights the samples within this many cells of it, which leaves no gap."""


def spot_shape(spot: Spot, grid: Grid, radius_m: float, height_m: float = 0.0) -> tuple[float, ...]:
    """Return the `OBJECT_SHAPE` fields for an ignition or a water drop: a disc, or a capsule for a line."""
    east, south = (spot.to[0] - spot.x, spot.to[1] - spot.z) if spot.to else (0.0, 0.0)
    length_m = math.hypot(east, south)
    heading = (east / length_m, south / length_m) if length_m else (1.0, 0.0)
    middle = spot.x + east / 2 - grid.origin[0], spot.z + south / 2 - grid.origin[1]
    return *middle, *heading, length_m / 2, 0.0, radius_m, height_m, height_m


def ignition_seed(conditions: FireConditions, number: int, index: int, tick: int) -> Array:
    """Return the `SEED` for an ignition. `number` counts the island's ignitions, and `index` is the new seed's own."""
    ignition = conditions.ignitions[number]
    island = conditions.island
    settings = conditions.settings
    grid = island.grid
    seed = np.zeros((), SEED)
    seed["shape"] = spot_shape(ignition, grid, 0 if ignition.dynamite else ignition.radius_m, ignition.height_m)
    seed["time_s"] = seed["thrown_s"] = ignition.time_s
    seed["reach_m"] = ignition.reach_m or math.inf
    seed["by"] = BY_IGNITION
    seed["source"] = number
    seed["root"] = index
    seed["tick"] = tick
    seed["target"] = conditions.object_lit_by(ignition)
    if ignition.dynamite:
        seed["kind"] = DYNAMITE
        seed["ground_m"] = seed["objects_m"] = ignition.radius_m
        seed["floor_m"] = height_at(island, ignition.x, ignition.z)
        seed["lowest_m"] = seed["highest_m"] = seed["floor_m"] + ignition.height_m
    else:
        beside_m = _LINE_CELLS * grid.spacing_m if ignition.to else 0.0
        seed["kind"] = MATCH
        seed["ground_m"] = beside_m if ignition.height_m <= settings.touch_m else -1
        seed["objects_m"] = -1 if ignition.on and ignition.kind == "point" else settings.match_m
        seed["lowest_m"] = -math.inf
        seed["highest_m"] = math.inf
    return seed


def pack_water(drops: tuple[Water, ...], grid: Grid) -> Array:
    """Return a `WATER` record for each of a scenario's water drops."""
    return np.array([(spot_shape(drop, grid, drop.radius_m), drop.time_s) for drop in drops], WATER)
