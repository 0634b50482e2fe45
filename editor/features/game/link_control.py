"""Switching the live link on and off, and its place in the status bar."""

from __future__ import annotations

import secrets
from ipaddress import IPv4Address
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.navigation import fly_to
from pyrelago.editor.app.widgets.factories import label
from pyrelago.editor.app.widgets.form_dialog import FormDialog
from pyrelago.editor.app.widgets.settings import user_settings
from pyrelago.editor.features.game.link.linked_game import LinkedGame
from pyrelago.world.core.errors import InputError

if TYPE_CHECKING:  # the server's libraries are slow to import, so that waits until the link is switched on
    from pyrelago.editor.features.game.link.live_link import LiveLink

HOST_SETTING = "link/host"
PORT_SETTING = "link/port"
_TOKEN_SETTING = "link/token"
_LOOPBACK = "127.0.0.1"
_DEFAULT_PORT = 47110
_FRAME_MS = 15
_WAITING_MS = 100
_PLAYER_DISTANCE_M = 40.0


class LinkControl:
    """Starts and stops the live link, and shows its state in the status bar.

    The address stays the same from one start to the next, so a game need be given it only once.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._session = editor.session
        self.link: LiveLink | None = None
        self.status = label(style="linked")
        self._drain_timer = QTimer(editor.window)
        self._drain_timer.timeout.connect(lambda: self.link and self.link.drain())

    def toggle(self) -> None:
        """Start the live link, or stop it if it is on."""
        if self.link:
            self.stop()
            return
        from pyrelago.editor.features.game.link.live_link import LiveLink

        settings = user_settings()
        host, port = _parse_address(*_saved_address())
        token = str(settings.value(_TOKEN_SETTING, "")) or secrets.token_hex(16)
        settings.setValue(_TOKEN_SETTING, token)
        self.link = LiveLink(self._session, port, token, host=host)
        self.link.changed.connect(self._refresh)
        self.link.notice.connect(self._editor.notices.post)
        moved = "" if port in (0, self.link.server.port) else f" Port {port} is taken, so the address is a new one."
        self._editor.notices.post(
            f"The live link is on.{moved} Play from here now, or copy the link's address for your own game."
        )
        self._refresh()

    def ask_where_to_listen(self) -> None:
        """Ask for the link's address and port, and restart it on those."""

        def submit() -> None:
            settings = user_settings()
            for name, value in zip((HOST_SETTING, PORT_SETTING), _parse_address(host.text(), port.text()), strict=True):
                settings.setValue(name, value)
            if self.link:
                self.stop()
            self.toggle()

        about = (
            f"On {_LOOPBACK}, only games on this machine can link. For a game on another, give this machine's "
            "address on a network that you trust: the link is not encrypted."
        )
        dialog = FormDialog(self._editor.window, "Live link settings", "Listen", about)
        host, port = map(QLineEdit, _saved_address())
        dialog.fields.addRow("Address", host)
        dialog.fields.addRow("Port", port)
        dialog.ask(submit)

    def stop(self) -> None:
        """Stop the live link, if it is on."""
        if link := self.link:
            self.link = None
            link.close()
            self._refresh()

    def copy_address(self) -> None:
        """Copy the command-line argument that links a game to the clipboard."""
        if self.link:
            QGuiApplication.clipboard().setText(f"--link={self.link.address}")
            self._editor.notices.post(
                "Copied. In Godot, paste it under Debug ▸ Customize Run Instances ▸ Main Run Args."
            )

    def restart_scenario(self) -> None:
        """Tell the linked games to start the current scenario again."""
        if self.link:
            self.link.restart_scenario()

    def go_to_player(self) -> None:
        """Move the camera to the linked game's first player."""
        if position := self._session.extension(LinkedGame).viewpoint:
            fly_to(self._session, *position, _PLAYER_DISTANCE_M)

    def _refresh(self) -> None:
        games = self.link.server.games if self.link else 0
        waiting = f"○ Waiting for a game, on port {self.link.server.port} " if self.link else ""
        if self.link and self.link.server.host != _LOOPBACK:
            waiting += f"of {self.link.server.host} "
        noun = "games" if games > 1 else "game"
        self.status.setText(f"● {games} {noun} linked " if games else waiting)
        if self.link:
            self._drain_timer.start(_FRAME_MS if games else _WAITING_MS)
        else:
            self._drain_timer.stop()
        self._editor.actions.refresh()
        self._editor.notices.refresh()


def _saved_address() -> tuple[str, str]:
    settings = user_settings()
    return str(settings.value(HOST_SETTING, _LOOPBACK)), str(settings.value(PORT_SETTING, _DEFAULT_PORT))


def _parse_address(host: str, port: str) -> tuple[str, int]:
    """Return a validated address and port. An empty address would mean every interface, so it is refused."""
    if not (port.strip().isdecimal() and int(port) < 2**16):
        raise InputError(f"The live link's port, {port!r}, is not a number up to 65535. Correct it in its settings.")
    try:
        return str(IPv4Address(host.strip())), int(port)
    except ValueError as error:
        raise InputError(
            f"The live link's address, {host!r}, is not like {_LOOPBACK}. Correct it in its settings."
        ) from error
