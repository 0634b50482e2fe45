"""Exporting a level for a game, with one folder for each engine. Only the names in `__all__` are public."""

from pathlib import Path

from pyrelago.editor.export.exporter import Exporter, ExportJob
from pyrelago.editor.export.exporting import export
from pyrelago.editor.export.result import ExportResult
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.world import World

__all__ = ["ExportJob", "Exporter", "export_level"]


def export_level(
    world: World,
    folder: Path | str,
    target: str = "godot",
    *,
    island: str | None = None,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> ExportResult:
    """Export a world into a folder, as `pyrelago export` does. The target is an exporter's id."""
    return export(world, Path(folder), target, island, progress, overwrite=overwrite)
