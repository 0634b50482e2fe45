"""Registers the Game menu, and the live link's place in the status bar."""

from collections.abc import Iterator
from functools import partial

from pyrelago.editor.app.contributions import Command, MenuSection
from pyrelago.editor.app.editor import Editor
from pyrelago.editor.features.game.link.linked_game import LinkedGame
from pyrelago.editor.features.game.link_control import LinkControl
from pyrelago.editor.features.game.play import GodotLauncher
from pyrelago.editor.registry.hooks import hookimpl


@hookimpl
def pyrelago_commands(editor: Editor) -> Iterator[MenuSection]:
    """Register Play from here, and the live link's commands."""
    play = editor.component(GodotLauncher).play
    yield MenuSection("Game", [Command("export.play", "Play from here", play, ("F9",), enabled=editor.is_idle)], 10)
    control = editor.component(LinkControl)
    game = editor.session.extension(LinkedGame)
    while_linked = partial(Command, enabled=lambda: game.linked)
    link_commands = [
        Command("link", "Live link", control.toggle, ("Ctrl+Shift+L",), checked=lambda: control.link is not None),
        Command("link.address", "Copy the link's address", control.copy_address, enabled=lambda: control.link),
        Command("link.settings", "Live link settings…", control.ask_where_to_listen),
        while_linked("link.player", "Go to the game's player", control.go_to_player, ("Shift+G",)),
        while_linked("link.restart", "Start this scenario afresh in the game", control.restart_scenario, ("Shift+F9",)),
    ]
    yield MenuSection("Game", link_commands, 20)


@hookimpl
def pyrelago_setup(editor: Editor) -> None:
    """Show the link's state and warnings, and stop its server with the window."""
    control = editor.component(LinkControl)
    editor.window.statusBar().addPermanentWidget(control.status)
    editor.notices.add_source(30, lambda: control.link.warning if control.link else "")
    editor.closing.connect(control.stop)
