"""A scenario's ignitions and water, as the kernels take them."""

import math

import numpy as np

from pyrelago.fire.kernels.state import BY_IGNITION, DYNAMITE, MATCH, SEED, WATER
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Grid
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.model import World
from pyrelago.world.parts import parts_of
from pyrelago.world.scenario import Ignition, Scenario, Spot, Water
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


def why_nothing_burns(world: World, scenario: Scenario, ignition: Ignition) -> str | None:
    """Why a point ignition can light nothing, and what to do about it. None if it may, as any wider one may."""
    island = world.island_under(ignition)
    cell = island.grid.cell_at(ignition.x, ignition.z)
    assert cell is not None
    where = f"The ignition at ({ignition.x:.0f}, {ignition.z:.0f})"
    if ignition.to or ignition.radius_m:
        return None
    here = np.subtract((ignition.x, ignition.z), island.grid.origin)
    drops = water_of(scenario.water, island.grid)
    if (_gaps_m(drops["shape"][drops["time_s"] <= ignition.time_s], here) == 0).any():
        return f"{where} is where water has already fallen. Light it sooner, or move it."
    objects = parts_of(island.objects, world.kit).objects
    shapes = objects["shape"][objects["flammability"] > 0]
    rise_m = np.maximum(shapes["bottom"] - ignition.height_m, ignition.height_m - shapes["top"]).clip(0)
    if (np.hypot(_gaps_m(shapes, here), rise_m) <= world.fire.match_m).any():
        return None
    if ignition.height_m > world.fire.touch_m:
        return f"{where} is {ignition.height_m:g} m up, with nothing there that burns. Lower it, or move it."
    index, flammability = int(island.material.value(*cell)), float(island.flammability.value(*cell))
    if island.height.value(*cell) <= SEA_LEVEL_M:
        return f"{where} is in the sea, so nothing burns there. Move it onto land."
    if index >= len(world.palette):
        return f"{where} is on material {index}, which the palette lacks, so nothing burns there. Paint over it."
    material = world.palette[index]
    if material.spread_m_s == 0:
        return f"{where} is on {material.name}, which never burns. Move it, or paint something flammable there."
    if material.spread_m_s * scenario.dryness * flammability < world.fire.min_spread_m_s:
        return (
            f"{where} is on {material.name} with flammability {flammability:.2g} and dryness {scenario.dryness:g}, "
            "which is too little to carry fire. Raise one of them, or move it."
        )
    return None


def _gaps_m(shapes: Array, place: Array) -> Array:
    """Over the map. The main thread asks, so this must not wait for a kernel to compile."""
    east, south = place[0] - shapes["x"], place[1] - shapes["z"]
    along, across = east * shapes["cos"] + south * shapes["sin"], south * shapes["cos"] - east * shapes["sin"]
    outside = np.hypot((abs(along) - shapes["half_x"]).clip(0), (abs(across) - shapes["half_z"]).clip(0))
    return np.asarray((outside - shapes["radius"]).clip(0))
