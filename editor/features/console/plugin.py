"""Registers the Console tab."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Area, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.console.panel import ConsolePanel
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the console, in the drawer under the viewport."""
    yield Panel("console", "Console", partial(ConsolePanel, editor), Area.DRAWER, menu_text="Python console", key="F12")
