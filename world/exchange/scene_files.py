"""Turning the files of a game's scenes into models' files, which are then imported as any others are."""

from pathlib import Path

from pyrelago.world.assets.game_scenes import RESOURCE_PREFIX, SCENE_SUFFIXES
from pyrelago.world.assets.sources.model import is_from_scene
from pyrelago.world.core.errors import InputError, Warn, check_file, explain_os_errors
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.game_scenes import find_scene, link_godot_project
from pyrelago.world.exchange.model_files import ModelFile
from pyrelago.world.io.godot.conversion import scene_to_glb
from pyrelago.world.io.godot.labelled_box import labelled_box_glb
from pyrelago.world.model.world import World

_KIT = "scenes"


def is_scene_file(path: Path) -> bool:
    """Return whether a path has the suffix of a Godot scene."""
    return path.suffix.lower() in SCENE_SUFFIXES


def convert_scene(
    world: World, file: Path, folder: Path, godot: Path | None, warn: Warn, progress: Progress
) -> tuple[World, ModelFile, str]:
    """Write a scene's model under an empty folder. Return the world, linked if it was not; that file; and the scene."""
    check_file(file)
    project, scene = find_scene(world, file)
    if not world.game.godot_project and world.provenance.home:
        world = link_godot_project(world, project)
    relative = scene.removeprefix(RESOURCE_PREFIX)
    if godot is None and scene in _scenes_with_models(world):
        raise InputError(f"Godot was not found, and a box would replace the model of {scene}. Set GODOT to its file.")
    data = scene_to_glb(godot, project, relative, warn, progress) if godot else None
    if data is None:
        reason = "it has no meshes" if godot else "Godot was not found. Set GODOT to its file, and import it again"
        warn(f"{file} is shown as a box, since {reason}.")
    path = (folder / _KIT / relative).with_name(f"{file.name}.glb")
    with explain_os_errors("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data or labelled_box_glb(file.stem))
    return world, ModelFile(path, folder / _KIT, file.stem[:80].strip() or "Scene"), scene


def _scenes_with_models(world: World) -> set[str | None]:
    prefabs = (prefab.scene for prefab in world.prefabs.entries if prefab.source and prefab.source.from_scene)
    plants = (one.traits.scene for one in world.prototypes if is_from_scene(one.mesh))
    return {*prefabs, *plants}
