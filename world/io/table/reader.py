"""Reading CSV as spreadsheets save it: with any delimiter, decimal mark and letter case, and with title rows."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pyrelago.world.core.errors import InputError, Warn, check_file, explain_os_errors, ignore_warning
from pyrelago.world.core.limits import MAX_TABLE_BYTES
from pyrelago.world.io.table.cells import clean_cell, unescape_name
from pyrelago.world.io.text import decode_text

TABLE_SUFFIXES = ".csv", ".tsv", ".txt"
_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 30
_MAX_HEADING_CHARACTERS = 200
"""A longer cell is no heading. The search for a unit takes a time that grows as the square of the length."""
_MAX_CELL_CHARACTERS = 2**22
"""This is room for the most properties that an object may have, with every character escaped."""
_UNIT = re.compile(r"[(\[](.*)[)\]]")
_ACCEPTED_UNITS = {
    "",
    "m",
    "metres",
    "meters",
    "m/s",
    "s",
    "sec",
    "seconds",
    "s/m",
    "°",
    "deg",
    "degrees",
    "×",
    "x",
    "-",
    "0-1",
    "0..1",
    "hex",
}
_REFUSED_UNITS = {"mm", "cm", "km", "ft", "km/h", "mph", "m/min", "ms", "min", "h", "rad", "%"}
"""Other units, by which a row of units is recognised. In a heading, any unit that is not accepted is refused."""
_TEXT_FIELDS = "name", "prefab", "colour", "paint", "missing", "id", "group", "line", "properties"
_UNITS_ADVICE = "Give metres, seconds, degrees and shares of 1."
_TOTAL_LABELS = {"total", "totals", "sum", "subtotal", "grand total", "average", "mean"}
_AMBIGUOUS_NUMBER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_COMMENT = re.compile("#(?![0-9a-f]{6}$)", re.IGNORECASE)
_DIGITS = re.compile(r"[-+]?[\d.,]+")
ColumnAliases = Mapping[str, Sequence[str]]
"""For each field, the other headings that its column may have, in lower case and with no spaces."""


class CsvRow(NamedTuple):
    """One row of a table, with its line number in the file."""

    line: int
    cells: dict[str, str]
    """The text of each cell, by field. Empty cells are left out."""


class CsvTable:
    """A CSV file whose delimiter and row of headings have been found, and whose rows can be read by field."""

    def __init__(
        self, path: Path, columns: ColumnAliases, code_page: str | int | None = None, warn: Warn = ignore_warning
    ) -> None:
        with explain_os_errors("read", path):
            check_file(path, MAX_TABLE_BYTES)
            data = path.read_bytes()
        if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
            raise InputError(f"{path} is a workbook, and not CSV. Use Save As, and choose CSV.")
        self.path = path
        self._warn = cache(warn)
        self._text = decode_text(data, code_page, str(path)).rstrip("\0\x1a")
        if "\0" in self._text[:4]:
            raise InputError(
                f"{path} has no byte-order mark, and is not UTF-8. Save it as UTF-8, or give --code-page utf-16-le."
            )
        self._field_by_heading = {
            _heading_key(name): field for field, aliases in columns.items() for name in (*aliases, field)
        }
        self._header_line, self._delimiter, self._headings = self._find_header()
        self.fields = [self._field(heading) for heading in self._headings]
        """For each column, the field that its heading names, or None if the heading is not recognised."""

    @property
    def known_fields(self) -> set[str]:
        """The fields that the table has a column for."""
        return {field for field in self.fields if field}

    def check_headings(self, required: str, has_required: bool) -> None:
        """Refuse repeated columns and foreign units, and warn of columns that will not be read.

        Unless `has_required` is true, the table is refused for lacking the headings that `required` describes.
        """
        if not has_required:
            raise InputError(f"{self.path} has no row of headings with {required}. Add one above the values.")
        for heading, field in zip(self._headings, self.fields, strict=True):
            if field and self.fields.count(field) > 1:
                raise InputError(f"{self.path} has two columns for {field}. Remove one, or give it another heading.")
            unit = None if field in (None, *_TEXT_FIELDS) else _UNIT.search(heading)
            if unit and unit[1].strip().lower() not in _ACCEPTED_UNITS:
                raise InputError(f"{self.path} has a column {heading!r:.60}. {_UNITS_ADVICE}")
        columns = zip(self._headings, self.fields, strict=True)
        if unread := [heading for heading, field in columns if heading.strip() and not field]:
            self._warn(f"{self.path} has columns that were not read: {', '.join(unread):.200}.")

    def rows(self, is_data: Callable[[CsvRow], bool]) -> Iterator[CsvRow]:
        """Yield the rows of data under the headings, and warn of notes and totals, which are skipped.

        `is_data` is asked only about a row that looks like a note or a total.
        """
        for row, texts in self._filled_rows():
            if len(texts) == 1 and self._is_run_together(texts[0]):
                raise InputError(
                    f"{self.path}, line {row.line}: its values are all in one cell. Part them with {self._delimiter!r}."
                )
            if (len(texts) == 1 or is_total_label(texts[0]) or _COMMENT.match(texts[0])) and not is_data(row):
                self._warn(f"{self.path}, line {row.line}: {texts[0]!r:.40} is a note or a total, and was not read.")
            elif row.cells:
                yield row

    def _filled_rows(self) -> Iterator[tuple[CsvRow, list[str]]]:
        """Yield each row with all its cells' texts, skipping empty rows, the row of units and repeated headings."""
        for line, record in self._records(self._text, self._delimiter, strict=True):
            cells = [clean_cell(cell) for cell in record]
            texts = list(filter(None, cells))
            if line <= self._header_line or not texts or record == self._headings or self._is_units_row(line, texts):
                continue
            if any(cells[len(self.fields) :]):
                raise InputError(
                    f"{self.path}, line {line}: it has more cells than there are headings. "
                    f"Put quotes round any that holds a {self._delimiter!r}."
                )
            filled = zip(self.fields, cells, strict=False)
            row = CsvRow(line, {field: unescape_name(cell) for field, cell in filled if field and cell})
            yield row, texts

    def number(self, row: CsvRow, field: str) -> float:
        """Parse a cell as a finite number, with either decimal mark, any thousands separators, or a per cent sign.

        A number such as 1,250 is read as the file's other numbers and its delimiter suggest, or else refused.
        """
        text = re.sub(r"[\s'\u2019°]", "", unicodedata.normalize("NFKC", row.cells[field])).replace("−", "-")
        digits = text.removesuffix("%")
        marks = re.findall("[.,]", text)
        decimal = marks[-1] if marks and marks.count(marks[-1]) == 1 else ""
        if _AMBIGUOUS_NUMBER.fullmatch(digits) and decimal not in self._decimal_marks:
            if not self._decimal_marks and (decimal == ",") != (self._delimiter == ";"):
                raise InputError(
                    f"{field} is {row.cells[field]!r}, which could be read in two ways. "
                    "Write it with no mark for thousands, or with a fourth decimal."
                )
            decimal = "" if self._decimal_marks else decimal
        whole, _, fraction = digits.rpartition(decimal) if decimal else (digits, "", "")
        try:
            if not re.fullmatch(r"[^.,_]*|[-+]?\d{1,3}([.,]\d{3})+", whole):
                raise ValueError(whole)
            value = float(re.sub("[.,]", "", whole) + (f".{fraction}" if decimal else ""))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"{field} is {row.cells[field]!r:.60}, which is not a number.")
        return value / 100 if text.endswith("%") else value

    @contextmanager
    def locating_errors(self, row: CsvRow) -> Iterator[None]:
        """Prefix the file's name and a row's line number to any `InputError` that the block raises."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}, line {row.line}: {error}") from error

    def _find_header(self) -> tuple[int, str, list[str]]:
        """Return the line, the delimiter and the cells of the earliest row that has the most recognised headings."""
        candidates = (
            (line, delimiter, cells)
            for delimiter in _DELIMITERS
            for line, cells in islice(self._records(self._text[:100_000], delimiter, strict=False), _MAX_TITLE_ROWS)
        )

        def rank(candidate: tuple[int, str, list[str]]) -> tuple[int, int]:
            line, _, cells = candidate
            return sum(self._field(cell) is not None for cell in cells), -line

        return max(candidates, key=rank, default=(0, ",", []))

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks, of point and comma, that the file's unambiguous numbers use as decimal marks."""
        cells = (
            cell for row, _ in self._filled_rows() for field, cell in row.cells.items() if field not in _TEXT_FIELDS
        )
        numbers = filter(_DIGITS.fullmatch, cells)
        marks = (re.findall("[.,]", cell) for cell in numbers if not _AMBIGUOUS_NUMBER.fullmatch(cell))
        return {cell_marks[-1] for cell_marks in marks if cell_marks and cell_marks.count(cell_marks[-1]) == 1}

    def _is_units_row(self, line: int, texts: list[str]) -> bool:
        """Return whether a row is the row of units under the headings, and refuse it if a unit is foreign."""
        units = [text.strip("()[]").lower() for text in texts] if line == self._header_line + 1 else []
        if not (units and all(unit in _ACCEPTED_UNITS | _REFUSED_UNITS for unit in units)):
            return False
        if refused := _REFUSED_UNITS.intersection(units):
            raise InputError(f"{self.path}, line {line}: it has {min(refused)}. {_UNITS_ADVICE}")
        return True

    def _is_run_together(self, text: str) -> bool:
        """Return whether a lone cell is really a whole row that was written with another delimiter."""
        splits = ([part.strip() for part in text.split(delimiter)] for delimiter in (*_DELIMITERS, None))
        return any(
            len(cells) == len(self.fields) > 1 and sum(map(_is_number, cells)) * 2 >= len(cells) for cells in splits
        )

    def _field(self, heading: str) -> str | None:
        if len(heading.strip()) > _MAX_HEADING_CHARACTERS:
            return None
        return self._field_by_heading.get(_heading_key(_UNIT.sub("", heading)))

    def _records(self, text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
        """Yield the line number and the cells of each record. Unless `strict`, malformed CSV only ends the records."""
        csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            yield from ((reader.line_num, cells) for cells in reader)
        except csv.Error as error:
            if strict:
                raise InputError(
                    f"{self.path}, line {reader.line_num}: it is not CSV ({error}). Save it again."
                ) from error


def is_total_label(text: str) -> bool:
    """Return whether a cell's text is a label such as "Total" or "Mean", which begins a row of totals."""
    return text.casefold().rstrip(": ") in _TOTAL_LABELS


def _is_number(text: str) -> bool:
    return bool(_DIGITS.fullmatch(text))


def _heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
