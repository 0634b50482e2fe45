"""Removing any number of things at once."""

from dataclasses import replace

from pyrelago.world.core.errors import Warn, ignore_warning
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.edits.objects.dependants import warn_of_removal
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.terrain.surface import Terrain


def remove_items(
    world: World,
    items: ItemSet,
    *,
    ground: Terrain | None = None,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world without a set of things. `warn` is told of all that referred to them and stays."""
    island = world.island_with_id(items.island_id)
    items = items.with_members(island)
    if items.spots or items.guards or items.crowds:
        world = world.with_scenario(_without_scenario_items(world.scenario(items.scenario), items))
    placements = set(items.placement_names(island))
    names = {
        *placements,
        *items.markers,
        *items.lines,
        *items.zones,
        *(name for name in items.modifiers if name in island.paths.by_name),
    }
    before = world
    removed_markers = set(items.markers)
    island = replace(
        island,
        markers=tuple(marker for marker in island.markers if marker.name not in removed_markers),
        lines=tuple(line for line in island.lines if line.name not in items.lines),
        zones=tuple(zone for zone in island.zones if zone.name not in items.zones),
    )
    world = world.with_objects(island, island.objects.without(placements) if placements else island.objects)
    if removed := set(items.modifiers):
        now = world.island_with_id(island.id)
        kept = (modifier for modifier in now.stack.modifiers if modifier.name not in removed)
        world = world.with_island(now.with_stack(now.stack.with_modifiers(kept)))
    world = with_lines_on_ground(world, before.island_with_id(island.id), progress)
    return warn_of_removal(before, world, island, names, warn, ground)


def _without_scenario_items(scenario: Scenario, items: ItemSet) -> Scenario:
    spots = [spot for index, spot in enumerate(scenario.spots) if index not in items.spots]
    crowds = [crowd for index, crowd in enumerate(scenario.crowds) if index not in items.crowds]
    return scenario.without_guards(items.guards).with_spots(spots).replace(crowds=crowds)
