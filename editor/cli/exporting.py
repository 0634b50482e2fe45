"""The command that writes a level for a game."""

from pathlib import Path
from typing import Annotated

import typer

from pyrelago.editor.cli.terminal import WorldArgument, progress_bar, warn


def export(
    world: WorldArgument,
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[FOLDER]", help="By default, the Godot project that the world is linked to."),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="godot, terrain3d, unreal, unity, a plug-in's, or plain, the default."),
    ] = None,
    island: Annotated[
        str | None, typer.Option(metavar="NAME", help="Update this island; the folder keeps its others.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace edited files too, and keep a backup of them.")
    ] = False,
) -> None:
    """Write the level's data for a game."""
    from pyrelago.editor.export import exporting
    from pyrelago.world import InputError, open_world
    from pyrelago.world.edits.game_scenes import linked_project

    opened = open_world(world)
    if folder is None:
        folder = linked_project(opened)
        if folder is None:
            raise InputError("Give the FOLDER to export to, or link the world to a Godot project.")
        target = target or "godot"
    if target is None and (folder / "project.godot").exists():
        warn(f"{folder} is a Godot project, and this writes plain files. To update its level, give --target godot.")
    target = "plain" if target is None else target
    with progress_bar() as progress:
        _, exporter = exporting.find_exporter(target)
        result = exporting.export(opened, folder, target, island, progress, overwrite=overwrite)
    if exporter.main_file in result.written:
        print(f"Wrote {folder / exporter.main_file}.")
    print(result.summary())
    if target == "godot" and not opened.scenarios:
        print("The world has no scenario, so the game starts with no fire. Light one in the editor, and save.")
    for name in result.kept:
        (warn if name in result.outdated else print)(result.kept_message(name))
    if result.kept:
        print(
            "To get the export's own version, delete a file and export again. --overwrite replaces all, with a backup."
        )
    for note in result.notes:
        warn(note)
