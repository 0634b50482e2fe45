"""The base class of the strips under the timeline's plot, which share its clock."""

from __future__ import annotations

from abc import abstractmethod

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.app.widgets.time_plot import AXIS_WIDTH

GRAB_PX = 7


class TimelineLane(QWidget):
    """A strip under the timeline's plot. A subclass paints its content, and gives its tooltips."""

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
        """Return the x of a time, in pixels."""
        return AXIS_WIDTH + time_s / self._session.playhead.span_s * (self.width() - 2 * AXIS_WIDTH)

    def time_at(self, x: float) -> float:
        """Return the time at an x in pixels, kept within the timeline."""
        return min(max((x - AXIS_WIDTH) / (self.width() - 2 * AXIS_WIDTH), 0), 1) * self._session.playhead.span_s

    @override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            text = self.tooltip_at(event.x()) or self._tip
            QToolTip.showText(event.globalPos(), plain_tip(text), self)
            return True
        return super().event(event)

    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        self._session.playhead.zoom(0.8 ** (event.angleDelta().y() / 120))

    @override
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
    def tooltip_at(self, x: float) -> str:
        """Return the tooltip for what is at an x, or "" for the lane's own."""

    @abstractmethod
    def _paint(self, painter: QPainter) -> None:
        """Paint the lane's content, over its background and under the playhead."""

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
