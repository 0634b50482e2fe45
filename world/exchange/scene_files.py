"""Turning the files of a game's scenes into models' files, which are then imported as any others are."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyrelago.world.assets.game_scenes import RESOURCE_PREFIX, SCENE_SUFFIXES, scene_file
from pyrelago.world.core.errors import InputError, Warn, check_file, explain_os_errors
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.edits.game_scenes import find_scene, link_godot_project, linked_project
from pyrelago.world.edits.imported_assets import ImportedAsset, imported_assets
from pyrelago.world.exchange.model_files import ModelFile
from pyrelago.world.io.godot.conversion import scene_to_glb
from pyrelago.world.io.godot.labelled_box import labelled_box_glb
from pyrelago.world.io.godot.scene_checksum import scene_checksum
from pyrelago.world.io.godot.variables import SceneVariable, exported_variables
from pyrelago.world.model.world import World

_KIT = "scenes"


class ConvertedScene(NamedTuple):
    """The scene of the game's that a model's file was made from."""

    project: Path
    path: str
    checksum: str | None
    """None if Godot has not read it."""
    variables: tuple[SceneVariable, ...]


class ChangedScene(NamedTuple):
    """An asset whose scene is not as it was imported, with the scene's checksum now."""

    asset: ImportedAsset
    checksum: str


def is_scene_file(path: Path) -> bool:
    """Return whether a path has the suffix of a Godot scene."""
    return path.suffix.lower() in SCENE_SUFFIXES


def convert_scene(
    world: World, file: Path, folder: Path, godot: Path | None, warn: Warn, progress: Progress
) -> tuple[World, ModelFile, ConvertedScene]:
    """Write a scene's model under an empty folder. Return the world, linked if it was not; that file; and the scene."""
    check_file(file)
    project, scene = find_scene(world, file)
    if not world.game.godot_project and world.provenance.home:
        world = link_godot_project(world, project)
    relative = scene.removeprefix(RESOURCE_PREFIX)
    if godot is None and scene in _scenes_with_models(world):
        raise InputError(f"Godot was not found, and a box would replace the model of {scene}. Set GODOT to its file.")
    checksum = scene_checksum(project, relative, partial(progress, f"Reading {file.name}", 0)) if godot else None
    converted = ConvertedScene(project, scene, checksum, exported_variables(project, relative))
    data = scene_to_glb(godot, project, relative, warn, progress) if godot else None
    if data is None:
        reason = "it has no meshes" if godot else "Godot was not found. Set GODOT to its file, and import it again"
        warn(f"{file} is shown as a box, since {reason}.")
    path = (folder / _KIT / relative).with_name(f"{file.name}.glb")
    with explain_os_errors("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data or labelled_box_glb(file.stem))
    return world, ModelFile(path, folder / _KIT, file.stem[:80].strip() or "Scene"), converted


def changed_scenes(world: World, progress: Progress) -> list[ChangedScene]:
    """Return the assets whose scenes in the linked project are not known to be as they were imported."""
    project = linked_project(world)
    changed = []
    for asset in track_progress(list(imported_assets(world)), "Looking at the scenes", progress):
        if project and asset.scene and asset.source.from_scene and scene_file(project, asset.scene).is_file():
            poll = partial(progress, "Looking at the scenes", 0)
            checksum = scene_checksum(project, asset.scene.removeprefix(RESOURCE_PREFIX), poll)
            if checksum != asset.source.scene_checksum:
                changed.append(ChangedScene(asset, checksum))
    return changed


def _scenes_with_models(world: World) -> set[str | None]:
    return {asset.scene for asset in imported_assets(world) if asset.source.from_scene}
