"""A compass on which the wind is dragged out as an arrow."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.world.scenario.scenario import Wind

_SIDE_PX = 128
_RADIUS_PX = 50
_RIM_M_S = 20.0


class WindDial(QWidget):
    """A compass, with north up, on which the wind's direction and speed are dragged out as an arrow.

    The arrow's length goes as the square root of the speed, which gives light winds room.
    """

    turned = Signal(object)
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._wind = Wind()
        self.setFixedSize(_SIDE_PX, _SIDE_PX)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setToolTip("Drag toward where the wind blows. The rings are 5 and 20 m/s, and the centre is calm.")

    def show_wind(self, wind: Wind) -> None:
        """Draw the arrow for a wind."""
        if wind != self._wind:
            self._wind = wind
            self.update()

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        east = event.position().x() - _SIDE_PX / 2
        south = event.position().y() - _SIDE_PX / 2
        speed = _RIM_M_S * min(math.hypot(east, south) / _RADIUS_PX, 1) ** 2
        self.turned.emit(Wind(speed_m_s=round(speed, 1), bearing_deg=round(Wind.from_vector(east, south).bearing_deg)))

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.finished.emit()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(_SIDE_PX / 2, _SIDE_PX / 2)
            painter.setPen(QColor(COLOURS["line"]))
            painter.setBrush(QColor(COLOURS["well"]))
            for radius in (_RADIUS_PX, _RADIUS_PX / 2):
                painter.drawEllipse(QPointF(), radius, radius)
            painter.setPen(QColor(COLOURS["muted"]))
            for letter, (x, y) in zip("NESW", ((0, -1), (1, 0), (0, 1), (-1, 0)), strict=True):
                box = QRectF(-8, -8, 16, 16).translated(x * (_RADIUS_PX + 8), y * (_RADIUS_PX + 8))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letter)
            painter.setPen(QPen(QColor(COLOURS["wind"]), 2.5, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(QColor(COLOURS["wind"]))
            painter.drawEllipse(QPointF(), 1.5, 1.5)
            if length := _RADIUS_PX * math.sqrt(min(self._wind.speed_m_s / _RIM_M_S, 1)):
                painter.rotate(self._wind.bearing_deg)
                painter.drawLine(QPointF(), QPointF(0, -length))
                painter.drawPolygon([QPointF(0, -length), QPointF(-3.5, 7 - length), QPointF(3.5, 7 - length)])
