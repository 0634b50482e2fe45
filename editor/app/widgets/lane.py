"""The base class of the strips under the timeline's plot, which share its clock."""

from __future__ import annotations

from abc import abstractmethod

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.app.widgets.time_plot import AXIS_WIDTH

GRAB_PX = 7


class TimelineLane(QWidget):
    """A subclass paints its content, and says what is at a place."""

    title = ""

    def __init__(self, session: Session, height: int, tip: str) -> None:
        super().__init__()
        self._session = session
        self._tip = tip
        self._shown: object = None
        self.setFixedHeight(height)
        session.view_changed.connect(self._refresh)
        session.timeline_changed.connect(self._repaint)

    def x_of(self, time_s: float) -> float:
        return AXIS_WIDTH + time_s / self._session.playhead.span_s * (self.width() - 2 * AXIS_WIDTH)

    def time_at(self, x: float) -> float:
        return min(max((x - AXIS_WIDTH) / (self.width() - 2 * AXIS_WIDTH), 0), 1) * self._session.playhead.span_s

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            words = self.tooltip_at(event.x()) or self._tip
            QToolTip.showText(event.globalPos(), plain_tip(words), self)
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._session.playhead.zoom(0.8 ** (event.angleDelta().y() / 120))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(COLOURS["well"]))
            painter.setPen(QColor(COLOURS["line"]))
            painter.drawLine(AXIS_WIDTH, 0, self.width() - AXIS_WIDTH, 0)
            painter.setPen(QColor(COLOURS["muted"]))
            margin = QRectF(0, 0, AXIS_WIDTH - 10, self.height())
            painter.drawText(margin, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, self.title)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint(painter)
            x = self.x_of(self._session.playhead.time_s)
            painter.setPen(QPen(QColor(COLOURS["text"]), 1))
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))

    @abstractmethod
    def tooltip_at(self, x: float) -> str: ...

    @abstractmethod
    def _paint(self, painter: QPainter) -> None: ...

    def _refresh(self) -> None:
        session = self._session
        shown = (
            session.playhead.time_s,
            session.playhead.span_s,
            session.scenario,
            session.selection.selected,
            id(session.preview.fire),
        )
        if shown != self._shown:
            self._shown = shown
            self.update()

    def _repaint(self) -> None:
        self.update()
