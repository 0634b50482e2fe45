"""Edits that add, change and remove markers."""

from collections.abc import Iterable
from dataclasses import replace

from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.edits.objects.dependants import warn_of_removal
from pyrelago.world.edits.zones import with_place_renamed
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.item import with_unique_ids
from pyrelago.world.objects.markers import Marker, check_markers


def put_marker(world: World, marker: Marker, *, island: str | None = None, replacing: str | None = None) -> World:
    """Return the world with a marker on an island, replacing the one with its name or the one named by `replacing`."""
    target = world.island(island)
    old = target.marker(replacing or marker.name)
    if old is None:
        return with_markers(world, target, (*target.markers, marker))
    markers = (marker.replace(id=old.id) if other is old else other for other in target.markers)
    return with_place_renamed(with_markers(world, target, markers), target, old.name, marker.name)


def remove_marker(world: World, name: str, *, island: str | None = None, warn: Warn = ignore_warning) -> World:
    """Return the world without a marker. Rules that name it stay, and fail, and `warn` is told of them."""
    target = world.island(island)
    if target.marker(name) is None:
        raise InputError(f"There is no marker called {name!r} on {target.name!r}.")
    edited = with_markers(world, target, (marker for marker in target.markers if marker.name != name))
    return warn_of_removal(world, edited, target, {name}, warn)


def with_markers(world: World, island: Island, markers: Iterable[Marker]) -> World:
    """Return the world with all of an island's markers replaced and checked."""
    unique = with_unique_ids(markers)
    check_markers(unique, island.grid.extent_m)
    if unique == island.markers:
        return world
    return world.with_island(replace(island, markers=unique)).with_instances_following(island)
