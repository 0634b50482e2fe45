"""A strip of plots of what the whole fire costs from the viewpoint, each against its budget."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.viewport.viewport import Viewport
from pyrelago.editor.app.widgets.factories import STRETCH, column, label, row
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.app.widgets.throttle import ThrottledRefresh
from pyrelago.editor.app.widgets.time_plot import TimePlot
from pyrelago.editor.features.cost.forecast import CostForecast
from pyrelago.editor.scene.colours import TIER_COLOURS
from pyrelago.fire.presentation.budget.costs import COST_FIELDS, CostTimeline
from pyrelago.fire.presentation.budget.director import FrameCost

_TIERS = "near", "middle", "billboards", "simulated"
_PLOTS = {
    "fires": ("Fires", "By tier, from the near one at the bottom."),
    "systems": ("Systems", "Fires that want a system. Above the line, the farthest are billboards instead."),
    "particles": ("Particles", "Of the systems and the effects."),
    "lights": ("Lights", "One for each near fire, and as many voices."),
    "draws": ("Draws", "In a game that draws each system and effect by itself, and all billboards together."),
    "signals": ("Signals/s", "Announcements of intensity, in a game at 60 frames a second."),
}


class _CostPlot(QWidget):
    """One cost's plot over time, under its title and its current value."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._name = name
        self._values = np.zeros(1)
        self._budget = np.inf
        self.plot = TimePlot(session.playhead)
        self.value = label()
        self.plot.setToolTip(f"{_PLOTS[name][1]}\nIt spans the same time as the lanes below. Drag to scrub.")
        for side in ("left", "bottom"):
            self.plot.hideAxis(side)
        colours = TIER_COLOURS[::-1] if name == "fires" else (COLOURS["bad"], COLOURS["wind"])
        self.curves = [
            pg.PlotCurveItem(pen=pg.mkPen(colour), brush=QColor(colour).darker(210), fillLevel=0) for colour in colours
        ]
        self._limit = pg.InfiniteLine(angle=0, pen=pg.mkPen(COLOURS["muted"], style=Qt.PenStyle.DashLine))
        for item in self.curves if name == "fires" else (*self.curves, self._limit):
            self.plot.addItem(item)
        layout = column(row(label(_PLOTS[name][0], "muted"), STRETCH, self.value), self.plot)
        self.setLayout(layout)
        layout.setSpacing(1)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_costs(self, costs: CostTimeline | None, span_s: float) -> None:
        """Plot this cost's series from a forecast, or clear the plot if there is none."""
        if costs is None:
            lines = [np.zeros(1)] * len(self.curves)
            self._budget = np.inf
        elif self._name == "fires":
            lines = list(np.cumsum([costs.series(tier) for tier in _TIERS], 0)[::-1])
        else:
            values, self._budget = costs.budgeted_series[self._name]
            lines = [values, np.minimum(values, self._budget)]
            self._limit.setValue(self._budget)
        self._values = lines[0]
        for curve, values in zip(self.curves, lines, strict=True):
            curve.setData(costs.edges_s[:-1] if costs else np.zeros(1), values)
        top = 1.12 * max(self._values.max(), self._budget if self._budget < np.inf else 1, 1)
        self.plot.setRange(xRange=(0, span_s), yRange=(0, top), padding=0)

    def show_time(self, costs: CostTimeline | None, time_s: float, frame_cost: FrameCost | None) -> None:
        """Move the playhead and show the frame's own value. Signals span frames, so they come from the forecast."""
        value = self._values[costs.index_at(time_s)] if costs else 0
        if frame_cost and self._name in COST_FIELDS:
            value = getattr(frame_cost, COST_FIELDS[self._name])
        self.plot.show_time()
        budget = f" / {self._budget:,.0f}" if self._budget < np.inf else ""
        self.value.setText(f"{value:,.0f}{budget}")
        style = f"color: {COLOURS['bad']}" if value > self._budget else ""
        if style != self.value.styleSheet():
            self.value.setStyleSheet(style)


class CostPlots(QWidget):
    """A row of plots, one for each cost, that follows the forecast and the playhead."""

    def __init__(self, session: Session, viewport: Viewport) -> None:
        super().__init__()
        self._session = session
        self._plotted = object()
        self._forecast = session.extension(CostForecast)
        self.plots = {name: _CostPlot(session, name) for name in _PLOTS}
        layout = row(*self.plots.values())
        layout.setSpacing(12)
        self.setLayout(layout)
        self._throttle = ThrottledRefresh(self, session, self._refresh)
        viewport.presented.connect(self._throttle.request)
        self._forecast.changed.connect(self._on_change)
        session.playhead.changed.connect(self._on_change)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _on_change(self) -> None:
        if self._session.is_animating:
            self._throttle.request()
        else:
            self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            costs = self._forecast.costs
            span_s = self._session.playhead.span_s
            frame = self._session.presenter.last_frame
            old = self._plotted
            self._plotted = (costs, span_s)
            for plot in self.plots.values():
                if self._plotted != old:
                    plot.show_costs(costs, span_s)
                plot.show_time(costs, self._session.playhead.time_s, frame.cost if frame else None)
