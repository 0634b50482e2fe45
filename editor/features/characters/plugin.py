"""Registers the Guard and Crowd tools, their forms, and the chart of a guard's cover."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pyrelago.editor.app.contributions import Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.features.characters.editors import CrowdEditor, GuardEditor, RouteEditor
from pyrelago.editor.features.characters.route_chart import RouteChart
from pyrelago.editor.features.characters.route_cover import RouteCoverForecast
from pyrelago.editor.features.characters.tools import CrowdTool, GuardTool
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.core.record import Record
from pyrelago.world.scenario.scenario import Crowd, Guard


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the two tools that lay out routes."""
    yield GuardTool
    yield CrowdTool


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the forms in the Scenario panel, and the chart that takes the place of the timeline's plot."""
    session = editor.session
    guards = session.extension(GuardEditor)
    crowds = session.extension(CrowdEditor)

    def form(kind: type[Record], route_editor: RouteEditor[Any]) -> RecordForm:
        return RecordForm(kind, across=2).bind(session, lambda: route_editor.selected, route_editor.edit)

    yield Panel("guard", "Guard", partial(form, Guard, guards), "scenario.items", 30, lambda: guards.selected)
    yield Panel("crowd", "Crowd", partial(form, Crowd, crowds), "scenario.items", 40, lambda: crowds.selected)
    yield Panel("route_chart", "Cover", partial(RouteChart, session), "timeline.plot", 10, lambda: guards.selected)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Start forecasting the selected guard's cover."""
    editor.session.extension(RouteCoverForecast)
