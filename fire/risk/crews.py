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

from pyrelago.fire.risk.tally import Tally
from pyrelago.fire.risk.trial import Trial
from pyrelago.world.errors import InputError
from pyrelago.world.progress import CancelledError, Progress

_BATCH_S = 0.25
_MOST_IN_A_BATCH = 256
_LOOK_S = 0.05
MEMORY_A_RUN = 4
"""A thread may want this many times what the first run took, for a larger fire and its tally."""


class CrewError(InputError):
    """The work cannot be done as asked, whatever the world holds."""


class Crew(NamedTuple):
    size: Callable[[], int]
    """How many batches it can work on at once."""
    submit: Callable[[range], Future[Tally]]


def add_up(
    trial: Trial, runs: int, hired: AbstractContextManager[Crew], progress: Progress
) -> Generator[Tally, None, None]:
    """Yields one and the same tally each time that it has grown. Few batches are out at once, which bounds memory."""
    total, given, batch, out = Tally(), 0, 1, dict[Future[Tally], float]()
    with hired as crew:
        while total.runs < runs:
            size = crew.size()
            while given < runs and len(out) <= size:
                count = max(min(batch, (runs - given) // (2 * size or 1)), 1)
                out[crew.submit(range(given, given + count))], given = time.monotonic(), given + count
            progress(f"Burning {trial.scenario.name}" if size else "Waiting for a worker", total.runs / runs)
            for future in wait(out, _LOOK_S, FIRST_COMPLETED).done:
                part, taken_s = future.result(), time.monotonic() - out.pop(future)
                batch = min(int(part.runs * _BATCH_S / max(taken_s, 1e-3)) + 1, 2 * batch, _MOST_IN_A_BATCH)
                total.absorb(part)
                yield total


@contextmanager
def threads(trial: Trial, count: int | None = None) -> Iterator[Crew]:
    """With no count, one for each core, as far as the memory allows. The kernels release the GIL."""
    if count is not None and not 1 <= count <= 1024:
        raise CrewError(f"There cannot be {count} threads. Give from 1 to 1,024.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    size = count or max(min(cores, psutil.virtual_memory().available // (MEMORY_A_RUN * trial.bytes_a_run + 1)), 1)
    over = threading.Event()

    def go_on(stage: str, share: float) -> None:
        if over.is_set():
            raise CancelledError

    with ThreadPoolExecutor(size, "pyrelago-risk") as pool:
        try:
            yield Crew(lambda: size, lambda numbers: pool.submit(trial.run, numbers, go_on))
        finally:
            over.set()
