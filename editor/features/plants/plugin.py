"""Registers the Plants brush, and the command that fills an island with plants."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.plants.fill_dialog import GrowthDialog
from pyrelago.editor.features.plants.tool import PlantTool
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.model.world import World


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Plants brush."""
    yield PlantTool


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that fills the island with plants."""
    fill = Command("plants.fill", "Fill the island with plants…", partial(_fill, editor), enabled=editor.is_idle)
    yield MenuSection("Islands", [fill], 30)


def _fill(editor: Editor) -> None:
    def report(before: World) -> None:
        island = editor.island
        editor.notify(f"{island.name} has {island.plants.count:,} plants. Small ones show only near the camera.")

    dialog = GrowthDialog(editor.window, editor.session)
    dialog.ask(lambda: editor.world_tasks.edit("Fill with plants", dialog.world_builder(), dialog, report))
