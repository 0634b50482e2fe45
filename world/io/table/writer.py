"""Writing CSV files that spreadsheets open correctly."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.io.atomic_writes import write_atomically


def write_table(path: Path, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a CSV file, whole or not at all. It has a byte-order mark, which Excel needs to read it as UTF-8."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"Cannot write a table to {path}. End the name with .csv.")
    text = io.StringIO(newline="")
    csv.writer(text).writerows((headings, *rows))
    with explain_os_errors("write", path):
        write_atomically(path, text.getvalue().encode("utf-8-sig"))
