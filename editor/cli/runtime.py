"""Process-wide settings of the interpreter, which a command may make and a library must not."""

import gc
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyrelago.streaming.heap import configure_heap

_SWITCH_INTERVAL_S = 0.0005
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def favour_main_thread() -> None:
    """Tune the heap, the GIL and the garbage collector so that frames are not held up.

    By default a worker may keep the GIL for 5 ms each time that the main thread lets go of it. And the collector
    runs so often that it takes a tenth of the time to start, and now and then a whole frame.
    """
    configure_heap()
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


@contextmanager
def startup_without_gc() -> Iterator[Callable[[], None]]:
    """Turn the garbage collector off during start-up, and yield a function to call when that is over.

    What is made at the start lasts, so the collector need never look at it.
    """

    def started() -> None:
        gc.freeze()
        gc.enable()

    favour_main_thread()
    gc.disable()
    try:
        yield started
    finally:
        gc.enable()


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Turn SIGTERM, with which CI ends a job, into an exit that unwinds.

    Otherwise a cluster keeps the island that it was sent.
    """
    before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
