"""The scenario that one run burns. It follows from the run's seed alone, so a seed is all that need be kept."""

import math
from random import Random

import numpy as np

from pyrelago.fire.islands import islands_alight
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.limits import MAX_WIND_M_S
from pyrelago.world.model import World
from pyrelago.world.scenario import Ignition, Scenario, Wind
from pyrelago.world.zones import Zone

_TRIES = 512


def seed_of_run(scenario: Scenario, number: int) -> int:
    return (scenario.seed + number) % 2**32


def islands_at_risk(world: World, scenario: Scenario) -> list[Island]:
    """Those that its runs are lit on."""
    alight, name = islands_alight(world, scenario), scenario.variation.zone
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
    return islands, traits, world.kit, world.palette, world.fire, scenario.name, fire_of(scenario)


def fire_of(scenario: Scenario) -> dict[str, object]:
    """Those of its fields that bear on what burns."""
    return {name: value for name, value in scenario if name not in ("name", "view", "guards", "crowds", "rules")}


def run_of(world: World, scenario: Scenario, seed: int) -> Scenario:
    return variant(scenario, next(iter(islands_at_risk(world, scenario)), world.home_island), seed)


def variant(scenario: Scenario, island: Island, seed: int) -> Scenario:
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
        first, (west, north) = next(iter(scenario.ignitions), Ignition(x=0, z=0)), island.grid.origin
        places = (_place_in(zone, random) for _ in range(variation.fires))
        changes["ignitions"] = [
            first.replace(x=west + east_m, z=north + south_m, to=None) for east_m, south_m in places
        ]
    return scenario.replace(**changes)


def _place_in(zone: Zone, random: Random) -> tuple[float, float]:
    """Evenly over an area, or along a route's line. An area that is a mere sliver counts as its outline."""
    low, high = zone.outline.min(0), zone.outline.max(0)
    tries = low + (high - low) * np.reshape([random.random() for _ in range(2 * _TRIES)], (-1, 2))
    inside = tries[zone.holds(*tries.T)] if zone.is_area else tries[:0]
    east_m, south_m = [*inside[:1], *zone.along(random.random() * zone.reached_m[-1:])][0].tolist()
    return math.floor(10 * east_m) / 10, math.floor(10 * south_m) / 10
