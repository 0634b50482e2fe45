"""Writing files so that a crash or a power cut never leaves half of one."""

import errno
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pyrelago.world.core.errors import explain_os_errors

PARTIAL_SUFFIX = ".partial"
"""Added to a file's name while the file is being written."""


@contextmanager
def atomic_replacement(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write to, which replaces `path` in one step if the block ends without an error."""
    partial = path.with_name(path.name + PARTIAL_SUFFIX)
    try:
        partial.unlink(missing_ok=True)
        partial.touch()
        yield partial
        flush_file(partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that it holds either all of the new bytes or all of its old ones. Raises `OSError`."""
    with atomic_replacement(path) as partial:
        partial.write_bytes(data)


def write_all_atomically(files: Iterable[tuple[Path, Callable[[], bytes]]]) -> None:
    """Write several files, and replace none until all are on the disk. Raises `InputError`.

    Each file is opened before its bytes are asked for, so that a bad path is found ahead of long work.
    """
    with ExitStack() as stack:
        for path, encode in files:
            stack.enter_context(explain_os_errors("write", path))
            partial = stack.enter_context(atomic_replacement(path))
            if path.is_dir():
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
            partial.write_bytes(encode())
            flush_file(partial)


def flush_file(path: Path) -> None:
    """Have a file's bytes reach the disk."""
    with path.open("rb+") as stream:
        os.fsync(stream.fileno())


def sync_folder(folder: Path) -> None:
    """Flush a folder's list of file names to the disk. Windows has no call for this, so nothing is done there."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
