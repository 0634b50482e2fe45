"""Linking a world to a Godot project, and having its prefabs, species and markers stand for the game's scenes."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pyrelago.world.assets.game_scenes import PROJECT_FILE, RESOURCE_PREFIX, scene_file
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.assets import prefab_named
from pyrelago.world.model.species import all_species, traits_of, with_species
from pyrelago.world.model.world import World


def link_godot_project(world: World, folder: Path | str | None) -> World:
    """Return the world linked to the Godot project in a folder, or with None to no project.

    A relative path leads from the world's folder. An absolute one is made relative, so the world must have been saved.
    """
    if folder is None:
        return replace(world, game=world.game.replace(godot_project=None))
    path = Path(folder).parent if Path(folder).name == PROJECT_FILE else Path(folder)
    home = world.provenance.home
    if path.is_absolute():
        if home is None:
            raise InputError("Save the world first. The link is a path from its folder, so that it works for everyone.")
        try:
            path = Path(os.path.relpath(os.path.realpath(path), home))
        except ValueError as error:
            raise InputError(f"{path} is on another drive than the world. Keep the two together.") from error
    linked = replace(world, game=world.game.replace(godot_project=path.as_posix()))
    linked_project(linked)
    return linked


def set_level_folder(world: World, folder: str) -> World:
    """Return the world with another folder for its level in a Godot project, so that the project can hold several."""
    return replace(world, game=world.game.replace(level_folder=folder))


def linked_project(world: World) -> Path | None:
    """Return the folder of a world's Godot project, or raise `InputError` if that holds none.

    It is None if the world is linked to none, or has no folder yet.
    """
    if not (world.game.godot_project and world.provenance.home):
        return None
    folder = Path(os.path.normpath(world.provenance.home / world.game.godot_project))
    if not os.path.isfile(folder / PROJECT_FILE):  # noqa: PTH113  `Path.is_file` raises where it may not look
        raise InputError(f"{folder} is not a Godot project: it has no {PROJECT_FILE}. Link the world to one.")
    return folder


def find_scene(world: World, file: Path) -> tuple[Path, str]:
    """Return the project that a scene's file is in, and its `res://` path. It must be in any project that is linked."""
    path = Path(os.path.realpath(file.parent), file.name)
    project = next((folder for folder in path.parents if (folder / PROJECT_FILE).is_file()), None)
    if project is None:
        raise InputError(f"{file} is not in a Godot project: no folder above it has a {PROJECT_FILE}. Put it in one.")
    if (linked := linked_project(world)) and not linked.samefile(project):
        raise InputError(f"{file} is not in {linked}, which the world is linked to. Put it there, or change the link.")
    return project, RESOURCE_PREFIX + path.relative_to(project).as_posix()


def set_prefab_scene(world: World, prefab: str, scene: str | None) -> World:
    """Return the world with a prefab standing for the scene at a `res://` path, or with None for no scene."""
    old = prefab_named(world, prefab)
    new = old.replace(scene=scene)
    return world if new == old else replace(world, prefabs=world.prefabs.with_prefab(new))


def set_species_scene(world: World, species: str, scene: str | None) -> World:
    """Return the world with a species standing for the scene at a `res://` path, or with None for no scene."""
    world, found = with_species(world, species)
    for old in [world.prototypes[index] for index in found.prototype_indices]:
        world = world.with_prototype(replace(old, traits=old.traits.replace(scene=scene)))
    return world


def set_marker_scene(world: World, kind: str, scene: str | None) -> World:
    """Return the world with a kind of marker standing for the scene at a `res://` path, or with None for no scene."""
    scenes = world.game.marker_scenes | {kind.strip(): scene}
    kept = {name: path for name, path in sorted(scenes.items()) if path is not None}
    return replace(world, game=world.game.replace(marker_scenes=kept))


def missing_scenes(world: World, project: Path) -> Iterator[tuple[str, str]]:
    """Yield each of a world's scenes that a project lacks, once, with a warning that names all that stand for it."""
    users = defaultdict(list)
    for prefab in world.prefabs.entries:
        users[prefab.scene].append(f"the prefab {prefab.name!r}")
    for species in all_species(world.prototypes).values():
        if species.prototype_indices:
            users[traits_of(world, species).scene].append(f"the species {species.name!r}")
    for kind, path in world.game.marker_scenes.items():
        users[path].append(f"the marker kind {kind!r}")
    for scene, names in users.items():
        if scene and not _has_scene(project, scene):
            listed = " and ".join(names)
            yield scene, f"{scene} is not in {project}, so the game does without it for {listed}. Correct the path."


def _has_scene(project: Path, scene: str) -> bool:
    """Letter case counts on any system, as it does in an exported pack."""
    folder = project
    try:
        for step in scene.removeprefix(RESOURCE_PREFIX).split("/"):
            if step not in (entry.name for entry in folder.iterdir()):
                return False
            folder /= step
    except OSError:
        return False
    return scene_file(project, scene).is_file()
