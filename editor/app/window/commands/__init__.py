"""Every command of the editor, with its menu and its default keys."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pyrelago.editor.app.widgets.actions import Command, Menus
from pyrelago.editor.app.window import controls_dialog
from pyrelago.editor.app.window.command_palette import CommandPalette
from pyrelago.editor.app.window.commands import edit, file, tools, view
from pyrelago.editor.features.game import plugin as game
from pyrelago.editor.features.islands import plugin as islands
from pyrelago.editor.features.timeline import plugin as fire

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow


def menus(window: MainWindow) -> Menus:
    return {
        "&File": file.entries(window),
        "&Edit": edit.entries(window),
        "&Islands": islands.entries(window),
        "&Tools": tools.entries(window),
        "Fi&re": fire.entries(window),
        "&Game": game.entries(window),
        "&View": view.entries(window),
        "&Help": [
            Command(
                "palette", "Command palette…", lambda: CommandPalette(window, window.actions_).open(), ("Ctrl+Shift+P",)
            ),
            Command("controls", "Mouse and keys", partial(controls_dialog.show_controls, window), ("F1",)),
            Command("hints", "Show the hints again", lambda: window.hints.show_from(0)),
        ],
    }
