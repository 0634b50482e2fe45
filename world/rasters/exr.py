"""Reading and writing OpenEXR."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import OpenEXR

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.rasters.raster import Raster, RasterInfo


@contextmanager
def open_exr(path: Path) -> Iterator[Raster]:
    with _explaining(path):
        first, last = OpenEXR.File(str(path), header_only=True).header()["dataWindow"]
    columns, rows = (int(end) - int(start) + 1 for start, end in zip(first, last, strict=True))
    yield Raster(RasterInfo(path, rows, columns, is_image=True), lambda: _values(path))


def exr_bytes(values: Array) -> bytes:
    """Rows × columns × channels as an EXR file of float32 R, G and B. Godot reads a lone R exactly."""
    names = "RGB"[: values.shape[2]]
    channels = {name: np.ascontiguousarray(values[..., at], np.float32) for at, name in enumerate(names)}
    stream = io.BytesIO()
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}, channels).write(stream)
    return stream.getvalue()


def write_exr(path: Path, values: Array) -> None:
    """Write an EXR file, or raise `OSError`. OpenEXR's own writer says nothing when its last block fails."""
    path.write_bytes(exr_bytes(values))


def _values(path: Path) -> Array:
    with _explaining(path):
        channels = OpenEXR.File(str(path), separate_channels=True).channels()
        names = [name for name in "RGB" if name in channels] or [min(channels, key=lambda name: name == "A")]
        return np.stack([channels[name].pixels for name in names], axis=-1).astype(np.float32, copy=False)


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, IndexError) as error:
        raise InputError(f"{path} is cut short, damaged, or not an EXR file. Export it again.") from error
