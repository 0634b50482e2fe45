"""The child process's script, which answers pickled calls on its standard input until that is closed."""

import os
import pickle
import runpy
import sys
from functools import cache
from typing import Any

_load = cache(runpy.run_path)


def _answer(path: str, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Exception | None, Any]:
    """Return what a call raised, as a built-in error that the parent can unpickle, and its result."""
    try:
        return None, _load(path)[name](*args, **kwargs)
    except ImportError as error:
        return ImportError(str(error)), None
    except MemoryError:
        return ValueError("it unpacks to more than there is memory for"), None
    except Exception as error:
        return ValueError(str(error) if type(error) is ValueError else f"it is damaged ({error!s:.80})"), None


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not get among the answers
    try:
        while True:
            pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
    finally:
        os._exit(0)  # ufbx crashes when its objects are freed


if __name__ == "__main__":
    _serve()
