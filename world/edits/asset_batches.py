"""Edits to many species and prefabs at once: what they burn like, their tags, and removing them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from pyrelago.world.assets.burn_presets import BurnPreset
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.edits.assets import edit_prefab, edit_species, prefab_named, remove_prefab, remove_species
from pyrelago.world.model.art import ArtUser
from pyrelago.world.model.species import species_named, traits_of
from pyrelago.world.model.world import World


def apply_burn_preset(
    world: World, assets: Collection[ArtUser], preset: BurnPreset, progress: Progress = no_progress
) -> World:
    """Return the world with some species, and every part of some prefabs, burning as a preset says."""
    for kind, id in track_progress(assets, "Setting how they burn", progress):
        if kind == "species":
            world = edit_species(world, id, combustibility=preset.flammability)
        else:
            old = prefab_named(world, id)
            new = old.replace(parts=[part.replace(**preset.part_fields(part)) for part in old.parts])
            world = world if new == old else replace(world, prefabs=world.prefabs.with_prefab(new))
    return world


def set_burn_value(
    world: World, assets: Collection[ArtUser], field: str, value: float, progress: Progress = no_progress
) -> World:
    """Return the world with one value given to every part of some prefabs. Species take only a flammability."""
    for kind, id in track_progress(assets, "Setting how they burn", progress):
        if kind == "prefab":
            world = edit_prefab(world, id, **{field: value})  # type: ignore[arg-type]
        elif field == "flammability":
            world = edit_species(world, id, combustibility=value)
    return world


def change_tags(
    world: World,
    assets: Collection[ArtUser],
    added: Sequence[str] = (),
    removed: Sequence[str] = (),
    progress: Progress = no_progress,
) -> World:
    """Return the world with tags taken from, and given to, some species and prefabs. Their other tags stay."""
    unwanted = set(map(str.casefold, removed))
    for kind, id in track_progress(assets, "Tagging", progress):
        old = (traits_of(world, species_named(world, id)) if kind == "species" else prefab_named(world, id)).tags
        tags = distinct_tags([*(tag for tag in old if tag.casefold() not in unwanted), *added])
        if tags != old:
            world = edit_species(world, id, tags=tags) if kind == "species" else edit_prefab(world, id, tags=tags)
    return world


def remove_assets(world: World, assets: Collection[ArtUser], progress: Progress = no_progress) -> World:
    """Return the world without some species and prefabs, or any of their copies."""
    for kind, id in track_progress(assets, "Removing", progress):
        world = remove_species(world, id, progress=progress) if kind == "species" else remove_prefab(world, id)
    return world


def distinct_tags(tags: Sequence[str]) -> tuple[str, ...]:
    """Return some tags without blank ones, or those that repeat an earlier one in any letter case."""
    by_folded: dict[str, str] = {}
    for tag in filter(None, map(str.strip, tags)):
        by_folded.setdefault(tag.casefold(), tag)
    return tuple(by_folded.values())
