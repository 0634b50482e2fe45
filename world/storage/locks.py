"""Locks on a folder. The system holds them for a process, so a crash leaves none stuck."""

import hashlib
import os
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import filelock
import platformdirs

from pyrelago.world.core.errors import InputError, explain_os_errors

_SAVE_WAIT_S = 30
_COMMAND_WAIT_S = 600
_POLL_S = 0.05
EditorLock = filelock.BaseFileLock

_held: set[tuple[int, str]] = set()
"""Each thread that holds a write lock, with the folder. It may take that lock again."""


class WorldInUseError(InputError):
    """Another editor has the world open."""


@contextmanager
def lock_folder(folder: Path, purpose: str, refusal: str, wait_s: float = _SAVE_WAIT_S) -> Iterator[None]:
    """Make a folder if need be, and hold its write lock. Without the lock nothing goes ahead."""
    holder = threading.get_ident(), os.path.realpath(folder)
    if holder in _held:
        yield
        return
    with explain_os_errors(purpose, folder):
        folder.mkdir(parents=True, exist_ok=True)
    with explain_os_errors("lock", folder):
        descriptor = _open_lock_descriptor(folder)
    try:
        deadline = time.monotonic() + wait_s
        with explain_os_errors("lock", folder):
            while not filelock.lock_descriptor(descriptor, blocking=False):
                if time.monotonic() > deadline:
                    raise InputError(refusal)
                time.sleep(_POLL_S)
        _held.add(holder)
        yield
    finally:
        _held.discard(holder)
        os.close(descriptor)


def lock_for_save(folder: Path) -> AbstractContextManager[None]:
    """The lock for one save. Two saves at once would sweep away each other's files."""
    return lock_folder(folder, "save to", f"Another program is changing {folder}. Try again when it is done.")


def lock_for_command(folder: Path) -> AbstractContextManager[None]:
    """The same lock, from opening a world until saving it, so that commands take turns. No folder is made for it."""
    refusal = f"Another command is changing {folder}. Try again when it is done."
    with explain_os_errors("change", folder):
        return lock_folder(folder, "change", refusal, _COMMAND_WAIT_S) if folder.is_dir() else nullcontext()


def lock_for_editor(folder: Path) -> EditorLock:
    """Be the one editor of a folder, until the lock is released. Raises `WorldInUseError`, or else an `InputError`."""
    with explain_os_errors("write to", platformdirs.user_cache_path("pyrelago")):
        lock = filelock.FileLock(_lock_file(folder, "editor"), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout as error:
            raise WorldInUseError(f"{folder} is open in another Pyrelago window.") from error
    return lock


def _open_lock_descriptor(folder: Path) -> int:
    """A descriptor of the folder itself, which takes no room and holds for every user. Windows locks only files."""
    if os.name == "posix":
        return os.open(folder, os.O_RDONLY)
    return os.open(_lock_file(folder, "writer"), os.O_RDWR | os.O_CREAT)


def _lock_file(folder: Path, role: str) -> Path:
    """A file in the user's cache, since the world's folder may be read-only and is under version control."""
    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(folder)))).hexdigest()[:32]
    locks = platformdirs.user_cache_path("pyrelago") / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    return locks / f"{name}.{role}"
