"""The scenario that one run burns. It follows from the run's seed alone, so a seed is all that need be kept."""

import math
from random import Random

import numpy as np

from pyrelago.fire.solver.islands import lit_islands
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Ignition, Scenario, Wind
from pyrelago.world.scenario.zones import Zone

_TRIES = 512


def seed_of_run(scenario: Scenario, number: int) -> int:
    return (scenario.seed + number) % 2**32


def islands_at_risk(world: World, scenario: Scenario) -> list[Island]:
    """Those that its runs are lit on."""
    alight = lit_islands(world, scenario)
    name = scenario.variation.zone
    if name is None:
        return alight
    homes = [island for island in alight if island.zone(name)] or [one for one in world.islands if one.zone(name)]
    if len(homes) > 1:
        names = " and ".join(repr(island.name) for island in homes)
        raise InputError(
            f"The runs of {scenario.name!r} are to be lit in {name!r}, which {names:.200} each have. "
            "Rename all but one."
        )
    if homes:
        return homes
    zones = ", ".join(repr(zone.name) for island in world.islands for zone in island.zones)
    remedy = f"Choose one of {zones:.200}, or draw it" if zones else "Draw it"
    raise InputError(f"The runs of {scenario.name!r} are to be lit in {name!r}, and there is no such zone. {remedy}.")


def risk_inputs(world: World, scenario: Scenario) -> object:
    """Differs whenever its runs may."""
    try:
        islands = islands_at_risk(world, scenario)
    except InputError as error:
        return str(error)
    traits = [one.traits for one in world.prototypes]
    return islands, traits, world.prefabs, world.palette, world.fire, scenario.name, fire_fields(scenario)


def fire_fields(scenario: Scenario) -> dict[str, object]:
    """Those of its fields that bear on what burns."""
    return {name: value for name, value in scenario if name not in ("name", "view", "guards", "crowds", "rules")}


def scenario_for_seed(world: World, scenario: Scenario, seed: int) -> Scenario:
    return vary_scenario(scenario, next(iter(islands_at_risk(world, scenario)), world.home_island), seed)


def vary_scenario(scenario: Scenario, island: Island, seed: int) -> Scenario:
    """The wind is shifted and turned as a whole, keys and all. Its numbers are round, so that they can be typed."""
    variation, random = scenario.variation, Random(seed)  # Python keeps its `random()` the same in every version
    faster_m_s, turn_deg = (
        (2 * random.random() - 1) * most for most in (variation.speed_range_m_s, variation.bearing_range_deg)
    )

    def varied(wind: Wind) -> Wind:
        speed_m_s = min(max(wind.speed_m_s + round(faster_m_s, 1), 0), MAX_WIND_M_S)
        return wind.replace(speed_m_s=round(speed_m_s, 9), bearing_deg=(wind.bearing_deg + round(turn_deg)) % 360)

    changes: dict[str, object] = {"seed": seed}
    if variation.speed_range_m_s or variation.bearing_range_deg:
        changes |= {"wind": varied(scenario.wind), "wind_keys": [varied(key) for key in scenario.wind_keys]}
    if zone := variation.zone and island.zone(variation.zone):
        first = next(iter(scenario.ignitions), Ignition(x=0, z=0))
        (west, north) = island.grid.origin
        places = (_random_position(zone, random) for _ in range(variation.fires))
        changes["ignitions"] = [
            first.replace(x=west + east_m, z=north + south_m, to=None) for east_m, south_m in places
        ]
    return scenario.replace(**changes)


def _random_position(zone: Zone, random: Random) -> tuple[float, float]:
    """Evenly over an area, or along a route's line. An area that is a mere sliver counts as its outline."""
    low, high = zone.outline.min(0), zone.outline.max(0)
    tries = low + (high - low) * np.reshape([random.random() for _ in range(2 * _TRIES)], (-1, 2))
    inside = tries[zone.contains(*tries.T)] if zone.is_area else tries[:0]
    east_m, south_m = [*inside[:1], *zone.points_along(random.random() * zone.corner_distances_m[-1:])][0].tolist()
    return math.floor(10 * east_m) / 10, math.floor(10 * south_m) / 10
