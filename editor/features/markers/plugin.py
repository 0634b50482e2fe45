"""Registers the Marker tool and the selected markers' form."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.markers.editor import MarkerEditor
from pyrelago.editor.features.markers.form import MarkerForm
from pyrelago.editor.features.markers.tool import MarkerTool
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Marker tool."""
    yield MarkerTool


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the selected markers' form in the Inspect tab."""
    markers = editor.session.extension(MarkerEditor)
    create = partial(MarkerForm, editor.session, editor.actions)
    yield Panel("marker", "Marker", create, "inspect", 22, lambda: markers.selected)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Keep the Marker tool's modes in step with the kinds that the world has."""
    shown: object = None

    def follow_kinds() -> None:
        nonlocal shown
        tool = editor.toolbox.current
        wanted = (tool.modes, tool.mode) if isinstance(tool, MarkerTool) else None
        if wanted != shown:
            shown = wanted
            editor.toolbox.changed.emit()

    editor.session.world_changed.connect(follow_kinds)
