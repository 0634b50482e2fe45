"""Reading Esri ASCII grids (.asc). GDAL reads a value that is not a number as 0, so these are parsed here."""

import itertools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.rasters.gdal import degrees_to_metres
from pyrelago.world.rasters.raster import Raster, RasterInfo

_KEYS = {"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"}
_DEGREES_BELOW = 0.02
"""The format names no unit. No terrain has cells under 2 cm, so smaller ones at a latitude are in degrees."""

_Lines = Iterator[tuple[int, list[str]]]


@contextmanager
def open_esri(path: Path) -> Iterator[Raster]:
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        header, body = _split(path, stream)
        try:
            rows, columns = int(header["nrows"]), int(header["ncols"])
            cell = (header["cellsize"],) * 2 if "cellsize" in header else (header["dx"], header["dy"])
            if not 0 < min(cell) <= max(cell) < math.inf:
                raise ValueError(cell)
        except (KeyError, ValueError, OverflowError) as error:
            raise InputError(
                f"{path} is not an Esri ASCII grid: it must be UTF-8 text that begins with ncols, nrows and cellsize."
            ) from error
        notes: tuple[str, ...] = ()
        latitude = header.get("yllcorner", header.get("yllcenter", math.inf)) + rows * cell[1] / 2
        if max(cell) < _DEGREES_BELOW and abs(latitude) < 90:
            notes = (f"{path} has cells of {cell[0]:g}, which were taken as degrees.",)
            cell = degrees_to_metres(*cell, latitude)
        info = RasterInfo(path, rows, columns, is_image=False, cell_m=cell)
        yield Raster(info, lambda: _values(info, body, header.get("nodata_value", math.nan)), notes)


def _split(path: Path, stream: TextIO) -> tuple[dict[str, float], _Lines]:
    """The header's numbers, and the lines after it. A decimal comma is read as a point."""
    lines = ((number, line.replace(",", ".").split()) for number, line in enumerate(stream, 1) if line.strip())
    header: dict[str, float] = {}
    for number, words in lines:
        if len(words) != 2 or words[0].lower() not in _KEYS:
            return header, itertools.chain([(number, words)], lines)
        header[words[0].lower()] = float(_numbers(path, number, words[1:])[0])
    return header, lines


def _numbers(path: Path, line: int, words: list[str]) -> Array:
    try:
        return np.array(words, np.float64)
    except ValueError as error:
        raise InputError(f"{path}, line {line}: {error!s:.80}. Values must be numbers, apart by spaces.") from error


def _values(info: RasterInfo, body: _Lines, nodata: float) -> Array:
    values, count = np.empty(info.rows * info.columns, np.float32), 0
    for number, words in body:
        row = _numbers(info.path, number, words)
        if count + len(row) <= len(values):
            values[count : count + len(row)] = np.where(row == nodata, np.nan, row.clip(-3e38, 3e38))
        count += len(row)
    if count != len(values):
        raise InputError(
            f"{info.path} holds {count:,} values, but its header promises {info.columns} × {info.rows} = "
            f"{len(values):,}. It may be cut short; export it again."
        )
    return values.reshape(info.rows, info.columns, 1)
