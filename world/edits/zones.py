"""Edits that add and remove zones, and that keep rules pointing at a place when it is renamed."""

from dataclasses import replace

from pyrelago.world.core.errors import InputError
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.zones import Zone, check_zones


def put_zone(world: World, zone: Zone, *, island: str | None = None, replacing: str | None = None) -> World:
    """Return the world with a zone on an island, replacing the one with its name or the one named by `replacing`."""
    target = world.island(island)
    old = target.zone(replacing or zone.name)
    zones = tuple(zone if other is old else other for other in target.zones) if old else (*target.zones, zone)
    check_zones(zones, target.grid.extent_m)
    if zones == target.zones:
        return world
    world = world.with_island(replace(target, zones=zones))
    return with_place_renamed(world, target, old.name, zone.name) if old else world


def remove_zone(world: World, name: str, *, island: str | None = None) -> World:
    """Return the world without a zone. Rules that name the zone stay, and fail."""
    target = world.island(island)
    if target.zone(name) is None:
        raise InputError(f"There is no zone called {name!r} on {target.name!r}.")
    return world.with_island(replace(target, zones=tuple(zone for zone in target.zones if zone.name != name)))


def with_place_renamed(world: World, island: Island, old: str, new: str) -> World:
    """Return the world with its rules updated after a zone, path or object of an island has been renamed.

    Nothing changes if another place on that island still has the old name.
    """
    island = world.island_with_id(island.id)
    if _has_place(island, old):
        return world
    others = [other for other in world.islands if other is not island]
    scenarios = tuple(
        _rename_place(scenario, old, new) if _runs_on(scenario, island, others, old) else scenario
        for scenario in world.scenarios
    )
    return replace(world, scenarios=scenarios)


def _runs_on(scenario: Scenario, island: Island, others: list[Island], old_name: str) -> bool:
    """Return whether a scenario's runs are on this island: by the zone that they are lit in, or else its ignitions."""
    if zone := scenario.variation.zone:
        if zone != old_name and not island.zone(zone):
            return False
        if not any(other.zone(zone) for other in others):
            return True
    if scenario.ignitions:
        return any(island.grid.cell_at(ignition.x, ignition.z) for ignition in scenario.ignitions)
    return not any(_has_place(other, old_name) for other in others)


def _rename_place(scenario: Scenario, old: str, new: str) -> Scenario:
    def rename(name: str) -> str:
        owner = name.rpartition("/")[0]  # a part is named after its placement, as in `barn/roof`
        return new + name.removeprefix(old) if old in (name, owner) else name

    zone = scenario.variation.zone
    return scenario.replace(
        rules=[rule.replace(place=rename(rule.place)) for rule in scenario.rules],
        variation=scenario.variation.replace(zone=zone and rename(zone)),
    )


def _has_place(island: Island, name: str) -> bool:
    return (
        bool(island.zone(name) or island.marker(name) or island.line(name))
        or name in island.objects.by_name
        or name in island.paths.by_name
    )
