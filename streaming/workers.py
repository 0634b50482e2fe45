"""A thread pool that runs jobs off the main thread, and delivers their results back on it."""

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
"""The fire preview, a long task, the risk map and the checks may each occupy a thread for a long time."""
_PROGRESS_INTERVAL_S = 0.05


def _ignore(*arguments: object) -> None:
    """Do nothing: the default for an optional callback."""


def reraise(error: Exception) -> None:
    """Raise a job's error on the main thread: the default error callback."""
    raise error


def lower_priority() -> None:
    """Let the window's drawing go first when cores are few. Only Linux keeps a niceness for each thread."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(10)


class Job(Generic[T]):
    """The handle of one piece of background work, shared by the worker and the main thread.

    The work should read only snapshots, and hand back values through `send`.
    """

    def __init__(
        self, workers: WorkerPool, on_result: Callable[[T], None], on_progress: Callable[[str, float], None]
    ) -> None:
        self._workers = workers
        self._on_result = on_result
        self._on_progress = on_progress
        self._cancelled = threading.Event()
        self._reported_at = 0.0

    def cancel(self) -> None:
        """Stop the job at its next check, and drop its undelivered results, progress and error."""
        self._cancelled.set()

    def check_cancelled(self) -> None:
        """On the worker: raise `CancelledError` if the job was cancelled, after waiting out any pause."""
        self._workers._unpaused.wait()
        if self._cancelled.is_set():
            raise CancelledError

    def sleep(self, seconds: float) -> None:
        """On the worker: wait for some seconds, or raise `CancelledError` as soon as the job is cancelled."""
        self._cancelled.wait(seconds)
        self.check_cancelled()

    def progress(self, stage: str, share: float) -> None:
        """On the worker: report progress, and check for cancellation. This is a `Progress` callback."""
        self.check_cancelled()
        now = time.monotonic()
        if now - self._reported_at > _PROGRESS_INTERVAL_S:
            self._reported_at = now
            self._post(partial(self._on_progress, stage, share))

    def send(self, value: T) -> None:
        """On the worker: send a result to the main thread. A job may send any number of them."""
        self._post(partial(self._on_result, value))

    def _post(self, reply: Callable[[], None]) -> None:
        self._workers._post(lambda: None if self._cancelled.is_set() else reply())


class WorkerPool:
    """A thread pool whose results wait in a queue until the main thread calls `deliver`."""

    def __init__(self, wake: Callable[[], None] = _ignore) -> None:
        """`wake` is called, on any thread, when there is something to deliver."""
        self._wake = wake
        self._pool = ThreadPoolExecutor(_THREADS, "pyrelago", lower_priority)
        self._replies: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._running: set[Job[Any]] = set()
        self._unpaused = threading.Event()
        self._unpaused.set()

    @property
    def idle(self) -> bool:
        """Whether every job has ended, and its end has been delivered."""
        return not self._running

    def start(
        self,
        work: Callable[[Job[T]], None],
        on_result: Callable[[T], None],
        *,
        failed: Callable[[Exception], None] = reraise,
        watch: Callable[[str, float], None] = _ignore,
        ended: Callable[[], None] = _ignore,
    ) -> Job[T]:
        """Run `work` on a worker thread, and return its job.

        The callbacks run on the main thread: `on_result` for each value sent, `failed` for an exception, `watch` for
        progress, and `ended` last of all, even after a cancel.
        """
        job = Job(self, on_result, watch)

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
        """Run the callbacks of all queued replies. With `wait`, first block until a running job has one."""
        if wait and self._running:
            self._replies.get()()
        while not self._replies.empty():
            self._replies.get()()

    def finish(self) -> None:
        """Deliver replies until no job is left, for callers with no event loop."""
        while self._running or not self._replies.empty():
            self.deliver(wait=True)

    def close(self) -> None:
        """Cancel every job, wait for the threads to stop, and drop the undelivered replies."""
        for job in self._running:
            job.cancel()
        self._unpaused.set()
        self._pool.shutdown()
        self._running.clear()
        self._replies = queue.SimpleQueue()

    def _post(self, reply: Callable[[], None]) -> None:
        self._replies.put(reply)
        self._wake()
