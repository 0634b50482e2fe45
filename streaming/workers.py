"""Running work off the main thread, and bringing what it says back onto it."""

from __future__ import annotations

import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Generic, TypeVar

from pyrelago.world.core.progress import CancelledError

T = TypeVar("T")

_THREADS = 6
"""The fire, a task, the risk map and the checks may each keep one for long."""
_PROGRESS_INTERVAL_S = 0.05


def _ignore(*arguments: object) -> None:
    """The listener for what nobody asked to hear."""


def reraise(error: Exception) -> None:
    raise error


def _lower_priority() -> None:
    """Let the window's drawing go first when cores are few. Only Linux keeps a niceness for each thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)


class Job(Generic[T]):
    """One piece of work. It gets snapshots and returns values, and after `cancel` nothing that it says is heard."""

    def __init__(self, workers: WorkerPool, hear: Callable[[T], None], watch: Callable[[str, float], None]) -> None:
        self._workers = workers
        self._on_result = hear
        self._on_progress = watch
        self._cancelled = threading.Event()
        self._reported_at = 0.0

    def cancel(self) -> None:
        self._cancelled.set()

    def check_cancelled(self) -> None:
        """On the worker: wait here while the pool is paused, and stop if the job was cancelled."""
        self._workers._unpaused.wait()
        if self._cancelled.is_set():
            raise CancelledError

    def sleep(self, seconds: float) -> None:
        """On the worker: wait, in case the job is about to be cancelled."""
        self._cancelled.wait(seconds)
        self.check_cancelled()

    def progress(self, stage: str, share: float) -> None:
        """On the worker: a `Progress`."""
        self.check_cancelled()
        if (now := time.monotonic()) - self._reported_at > _PROGRESS_INTERVAL_S:
            self._reported_at = now
            self._post(partial(self._on_progress, stage, share))

    def send(self, value: T) -> None:
        """On the worker: hand over a result, which need not be the last."""
        self._post(partial(self._on_result, value))

    def _post(self, reply: Callable[[], None]) -> None:
        self._workers._post(lambda: None if self._cancelled.is_set() else reply())


class WorkerPool:
    """A thread pool whose replies wait until the main thread calls `deliver`."""

    def __init__(self, wake: Callable[[], None] = _ignore) -> None:
        """`wake` is called, on any thread, when there is something to deliver."""
        self._wake = wake
        self._pool = ThreadPoolExecutor(_THREADS, "pyrelago", _lower_priority)
        self._replies: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._running: set[Job[Any]] = set()
        self._unpaused = threading.Event()
        self._unpaused.set()

    @property
    def idle(self) -> bool:
        return not self._running

    def start(
        self,
        work: Callable[[Job[T]], None],
        hear: Callable[[T], None],
        *,
        failed: Callable[[Exception], None] = reraise,
        watch: Callable[[str, float], None] = _ignore,
        ended: Callable[[], None] = _ignore,
    ) -> Job[T]:
        """Run `work` on a thread. The other functions are called on the main thread; `ended` even after a cancel."""
        job = Job(self, hear, watch)

        def run() -> None:
            try:
                job.check_cancelled()
                work(job)
            except CancelledError:
                pass
            except Exception as error:
                job._post(partial(failed, error))
            finally:
                self._post(partial(self._running.discard, job))
                self._post(ended)

        self._running.add(job)
        self._pool.submit(run)
        return job

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Hold every job at its next check, so that the main thread has the GIL to itself for a while."""
        self._unpaused.clear()
        try:
            yield
        finally:
            self._unpaused.set()

    def deliver(self, *, wait: bool = False) -> None:
        """Call the listeners of all the replies that have come, after waiting for one if asked to."""
        if wait and self._running:
            self._replies.get()()
        while not self._replies.empty():
            self._replies.get()()

    def finish(self) -> None:
        """Deliver until no job is left, for callers with no event loop."""
        while self._running or not self._replies.empty():
            self.deliver(wait=True)

    def close(self) -> None:
        """Cancel everything, wait for the threads to stop, and drop what they have said."""
        for job in self._running:
            job.cancel()
        self._unpaused.set()
        self._pool.shutdown()
        self._running.clear()
        self._replies = queue.SimpleQueue()

    def _post(self, reply: Callable[[], None]) -> None:
        self._replies.put(reply)
        self._wake()
