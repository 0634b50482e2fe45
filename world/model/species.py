"""The kinds of plant that a designer chooses from: the world's own prototypes, and the built-in species."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pyrelago.world.assets.prototype import Prototype, PrototypeTraits
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import resolve_id
from pyrelago.world.model.world import World
from pyrelago.world.vegetation.built_in_species import BUILT_IN_SPECIES, build_variants


class Species(NamedTuple):
    """A built-in one has several variants. An imported plant is a species by itself."""

    id: str
    name: str
    prototype_indices: tuple[int, ...]
    """Its places among the world's prototypes; none until the world has used it."""


def species_id_of(prototype_id: str) -> str:
    stem, _, number = prototype_id.rpartition("-")
    return stem if stem in BUILT_IN_SPECIES and number.isdigit() else prototype_id


def is_built_in(prototype_id: str) -> bool:
    return species_id_of(prototype_id) in BUILT_IN_SPECIES


def all_species(prototypes: tuple[Prototype, ...]) -> dict[str, Species]:
    """By id. The imported ones come first."""
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, prototype in enumerate(prototypes):
        numbers[species_id_of(prototype.traits.id)].append(number)
    names = {id: prototypes[found[0]].traits.name for id, found in numbers.items() if id not in BUILT_IN_SPECIES}
    names |= {id: id.replace("-", " ").capitalize() for id in BUILT_IN_SPECIES}
    return {id: Species(id, name, tuple(numbers[id])) for id, name in names.items()}


def species_named(world: World, name: str) -> Species:
    """By its id or its name, in any letter case."""
    offered = all_species(world.prototypes)
    id = resolve_id("plants", name, {one.id: one.name for one in offered.values()})
    if id is None:
        raise InputError(f"There is no plant called {name!r}. There is {', '.join(offered)}.")
    return offered[id]


def prototypes_of(world: World, species: Species) -> tuple[Prototype, ...]:
    return tuple(world.prototypes[number] for number in species.prototype_indices) or _copy_built_in(species.id)


def traits_of(world: World, species: Species) -> PrototypeTraits:
    """Those of its first variant."""
    return (
        world.prototypes[species.prototype_indices[0]]
        if species.prototype_indices
        else _built_in_variants(species.id)[0]
    ).traits


def with_species(world: World, name: str) -> tuple[World, Species]:
    """A world takes its own copy of a built-in species when it first uses it."""
    if not (species := species_named(world, name)).prototype_indices:
        world = replace(world, prototypes=(*world.prototypes, *prototypes_of(world, species)))
    return world, species_named(world, species.id)


def _copy_built_in(id: str) -> tuple[Prototype, ...]:
    """Saving points a mesh at its file, so each world needs meshes of its own."""
    return tuple(replace(one, mesh=one.mesh.copy()) for one in _built_in_variants(id))


@cache
def _built_in_variants(id: str) -> list[Prototype]:
    return build_variants(id, seed=0)
