"""Where an island's samples lie in a raster: corner to corner, or by coordinates."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.io.raster.core.coordinates import parse_crs
from pyrelago.world.io.raster.core.raster import RasterInfo
from pyrelago.world.io.raster.fitting.resampling import fill_voids, resample
from pyrelago.world.terrain.georeference import Georeference

_MAX_CONTROL_POINTS = 257
"""Places are worked out exactly at up to this many samples a side, and between those by interpolation."""
_TOLERANCE_PX = 0.01
_PLACEHOLDER_CRS = "EPSG:3857"
"""Stands in on both sides where either names none."""

Shape = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Alignment:
    shape: Shape
    """The island's."""
    source_shape: Shape
    control_points: Array
    """The raster's row and column at evenly spread places from corner to corner of the island: 2 × rows × columns."""
    georeferences: tuple[Georeference, Georeference] | None = None
    """The island's and the raster's, unless the raster is stretched from corner to corner."""

    @classmethod
    def stretched(cls, shape: Shape, source_shape: Shape) -> Alignment:
        return cls(shape, source_shape, np.indices((2, 2)) * np.subtract(source_shape, 1.0)[:, None, None])

    @classmethod
    def by_coordinates(cls, shape: Shape, place: Georeference, info: RasterInfo) -> Alignment:
        assert info.georeference
        source = info.georeference
        lattice = np.array(
            np.meshgrid(*(np.linspace(0, side - 1, min(side, _MAX_CONTROL_POINTS)) for side in shape), indexing="ij")
        )
        east, north = _reproject(info.path, place.crs, source.crs, *_to_coordinates(place, *lattice))
        if _is_geographic(source.crs):  # longitudes may run from −180° or from 0°
            middle = _to_coordinates(source, np.array(info.rows / 2), np.array(info.columns / 2))[0]
            east = east - 360 * np.rint((np.median(east) - middle) / 360)
        knots = _to_samples(source, east, north)
        corner_to_corner = lattice * (np.subtract(info.shape, 1) / np.subtract(shape, 1))[:, None, None]
        if np.abs(knots - corner_to_corner).max() < _TOLERANCE_PX:
            return cls.stretched(shape, info.shape)
        return cls(shape, info.shape, knots, (place, source))

    @property
    def steps(self) -> tuple[float, float]:
        """How many of the raster's rows, and how many of its columns, lie between neighbours on the island."""
        between = np.subtract(self.shape, 1) / np.subtract(self.control_points.shape[1:], 1)
        down, across = (np.abs(np.diff(self.control_points, axis=at + 1)).max((1, 2)) / between[at] for at in (0, 1))
        rows, columns = np.maximum(down, across).tolist()
        return rows, columns

    def window(self, margin: float) -> Rect:
        """The part of the raster that lies under the island, and a margin of this many samples of the coarser one."""
        border = [margin * max(step, 1) for step in self.steps]
        top, left = (_round_to_pixel(self.control_points[at].min() - border[at]) for at in (0, 1))
        bottom, right = (_round_to_pixel(self.control_points[at].max() + border[at]) + 1 for at in (0, 1))
        return Rect(int(top), int(left), int(bottom), int(right)).clipped(Rect(0, 0, *self.source_shape))

    def cropped(self, window: Rect) -> Alignment:
        """The alignment with a part of the raster."""
        assert self.georeferences
        knots = self.control_points - np.array(window[:2])[:, None, None]
        return Alignment(
            self.shape, window.shape, knots, (self.georeferences[0], self.georeferences[1].moved(*window[:2]))
        )

    def pixels(self) -> Array:
        """The row and column of the pixel under each sample. Off the raster, they are those just outside it."""
        rows, columns = (
            np.linspace(0, knots - 1, n) for knots, n in zip(self.control_points.shape[1:], self.shape, strict=True)
        )
        pixels = np.empty((2, *self.shape), np.int32)
        for axis, knots in enumerate(self.control_points):
            wide = np.array([np.interp(columns, np.arange(len(line)), line) for line in knots])
            for row, place in enumerate(rows):
                above = min(int(place), len(wide) - 2)
                line = wide[above] + (place - above) * (wide[above + 1] - wide[above])
                pixels[axis, row] = _round_to_pixel(line).clip(-1, self.source_shape[axis])
        return pixels

    def sample_nearest(self, values: Array, outside: float) -> Array:
        """The value of the pixel under each sample."""
        if self.georeferences:
            return values_at(values, self.pixels(), outside)
        rows, columns = (np.linspace(0, old - 1, new) for old, new in zip(self.source_shape, self.shape, strict=True))
        return values.take(_round_to_pixel(rows).astype(int), axis=0).take(_round_to_pixel(columns).astype(int), axis=1)

    def sample_smooth(self, values: Array) -> Array:
        """Values for the island: cubic when enlarged and averaged when shrunk, and NaN over voids or off the raster."""
        if values.ndim == 3:
            return np.dstack([self.sample_smooth(values[..., at]) for at in range(values.shape[2])])
        void = np.isnan(values)
        if not (self.georeferences or void.any()):
            return resample(values, self.shape)
        nearest = self.sample_nearest(values, np.nan)
        filled = np.array(values, np.float32)
        fill_voids(filled)
        fitted = self._warp(filled) if self.georeferences else resample(filled, self.shape)
        return np.where(np.isnan(nearest) | np.isnan(fitted), nearest, fitted)

    def _warp(self, values: Array) -> Array:
        import rasterio.warp

        assert self.georeferences
        place, source = self.georeferences
        warped = np.full(self.shape, np.nan, np.float32)
        known = place.crs and source.crs
        rasterio.warp.reproject(
            values,
            warped,
            src_transform=rasterio.Affine(*source.pixel_transform),
            src_crs=parse_crs(source.crs) if known else _PLACEHOLDER_CRS,
            dst_transform=rasterio.Affine(*place.pixel_transform),
            dst_crs=parse_crs(place.crs) if known else _PLACEHOLDER_CRS,
            dst_nodata=np.nan,
            resampling=rasterio.enums.Resampling.cubic,
            XSCALE=1 / max(self.steps[1], 1),
            YSCALE=1 / max(self.steps[0], 1),
        )
        return np.asarray(warped.clip(values.min(), values.max()))


def values_at(values: Array, pixels: Array, outside: float) -> Array:
    """The values at what `Alignment.pixels` gives."""
    return np.asarray(np.pad(values, 1, constant_values=outside)[pixels[0] + 1, pixels[1] + 1])


def north_bearing(shape: Shape, place: Georeference, info: RasterInfo) -> float:
    """The angle clockwise from the top of the island to a raster's north: true north, if it has another CRS."""
    if not (place.crs and info.georeference and info.georeference.crs) or parse_crs(place.crs) == parse_crs(
        info.georeference.crs
    ):
        return 0.0
    from rasterio.crs import CRS

    degrees = CRS.from_epsg(4326).to_wkt()
    middle = _to_coordinates(place, np.array([shape[0] / 2]), np.array([shape[1] / 2]))
    east, north = _reproject(info.path, place.crs, degrees, *middle)
    meridian = _reproject(info.path, degrees, place.crs, east.repeat(2), north + np.array([0, 1e-4]))
    rows, columns = np.diff(_to_samples(place, *meridian)).ravel().tolist()
    return math.atan2(columns, -rows)


def _round_to_pixel(place: Array) -> Array:
    """The pixel that holds a fractional row or column. Rounding errors do not decide a tie."""
    return np.asarray(np.floor(place + 0.500001))


def _to_coordinates(place: Georeference, rows: Array, columns: Array) -> tuple[Array, Array]:
    a, b, c, d, e, f = place.transform
    return a * columns + b * rows + c, d * columns + e * rows + f


def _to_samples(place: Georeference, east: Array, north: Array) -> Array:
    a, b, c, d, e, f = place.transform
    with np.errstate(all="ignore"):
        samples = np.array([a * (north - f) - d * (east - c), e * (east - c) - b * (north - f)]) / (a * e - b * d)
    return np.asarray(np.nan_to_num(samples, nan=-1e9).clip(-1e9, 1e9))


def _is_geographic(wkt: str) -> bool:
    return bool(wkt and parse_crs(wkt).is_geographic)


def _reproject(path: Path, old: str, new: str, east: Array, north: Array) -> tuple[Array, Array]:
    """Coordinates in another CRS. Where either names none, they are taken to be the same."""
    if not (old and new) or old == new:
        return east, north
    import rasterio.warp
    from rasterio._err import CPLE_BaseError

    try:
        with rasterio.Env():
            moved = np.array(rasterio.warp.transform(parse_crs(old), parse_crs(new), east.ravel(), north.ravel()))
    except (CPLE_BaseError, ValueError, rasterio.errors.RasterioError) as error:
        raise InputError(
            f"The island's place cannot be found in the coordinate system of {path}. "
            "Give --stretch to lay it from corner to corner."
        ) from error
    return moved[0].reshape(east.shape), moved[1].reshape(east.shape)
