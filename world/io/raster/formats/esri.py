"""Reading Esri ASCII grids (.asc), which GDAL is not used for because it reads a malformed value as 0."""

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
from pyrelago.world.io.text import open_number_file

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
"""The number of each line that is not blank, with its tokens."""


def is_esri(path: Path) -> bool:
    """Return whether a file begins with the header of an Esri ASCII grid."""
    with open_number_file(path) as stream:
        return bool(re.search(r"(?im)^\s*ncols\s", stream.read(2000)))


@contextmanager
def open_esri(path: Path) -> Iterator[Raster]:
    """Open an Esri ASCII grid as a raster, with the coordinate system of the .prj file beside it."""
    with open_number_file(path) as stream:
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
        georeference = make_georeference(path, (cell[0], 0, west, 0, -cell[1], south + (rows - 1) * cell[1]), crs)
        info, notes = map_info(path, (rows, columns), georeference)
        channel = Channel("1", header.get("nodata_value"), unit=unit)
        values = cache(lambda: _read_values(info, body))
        yield Raster(info, (channel,), lambda channels: values()[..., channels], notes)


def _split_header(path: Path, stream: TextIO) -> tuple[dict[str, float], _Lines]:
    """Return the header's numbers by key, and the lines that follow the header."""
    lines = ((line_number, line.split()) for line_number, line in enumerate(stream, 1) if line.strip())
    header: dict[str, float] = {}
    for line_number, tokens in lines:
        if len(tokens) != 2 or tokens[0].lower() not in _HEADER_KEYS:
            return header, itertools.chain([(line_number, tokens)], lines)
        if tokens[0].lower() in header:
            raise InputError(f"{path}, line {line_number}: it has {tokens[0]} twice. Remove one.")
        header[tokens[0].lower()] = float(_parse_numbers(path, line_number, tokens[1:])[0])
    return header, lines


def _parse_numbers(path: Path, line: int, tokens: list[str]) -> Array:
    """Parse one line's numbers. A comma is a decimal point, and is refused if it could as well separate thousands."""
    commas = [token for token in tokens if "," in token]
    if commas and all(_THOUSANDS.fullmatch(token) for token in commas):
        raise InputError(f"{path}, line {line}: {commas[0]} could be read in two ways. Save it with decimal points.")
    try:
        return np.array([token.replace(",", ".") for token in tokens] if commas else tokens, np.float64)
    except ValueError as error:
        raise InputError(f"{path}, line {line}: {error!s:.80}. Values must be numbers, apart by spaces.") from error


def _read_values(info: RasterInfo, body: _Lines) -> Array:
    values = np.empty(info.rows * info.columns, np.float32)
    count = 0
    for line_number, tokens in body:
        row = _parse_numbers(info.path, line_number, tokens)
        if count + len(row) <= len(values):
            values[count : count + len(row)] = row.clip(-3e38, 3e38)
        count += len(row)
    if count != len(values):
        raise InputError(
            f"{info.path} holds {count:,} values, but its header promises {info.columns} × {info.rows} = "
            f"{len(values):,}. It may be cut short; export it again."
        )
    return values.reshape(info.rows, info.columns, 1)
