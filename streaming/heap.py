"""Returning freed memory to the operating system, which glibc alone does too seldom for a streaming program."""

import ctypes
import gc
import sys
from contextlib import suppress

# The options of mallopt(3).
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8

_LARGE_BYTES = 3 * 2**20


def configure_heap() -> None:
    """Set glibc's allocator to use one arena, and to give large blocks straight back to the system.

    Call this before any thread starts. Otherwise each thread keeps what it has freed, and large arrays leave holes.
    """
    _call_glibc("mallopt", _M_ARENA_MAX, 1)
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, _LARGE_BYTES)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 4 * _LARGE_BYTES)


def release_free_memory() -> None:
    """Collect garbage, and return the heap's free memory to the operating system.

    This takes some tens of milliseconds, so do it behind a loading screen.
    """
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), name)(*arguments)
