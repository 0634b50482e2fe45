"""A strip of small plots of the streaming's recent past."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget
from typing_extensions import override

from pyrelago.editor.app.widgets.factories import column, label, row
from pyrelago.editor.app.widgets.theme import COLOURS
from pyrelago.editor.features.streaming.monitor import HISTORY_LENGTH, MonitorSample, StreamingMonitor
from pyrelago.streaming.budget import MB, MemoryType, total_bytes


class PlotSeries(NamedTuple):
    """One curve of a streaming plot: its label, and how to read its value from a sample."""

    label_format: str
    """A format string for the latest value."""
    value: Callable[[MonitorSample], float]


def _hit_rate(sample: MonitorSample) -> float:
    return 100 * sample.statistics.hits / max(sample.statistics.hits + sample.statistics.misses, 1)


def _megabytes(memory: MemoryType) -> PlotSeries:
    return PlotSeries(f"{memory} {{:,.0f}} MB", lambda sample: total_bytes(sample.statistics.uses, memory) / MB)


_PLOTS = {
    "Frame time": (PlotSeries("{:,.0f} ms", lambda sample: sample.slowest_ms),),
    "Draws": (PlotSeries("{:.0f} a frame", lambda sample: sample.statistics.draws),),
    "Resident": (
        PlotSeries("{:.0f} regions", lambda sample: sample.statistics.regions),
        PlotSeries("{:.0f} chunks", lambda sample: sample.statistics.chunks),
    ),
    "Queue": (PlotSeries("{:.0f} loads", lambda sample: sample.most_queued),),
    "Cache hits": (PlotSeries("{:.0f}%", _hit_rate),),
    "Memory": (_megabytes(MemoryType.GPU), _megabytes(MemoryType.RAM)),
}
_COLOURS = ("wind", "accent")


class _StreamingPlot(QWidget):
    """One small plot, with a title above and its curves' latest values below."""

    def __init__(self, title: str, series: tuple[PlotSeries, ...]) -> None:
        super().__init__()
        self._series = series
        self.values = list[QLabel]()
        self.curves = []
        self._peak_label = label(style="muted")
        plot = pg.PlotWidget(background=COLOURS["well"], enableMenu=False)
        self._plot = plot
        self._peak_label.setParent(plot)
        self._peak_label.move(4, 2)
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
        layout = column(label(title), plot, row(*self.values, None))
        self.setLayout(layout)
        layout.setSpacing(2)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_samples(self, samples: list[MonitorSample]) -> None:
        values = np.array([[series.value(sample) for sample in samples] for series in self._series])
        for series, curve, text, line in zip(self._series, self.curves, self.values, values, strict=True):
            curve.setData(np.arange(HISTORY_LENGTH - len(line), HISTORY_LENGTH), line)
            text.setText(series.label_format.format(line[-1]))
        self._peak_label.setText("peak " + self._series[values.max(1).argmax()].label_format.format(values.max()))
        self._peak_label.adjustSize()
        self._plot.setRange(xRange=(0, HISTORY_LENGTH - 1), yRange=(0, 1.3 * max(values.max(), 1)), padding=0)


class StreamingPlots(QWidget):
    """A row of plots of recent frame times, draws, residency, loads, cache hits and memory."""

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

    @override
    def sizeHint(self) -> QSize:
        return QSize(600, 146)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and (samples := list(self._monitor.samples)):
            for plot in self.plots.values():
                plot.show_samples(samples)
