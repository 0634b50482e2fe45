"""Seeded gradient noise. A value depends only on its place, so blocks made apart join without a seam."""

import math

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.jit import inlined, kernel


@inlined
def _slope_at(corner_x: int, corner_y: int, seed: int, dx: float, dy: float) -> float:
    """The corner's hashed gradient, dotted with the offset from it."""
    bits = (corner_x * 0x27D4EB2F + corner_y * 0x165667B1 + seed * 0x3C6EF372) & 0xFFFFFFFF
    bits = ((bits ^ (bits >> 15)) * 0x2C1B3C6D) & 0xFFFFFFFF
    bits = ((bits ^ (bits >> 12)) * 0x297A2D39) & 0xFFFFFFFF
    return (((bits >> 8) & 0xFFF) / 2047.5 - 1.0) * dx + ((bits >> 20) / 2047.5 - 1.0) * dy


@inlined
def _perlin(x: float, y: float, seed: int) -> float:
    left, top = math.floor(x), math.floor(y)
    dx, dy = x - left, y - top
    ease_x, ease_y = dx**3 * (dx * (dx * 6 - 15) + 10), dy**3 * (dy * (dy * 6 - 15) + 10)
    upper = _slope_at(left, top, seed, dx, dy) * (1 - ease_x) + _slope_at(left + 1, top, seed, dx - 1, dy) * ease_x
    lower = _slope_at(left, top + 1, seed, dx, dy - 1) * (1 - ease_x)
    lower += _slope_at(left + 1, top + 1, seed, dx - 1, dy - 1) * ease_x
    return upper * (1 - ease_y) + lower * ease_y


@kernel
def _fractal(xs: Array, ys: Array, seed: int, octaves: int) -> Array:
    values = np.empty(len(xs), np.float32)
    for index in range(len(xs)):
        x, y, total, gain = xs[index], ys[index], 0.0, 1.6
        for octave in range(octaves):
            total += gain * _perlin(x, y, seed + 101 * octave)
            x, y, gain = 1.6 * x + 1.2 * y, 1.6 * y - 1.2 * x, gain / 2  # twice as fine, and turned
        values[index] = total
    return values


def fractal(x: Array, y: Array, seed: int, octaves: int) -> Array:
    """Noise of about −1 to 1 whose largest features are one unit wide."""
    xs, ys = (np.array(values, np.float64) for values in np.broadcast_arrays(x, y))
    return _fractal(xs.ravel(), ys.ravel(), seed, octaves).reshape(xs.shape)


def patches(rect: Rect, size: float, seed: int, octaves: int) -> Array:
    """`fractal` over a block of samples, with features `size` samples wide."""
    rows, columns = np.ogrid[rect.slices]
    return fractal(columns / size, rows / size, seed, octaves)
