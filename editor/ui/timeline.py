"""The timeline: play controls, over a plot of the burning and the burnt area that is dragged to scrub."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from pyrelago.editor.session.playhead import SPEEDS, clock_text
from pyrelago.editor.session.session import Session
from pyrelago.editor.ui.actions import Actions
from pyrelago.editor.ui.theme import COLOURS, icon
from pyrelago.editor.ui.widgets import button, column, label, mouse_only, row
from pyrelago.fire.area import AreaCurve

_M2_A_HECTARE = 10_000
_POINTS = 400
_TICK_STEPS_S = (1, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600)


class _ClockAxis(pg.AxisItem):  # type: ignore[misc]
    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        least_s = (high - low) / max(size / 70, 1)
        return [(next((step for step in _TICK_STEPS_S if step >= least_s), math.ceil(least_s / 3600) * 3600), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [clock_text(value) for value in values]


class AreaPlot(pg.PlotWidget):  # type: ignore[misc]
    """The burning area is far the smaller, so it has its own scale, on the right."""

    def __init__(self, session: Session) -> None:
        super().__init__(background=COLOURS["well"], axisItems={"bottom": _ClockAxis("bottom")}, enableMenu=False)
        self._playhead = session.playhead
        self._drawn: tuple[AreaCurve | None, float] = (None, 0.0)
        self.setToolTip("Drag to scrub the fire. The wheel shows more or less time.")
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.hideButtons()
        self.showAxis("right")
        self.getPlotItem().setContentsMargins(0, 8, 0, 0)
        for side, colour in (("bottom", "muted"), ("left", "muted"), ("right", "accent")):
            self.getAxis(side).setPen(COLOURS["line"])
            self.getAxis(side).setTextPen(COLOURS[colour])
        self.burnt, self.burning = self._curve("muted"), self._curve("accent")
        self._line = pg.InfiniteLine(pen=pg.mkPen(COLOURS["text"], width=2))
        self.addItem(self._line)

    def show_area(self, area: AreaCurve | None, solved_to_s: float) -> None:
        self._line.setValue(self._playhead.time_s)
        span_s = self._playhead.span_s
        if area is self._drawn[0] and span_s == self._drawn[1]:
            return
        self._drawn = area, span_s
        times = np.linspace(0, min(span_s, solved_to_s), _POINTS)
        areas = area.at(times) if area else (0 * times, 0 * times)
        for curve, side, values_m2 in zip((self.burning, self.burnt), ("right", "left"), areas, strict=True):
            top_ha = _round_up(values_m2.max() / _M2_A_HECTARE)
            curve.setData(times, values_m2 / _M2_A_HECTARE / top_ha)
            self.getAxis(side).setTicks([[(share, f"{share * top_ha:,g} ha") for share in (0.5, 1)]])
            self.getAxis(side).setWidth(68)
        self.setRange(xRange=(0, span_s), yRange=(0, 1.08), padding=0)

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

    def _curve(self, colour: str) -> pg.PlotCurveItem:
        fill = QColor(COLOURS[colour])
        fill.setAlpha(55)
        curve = pg.PlotCurveItem(pen=pg.mkPen(COLOURS[colour]), brush=fill, fillLevel=0, antialias=True)
        self.addItem(curve)
        return curve


class Timeline(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._play, self._icons = actions["fire.play"], (icon("mdi6.play", "accent"), icon("mdi6.pause", "accent"))
        self._shown_playing: bool | None = None
        self.plot = AreaPlot(session)
        self.plot.setMinimumHeight(70)
        self.clock, self.status = label(style="clock"), label(style="muted")
        self.clock.setMinimumWidth(76)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.burning, self.burnt = label(), label(style="muted")
        self.burning.setStyleSheet(f"color: {COLOURS['accent']}")
        self.speed = mouse_only(QComboBox(), "Playing speed  (, and .)")
        self.speed.addItems([f"{speed}×" for speed in SPEEDS])
        self.speed.activated.connect(lambda index: session.playhead.set_speed(SPEEDS[index]))
        buttons = button(actions["fire.rewind"]), button(self._play), button(actions["fire.end"])
        for one in buttons:
            one.setIconSize(QSize(22, 22))
        zooms = button(actions["time.more"]), button(actions["time.less"])
        controls = row(*buttons, self.clock, self.speed, self.status, self.burnt, label(" "), self.burning, *zooms)
        controls.setStretchFactor(self.status, 1)
        self.setLayout(column(controls, self.plot, margin=6))
        session.view_changed.connect(self._refresh)
        self._refresh()

    def sizeHint(self) -> QSize:
        return QSize(600, 146)

    def _refresh(self) -> None:
        playhead, preview = self._session.playhead, self._session.preview
        area = preview.fire.area if preview.fire else None
        self.plot.show_area(area, preview.fire.burn.solved_to_s if preview.fire else 0)
        if playhead.playing != self._shown_playing:
            self._shown_playing = playhead.playing
            self._play.setIcon(self._icons[playhead.playing])
        self.clock.setText(clock_text(playhead.time_s))
        self.speed.setCurrentIndex(SPEEDS.index(playhead.speed))
        burning_m2, burnt_m2 = area.at(playhead.time_s) if area else (0, 0)
        self.burning.setText(f"■ Burning {burning_m2 / _M2_A_HECTARE:,.2f} ha")
        self.burnt.setText(f"■ Burnt {burnt_m2 / _M2_A_HECTARE:,.2f} ha")
        if not self._session.scenario.ignitions:
            self.status.setText("Nothing is lit: choose Ignite (I) and click the ground")
        elif preview.solving or area is None:
            self.status.setText("Solving…")
        else:
            self.status.setText(f"Out at {clock_text(area.end_s)}" if area.end_s else "Nothing burns on this island")


def _round_up(value: float) -> float:
    if value <= 0:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 2, 3, 4, 6, 8, 10) if step * decade >= value)
