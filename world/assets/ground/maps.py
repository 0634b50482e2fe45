"""Heights and normal maps: making one from another, and telling what a normal map holds."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.texels import to_bytes

_HEIGHT_DEVIATION = 0.17
_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)
_MAX_MEAN_LEAN = 32
"""How far, in bytes, a normal map's mean red and green may be from level."""
_MIN_CURL_CORRELATION = 0.2
_EXAMINED_PX = 512


def standardised(values: Array) -> Array:
    """Return values with a mean of 0 and a standard deviation of 1, or zeros if they are all the same."""
    return np.asarray((values - values.mean()) / max(values.std(), 1e-3), np.float32)


def height_bytes(values: Array) -> Array:
    """Return heights of any range as bytes round the middle, so that no material always covers its neighbours."""
    return to_bytes(0.5 + _HEIGHT_DEVIATION * standardised(values))


def height_from_brightness(colour: Array) -> Array:
    """Return height bytes for an image that has none: what is bright stands out, and what is dark lies deep."""
    return height_bytes(np.einsum("rcx,x->rc", colour[..., :3], _LUMA))


def normal_texels(height: Array, roughness: Array | float) -> Array:
    """Return a tiling normal map with green up, and with roughness in alpha. `height` is in the widths of a texel."""
    right = (np.roll(height, 1, 1) - np.roll(height, -1, 1)) / 2
    up = (np.roll(height, -1, 0) - np.roll(height, 1, 0)) / 2
    half = 0.5 / np.sqrt(1 + right * right + up * up)
    planes = 0.5 + right * half, 0.5 + up * half, 0.5 + half, np.broadcast_to(roughness, height.shape)
    return np.dstack([to_bytes(plane) for plane in planes])


def rebuilt_blue(normal: Array) -> Array:
    """Return the blue that makes a normal map's red and green a unit vector."""
    lean = normal[..., :2] * np.float32(2 / 255) - 1
    return to_bytes(0.5 + 0.5 * np.sqrt((1 - lean[..., 0] ** 2 - lean[..., 1] ** 2).clip(0)))


def is_normal_map(texels: Array) -> bool:
    """Return whether an image is level on the whole, and is blue or has only red and green."""
    step = max(min(texels.shape[:2]) // _EXAMINED_PX, 1)
    red, green, blue, _ = texels[::step, ::step].mean((0, 1))
    return bool(max(abs(red - 128), abs(green - 128)) < _MAX_MEAN_LEAN and not 2 < blue < 180)


def has_green_down(normal: Array) -> bool:
    """Return whether a normal map clearly has DirectX's green, which points down the image.

    The slopes of a surface have no curl, so red changes down the image as green changes across it, but for the sign.
    """
    block = normal[:_EXAMINED_PX, :_EXAMINED_PX, :2].astype(np.float32)
    red_down = block[2:, 1:-1, 0] - block[:-2, 1:-1, 0]
    green_across = block[1:-1, 2:, 1] - block[1:-1, :-2, 1]
    scale = np.sqrt((red_down**2).sum() * (green_across**2).sum())
    return bool((red_down * green_across).sum() > _MIN_CURL_CORRELATION * scale)
