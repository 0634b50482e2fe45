"""Reading headerless files, whose size and type come from the designer or from the file's length."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.rasters.raster import Raster, RasterInfo

RAW_TYPES: dict[str, np.dtype] = {
    "u8": np.dtype("u1"),
    "u16le": np.dtype("<u2"),
    "u16be": np.dtype(">u2"),
    "f32le": np.dtype("<f4"),
}
TYPE_BY_SUFFIX = {".r8": "u8", ".r16": "u16le", ".r32": "f32le"}
RAW_SUFFIXES = {*TYPE_BY_SUFFIX, ".raw", ".bin"}
_SMOOTHER = 4.0


@contextmanager
def open_raw(path: Path, spec: str | None) -> Iterator[Raster]:
    size = path.stat().st_size
    columns, rows, name = _parse(spec) if spec else _guess(path, size)
    info, dtype = RasterInfo(path, rows, columns, is_image=True), RAW_TYPES[name]
    if size != rows * columns * dtype.itemsize:
        raise InputError(
            f"{path} has {size:,} bytes, but {columns}x{rows}:{name} needs {rows * columns * dtype.itemsize:,}. "
            + _advice(size)
        )
    values = np.memmap(path, dtype, "r", shape=(rows, columns, 1))
    notes = [] if spec else [f"{path} has no header, and was read as {columns}x{rows}:{name}."]
    middle = values[rows // 2 :][:64]
    if dtype.itemsize == 2 and _roughness(middle) > _SMOOTHER * _roughness(middle.byteswap()):
        other = "u16be" if name == "u16le" else "u16le"
        notes.append(f"{path} is far smoother in the other byte order. Try --raw {columns}x{rows}:{other}.")
    yield Raster(info, lambda: np.array(values, dtype.newbyteorder("=")), tuple(notes))


def _parse(spec: str) -> tuple[int, int, str]:
    match = re.fullmatch(r"(\d{1,9})[x×](\d{1,9}):(\w+)", spec.replace(" ", "").lower())
    if not match or match[3] not in RAW_TYPES:
        raise InputError(
            f"The raw layout {spec!r} is not WxH:TYPE. Write it as 1025x1025:u16le; the types are "
            f"{', '.join(RAW_TYPES)}."
        )
    return int(match[1]), int(match[2]), match[3]


def _guess(path: Path, size: int) -> tuple[int, int, str]:
    """A square, if just one type that the name allows makes the file one."""
    named = TYPE_BY_SUFFIX.get(path.suffix.lower())
    squares = [(c, r, name) for c, r, name in _layouts(size) if c == r and name == (named or name)]
    if len(squares) != 1:
        raise InputError(f"{path} has no header, and its {size:,} bytes do not settle its layout. {_advice(size)}")
    return squares[0]


def _layouts(size: int) -> Iterator[tuple[int, int, str]]:
    """For each type, the layout nearest to a square that has this many bytes."""
    for name in TYPE_BY_SUFFIX.values():
        count, spare = divmod(size, RAW_TYPES[name].itemsize)
        if count and not spare:
            rows = next(rows for rows in range(math.isqrt(count), 0, -1) if count % rows == 0)
            if count // rows <= 4 * rows:
                yield count // rows, rows, name


def _advice(size: int) -> str:
    fitting = [f"{columns}x{rows}:{name}" for columns, rows, name in _layouts(size)]
    advice = "Give --raw WxH:TYPE" + (f"; these would fit: {', '.join(fitting)}." if fitting else ".")
    for name in TYPE_BY_SUFFIX.values():
        side = math.ceil(math.sqrt(size / RAW_TYPES[name].itemsize))
        if 0 < (short := side * side * RAW_TYPES[name].itemsize - size) <= 4:
            advice += f" It may be cut: it is {short} short of {side}x{side}:{name}."
    return advice


def _roughness(values: Array) -> float:
    return float(np.abs(np.diff(values.astype(np.float32), axis=1)).sum())
