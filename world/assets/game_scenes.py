"""The paths by which a world refers to its game: the Godot project, and the scenes in it."""

import re
from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from pyrelago.world.core.record import Name, Record, is_reserved_name, optional

PROJECT_FILE = "project.godot"
RESOURCE_PREFIX = "res://"
SCENE_SUFFIXES = ".tscn", ".scn"
DEFAULT_LEVEL_FOLDER = "level"
_PathText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


def _checked_scene(path: str) -> str:
    if not (path.startswith(RESOURCE_PREFIX) and path.lower().endswith(SCENE_SUFFIXES)):
        raise ValueError("it must be a path such as res://props/barn.tscn, which Copy Path gives in Godot")
    steps = path.removeprefix(RESOURCE_PREFIX).split("/")
    if any(step in ("", ".", "..") or "\\" in step or ":" in step or min(step) < " " for step in steps):
        raise ValueError("it must stay inside the project, with one forward slash after each folder")
    return path


def _checked_project(path: str) -> str:
    if PureWindowsPath(path).anchor or "\\" in path or min(path) < " ":
        raise ValueError("it must lead from the world's folder, with forward slashes, as ../game does")
    return path


def _checked_level_folder(path: str) -> str:
    steps = path.split("/")
    if not all(re.fullmatch("[a-z0-9_-]+", step) and not is_reserved_name(step) for step in steps):
        raise ValueError("it must be a path in the project such as levels/harbour, of a to z, digits, _ and -")
    if path != DEFAULT_LEVEL_FOLDER and steps[0] in (DEFAULT_LEVEL_FOLDER, "addons", "game"):
        raise ValueError(f"exports have another use for the folder {steps[0]}")
    return path


LevelFolder = Annotated[_PathText, AfterValidator(_checked_level_folder)]
ScenePath = Annotated[_PathText, AfterValidator(_checked_scene)]
ProjectPath = Annotated[_PathText, AfterValidator(_checked_project)]


class GameSettings(Record):
    """The Godot project that a world belongs to, and the scenes that its kinds of marker stand for."""

    godot_project: ProjectPath | None = optional(None, "The game's folder, from the world's")
    level_folder: LevelFolder = optional(DEFAULT_LEVEL_FOLDER, "The level's folder in a Godot project")
    marker_scenes: dict[Name, ScenePath] = optional({}, "The game's scene for each kind of marker that has one")


def scene_file(project: Path, scene: str) -> Path:
    """Return where a project keeps the scene with a `res://` path."""
    return project / scene.removeprefix(RESOURCE_PREFIX)
