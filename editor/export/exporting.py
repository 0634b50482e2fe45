"""The targets that a level can be exported for, and the one function that exports it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from pyrelago.editor.export.carry_over import select_parts
from pyrelago.editor.export.folder import update_folder
from pyrelago.editor.export.godot.project import write_godot
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.plain.arrays import write_plain
from pyrelago.editor.export.record import GODOT_INDEX, LEVEL_INDEX
from pyrelago.editor.export.result import ExportResult
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.export.terrain3d.regions import write_terrain3d
from pyrelago.editor.export.unity.terrain import write_unity
from pyrelago.editor.export.unreal.landscape import write_unreal
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.world import World


class Exporter(NamedTuple):
    title: str
    description: str
    main_file: str
    """The file to open first."""
    write: Callable[[World, Iterable[ExportedIsland], StagingFolder, Progress], None]
    index_file: str = LEVEL_INDEX


_SHEET = "IMPORT.txt has the values to type in."
EXPORTERS = {
    "godot": Exporter(
        "Godot 4",
        "A project that plays, and burns as the preview does. Into your own game's folder, it adds only "
        "addons/pyrelago and level.",
        "project.godot",
        write_godot,
        GODOT_INDEX,
    ),
    "terrain3d": Exporter(
        "Terrain3D",
        f"Heights, control and colour maps, plants and an import script. {_SHEET}",
        "IMPORT.txt",
        write_terrain3d,
    ),
    "unreal": Exporter(
        "Unreal Engine 5",
        f"A Landscape with weight maps, and plants and objects as CSV. {_SHEET}",
        "IMPORT.txt",
        write_unreal,
    ),
    "unity": Exporter("Unity", f"RAW heights, splat maps and trees for a Terrain. {_SHEET}", "IMPORT.txt", write_unity),
    "plain": Exporter(
        "Plain files", "level.json, and raw arrays and images that any engine reads.", "level.json", write_plain
    ),
}


def export(
    world: World,
    folder: Path,
    target: str,
    island: str | None = None,
    progress: Progress = no_progress,
    *,
    overwrite: bool = False,
    alone: bool = False,
) -> ExportResult:
    """Export the level. If that fails or is cancelled, the previous export stays whole.

    With an `island`, the others that the folder has stay in the level, unless it is to be there `alone`.
    """
    if target not in EXPORTERS:
        raise InputError(f"There is no target called {target!r} in this version. Give --target {', '.join(EXPORTERS)}.")
    chosen = world.islands if island is None else (world.island(island),)

    def write(stage: StagingFolder) -> None:
        parts = select_parts(world, target, chosen, stage, with_others=island is not None and not alone)
        EXPORTERS[target].write(world, parts, stage, progress)
        progress("Putting it in place", 1)

    return update_folder(folder, EXPORTERS[target].index_file, write, overwrite=overwrite)
