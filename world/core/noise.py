"""Seeded gradient noise. A value depends only on its position, so blocks made apart join without a seam."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.jit import inlined, kernel

_ONE = np.float32(1)
_BLOCK = 1024


@inlined
def _corner_gradient(bits: np.uint32, dx: np.float32, dy: np.float32) -> np.float32:
    """Return the gradient that a corner's number hashes to, dotted with the offset from the corner."""
    bits = np.uint32((bits ^ (bits >> 15)) * 0x2C1B3C6D)
    bits = np.uint32((bits ^ (bits >> 12)) * 0x297A2D39)
    east = np.float32(np.int32((bits >> 8) & 0xFFF))
    south = np.float32(np.int32(bits >> 20))
    return (east * np.float32(1 / 2047.5) - _ONE) * dx + (south * np.float32(1 / 2047.5) - _ONE) * dy


@inlined
def _fade(t: np.float32) -> np.float32:
    return t * t * t * (t * (t * np.float32(6) - np.float32(15)) + np.float32(10))


@inlined
def _perlin(x: float, y: float, salt: int) -> np.float32:
    """Return one octave of Perlin noise. All arithmetic is in 32 bits, so that the compiler can do eight at once."""
    left, top = np.floor(x), np.floor(y)
    dx = np.float32(x - left)
    dy = np.float32(y - top)
    nw = np.uint32(np.int32(left) * 0x27D4EB2F + np.int32(top) * 0x165667B1 + salt)
    ne = np.uint32(nw + 0x27D4EB2F)
    sw = np.uint32(nw + 0x165667B1)
    se = np.uint32(nw + 0x27D4EB2F + 0x165667B1)
    across = _fade(dx)
    down = _fade(dy)
    upper = _corner_gradient(nw, dx, dy) * (_ONE - across) + _corner_gradient(ne, dx - _ONE, dy) * across
    lower = _corner_gradient(sw, dx, dy - _ONE) * (_ONE - across) + _corner_gradient(se, dx - _ONE, dy - _ONE) * across
    return upper * (_ONE - down) + lower * down


@kernel
def _sum_octaves(xs: Array, ys: Array, seed: int, octaves: int) -> Array:
    """Return the sum of the octaves at each position. `xs` and `ys` are overwritten."""
    values = np.zeros(len(xs), np.float32)
    for start in range(0, len(xs), _BLOCK):
        block_x = xs[start : start + _BLOCK]
        block_y = ys[start : start + _BLOCK]
        totals = values[start : start + _BLOCK]
        for octave in range(octaves):
            salt = (seed + 101 * octave) * 0x3C6EF372 & 0xFFFFFFFF
            gain = np.float32(1.6 / 2**octave)
            for index in range(len(totals)):
                x, y = block_x[index], block_y[index]
                totals[index] += gain * _perlin(x, y, salt)
                block_x[index], block_y[index] = 1.6 * x + 1.2 * y, 1.6 * y - 1.2 * x  # twice as fine, and turned
    return values


def fractal_noise(x: Array, y: Array, seed: int, octaves: int) -> Array:
    """Return fractal Perlin noise of about −1 to 1, whose largest features are one unit wide."""
    xs, ys = (np.array(values, np.float64) for values in np.broadcast_arrays(x, y))
    return _sum_octaves(xs.ravel(), ys.ravel(), seed, octaves).reshape(xs.shape)


def noise_over_rect(rect: Rect, size: float, seed: int, octaves: int) -> Array:
    """Return `fractal_noise` for a block of samples, with features `size` samples wide."""
    rows, columns = np.ogrid[rect.slices]
    return fractal_noise(columns / size, rows / size, seed, octaves)
