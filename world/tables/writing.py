"""Writing a CSV file that a spreadsheet opens rightly."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from pyrelago.world.errors import InputError, explaining_os_errors
from pyrelago.world.storage.durable import write_whole


def write_table(path: Path, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Whole or not at all. Excel needs the byte-order mark to read it as UTF-8."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"Cannot write a table to {path}. End the name with .csv.")
    text = io.StringIO(newline="")
    csv.writer(text).writerows((headings, *rows))
    with explaining_os_errors("write", path):
        write_whole(path, text.getvalue().encode("utf-8-sig"))
