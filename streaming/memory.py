"""Giving freed memory back to the operating system."""

import ctypes
import gc
import sys
from contextlib import suppress


def give_back() -> None:
    """It takes some tens of milliseconds, so do it behind a loading screen.

    glibc keeps what each thread has freed for that thread alone, so the process would creep up island by island.
    """
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)
