"""Progress reports and cancellation for long-running work."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, float], None]
"""A callback that receives the current stage and the share of it that is done, 0 to 1. Raising stops the work."""


class CancelledError(Exception):
    """Raised by a `Progress` callback to stop work whose result is no longer wanted."""


def no_progress(stage: str, share: float) -> None:
    """Discard a progress report. This is the default `Progress`."""


def track_progress(items: Collection[T], stage: str, progress: Progress) -> Iterator[T]:
    """Yield the items, reporting the share that is done before each."""
    for done, item in enumerate(items):
        progress(stage, done / len(items))
        yield item
