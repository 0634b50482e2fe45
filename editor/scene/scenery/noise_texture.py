"""The tiling noise that breaks up ground, fire, water and cloud."""

from functools import cache
from itertools import product

import numpy as np

from pyrelago.world.core.arrays import Array, read_only

_SIDE = 256


@cache
def noise_texels() -> Array:
    """Return tiling RGBA8 noise. Red and green are detailed clouds; blue and alpha are blobs about 8 texels wide."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(_SIDE), np.fft.fftfreq(_SIDE))) * _SIDE
    clouds = np.where(frequency > 2.5, np.maximum(frequency, 1) ** -1.45, 0) * np.exp(-((frequency / 80) ** 2))
    blobs = np.exp(-(((frequency - 22) / 13) ** 2))
    white = np.fft.fft2(np.random.default_rng(0).standard_normal((4, _SIDE, _SIDE)))
    fields = np.fft.ifft2(white * np.stack([clouds, clouds, blobs, blobs])).real
    shares = 0.5 + 0.17 * fields / fields.std(axis=(1, 2), keepdims=True)
    return read_only(np.asarray(np.moveaxis(shares, 0, -1).clip(0, 1) * 255 + 0.5, np.uint8))


@cache
def billow_texels() -> Array:
    """Return tiling RGBA8 noise for smoke. Red is billows, green and blue are their slopes, and alpha is flames."""
    random = np.random.default_rng(1)
    side = _SIDE // 2
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side))) * side
    billows = np.sum([share * _worley(side, cells, random) for cells, share in ((4, 1), (8, 0.55), (16, 0.25))], 0)
    slopes = [np.roll(billows, -1, axis) - np.roll(billows, 1, axis) for axis in (1, 0)]
    spectrum = np.where(frequency > 2.5, np.maximum(frequency, 1) ** -1.35, 0) * np.exp(-((frequency / 26) ** 2))
    flames = np.fft.ifft2(np.fft.fft2(random.standard_normal((side, side))) * spectrum).real
    fields = np.stack([billows, *slopes, flames])
    shares = 0.5 + 0.17 * (fields - fields.mean((1, 2), keepdims=True)) / fields.std(axis=(1, 2), keepdims=True)
    return read_only(np.asarray(np.moveaxis(shares, 0, -1).clip(0, 1) * 255 + 0.5, np.uint8))


def _worley(side: int, cells: int, random: np.random.Generator) -> Array:
    """Return inverted Worley noise: one ball in each cell of a tiling grid."""
    positions = np.indices((side, side)) * cells / side
    centres = random.random((2, cells, cells))
    rows, columns = positions.astype(np.intp)
    nearest = np.full((side, side), np.inf)
    for down, across in product((-1, 0, 1), repeat=2):
        south, east = centres[:, (rows + down) % cells, (columns + across) % cells]
        nearest = np.minimum(
            nearest, (rows + down + south - positions[0]) ** 2 + (columns + across + east - positions[1]) ** 2
        )
    return -nearest
