"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """A file or value that cannot be used. The message is for the designer: it names the cause and the remedy."""


@contextmanager
def explaining_os_errors(doing: str, path: Path) -> Iterator[None]:
    """Report a refusal by the operating system as an `InputError`: "Cannot <doing> <path>: <cause>."."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            f"Cannot {doing} {path}: {cause}. Check the path, its permissions and the free space."
        ) from error
