"""Species: the kinds of plant that a designer chooses from, whether imported or built in."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pyrelago.world.assets.prototype import Prototype, PrototypeTraits
from pyrelago.world.assets.sources.model import files_of
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import resolve_id
from pyrelago.world.model.world import World
from pyrelago.world.vegetation.built_in_species import BUILT_IN_SPECIES, build_variants


class Species(NamedTuple):
    """A kind of plant that a designer can choose.

    A built-in species has several variants, and an imported one has one.
    """

    id: str
    name: str
    prototype_indices: tuple[int, ...]
    """The indices of its variants among the world's prototypes; empty until the world has used the species."""


def species_id_of(prototype_id: str) -> str:
    """Return the id of the species that a prototype is a variant of, such as `oak` for `oak-3`."""
    stem, _, number = prototype_id.rpartition("-")
    return stem if stem in BUILT_IN_SPECIES and number.isdigit() else prototype_id


def is_built_in(prototype_id: str) -> bool:
    """Return whether a prototype or species id belongs to a built-in species."""
    return species_id_of(prototype_id) in BUILT_IN_SPECIES


def all_species(prototypes: tuple[Prototype, ...]) -> dict[str, Species]:
    """Return the species that a world with these prototypes offers, by id. The imported ones come first."""
    indices: dict[str, list[int]] = defaultdict(list)
    for index, prototype in enumerate(prototypes):
        indices[species_id_of(prototype.traits.id)].append(index)
    names = {id: prototypes[found[0]].traits.name for id, found in indices.items() if id not in BUILT_IN_SPECIES}
    names |= {id: id.replace("-", " ").capitalize() for id in BUILT_IN_SPECIES}
    return {id: Species(id, name, tuple(indices[id])) for id, name in names.items()}


def species_named(world: World, name: str) -> Species:
    """Return the species with this id or name, in any letter case, or raise `InputError`."""
    offered = all_species(world.prototypes)
    id = resolve_id("plants", name, {species.id: species.name for species in offered.values()})
    if id is None:
        raise InputError(f"There is no plant called {name!r}. There is {', '.join(offered)}.")
    return offered[id]


def prototypes_of(world: World, species: Species) -> tuple[Prototype, ...]:
    """Return a species' variants: the world's own, or new copies if the world has not used it yet."""
    return tuple(world.prototypes[index] for index in species.prototype_indices) or _copy_built_in(species.id)


def traits_of(world: World, species: Species) -> PrototypeTraits:
    """Return the traits of a species' first variant."""
    if species.prototype_indices:
        return world.prototypes[species.prototype_indices[0]].traits
    return _built_in_variants(species.id)[0].traits


def combustibility_of(world: World, species: Species) -> float:
    """Return how readily a species burns. Unlike `traits_of`, this builds no meshes."""
    if species.prototype_indices:
        return traits_of(world, species).combustibility
    return BUILT_IN_SPECIES[species.id].combustibility


def with_species(world: World, name: str) -> tuple[World, Species]:
    """Return the world with its own copy of a built-in species, if it lacked one, and that species."""
    species = species_named(world, name)
    if not species.prototype_indices:
        world = replace(world, prototypes=(*world.prototypes, *prototypes_of(world, species)))
    return world, species_named(world, species.id)


def _copy_built_in(id: str) -> tuple[Prototype, ...]:
    """Return copies of a built-in species' variants. Saving points a mesh at its file, so each world needs its own."""
    return tuple(replace(one, mesh=files_of(one.mesh)[0].copy()) for one in _built_in_variants(id))


@cache
def _built_in_variants(id: str) -> list[Prototype]:
    return build_variants(id, seed=0)
