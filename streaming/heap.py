"""Giving freed memory back to the operating system, which glibc by itself does too seldom for a streaming program."""

import ctypes
import gc
import sys
from contextlib import suppress

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_LARGE_BYTES = 3 * 2**20


def configure_heap() -> None:
    """Call it before any thread starts. Otherwise each keeps what it has freed, and large arrays leave holes."""
    for option, value in ((_M_ARENA_MAX, 1), (_M_MMAP_THRESHOLD, _LARGE_BYTES), (_M_TRIM_THRESHOLD, 4 * _LARGE_BYTES)):
        _call_glibc("mallopt", option, value)


def release_free_memory() -> None:
    """It takes some tens of milliseconds, so do it behind a loading screen."""
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), name)(*arguments)
