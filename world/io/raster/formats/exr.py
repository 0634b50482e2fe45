"""Reading and writing OpenEXR."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import OpenEXR

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.raster.core.raster import MAX_VALUES, RGBA, Channel, Raster, RasterInfo


@contextmanager
def open_exr(path: Path) -> Iterator[Raster]:
    """Open an OpenEXR file as a raster, with the channels of every part that is the size of the first.

    R, G, B and A come in that order.
    """
    with _reporting_damage(path):
        parts = OpenEXR.File(str(path), header_only=True).parts
        shapes = [_part_shape(part.header) for part in parts]
        sources: dict[str, tuple[int, str]] = {}
        for part_index, part in enumerate(parts):
            prefix = f"{part.header.get('name', part_index + 1)}." if len(parts) > 1 else ""
            if shapes[part_index] == shapes[0]:
                sources |= {prefix + channel.name: (part_index, channel.name) for channel in part.header["channels"]}
        info = RasterInfo(path, *shapes[0], is_image=True)
    if not sources or sum(rows * columns for rows, columns in shapes) * len(sources) > MAX_VALUES * len(parts):
        raise InputError(f"{path} has {len(sources):,} channels, and the limit is from 1 to {MAX_VALUES:,} values.")
    channels = tuple(sorted(map(Channel, sources), key=_channel_order))

    @cache
    def read_file() -> Any:
        file = OpenEXR.File(str(path), separate_channels=True)
        if len(file.parts) != len(shapes):  # OpenEXR leaves out a part that it cannot read
            raise ValueError(path)
        return file

    def load(wanted: Sequence[int]) -> Array:
        with _reporting_damage(path):
            wanted_sources = (sources[channels[index].name] for index in wanted)
            return np.dstack(
                [_full_size_pixels(read_file().parts[part_index].channels[name]) for part_index, name in wanted_sources]
            )

    yield Raster(info, channels, load)


def encode_exr(values: Array) -> bytes:
    """Encode rows × columns × channels as an EXR file of float32 R, G and B. Godot reads a lone R exactly."""
    names = "RGB"[: values.shape[2]]
    channels = {name: np.ascontiguousarray(values[..., index], np.float32) for index, name in enumerate(names)}
    stream = io.BytesIO()
    OpenEXR.File({"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}, channels).write(stream)
    return stream.getvalue()


def write_exr(path: Path, values: Array) -> None:
    """Write an EXR file, or raise `OSError`. OpenEXR's own writer reports nothing when its last block fails."""
    path.write_bytes(encode_exr(values))


def _part_shape(header: dict[str, Any]) -> tuple[int, int]:
    first, last = header["dataWindow"]
    return int(last[1]) - int(first[1]) + 1, int(last[0]) - int(first[0]) + 1


def _channel_order(channel: Channel) -> tuple[str, int]:
    """Return a channel's sort key. EXR's own order, by name, puts blue before red and chroma before luminance."""
    roles = ("y", "ry", "by", *RGBA)
    return channel.name.rpartition(".")[0], roles.index(channel.role) if channel.role in roles else len(roles)


def _full_size_pixels(channel: Any) -> Array:
    """Return a channel's pixels, repeated up to the image's size if the channel is subsampled, as chroma is."""
    values = np.asarray(channel.pixels, np.float32)
    if (channel.ySampling, channel.xSampling) == (1, 1):
        return values
    return values.repeat(channel.ySampling, 0).repeat(channel.xSampling, 1)


@contextmanager
def _reporting_damage(path: Path) -> Iterator[None]:
    """Turn the various errors that OpenEXR raises for a bad file into an `InputError`."""
    try:
        yield
    except (RuntimeError, ValueError, IndexError, KeyError, TypeError) as error:
        raise InputError(f"{path} is cut short, damaged, or not an EXR file. Export it again.") from error
