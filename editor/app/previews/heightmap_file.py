"""A heightmap that a dialog is showing: its values, kept between previews, and its picture as a shaded map."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import ignore_warning
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.fitting.spline import resample_heights
from pyrelago.world.io.raster.layers.heights import HeightOptions, decode_heights
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.terrain.crop import Size

_MAX_KEPT_VALUES = 2**26
_MAP_SIDES_PX = 512, 1536
"""The least and the most pixels along the longer side of a file's map."""
_TINTS = np.array([(96, 134, 84), (150, 164, 104), (190, 172, 128), (176, 156, 140), (238, 234, 228)], np.float32)
"""The colours of a file's heights, from its lowest to its highest."""
_SEA_TINT = np.array((39, 84, 120, 192), np.uint8)
_TYPICAL_SLOPE = 0.35


class HeightmapSource(NamedTuple):
    """A heightmap's path, and the options that say how it is read."""

    path: Path
    raw: str | None
    tiling: TileOptions
    options: HeightOptions


class FileMap(NamedTuple):
    """A shaded picture of a whole heightmap, on which a crop is drawn."""

    picture: Array
    """RGBA bytes, whose corner pixels are the file's corner samples."""
    size_m: Size


class HeightmapCache:
    """The last heightmap that a dialog has read, so that a crop can be dragged without reading it again.

    It is for one worker at a time.
    """

    def __init__(self) -> None:
        self._raster: tuple[object, Raster] | None = None
        self._relief: tuple[object, Array, Array, Array] | None = None
        """The heights at the map's size, and their picture as land and as sea."""
        self._map: tuple[object, FileMap] | None = None

    @contextmanager
    def open(self, source: HeightmapSource, progress: Progress) -> Iterator[Raster]:
        """Open a heightmap. Unless it is very large, its values stay in memory for the next time."""
        key = source.path, source.raw, source.tiling, _modified_ns(source.path)
        if not (self._raster and self._raster[0] == key):
            self._raster = None
            with open_raster(source.path, source.raw, source.tiling, progress) as raster:
                if raster.info.rows * raster.info.columns * len(raster.channels) > _MAX_KEPT_VALUES:
                    yield raster
                    return
                self._raster = key, raster.in_memory()
        yield self._raster[1]

    def file_map(self, source: HeightmapSource, raster: Raster, size_m: Size, sea_level_m: float) -> FileMap:
        """Return the map of a heightmap that is open, with the ground under a sea level in blue."""
        key = source, _modified_ns(source.path)
        if not (self._relief and self._relief[0] == key):
            heights = _map_heights(decode_heights(raster, source.options, ignore_warning).values, size_m)
            land = shaded_relief(heights)
            self._relief = key, heights, land, land // 4 + _SEA_TINT
        if not (self._map and self._map[0] == (key, size_m, sea_level_m)):
            _, heights, land, sea = self._relief
            picture = np.where((heights <= sea_level_m)[..., None], sea, land)
            self._map = (key, size_m, sea_level_m), FileMap(picture, size_m)
        return self._map[1]


def shaded_relief(heights: Array) -> Array:
    """Return RGBA bytes of heights, tinted by height and lit from the north-west. Any relief is made plain to see."""
    south, east = np.gradient(heights)
    gain = _TYPICAL_SLOPE / (float(np.sqrt(np.mean(south * south + east * east))) or 1)
    south *= gain
    east *= gain
    light = ((1 + 0.9 * (east + south)) / np.sqrt(1 + east * east + south * south)).clip(0.3, 1.3)
    shares = np.linspace(0, 1, 256)
    ramp = np.column_stack([np.interp(shares, np.linspace(0, 1, len(_TINTS)), channel) for channel in _TINTS.T])
    levels = ((heights - heights.min()) * (255 / (np.ptp(heights) or 1))).astype(np.uint8)
    picture = np.full((*heights.shape, 4), 255, np.uint8)
    picture[..., :3] = (ramp.astype(np.float32)[levels] * light[..., None]).clip(0, 255)
    return picture


def _map_heights(heights: Array, size_m: Size) -> Array:
    """Return a file's heights at the size of its map, with square pixels."""
    pixel_m = max(size_m) / np.clip(max(heights.shape), *_MAP_SIDES_PX)
    columns, rows = (max(round(side_m / pixel_m), 2) for side_m in size_m)
    return resample_heights(heights, (rows, columns))


def _modified_ns(path: Path) -> int:
    with suppress(OSError):  # opening it will say what is wrong
        return path.stat().st_mtime_ns
    return 0
