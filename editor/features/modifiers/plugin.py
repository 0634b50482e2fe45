"""Registers the modifiers' tools, their commands, and the selected one's form."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.editor.features.modifiers.form import ModifierForm
from pyrelago.editor.features.modifiers.kinds import MODIFIER_TOOLS
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_tools() -> Iterator[type[Tool]]:
    """Register the tool of each kind."""
    yield from MODIFIER_TOOLS


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register the commands for the selected modifiers."""
    selection = editor.session.selection
    toolbox = editor.toolbox
    modifiers = editor.session.extension(ModifierEditor)
    reshape = Command(
        "modifier.reshape",
        "Drag its points and handles",
        lambda: toolbox.select_with_tool(selection.selected),
        icon="mdi6.vector-polyline-edit",
        enabled=lambda: (
            modifiers.selected and modifiers.selected.positions and not toolbox.current.edits(selection.selected)
        ),
    )
    yield MenuSection("Objects/Modifiers", [reshape], 26, in_context_menu=True)


@hookimpl
def pyrelago_panels(editor: Editor) -> Iterator[Panel]:
    """Register the selected modifier's form in the Inspect tab."""
    modifiers = editor.session.extension(ModifierEditor)
    yield Panel("modifier", "Modifier", partial(ModifierForm, editor), "inspect", 20, lambda: modifiers.selected)
