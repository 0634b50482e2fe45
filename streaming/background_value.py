"""A value that is recomputed on a worker thread whenever its inputs change."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from psygnal import Signal

from pyrelago.streaming.workers import Job, WorkerPool, reraise
from pyrelago.world.core.progress import Progress

V = TypeVar("V")


class BackgroundValue(Generic[V]):
    """A value that is recomputed on a worker thread whenever its inputs change.

    The old value stays available until the new one arrives. Of the requests made while a job runs, only the last is
    carried out.
    """

    changed = Signal()
    """Emitted when a worker's result has become the value."""

    def __init__(self, workers: WorkerPool, on_error: Callable[[Exception], None] = reraise) -> None:
        self._workers = workers
        self._on_error = on_error
        self._inputs: object = None
        self._pending: Callable[[V | None, Progress], V] | None = None
        self._job: Job[V] | None = None
        self.value: V | None = None

    @property
    def working(self) -> bool:
        """Whether a new value is being computed."""
        return self._job is not None

    def request(self, inputs: object, work: Callable[[V | None, Progress], V]) -> None:
        """Compute a new value on a worker, unless these inputs equal those of the last request.

        `work` is given the previous value and a progress callback.
        """
        if inputs != self._inputs:
            self._inputs = inputs
            self._pending = work
            if not self._job:
                self._start()

    def set(self, inputs: object, value: V | None) -> None:
        """Store a value that was computed without a worker, and cancel any job. `changed` is not emitted."""
        if self._job:
            self._job.cancel()
        self._inputs = inputs
        self.value = value
        self._job = None
        self._pending = None

    def _start(self) -> None:
        work = self._pending
        previous = self.value
        self._pending = None
        self._job = None
        if work:
            self._job = self._workers.start(
                lambda job: job.send(work(previous, job.progress)), self._on_result, failed=self._on_failure
            )

    def _on_result(self, value: V) -> None:
        self.value = value
        self._start()
        self.changed.emit()

    def _on_failure(self, error: Exception) -> None:
        self._start()
        self._on_error(error)
