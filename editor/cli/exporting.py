"""The command that writes a level for a game."""

from pathlib import Path
from typing import Annotated

import typer

from pyrelago.editor.cli.terminal import WorldArgument, progress_bar, warn


def export(
    world: WorldArgument,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER")],
    target: Annotated[str, typer.Option(metavar="NAME", help="godot, terrain3d, unreal, unity or plain.")] = "plain",
    island: Annotated[
        str | None, typer.Option(metavar="NAME", help="Update this island; the folder keeps its others.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace edited files too, and keep a backup of them.")
    ] = False,
) -> None:
    """Write the level's data for a game."""
    from pyrelago.editor.export import exporting
    from pyrelago.world import open_world

    with progress_bar() as progress:
        result = exporting.export(open_world(world), folder, target, island, progress, overwrite=overwrite)
    if (start := exporting.EXPORTERS[target].main_file) in result.written:
        print(f"Wrote {folder / start}.")
    print(result.summary())
    for name in result.kept:
        (warn if name in result.outdated else print)(result.kept_message(name))
    if result.kept:
        print(
            "To get the export's own version, delete a file and export again. --overwrite replaces all, with a backup."
        )
    for note in result.notes:
        warn(note)
