"""Timing rivals fairly."""

import statistics
import time
from collections.abc import Callable


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(*rivals: Callable[[], float], rounds: int = 7) -> list[float]:
    """The rivals take turns, so that a slow spell of the machine falls on all of them."""
    results = [[rival() for rival in rivals] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]
