"""The timeline's lane of wind, whose keys can be dragged."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.lane import GRAB_PX, TimelineLane
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.app.widgets.time_plot import AXIS_WIDTH
from pyrelago.editor.features.weather.editor import WindEditor
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.scenario.scenario import Wind


class WindLane(TimelineLane):
    """The timeline's lane that plots the wind, with keys that can be dragged.

    The line is the speed, the band round it the gusts, and the arrows show where it blows, with north up.
    """

    title = "Wind"

    def __init__(self, session: Session) -> None:
        tip = "Double-click to add a key. Drag a key in time and speed, and turn it on the dial. Ctrl-click removes."
        super().__init__(session, 42, tip)
        self._drag_scale_m_s: float | None = None
        """The speed at the top of the lane, which is fixed during a drag. It is None between drags."""
        self._grab_offset = QPointF()
        self._editor = session.extension(WindEditor)

    def key_point(self, time_s: float, wind: Wind) -> QPointF:
        """Return the pixel at which a key with this time and wind is drawn."""
        return QPointF(self.x_of(time_s), self._y_of(wind.speed_m_s))

    @override
    def tooltip_at(self, x: float) -> str:
        if not (key := self._key_at(x)):
            return ""
        time_s, wind = key
        return f"{clock_text(time_s)}  {wind.speed_m_s:g} m/s toward {wind.bearing_deg:.0f}°"

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        key = self._key_at(event.position().x())
        self._editor.select(key[0] if key else 0)
        if key and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._editor.remove()
        elif key:
            self._drag_scale_m_s = self._scale_m_s
            self._grab_offset = self.key_point(*key) - event.position()

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._key_at(event.position().x()):
            self._editor.add(round(self.time_at(event.position().x())))

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag_scale_m_s:
            point = event.position() + self._grab_offset
            speed_m_s = min(max((self._y_of(0) - point.y()) / (self._y_of(0) - self._y_of(1)), 0), MAX_WIND_M_S)
            self._editor.edit(time_s=round(self.time_at(point.x())), speed_m_s=round(2 * speed_m_s) / 2)

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag_scale_m_s = None
        self._session.selection.finish_edit()
        self.update()

    @property
    def _keys(self) -> list[tuple[float, Wind]]:
        scenario = self._session.scenario
        return [(0, scenario.wind), *((key.time_s, key) for key in scenario.wind_keys)]

    @property
    def _scale_m_s(self) -> float:
        return self._drag_scale_m_s or 10.0 * max(math.ceil(max(wind.speed_m_s for _, wind in self._keys) / 8), 1)

    def _y_of(self, speed_m_s: float) -> float:
        return self.height() - 6 - speed_m_s / self._scale_m_s * (self.height() - 11)

    def _key_at(self, x: float) -> tuple[float, Wind] | None:
        key = min(reversed(self._keys), key=lambda key: abs(self.x_of(key[0]) - x))
        return key if abs(self.x_of(key[0]) - x) <= GRAB_PX else None

    @override
    def _paint(self, painter: QPainter) -> None:
        scenario = self._session.scenario
        span_s = self._session.playhead.span_s
        colour = QColor(COLOURS["wind"])
        painter.drawText(QPointF(self.width() - AXIS_WIDTH + 6, 13), f"{self._scale_m_s:g} m/s")
        keys = [key for key in self._keys if key[0] <= span_s]
        line = [
            (self.x_of(time_s), wind.speed_m_s) for time_s, wind in (*keys, (span_s, scenario.steady_wind_at(span_s)))
        ]
        gusts, lulls = (
            [QPointF(x, self._y_of(speed * (1 + sign * scenario.gusts))) for x, speed in line] for sign in (1, -1)
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 40))
        painter.drawPolygon([*gusts, *reversed(lulls)])
        painter.setPen(QPen(colour, 1.2))
        painter.drawPolyline([QPointF(x, self._y_of(speed)) for x, speed in line])
        painter.setPen(QPen(QColor(COLOURS["muted"]), 1.2))
        for x in range(AXIS_WIDTH + 28, self.width() - AXIS_WIDTH - 8, 56):
            if (wind := scenario.steady_wind_at(self.time_at(x))).speed_m_s:
                _draw_arrow(
                    painter, QPointF(x, self.height() - 11 if wind.speed_m_s > self._scale_m_s / 2 else 11), wind
                )
        selected = self._editor.wind
        for time_s, wind in keys:
            painter.setPen(QPen(QColor(COLOURS["text" if wind is selected else "well"]), 1.5))
            painter.setBrush(colour)
            point = self.key_point(time_s, wind)
            painter.drawPolygon([point + QPointF(*corner) for corner in ((0, -6), (6, 0), (0, 6), (-6, 0))])


def _draw_arrow(painter: QPainter, point: QPointF, wind: Wind) -> None:
    painter.save()
    painter.translate(point)
    painter.rotate(wind.bearing_deg)
    painter.drawLine(QPointF(0, 6), QPointF(0, -6))
    painter.drawPolyline([QPointF(-3, -2.5), QPointF(0, -6), QPointF(3, -2.5)])
    painter.restore()
