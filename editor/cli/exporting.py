"""The command that writes a level for a game."""

from pathlib import Path
from typing import Annotated

import typer

from pyrelago.editor.cli.terminal import WorldArgument, progress_bar


def export(
    world: WorldArgument,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER")],
    target: Annotated[str, typer.Option(metavar="NAME", help="godot, terrain3d, unreal, unity or plain.")] = "plain",
    island: Annotated[str | None, typer.Option(metavar="NAME", help="Only this island.")] = None,
) -> None:
    """Write the level's data for a game."""
    from pyrelago.editor.export import targets
    from pyrelago.world import open_world

    with progress_bar() as progress:
        targets.export(open_world(world), folder, target, island, progress)
    print(f"Wrote {folder / targets.TARGETS[target].start}.")
