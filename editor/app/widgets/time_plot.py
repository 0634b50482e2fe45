"""A plot along the fire's time, with the playhead on it, which is dragged to scrub."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QWheelEvent

from pyrelago.editor.app.session.fire.playhead import Playhead
from pyrelago.editor.app.widgets.theme import COLOURS


class TimePlot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, playhead: Playhead, **options: Any) -> None:
        super().__init__(background=COLOURS["well"], enableMenu=False, **options)
        self._playhead = playhead
        self._shown_s = 0.0
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hideButtons()

    def show_time(self) -> None:
        if self._playhead.time_s != self._shown_s:
            self._shown_s = self._playhead.time_s
            self.viewport().update()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        """The playhead is no item, since moving one makes Qt compose the whole window at once, for each plot."""
        box = self.getViewBox()
        x = box.mapViewToScene(QPointF(self._shown_s, 0)).x()
        bounds = box.sceneBoundingRect()
        if bounds.left() - 1 <= x <= bounds.right() + 1:
            painter.fillRect(QRectF(x - 1, bounds.top(), 2, bounds.height()), QColor(COLOURS["text"]))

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
