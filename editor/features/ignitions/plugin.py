"""Registers the Ignite tool, and the forms of the selected ignition and drop of water."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.app.widgets.forms import RecordForm
from pyrelago.editor.features.ignitions.editor import SpotEditor
from pyrelago.editor.features.ignitions.tool import IgniteTool
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.selected import SelectedCrowd, SelectedGuard
from pyrelago.world.scenario.scenario import Ignition, Water


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Ignite tool."""
    yield IgniteTool


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the two forms in the Scenario panel. The ignition's is greyed while nothing is selected."""
    session = editor.session
    spots = session.extension(SpotEditor)

    def form(kind: type[Ignition | Water]) -> RecordForm:
        record_form = RecordForm(kind, across=2)
        return record_form.bind(
            session, lambda: spots.selected if isinstance(spots.selected, kind) else None, spots.edit
        )

    def shows_water() -> bool:
        return isinstance(spots.selected, Water)

    def shows_ignition() -> bool:
        return not (shows_water() or isinstance(session.selection.selected, SelectedGuard | SelectedCrowd))

    yield Panel("ignition", "Ignition", partial(form, Ignition), "scenario.items", 10, shows_ignition)
    yield Panel("water", "Water", partial(form, Water), "scenario.items", 20, shows_water)
