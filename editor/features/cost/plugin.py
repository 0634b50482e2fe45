"""Registers the Viewpoint tool, the Cost tab and its plots, and the presentation's settings."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Command, MenuSection, Panel
from pyrelago.editor.app.dialogs.world_settings import SettingsGroup, WorldSettingsDialog
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.cost.forecast import CostForecast
from pyrelago.editor.features.cost.panel import CostPanel
from pyrelago.editor.features.cost.plots import CostPlots
from pyrelago.editor.features.cost.viewpoint_tool import ViewpointTool
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.scenario.presentation import PRESENTATION_GROUPS, PresentationSettings

_PRESENTATION = SettingsGroup(
    "Presentation and budget",
    "presentation",
    PresentationSettings,
    PRESENTATION_GROUPS,
    "the presentation",
    beside=True,
)


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Viewpoint tool."""
    yield ViewpointTool


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that opens the presentation's settings."""
    show_settings = partial(
        WorldSettingsDialog.show_group, editor.window, editor.session, editor.actions, _PRESENTATION
    )
    command = Command("fire.presentation", "Presentation and budget…", show_settings, icon="mdi6.tune")
    yield MenuSection("Fire", [command], 51)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Cost tab, and the plots that take the place of the timeline's while it is in front."""
    yield Panel("costs", "Cost", partial(CostPanel, editor), Area.RIGHT, 50, key="F2")
    plots = partial(CostPlots, editor.session, editor.viewport)
    yield Panel("cost_plots", "Cost", plots, "timeline.plot", 20, partial(editor.panels.is_current, "costs"))


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Start forecasting the costs."""
    editor.session.extension(CostForecast)
