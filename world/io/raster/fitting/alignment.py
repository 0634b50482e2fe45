"""Mapping an island's samples to a raster's pixels: corner to corner, or by their coordinates."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.io.raster.core.coordinates import parse_crs
from pyrelago.world.io.raster.core.raster import RasterInfo
from pyrelago.world.io.raster.fitting.resampling import fill_voids, resample
from pyrelago.world.io.raster.fitting.spline import SplineSurface, resample_heights
from pyrelago.world.terrain.georeference import Georeference

_MAX_CONTROL_POINTS = 257
"""Positions are reprojected exactly at up to this many samples a side, and interpolated between those."""
_TOLERANCE_PX = 0.01
"""A raster that is this near to lying corner to corner on the island is treated as doing so."""
_PLACEHOLDER_CRS = "EPSG:3857"
"""Used for both the island and the raster if either names no coordinate system."""

Shape = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Alignment:
    """The mapping from each of an island's samples to a position in a source raster."""

    shape: Shape
    """The island's rows and columns."""
    source_shape: Shape
    """The raster's rows and columns."""
    control_points: Array
    """The raster's row and column at points spread evenly over the whole island, as 2 × rows × columns."""
    georeferences: tuple[Georeference, Georeference] | None = None
    """The island's and the raster's georeference, or None if the raster is stretched from corner to corner."""

    @classmethod
    def stretched(cls, shape: Shape, source_shape: Shape) -> Alignment:
        """Create the alignment that puts the raster's corners on the island's corners."""
        return cls(shape, source_shape, np.indices((2, 2)) * np.subtract(source_shape, 1.0)[:, None, None])

    @classmethod
    def by_coordinates(cls, shape: Shape, target: Georeference, info: RasterInfo) -> Alignment:
        """Create the alignment of a georeferenced raster with an island of this shape and georeference."""
        assert info.georeference
        source = info.georeference
        island_samples = np.array(
            np.meshgrid(*(np.linspace(0, side - 1, min(side, _MAX_CONTROL_POINTS)) for side in shape), indexing="ij")
        )
        east, north = _reproject(info.path, target.crs, source.crs, *_to_coordinates(target, *island_samples))
        if _is_geographic(source.crs):  # longitudes may run from −180° or from 0°
            middle = _to_coordinates(source, np.array(info.rows / 2), np.array(info.columns / 2))[0]
            east = east - 360 * np.rint((np.median(east) - middle) / 360)
        control_points = _to_samples(source, east, north)
        corner_to_corner = island_samples * (np.subtract(info.shape, 1) / np.subtract(shape, 1))[:, None, None]
        if np.abs(control_points - corner_to_corner).max() < _TOLERANCE_PX:
            return cls.stretched(shape, info.shape)
        return cls(shape, info.shape, control_points, (target, source))

    @property
    def steps(self) -> tuple[float, float]:
        """The number of the raster's rows, and of its columns, between neighbouring samples of the island."""
        point_spacing = np.subtract(self.shape, 1) / np.subtract(self.control_points.shape[1:], 1)
        down, across = (
            np.abs(np.diff(self.control_points, axis=axis + 1)).max((1, 2)) / point_spacing[axis] for axis in (0, 1)
        )
        rows, columns = np.maximum(down, across).tolist()
        return rows, columns

    def window(self, margin: float) -> Rect:
        """Return the rectangle of the raster under the island, grown by `margin` samples of the coarser grid."""
        border = [margin * max(step, 1) for step in self.steps]
        top, left = (_round_to_pixel(self.control_points[axis].min() - border[axis]) for axis in (0, 1))
        bottom, right = (_round_to_pixel(self.control_points[axis].max() + border[axis]) + 1 for axis in (0, 1))
        return Rect(int(top), int(left), int(bottom), int(right)).clipped(Rect(0, 0, *self.source_shape))

    def cropped(self, window: Rect) -> Alignment:
        """Return the alignment that holds once the raster has been cropped to a window."""
        assert self.georeferences
        control_points = self.control_points - np.array(window[:2])[:, None, None]
        target, source = self.georeferences
        return Alignment(self.shape, window.shape, control_points, (target, source.moved(window.top, window.left)))

    def pixels(self) -> Array:
        """Return the raster's row and column under each of the island's samples, as 2 × rows × columns.

        A sample that is off the raster gets the row or column just outside it.
        """
        pixels = np.empty((2, *self.shape), np.int32)
        for axis in (0, 1):
            for row, line in enumerate(self._positions(axis)):
                pixels[axis, row] = _round_to_pixel(line).clip(-1, self.source_shape[axis])
        return pixels

    def _positions(self, axis: int) -> Iterator[Array]:
        """Yield, for each row of the island, the raster's fractional rows (axis 0) or columns (axis 1) under it."""
        rows, columns = (
            np.linspace(0, points - 1, side)
            for points, side in zip(self.control_points.shape[1:], self.shape, strict=True)
        )
        full_rows = np.array([np.interp(columns, np.arange(len(line)), line) for line in self.control_points[axis]])
        for position in rows:
            above = min(int(position), len(full_rows) - 2)
            yield full_rows[above] + (position - above) * (full_rows[above + 1] - full_rows[above])

    def sample_nearest(self, values: Array, outside: float) -> Array:
        """Return the value of the pixel under each of the island's samples, or `outside` where there is none."""
        if self.georeferences:
            return values_at(values, self.pixels(), outside)
        rows, columns = (np.linspace(0, old - 1, new) for old, new in zip(self.source_shape, self.shape, strict=True))
        return values.take(_round_to_pixel(rows).astype(int), axis=0).take(_round_to_pixel(columns).astype(int), axis=1)

    def sample_smooth(self, values: Array) -> Array:
        """Resample a raster's values onto the island: cubic when enlarging, and averaged when shrinking.

        The result is NaN over voids and off the raster.
        """
        if values.ndim == 3:
            return np.dstack([self.sample_smooth(values[..., channel]) for channel in range(values.shape[2])])
        void = np.isnan(values)
        if not (self.georeferences or void.any()):
            return resample(values, self.shape)
        nearest = self.sample_nearest(values, np.nan)
        filled = np.array(values, np.float32)
        fill_voids(filled)
        fitted = self._warp(filled) if self.georeferences else resample(filled, self.shape)
        return np.where(np.isnan(nearest) | np.isnan(fitted), nearest, fitted)

    def sample_heights(self, heights: Array) -> Array:
        """Resample as `sample_smooth` does, but enlarge by a spline, which shows no grid."""
        if not self.georeferences:
            return resample_heights(heights, self.shape)
        if min(self.steps) > 1 - 1e-6:
            return self.sample_smooth(heights)
        filled = np.array(heights, np.float32)
        fill_voids(filled)
        surface = SplineSurface.through(filled, self.steps)
        fitted = self.sample_nearest(heights, np.nan)
        for line, rows, columns in zip(fitted, self._positions(0), self._positions(1), strict=True):
            np.copyto(line, surface.at(rows, columns), where=~np.isnan(line))
        return fitted

    def _warp(self, values: Array) -> Array:
        import rasterio.warp

        assert self.georeferences
        target, source = self.georeferences
        warped = np.full(self.shape, np.nan, np.float32)
        both_have_crs = target.crs and source.crs
        rasterio.warp.reproject(
            values,
            warped,
            src_transform=rasterio.Affine(*source.pixel_transform),
            src_crs=parse_crs(source.crs) if both_have_crs else _PLACEHOLDER_CRS,
            dst_transform=rasterio.Affine(*target.pixel_transform),
            dst_crs=parse_crs(target.crs) if both_have_crs else _PLACEHOLDER_CRS,
            dst_nodata=np.nan,
            resampling=rasterio.enums.Resampling.cubic,
            XSCALE=1 / max(self.steps[1], 1),
            YSCALE=1 / max(self.steps[0], 1),
        )
        return np.asarray(warped.clip(values.min(), values.max()))


def values_at(values: Array, pixels: Array, outside: float) -> Array:
    """Look up values at the result of `Alignment.pixels`, giving `outside` for pixels off the raster."""
    return np.asarray(np.pad(values, 1, constant_values=outside)[pixels[0] + 1, pixels[1] + 1])


def north_bearing(shape: Shape, target: Georeference, info: RasterInfo) -> float:
    """Return the angle in radians, clockwise from the top of the island, to a raster's north.

    That is true north if the raster has another coordinate system than the island, and otherwise the map's north,
    which is the top unless the island was turned. An extracted layer's north is its own top.
    """
    if not info.georeference:
        return 0.0
    source_crs = info.georeference.crs
    if not (target.crs and source_crs) or parse_crs(target.crs) == parse_crs(source_crs):
        _, b, _, _, e, _ = info.georeference.transform
        up_x, up_y = (-b, -e) if info.is_extract else (0.0, 1.0)
        a, b, _, d, e, _ = target.transform
        determinant = a * e - b * d
        return round(math.atan2((e * up_x - b * up_y) / determinant, (d * up_x - a * up_y) / determinant), 9)
    from rasterio.crs import CRS

    geographic_crs = CRS.from_epsg(4326).to_wkt()
    middle = _to_coordinates(target, np.array([shape[0] / 2]), np.array([shape[1] / 2]))
    east, north = _reproject(info.path, target.crs, geographic_crs, *middle)
    meridian = _reproject(info.path, geographic_crs, target.crs, east.repeat(2), north + np.array([0, 1e-4]))
    rows, columns = np.diff(_to_samples(target, *meridian)).ravel().tolist()
    return math.atan2(columns, -rows)


def _round_to_pixel(position: Array) -> Array:
    """Round a fractional row or column to its pixel. The small bias keeps rounding errors from deciding a tie."""
    return np.asarray(np.floor(position + 0.500001))


def _to_coordinates(georeference: Georeference, rows: Array, columns: Array) -> tuple[Array, Array]:
    """Return the map's east and north coordinates of fractional rows and columns."""
    a, b, c, d, e, f = georeference.transform
    return a * columns + b * rows + c, d * columns + e * rows + f


def _to_samples(georeference: Georeference, east: Array, north: Array) -> Array:
    """Return the fractional rows and columns of map coordinates."""
    a, b, c, d, e, f = georeference.transform
    with np.errstate(all="ignore"):
        samples = np.array([a * (north - f) - d * (east - c), e * (east - c) - b * (north - f)]) / (a * e - b * d)
    return np.asarray(np.nan_to_num(samples, nan=-1e9).clip(-1e9, 1e9))


def _is_geographic(wkt: str) -> bool:
    return bool(wkt and parse_crs(wkt).is_geographic)


def _reproject(path: Path, from_crs: str, to_crs: str, east: Array, north: Array) -> tuple[Array, Array]:
    """Convert coordinates to another coordinate system. If either is unnamed, the two are taken to be the same."""
    if not (from_crs and to_crs) or from_crs == to_crs:
        return east, north
    import rasterio.warp
    from rasterio._err import CPLE_BaseError

    try:
        with rasterio.Env():
            points = np.array(
                rasterio.warp.transform(parse_crs(from_crs), parse_crs(to_crs), east.ravel(), north.ravel())
            )
    except (CPLE_BaseError, ValueError, rasterio.errors.RasterioError) as error:
        raise InputError(
            f"The island's place cannot be found in the coordinate system of {path}. "
            "Give --stretch to lay it from corner to corner."
        ) from error
    return points[0].reshape(east.shape), points[1].reshape(east.shape)
