"""Reading headerless files, whose layout comes from the designer or from the file's length."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.io.raster.core.raster import MAX_VALUES, Raster, RasterInfo, WindowedLoad, default_channels

RAW_TYPES: dict[str, np.dtype] = {
    "u8": np.dtype("u1"),
    **{
        f"{kind}{bits}{order}": np.dtype(f"{mark}{kind}{bits // 8}")
        for kind, bits in (("u", 16), ("f", 32), ("i", 16), ("u", 32), ("i", 32), ("f", 16), ("f", 64))
        for order, mark in (("le", "<"), ("be", ">"))
    },
}
"""The sample types by their names in `--raw`, such as `u16le`."""
TYPE_BY_SUFFIX = {".r8": "u8", ".r16": "u16le", ".r32": "f32le"}
RAW_SUFFIXES = {*TYPE_BY_SUFFIX, ".raw", ".bin"}
_COMMON_TYPES = tuple(TYPE_BY_SUFFIX.values())
_SMOOTHNESS_RATIO = 3.0
"""A layout in which the values are this many times smoother is the likelier one."""
_MAX_ASPECT = 4
_MAX_CHANNELS = 16
_SAMPLED_ROWS = 48
_MAX_SUGGESTED_LAYOUTS = 4


class RawLayout(NamedTuple):
    """How a headerless file's bytes are arranged. As text it is the value of `--raw`, such as `1025x1025:u16le`."""

    columns: int
    rows: int
    channels: int
    type: str
    """A key of `RAW_TYPES`."""
    planar: bool = False
    """Whether each channel is stored whole before the next. Otherwise the channels are interleaved."""

    def __str__(self) -> str:
        channels = f"x{self.channels}" if self.channels > 1 else ""
        planar = ":planar" if self.planar else ""
        return f"{self.columns}x{self.rows}{channels}:{self.type}{planar}"

    @property
    def byte_count(self) -> int:
        """The length of a file with this layout."""
        return self.columns * self.rows * self.channels * RAW_TYPES[self.type].itemsize

    def view(self, data: Array) -> Array:
        """Return a view of a file's bytes as rows × columns × channels."""
        values = data.view(RAW_TYPES[self.type])
        if self.planar:
            return np.moveaxis(values.reshape(self.channels, self.rows, self.columns), 0, -1)
        return values.reshape(self.rows, self.columns, self.channels)


@contextmanager
def open_raw(path: Path, spec: str | None) -> Iterator[Raster]:
    """Open a headerless file as a raster, in the layout that `spec` gives as text, or else in an inferred one."""
    size = path.stat().st_size
    if not 0 < size <= 8 * MAX_VALUES:
        raise InputError(f"{path} has {size:,} bytes, and the limit is from 1 to {8 * MAX_VALUES:,}.")
    data = np.memmap(path, np.uint8, "r")
    layout = _parse_layout(spec) if spec else _infer_layout(path, data)
    dtype = RAW_TYPES[layout.type]
    info = RasterInfo(path, layout.rows, layout.columns, is_image=dtype.kind != "i")
    if size != layout.byte_count:
        raise InputError(
            f"{path} has {size:,} bytes, but {layout} needs {layout.byte_count:,}. {_suggest_layouts(data)}"
        )
    notes = [] if spec else [f"{path} has no header, and was read as {layout}."]
    if spec and _SMOOTHNESS_RATIO * _roughness(data, _swap_byte_order(layout)) < _roughness(data, layout):
        notes.append(f"{path} is far smoother in the other byte order. Try --raw {_swap_byte_order(layout)}.")

    def read_window(channels: Sequence[int], window: Rect) -> Array:
        return np.asarray(layout.view(data)[window.slices][..., list(channels)], dtype.newbyteorder("="))

    load = WindowedLoad(read_window, Rect(0, 0, *info.shape))
    yield Raster(info, default_channels(layout.channels), load, tuple(notes), sample_type=layout.type)


def _parse_layout(spec: str) -> RawLayout:
    text = spec.replace(" ", "").lower().replace("×", "x")
    match = re.fullmatch(r"(\d{1,9})x(\d{1,9})(?:x(\d{1,2}))?:(\w+)(:planar)?", text)
    if not match or match[4] not in RAW_TYPES or not 1 <= int(match[3] or 1) <= _MAX_CHANNELS:
        raise InputError(
            f"The raw layout {spec!r} is not WxH:TYPE or WxHxCHANNELS:TYPE. Write it as 1025x1025:u16le; "
            f"the types are {', '.join(RAW_TYPES)}."
        )
    return RawLayout(int(match[1]), int(match[2]), int(match[3] or 1), match[4], bool(match[5]))


def _infer_layout(path: Path, data: Array) -> RawLayout:
    """Return the only square, single-channel layout that a file's extension and length allow.

    The file is refused if there is not exactly one, or if its values look wrong in that layout.
    """
    suffix_type = TYPE_BY_SUFFIX.get(path.suffix.lower())
    squares = _square_layouts(len(data), [suffix_type] if suffix_type else _COMMON_TYPES)
    if len(squares) != 1:
        raise InputError(
            f"{path} has no header, and its {len(data):,} bytes do not settle its layout. {_suggest_layouts(data)}"
        )
    square = squares[0]
    if _SMOOTHNESS_RATIO * _roughness(data, _swap_byte_order(square)) < _roughness(data, square):
        square = _swap_byte_order(square)
    types = [name for name, dtype in RAW_TYPES.items() if dtype.itemsize == RAW_TYPES[square.type].itemsize]
    alternatives = _smoothest_layouts(data, [name for name in types if not name.startswith("f16")])
    roughness = _roughness(data, square)
    if math.isinf(roughness) or any(_SMOOTHNESS_RATIO * _roughness(data, other) < roughness for other in alternatives):
        raise InputError(
            f"{path} has no header. It has the length of {square}, but its values look wrong that way. "
            f"Give --raw WxH:TYPE; these would fit, the likeliest first: {', '.join(map(str, alternatives))}."
        )
    return square


def _layouts_of_size(size: int, types: Sequence[str]) -> Iterator[RawLayout]:
    """Yield the layouts that have this many bytes and are not very oblong. Those of several channels are square."""
    for name in types:
        for channels in range(1, 5):
            count, remainder = divmod(size, RAW_TYPES[name].itemsize * channels)
            side = math.isqrt(count)
            if remainder or not count:
                continue
            if channels == 1:
                for rows in range(side, max(math.isqrt(count // _MAX_ASPECT), 1) - 1, -1):
                    if count % rows == 0:
                        yield RawLayout(count // rows, rows, 1, name)
                        if rows * rows != count:
                            yield RawLayout(rows, count // rows, 1, name)
            elif side * side == count:
                yield from (RawLayout(side, side, channels, name, planar) for planar in (False, True))


def _square_layouts(size: int, types: Sequence[str]) -> list[RawLayout]:
    """Return the square layouts of one channel that have this many bytes."""
    return [
        layout for layout in _layouts_of_size(size, types) if layout.columns == layout.rows and layout.channels == 1
    ]


def _smoothest_layouts(data: Array, types: Sequence[str]) -> list[RawLayout]:
    """Return the layouts in which the values are smoothest. Of those that differ only in type, the best is kept."""
    best: dict[RawLayout, RawLayout] = {}
    for layout in sorted(_layouts_of_size(len(data), types), key=lambda candidate: _rank(data, candidate)):
        best.setdefault(layout._replace(type=str(RAW_TYPES[layout.type].itemsize)), layout)
    return list(best.values())[:_MAX_SUGGESTED_LAYOUTS]


def _rank(data: Array, layout: RawLayout) -> float:
    """Return a layout's sort key, which is its roughness.

    A grey that is saved as colour gets a bonus, since it would look smoother still as one wide channel.
    """
    row = layout.view(data)[layout.rows // 2]
    is_grey = layout.channels >= 3 and (row[:, :3] == row[:, :1]).all() and (row[:, 0] != row[0, 0]).any()
    return round(_roughness(data, layout) / (_SMOOTHNESS_RATIO if is_grey else 1), 4)


def _suggest_layouts(data: Array) -> str:
    """Return the advice, for an error message, on which layouts would fit a file."""
    size = len(data)
    squares = _square_layouts(size, _COMMON_TYPES)
    fitting = dict.fromkeys([*squares, *_smoothest_layouts(data, [*_COMMON_TYPES, "u16be", "u32le"])])
    advice = "Give --raw WxH:TYPE" + (f"; these would fit: {', '.join(map(str, fitting))}." if fitting else ".")
    for name in _COMMON_TYPES:
        side = math.ceil(math.sqrt(size / RAW_TYPES[name].itemsize))
        missing_bytes = side * side * RAW_TYPES[name].itemsize - size
        if 0 < missing_bytes <= 4:
            advice += f" It may be cut: it is {missing_bytes} short of {side}x{side}:{name}."
    return advice


def _swap_byte_order(layout: RawLayout) -> RawLayout:
    other = {"le": "be", "be": "le"}.get(layout.type[-2:], layout.type[-2:])
    return layout._replace(type=layout.type[:-2] + other)


def _roughness(data: Array, layout: RawLayout) -> float:
    """Return the RMS step between neighbours as a share of the values' spread, in the smoothest varying channel.

    The result is infinite for floats that are too large or too small to be anything but the bytes of another type.
    """
    if min(layout.rows, layout.columns) < 2:
        return 0.0
    values = layout.view(data)
    rows = np.unique(np.linspace(0, layout.rows - 2, _SAMPLED_ROWS).astype(int))
    with np.errstate(all="ignore"):
        pairs = np.stack([values[rows], values[rows + 1]]).astype(np.float64)
        if values.dtype.kind == "f":
            sizes = np.abs(pairs[np.isfinite(pairs) & (pairs != 0) & (np.abs(pairs) < 3.4e38)])
            if ((sizes < 1e-30) | (sizes > 1e12)).sum() > 0.25 * len(sizes):
                return math.inf
            pairs[~(np.abs(pairs) < 1e12)] = 0
        down = ((pairs[1] - pairs[0]) ** 2).mean((0, 1))
        across = (np.diff(pairs[0], axis=1) ** 2).mean((0, 1))
        steps = np.sqrt(down + across)
        spreads = pairs.std((0, 1, 2))
    varying = np.ptp(pairs, axis=(0, 1, 2)) > 0
    return float((steps[varying] / spreads[varying]).min()) if varying.any() else 1.0
