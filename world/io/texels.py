"""Converting and resizing RGBA8 texels, with colours averaged in linear light."""

import numpy as np

from pyrelago.world.core.arrays import Array

_LINEAR_STEPS = 2**14 - 1
_ENCODED = np.linspace(0, 1, 256)
_TO_LINEAR = np.where(_ENCODED <= 0.04045, _ENCODED / 12.92, ((_ENCODED + 0.055) / 1.055) ** 2.4).astype(np.float32)
_TO_SRGB = np.interp(np.linspace(0, 1, _LINEAR_STEPS + 1), _TO_LINEAR, range(256)).round().astype(np.uint8)


def srgb_to_linear(values: Array) -> Array:
    """Return the light, from 0 to 1, that sRGB bytes stand for."""
    return np.asarray(_TO_LINEAR.take(values))


def linear_to_srgb(light: Array) -> Array:
    """Return the sRGB bytes for some light, which is clipped to between 0 and 1."""
    return np.asarray(_TO_SRGB.take((light.clip(0, 1) * _LINEAR_STEPS + 0.5).astype(np.uint16)))


def to_bytes(shares: Array) -> Array:
    """Return values from 0 to 1 as bytes."""
    return np.asarray(shares.clip(0, 1) * 255 + 0.5, np.uint8)


def resize_plane(values: Array, size: tuple[int, int]) -> Array:
    """Return one channel, of bytes or of 32-bit floats, at another width and height."""
    from PIL import Image

    image = Image.fromarray(values)
    if image.size == (2 * size[0], 2 * size[1]):
        return np.asarray(image.reduce(2))
    shrinks = size[0] <= image.width and size[1] <= image.height
    return np.asarray(image.resize(size, Image.Resampling.BOX if shrinks else Image.Resampling.BILINEAR))


def resize_texels(texels: Array, size: tuple[int, int], *, srgb: bool) -> Array:
    """Return RGBA8 texels at another width and height. Alpha is a channel like any other, and weights nothing."""
    if texels.shape[1::-1] == size:
        return texels
    resized = np.empty((size[1], size[0], 4), np.uint8)
    for channel in range(4):
        plane = texels[..., channel]
        if srgb and channel < 3:
            resized[..., channel] = linear_to_srgb(resize_plane(srgb_to_linear(plane), size))
        else:
            resized[..., channel] = resize_plane(np.ascontiguousarray(plane), size)
    return resized


def mean_colour(texels: Array) -> str:
    """Return, as `#rrggbb`, the colour that sRGB texels blend to from afar."""
    return "#" + resize_texels(texels, (1, 1), srgb=True)[0, 0, :3].tobytes().hex()
