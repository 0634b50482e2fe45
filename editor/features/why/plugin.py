"""Registers the Why tool, its command, and the panel that shows its answer."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.why.cause_query import CauseQuery
from pyrelago.editor.features.why.panel import CausePanel
from pyrelago.editor.features.why.tool import WhyTool
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.editor.scene.selected import SelectedObject


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the Why tool."""
    yield WhyTool


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the command that asks why the selected object burns."""
    session = editor.session
    ask = Command(
        "object.why",
        "Why does it burn?",
        session.extension(CauseQuery).ask_about_selection,
        icon="mdi6.help-circle-outline",
        enabled=lambda: isinstance(session.selection.selected, SelectedObject) and session.selection_editor,
    )
    yield MenuSection("Objects", [ask], 22, in_context_menu=True)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the answer's panel in the Inspect tab."""
    query = editor.session.extension(CauseQuery)
    query.changed.connect(editor.panels.refresh)
    yield Panel("why", "Why", partial(CausePanel, editor.session), "inspect", 50, lambda: query.report)
