"""Varying a scenario for one run. The variation follows from the run's seed alone, so only seeds need be kept."""

import math
from random import Random

import numpy as np

from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.model.attachments import detached
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario, Wind
from pyrelago.world.scenario.zones import Zone

_CANDIDATE_COUNT = 512
"""How many random points in a zone's bounding box are tried, to find one inside the zone."""


def seed_of_run(scenario: Scenario, number: int) -> int:
    """Return the seed of a scenario's run with this number, counting from 0."""
    return (scenario.seed + number) % 2**32


def islands_at_risk(world: World, scenario: Scenario) -> list[Island]:
    """List the islands on which a scenario's runs are lit: by its variation's zone, or by its ignitions."""
    lit = lit_islands(world, scenario)
    name = scenario.variation.zone
    if name is None:
        return lit
    with_zone = [island for island in lit if island.zone(name)]
    if not with_zone:
        with_zone = [island for island in world.islands if island.zone(name)]
    if len(with_zone) > 1:
        names = " and ".join(repr(island.name) for island in with_zone)
        raise InputError(
            f"The runs of {scenario.name!r} are to be lit in {name!r}, which {names:.200} each have. "
            "Rename all but one."
        )
    if with_zone:
        return with_zone
    zones = ", ".join(repr(zone.name) for island in world.islands for zone in island.zones)
    remedy = f"Choose one of {zones:.200}, or draw it" if zones else "Draw it"
    raise InputError(f"The runs of {scenario.name!r} are to be lit in {name!r}, and there is no such zone. {remedy}.")


def risk_inputs(world: World, scenario: Scenario) -> object:
    """Return a value that compares unequal whenever an edit may have changed a scenario's runs."""
    try:
        islands = islands_at_risk(world, scenario)
    except InputError as error:
        return str(error)
    traits = [prototype.traits for prototype in world.prototypes]
    return islands, traits, world.prefabs, world.palette, world.fire, scenario.name, fire_fields(scenario)


def fire_fields(scenario: Scenario) -> dict[str, object]:
    """Return the fields of a scenario that affect what burns."""
    return {name: value for name, value in scenario if name not in ("name", "view", "guards", "crowds", "rules")}


def scenario_for_seed(world: World, scenario: Scenario, seed: int) -> Scenario:
    """Return a scenario as the run with this seed varies it, on the island that its runs are lit on."""
    return vary_scenario(scenario, next(iter(islands_at_risk(world, scenario)), world.home_island), seed)


def vary_scenario(scenario: Scenario, island: Island, seed: int) -> Scenario:
    """Return a scenario with the seed, wind and ignitions of the run with this seed.

    The wind is shifted and turned as a whole, with all its keys. The numbers are rounded, so that they can be typed.
    """
    variation = scenario.variation
    random = Random(seed)  # Python keeps its `random()` the same in every version
    faster_m_s = (2 * random.random() - 1) * variation.speed_range_m_s
    turn_deg = (2 * random.random() - 1) * variation.bearing_range_deg

    def vary_wind(wind: Wind) -> Wind:
        speed_m_s = min(max(wind.speed_m_s + round(faster_m_s, 1), 0), MAX_WIND_M_S)
        return wind.replace(speed_m_s=round(speed_m_s, 9), bearing_deg=(wind.bearing_deg + round(turn_deg)) % 360)

    changes: dict[str, object] = {"seed": seed}
    if variation.speed_range_m_s or variation.bearing_range_deg:
        changes |= {"wind": vary_wind(scenario.wind), "wind_keys": [vary_wind(key) for key in scenario.wind_keys]}
    if zone := variation.zone and island.zone(variation.zone):
        template = detached(next(iter(scenario.ignitions), Ignition(x=0, z=0)))
        west, north = island.grid.origin
        positions = (_random_position(zone, random) for _ in range(variation.fires))
        changes["ignitions"] = [
            template.replace(x=west + east_m, z=north + south_m, to=None) for east_m, south_m in positions
        ]
    return scenario.replace(**changes)


def _random_position(zone: Zone, random: Random) -> tuple[float, float]:
    """Choose a position evenly over an area, or along a route's line. A mere sliver counts as its outline."""
    low, high = zone.outline.min(0), zone.outline.max(0)
    candidates = low + (high - low) * np.reshape([random.random() for _ in range(2 * _CANDIDATE_COUNT)], (-1, 2))
    inside = candidates[zone.contains(*candidates.T)] if zone.is_area else candidates[:0]
    on_line = zone.points_along(random.random() * zone.corner_distances_m[-1:])
    east_m, south_m = (inside if len(inside) else on_line)[0].tolist()
    return math.floor(10 * east_m) / 10, math.floor(10 * south_m) / 10
