"""The Python side of the golden vectors: a function for each rule, which takes a case's inputs by name.

tests/godot/golden.gd has the same functions for the add-on. Settings are the defaults, unless a world has its own.
"""

import math
from functools import cache

import numba
import numpy as np

from pyrelago.fire import Hazards, burn
from pyrelago.fire.fuel import ellipse
from pyrelago.fire.fuel.materials import FUEL, ROTHERMEL_FIELDS
from pyrelago.fire.presentation.budget import director
from pyrelago.fire.presentation.gameplay import heat
from pyrelago.fire.presentation.gameplay.hazards import solve_fire_sources
from pyrelago.fire.presentation.sources import flames
from pyrelago.fire.presentation.sources.records import EFFECT, EXPLOSION, SOURCE, settings_record
from pyrelago.fire.solver.core import geometry, rolls
from pyrelago.fire.solver.core.records import BURN_STATE, SEED
from pyrelago.fire.solver.inputs import ignitions
from pyrelago.fire.solver.kernels import barriers, object_ignition, wall_geometry
from pyrelago.fire.solver.wind import velocity, weather
from pyrelago.world import Ignition, Scenario, Water
from pyrelago.world.core.grid import Grid
from pyrelago.world.objects.parts import OBJECT_SHAPE
from pyrelago.world.scenario.presentation import PresentationSettings
from pyrelago.world.scenario.settings import FireSettings
from tests.fire.golden.worlds import golden_worlds

_OBJECT_TIMES = ("caught_s", "vented_s", "spent_s", "out_s", "fell_s")


def evaluate(rule):
    """Return the Python's result for each of a rule's cases."""
    return [globals()[rule.name](**inputs) for inputs in rule.inputs()]


# rolls.json


def roll(seed, source, target, tick):
    return _call(rolls.roll, seed, source, target, tick)


def smooth_roll(seed, source, target, at):
    return _call(rolls.smooth_roll, seed, source, target, at)


# wind.json


def wind_at(seed, gusts, keys, time_s):
    first, *later = (dict(zip(("time_s", "speed_m_s", "bearing_deg"), key, strict=True)) for key in keys)
    del first["time_s"]
    scenario = Scenario(name="golden", seed=seed, gusts=gusts, wind=first, wind_keys=later)
    return weather.scenario_wind_at(FireSettings(), scenario, time_s)


def wind_factor(wind, offset):
    return _call(velocity.wind_factor, _params(), tuple(wind), *offset)


# ellipse.json


def spread_ellipse(spacing_m, calm_m_s, wind_response, effective_wind):
    max_ratio = FireSettings().max_length_to_breadth
    return _call(ellipse.spread_ellipse, calm_m_s, wind_response, tuple(effective_wind), spacing_m, max_ratio)


def rothermel_ellipse(spacing_m, calm_m_s, rothermel, wind, gradient):
    fuel = _record(FUEL, dict(zip(ROTHERMEL_FIELDS, rothermel, strict=True)))
    max_ratio = FireSettings().max_length_to_breadth
    return _call(ellipse.rothermel_ellipse, fuel, calm_m_s, tuple(wind), tuple(gradient), spacing_m, max_ratio)


# catching.json


def catch_chance(distance_m, flammability, intensity, wind_factor):
    return _call(object_ignition.catch_chance, _params(), distance_m, flammability, intensity, wind_factor)


def object_intensity(times, time_s):
    return _call(object_ignition.intensity, _params(), _record(BURN_STATE, times), time_s)


def is_barred(seed, ignition, water, position, time_s):
    grid = Grid(2, 2)
    root = _record(SEED, {"reach_m": ignition["reach_m"]})
    root["shape"] = ignitions.spot_shape(Ignition(**ignition), grid, ignition["radius_m"])
    drops = ignitions.pack_water((Water(**water),), grid)
    return _call(barriers.is_barred, _params(seed=seed), root, drops, *position, time_s)


# geometry.json


def spot_shape(ignition, origin):
    grid = Grid(2, 2, origin=tuple(origin))
    return ignitions.spot_shape(Ignition(**ignition), grid, ignition["radius_m"], ignition["height_m"])


def gap_to_point(shape, point):
    return _call(geometry.gap_to_point, _shape(shape), *point)


def nearest_point(shape, point):
    return _call(geometry.nearest_point, _shape(shape), *point)


def gap_between(first, second):
    return _call(geometry.gap_between, _shape(first), _shape(second))


def gap_in_height(first, second):
    return _call(geometry.gap_in_height, *first, *second)


def nearest_sample(spacing_m, at_m):
    return _call(geometry.nearest_sample, _params(spacing_m=spacing_m), at_m)


def nearest_height_in_cell(spacing_m, sample_m, other_m):
    return _call(geometry.nearest_height_in_cell, _params(spacing_m=spacing_m), sample_m, other_m)


# walls.json


def wall_contains(wall, point):
    return _call(wall_geometry.wall_contains, _shape(wall), tuple(point))


def step_enters_wall(wall, start, end):
    return _call(wall_geometry.step_enters_wall, _shape(wall), tuple(start), tuple(end))


def push_out_of_wall(wall, point):
    return _call(wall_geometry.push_out_of_wall, _shape(wall), tuple(point))


def wall_corner(wall, number):
    return _call(wall_geometry.wall_corner, _shape(wall), number)


# fires.json


def ground_arrivals(world):
    return _burn(world).arrival


def object_times(world):
    events = _burn(world).events
    times = events.burn_states[list(_OBJECT_TIMES)].tolist()
    return {events.parts.id(index): row for index, row in enumerate(times) if math.isfinite(row[0])}


# presentation.json


def distance_tier(distance_m, previous):
    return _call(director.distance_tier, settings_record(PresentationSettings())[0], distance_m, previous)


def tiers_along_walk(world, time_s, viewpoints):
    built = golden_worlds()[world]
    objects = solve_fire_sources(built, built.scenarios[0]).objects
    fires = director.FireDirector(built.presentation)
    return [fires.step(objects, objects[:0], tuple(viewpoint), time_s)["tier"].tolist() for viewpoint in viewpoints]


def flame_extent(source, shape, time_s):
    record = _record(SOURCE, source)
    record["shape"] = _shape(shape)
    return _call(flames.flame_extent, record, time_s)


def blast_damage(blast, radius_m, position):
    fields = dict(zip("xyz", blast, strict=True), radius_m=radius_m, kind=EXPLOSION)
    return heat.blast_damage(np.array([_record(EFFECT, fields)]), PresentationSettings(), 0, 1, np.array(position))


# hazards.json


def smoke_at(world, viewpoint, time_s, point):
    hazards = _hazards(world, tuple(viewpoint))
    return hazards.smoke(point, time_s), hazards.detection(point, time_s)


def visibility(world, viewpoint, time_s, start, end):
    return _hazards(world, tuple(viewpoint)).visibility(start, end, time_s)


def heat_at(world, time_s, point):
    return _hazards(world, None).heat(point, time_s)


def _call(helper, *arguments):
    """Call a compiled helper, which only other compiled code can do."""
    return _caller(helper)(*arguments)


@cache
def _caller(helper):
    return numba.njit(lambda *arguments: helper(*arguments))


def _params(seed=0, spacing_m=2.0):
    return weather.pack_params(FireSettings(), Scenario(name="golden", seed=seed), Grid(2, 2, spacing_m))[0]


def _record(dtype, fields):
    record = np.zeros(1, dtype)[0]
    for name, value in fields.items():
        record[name] = value
    return record


def _shape(fields):
    return _record(OBJECT_SHAPE, {"cos": 1.0} | fields)


@cache
def _burn(name):
    world = golden_worlds()[name]
    return burn(world, world.scenarios[0])


@cache
def _hazards(name, viewpoint):
    world = golden_worlds()[name]
    return Hazards(world, world.scenarios[0], viewpoint=viewpoint)
