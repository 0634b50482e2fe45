"""The timeline's lane of events: collapses, explosions, ember jumps, and stretches that are over budget."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPolygonF
from typing_extensions import override

from pyrelago.editor.app.session.extension import TimeWarning
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.lane import GRAB_PX, TimelineLane
from pyrelago.editor.app.widgets.time_plot import AXIS_WIDTH
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.fire.solver.events import FireEventKind, FireEvents
from pyrelago.world.objects.parts import NO_INDEX

_OVER_BUDGET = QColor(240, 60, 80, 70)
_MARK_COLOURS = {FireEventKind.EMBER: "#ff7ad9", FireEventKind.COLLAPSE: "#b79bff", FireEventKind.EXPLOSION: "#ff4d5e"}
_MARK_Y_PX = {FireEventKind.EMBER: 7, FireEventKind.COLLAPSE: 18, FireEventKind.EXPLOSION: 7}
_MARK_SHAPES = {
    FireEventKind.EMBER: ((-0.7, -4), (0.7, -4), (0.7, 4), (-0.7, 4)),
    FireEventKind.COLLAPSE: ((-4.5, -4), (4.5, -4), (0, 5)),
    FireEventKind.EXPLOSION: tuple(
        (r * math.sin(n * math.pi / 6), r * math.cos(n * math.pi / 6)) for n, r in enumerate((6, 2.6) * 6)
    ),
}


class EventLane(TimelineLane):
    """The timeline's lane that marks collapses, explosions and ember jumps, and shades times that are over budget."""

    title = "Events"

    def __init__(self, session: Session) -> None:
        super().__init__(
            session,
            24,
            "▼ a collapse    ✸ an explosion    | an ember jump    red: over budget\n"
            "Click one to go there. N and Shift+N step.",
        )

    @override
    def tooltip_at(self, x: float) -> str:
        lines = []
        if (events := self._events) and (mark := self._mark_at(x)):
            time_s, kind, index = mark
            lines.append(f"{clock_text(time_s)}  {describe_event(events, kind, index)}")
        for warning in self._warnings:
            if self.x_of(warning.from_s) - 1 <= x <= self.x_of(warning.to_s) + 1:
                lines.append(warning.text)
        return "\n".join(lines)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        mark = self._mark_at(event.position().x())
        self._session.playhead.scrub(mark[0] if mark else self.time_at(event.position().x()))

    @property
    def _events(self) -> FireEvents | None:
        fire = self._session.preview.fire
        return fire.burn.events if fire else None

    @property
    def _warnings(self) -> list[TimeWarning]:
        warnings = (warning for extension in self._session.extensions for warning in extension.timeline_warnings())
        return [warning for warning in warnings if warning.from_s < self._session.playhead.span_s]

    def _mark_at(self, x: float) -> tuple[float, FireEventKind, int] | None:
        """Return the time, kind and index of the event at a pixel. Rarer kinds are drawn on top, so they come first."""
        if not (events := self._events):
            return None
        for kind, (times_s, indices) in reversed(events.by_kind.items()):
            if len(times_s):
                nearest = int(abs(times_s - self.time_at(x)).argmin())
                if abs(self.x_of(times_s[nearest]) - x) <= GRAB_PX:
                    return float(times_s[nearest]), kind, int(indices[nearest])
        return None

    @override
    def _paint(self, painter: QPainter) -> None:
        for warning in self._warnings:
            left = self.x_of(warning.from_s)
            right = self.x_of(min(warning.to_s, self._session.playhead.span_s))
            painter.fillRect(QRectF(left, 1, max(right - left, 0), self.height() - 2), _OVER_BUDGET)
        span_s = self._session.playhead.span_s
        width_px = self.width() - 2 * AXIS_WIDTH
        painter.setPen(Qt.PenStyle.NoPen)
        for kind, (times_s, _) in self._events.by_kind.items() if self._events else ():
            painter.setBrush(QColor(_MARK_COLOURS[kind]))
            shape = QPolygonF([QPointF(*corner) for corner in _MARK_SHAPES[kind]])
            for x in np.unique(times_s[times_s <= span_s] / span_s * width_px // 2 * 2).tolist():
                painter.drawPolygon(shape.translated(AXIS_WIDTH + x + 1, _MARK_Y_PX[kind]))


def describe_event(events: FireEvents, kind: FireEventKind, index: int) -> str:
    """Return a sentence about a collapse, an explosion or an ember jump, for its tooltip."""
    if kind is FireEventKind.COLLAPSE:
        support = int(events.burn_states["felled_by"][index])
        cause = "it burns through" if support == NO_INDEX else f"{events.parts.part(support).id} gives way"
        return f"{events.parts.id(index)} falls when {cause}"
    source = events.source_object(index)
    if kind is FireEventKind.EXPLOSION:
        return "Dynamite" if source is None else f"{events.parts.id(source)} explodes"
    return "An ember starts a fire" if source is None else f"An ember from {events.parts.id(source)} starts a fire"
