"""Sharing a batch's runs among threads or a cluster's workers, and adding up their results."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

import psutil

from pyrelago.fire.risk.batch import MonteCarloBatch
from pyrelago.fire.risk.totals import RunTotals
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import CancelledError, Progress

_TASK_S = 0.25
"""Each task is given enough runs to take about this long."""
_MAX_RUNS_PER_TASK = 256
_POLL_S = 0.05
_RUN_MEMORY_FACTOR = 4
"""A thread may need this many times the first run's memory, for a larger fire and its totals."""


class ExecutorError(InputError):
    """The runs cannot be carried out as asked, because of the options or the cluster and not the world."""


class RunExecutor(NamedTuple):
    """A pool of threads or a cluster, to which ranges of runs are submitted as tasks."""

    size: Callable[[], int]
    """Returns how many tasks can be worked on at once."""
    submit: Callable[[range], Future[RunTotals]]
    """Starts a task that solves the runs with these numbers."""


def accumulate_runs(
    batch: MonteCarloBatch, runs: int, open_executor: AbstractContextManager[RunExecutor], progress: Progress
) -> Generator[RunTotals, None, None]:
    """Solve a number of runs on an executor, and yield the totals each time that they grow.

    The same `RunTotals` object is yielded each time. Only a few tasks are in flight at once, which bounds memory.
    """
    totals = RunTotals()
    submitted = 0
    runs_per_task = 1
    started_at: dict[Future[RunTotals], float] = {}
    with open_executor as executor:
        while totals.runs < runs:
            size = executor.size()
            while submitted < runs and len(started_at) <= size:
                count = max(min(runs_per_task, (runs - submitted) // (2 * size or 1)), 1)
                started_at[executor.submit(range(submitted, submitted + count))] = time.monotonic()
                submitted += count
            progress(f"Burning {batch.scenario.name}" if size else "Waiting for a worker", totals.runs / runs)
            for future in wait(started_at, _POLL_S, FIRST_COMPLETED).done:
                task_totals = future.result()
                taken_s = time.monotonic() - started_at.pop(future)
                runs_per_task = min(
                    int(task_totals.runs * _TASK_S / max(taken_s, 1e-3)) + 1, 2 * runs_per_task, _MAX_RUNS_PER_TASK
                )
                totals.merge(task_totals)
                yield totals


def threads_that_fit(batch: MonteCarloBatch, free_bytes: float, max_threads: int) -> int:
    """Return how many threads can run a batch in some free memory, from 1 to `max_threads`."""
    return max(min(max_threads, int(free_bytes // (_RUN_MEMORY_FACTOR * batch.bytes_per_run + 1))), 1)


@contextmanager
def thread_executor(batch: MonteCarloBatch, count: int | None = None) -> Iterator[RunExecutor]:
    """Open an executor of local threads, which run in parallel since the kernels release the GIL.

    With no count there is one thread for each core, as far as the memory allows.
    """
    if count is not None and not 1 <= count <= 1024:
        raise ExecutorError(f"There cannot be {count} threads. Give from 1 to 1,024.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    size = count or threads_that_fit(batch, psutil.virtual_memory().available, cores)
    closed = threading.Event()

    def stop_if_closed(stage: str, share: float) -> None:
        if closed.is_set():
            raise CancelledError

    with ThreadPoolExecutor(size, "pyrelago-risk") as pool:
        try:
            yield RunExecutor(lambda: size, lambda numbers: pool.submit(batch.run, numbers, stop_if_closed))
        finally:
            closed.set()
