"""The strips under the plot that share its clock: what happens when, and the wind's keys."""

from __future__ import annotations

import math
from abc import abstractmethod

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from pyrelago.editor.app.session.fire.playhead import clock_text
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.factories import plain_tip
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.timeline.area_plot import AXIS_WIDTH
from pyrelago.editor.features.why.explanation import describe_event, describe_overrun
from pyrelago.fire.presentation.budget.costs import BudgetOverrun
from pyrelago.fire.solver.events import FireEventKind, FireEvents
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.scenario.scenario import Wind

_GRAB_PX = 7
_OVER_BUDGET = QColor(240, 60, 80, 70)
_MARK_COLOURS = {FireEventKind.EMBER: "#ff7ad9", FireEventKind.COLLAPSE: "#b79bff", FireEventKind.EXPLOSION: "#ff4d5e"}
_MARK_ROWS = {FireEventKind.EMBER: 7, FireEventKind.COLLAPSE: 18, FireEventKind.EXPLOSION: 7}
_MARK_SHAPES = {
    FireEventKind.EMBER: ((-0.7, -4), (0.7, -4), (0.7, 4), (-0.7, 4)),
    FireEventKind.COLLAPSE: ((-4.5, -4), (4.5, -4), (0, 5)),
    FireEventKind.EXPLOSION: tuple(
        (r * math.sin(n * math.pi / 6), r * math.cos(n * math.pi / 6)) for n, r in enumerate((6, 2.6) * 6)
    ),
}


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
        session.forecast.changed.connect(self._refresh)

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
            session.forecast.costs,
        )
        if shown != self._shown:
            self._shown = shown
            self.update()


class EventLane(TimelineLane):
    title = "Events"

    def __init__(self, session: Session) -> None:
        super().__init__(
            session,
            24,
            "▼ a collapse    ✸ an explosion    | an ember jump    red: over budget\n"
            "Click one to go there. N and Shift+N step.",
        )

    def tooltip_at(self, x: float) -> str:
        story = self._story
        mark = self._mark_at(x)
        lines = [f"{clock_text(mark[0])}  {describe_event(story, mark[1], mark[2])}"] if story and mark else []
        over = (one for one in self._overruns if self.x_of(one.from_s) - 1 <= x <= self.x_of(one.to_s) + 1)
        return "\n".join([*lines, *map(describe_overrun, over)])

    def step(self, way: int) -> None:
        """To a collapse or an explosion. Embers are too many to step through."""
        marks = self._story.by_kind if self._story else {}
        times_s = (time_s for kind in marks.keys() - {FireEventKind.EMBER} for time_s in marks[kind].times_s.tolist())
        self._session.playhead.step_among(times_s, way)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        mark = self._mark_at(event.position().x())
        self._session.playhead.scrub(mark[0] if mark else self.time_at(event.position().x()))

    @property
    def _story(self) -> FireEvents | None:
        fire = self._session.preview.fire
        return fire.burn.events if fire else None

    @property
    def _overruns(self) -> list[BudgetOverrun]:
        costs = self._session.forecast.costs
        span_s = self._session.playhead.span_s
        return [one for one in costs.overruns if one.from_s < span_s] if costs else []

    def _mark_at(self, x: float) -> tuple[float, FireEventKind, int] | None:
        """The rarer kinds are drawn on top, so they are found first."""
        for kind, (times_s, indices) in reversed(self._story.by_kind.items()) if self._story else ():
            nearest = int(abs(times_s - self.time_at(x)).argmin()) if len(times_s) else None
            if nearest is not None and abs(self.x_of(times_s[nearest]) - x) <= _GRAB_PX:
                return float(times_s[nearest]), kind, int(indices[nearest])
        return None

    def _paint(self, painter: QPainter) -> None:
        for overrun in self._overruns:
            left = self.x_of(overrun.from_s)
            right = self.x_of(min(overrun.to_s, self._session.playhead.span_s))
            painter.fillRect(QRectF(left, 1, max(right - left, 0), self.height() - 2), _OVER_BUDGET)
        span_s = self._session.playhead.span_s
        wide = self.width() - 2 * AXIS_WIDTH
        painter.setPen(Qt.PenStyle.NoPen)
        for kind, (times_s, _) in self._story.by_kind.items() if self._story else ():
            painter.setBrush(QColor(_MARK_COLOURS[kind]))
            shape = QPolygonF([QPointF(*corner) for corner in _MARK_SHAPES[kind]])
            for x in np.unique(times_s[times_s <= span_s] / span_s * wide // 2 * 2).tolist():
                painter.drawPolygon(shape.translated(AXIS_WIDTH + x + 1, _MARK_ROWS[kind]))


class WindLane(TimelineLane):
    """The line is the speed, the band round it the gusts, and the arrows show where it blows, with north up."""

    title = "Wind"

    def __init__(self, session: Session) -> None:
        tip = "Double-click to add a key. Drag a key in time and speed, and turn it on the dial. Ctrl-click removes."
        super().__init__(session, 42, tip)
        self._held_top_m_s: float | None = None
        """The scale stays as it is during a drag."""
        self._grab = QPointF()

    def key_point(self, time_s: float, wind: Wind) -> QPointF:
        return QPointF(self.x_of(time_s), self._y_of(wind.speed_m_s))

    def tooltip_at(self, x: float) -> str:
        key = self._key_at(x)
        return f"{clock_text(key[0])}  {key[1].speed_m_s:g} m/s toward {key[1].bearing_deg:.0f}°" if key else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        key = self._key_at(event.position().x())
        edits = self._session.edits.wind
        edits.select(key[0] if key else 0)
        if key and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            edits.remove()
        elif key:
            self._held_top_m_s, self._grab = self._top_m_s, self.key_point(*key) - event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._key_at(event.position().x()):
            self._session.edits.wind.add(round(self.time_at(event.position().x())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_top_m_s:
            at = event.position() + self._grab
            speed_m_s = min(max((self._y_of(0) - at.y()) / (self._y_of(0) - self._y_of(1)), 0), MAX_WIND_M_S)
            self._session.edits.wind.edit(time_s=round(self.time_at(at.x())), speed_m_s=round(2 * speed_m_s) / 2)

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
        return key if abs(self.x_of(key[0]) - x) <= _GRAB_PX else None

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
        picked = self._session.edits.wind.wind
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
