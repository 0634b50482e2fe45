"""Compressing an array as a zstd-compressed `.npy` file, and decompressing one."""

from __future__ import annotations

import math
import re
from functools import cache

import numpy as np
import zstandard

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.region import Region, checksum_of, to_npy

_MAGIC = np.lib.format.magic(1, 0)
_MAX_HEADER_BYTES = 4096


def compress_array(values: Array) -> bytes:
    """Return an array as the bytes of a zstd-compressed `.npy` file."""
    return _compress(to_npy(values))


def max_npy_bytes(dtype: np.dtype, shape: tuple[int, ...]) -> int:
    """Return the most bytes that the uncompressed `.npy` of an array of this type and shape can need."""
    return math.prod(shape) * dtype.itemsize + _MAX_HEADER_BYTES


def decompress_array(compressed: bytes, dtype: np.dtype, shape: tuple[int, ...], checksum: str) -> Array:
    """Return the array in a compressed `.npy`, or raise `ValueError` unless it has this type, shape and checksum."""
    try:
        npy = zstandard.ZstdDecompressor().stream_reader(compressed).read(max_npy_bytes(dtype, shape))
    except zstandard.ZstdError as error:
        raise ValueError(error) from error
    if checksum_of(npy) != checksum:
        raise ValueError("it is cut short, or does not match its checksum")
    values = _parse_npy(npy, dtype)
    if values is None or values.shape != shape:
        raise ValueError(f"it does not hold the {shape} values of {dtype} that belong there")
    return values


def decompress_overview(compressed: bytes, dtype: np.dtype, max_shape: tuple[int, ...]) -> Array | None:
    """Return an overview's values from its file's bytes, or None if they cannot be used.

    The bytes must pass zstd's own checksum, and hold an array of this type that is no larger than `max_shape`.
    """
    try:
        if not 0 < zstandard.frame_content_size(compressed) <= max_npy_bytes(dtype, max_shape):
            return None
        values = _parse_npy(zstandard.ZstdDecompressor().decompress(compressed), dtype)
    except (zstandard.ZstdError, ValueError):
        return None
    return values if values is not None and values.ndim == len(max_shape) else None


def all_finite(values: Array) -> bool:
    """Return whether an array, which may be of records, is free of NaN and infinity, as a region's file must be."""
    columns = [values[name] for name in values.dtype.names] if values.dtype.names else [values]
    return all(column.dtype.kind in "biu" or np.isfinite(column).all() for column in columns)


def _compress(npy: bytes) -> bytes:
    return zstandard.ZstdCompressor(level=3, write_checksum=True).compress(npy)


def _parse_npy(npy: bytes, dtype: np.dtype) -> Array | None:
    """Parse `.npy` bytes of the expected type, or return None.

    The array is a view of the bytes, so a header cannot ask for memory. NumPy's own reader is not used because it goes
    through `ast`, which Python 3.11 cannot safely run on two threads at once.
    """
    start = len(_MAGIC) + 2 + int.from_bytes(npy[len(_MAGIC) : len(_MAGIC) + 2], "little")
    header = _normalise_literal(npy[len(_MAGIC) + 2 : start].decode("latin-1"))
    shape = re.search(r"'shape':\(([0-9,]*)\)", header)
    if not (npy.startswith(_MAGIC) and shape and all(field in header for field in _header_fields(dtype))):
        return None
    values = np.frombuffer(npy, dtype, offset=start).reshape([int(side) for side in shape[1].split(",") if side])
    if not all_finite(values):
        raise ValueError("it holds values that are not numbers")
    return values


@cache
def _header_fields(dtype: np.dtype) -> tuple[str, str]:
    return "'fortran_order':False", _normalise_literal(f"'descr':{np.lib.format.dtype_to_descr(dtype)!r}")


def _normalise_literal(literal: str) -> str:
    return "".join(literal.split()).replace('"', "'")


class CompressedSource:
    """A region's source that holds its values compressed in memory.

    Worlds that are too large to hold uncompressed use these until they are saved.
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.held_bytes = len(data)
        self.version = None

    @classmethod
    def make_region(cls, values: Array) -> Region:
        """Create a region that keeps these values only in compressed form."""
        npy = to_npy(values)
        return Region.from_source(values.shape, values.dtype, checksum_of(npy), cls(_compress(npy)))

    @classmethod
    def copy_region(cls, region: Region) -> Region:
        """Return a copy of a region that depends on no file. It is compressed if the region has a source."""
        if isinstance(region.source, CompressedSource):
            return Region.from_source(region.shape, region.dtype, region.checksum, region.source)
        return cls.make_region(region.read().copy()) if region.source else Region.from_array(region.read())

    def fetch(self, region: Region) -> Array:
        """Decompress the region's values."""
        return decompress_array(self.data, region.dtype, region.shape, region.checksum)

    def fetch_overview(self, dtype: np.dtype, max_shape: tuple[int, ...]) -> None:
        """Return None, since no overview is stored beside a region in memory."""
