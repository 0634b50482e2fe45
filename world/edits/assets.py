"""Edits that change or remove a world's species, prefabs and materials."""

from collections.abc import Sequence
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
from pyrelago.world.objects.assemblies.assembly import assemblies_without_prefab
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.terrain.palette import material_index


def edit_species(
    world: World,
    species: str,
    *,
    name: str | None = None,
    height_m: float | None = None,
    combustibility: float | None = None,
    tags: Sequence[str] | None = None,
) -> World:
    """Return the world with a species' name, height, combustibility or tags changed.

    The height is that of the first variant, and the others keep their proportion to it.
    """
    world, found = with_species(world, species)
    first = world.prototypes[found.prototype_indices[0]].traits
    limits = PrototypeTraits.quantities()["height_m"]
    if name is not None and is_built_in(found.id):
        raise InputError(f"{found.name} is built in, and keeps its name.")
    given = {"name": name, "height_m": height_m, "combustibility": combustibility, "tags": tags}
    changes: dict[str, Any] = {field: value for field, value in given.items() if value is not None}
    scale = first.replace(**changes).height_m / first.height_m
    for old in (world.prototypes[index] for index in found.prototype_indices):
        variant_height_m = min(max(round(old.traits.height_m * scale, 3), limits.low), limits.high)
        world = world.with_prototype(
            replace(old, traits=old.traits.replace(**changes | {"height_m": variant_height_m}))
        )
    return world


def remove_species(world: World, species: str, *, progress: Progress = no_progress) -> World:
    """Return the world without a species, its plants on any island, or its growth rules."""
    found = species_named(world, species)
    kept = [index for index in range(len(world.prototypes)) if index not in found.prototype_indices]
    old_to_new = {old: new for new, old in enumerate(kept)}
    new_indices = [old_to_new.get(index) for index in range(len(world.prototypes))]
    return replace(
        world,
        islands=tuple(with_plants_renumbered(island, new_indices, progress) for island in world.islands),
        prototypes=tuple(world.prototypes[index] for index in kept),
        growth=tuple(rule for rule in world.growth if rule.species != found.id),
    )


def prefab_named(world: World, name: str) -> Prefab:
    """Return the world's prefab with this id or name, in any letter case, or else the built-in kit's."""
    if name in world.prefabs.by_id:
        return world.prefabs[name]
    library = world.prefabs.with_missing(frontier_kit().entries)
    return library[resolve_id("prefabs", name, {prefab.id: prefab.name for prefab in library.entries}) or name]


def edit_prefab(
    world: World,
    prefab: str,
    *,
    part: str | None = None,
    name: str | None = None,
    tags: Sequence[str] | None = None,
    **changes: Any,
) -> World:
    """Return the world with a prefab renamed or tagged, or with a change to how one part burns, or else all do."""
    old = prefab_named(world, prefab)
    if unknown := changes.keys() - {*Part.quantities(), "solid"}:
        raise InputError(f"A part has no {min(unknown)!r} to edit. It has {', '.join(Part.quantities())} and solid.")
    part_ids = [old_part.id for old_part in old.parts]
    if part is not None and part not in part_ids:
        raise InputError(f"{old.name} has no part called {part!r}. It has {', '.join(part_ids)}.")
    parts = [old_part.replace(**changes) if part in (None, old_part.id) else old_part for old_part in old.parts]
    new = old.replace(parts=parts, name=old.name if name is None else name, tags=old.tags if tags is None else tags)
    return world if new == old else replace(world, prefabs=world.prefabs.with_prefab(new))


def remove_prefab(world: World, prefab: str) -> World:
    """Return the world without a prefab, or its placements on any island or in any assembly."""
    id = prefab_named(world, prefab).id
    for index in range(len(world.islands)):
        island = world.islands[index]  # its instances may have followed those of an earlier island
        kept = tuple(placement for placement in island.objects.placements if placement.prefab != id)
        lines = tuple(line for line in island.lines if line.prefab != id)
        if len(kept) < island.objects.count or lines != island.lines:
            world = world.with_objects(replace(island, lines=lines), IslandObjects(kept))
    assemblies = assemblies_without_prefab(world.assemblies, id)
    return replace(world, prefabs=world.prefabs.without_prefab(id), assemblies=assemblies)


def remove_material(world: World, name: str, heir: str, *, progress: Progress = no_progress) -> World:
    """Return the world without a material. Its ground, paths and growth rules take the material `heir`."""
    return world.without_material(material_index(world.palette, name), material_index(world.palette, heir), progress)
