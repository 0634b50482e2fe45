"""Registers the File menu's export commands."""

from collections.abc import Iterator

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.export.commands import ExportCommands
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register Export, Export again, and the link to the Godot project that they go to."""
    exports = editor.component(ExportCommands)
    commands = [
        Command("export", "Export the level…", exports.export, ("Ctrl+E",), enabled=editor.is_idle),
        Command("export.again", "Export again", exports.export_again, ("Ctrl+Shift+E",), enabled=editor.is_idle),
    ]
    yield MenuSection("File", commands, 40)
    link = Command("export.project", "Link a Godot project…", exports.link_project, enabled=editor.is_idle)
    yield MenuSection("Game", [link], 15)
