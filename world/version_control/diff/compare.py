"""Comparing two versions of a world, island by island."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import FLAMMABILITY, WIND
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.species import all_species
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.tiles import tiling_of
from pyrelago.world.version_control.diff import definitions, ground, items, modifiers
from pyrelago.world.version_control.diff.change import ChangeAction, ChangeKind, ChangeShape, WorldChange
from pyrelago.world.version_control.diff.fields import FieldDifference, value_differences
from pyrelago.world.version_control.diff.plants import plant_changes
from pyrelago.world.version_control.diff.regions import SharedNumbering
from pyrelago.world.version_control.diff.wording import length_text, place_text

DiffCache = dict[object, tuple[object, list[WorldChange]]]
"""The inputs and the changes of each part of each island, as they were last compared."""
_Part = tuple[Callable[..., Iterable[WorldChange]], tuple[Any, ...]]
"""A function that compares one part of an island, and all its arguments but the progress."""


def compare_worlds(
    old: World, new: World, progress: Progress = no_progress, cache: DiffCache | None = None
) -> list[WorldChange]:
    """Return what has changed from one version of a world to another: on each island, and then in what they share.

    With the `cache` of an earlier call, only the parts that have been edited since are compared again.
    """
    cache = {} if cache is None else cache
    changes: list[WorldChange] = []
    for island in new.islands:
        before = old.find_island(island.id)
        found = list(_whole_island_changes(before, island))
        for compare, inputs in _parts(old, new, before, island) if before else ():
            key = island.id, compare, inputs[0] if isinstance(inputs[0], str) else None
            entry = cache.get(key)
            if entry is None or entry[0] != inputs:
                entry = cache[key] = inputs, list(compare(*inputs, progress))
            found += entry[1]
        changes += _on_island(island, found)
    for island in old.islands:
        if not new.find_island(island.id):
            changes += _on_island(island, _whole_island_changes(island, None))
    return [*changes, *_home_changes(old, new), *definitions.definition_changes(old, new)]


def material_numbering(old: World, new: World) -> SharedNumbering:
    """Return the numbering that two worlds' materials share."""
    old_ids, new_ids = (tuple(material.id for material in world.palette) for world in (old, new))
    return SharedNumbering(old_ids, new_ids, {material.id: material.name for material in (*old.palette, *new.palette)})


def prototype_numbering(old: World, new: World) -> SharedNumbering:
    """Return the numbering that two worlds' prototypes share. Each has the name of its species."""
    old_ids, new_ids = (tuple(prototype.traits.id for prototype in world.prototypes) for world in (old, new))
    names = {
        world.prototypes[index].traits.id: species.name
        for world in (old, new)
        for species in all_species(world.prototypes).values()
        for index in species.prototype_indices
    }
    return SharedNumbering(old_ids, new_ids, names)


def _parts(old_world: World, new_world: World, old: Island, new: Island) -> Iterator[_Part]:
    """Yield the comparisons of an island's parts. Its result is left out, since it follows from the rest."""
    grid = new.grid
    if _has_same_samples(old.grid, grid):
        materials = material_numbering(old_world, new_world)
        yield ground.height_changes, (old.base.height, new.base.height)
        yield ground.paint_changes, (old.base.material, new.base.material, materials)
        yield ground.flammability_changes, (old.base.layer(FLAMMABILITY), new.base.layer(FLAMMABILITY))
        yield ground.wind_changes, (old.base.layer(WIND), new.base.layer(WIND))
    yield plant_changes, (old.base.plants, new.base.plants, grid, prototype_numbering(old_world, new_world))
    if old.stack is not new.stack:
        yield modifiers.modifier_changes, (old, new, definitions.renamed_materials(old_world, new_world))
    local = tiling_of(grid).grid  # on which a raster stays the same object
    for modifier in new.stack.modifiers if _has_same_samples(old.grid, grid) else ():
        if modifier.raster_kinds:
            rasters = (
                tuple(one.stack.raster(modifier, kind, local) for kind in modifier.raster_kinds) for one in (old, new)
            )
            yield modifiers.raster_changes, (modifier.name, type(modifier), *rasters, grid, materials)
    yield items.object_changes, (old.objects, new.objects, old.lines, new.lines, grid)
    for kind, pairs in (
        (ChangeKind.MARKER, items.pairs_by_id(old.markers, new.markers)),
        (ChangeKind.ZONE, items.pairs_by_id(old.zones, new.zones)),
        (ChangeKind.INSTANCE, items.pairs_by_id(old.instances.values(), new.instances.values())),
    ):
        yield items.item_changes, (kind, pairs, grid)


def _has_same_samples(old: Grid, new: Grid) -> bool:
    return (old.shape, old.spacing_m) == (new.shape, new.spacing_m)


def _whole_island_changes(old: Island | None, new: Island | None) -> Iterator[WorldChange]:
    kind = ChangeKind.ISLAND
    yield from definitions.name_changes(kind, old.name if old else None, new.name if new else None)
    if not (old and new):
        return
    subject = f"Island {new.name!r}"
    if old.grid.origin != new.grid.origin:
        distance_m = float(np.hypot(*np.subtract(new.grid.origin, old.grid.origin)))
        text = f"{subject} moved by {length_text(distance_m)}, to {place_text(new.grid.origin)}"
        yield WorldChange(kind, ChangeAction.MOVED, text, {"name": new.name, "distance_m": round(distance_m, 3)})
    if not _has_same_samples(old.grid, new.grid):
        text = f"{subject} resized from {old.grid} to {new.grid}, so its ground is not compared"
        details = {"name": new.name, "rows": new.grid.rows, "columns": new.grid.columns, "spacing": new.grid.spacing_m}
        yield WorldChange(kind, ChangeAction.RESIZED, text, details)
    sources = {"georeference": (old.georeference, new.georeference), "crop": (old.crop, new.crop)}
    if changed := {name: pair for name, pair in sources.items() if pair[0] != pair[1]}:
        fields = [field for name, pair in changed.items() for field in value_differences(name, name, *pair)]
        yield from definitions.fields_change(kind, subject, new.name, fields)


def _on_island(island: Island, changes: Iterable[WorldChange]) -> Iterator[WorldChange]:
    """Yield changes with their island. One that is to the whole island is at its middle, and outlined by its edge."""
    edge = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * island.grid.extent_m
    for change in changes:
        if change.kind is ChangeKind.ISLAND:
            change = replace(change, place=island.grid.centre, shape=ChangeShape((edge,)))
        yield replace(change, island_id=island.id, island=island.name)


def _home_changes(old: World, new: World) -> Iterator[WorldChange]:
    before = old.home_island
    after = new.home_island
    if (old.home or new.home) and before.id != after.id:
        field = FieldDifference("home", before.name, after.name, f"from {before.name!r} to {after.name!r}")
        yield from definitions.fields_change(ChangeKind.SETTINGS, "Home island", "home", [field])
