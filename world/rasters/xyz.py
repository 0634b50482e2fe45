"""Reading a grid that is written as a list of points (.xyz). GDAL reads a value that is not a number as 0."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError, check_file
from pyrelago.world.rasters.esri import open_text
from pyrelago.world.rasters.geography import crs_beside, georeference_of, map_info
from pyrelago.world.rasters.raster import Channel, Raster

_MOST_BYTES = 2**30
_TITLE_ROWS = 30
_LINES_AT_ONCE = 100_000
_LEAST_FILLED = 0.05
"""Points that fill less of their grid than this are scattered, as a survey's are."""
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?|nan", re.IGNORECASE)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_EAST = {"x", "e", "east", "easting", "lon", "long", "lng", "longitude"}
_NORTH = {"y", "n", "north", "northing", "lat", "latitude"}
_HEADING = re.compile(r"([^\s,;|#/()\[\]]+)\s*(?:[(\[]([^)\]]*)[)\]])?")

_Line = tuple[int, str]


@contextmanager
def open_xyz(path: Path) -> Iterator[Raster]:
    """The points may come in any order. One that is left out is a void."""
    check_file(path, _MOST_BYTES)
    with open_text(path) as stream:
        texts = (text.replace('"', "").replace("−", "-").strip(" \r\n\0\x1a") for text in stream)
        lines = ((number, text) for number, text in enumerate(texts, 1) if text.strip(",;|\t "))
        first, delimiter, titles = _first_point(path, lines)
        points = _points(path, chain([first], lines), delimiter)
    order, unit = _columns(path, titles)
    east, north, values = (points[:, at] for at in order)
    columns, west, east_step = _indices(path, east)
    rows, top, south_step = _indices(path, -north)
    crs, crs_unit = crs_beside(path)
    shape = int(rows.max()) + 1, int(columns.max()) + 1
    if len(values) < _LEAST_FILLED * shape[0] * shape[1]:
        raise _scattered(path)
    info, notes = map_info(path, shape, georeference_of(path, (east_step, 0, west, 0, -south_step, -top), crs))
    values = values.clip(-3e38, 3e38).astype(np.float32)
    grid = np.full((*shape, 1), np.nan, np.float32)
    grid[rows, columns, 0] = values
    if (twice := (grid[rows, columns, 0] != values) & ~np.isnan(values)).any():
        at = twice.argmax()
        raise InputError(f"{path} gives the point {east[at]:.12g}, {north[at]:.12g} two values. Remove one.")
    yield Raster(info, (Channel("1", unit=unit or crs_unit),), lambda channels: grid[..., channels], notes)


def _first_point(path: Path, lines: Iterator[_Line]) -> tuple[_Line, str | None, list[str]]:
    """The first line of three numbers, what parts them, and the lines above it."""
    titles: list[str] = []
    for number, text in islice(lines, _TITLE_ROWS):
        for delimiter in (";", "\t", "|", ",", None):
            cells = _cells(text, delimiter)
            if len(cells) == 3 and all(map(_NUMBER.fullmatch, cells)):
                return (number, text), delimiter, titles
        if len(cells := re.split(r"[\s,;|]+", text)) > 1 and all(map(_NUMBER.fullmatch, cells[:2])):
            raise _not_a_point(path, number, text)
        titles.append(text)
    raise InputError(f"{path} is not a list of points: each line must have three numbers, x, y and a height.")


def _cells(text: str, delimiter: str | None) -> list[str]:
    return [cell.strip() for cell in text.strip(f"{delimiter or ''} \t").split(delimiter)]


def _points(path: Path, lines: Iterator[_Line], delimiter: str | None) -> Array:
    blocks = []
    doubtful: _Line | None = None
    decimal_commas = False
    while block := list(islice(lines, _LINES_AT_ONCE)):
        block = [(number, text) for number, text in block if not text.startswith("#")]
        texts = [text.strip(f"{delimiter or ''} \t") for _, text in block]
        if delimiter != "," and any("," in text for text in texts):
            if not decimal_commas:
                cells = [(number, cell) for number, text in block for cell in _cells(text, delimiter) if "," in cell]
                doubtful = doubtful or cells[0]
                decimal_commas = not all(_EITHER_WAY.fullmatch(cell) for _, cell in cells)
            texts = [text.replace(",", ".") for text in texts]
        if (numbers := _parsed(texts, delimiter)) is None:
            at = next(at for at, text in enumerate(texts) if _parsed([text], delimiter) is None)
            raise _not_a_point(path, *block[at])
        blocks.append(numbers)
    if doubtful and not decimal_commas:
        raise InputError(
            f"{path}, line {doubtful[0]}: {doubtful[1]} could be read in two ways. Save it with decimal points."
        )
    return np.concatenate(blocks)


def _parsed(texts: list[str], delimiter: str | None) -> Array | None:
    try:
        numbers = np.loadtxt(texts, delimiter=delimiter, ndmin=2) if texts else np.empty((0, 3))
    except ValueError:
        return None
    return numbers if numbers.shape[1] == 3 and (np.abs(numbers[:, :2]) < 1e12).all() else None


def _columns(path: Path, titles: list[str]) -> tuple[tuple[int, ...], str]:
    """Which columns hold east, north and the value, and the value's unit, by the headings if there are any."""
    for title in reversed(titles):
        headings = _HEADING.findall(title.casefold())
        names = [name.partition("_")[0] for name, _ in headings]
        east, north = ([at for at, name in enumerate(names) if name in known] for known in (_EAST, _NORTH))
        if len(names) == 3 and len(east) == len(north) == 1:
            value = 3 - east[0] - north[0]
            if headings[east[0]][1] not in ("", "m", "°", "deg", "degrees") and not crs_beside(path)[0]:
                raise InputError(
                    f"{path} has coordinates in {headings[east[0]][1]!r:.20}. Give metres, or a .prj file."
                )
            return (east[0], north[0], value), headings[value][1]
    return (0, 1, 2), ""


def _indices(path: Path, coordinates: Array) -> tuple[Array, float, float]:
    """Each point's place along one side of the grid, the first coordinate, and the step. They may be rounded."""
    distinct, inverse = np.unique(coordinates, return_inverse=True)
    if len(distinct) < 2:
        raise InputError(f"{path} has its points in one line. A grid needs 2 a side.")
    gaps = np.diff(distinct)
    places = np.concatenate([[0], np.cumsum(np.rint(gaps / np.quantile(gaps, 0.5, method="lower")))])
    step = (distinct[-1] - distinct[0]) / places[-1]
    if places[-1] > 2**31 or np.abs(distinct - distinct[0] - places * step).max() > 0.2 * step:
        raise _scattered(path)
    return places.astype(np.int64)[inverse], float(distinct[0]), float(step)


def _scattered(path: Path) -> InputError:
    return InputError(f"The points of {path} do not lie on a regular grid. Grid them first, as gdal_grid does.")


def _not_a_point(path: Path, line: int, text: str) -> InputError:
    return InputError(f"{path}, line {line}: {text!r:.60} is not three numbers, x, y and a height.")
