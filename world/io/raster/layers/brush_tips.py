"""Decoding a raster as the image of a brush's tip."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_TEXTURE_SIDE
from pyrelago.world.io.raster.core.channels import ChannelValues, to_rgb, white_value
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.core.voids import declared_voids, find_voids

_DARK = 0.25
"""A picture that is nowhere lighter than this is ink on a clear background, if it has one."""
_OVERSHOOT = 0.05
"""How far a filter may have taken floats past 0 and 1."""


def decode_brush_tip(raster: Raster) -> Array:
    """Return how strongly each pixel of a raster paints, from 0 to 1.

    White paints fully, and black, clear and void pixels not at all. Of a colour, the brightest channel counts.
    Measurements, such as heights in metres, run from their lowest to their highest.
    """
    info = raster.info
    if max(info.shape) > MAX_TEXTURE_SIDE:
        raise InputError(
            f"{info.path} is {info.columns:,} × {info.rows:,}, and a tip has up to {MAX_TEXTURE_SIDE:,} pixels a side. "
            "Shrink it first."
        )
    raster = to_rgb(raster)
    alphas = [index for index, channel in enumerate(raster.channels) if channel.role == "alpha"]
    colours = [index for index in range(len(raster.channels)) if index not in alphas][:3] or alphas
    weights = _read_shares(raster, colours)
    if alphas and colours != alphas and np.ptp(alpha := _read_shares(raster, alphas[:1])) > 0:
        is_premultiplied = info.path.suffix.lower() == ".exr"
        shown = weights if is_premultiplied else weights * alpha
        weights = alpha if shown.max() <= _DARK * alpha.max() else shown
    if not weights.any():
        raise InputError(f"{info.path} is all black or clear, so it would paint nothing. Draw the tip in white.")
    return weights


def _read_shares(raster: Raster, channels: list[int]) -> Array:
    """Return the brightest of some channels, from 0 to 1."""
    stored = raster.read(channels).max(axis=2)
    band = ChannelValues(raster.channels[channels[0]], stored, raster.read_mask())
    is_codes = stored.dtype.kind == "u" and raster.info.is_image
    known = ~(declared_voids(band) if is_codes else find_voids(band))
    values = np.where(known, stored, 0).astype(np.float32)
    if is_codes:
        values /= np.float32(white_value(raster, stored))
    low = values.min(where=known, initial=np.inf)
    high = values.max(where=known, initial=-np.inf)
    if high > low and (low < -_OVERSHOOT or high > 1 + _OVERSHOOT):
        values = (values - low) / (high - low) * known
    return np.asarray(values.clip(0, 1))
