"""Cutting an island's heights from a heightmap: the crop box and its turn, the sea level and the shore."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.progress import Progress
from pyrelago.world.io.raster.core.ranges import remap
from pyrelago.world.io.raster.core.raster import Raster, RasterInfo
from pyrelago.world.io.raster.fitting.spline import SPLINE_REACH, SplineSurface, resample_heights
from pyrelago.world.io.raster.layers.heights import DecodedHeights, HeightOptions, check_heights, decode_heights
from pyrelago.world.terrain.crop import CropBox, HeightmapCrop, Size
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.terrain.shore import check_shore, lower_shore, shore_slope

_STEEPEST_SHORE = 0.7
"""A shore that rises more than this for each metre of its width gets a warning."""


@dataclass(frozen=True)
class CropOptions:
    """The designer's `--crop`, `--turn`, `--sea-level` and `--shore`. Each is None if it was not given."""

    box_m: Sequence[float] | None = None
    turn_deg: float | None = None
    sea_level_m: float | None = None
    shore_m: float | None = None

    def __post_init__(self) -> None:
        box = self.box_m
        if box is not None and not (len(box) == 4 and all(map(math.isfinite, box)) and min(box[2:]) > 0):
            raise InputError("A crop is four numbers of metres, with a size above 0. Give --crop X,Z,WIDTH,DEPTH.")
        if not math.isfinite(self.turn_deg or 0):
            raise InputError(f"The turn is {self.turn_deg}. Give --turn in degrees.")
        if not abs(self.sea_level_m or 0) <= MAX_HEIGHT_M:
            raise InputError(f"The sea level is {self.sea_level_m:g} m. It must be within ±{MAX_HEIGHT_M:,.0f} m.")
        widest_m = HeightmapCrop.quantities()["shore_m"].high
        if not 0 <= (self.shore_m or 0) <= widest_m:
            raise InputError(f"The shore is {self.shore_m:g} m wide. It must be from 0 to {widest_m:,.0f} m.")

    @property
    def moves_box(self) -> bool:
        """Whether a crop or a turn was given."""
        return self.box_m is not None or self.turn_deg is not None

    def box(self, file_size_m: Size, old: CropBox | None = None) -> CropBox | None:
        """Return the box that these options make of an older one, or None for the whole file."""
        turn_deg = (old.turn_deg if old else 0.0) if self.turn_deg is None else self.turn_deg % 360
        if self.box_m is not None:
            return CropBox(*map(float, self.box_m[:4]))._replace(turn_deg=turn_deg)
        if old:
            return old._replace(turn_deg=turn_deg)
        return CropBox.largest(file_size_m, turn_deg) if turn_deg else None


class IslandHeights(NamedTuple):
    """An island's heights from a file, with what the island remembers of where they came from."""

    values: Array
    georeference: Georeference | None
    crop: HeightmapCrop | None


def file_size_m(info: RasterInfo, spacing_m: float) -> Size:
    """Return the distance from a file's first sample to its last. With no cell size, a pixel is `spacing_m` wide."""
    return info.extent_m or ((info.columns - 1) * spacing_m, (info.rows - 1) * spacing_m)


def check_box(info: RasterInfo, size_m: Size, box: CropBox) -> None:
    """Raise `InputError` unless a box lies on a file. It may take in the cell that the last row and column start."""
    if min(info.shape) < 2:
        raise InputError(f"{info.path} has {info.columns} × {info.rows} samples. A heightmap needs 2 a side.")
    cell_m = np.divide(size_m, (info.columns - 1, info.rows - 1))
    low, high = box.corners.min(0), box.corners.max(0)
    slack_m = 1.0 if box.turn_deg else 0.001  # a turned box's corners are seldom whole metres
    if (low < -slack_m).any() or (high > size_m + cell_m + slack_m).any():
        turned = f"Turned by {box.turn_deg:g}°, the" if box.turn_deg else "The"
        raise InputError(
            f"{turned} crop reaches from {low[0]:,.0f} to {high[0]:,.0f} m east and from {low[1]:,.0f} to "
            f"{high[1]:,.0f} m south, but {info.path} spans {size_m[0]:,.0f} × {size_m[1]:,.0f} m. "
            "Move or shrink the crop."
        )


def cut_heights(
    raster: Raster,
    crop: HeightmapCrop,
    shape: tuple[int, int],
    extent_m: Size,
    options: HeightOptions,
    warn: Warn,
    progress: Progress,
) -> IslandHeights:
    """Return the heights that a crop makes of a file, for an island of this extent, at any resolution."""
    info = raster.info
    info.check_north_up()
    check_shore(crop.shore_m, extent_m)
    if crop.box and crop.file_size_m:
        check_box(info, crop.file_size_m, crop.box)
        to_file = _to_file_samples(crop.box, crop.file_size_m, info, shape)
        heights = _read_box(raster, to_file, shape, options, warn, progress)
        georeference = info.georeference and info.georeference.regridded(to_file.tolist())
    else:
        heights = decode_heights(raster, options, warn)
        heights = heights._replace(values=resample_heights(heights.values, shape, progress))
        georeference = info.georeference and info.georeference.resampled(info.shape, shape)
    scale = 1.0 if options.range_m else crop.height_scale
    offset_m = -crop.sea_level_m * scale
    values = np.require(heights.values, np.float32, "W")
    if (scale, offset_m) != (1, 0):
        values -= np.float32(crop.sea_level_m)
        values *= np.float32(scale)
    check_heights(info.path, values, options, warn, sea_is_chosen=bool(crop.sea_level_m))
    apply_shore(values, crop.shore_m, extent_m, warn, progress)
    georeference = georeference and georeference.with_heights(heights.scale, heights.offset_m)
    return IslandHeights(
        values, georeference and georeference.with_heights(scale, offset_m), crop if crop.changes_ground else None
    )


def apply_shore(heights: Array, shore_m: float, extent_m: Size, warn: Warn, progress: Progress) -> None:
    """Give heights a shore, in place, and warn if it is too narrow for them. A width of 0 is no shore."""
    if not shore_m:
        return
    if (slope := shore_slope(heights, extent_m, shore_m)) > _STEEPEST_SHORE:
        warn(
            f"The ground comes down {slope * shore_m:,.0f} m in a shore of {shore_m:,.0f} m, which is steep. "
            "Raise --sea-level, or widen --shore."
        )
    lower_shore(heights, extent_m, shore_m, progress)


def with_samples(heights: DecodedHeights, samples: Array, info: RasterInfo, options: HeightOptions) -> DecodedHeights:
    """Return decoded heights with their values replaced by the samples that an island takes from a part of them.

    An elevation file's range then gives the lowest and the highest of those, and not of the ground around.
    """
    if info.is_image or not options.range_m or np.isnan(samples).all():
        return heights._replace(values=samples)
    low, high = float(np.nanmin(samples)), float(np.nanmax(samples))
    factor = (options.range_m[1] - options.range_m[0]) / (high - low) if high > low else 1.0
    offset_m = (heights.offset_m - low) * factor + options.range_m[0]
    return DecodedHeights(remap(samples, (low, high), options.range_m), heights.void, heights.scale * factor, offset_m)


def _to_file_samples(box: CropBox, size_m: Size, info: RasterInfo, shape: tuple[int, int]) -> Array:
    """Return the 2 × 3 matrix that takes an island's (row, column, 1) to the file's row and column."""
    north_west, north_east, _, south_west = box.corners[:, ::-1] * np.subtract(info.shape, 1) / size_m[::-1]
    down = (south_west - north_west) / (shape[0] - 1)
    across = (north_east - north_west) / (shape[1] - 1)
    return np.column_stack([down, across, north_west])


def _read_box(
    raster: Raster, to_file: Array, shape: tuple[int, int], options: HeightOptions, warn: Warn, progress: Progress
) -> DecodedHeights:
    """Decode only the part of a file that lies under a box, and sample that."""
    corners = to_file @ np.array([(row, column, 1) for row in (0, shape[0] - 1) for column in (0, shape[1] - 1)]).T
    down, across = np.hypot(to_file[:, 0], to_file[:, 1]).tolist()
    margin = SPLINE_REACH * np.maximum((down, across), 1)
    top, left = np.floor(corners.min(1) - margin).astype(int).tolist()
    bottom, right = (np.ceil(corners.max(1) + margin).astype(int) + 1).tolist()
    window = Rect(top, left, bottom, right).clipped(Rect(0, 0, *raster.info.shape))
    heights = decode_heights(raster.cropped(window), options, warn)
    to_window = to_file - [(0, 0, window.top), (0, 0, window.left)]
    if np.allclose(to_window, to_window.round(), rtol=0, atol=1e-9) and np.allclose((down, across), 1):
        samples = _copy_samples(heights.values, to_window.round().astype(int), shape)
    else:
        samples = SplineSurface.through(heights.values, (down, across)).on_grid(shape, to_window, progress)
        if raster.info.is_image:  # no darker than black, and no lighter than white
            samples.clip(heights.values.min(), heights.values.max(), out=samples)
    return with_samples(heights, samples, raster.info, options)


def _copy_samples(values: Array, to_source: Array, shape: tuple[int, int]) -> Array:
    """Return a box whose samples are the file's own, exactly."""
    rows, columns = np.ogrid[: shape[0], : shape[1]]
    indices = (
        np.clip((down * rows if down else across * columns) + start, 0, side - 1)
        for (down, across, start), side in zip(to_source.tolist(), values.shape, strict=True)
    )
    return np.asarray(values[tuple(indices)])
