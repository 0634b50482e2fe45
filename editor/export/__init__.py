"""Level data for a game, one file a target. `export_level` and its result are public, and the rest is not."""

from pathlib import Path

from pyrelago.editor.export.result import ExportResult
from pyrelago.editor.export.targets import export
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent

__all__ = ["export_level"]


def export_level(
    world: World,
    folder: Path | str,
    target: str = "godot",
    *,
    island: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> ExportResult:
    """As `pyrelago export`."""
    return export(world, Path(folder), target, island, progress, overwrite=overwrite)
