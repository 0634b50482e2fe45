"""Editing and removing a world's species, prefabs and materials."""

from dataclasses import replace
from typing import Any

from pyrelago.world.assets.kit import frontier_kit
from pyrelago.world.assets.prefab import Part, Prefab
from pyrelago.world.assets.prototype import PrototypeTraits
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.core.record import resolve_id
from pyrelago.world.model.renumbering import with_plants_renumbered
from pyrelago.world.model.species import is_built_in, species_named, with_species
from pyrelago.world.model.world import World
from pyrelago.world.objects.placements import IslandObjects
from pyrelago.world.terrain.palette import material_index


def edit_species(
    world: World,
    species: str,
    *,
    name: str | None = None,
    height_m: float | None = None,
    combustibility: float | None = None,
) -> World:
    """The height is that of its first variant, and the others keep their proportion to it."""
    world, found = with_species(world, species)
    first = world.prototypes[found.prototype_indices[0]].traits
    limits = PrototypeTraits.quantities()["height_m"]
    if name is not None and is_built_in(found.id):
        raise InputError(f"{found.name} is built in, and keeps its name.")
    wanted = {"name": name, "height_m": height_m, "combustibility": combustibility}
    changes: dict[str, Any] = {field: value for field, value in wanted.items() if value is not None}
    scale = first.replace(**changes).height_m / first.height_m
    for old in (world.prototypes[number] for number in found.prototype_indices):
        own_m = min(max(round(old.traits.height_m * scale, 3), limits.low), limits.high)
        world = world.with_prototype(replace(old, traits=old.traits.replace(**changes | {"height_m": own_m})))
    return world


def remove_species(world: World, species: str, *, progress: Progress = no_progress) -> World:
    """Its plants go from every island, and its rules with them."""
    found = species_named(world, species)
    kept = [number for number in range(len(world.prototypes)) if number not in found.prototype_indices]
    places = {old: new for new, old in enumerate(kept)}
    numbers = [places.get(number) for number in range(len(world.prototypes))]
    return replace(
        world,
        islands=tuple(with_plants_renumbered(island, numbers, progress) for island in world.islands),
        prototypes=tuple(world.prototypes[number] for number in kept),
        growth=tuple(rule for rule in world.growth if rule.species != found.id),
    )


def prefab_named(world: World, name: str) -> Prefab:
    """The world's own, or else the kit's: by its id or its name, in any letter case."""
    offered = world.prefabs.with_missing(frontier_kit().entries)
    return offered[resolve_id("prefabs", name, {one.id: one.name for one in offered.entries}) or name]


def edit_prefab(
    world: World, prefab: str, *, part: str | None = None, name: str | None = None, **changes: Any
) -> World:
    """Rename it, or change how one of its parts burns; with no part named, all of them."""
    old = prefab_named(world, prefab)
    if strays := changes.keys() - {*Part.quantities(), "solid"}:
        raise InputError(f"A part has no {min(strays)!r} to edit. It has {', '.join(Part.quantities())} and solid.")
    if part not in (None, *(one.id for one in old.parts)):
        raise InputError(f"{old.name} has no part called {part!r}. It has {', '.join(one.id for one in old.parts)}.")
    parts = [one.replace(**changes) if part in (None, one.id) else one for one in old.parts]
    new = old.replace(parts=parts, name=old.name if name is None else name)
    return world if new == old else replace(world, prefabs=world.prefabs.with_prefab(new))


def remove_prefab(world: World, prefab: str) -> World:
    """Its copies go from every island."""
    id = prefab_named(world, prefab).id
    for island in world.islands:
        kept = tuple(one for one in island.objects.placements if one.prefab != id)
        if len(kept) < len(island.objects.placements):
            world = world.with_island(replace(island, objects=IslandObjects(kept)))
    return replace(world, prefabs=world.prefabs.without_prefab(id))


def remove_material(world: World, name: str, heir: str, *, progress: Progress = no_progress) -> World:
    """Its ground, its paths and its rules go to the heir."""
    return world.without_material(material_index(world.palette, name), material_index(world.palette, heir), progress)
