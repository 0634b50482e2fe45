"""The targets that a level can be exported for, and the one function that exports it."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from pyrelago.editor.export.folder import Stage, staged
from pyrelago.editor.export.godot.project import write_godot
from pyrelago.editor.export.plain import write_plain
from pyrelago.editor.export.terrain3d import write_terrain3d
from pyrelago.editor.export.unity import write_unity
from pyrelago.editor.export.unreal import write_unreal
from pyrelago.world.errors import InputError
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent


class Target(NamedTuple):
    title: str
    about: str
    start: str
    """The file to open first."""
    write: Callable[[World, str | None, Stage, Progress], None]


_SHEET = "IMPORT.txt has the values to type in."
TARGETS = {
    "godot": Target(
        "Godot 4",
        "A project that plays, and burns as the preview does. Into your own game's folder, it adds only "
        "addons/pyrelago and level.",
        "project.godot",
        write_godot,
    ),
    "terrain3d": Target(
        "Terrain3D",
        f"Heights, control and colour maps, plants and an import script. {_SHEET}",
        "IMPORT.txt",
        write_terrain3d,
    ),
    "unreal": Target(
        "Unreal Engine 5",
        f"A Landscape with weight maps, and plants and objects as CSV. {_SHEET}",
        "IMPORT.txt",
        write_unreal,
    ),
    "unity": Target("Unity", f"RAW heights, splat maps and trees for a Terrain. {_SHEET}", "IMPORT.txt", write_unity),
    "plain": Target(
        "Plain files", "level.json, and raw arrays and images that any engine reads.", "level.json", write_plain
    ),
}


def export(world: World, folder: Path, target: str, island: str | None = None, progress: Progress = silent) -> Stage:
    """If it fails or is cancelled, the previous export stays whole."""
    if target not in TARGETS:
        raise InputError(f"There is no target called {target!r} in this version. Give --target {', '.join(TARGETS)}.")
    if island is not None:
        world.island(island)
    with staged(folder) as stage:
        TARGETS[target].write(world, island, stage, progress)
        progress("Putting it in place", 1)
    return stage
