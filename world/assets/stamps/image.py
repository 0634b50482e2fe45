"""`StampImage`: a stamp's heightmap once it is decoded, which can be sampled smoothly at any scale."""

from __future__ import annotations

import math
import threading
from collections import deque
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakValueDictionary

import numpy as np

from pyrelago.world.assets.files import AssetFile
from pyrelago.world.assets.stamps.built_in import BUILT_IN_STAMPS, BuiltInName
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.art_paths import ArtPath
from pyrelago.world.core.errors import InputError, Warn, explain_os_errors, ignore_warning
from pyrelago.world.core.record import Record, optional
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.fitting.resampling import resample
from pyrelago.world.io.raster.fitting.spline import SplineSurface
from pyrelago.world.io.raster.formats.detection import open_raster_file
from pyrelago.world.io.raster.layers.heights import HeightOptions, decode_heights

MAX_STAMP_SIDE = 4097
"""A larger heightmap is shrunk to this when it is decoded."""
_HEIGHT_PER_WIDTH = 0.25
"""The proportion of a picture, which does not state its own."""
_SMALLEST_MIPMAP_SIDE = 65
_RECENT_IMAGES = 4


class StampFile(Record):
    """A heightmap in the world's art folder, and how it is read."""

    path: ArtPath
    raw: str | None = optional(None, "The layout of a headerless file", max_length=60)
    channel: str | None = optional(None, "Which channel holds the heights", max_length=200)
    encoding: str | None = optional(None, "How the heights are packed into colours", max_length=60)
    in_place: bool = optional(False, "Whether it was imported from where it lies, so that it is never deleted")


class StampImage:
    """Heights that are 0 at the foot and 1 at the top, with the proportions that suit them. Threads may share one."""

    def __init__(self, heights: Array, depth_per_width: float, height_per_width: float) -> None:
        self.heights = heights
        self.depth_per_width = depth_per_width
        self.height_per_width = height_per_width
        self.lowest = float(heights.min())
        self._mipmaps = [heights]
        while min(heights.shape) > _SMALLEST_MIPMAP_SIDE:
            heights = resample(heights, (heights.shape[0] // 2 + 1, heights.shape[1] // 2 + 1))
            self._mipmaps.append(heights)
        self._surfaces: WeakValueDictionary[tuple[int, int], SplineSurface] = WeakValueDictionary()

    @classmethod
    def from_raster(cls, raster: Raster, channel: str | None, encoding: str | None, warn: Warn) -> StampImage:
        """Decode a raster, whose lowest point is the foot and whose highest is the top."""
        info = raster.info
        decoded = decode_heights(raster, HeightOptions((0.0, 1.0), channel, encoding), warn)
        heights = resample(decoded.values, (min(info.rows, MAX_STAMP_SIDE), min(info.columns, MAX_STAMP_SIDE)))
        if min(info.shape) < 2 or not (relief := float(np.ptp(heights))):
            raise InputError(f"{info.path} is level all over, or only one sample wide, so it makes no stamp.")
        width, depth = info.extent_m or (info.columns - 1, info.rows - 1)
        is_true_size = info.extent_m and not info.is_image
        height_per_width = relief / decoded.scale / width if is_true_size else _HEIGHT_PER_WIDTH
        return cls((heights - heights.min()) / np.float32(relief), depth / width, height_per_width)

    def surface(self, rows: float, columns: float) -> SplineSurface:
        """Return the surface for about this many samples down and across. Its own rows and columns run from 0 to 1.

        It has no detail that is too fine for those. Sizes go by half octaves, so that a resize seldom makes another.
        """
        key = down, across = self._half_octaves(0, rows), self._half_octaves(1, columns)
        if (surface := self._surfaces.get(key)) is None:
            level = min(min(key) // 2, len(self._mipmaps) - 1)
            heights = self._mipmaps[level]
            spline = SplineSurface.through(heights, (2 ** (down / 2 - level), 2 ** (across / 2 - level)))
            scale = spline.scale[0] * (heights.shape[0] - 1), spline.scale[1] * (heights.shape[1] - 1)
            surface = self._surfaces.setdefault(key, SplineSurface(spline.coefficients, scale))
        return surface

    def _half_octaves(self, axis: int, samples: float) -> int:
        return max(round(2 * math.log2((self.heights.shape[axis] - 1) / max(samples, 1))), 0)


_ImageKey = tuple[str, str, str | None, str | None, str | None]
_decoded: WeakValueDictionary[_ImageKey, StampImage] = WeakValueDictionary()
"""Each image lasts as long as a stamp's effects hold it, or it is among the most recent."""
_recent: deque[StampImage] = deque(maxlen=_RECENT_IMAGES)
_recent_lock = threading.Lock()


@cache
def built_in_image(name: BuiltInName) -> StampImage:
    """Return the image of a built-in stamp."""
    stamp = BUILT_IN_STAMPS[name]
    return StampImage(stamp.draw(), stamp.depth_per_width, stamp.height_per_width)


def file_image(source: StampFile, file: AssetFile | None) -> StampImage:
    """Return the image in a file of the art folder, or raise `InputError`. One in use is decoded only once."""
    label = f"art/{source.path}"
    if file is None:
        raise InputError(f"{label} is missing. Put it back, or give the stamp another image.")
    name = source.path.rpartition("/")[2]
    key = file.checksum, name, source.raw, source.channel, source.encoding
    if (image := _decoded.get(key)) is None:
        image = _decoded.setdefault(key, _decode(source, name, file.read(), label))
    with _recent_lock:
        if image not in _recent:
            _recent.append(image)
    return image


def _decode(source: StampFile, name: str, data: bytes, label: str) -> StampImage:
    """Decode a file's bytes. The readers want a path, and some formats need the file's own name."""
    with explain_os_errors("unpack", Path(label)), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / name
        path.write_bytes(data)
        try:
            with open_raster_file(path, source.raw) as raster:
                return StampImage.from_raster(raster, source.channel, source.encoding, ignore_warning)
        except InputError as error:
            raise InputError(str(error).replace(str(path), label)) from None
