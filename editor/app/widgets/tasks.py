"""Long work that the designer asked for: one task at a time, on a worker, with progress and cancel."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from pyrelago.editor.app.widgets.factories import STRETCH, column, label, mouse_only, row
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress

T = TypeVar("T")


class MainThreadWorkers(QObject):
    """A pool whose replies are delivered by Qt's event loop."""

    _woken = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.workers = WorkerPool(self._woken.emit)
        self._woken.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self) -> None:
        self.workers.deliver()


class TaskQueue(QObject):
    """Runs long tasks on a worker, one at a time, and holds the running one's progress."""

    changed = Signal()
    cancelled = Signal(str)

    def __init__(self, workers: WorkerPool, failed: Callable[[Exception], None], parent: QObject) -> None:
        super().__init__(parent)
        self._workers = workers
        self._failed = failed
        self._job: Job[Any] | None = None
        self._dropped: Callable[[], None] | None = None
        self._waiting: list[tuple[Callable[[], None], bool]] = []
        self.replacing = False
        """Whether the running task will replace the world."""
        self.title = self.stage = ""
        self.share = 0.0

    @property
    def busy(self) -> bool:
        """Whether a task is running."""
        return self._job is not None

    @property
    def exclusive(self) -> bool:
        """Whether editing must wait: for this task, or for one in line, which would throw an edit away."""
        return self.replacing or any(exclusive for _, exclusive in self._waiting)

    def enqueue(self, start: Callable[[], None], *, exclusive: bool) -> None:
        """Have this called when the tasks ahead of it are done."""
        self._waiting.append((start, exclusive))
        self.changed.emit()

    def run(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        *,
        exclusive: bool,
        failed: Callable[[Exception], None] | None = None,
        dropped: Callable[[], None] | None = None,
    ) -> None:
        """Start a task, or if one is running, line it up to follow. `dropped` is called if it is cancelled."""
        if self.busy:
            later = partial(self.run, title, work, done, exclusive=exclusive, failed=failed, dropped=dropped)
            self.enqueue(later, exclusive=exclusive)
            return

        def finish(then: Callable[[Any], None]) -> Callable[[Any], None]:
            def deliver(outcome: Any) -> None:
                self._stop()
                try:
                    then(outcome)
                finally:
                    self._start_next()

            return deliver

        self._job = self._workers.start(
            lambda job: job.send(work(job.progress)),
            finish(done),
            failed=finish(failed or self._failed),
            watch=self._on_progress,
        )
        self.title = title
        self.replacing = exclusive
        self._dropped = dropped
        self._on_progress("", 0.0)

    def cancel(self, *, quietly: bool = False) -> None:
        """Stop the running task, and start the next. Unless `quietly`, `cancelled` is emitted."""
        if self.busy:
            if not quietly:
                self.cancelled.emit(f"{self.title} was cancelled.")
            if self._dropped:
                self._dropped()
            self._stop()
            self._start_next()

    def _start_next(self) -> None:
        while self._waiting and not self.busy:
            try:
                start, _ = self._waiting.pop(0)
                start()
            except InputError as error:
                self._failed(error)
        self.changed.emit()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
        self._dropped = None
        self.replacing = False
        self.changed.emit()

    def _on_progress(self, stage: str, share: float) -> None:
        self.stage = stage
        self.share = share
        self.changed.emit()


class TaskProgress(QWidget):
    """A task's title, progress bar and Cancel button: a strip in the status bar, or the whole loading screen."""

    def __init__(self, cancel: Callable[[], object], *, full_size: bool) -> None:
        super().__init__()
        self.title = label(style="clock" if full_size else "")
        self.stage = label(style="muted", wrap=full_size)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(380 if full_size else 120)
        self.cancel = mouse_only(QPushButton("Cancel"), "Stop this  (Esc)")
        self.cancel.clicked.connect(lambda: cancel())
        if full_size:
            self.setObjectName("loading_screen")
            self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
            self.stage.setFixedWidth(380)
            middle = column(STRETCH, self.title, self.stage, self._bar, row(STRETCH, self.cancel), STRETCH)
            self.setLayout(row(STRETCH, middle, STRETCH))
        else:
            self.cancel.setStyleSheet("padding: 1px 10px")
            self.setLayout(row(self.title, self.stage, self._bar, self.cancel))

    def show_progress(self, title: str, stage: str, share: float | None, *, can_cancel: bool) -> None:
        """Show a task's state. A share of None hides the bar, since animating it takes a whole core without a GPU."""
        self.title.setText(title)
        self.stage.setText("" if stage == title else stage)
        self._bar.setVisible(share is not None)
        self._bar.setValue(round(100 * (share or 0)))
        self.cancel.setVisible(can_cancel)
        self.show()
