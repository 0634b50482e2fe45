"""Sampling the resource statistics a few times a second, while frames are being drawn."""

from collections import deque
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.statistics import ResourceStatistics
from pyrelago.streaming.budget import GB, BudgetStatus, MemoryType, budget_status, total_bytes

HISTORY_LENGTH = 120
_INTERVAL_MS = 330


class MonitorSample(NamedTuple):
    """One sample of the resources in use, with the slowest frame and the longest load queue since the last."""

    statistics: ResourceStatistics
    slowest_ms: float
    most_queued: int


class StreamingMonitor(QObject):
    """Keeps a short history of samples of the streaming, and compares memory use with its budgets."""

    updated = Signal()

    def __init__(self, editor: Editor) -> None:
        session = editor.session
        viewport = editor.viewport
        super().__init__(viewport.widget)
        self._session = session
        self.viewport = viewport
        self._slowest_s = 0.0
        self._most_queued = 0
        self.samples: deque[MonitorSample] = deque(maxlen=HISTORY_LENGTH)
        self._timer = QTimer(self, singleShot=True, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._take_sample)
        viewport.presented.connect(self._on_frame)
        session.scenery.changed.connect(self._on_load)

    def budget(self, memory: MemoryType) -> tuple[float, float, BudgetStatus]:
        """Return the gigabytes of a type of memory that are in use and allowed, and the budget's status."""
        budgets = self._session.world.budgets
        nbytes = total_bytes(self.samples[-1].statistics.uses if self.samples else (), memory)
        allowed_gb = budgets.gpu_gb if memory is MemoryType.GPU else budgets.ram_gb
        return nbytes / GB, allowed_gb, budget_status(nbytes, allowed_gb)

    def warning(self) -> str:
        """Return a warning if a memory budget is nearly used up or exceeded, or else ""."""
        for memory in MemoryType:
            used_gb, allowed_gb, status = self.budget(memory)
            if status in (BudgetStatus.WARNING, BudgetStatus.OVER_BUDGET):
                return f"{used_gb:.2f} GB of the {allowed_gb:g} GB {memory} budget is in use. F3 shows on what."
        return ""

    def _on_load(self) -> None:
        self._most_queued = max(self._most_queued, self._session.scenery.queued)

    def _on_frame(self, frame_s: float) -> None:
        self._slowest_s = max(self._slowest_s, frame_s)
        if not self._timer.isActive():
            self._timer.start()

    def _take_sample(self) -> None:
        if renderer := self.viewport.renderer:
            statistics = ResourceStatistics.read(self._session, renderer)
            self.samples.append(MonitorSample(statistics, 1000 * self._slowest_s, self._most_queued))
            self._slowest_s = 0.0
            self._most_queued = 0
            self.updated.emit()
