"""The plot of what is burning and what is burnt, which is dragged to scrub."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.app.widgets.time_plot import AXIS_WIDTH, ClockAxis, TimePlot
from pyrelago.editor.features.timeline.comparison import FireComparison
from pyrelago.editor.scene.formatting import HOUR_S, M2_PER_HECTARE
from pyrelago.editor.scene.scene import SolvedFire
from pyrelago.world.core.arrays import Array

OBJECTS_COLOUR = "#ffd75e"
_POINTS = 400
_SMOOTHED_SPAN_S = 2 * HOUR_S
"""A longer plot has the mean burning area. Cells burn out between its points, so single moments would be noise."""
_MEAN_WINDOWS = 50


class AreaPlot(TimePlot):
    """Plots the burnt area, the burning area and the burning objects over time.

    The burning area is far the smaller, so it has its own scale, on the right. A pinned fire's curves are dashed.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session.playhead, axisItems={"bottom": ClockAxis("bottom")})
        self._drawn_inputs: object = None
        self.setToolTip("Drag to scrub the fire. The wheel shows more or less time.")
        self.setAntialiasing(True)
        self.showAxis("right")
        self.getPlotItem().setContentsMargins(-1, 8, -1, 0)
        for side, colour in (("bottom", "muted"), ("left", "muted"), ("right", "accent")):
            self.getAxis(side).setPen(COLOURS["line"])
            self.getAxis(side).setTextPen(COLOURS[colour])
        for side in ("left", "right"):
            self.getAxis(side).setWidth(AXIS_WIDTH)
        colours = COLOURS["muted"], COLOURS["accent"], OBJECTS_COLOUR
        self.curves = [self._curve(colour, pinned=False) for colour in colours]
        """Burnt ground, burning ground and burning objects."""
        self.pinned_curves = [self._curve(colour, pinned=True) for colour in colours]
        self._peak = pg.TextItem(color=OBJECTS_COLOUR, anchor=(0.5, 0.95), fill=COLOURS["well"])
        self._peak.textItem.document().setDocumentMargin(0)
        self.addItem(self._peak)
        self._session = session
        session.view_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        fire = self._session.preview.fire
        pinned = self._session.extension(FireComparison).pinned
        self.show_time()
        span_s = self._playhead.span_s
        if (inputs := (fire and fire.area, pinned and pinned.area, span_s)) == self._drawn_inputs:
            return
        self._drawn_inputs = inputs
        times_s, counts = _sample_curves(fire, span_s)
        pinned_s, pinned_counts = _sample_curves(pinned, span_s)
        maxima = [_round_up(peak) for peak in np.hstack([counts, pinned_counts]).max(1, initial=0)]
        # The objects' curve has no axis, so it leaves room for a label at its peak.
        maxima[2] = 1.45 * max(counts[2].max(initial=1), pinned_counts[2].max(initial=1))
        for curves, when_s, rows in ((self.curves, times_s, counts), (self.pinned_curves, pinned_s, pinned_counts)):
            for curve, values, maximum in zip(curves, rows, maxima, strict=True):
                curve.setData(when_s, values / maximum)
                curve.setVisible(bool(values.any()))
        for side, maximum_ha in zip(("left", "right"), maxima, strict=False):
            self.getAxis(side).setTicks([[(share, f"{share * maximum_ha:,g} ha") for share in (0.5, 1)]])
        peak_s, peak = fire.burn.events.peak if fire else (0, 0)
        self._peak.setText(f"{peak:,} at once")
        self._peak.setVisible(bool(peak) and peak_s <= span_s)
        self._peak.setPos(max(peak_s, span_s / 20), peak / maxima[2])
        self.setRange(xRange=(0, span_s), yRange=(0, 1.08), padding=0)

    def _curve(self, colour: str, pinned: bool) -> pg.PlotCurveItem:
        fill = QColor(colour)
        style = Qt.PenStyle.DashLine if pinned else Qt.PenStyle.SolidLine
        fill.setAlpha(45)
        filled = {} if pinned else {"brush": fill, "fillLevel": 0}
        curve = pg.PlotCurveItem(pen=pg.mkPen(colour, style=style), antialias=True, **filled)
        self.addItem(curve)
        return curve


def _sample_curves(fire: SolvedFire | None, span_s: float) -> tuple[Array, Array]:
    """Return times, and the burnt hectares, the burning hectares and the burning objects at each."""
    if fire is None:
        return np.zeros(0), np.zeros((3, 0))
    times_s = np.linspace(0, min(span_s, fire.burn.solved_to_s), _POINTS)
    burning_m2, burnt_m2 = fire.area.at(times_s)
    if span_s > _SMOOTHED_SPAN_S:
        burning_m2 = fire.area.mean_burning_m2(times_s, span_s / _MEAN_WINDOWS)
    return times_s, np.stack(
        [burnt_m2 / M2_PER_HECTARE, burning_m2 / M2_PER_HECTARE, fire.burn.events.count_burning_at(times_s)]
    )


def _round_up(value: float) -> float:
    if value <= 0:
        return 1.0
    decade = 10.0 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 2, 3, 4, 6, 8, 10) if step * decade >= value)
