"""The dialog that lists what the mouse and the keys do."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.widgets.factories import label, row
from pyrelago.editor.app.window.keymap import Keymap

_MOUSE = {
    "Use the tool": "Left mouse. Ctrl inverts, Shift smooths, Esc cancels",
    "Fly": "Right mouse + W A S D, Q and E; the wheel sets the pace",
    "Orbit": "Alt + left mouse, or Shift + middle mouse",
    "Pan": "Middle mouse, or Alt + Shift + left mouse",
    "Zoom": "Wheel, toward the mouse",
}
_MIDDLE_ORBITS = {
    "Orbit": "Middle mouse, or Alt + left mouse",
    "Pan": "Shift + middle mouse, or Alt + Shift + left mouse",
}


def show_controls(editor: Editor, keymap: Keymap) -> None:
    """Open the dialog that lists the mouse's actions and every command's key."""
    dialog = QDialog(editor.window)
    dialog.setWindowTitle("Mouse and keys")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    mouse = _MOUSE | _MIDDLE_ORBITS if keymap.middle_orbits else _MOUSE
    lines = [*mouse.items(), *editor.mouse_help.items()]
    for command in editor.actions.commands():
        action = editor.actions[command.id]
        if command.in_help and action.shortcuts():
            lines.append((editor.actions.title(command.id), action.shortcut().toString()))
    thirds = [QFormLayout() for _ in range(3)]
    for number, (what, how) in enumerate(lines):
        thirds[3 * number // len(lines)].addRow(label(what, "muted"), label(how))
    layout = row(*thirds, margin=16)
    dialog.setLayout(layout)
    layout.setSpacing(28)
    for third in thirds:
        third.setSpacing(4)
    dialog.show()
