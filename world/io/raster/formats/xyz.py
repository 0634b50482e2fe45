"""Reading grids written as lists of points (.xyz), which GDAL is not used for: it reads a malformed value as 0."""

import csv
import operator
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, check_file
from pyrelago.world.io.raster.core.coordinates import make_georeference, map_info, read_prj_file
from pyrelago.world.io.raster.core.raster import Channel, Raster
from pyrelago.world.io.text import open_number_file

_MAX_BYTES = 2**28
_MAX_TITLE_ROWS = 30
_BLOCK_LINES = 100_000
_MIN_GRID_FILL = 0.05
"""Points that fill less than this share of their grid are taken to be scattered, as a land survey's are."""
_DELIMITERS = ";", "\t", "|", None, ","
_NUMBER = re.compile(r"[-+]?([\d.,]*\d\.?)(e[-+]?\d+)?|nan", re.IGNORECASE)
_GROUPED_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}([., ])\d{3}(?:\1\d{3}|(?!\1)[.,]\d)")
"""Matches the start of a number that surely has a separator between its thousands."""
_AMBIGUOUS_COMMA = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_EAST_HEADINGS = {"x", "e", "east", "easting", "lon", "long", "lng", "longitude"}
_NORTH_HEADINGS = {"y", "n", "north", "northing", "lat", "latitude"}
_HEIGHT_HEADINGS = {"z", "h", "height", "elevation", "elev", "altitude", "alt", "value"}
_UNIT = re.compile(r"[(\[]([^)\]]*)[)\]]")

_Line = tuple[int, str]
"""A line's number and its text."""


class _XyzFormat(NamedTuple):
    """How the lines of one file are written."""

    delimiter: str | None
    columns: tuple[int, ...] = (0, 1, 2)
    """The indices of the columns for east, north and the value."""
    column_count: int = 3
    unit: str = ""
    thousands_mark: str = ""


@contextmanager
def open_xyz(path: Path) -> Iterator[Raster]:
    """Open a list of points on a regular grid as a raster. They may come in any order, and a missing one is a void."""
    check_file(path, _MAX_BYTES)
    with open_number_file(path) as stream:
        texts = (_normalise(text).strip(" \r\n\0\x1a") for text in stream)
        lines = ((line_number, text) for line_number, text in enumerate(texts, 1) if text.strip(",;|\t "))
        first, layout = _first_point(path, lines)
        east, north, values = _read_points(path, chain([first], lines), layout).T
    columns, west, east_step = _grid_indices(path, east)
    rows, top, south_step = _grid_indices(path, -north)
    crs, crs_unit = read_prj_file(path)
    shape = int(rows.max()) + 1, int(columns.max()) + 1
    if len(values) < _MIN_GRID_FILL * shape[0] * shape[1]:
        raise _scattered_error(path)
    info, notes = map_info(path, shape, make_georeference(path, (east_step, 0, west, 0, -south_step, -top), crs))
    values = values.clip(-3e38, 3e38).astype(np.float32)
    grid = np.full((*shape, 1), np.nan, np.float32)
    grid[rows, columns, 0] = values
    conflicts = (grid[rows, columns, 0] != values) & ~np.isnan(values)
    if conflicts.any():
        index = conflicts.argmax()
        raise InputError(f"{path} gives the point {east[index]:.12g}, {north[index]:.12g} two values. Remove one.")
    yield Raster(info, (Channel("1", unit=layout.unit or crs_unit),), lambda channels: grid[..., channels], notes)


def _normalise(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("−", "-")


def _first_point(path: Path, lines: Iterator[_Line]) -> tuple[_Line, _XyzFormat]:
    """Return the first line of numbers, and the file's format as that line and the headings above it show it."""
    titles: list[str] = []
    for line_number, text in islice(lines, _MAX_TITLE_ROWS):
        for delimiter in _DELIMITERS:
            layout = _format_from_headings(path, titles, delimiter)
            cells = _point_cells(text, layout)
            if cells and all(_NUMBER.fullmatch(cell.replace(" ", "")) for cell in cells):
                grouped = next(filter(None, map(_GROUPED_THOUSANDS.search, cells)), None)
                return (line_number, text), layout._replace(thousands_mark=grouped[1] if grouped else "")
        cells = re.split(r'[\s,;|"]+', text)
        if len(cells) > 1 and all(map(_NUMBER.fullmatch, cells[:2])):
            raise _bad_point_error(path, line_number, text)
        titles.append(text)
    raise InputError(f"{path} is not a list of points: each line must have three numbers, x, y and a height.")


def _format_from_headings(path: Path, titles: list[str], delimiter: str | None) -> _XyzFormat:
    """Return the format that the nearest line of headings gives.

    With no headings there must be three columns: east, north and the value.
    """
    for title in reversed(titles):
        headings = _split_cells(re.sub(r"\s+(?=[(\[])", "", title.casefold().lstrip("#/ ")), delimiter)
        names = [re.split(r"[\W_]", heading)[0] for heading in headings]
        east, north, height = (
            [index for index, name in enumerate(names) if name in known]
            for known in (_EAST_HEADINGS, _NORTH_HEADINGS, _HEIGHT_HEADINGS)
        )
        values = height or [index for index in range(len(names)) if index not in east + north]
        if len(east) == len(north) == len(values) == 1:
            units = [match[1] if (match := _UNIT.search(heading)) else "" for heading in headings]
            if units[east[0]] not in ("", "m", "°", "deg", "degrees") and not read_prj_file(path)[0]:
                raise InputError(f"{path} has coordinates in {units[east[0]]!r:.20}. Give metres, or a .prj file.")
            return _XyzFormat(delimiter, (east[0], north[0], values[0]), len(names), units[values[0]])
    return _XyzFormat(delimiter)


def _split_cells(text: str, delimiter: str | None) -> list[str]:
    if delimiter and '"' in text:
        try:
            cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            return []
    else:
        cells = text.replace('"', "").split(delimiter)
    return [cell.strip() for cell in cells]


def _point_cells(text: str, layout: _XyzFormat) -> list[str]:
    """Return a line's cells for east, north and the value, or an empty list if it has too few or too many."""
    cells = _split_cells(text, layout.delimiter)
    if layout.column_count == 3 and layout.columns == (0, 1, 2):
        cells = list(dropwhile(operator.not_, cells))
    if len(cells) <= max(layout.columns) or any(cells[layout.column_count :]):
        return []
    return [cells[index] for index in layout.columns]


def _read_points(path: Path, lines: Iterator[_Line], layout: _XyzFormat) -> Array:
    """Return the east, north and value of each point. Only a block that NumPy cannot parse is read line by line."""
    blocks = []
    commas: dict[bool, _Line] = {}  # the first number with a comma, by whether that comma is surely decimal
    while block := list(islice(lines, _BLOCK_LINES)):
        numbers = None if layout.thousands_mark else _parse_plain_block([text for _, text in block], layout)
        if numbers is None:
            numbers = np.array([_parse_point(path, line, layout, commas) for line in block if line[1][0] not in "#`"])
        blocks.append(numbers.reshape(-1, 3))
    if False in commas and True not in commas and layout.thousands_mark != ".":
        line_number, cell = commas[False]
        raise InputError(f"{path}, line {line_number}: {cell} could be read in two ways. Save it with decimal points.")
    return np.concatenate(blocks)


def _parse_plain_block(texts: list[str], layout: _XyzFormat) -> Array | None:
    """Parse lines of plain numbers quickly, or return None if any line needs more care."""
    try:
        numbers = np.loadtxt(texts, delimiter=layout.delimiter, comments=None, ndmin=2)
    except ValueError:
        return None
    points = numbers[:, layout.columns] if numbers.shape[1] == layout.column_count else None
    return points if points is not None and (np.abs(points[:, :2]) < 1e12).all() else None


def _parse_point(path: Path, line: _Line, layout: _XyzFormat, commas: dict[bool, _Line]) -> tuple[float, float, float]:
    """Parse one line as east, north and the value, and record in `commas` how it uses a comma."""
    line_number, text = line
    cells = _point_cells(text, layout)
    if layout.thousands_mark:
        cells = [re.sub(rf"(?<=\d)[{layout.thousands_mark}](?=\d{{3}}(?!\d))", "", cell) for cell in cells]
    for cell in cells:
        if "," in cell:
            commas.setdefault(not _AMBIGUOUS_COMMA.fullmatch(cell), (line_number, cell))
    try:
        east, north, value = (float(cell.replace(",", ".")) for cell in cells)
    except ValueError as error:
        raise _bad_point_error(path, line_number, text) from error
    if not (abs(east) < 1e12 and abs(north) < 1e12):
        raise _bad_point_error(path, line_number, text)
    return east, north, value


def _grid_indices(path: Path, coordinates: Array) -> tuple[Array, float, float]:
    """Return each point's index along one axis of the grid, the first coordinate, and the step.

    The file's coordinates may have been rounded.
    """
    distinct, inverse = np.unique(coordinates, return_inverse=True)
    if len(distinct) < 2:
        raise InputError(f"{path} has its points in one line. A grid needs 2 a side.")
    gaps = np.diff(distinct)
    indices = np.concatenate([[0], np.cumsum(np.rint(gaps / np.quantile(gaps, 0.5, method="lower")))])
    step = (distinct[-1] - distinct[0]) / indices[-1]
    if indices[-1] > 2**31 or np.abs(distinct - distinct[0] - indices * step).max() > 0.2 * step:
        raise _scattered_error(path)
    return indices.astype(np.int64)[inverse], float(distinct[0]), float(step)


def _scattered_error(path: Path) -> InputError:
    return InputError(f"The points of {path} do not lie on a regular grid. Grid them first, as gdal_grid does.")


def _bad_point_error(path: Path, line: int, text: str) -> InputError:
    return InputError(f"{path}, line {line}: {text!r:.60} is not three numbers, x, y and a height.")
