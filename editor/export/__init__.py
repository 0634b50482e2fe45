"""Level data for a game, one file a target. `export_level` and its result are public, and the rest is not."""

from pathlib import Path

from pyrelago.editor.export.exporting import export
from pyrelago.editor.export.result import ExportResult
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.world import World

__all__ = ["export_level"]


def export_level(
    world: World,
    folder: Path | str,
    target: str = "godot",
    *,
    island: str | None = None,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> ExportResult:
    """As `pyrelago export`."""
    return export(world, Path(folder), target, island, progress, overwrite=overwrite)
