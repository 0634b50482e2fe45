"""A CSV file as spreadsheets save it: any delimiter, decimal mark and letter case, and rows of titles."""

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
from pyrelago.world.io.text import decode_text

TABLE_SUFFIXES = ".csv", ".tsv", ".txt"
_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 30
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
"""By these a row is known to be one of units. In a heading, any that is not ours is refused."""
_TEXT_FIELDS = "name", "prefab", "colour", "paint", "missing"
_UNITS_ADVICE = "Give metres, seconds, degrees and shares of 1."
_TOTAL_LABELS = {"total", "totals", "sum", "subtotal", "grand total", "average", "mean"}
_SPACES = "".join(one for one in map(chr, range(0x3001)) if one.isspace() and one not in "\x1c\x1d\x1e\x1f")
"""What a name cannot begin or end with."""
_ESCAPED_STARTS = "'=", "'+", "'-", "'@", "''"
"""How a cell starts whose apostrophe is that of `escape_formula`."""
_AMBIGUOUS_NUMBER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_COMMENT = re.compile("#(?![0-9a-f]{6}$)", re.IGNORECASE)
_DIGITS = re.compile(r"[-+]?[\d.,]+")
ColumnAliases = Mapping[str, Sequence[str]]
"""For each field, the other headings that it may have, in small letters and with no spaces."""


class CsvRow(NamedTuple):
    line: int
    cells: dict[str, str]
    """By field. Empty ones are left out."""


class CsvTable:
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
        self._names = {_heading_key(name): field for field, others in columns.items() for name in (*others, field)}
        found = (
            (sum(map(bool, map(self._field, cells))), -line, delimiter, cells)
            for delimiter in _DELIMITERS
            for line, cells in islice(self._records(self._text[:100_000], delimiter, strict=False), _MAX_TITLE_ROWS)
        )
        _, first, self._delimiter, self._headings = max(found, default=(0, 0, ",", []), key=lambda one: one[:2])
        self._header_line, self.fields = -first, [self._field(heading) for heading in self._headings]

    def check_headings(self, needs: str, has_enough: bool) -> None:
        if not has_enough:
            raise InputError(f"{self.path} has no row of headings with {needs}. Add one above the values.")
        for heading, field in zip(self._headings, self.fields, strict=True):
            if field and self.fields.count(field) > 1:
                raise InputError(f"{self.path} has two columns for {field}. Remove one, or give it another heading.")
            if (
                field not in (None, *_TEXT_FIELDS)
                and (unit := _UNIT.search(heading))
                and unit[1].strip().lower() not in _ACCEPTED_UNITS
            ):
                raise InputError(f"{self.path} has a column {heading!r:.60}. {_UNITS_ADVICE}")
        if unread := [one for one, field in zip(self._headings, self.fields, strict=True) if one.strip() and not field]:
            self._warn(f"{self.path} has columns that were not read: {', '.join(unread):.200}.")

    def rows(self, is_data: Callable[[CsvRow], bool]) -> Iterator[CsvRow]:
        """The rows under the headings. `is_data` is asked only about one that looks like a note or a total."""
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
        """Each row with all its texts, but for empty rows, a row of units, and the headings if they come again."""
        for line, record in self._records(self._text, self._delimiter, strict=True):
            cells = [_clean_cell(cell) for cell in record]
            texts = list(filter(None, cells))
            if line <= self._header_line or not texts or record == self._headings or self._is_units(line, texts):
                continue
            if any(cells[len(self.fields) :]):
                more = f"{self.path}, line {line}: it has more cells than there are headings."
                raise InputError(f"{more} Put quotes round any that holds a {self._delimiter!r}.")
            filled = zip(self.fields, cells, strict=False)
            row = CsvRow(line, {field: cell[_is_escaped(cell) :] for field, cell in filled if field and cell})
            yield row, texts

    def number(self, row: CsvRow, field: str) -> float:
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
        whole, _, part = digits.rpartition(decimal) if decimal else (digits, "", "")
        try:
            if not re.fullmatch(r"[^.,_]*|[-+]?\d{1,3}([.,]\d{3})+", whole):
                raise ValueError(whole)
            value = float(re.sub("[.,]", "", whole) + f".{part}" * bool(decimal))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"{field} is {row.cells[field]!r:.60}, which is not a number.")
        return value / 100 if text.endswith("%") else value

    @contextmanager
    def locating_errors(self, row: CsvRow) -> Iterator[None]:
        """An error within this names the file and the line."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}, line {row.line}: {error}") from error

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """Those that the file's other numbers show to be decimal."""
        cells = (
            cell for row, _ in self._filled_rows() for field, cell in row.cells.items() if field not in _TEXT_FIELDS
        )
        numbers = filter(_DIGITS.fullmatch, cells)
        marks = (re.findall("[.,]", cell) for cell in numbers if not _AMBIGUOUS_NUMBER.fullmatch(cell))
        return {found[-1] for found in marks if found and found.count(found[-1]) == 1}

    def _is_units(self, line: int, texts: list[str]) -> bool:
        units = [text.strip("()[]").lower() for text in texts] if line == self._header_line + 1 else []
        if not (units and all(unit in _ACCEPTED_UNITS | _REFUSED_UNITS for unit in units)):
            return False
        if strays := _REFUSED_UNITS.intersection(units):
            raise InputError(f"{self.path}, line {line}: it has {min(strays)}. {_UNITS_ADVICE}")
        return True

    def _is_run_together(self, text: str) -> bool:
        """Whether a lone cell is a whole row that has another delimiter."""
        parts = ([part.strip() for part in text.split(delimiter)] for delimiter in (*_DELIMITERS, None))
        return any(len(some) == len(self.fields) > 1 and sum(map(_is_number, some)) * 2 >= len(some) for some in parts)

    def _field(self, heading: str) -> str | None:
        return self._names.get(_heading_key(_UNIT.sub("", heading)))

    def _records(self, text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            yield from ((reader.line_num, cells) for cells in reader)
        except csv.Error as error:
            if strict:
                raise InputError(
                    f"{self.path}, line {reader.line_num}: it is not CSV ({error}). Save it again."
                ) from error


def is_total_label(text: str) -> bool:
    """Whether a cell has the words that begin a row of totals."""
    return text.casefold().rstrip(": ") in _TOTAL_LABELS


def _is_number(text: str) -> bool:
    return bool(_DIGITS.fullmatch(text))


def escape_formula(name: str) -> str:
    """A spreadsheet would run a cell that starts so as a formula. An apostrophe before it makes it text."""
    return "'" + name if ("'" + name).startswith(_ESCAPED_STARTS) else name


def escape_name(name: str) -> str:
    """A name as it must be written to be read back exactly."""
    return escape_formula(name) if _normalise_text(name) == name else "'" + name


def _is_escaped(cell: str) -> bool:
    return cell.startswith(_ESCAPED_STARTS) or (cell.startswith("'") and _normalise_text(cell[1:]) != cell[1:])


def _clean_cell(cell: str) -> str:
    cell = cell.strip(_SPACES)
    return cell if cell.startswith("'") else _normalise_text(cell).strip(_SPACES)


def _normalise_text(text: str) -> str:
    """Without the NULs of fixed-width exports, the hard spaces of pasted text, or macOS's separate accents."""
    return unicodedata.normalize("NFC", text.replace("\0", "").replace("\xa0", " "))


def _heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
