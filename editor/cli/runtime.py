"""Settings of the interpreter that a program which draws frames wants, and a library must not make."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyrelago.streaming.heap import configure_heap

_SWITCH_INTERVAL_S = 0.0005
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def favour_main_thread() -> None:
    """By default a worker may keep the GIL for 5 ms each time that the main thread lets go of it.

    And the garbage collector runs so often that it takes a tenth of the time to start, and now and then a whole frame.
    """
    configure_heap()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def startup_without_gc() -> Iterator[Callable[[], None]]:
    """What is made at the start lasts, so the collector need never look at it. Call what this yields once it is."""

    def started() -> None:
        gc.freeze()
        gc.enable()

    favour_main_thread()
    gc.disable()
    try:
        yield started
    finally:
        gc.enable()
