"""A strip of small plots of the streaming's recent past."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from pyrelago.editor.app.widgets.factories import column, label, row
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.streaming.monitor import KEPT, MonitorReading, StreamingMonitor
from pyrelago.streaming.budget import MB, MemoryType, total_bytes


class PlotSeries(NamedTuple):
    words: str
    """With a place for the latest value."""
    value: Callable[[MonitorReading], float]


def _hit_rate(reading: MonitorReading) -> float:
    return 100 * reading.gauges.hits / max(reading.gauges.hits + reading.gauges.misses, 1)


def _megabytes(memory: MemoryType) -> PlotSeries:
    return PlotSeries(f"{memory} {{:,.0f}} MB", lambda reading: total_bytes(reading.gauges.uses, memory) / MB)


_PLOTS = {
    "Frame time": (PlotSeries("{:,.0f} ms", lambda reading: reading.slowest_ms),),
    "Draws": (PlotSeries("{:.0f} a frame", lambda reading: reading.gauges.draws),),
    "Resident": (
        PlotSeries("{:.0f} regions", lambda reading: reading.gauges.regions),
        PlotSeries("{:.0f} chunks", lambda reading: reading.gauges.chunks),
    ),
    "Queue": (PlotSeries("{:.0f} loads", lambda reading: reading.most_queued),),
    "Cache hits": (PlotSeries("{:.0f}%", _hit_rate),),
    "Memory": (_megabytes(MemoryType.GPU), _megabytes(MemoryType.RAM)),
}
_COLOURS = ("wind", "accent")


class _StreamingPlot(QWidget):
    def __init__(self, title: str, series: tuple[PlotSeries, ...]) -> None:
        super().__init__()
        self._series = series
        self.values = list[QLabel]()
        self.curves = []
        self._top = label(style="muted")
        self._plot = plot = pg.PlotWidget(background=COLOURS["well"], enableMenu=False)
        self._top.setParent(plot)
        self._top.move(4, 2)
        plot.setMouseEnabled(False, False)
        plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plot.hideButtons()
        for side in ("left", "bottom"):
            plot.hideAxis(side)
        for _, colour in zip(series, _COLOURS, strict=False):
            fill = QColor(COLOURS[colour])
            fill.setAlpha(40)
            self.curves.append(pg.PlotCurveItem(pen=pg.mkPen(COLOURS[colour]), brush=fill, fillLevel=0, antialias=True))
            plot.addItem(self.curves[-1])
            self.values.append(label())
            self.values[-1].setStyleSheet(f"color: {COLOURS[colour]}")
        self.setLayout(layout := column(label(title), plot, row(*self.values, None)))
        layout.setSpacing(2)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_readings(self, readings: list[MonitorReading]) -> None:
        values = np.array([[one.value(reading) for reading in readings] for one in self._series])
        for one, curve, text, line in zip(self._series, self.curves, self.values, values, strict=True):
            curve.setData(np.arange(KEPT - len(line), KEPT), line)
            text.setText(one.words.format(line[-1]))
        self._top.setText("peak " + self._series[values.max(1).argmax()].words.format(values.max()))
        self._top.adjustSize()
        self._plot.setRange(xRange=(0, KEPT - 1), yRange=(0, 1.3 * max(values.max(), 1)), padding=0)


class StreamingPlots(QWidget):
    def __init__(self, monitor: StreamingMonitor) -> None:
        super().__init__()
        self._monitor = monitor
        self.plots = {title: _StreamingPlot(title, series) for title, series in _PLOTS.items()}
        layout = row(*self.plots.values(), margin=8)
        layout.setSpacing(10)
        for title, plot in self.plots.items():
            layout.setStretchFactor(plot, 2 + len(_PLOTS[title]))
        self.setLayout(layout)
        self.setToolTip(
            "Three readings a second, while frames are being drawn. Frame time and queue are the most since the last."
        )
        monitor.updated.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(600, 146)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and (readings := list(self._monitor.readings)):
            for plot in self.plots.values():
                plot.show_readings(readings)
