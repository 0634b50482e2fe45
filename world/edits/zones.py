"""Adding and removing zones, and keeping rules with a place that is renamed."""

from dataclasses import replace

from pyrelago.world.core.errors import InputError
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.zones import Zone, check_zones


def put_zone(world: World, zone: Zone, *, island: str | None = None, replacing: str | None = None) -> World:
    """The world with a zone on an island. It takes the place of the one with its name, or of the one that is named."""
    target = world.island(island)
    old = target.zone(replacing or zone.name)
    zones = tuple(zone if one is old else one for one in target.zones) if old else (*target.zones, zone)
    check_zones(zones, target.grid.extent_m)
    if zones == target.zones:
        return world
    world = world.with_island(replace(target, zones=zones))
    return with_place_renamed(world, target, old.name, zone.name) if old else world


def remove_zone(world: World, name: str, *, island: str | None = None) -> World:
    """Rules that name it stay, and fail."""
    target = world.island(island)
    if target.zone(name) is None:
        raise InputError(f"There is no zone called {name!r} on {target.name!r}.")
    return world.with_island(replace(target, zones=tuple(zone for zone in target.zones if zone.name != name)))


def with_place_renamed(world: World, island: Island, old: str, new: str) -> World:
    """With the rules that named a zone, path or object of this island naming it again, unless the name lives on."""
    if _has_place(island := world.island_with_id(island.id), old):
        return world

    def means_this_island(scenario: Scenario) -> bool:
        """As its runs do: by the zone that they are lit in, or else by its ignitions."""
        others = [one for one in world.islands if one is not island]
        zone = scenario.variation.zone
        lit = any(island.grid.cell_at(one.x, one.z) for one in scenario.ignitions)
        if zone and not (zone == old or island.zone(zone)):
            return False
        if zone and not any(one.zone(zone) for one in others):
            return True
        return lit if scenario.ignitions else not any(_has_place(one, old) for one in others)

    def renamed(name: str) -> str:
        return new + name.removeprefix(old) if old in (name, name.rpartition("/")[0]) else name

    def followed(scenario: Scenario) -> Scenario:
        if not means_this_island(scenario):
            return scenario
        zone = scenario.variation.zone
        return scenario.replace(
            rules=[rule.replace(place=renamed(rule.place)) for rule in scenario.rules],
            variation=scenario.variation.replace(zone=zone and renamed(zone)),
        )

    return replace(world, scenarios=tuple(map(followed, world.scenarios)))


def _has_place(island: Island, name: str) -> bool:
    return bool(island.zone(name)) or name in island.objects.by_name or name in island.paths.by_name
