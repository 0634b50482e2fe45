"""Locking a world's folder. The operating system holds a lock for its process, so a crash leaves none stuck."""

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
"""The lock that `lock_for_editor` returns."""

_held: set[tuple[int, str]] = set()
"""The thread and the folder of each write lock that is held. A thread may take its own lock again."""


class FolderBusyError(InputError):
    """Another program is changing a folder."""


class WorldInUseError(InputError):
    """Another editor has the world open."""


@contextmanager
def lock_folder(folder: Path, purpose: str, busy_message: str, wait_s: float = _SAVE_WAIT_S) -> Iterator[None]:
    """Hold a folder's write lock for the length of the block, making the folder if need be.

    If the lock is not free within `wait_s`, this raises `FolderBusyError` with `busy_message`.
    `purpose` is the verb, such as "save to", in the error for a folder that cannot be made.
    """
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
                if time.monotonic() >= deadline:
                    raise FolderBusyError(busy_message)
                time.sleep(_POLL_S)
        _held.add(holder)
        yield
    finally:
        _held.discard(holder)
        os.close(descriptor)


def lock_for_save(folder: Path) -> AbstractContextManager[None]:
    """Hold a folder's write lock for one save. Two saves at once would remove each other's files."""
    return lock_folder(folder, "save to", f"Another program is changing {folder}. Try again when it is done.")


def lock_for_command(folder: Path) -> AbstractContextManager[None]:
    """Hold a folder's write lock from opening its world until saving it, so that commands take turns.

    A folder that does not exist is neither made nor locked.
    """
    busy_message = f"Another command is changing {folder}. Try again when it is done."
    with explain_os_errors("change", folder):
        return lock_folder(folder, "change", busy_message, _COMMAND_WAIT_S) if folder.is_dir() else nullcontext()


def lock_for_editor(folder: Path) -> EditorLock:
    """Take and return the lock that makes this the only editor of a folder, until the lock is released.

    Raises `WorldInUseError` if another editor holds it, and `InputError` if it cannot be made.
    """
    with explain_os_errors("write to", platformdirs.user_cache_path("pyrelago")):
        lock = filelock.FileLock(_lock_file(folder, "editor"), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout as error:
            raise WorldInUseError(f"{folder} is open in another Pyrelago window.") from error
    return lock


def _open_lock_descriptor(folder: Path) -> int:
    """Open the descriptor to lock: the folder itself, which needs no disk space and holds for every user.

    Windows locks only files, so a lock file is used there.
    """
    if os.name == "posix":
        return os.open(folder, os.O_RDONLY)
    return os.open(_lock_file(folder, "writer"), os.O_RDWR | os.O_CREAT)


def _lock_file(folder: Path, role: str) -> Path:
    """Return a lock file's path in the user's cache.

    The world's folder may be read-only, and is under version control.
    """
    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(folder)))).hexdigest()[:32]
    locks = platformdirs.user_cache_path("pyrelago") / "locks"
    locks.mkdir(parents=True, exist_ok=True)
    return locks / f"{name}.{role}"
