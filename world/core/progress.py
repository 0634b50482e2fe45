"""How long work says how far it is, and learns that it should stop."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, float], None]
"""Called with the stage in hand and the share of it that is done, 0 to 1. It may raise to stop the work."""


class CancelledError(Exception):
    """Raised through the work by a `Progress` whose caller no longer wants the result."""


def no_progress(stage: str, share: float) -> None:
    """The `Progress` of a caller who is not watching."""


def track_progress(items: Collection[T], stage: str, progress: Progress) -> Iterator[T]:
    """Yield the items, reporting before each."""
    for done, item in enumerate(items):
        progress(stage, done / len(items))
        yield item
