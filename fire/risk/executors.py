"""Sharing a trial's runs out among threads or a cluster's workers, and adding up what comes back."""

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
_MAX_RUNS_PER_TASK = 256
_POLL_S = 0.05
RUN_MEMORY_FACTOR = 4
"""A thread may want this many times what the first run took, for a larger fire and its tally."""


class ExecutorError(InputError):
    """The work cannot be done as asked, whatever the world holds."""


class RunExecutor(NamedTuple):
    size: Callable[[], int]
    """How many batches it can work on at once."""
    submit: Callable[[range], Future[RunTotals]]


def accumulate_runs(
    trial: MonteCarloBatch, runs: int, hired: AbstractContextManager[RunExecutor], progress: Progress
) -> Generator[RunTotals, None, None]:
    """Yields one and the same tally each time that it has grown. Few batches are out at once, which bounds memory."""
    total = RunTotals()
    given = 0
    batch = 1
    out = dict[Future[RunTotals], float]()
    with hired as crew:
        while total.runs < runs:
            size = crew.size()
            while given < runs and len(out) <= size:
                count = max(min(batch, (runs - given) // (2 * size or 1)), 1)
                out[crew.submit(range(given, given + count))] = time.monotonic()
                given = given + count
            progress(f"Burning {trial.scenario.name}" if size else "Waiting for a worker", total.runs / runs)
            for future in wait(out, _POLL_S, FIRST_COMPLETED).done:
                part = future.result()
                taken_s = time.monotonic() - out.pop(future)
                batch = min(int(part.runs * _TASK_S / max(taken_s, 1e-3)) + 1, 2 * batch, _MAX_RUNS_PER_TASK)
                total.merge(part)
                yield total


@contextmanager
def thread_executor(trial: MonteCarloBatch, count: int | None = None) -> Iterator[RunExecutor]:
    """With no count, one for each core, as far as the memory allows. The kernels release the GIL."""
    if count is not None and not 1 <= count <= 1024:
        raise ExecutorError(f"There cannot be {count} threads. Give from 1 to 1,024.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    size = count or max(
        min(cores, psutil.virtual_memory().available // (RUN_MEMORY_FACTOR * trial.bytes_per_run + 1)), 1
    )
    over = threading.Event()

    def go_on(stage: str, share: float) -> None:
        if over.is_set():
            raise CancelledError

    with ThreadPoolExecutor(size, "pyrelago-risk") as pool:
        try:
            yield RunExecutor(lambda: size, lambda numbers: pool.submit(trial.run, numbers, go_on))
        finally:
            over.set()
