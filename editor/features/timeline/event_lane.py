"""The timeline's lane of events: collapses, explosions, ember jumps, and stretches that are over budget."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPolygonF

from pyrelago.editor.app.session.extension import TimeWarning
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.lane import GRAB_PX, TimelineLane
from pyrelago.editor.app.widgets.time_plot import AXIS_WIDTH
from pyrelago.editor.scene.formatting import clock_text
from pyrelago.fire.solver.events import FireEventKind, FireEvents
from pyrelago.world.objects.parts import NO_INDEX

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
        return "\n".join([*lines, *(warning.text for warning in over)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        mark = self._mark_at(event.position().x())
        self._session.playhead.scrub(mark[0] if mark else self.time_at(event.position().x()))

    @property
    def _story(self) -> FireEvents | None:
        fire = self._session.preview.fire
        return fire.burn.events if fire else None

    @property
    def _overruns(self) -> list[TimeWarning]:
        warnings = (warning for extension in self._session.extensions for warning in extension.timeline_warnings())
        return [warning for warning in warnings if warning.from_s < self._session.playhead.span_s]

    def _mark_at(self, x: float) -> tuple[float, FireEventKind, int] | None:
        """The rarer kinds are drawn on top, so they are found first."""
        for kind, (times_s, indices) in reversed(self._story.by_kind.items()) if self._story else ():
            nearest = int(abs(times_s - self.time_at(x)).argmin()) if len(times_s) else None
            if nearest is not None and abs(self.x_of(times_s[nearest]) - x) <= GRAB_PX:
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


def describe_event(story: FireEvents, kind: FireEventKind, index: int) -> str:
    if kind is FireEventKind.COLLAPSE:
        support = int(story.burn_states["felled_by"][index])
        cause = "it burns through" if support == NO_INDEX else f"{story.parts.part(support).id} gives way"
        return f"{story.parts.id(index)} falls when {cause}"
    thrower = story.source_object(index)
    if kind is FireEventKind.EXPLOSION:
        return "Dynamite" if thrower is None else f"{story.parts.id(thrower)} explodes"
    return "An ember starts a fire" if thrower is None else f"An ember from {story.parts.id(thrower)} starts a fire"
