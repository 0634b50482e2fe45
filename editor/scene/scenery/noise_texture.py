"""The tiling noise that breaks up ground, fire, water and cloud."""

from itertools import product

import numpy as np

from pyrelago.world.core.arrays import Array

_SIDE = 256


def noise_texels() -> Array:
    """RGBA8. Red and green are clouds with much fine detail; blue and alpha are round blobs, about 8 texels wide."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(_SIDE), np.fft.fftfreq(_SIDE))) * _SIDE
    clouds = np.where(frequency > 2.5, np.maximum(frequency, 1) ** -1.45, 0) * np.exp(-((frequency / 80) ** 2))
    blobs = np.exp(-(((frequency - 22) / 13) ** 2))
    white = np.fft.fft2(np.random.default_rng(0).standard_normal((4, _SIDE, _SIDE)))
    fields = np.fft.ifft2(white * np.stack([clouds, clouds, blobs, blobs])).real
    shares = 0.5 + 0.17 * fields / fields.std(axis=(1, 2), keepdims=True)
    return np.asarray(np.moveaxis(shares, 0, -1).clip(0, 1) * 255 + 0.5, np.uint8)


def billow_texels() -> Array:
    """RGBA8. Red is heaped balls, as on a cloud; green and blue are its slopes; alpha is the licking of flames."""
    random = np.random.default_rng(1)
    side = _SIDE // 2
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side))) * side
    heaps = np.sum([share * _balls(side, cells, random) for cells, share in ((4, 1), (8, 0.55), (16, 0.25))], 0)
    slopes = [np.roll(heaps, -1, axis) - np.roll(heaps, 1, axis) for axis in (1, 0)]
    spectrum = np.where(frequency > 2.5, np.maximum(frequency, 1) ** -1.35, 0) * np.exp(-((frequency / 26) ** 2))
    fields = np.stack([heaps, *slopes, np.fft.ifft2(np.fft.fft2(random.standard_normal((side, side))) * spectrum).real])
    shares = 0.5 + 0.17 * (fields - fields.mean((1, 2), keepdims=True)) / fields.std(axis=(1, 2), keepdims=True)
    return np.asarray(np.moveaxis(shares, 0, -1).clip(0, 1) * 255 + 0.5, np.uint8)


def _balls(side: int, cells: int, random: np.random.Generator) -> Array:
    """Worley's noise, turned over: one ball in each cell of a tiling grid."""
    at = np.indices((side, side)) * cells / side
    middles = random.random((2, cells, cells))
    (rows, columns) = at.astype(np.intp)
    nearest = np.full((side, side), np.inf)
    for down, across in product((-1, 0, 1), repeat=2):
        south, east = middles[:, (rows + down) % cells, (columns + across) % cells]
        nearest = np.minimum(nearest, (rows + down + south - at[0]) ** 2 + (columns + across + east - at[1]) ** 2)
    return -nearest
