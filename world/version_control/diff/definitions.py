"""What has changed in all that a world's islands share: materials, species, prefabs, scenarios and settings."""

from collections.abc import Iterable, Iterator, Mapping

from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.model.art import art_in_use
from pyrelago.world.model.species import all_species
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.vegetation.growth import Growth
from pyrelago.world.version_control.diff.change import ChangeAction, ChangeKind, WorldChange
from pyrelago.world.version_control.diff.fields import (
    FieldDifference,
    field_differences,
    fields_json,
    fields_text,
    value_differences,
)
from pyrelago.world.version_control.diff.items import ItemPair, pairs_by_id

_SETTINGS_TITLES = {
    "fire": "Fire settings",
    "presentation": "Presentation settings",
    "budgets": "Memory budgets",
    "game": "Game settings",
}


def definition_changes(old: World, new: World) -> Iterator[WorldChange]:
    """Yield the changes that are on no island. The order of a list is no change."""
    yield from _named_changes(ChangeKind.MATERIAL, pairs_by_id(old.palette, new.palette))
    yield from _species_changes(old, new)
    yield from _named_changes(ChangeKind.PREFAB, pairs_by_id(old.prefabs.entries, new.prefabs.entries))
    yield from _named_changes(ChangeKind.ASSEMBLY, pairs_by_id(old.assemblies, new.assemblies))
    yield from _art_changes(old, new)
    scenarios = pairs_by_id(map(_as_designed, old.scenarios), map(_as_designed, new.scenarios))
    yield from _named_changes(ChangeKind.SCENARIO, scenarios)
    for name, title in _SETTINGS_TITLES.items():
        fields = field_differences(getattr(old, name), getattr(new, name))
        yield from fields_change(ChangeKind.SETTINGS, title, name, fields)
    growth = with_new_material_names(old.growth, renamed_materials(old, new))
    if growth != new.growth:
        fields = list(value_differences("growth", "rules", growth, new.growth))
        yield from fields_change(ChangeKind.GROWTH, "Growth rules", "growth", fields)


def renamed_materials(old: World, new: World) -> dict[str, str]:
    """Return the new names of the materials that both worlds have, by their old names, where they differ."""
    names = {material.id: material.name for material in new.palette}
    return {one.name: names[one.id] for one in old.palette if names.get(one.id, one.name) != one.name}


def with_new_material_names(records: Iterable[Growth], renamed: Mapping[str, str]) -> tuple[Growth, ...]:
    """Return growth rules with their materials renamed, since following a rename is no change of theirs."""
    return tuple(one.replace(material=name) if (name := renamed.get(one.material or "")) else one for one in records)


def name_changes(kind: ChangeKind, old: str | None, new: str | None) -> Iterator[WorldChange]:
    """Yield the adding, removing or renaming of a thing, if there is any. Its name is None where it is not there."""
    noun = kind.capitalize()
    if old is None:
        yield WorldChange(kind, ChangeAction.ADDED, f"{noun} {new!r} added", {"name": new})
    elif new is None:
        yield WorldChange(kind, ChangeAction.REMOVED, f"{noun} {old!r} removed", {"name": old})
    elif old != new:
        details = {"name": new, "old_name": old}
        yield WorldChange(kind, ChangeAction.RENAMED, f"{noun} {old!r} renamed to {new!r}", details)


def fields_change(kind: ChangeKind, subject: str, name: str, fields: list[FieldDifference]) -> Iterator[WorldChange]:
    """Yield one change for the fields that differ, if any do."""
    if fields:
        text = f"{subject} changed: {fields_text(fields)}"
        yield WorldChange(kind, ChangeAction.CHANGED, text, {"name": name, "fields": fields_json(fields)})


def _named_changes(kind: ChangeKind, pairs: list[ItemPair]) -> Iterator[WorldChange]:
    for old, new in sorted(pairs, key=lambda pair: (pair[1] or pair[0]).name):
        yield from name_changes(kind, old and old.name, new and new.name)
        if old and new:
            fields = field_differences(old, new, ("name",))
            yield from fields_change(kind, f"{kind.capitalize()} {new.name!r}", new.name, fields)


def _art_changes(old: World, new: World) -> Iterator[WorldChange]:
    """Yield each file in use that has been saved over. One that comes or goes does so with the thing that uses it."""
    before = art_in_use(old)
    after = art_in_use(new)
    for path in sorted(before.keys() & after.keys()):
        if before[path].checksum != after[path].checksum:
            yield WorldChange(ChangeKind.ART, ChangeAction.CHANGED, f"art/{path} changed", {"name": path})


def _as_designed(scenario: Scenario) -> Scenario:
    """Return a scenario without the positions that its ignitions take from the objects that they are on."""
    ignitions = [one.replace(x=0, z=0, height_m=0) if one.on else one for one in scenario.ignitions]
    return scenario.replace(ignitions=ignitions)


def _species_changes(old: World, new: World) -> Iterator[WorldChange]:
    before = _species_in_use(old)
    after = _species_in_use(new)
    for id in sorted({*before, *after}):
        old_name, old_variants = before.get(id, (None, {}))
        new_name, new_variants = after.get(id, (None, {}))
        yield from name_changes(ChangeKind.SPECIES, old_name, new_name)
        if old_name and new_name:
            fields = _variant_differences(old_variants, new_variants)
            yield from fields_change(ChangeKind.SPECIES, f"Species {new_name!r}", new_name, fields)


def _species_in_use(world: World) -> dict[str, tuple[str, dict[str, Prototype]]]:
    """Return the name and the variants of each species that the world has its own copy of."""
    prototypes = world.prototypes
    return {
        id: (species.name, {prototypes[index].traits.id: prototypes[index] for index in species.prototype_indices})
        for id, species in all_species(prototypes).items()
        if species.prototype_indices
    }


def _variant_differences(old: dict[str, Prototype], new: dict[str, Prototype]) -> list[FieldDifference]:
    """An edit to a species is made to all its variants, so the first that differs in a field speaks for them."""
    fields: dict[str, FieldDifference] = {}
    for id in sorted(old.keys() & new.keys()):
        for field in field_differences(old[id].traits, new[id].traits, ("name",)):
            fields.setdefault(field.path, field)
    meshes = [{id: variant.mesh.checksum for id, variant in variants.items()} for variants in (old, new)]
    if meshes[0] != meshes[1]:
        fields["model"] = FieldDifference("model", meshes[0], meshes[1], "its model")
    return list(fields.values())
