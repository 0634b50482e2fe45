"""Registers the Zone tool and the selected zone's form."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.zones.editor import ZoneEditor
from pyrelago.editor.features.zones.form import ZoneForm
from pyrelago.editor.features.zones.tool import ZoneTool
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Zone tool."""
    yield ZoneTool


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the selected zone's form in the Inspect tab."""
    zones = editor.session.extension(ZoneEditor)
    create = partial(ZoneForm, editor.session, editor.actions)
    yield Panel("zone", "Zone", create, "inspect", 30, lambda: zones.selected)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Let Esc end a zone that is being drawn before it leaves a loaded run."""
    zones = editor.session.extension(ZoneEditor)

    def is_drawing() -> bool:
        return isinstance(editor.toolbox.current, ZoneTool) and zones.selected is not None

    editor.on_escape(55, is_drawing, partial(editor.session.selection.select, None))
