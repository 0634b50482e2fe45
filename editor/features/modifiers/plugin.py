"""Registers the modifiers' tools, their commands, and the selected one's form."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pyrelago.editor.app.contributions import Command, Importer, MenuSection, Panel
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.tool import Tool
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.editor.features.modifiers.form import ModifierForm
from pyrelago.editor.features.modifiers.kinds import MODIFIER_TOOLS
from pyrelago.editor.features.modifiers.kinds.stamp.tool import StampTool
from pyrelago.editor.features.modifiers.kinds.stamp.widgets import StampTiles, add_stamp_files
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES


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
    yield Panel("stamps", "Stamps", partial(StampTiles, editor), "inspect", 19, partial(_is_stamping, editor))


@hookimpl
def pyrelago_importers(editor: Editor) -> Iterator[Importer]:
    """Register the importer that takes dropped heightmaps as stamps, while the Stamp tool is in use."""

    def add(paths: list[Path]) -> None:
        editor.toolbox.choose(editor.toolbox.tool(StampTool))
        add_stamp_files(editor, paths)

    def accepts(paths: list[Path]) -> list[Path]:
        return [path for path in paths if path.suffix.lower() in READ_SUFFIXES and _is_stamping(editor)]

    yield Importer("stamp", "a stamp", READ_SUFFIXES, add, accepts, order=15, in_menu=False)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Show the stamps' tiles while the Stamp tool is in use."""
    editor.toolbox.changed.connect(editor.panels.refresh)


def _is_stamping(editor: Editor) -> bool:
    return isinstance(editor.toolbox.current, StampTool)
