"""What a file's numbers mean for each layer."""

import math
from pathlib import Path

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError, Warn
from pyrelago.world.island import SEA_LEVEL_M
from pyrelago.world.limits import MAX_HEIGHT_M, MAX_WIND_M_S
from pyrelago.world.rasters.raster import Raster
from pyrelago.world.rasters.resampling import fill_voids

Range = tuple[float, float]

DEFAULT_HEIGHTS_M = (0.0, 200.0)
"""For a picture of integer codes that comes with no range."""
_VOID_BELOW, _VOID_ABOVE = np.float32(-32767), np.float32(1e30)
"""Files mark voids with −32768 or the largest float without always saying so."""
_UNIT_RANGE = (-0.1, 1.1)
GREENS = "south", "north"
"""Godot and Unreal have green pointing down the picture, and Unity and Blender up it."""


def to_heights(raster: Raster, range_m: Range | None, warn: Warn) -> Array:
    """float32 metres, with voids filled."""
    path, values = raster.info.path, _grey(raster, range_m, warn)
    if values.dtype.kind == "u" and raster.info.is_image:
        if values.dtype.itemsize == 1:
            warn(f"{path} has 8 bits a sample, so the ground will show terraces. Use 16 bits or EXR if you can.")
        if range_m is None:
            warn(
                f"{path} does not state its heights: black is 0 m and white is {DEFAULT_HEIGHTS_M[1]:g} m. See --range."
            )
        return _stretched(_shares(values, raster.white), (0.0, 1.0), range_m or DEFAULT_HEIGHTS_M)

    values, void = values.astype(np.float32, copy=False), _voids(raster, values, warn, "filled from the ground around")
    values = np.require(values, requirements="W")
    values[void] = np.nan
    fill_voids(values)
    values *= np.float32(raster.scale[0])
    values += np.float32(raster.scale[1])
    low, high = float(values.min()), float(values.max())
    from_0_to_1 = raster.info.is_image and _UNIT_RANGE[0] <= low and high <= _UNIT_RANGE[1]
    if from_0_to_1 and range_m is None:
        raise InputError(
            f"{path} runs from {low:.4g} to {high:.4g}, which cannot be metres. "
            "Give the heights of 0 and 1 with --range LOW,HIGH."
        )
    return _stretched(values, (0.0, 1.0) if raster.info.is_image else (low, high), range_m) if range_m else values


def to_flammability(raster: Raster, range_: Range | None, warn: Warn) -> Array:
    """0 to 1: black to white, or across `range_`."""
    path, values = raster.info.path, _grey(raster, range_, warn)
    if values.dtype.kind == "u":  # in a mask every code has a meaning, whatever is declared void
        white = 1 if (values[values != raster.nodata] <= 1).all() else raster.white
        values = _shares(np.where(values > 1, 0, values) if white == 1 else values, white)
    else:
        values = np.where(_voids(raster, values, warn, "taken as 0"), 0, values).astype(np.float32)
    values = _stretched(values, (0.0, 1.0), range_) if range_ else values
    if values.min() < -0.01 or values.max() > 1.01:
        raise InputError(
            f"{path} gives flammability from {values.min():.4g} to {values.max():.4g}. Scale it to lie from 0 to 1."
        )
    return np.asarray(values.clip(0, 1))


def to_wind(raster: Raster, range_m_s: Range | None, green: str, warn: Warn) -> Array:
    """East and south in m/s, and a weight: 1 unless the file has a channel for it."""
    if green not in GREENS:
        raise InputError(f"Green cannot point {green!r}. It points {' or '.join(GREENS)}.")
    path, values = raster.info.path, _read(raster, range_m_s, warn)
    if raster.colours is not None:
        values = raster.colours.take(values[..., 0], axis=0, mode="clip")
    if range_m_s and max(map(abs, range_m_s)) > MAX_WIND_M_S:
        raise InputError(f"The wind can be up to {MAX_WIND_M_S:g} m/s. Give a smaller --range.")
    if values.shape[2] < 2:
        raise InputError(f"{path} has one channel. Wind needs two, east and south: rows × columns × 2.")
    wind = np.ones((*values.shape[:2], 3), np.float32)
    if values.dtype.kind == "u":  # a flow map: the middle code is exactly calm, and alpha is the weight
        middle = np.iinfo(values.dtype).max // 2 + 1
        top_m_s = max(map(abs, range_m_s)) if range_m_s else MAX_WIND_M_S
        if range_m_s is None:
            warn(f"{path} does not state its speeds: full red is {top_m_s:g} m/s. See --range.")
        wind[..., :2] = ((values[..., :2].astype(np.float32) - middle) / (middle - 1)).clip(-1, 1) * top_m_s
        if values.shape[2] == 4:
            wind[..., 2] = _shares(values[..., 3])
    else:
        wind[..., : values.shape[2]] = values[..., :3]
        if range_m_s:
            wind[..., :2] = _stretched(wind[..., :2], (0.0, 1.0), range_m_s)
    if not (np.abs(wind[..., :2]) <= MAX_WIND_M_S).all() or not (np.abs(wind[..., 2] - 0.5) <= 0.5).all():
        raise InputError(
            f"{path} holds wind that is not a number, is over {MAX_WIND_M_S:g} m/s, or has a weight outside 0 to 1."
        )
    if green == "north":
        wind[..., 1] = 0 - wind[..., 1]
    return wind


def share_under_sea(heights: Array) -> float:
    return np.count_nonzero(heights < SEA_LEVEL_M) / heights.size


def check_heights(path: Path, heights: Array, range_m: Range | None, warn: Warn) -> None:
    if (farthest := max(-heights.min(), heights.max())) > MAX_HEIGHT_M:
        raise InputError(f"{path} reaches {farthest:,.0f} m, and the limit is {MAX_HEIGHT_M:,.0f} m. See --range.")
    if heights.max() <= SEA_LEVEL_M:
        warn(f"All of {path} lies under the sea: its highest point is {heights.max():.1f} m. See --range.")
    elif range_m is None and (share := share_under_sea(heights)) >= 0.005:  # with a range, the sea was asked for
        warn(f"{share:.0%} of {path} lies under the sea, which is at 0 m. If that should be land, see --range.")


def _read(raster: Raster, range_: Range | None, warn: Warn) -> Array:
    if range_ and not (range_[0] < range_[1] and max(map(abs, range_)) <= MAX_HEIGHT_M and math.isfinite(sum(range_))):
        raise InputError(
            f"The range {range_[0]:g},{range_[1]:g} will not do. Give LOW,HIGH in that order, "
            f"within ±{MAX_HEIGHT_M:,.0f}."
        )
    for note in raster.notes:
        warn(note)
    return raster.read()


def _grey(raster: Raster, range_: Range | None, warn: Warn) -> Array:
    """The first channel, with a warning if the picture seems to have its meaning elsewhere."""
    values = _read(raster, range_, warn)
    if raster.colours is not None:
        values = raster.colours.take(values[..., 0], axis=0, mode="clip")
    first, sparse = values[..., 0], values[:: 1 + len(values) // 512]
    if values.shape[2] >= 3 and sparse[..., 1:3].any() and (sparse[..., :3] != sparse[..., :1]).any():
        warn(f"{raster.info.path} is in colour, and only its red was read. Save it as grey if that is not right.")
    elif values.shape[2] in (2, 4) and np.ptp(sparse[..., 0]) == 0 and np.ptp(sparse[..., -1]) > 0:
        warn(f"{raster.info.path} varies only in its alpha, which was not read. Flatten it onto black.")
    return first


def _shares(codes: Array, white: int | None = None) -> Array:
    return np.asarray(codes / np.float32(white or np.iinfo(codes.dtype).max), np.float32)


def _stretched(values: Array, old: Range, new: Range) -> Array:
    scale = (new[1] - new[0]) / (old[1] - old[0]) if old[1] > old[0] else 0.0
    values = values - np.float32(old[0])
    values *= np.float32(scale)
    values += np.float32(new[0])
    return values


def _voids(raster: Raster, values: Array, warn: Warn, fate: str) -> Array:
    void: Array = ~((values > _VOID_BELOW) & (values < _VOID_ABOVE))
    if raster.nodata is not None and abs(raster.nodata) < float(_VOID_ABOVE):
        void |= values == raster.nodata
    if void.all():
        raise InputError(f"{raster.info.path} has no data: every sample is a void.")
    if count := int(void.sum()):
        warn(f"{raster.info.path} has {count:,} {'void' if count == 1 else 'voids'}, {fate}.")
    return void
