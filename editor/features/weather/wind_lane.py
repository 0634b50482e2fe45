"""The timeline's lane of wind, whose keys can be dragged."""

import math

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.lane import GRAB_PX, TimelineLane
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.app.widgets.time_plot import AXIS_WIDTH
from pyrelago.editor.features.weather.editor import WindEditor
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.scenario.scenario import Wind


class WindLane(TimelineLane):
    """The line is the speed, the band round it the gusts, and the arrows show where it blows, with north up."""

    title = "Wind"

    def __init__(self, session: Session) -> None:
        tip = "Double-click to add a key. Drag a key in time and speed, and turn it on the dial. Ctrl-click removes."
        super().__init__(session, 42, tip)
        self._held_top_m_s: float | None = None
        """The scale stays as it is during a drag."""
        self._grab = QPointF()
        self._editor = session.extension(WindEditor)

    def key_point(self, time_s: float, wind: Wind) -> QPointF:
        return QPointF(self.x_of(time_s), self._y_of(wind.speed_m_s))

    def tooltip_at(self, x: float) -> str:
        key = self._key_at(x)
        return f"{clock_text(key[0])}  {key[1].speed_m_s:g} m/s toward {key[1].bearing_deg:.0f}°" if key else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        key = self._key_at(event.position().x())
        self._editor.select(key[0] if key else 0)
        if key and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._editor.remove()
        elif key:
            self._held_top_m_s, self._grab = self._top_m_s, self.key_point(*key) - event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._key_at(event.position().x()):
            self._editor.add(round(self.time_at(event.position().x())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_top_m_s:
            at = event.position() + self._grab
            speed_m_s = min(max((self._y_of(0) - at.y()) / (self._y_of(0) - self._y_of(1)), 0), MAX_WIND_M_S)
            self._editor.edit(time_s=round(self.time_at(at.x())), speed_m_s=round(2 * speed_m_s) / 2)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held_top_m_s = None
        self._session.selection.finish_edit()
        self.update()

    @property
    def _keys(self) -> list[tuple[float, Wind]]:
        scenario = self._session.scenario
        return [(0, scenario.wind), *((key.time_s, key) for key in scenario.wind_keys)]

    @property
    def _top_m_s(self) -> float:
        return self._held_top_m_s or 10.0 * max(math.ceil(max(wind.speed_m_s for _, wind in self._keys) / 8), 1)

    def _y_of(self, speed_m_s: float) -> float:
        return self.height() - 6 - speed_m_s / self._top_m_s * (self.height() - 11)

    def _key_at(self, x: float) -> tuple[float, Wind] | None:
        key = min(reversed(self._keys), key=lambda key: abs(self.x_of(key[0]) - x))
        return key if abs(self.x_of(key[0]) - x) <= GRAB_PX else None

    def _paint(self, painter: QPainter) -> None:
        scenario = self._session.scenario
        span_s = self._session.playhead.span_s
        colour = QColor(COLOURS["wind"])
        painter.drawText(QPointF(self.width() - AXIS_WIDTH + 6, 13), f"{self._top_m_s:g} m/s")
        keys = [key for key in self._keys if key[0] <= span_s]
        line = [
            (self.x_of(time_s), wind.speed_m_s) for time_s, wind in (*keys, (span_s, scenario.steady_wind_at(span_s)))
        ]
        gusts, lulls = (
            [QPointF(x, self._y_of(speed * (1 + way * scenario.gusts))) for x, speed in line] for way in (1, -1)
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 40))
        painter.drawPolygon([*gusts, *reversed(lulls)])
        painter.setPen(QPen(colour, 1.2))
        painter.drawPolyline([QPointF(x, self._y_of(speed)) for x, speed in line])
        painter.setPen(QPen(QColor(COLOURS["muted"]), 1.2))
        for x in range(AXIS_WIDTH + 28, self.width() - AXIS_WIDTH - 8, 56):
            if (wind := scenario.steady_wind_at(self.time_at(x))).speed_m_s:
                _draw_arrow(painter, QPointF(x, self.height() - 11 if wind.speed_m_s > self._top_m_s / 2 else 11), wind)
        picked = self._editor.wind
        for time_s, wind in keys:
            painter.setPen(QPen(QColor(COLOURS["text" if wind is picked else "well"]), 1.5))
            painter.setBrush(colour)
            at = self.key_point(time_s, wind)
            painter.drawPolygon([at + QPointF(*corner) for corner in ((0, -6), (6, 0), (0, 6), (-6, 0))])


def _draw_arrow(painter: QPainter, at: QPointF, wind: Wind) -> None:
    painter.save()
    painter.translate(at)
    painter.rotate(wind.bearing_deg)
    painter.drawLine(QPointF(0, 6), QPointF(0, -6))
    painter.drawPolyline([QPointF(-3, -2.5), QPointF(0, -6), QPointF(3, -2.5)])
    painter.restore()
