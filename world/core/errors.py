"""The error that bad input raises, and the callback that receives warnings about doubtful input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

Warn = Callable[[str], None]
"""A callback that receives a message about anything doubtful that did not stop the work."""


def ignore_warning(message: str) -> None:
    """Discard a warning. This is the default `Warn`."""


class InputError(Exception):
    """A file or value that cannot be used. The message is for the designer: it names the cause and the remedy."""


@contextmanager
def explain_os_errors(action: str, path: Path) -> Iterator[None]:
    """Report a refusal by the operating system as an `InputError`: "Cannot <action> <path>: <cause>."."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            f"Cannot {action} {path}: {cause}. Check the path, its permissions and the free space."
        ) from error


def check_file(path: Path, max_bytes: int | None = None) -> None:
    """Raise `InputError` unless a path is an existing file, no larger than `max_bytes` if that is given."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file is wanted. Check the path.")
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}. Check the path.")
    if max_bytes and path.stat().st_size > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes // 2**20} MB.")
