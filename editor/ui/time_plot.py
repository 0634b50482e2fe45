"""A plot along the fire's time, with the playhead on it, which is dragged to scrub."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from pyrelago.editor.session.playhead import Playhead
from pyrelago.editor.ui.theme import COLOURS


class TimePlot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, playhead: Playhead, **options: Any) -> None:
        super().__init__(background=COLOURS["well"], enableMenu=False, **options)
        self._playhead = playhead
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hideButtons()
        self._line = pg.InfiniteLine(pen=pg.mkPen(COLOURS["text"], width=2))
        self._line.setZValue(1)
        self.addItem(self._line)

    def show_time(self) -> None:
        self._line.setValue(self._playhead.time_s)

    def time_at(self, x: float) -> float:
        return float(self.getViewBox().mapSceneToView(self.mapToScene(round(x), 0)).x())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._playhead.scrub(self.time_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._playhead.zoom(0.8 ** (event.angleDelta().y() / 120))
