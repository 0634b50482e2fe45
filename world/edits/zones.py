"""Edits that add and remove zones, and that keep rules pointing at a place when it is renamed."""

from dataclasses import replace

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import put_named
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.rules import Rule
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.scenario.zones import Zone, check_zones


def put_zone(world: World, zone: Zone, *, island: str | None = None, replacing: str | None = None) -> World:
    """Return the world with a zone on an island, replacing the one with its name or the one named by `replacing`."""
    target = world.island(island)
    old = target.zone(replacing or zone.name)
    zones = put_named(target.zones, zone, replacing)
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
    """Return the world with its rules updated after a place of any kind on an island has been renamed.

    A rule stays as it is if another place on that island still has its name.
    """
    island = world.island_with_id(island.id)
    scenarios = tuple(
        _rename_place(scenario, island, old, new) if runs_on(world, scenario, island, old) else scenario
        for scenario in world.scenarios
    )
    return world if scenarios == world.scenarios else replace(world, scenarios=scenarios)


def runs_on(world: World, scenario: Scenario, island: Island, old_name: str) -> bool:
    """Return whether a scenario's runs are on an island: by the zone that they are lit in, or else its ignitions.

    `old_name` is that of a place which the island has, or has just had.
    """
    others = [other for other in world.islands if other.id != island.id]
    if zone := scenario.variation.zone:
        if zone != old_name and not island.zone(zone):
            return False
        if not any(other.zone(zone) for other in others):
            return True
    if scenario.ignitions:
        return any(island.grid.cell_at(ignition.x, ignition.z) for ignition in scenario.ignitions)
    return not any(_has_place(other, old_name) for other in others)


def _rename_place(scenario: Scenario, island: Island, old: str, new: str) -> Scenario:
    is_object = new in island.objects.indices and old not in island.objects.indices

    def renamed(rule: Rule) -> Rule:
        is_part = is_object and rule.place.rpartition("/")[0] == old  # as in `barn/roof`
        follows = (rule.place == old or is_part) and not _has_place(island, rule.place)
        return rule.replace(place=new + rule.place.removeprefix(old)) if follows else rule

    variation = scenario.variation
    if variation.zone == old and island.zone(new) and not island.zone(old):
        variation = variation.replace(zone=new)
    return scenario.model_copy(update={"rules": tuple(map(renamed, scenario.rules)), "variation": variation})


def _has_place(island: Island, name: str) -> bool:
    return (
        bool(island.zone(name) or island.marker(name) or island.line(name))
        or name in island.objects.by_name
        or name in island.paths.by_name
        or name in island.groups
    )
