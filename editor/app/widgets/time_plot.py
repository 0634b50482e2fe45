"""A plot along the fire's time, with the playhead on it, which is dragged to scrub."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QWheelEvent
from typing_extensions import override

from pyrelago.editor.app.session.fire.playhead import Playhead
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.scene.formatting import DAY_S, LONG_STEPS_S, clock_text

AXIS_WIDTH = 68
_TICK_STEPS_S = (1, 5, 10, 30, 60, 120, 300, 600, 900, 1800, *LONG_STEPS_S)


class TimePlot(pg.PlotWidget):  # type: ignore[misc]
    """A plot against the fire's time, which draws the playhead. A drag scrubs, and the wheel zooms."""

    def __init__(self, playhead: Playhead, **options: Any) -> None:
        super().__init__(background=COLOURS["well"], enableMenu=False, **options)
        self._playhead = playhead
        self._shown_s = 0.0
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hideButtons()

    def show_time(self) -> None:
        """Repaint the playhead if it has moved."""
        if self._playhead.time_s != self._shown_s:
            self._shown_s = self._playhead.time_s
            self.viewport().update()

    @override
    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        """Paint the playhead. It is no plot item, since moving one makes Qt compose the whole window at once."""
        box = self.getViewBox()
        x = box.mapViewToScene(QPointF(self._shown_s, 0)).x()
        bounds = box.sceneBoundingRect()
        if bounds.left() - 1 <= x <= bounds.right() + 1:
            painter.fillRect(QRectF(x - 1, bounds.top(), 2, bounds.height()), QColor(COLOURS["text"]))

    def time_at(self, x: float) -> float:
        """Return the time at an x in pixels."""
        return float(self.getViewBox().mapSceneToView(self.mapToScene(round(x), 0)).x())

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._playhead.scrub(self.time_at(event.position().x()))

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        self._playhead.zoom(0.8 ** (event.angleDelta().y() / 120))


class ClockAxis(pg.AxisItem):  # type: ignore[misc]
    """A time axis with round ticks, labelled as a clock."""

    @override
    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        label_px = 70 if high <= DAY_S else 95
        least_s = (high - low) / max(size / label_px, 1)
        return [(next((step for step in _TICK_STEPS_S if step >= least_s), _TICK_STEPS_S[-1]), 0)]

    @override
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [clock_text(value) for value in values]
