"""The one error that bad input raises, and warnings about doubtful input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

Warn = Callable[[str], None]
"""Hears of anything doubtful that did not stop the work."""


def ignore_warning(message: str) -> None:
    """The `Warn` of a caller who is not listening."""


class InputError(Exception):
    """A file or value that cannot be used. The message is for the designer: it names the cause and the remedy."""


@contextmanager
def explain_os_errors(doing: str, path: Path) -> Iterator[None]:
    """Report a refusal by the operating system as an `InputError`: "Cannot <doing> <path>: <cause>."."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            f"Cannot {doing} {path}: {cause}. Check the path, its permissions and the free space."
        ) from error


def check_file(path: Path, most_bytes: int | None = None) -> None:
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}. Check the path.")
    if most_bytes and path.stat().st_size > most_bytes:
        raise InputError(f"{path} is larger than the limit of {most_bytes // 2**20} MB.")
