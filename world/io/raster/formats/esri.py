"""Reading Esri ASCII grids (.asc). GDAL reads a value that is not a number as 0, so these are parsed here."""

import itertools
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TextIO

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.raster.core.coordinates import make_georeference, map_info, read_prj_file
from pyrelago.world.io.raster.core.raster import Channel, Raster, RasterInfo
from pyrelago.world.io.text import detect_encoding

_HEADER_KEYS = {
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
}
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")

_Lines = Iterator[tuple[int, list[str]]]


def open_text(path: Path) -> TextIO:
    """A file of numbers. A letter that cannot be decoded is refused later, where it stands for one."""
    with path.open("rb") as stream:
        return path.open(encoding=detect_encoding(stream.read(4)), errors="replace")


def is_esri(path: Path) -> bool:
    with open_text(path) as stream:
        return bool(re.search(r"(?im)^\s*ncols\s", stream.read(2000)))


@contextmanager
def open_esri(path: Path) -> Iterator[Raster]:
    with open_text(path) as stream:
        header, body = _split_header(path, stream)
        try:
            rows, columns = int(header["nrows"]), int(header["ncols"])
            cell = (header["cellsize"],) * 2 if "cellsize" in header else (header["dx"], header["dy"])
            if not all(0 < side < math.inf for side in cell):
                raise ValueError(cell)
        except (KeyError, ValueError, OverflowError) as error:
            raise InputError(
                f"{path} is not an Esri ASCII grid: it must be text that begins with ncols, nrows and cellsize."
            ) from error
        crs, unit = read_prj_file(path)
        west = header.get("xllcenter", header.get("xllcorner", 0) + cell[0] / 2)
        south = header.get("yllcenter", header.get("yllcorner", 0) + cell[1] / 2)
        place = make_georeference(path, (cell[0], 0, west, 0, -cell[1], south + (rows - 1) * cell[1]), crs)
        info, notes = map_info(path, (rows, columns), place)
        channel = Channel("1", header.get("nodata_value"), unit=unit)
        values = cache(lambda: _read_values(info, body))
        yield Raster(info, (channel,), lambda channels: values()[..., channels], notes)


def _split_header(path: Path, stream: TextIO) -> tuple[dict[str, float], _Lines]:
    """The header's numbers, and the lines after it."""
    lines = ((number, line.split()) for number, line in enumerate(stream, 1) if line.strip())
    header: dict[str, float] = {}
    for number, words in lines:
        if len(words) != 2 or words[0].lower() not in _HEADER_KEYS:
            return header, itertools.chain([(number, words)], lines)
        if words[0].lower() in header:
            raise InputError(f"{path}, line {number}: it has {words[0]} twice. Remove one.")
        header[words[0].lower()] = float(_parse_numbers(path, number, words[1:])[0])
    return header, lines


def _parse_numbers(path: Path, line: int, words: list[str]) -> Array:
    """A decimal comma is read as a point, unless it could as well part thousands."""
    commas = [word for word in words if "," in word]
    if commas and all(_THOUSANDS.fullmatch(word) for word in commas):
        raise InputError(f"{path}, line {line}: {commas[0]} could be read in two ways. Save it with decimal points.")
    try:
        return np.array([word.replace(",", ".") for word in words] if commas else words, np.float64)
    except ValueError as error:
        raise InputError(f"{path}, line {line}: {error!s:.80}. Values must be numbers, apart by spaces.") from error


def _read_values(info: RasterInfo, body: _Lines) -> Array:
    values = np.empty(info.rows * info.columns, np.float32)
    count = 0
    for number, words in body:
        row = _parse_numbers(info.path, number, words)
        if count + len(row) <= len(values):
            values[count : count + len(row)] = row.clip(-3e38, 3e38)
        count += len(row)
    if count != len(values):
        raise InputError(
            f"{info.path} holds {count:,} values, but its header promises {info.columns} × {info.rows} = "
            f"{len(values):,}. It may be cut short; export it again."
        )
    return values.reshape(info.rows, info.columns, 1)
