"""Registers the History tab."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.history.panel import HistoryPanel
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the History tab."""
    create = partial(HistoryPanel, editor.session)
    yield Panel("history", "History", create, Area.LEFT, 30, menu_text="History", key="Ctrl+H", icon="mdi6.history")
