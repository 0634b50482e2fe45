"""Refreshing a panel a few times a second, in step with the viewport's frames."""

import time
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from pyrelago.editor.app.session.session import Session

_INTERVAL_S = 0.2


class ThrottledRefresh:
    """Any repaint composes the whole window, which without a GPU costs a fifth of a frame. So while the picture
    moves, a panel is refreshed only along with it.
    """

    def __init__(self, panel: QWidget, session: Session, refresh: Callable[[], None]) -> None:
        self._panel = panel
        self._session = session
        self._refresh = refresh
        self._due_at = 0.0
        self._wanted = False
        self._soon = QTimer(panel, singleShot=True, interval=round(1000 * _INTERVAL_S))
        self._soon.timeout.connect(self._when_still)
        session.view_changed.connect(self._with_the_frame)

    def request(self) -> None:
        self._wanted = self._panel.isVisible()
        if self._wanted and not self._soon.isActive():
            self._soon.start()

    def _with_the_frame(self) -> None:
        if self._wanted and time.monotonic() >= self._due_at:
            self._run()

    def _when_still(self) -> None:
        if self._wanted and self._session.is_animating:
            self._soon.start()
        elif self._wanted:
            self._run()

    def _run(self) -> None:
        self._due_at = time.monotonic() + _INTERVAL_S
        self._wanted = False
        self._refresh()
