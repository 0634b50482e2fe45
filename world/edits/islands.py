"""Adding, renaming, moving and removing a world's islands."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.record import Coordinate, Name, Record, unused_id, unused_name
from pyrelago.world.model.island import Island
from pyrelago.world.model.renumbering import with_materials_renumbered, with_plants_renumbered
from pyrelago.world.model.species import is_built_in
from pyrelago.world.model.world import World
from pyrelago.world.objects.paths import CLEARED_PLANT
from pyrelago.world.objects.placements import IslandObjects
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.storage.compression import CompressedSource

_GAP_M = 200.0
Origin = tuple[float, float]


class _NameAndOrigin(Record):
    name: Name
    origin: tuple[Coordinate, Coordinate]


def add_island(
    world: World,
    source: World,
    *,
    name: str | None = None,
    origin: Origin | None = None,
    progress: Progress = no_progress,
) -> World:
    """The world with a copy of another's home island, and the materials, plants and prefabs of it that it lacks.

    With no origin, it lies to the east of the rest.
    """
    source = _rename_case_clashes(source, world)
    island = source.island()
    name = unused_name(island.name, (one.name for one in world.islands)) if name is None else name
    label = _check_name_and_origin(name, origin or free_origin(world))
    island = _with_origin(_with_copied_regions(island), label.origin)
    check_no_overlap(world, island.grid)
    for material in source.palette:
        world = world if any(one.name == material.name for one in world.palette) else world.with_material(material)
    names = [material.name for material in world.palette]
    island = with_materials_renumbered(island, [names.index(one.name) for one in source.palette], progress)
    world, island = _with_prefabs(*_with_prototypes(world, island, source, progress), source)
    id = unused_id(label.name, lambda id: any(one.id == id for one in world.islands))
    return replace(world, home=world.home_island.id).with_island(replace(island, id=id, name=label.name))


def rename_island(world: World, name: str, new_name: str) -> World:
    island = world.island(name)
    return world.with_island(replace(island, name=_check_name_and_origin(new_name, island.grid.origin).name))


def move_island(world: World, name: str, origin: Origin) -> World:
    """What the scenarios have on it moves with it."""
    island = world.island(name)
    moved = _with_origin(island, _check_name_and_origin(name, origin).origin)
    if moved.grid == island.grid:
        return world
    check_no_overlap(world, moved.grid, island.id)
    east, south = np.subtract(moved.grid.origin, island.grid.origin).tolist()
    scenarios = tuple(
        _move_scenario_contents(one, island.grid, lambda x, z: (x + east, z + south)) for one in world.scenarios
    )
    return replace(world, scenarios=scenarios).with_island(moved)


def remove_island(world: World, name: str) -> World:
    """What the scenarios have on it goes with it."""
    island = world.island(name)
    if not (rest := tuple(one for one in world.islands if one is not island)):
        raise InputError("A world needs an island. Add another one first.")
    scenarios = tuple(_move_scenario_contents(one, island.grid, None) for one in world.scenarios)
    return replace(world, islands=rest, scenarios=scenarios, home=rest[0].id if world.home == island.id else world.home)


def free_origin(world: World) -> Origin:
    """Just east of the easternmost island."""
    last = max((one.grid for one in world.islands), key=lambda grid: grid.origin[0] + grid.extent_m[0])
    return math.ceil((last.origin[0] + last.extent_m[0] + _GAP_M) / 100) * 100.0, last.origin[1]


def find_overlapping_island(world: World, grid: Grid, but_id: str | None = None) -> Island | None:
    def overlaps(other: Grid) -> bool:
        room = np.add(grid.extent_m, other.extent_m) + grid.spacing_m + other.spacing_m
        return bool((2 * abs(np.subtract(grid.centre, other.centre)) < room).all())

    return next((one for one in world.islands if one.id != but_id and overlaps(one.grid)), None)


def check_no_overlap(world: World, grid: Grid, but_id: str | None = None) -> None:
    if other := find_overlapping_island(world, grid, but_id):
        raise InputError(
            f"At ({grid.origin[0]:g}, {grid.origin[1]:g}) it would overlap {other.name!r}. Put it in open sea."
        )


def _rename_case_clashes(source: World, world: World) -> World:
    """The source, with a number after each new material whose name differs from another's only in letter case."""
    names = [material.name for material in world.palette]
    for material in source.palette:
        if material.name not in names:
            if material.name.casefold() in map(str.casefold, names):
                name = unused_name(material.name, [*names, *(one.name for one in source.palette)], str.casefold)
                source = source.with_material(material.replace(name=name), material.name)
            names.append(material.name)
    return source


def _with_prototypes(world: World, island: Island, source: World, progress: Progress) -> tuple[World, Island]:
    """An imported one whose id the world has for another gets a new id. Built-in species are taken to be alike."""
    holders = (
        *island.plants.chunks.values(),
        *(one for one in island.paths.covered.values() if one.dtype == CLEARED_PLANT),
    )
    used = {number for holder in holders for number in np.unique(holder.read()["prototype"]).tolist()}
    numbers: list[int | None] = [None] * len(source.prototypes)
    for number, one in enumerate(source.prototypes):
        if number in used:
            own = {other.traits.id: other for other in world.prototypes}
            id = one.traits.id
            twin = own.get(one.traits.id)
            if twin and not is_built_in(id) and (twin.traits, twin.mesh.checksum) != (one.traits, one.mesh.checksum):
                id = unused_id(id, own.__contains__)
            if id not in own:
                world = world.with_prototype(Prototype(one.traits.replace(id=id), one.mesh.copy()))
            numbers[number] = [other.traits.id for other in world.prototypes].index(id)
    return world, with_plants_renumbered(island, numbers, progress)


def _with_prefabs(world: World, island: Island, source: World) -> tuple[World, Island]:
    kit = world.prefabs
    ids = dict[str, str]()
    for prefab in (source.prefabs[id] for id in sorted({one.prefab for one in island.objects.placements})):
        ids[prefab.id] = (
            prefab.id if kit.by_id.get(prefab.id, prefab) == prefab else unused_id(prefab.id, kit.by_id.__contains__)
        )
        models = {checksum: source.prefabs.models[checksum].copy() for checksum in prefab.model_checksums} | dict(
            kit.models
        )
        kit = replace(kit, models=models).with_prefab(prefab.replace(id=ids[prefab.id]))
    objects = IslandObjects(tuple(one.replace(prefab=ids[one.prefab]) for one in island.objects.placements))
    return replace(world, prefabs=kit), replace(island, objects=objects)


def _check_name_and_origin(name: str, origin: Origin) -> _NameAndOrigin:
    try:
        return _NameAndOrigin.create(name=name, origin=origin)
    except InputError as error:
        raise InputError(str(error).replace("_Label", "The island's")) from error


def _with_origin(island: Island, origin: Origin) -> Island:
    grid = replace(island.grid, origin=origin)
    return replace(island, grid=grid, layers={name: replace(layer, grid=grid) for name, layer in island.layers.items()})


def _with_copied_regions(island: Island) -> Island:
    """A region knows of one file only, so two islands cannot share it."""
    return island.with_region_groups(
        {
            name: {key: CompressedSource.copy_region(region) for key, region in shelf.items()}
            for name, shelf in island.region_groups.items()
        }
    )


def _move_scenario_contents(scenario: Scenario, grid: Grid, move: Callable[[float, float], Origin] | None) -> Scenario:
    """With what it has on an island moved, or with no `move` left out."""
    if not move:
        scenario = scenario.without_guards(
            [at for at, one in enumerate(scenario.guards) if grid.cell_at(*one.route[0])]
        )
    spots = list[Any]()
    walkers = {"guards": list[Any](), "crowds": list[Any]()}
    view = scenario.view
    for spot in scenario.spots:
        if not grid.cell_at(spot.x, spot.z):
            spots.append(spot)
        elif move:
            spots.append(
                spot.replace(**dict(zip("xz", move(spot.x, spot.z), strict=True)), to=spot.to and move(*spot.to))
            )
    for name, kept in walkers.items():
        for one in getattr(scenario, name):
            if not grid.cell_at(*one.route[0]):
                kept.append(one)
            elif move:
                kept.append(one.replace(route=[move(*corner) for corner in one.route]))
    if view and grid.cell_at(*view.target[::2]):
        x, z = move(*view.target[::2]) if move else (0, 0)
        view = view.replace(target=(x, view.target[1], z)) if move else None
    return scenario.with_spots(spots).replace(**walkers, view=view)
