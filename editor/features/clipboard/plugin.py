"""Registers the commands that cut, copy, paste and duplicate."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.clipboard.commands import ClipboardCommands
from pyrelago.editor.registry.hooks import hookimpl
from pyrelago.world.edits.objects.reuse.clipping import copyable


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register Cut, Copy, Paste, Paste in place and Duplicate."""
    clipboard = editor.component(ClipboardCommands)
    selected = editor.session.selected_items
    on_selection = partial(Command, enabled=lambda: copyable(selected.items))
    commands = [
        on_selection("cut", "Cut", clipboard.cut, ("Ctrl+X",), "mdi6.content-cut"),
        on_selection("copy", "Copy", clipboard.copy, ("Ctrl+C",), "mdi6.content-copy"),
        Command("paste", "Paste", clipboard.paste, ("Ctrl+V",), "mdi6.content-paste"),
        Command("paste.in_place", "Paste in place", clipboard.paste_in_place, ("Ctrl+Shift+V",)),
        Command(
            "object.copy",
            "Duplicate",
            clipboard.duplicate,
            ("Ctrl+D",),
            "mdi6.content-duplicate",
            lambda: selected.modifiers or copyable(selected.items),
        ),
    ]
    yield MenuSection("Edit", commands, 11, in_context_menu=True)
