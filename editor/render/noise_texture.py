"""The tiling noise that breaks up ground, fire, water and cloud."""

import numpy as np

from pyrelago.world.arrays import Array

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
