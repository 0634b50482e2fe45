"""The clock that moves the playhead, a flight, a walk, and the sea, plants and flames. It stops while all is still."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from pyrelago.editor.app.session.session import Session

_TICK_MS = 15
_LONGEST_STEP_S = 0.5


class AnimationClock(QTimer):
    """A timer that ticks the session and any camera flight, and runs only while something moves."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._ticked_at = 0.0
        self._flight: Callable[[float], None] | None = None
        self.setInterval(_TICK_MS)
        self.timeout.connect(self._tick)
        session.view_changed.connect(self._start_or_stop)

    def fly(self, flight: Callable[[float], None] | None) -> None:
        """Call a function at each tick with the seconds that have passed, or with None stop calling it."""
        self._flight = flight
        self._start_or_stop()

    def _start_or_stop(self) -> None:
        if not (self._session.is_animating or self._flight):
            self.stop()
        elif not self.isActive():
            self._ticked_at = time.monotonic()
            self.start()

    def _tick(self) -> None:
        now = time.monotonic()
        elapsed_s = min(now - self._ticked_at, _LONGEST_STEP_S)
        self._ticked_at = now
        self._session.tick(elapsed_s)
        if self._flight:
            self._flight(elapsed_s)
        self._start_or_stop()
