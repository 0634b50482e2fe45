"""Finding the exporters that plug-ins provide, and running one."""

from dataclasses import replace
from pathlib import Path

from pyrelago.editor.export.carry_over import select_islands
from pyrelago.editor.export.exporter import Exporter, ExportJob
from pyrelago.editor.export.folder import update_folder
from pyrelago.editor.export.ownership import claim_level
from pyrelago.editor.export.result import ExportResult
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.editor.export.steps import ExportSteps
from pyrelago.editor.registry.discovery import Plugin
from pyrelago.editor.registry.plugin_work import PluginFailedError, run_plugin_work
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.line_pieces import with_exact_ground
from pyrelago.world.model.world import World


def available_exporters() -> dict[str, Exporter]:
    """Return the exporters of all enabled plug-ins by id, in the order in which to list them."""
    return {exporter.id: exporter for _, exporter in _collect_exporters()}


def find_exporter(target: str) -> tuple[Plugin, Exporter]:
    """Return the exporter that has an id, with the plug-in that provides it, or raise `InputError`."""
    exporters = {exporter.id: (plugin, exporter) for plugin, exporter in _collect_exporters()}
    if target not in exporters:
        message = f"There is no target called {target!r}. Give --target {', '.join(exporters)}."
        raise InputError(" ".join([message, *plugin_registry().errors]))
    return exporters[target]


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
    """Export the level into a folder. If that fails or is cancelled, the previous export stays whole.

    With an `island`, the others that the folder has stay in the level, unless that island is to be there `alone`.
    """
    plugin, exporter = find_exporter(target)
    world = with_exact_ground(world, progress)
    chosen = world.islands if island is None else (world.island(island),)

    def write(staging: StagingFolder) -> None:
        if staging.common_folder:
            claim_level(world, staging, overwrite=overwrite)
        islands = select_islands(world, exporter, chosen, staging, keep_others=island is not None and not alone)
        _run_exporter(plugin, exporter, ExportJob(world, islands, staging, progress, ExportSteps(staging, exporter.id)))
        progress("Putting it in place", 1)

    layout = exporter.layout_for(world)
    index_file = layout.index_file if layout else exporter.id
    common_folder = layout.common_folder if layout else ""
    return update_folder(folder, index_file, write, overwrite=overwrite, common_folder=common_folder)


def _collect_exporters() -> list[tuple[Plugin, Exporter]]:
    return sorted(plugin_registry().collect("pyrelago_exporters", Exporter), key=lambda pair: pair[1].order)


def _run_exporter(plugin: Plugin, exporter: Exporter, job: ExportJob) -> None:
    """Have an exporter fill the staging folder. Any `InputError` from an outside one names its plug-in."""

    def write(progress: Progress) -> None:
        exporter.write(replace(job, progress=progress))
        job.staging.check_names()

    try:
        run_plugin_work(plugin, write, job.progress)
    except InputError as error:
        if plugin.is_built_in or isinstance(error, PluginFailedError):
            raise
        raise InputError(f"The plug-in {plugin.name} cannot export the level. {error}") from error
