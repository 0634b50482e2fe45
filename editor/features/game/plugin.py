"""The Game menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrelago.editor.app.widgets.actions import Command, Entries

if TYPE_CHECKING:
    from pyrelago.editor.app.window.main_window import MainWindow


def entries(window: MainWindow) -> Entries:
    linking = window.linking
    game = window.session.game
    return [
        Command("export.play", "Play in Godot", window.exports.play, ("F9",), enabled=lambda: not window.tasks.busy),
        None,
        Command("link", "Live link", linking.toggle, ("Ctrl+Shift+L",), checked=lambda: linking.link is not None),
        Command("link.address", "Copy the link's address", linking.copy_address, enabled=lambda: linking.link),
        Command("link.settings", "Live link settings…", linking.ask_where_to_listen),
        Command(
            "link.player", "Go to the game's player", linking.go_to_player, ("Shift+G",), enabled=lambda: game.linked
        ),
        Command(
            "link.restart",
            "Start this scenario afresh in the game",
            linking.restart_scenario,
            ("Shift+F9",),
            enabled=lambda: game.linked,
        ),
    ]
