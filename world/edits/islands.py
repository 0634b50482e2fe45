"""Edits that add, rename, move and remove a world's islands."""

import math
import re
from dataclasses import replace

import numpy as np

from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.assets.sources.model import SourceModel
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.record import ID_PATTERN, Coordinate, Name, Record, unused_id, unused_name
from pyrelago.world.edits.objects.reuse.borrowing import borrow_assemblies, borrow_prefabs
from pyrelago.world.model.art import borrow_asset, borrow_stamp, borrow_texture
from pyrelago.world.model.island import Island
from pyrelago.world.model.renumbering import with_materials_renumbered, with_plants_renumbered
from pyrelago.world.model.species import is_built_in
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.kinds.stamp import Stamp
from pyrelago.world.modifiers.result import StackResult
from pyrelago.world.objects.assemblies.assembly import needed_assemblies
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.scenario.scenario import Crowd, Guard, Ignition, Scenario, Water
from pyrelago.world.storage.files.compression import CompressedSource
from pyrelago.world.terrain.palette import material_index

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
    id: str | None = None,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a copy of another world's home island, and the materials, plants and prefabs it needs.

    With no origin, the island lies to the east of the rest. With no id, that follows from the name.
    """
    source = _rename_case_clashes(source, world)
    island = source.island()
    if name is None:
        name = unused_name(island.name, (other.name for other in world.islands))
    checked = _check_name_and_origin(name, origin or free_origin(world))
    island = _with_origin(_with_copied_regions(island), checked.origin)
    check_no_overlap(world, island.grid)
    world, island = _copy_materials(world, island, source, progress)
    world, island = _copy_prototypes(world, island, source, progress)
    world, island = _copy_prefabs(world, island, source)
    world, island = _copy_stamp_images(world, island, source)
    if id is None:
        id = unused_id(checked.name, lambda id: world.find_island(id) is not None)
    elif world.find_island(id) or not re.fullmatch(ID_PATTERN, id):
        raise InputError(f"The id {id!r} must be unused, and have up to 40 small letters, digits and hyphens.")
    return replace(world, home=world.home_island.id).with_island(replace(island, id=id, name=checked.name))


def random_island_id(name: str) -> str:
    """Return an id that shows an island's name, and that nobody else will make. Two hyphens precede its random end."""
    return f"{unused_id(name, lambda id: False)}--{random_id()[:8]}"


def island_id_stem(id: str) -> str:
    """Return an island's id without any random end."""
    return re.sub("--[0-9a-f]{8}$", "", id)


def rename_island(world: World, name: str, new_name: str) -> World:
    """Return the world with an island renamed. Its id, and so its folder, stays the same."""
    island = world.island(name)
    return world.with_island(replace(island, name=_check_name_and_origin(new_name, island.grid.origin).name))


def move_island(world: World, name: str, origin: Origin) -> World:
    """Return the world with an island at a new origin. What the scenarios have on the island moves with it."""
    island = world.island(name)
    moved = _with_origin(island, _check_name_and_origin(name, origin).origin)
    if moved.grid == island.grid:
        return world
    check_no_overlap(world, moved.grid, island.id)
    east_m, south_m = np.subtract(moved.grid.origin, island.grid.origin).tolist()
    scenarios = tuple(_move_scenario_contents(scenario, island.grid, east_m, south_m) for scenario in world.scenarios)
    return replace(world, scenarios=scenarios).with_island(moved)


def remove_island(world: World, name: str) -> World:
    """Return the world without an island, or anything that the scenarios have on it."""
    island = world.island(name)
    others = tuple(other for other in world.islands if other is not island)
    if not others:
        raise InputError("A world needs an island. Add another one first.")
    scenarios = tuple(_remove_scenario_contents(scenario, island.grid) for scenario in world.scenarios)
    home = others[0].id if world.home == island.id else world.home
    return replace(world, islands=others, scenarios=scenarios, home=home)


def free_origin(world: World) -> Origin:
    """Return an origin for a new island, in open sea just east of the easternmost one."""
    easternmost = max((island.grid for island in world.islands), key=lambda grid: grid.origin[0] + grid.extent_m[0])
    return math.ceil((easternmost.origin[0] + easternmost.extent_m[0] + _GAP_M) / 100) * 100.0, easternmost.origin[1]


def find_overlapping_island(world: World, grid: Grid, ignored_id: str | None = None) -> Island | None:
    """Return an island that a grid would overlap, other than the one with `ignored_id`, or None."""

    def overlaps(other: Grid) -> bool:
        combined_size_m = np.add(grid.extent_m, other.extent_m) + grid.spacing_m + other.spacing_m
        return bool((2 * abs(np.subtract(grid.centre, other.centre)) < combined_size_m).all())

    return next((island for island in world.islands if island.id != ignored_id and overlaps(island.grid)), None)


def check_no_overlap(world: World, grid: Grid, ignored_id: str | None = None) -> None:
    """Raise `InputError` if a grid would overlap an island, other than the one with `ignored_id`."""
    if other := find_overlapping_island(world, grid, ignored_id):
        raise InputError(
            f"At ({grid.origin[0]:g}, {grid.origin[1]:g}) it would overlap {other.name!r}. Put it in open sea."
        )


def _rename_case_clashes(source: World, world: World) -> World:
    """Return the source with a number after each new material whose name differs from another's only in case."""
    names = [material.name for material in world.palette]
    for material in source.palette:
        if material.name not in names:
            if material.name.casefold() in map(str.casefold, names):
                name = unused_name(material.name, [*names, *(other.name for other in source.palette)], str.casefold)
                source = source.with_material(material.replace(name=name), material.name)
            names.append(material.name)
    return source


def _copy_materials(world: World, island: Island, source: World, progress: Progress) -> tuple[World, Island]:
    """Add the source's materials that the world lacks, and renumber the island to match."""
    existing = {material.name for material in world.palette}
    for material in source.palette:
        if material.name not in existing:
            world, texture = borrow_texture(world, material.texture, source.art)
            world = world.with_material(material.replace(texture=texture))
    new_indices = [material_index(world.palette, material.name) for material in source.palette]
    return world, with_materials_renumbered(island, new_indices, progress)


def _copy_prototypes(world: World, island: Island, source: World, progress: Progress) -> tuple[World, Island]:
    """Add the source's prototypes that the island uses and the world lacks, and renumber the island to match."""
    regions = island.base.plants.chunks.values()
    used = {index for region in regions for index in np.unique(region.read()["prototype"]).tolist()}
    new_indices: list[int | None] = [None] * len(source.prototypes)
    for index, prototype in enumerate(source.prototypes):
        if index in used:
            world, new_indices[index] = _copy_prototype(world, prototype)
    return world, with_plants_renumbered(island, new_indices, progress)


def _copy_prototype(world: World, prototype: Prototype) -> tuple[World, int]:
    """Return the world with a prototype, and that prototype's index.

    An imported prototype whose id the world has for a different one gets a new id. Built-in ones are taken to be alike.
    """
    by_id = {other.traits.id: other for other in world.prototypes}
    id = prototype.traits.id
    if id in by_id and not is_built_in(id):
        existing = by_id[id]
        if (existing.traits, existing.mesh.checksum) != (prototype.traits, prototype.mesh.checksum):
            id = unused_id(id, by_id.__contains__)
    if id in by_id:
        return world, list(by_id).index(id)
    model = prototype.mesh
    if isinstance(model, SourceModel):
        world, asset = borrow_asset(world, model.asset)
        model = SourceModel.of(asset)
    else:
        model = model.copy()
    return world.with_prototype(Prototype(prototype.traits.replace(id=id), model)), len(by_id)


def _copy_prefabs(world: World, island: Island, source: World) -> tuple[World, Island]:
    """Add the source's prefabs and assemblies that the island uses, and give it the ids that they have in the world."""
    assemblies = needed_assemblies(source.assemblies, (one.assembly for one in island.instances.values()))
    used = {one.prefab for one in island.objects.placements} | {line.prefab for line in island.lines}
    world, new_ids = borrow_prefabs(world, source.prefabs, used.union(*(one.prefab_ids for one in assemblies)))
    world, assembly_ids = borrow_assemblies(world, assemblies, new_ids)
    placements = tuple(placement.replace(prefab=new_ids[placement.prefab]) for placement in island.objects.placements)
    lines = tuple(line.replace(prefab=new_ids[line.prefab]) for line in island.lines)
    instances = {path: one.replace(assembly=assembly_ids[one.assembly]) for path, one in island.instances.items()}
    return world, replace(island, objects=IslandObjects(placements), lines=lines, instances=instances)


def _copy_stamp_images(world: World, island: Island, source: World) -> tuple[World, Island]:
    """Add the files that the island's stamps use, and give it the paths that they have in the world."""
    modifiers = list(island.stack.modifiers)
    for index, modifier in enumerate(modifiers):
        if isinstance(modifier, Stamp):
            world, modifiers[index] = borrow_stamp(world, modifier, source.art)
    return world, island.with_stack(island.stack.with_modifiers(modifiers))


def _check_name_and_origin(name: str, origin: Origin) -> _NameAndOrigin:
    try:
        return _NameAndOrigin.create(name=name, origin=origin)
    except InputError as error:
        raise InputError(str(error).replace(_NameAndOrigin.__name__, "The island's")) from error


def _with_origin(island: Island, origin: Origin) -> Island:
    return replace(island, base=island.base.on_grid(replace(island.grid, origin=origin)))


def _with_copied_regions(island: Island) -> Island:
    """Return the island with copies of its regions. A region knows of one file only, so islands cannot share it.

    Its result is worked out afresh, since the old one's regions read the source's files.
    """
    copy = island.with_region_groups(
        {
            name: {key: CompressedSource.copy_region(region) for key, region in group.items()}
            for name, group in island.region_groups.items()
        }
    )
    result = StackResult(copy.result.inputs)
    result.defers = island.result.defers
    return replace(copy, result=result)


def _move_scenario_contents(scenario: Scenario, grid: Grid, east_m: float, south_m: float) -> Scenario:
    """Return the scenario with its spots, guards, crowds and view moved, where they start on a grid."""

    def move(x: float, z: float) -> tuple[float, float]:
        return x + east_m, z + south_m

    def move_spot(spot: Ignition | Water) -> Ignition | Water:
        if not grid.cell_at(spot.x, spot.z):
            return spot
        x, z = move(spot.x, spot.z)
        return spot.replace(x=x, z=z, to=spot.to and move(*spot.to))

    def move_route(walker: Guard | Crowd) -> Guard | Crowd:
        if not grid.cell_at(*walker.route[0]):
            return walker
        return walker.replace(route=[move(*corner) for corner in walker.route])

    view = scenario.view
    if view and grid.cell_at(*view.target[::2]):
        x, y, z = view.target
        view = view.replace(target=(x + east_m, y, z + south_m))
    return scenario.with_spots([move_spot(spot) for spot in scenario.spots]).replace(
        guards=[move_route(guard) for guard in scenario.guards],
        crowds=[move_route(crowd) for crowd in scenario.crowds],
        view=view,
    )


def _remove_scenario_contents(scenario: Scenario, grid: Grid) -> Scenario:
    """Return the scenario without the spots, guards, crowds and view that start on a grid."""
    guards = [index for index, guard in enumerate(scenario.guards) if grid.cell_at(*guard.route[0])]
    spots = [spot for spot in scenario.spots if not grid.cell_at(spot.x, spot.z)]
    crowds = [crowd for crowd in scenario.crowds if not grid.cell_at(*crowd.route[0])]
    view = scenario.view
    if view and grid.cell_at(*view.target[::2]):
        view = None
    return scenario.without_guards(guards).with_spots(spots).replace(crowds=crowds, view=view)
