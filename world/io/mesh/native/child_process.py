"""Calling a function in a child process, which is watched, can be cancelled, and is kept for the next call."""

import atexit
import inspect
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import psutil

from pyrelago.world.core.limits import MAX_DECODER_BYTES

P = ParamSpec("P")
T = TypeVar("T")
_POLL_S = 0.05
_MAX_IDLE_BYTES = 200 * 2**20
_lock = threading.Lock()
_idle: dict[int, "_ChildProcess"] = {}
"""The child that waits for work, by its parent's process id, so that a fork never takes its parent's."""


def call_in_child(poll: Callable[[], None], function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Return the result of one of this package's functions, or raise `ValueError` with why the file cannot be used.

    `poll` is called all the while, and stops the work by raising.
    """
    poll()
    with _lock:
        child = _idle.pop(os.getpid(), None)
    if child and not child.is_running:
        child.close()
        child = None
    child = child or _ChildProcess()
    is_reusable = False
    try:
        failure, result = child.call((inspect.getfile(function), function.__name__, args, kwargs), poll)
        is_reusable = child.resident_bytes < _MAX_IDLE_BYTES
    finally:
        with _lock:
            is_kept = is_reusable and _idle.setdefault(os.getpid(), child) is child
        if not is_kept:
            child.close()
    if failure:
        raise failure
    return result  # type: ignore[no-any-return]


@atexit.register
def _close_idle_child() -> None:
    if child := _idle.pop(os.getpid(), None):
        child.close()


class _ChildProcess:
    """A Python that runs `serve.py`, and answers one pickled call at a time."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).absolute().with_name("serve.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    @property
    def is_running(self) -> bool:
        """Whether it has not ended."""
        return self._process.poll() is None

    @property
    def resident_bytes(self) -> int:
        """The memory that it holds."""
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            launched = process.children() if sys.platform == "win32" else []  # a venv's python.exe starts the real one
            return sum(one.memory_info().rss for one in (process, *launched))
        return 0

    def call(self, request: object, poll: Callable[[], None]) -> tuple[Exception | None, Any]:
        """Return what the call raised, and its result."""
        with ThreadPoolExecutor(1, "child-process") as thread:
            answer = thread.submit(self._exchange, request)
            try:
                while not wait([answer], _POLL_S).done:
                    poll()
                    if self.resident_bytes > MAX_DECODER_BYTES:
                        raise ValueError(f"it unpacks to more than the limit of {MAX_DECODER_BYTES // 2**20:,} MB")
            except BaseException:
                self._process.kill()
                raise
        try:
            return answer.result()
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise ValueError("it is damaged in a way that crashes its decoder") from error

    def close(self) -> None:
        """End it, and close its pipes."""
        with suppress(OSError), self._process:
            self._process.kill()

    def _exchange(self, request: object) -> tuple[Exception | None, Any]:
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump(request, self._process.stdin, pickle.HIGHEST_PROTOCOL)
        self._process.stdin.flush()
        failure, result = pickle.load(self._process.stdout)
        return failure, result
