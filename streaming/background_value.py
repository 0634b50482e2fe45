"""A value that a worker keeps up to date."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from psygnal import Signal

from pyrelago.streaming.workers import Job, WorkerPool, reraise
from pyrelago.world.core.progress import Progress

V = TypeVar("V")


class BackgroundValue(Generic[V]):
    """The old value stands until the new one comes. Of the requests made while one runs, only the last is met."""

    changed = Signal()

    def __init__(self, workers: WorkerPool, failed: Callable[[Exception], None] = reraise) -> None:
        self._workers = workers
        self._on_error = failed
        self._inputs: object = None
        self._pending: Callable[[V | None, Progress], V] | None = None
        self._job: Job[V] | None = None
        self.value: V | None = None

    @property
    def working(self) -> bool:
        return self._job is not None

    def request(self, inputs: object, work: Callable[[V | None, Progress], V]) -> None:
        """Unless these inputs were the last asked for, have `work` make the new value from the old one."""
        if inputs != self._inputs:
            self._inputs = inputs
            self._pending = work
            if not self._job:
                self._start()

    def set(self, inputs: object, value: V | None) -> None:
        """Take a value that needed no worker."""
        if self._job:
            self._job.cancel()
        self._inputs = inputs
        self.value = value
        self._job = None
        self._pending = None

    def _start(self) -> None:
        work = self._pending
        old = self.value
        self._pending = None
        self._job = None
        if work:
            self._job = self._workers.start(
                lambda job: job.send(work(old, job.progress)), self._on_result, failed=self._on_failure
            )

    def _on_result(self, value: V) -> None:
        self.value = value
        self._start()
        self.changed.emit()

    def _on_failure(self, error: Exception) -> None:
        self._start()
        self._on_error(error)
