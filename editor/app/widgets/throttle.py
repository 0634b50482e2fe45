"""Refreshing a panel a few times a second, in step with the viewport's frames."""

import time
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from pyrelago.editor.app.session.session import Session

_INTERVAL_S = 0.2


class ThrottledRefresh:
    """Limits how often a panel is refreshed.

    Any repaint composes the whole window, which without a GPU costs a fifth of a frame. So while the picture moves, a
    panel is refreshed only along with it.
    """

    def __init__(self, panel: QWidget, session: Session, refresh: Callable[[], None]) -> None:
        self._panel = panel
        self._session = session
        self._refresh = refresh
        self._due_at = 0.0
        self._wanted = False
        self._timer = QTimer(panel, singleShot=True, interval=round(1000 * _INTERVAL_S))
        self._timer.timeout.connect(self._on_timeout)
        session.view_changed.connect(self._on_view_change)

    def request(self) -> None:
        """Have the panel refreshed soon, if it is visible."""
        self._wanted = self._panel.isVisible()
        if self._wanted and not self._timer.isActive():
            self._timer.start()

    def _on_view_change(self) -> None:
        if self._wanted and time.monotonic() >= self._due_at:
            self._run()

    def _on_timeout(self) -> None:
        if self._wanted and self._session.is_animating:
            self._timer.start()
        elif self._wanted:
            self._run()

    def _run(self) -> None:
        self._due_at = time.monotonic() + _INTERVAL_S
        self._wanted = False
        self._refresh()
