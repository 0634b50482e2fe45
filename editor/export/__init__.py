"""Level data for a game, one file a target. `export_level` is public; the modules behind it are not."""

from pathlib import Path

from pyrelago.editor.export.targets import export
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent

__all__ = ["export_level"]


def export_level(
    world: World, folder: Path | str, target: str = "godot", *, island: str | None = None, progress: Progress = silent
) -> None:
    """As `pyrelago export`."""
    export(world, Path(folder), target, island, progress)
