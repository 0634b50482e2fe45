"""Registers the Path tool and the selected path's form."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.paths.editor import PathEditor
from pyrelago.editor.features.paths.form import PathForm
from pyrelago.editor.features.paths.tool import PathTool
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Path tool."""
    yield PathTool


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the selected path's form in the Inspect tab."""
    paths = editor.session.extension(PathEditor)
    create = partial(PathForm, editor.session, editor.actions)
    yield Panel("path", "Path", create, "inspect", 20, lambda: paths.selected)
