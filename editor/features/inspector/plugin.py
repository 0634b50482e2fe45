"""Registers the Inspect tab, and in it the selection's summary and its properties."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from pyrelago.editor.app.contributions import Area, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import column, label
from pyrelago.editor.app.widgets.panels import PanelColumn, PanelManager
from pyrelago.editor.features.inspector.properties import PropertiesPanel
from pyrelago.editor.features.inspector.property_edits import has_properties
from pyrelago.editor.features.inspector.summary import SelectionSummary, needs_summary
from pyrelago.editor.registry.hooks import hookimpl

_NOTHING = "Nothing is selected. Click an object with Select (V), or ask Why (Y) of anything that burns."


class Inspector(QWidget):
    """Shows the panels of the `inspect` slot that are wanted, or a hint when none is."""

    def __init__(self, panels: PanelManager) -> None:
        super().__init__()
        self._hint = label(_NOTHING, "muted", wrap=True)
        self._forms = PanelColumn(panels)
        layout = column(self._hint, self._forms, margin=10)
        layout.setStretchFactor(self._forms, 1)
        layout.addStretch(0)
        self.setLayout(layout)
        self._forms.refreshed.connect(lambda: self._hint.setVisible(self._forms.isHidden()))
        panels.add_slot("inspect", self._forms)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the Inspect tab, with a summary above the other features' forms and the properties below them."""
    session = editor.session
    yield Panel("inspect", "Inspect", partial(Inspector, editor.panels), Area.RIGHT, 20, menu_text=None)
    summary = partial(SelectionSummary, session, editor.actions)
    yield Panel("summary", "Selection", summary, "inspect", 5, partial(needs_summary, session))
    properties = partial(PropertiesPanel, session)
    yield Panel(
        "properties", "Properties", properties, "inspect", 45, lambda: has_properties(session.selected_items.members)
    )
