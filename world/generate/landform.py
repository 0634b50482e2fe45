"""The shape of the demo island: a mountain spine, a rolling plain in its lee, beaches and a shelf."""

from typing import NamedTuple

import numpy as np

from pyrelago.world.arrays import Array, blurred, linear_sample, smoothstep
from pyrelago.world.generate.erosion import eroded
from pyrelago.world.noise import fractal
from pyrelago.world.progress import Progress
from pyrelago.world.rasters.resampling import resampled

WIDTH_M = 2560.0
_LEVELS = ((160, 24), (320, 10), (640, 5))
"""Samples a side, and rounds of erosion: the large valleys are cut first, on the coarse grid."""


class Landform(NamedTuple):
    height: Array
    wetness: Array
    """0 on ridges, and 1 along rivers."""


def plan(side: int) -> tuple[Array, Array]:
    """x and z of each sample, from −1 to 1 across the island's square."""
    line = np.linspace(-1, 1, side)
    return line[None, :], line[:, None]


def landform(side: int, seed: int, progress: Progress) -> Landform:
    """The island on `side` samples a side. Its shape is the same at any spacing."""
    random = np.random.default_rng(seed)
    height = area = None
    for done, (level_side, rounds) in enumerate(_LEVELS):
        progress("Eroding the island", done / len(_LEVELS))
        inland, steepness = _coast_and_steepness(level_side, seed)
        start = np.maximum(inland, 0) * 200 * steepness if height is None else resampled(height, inland.shape)
        start = start + random.uniform(0, 1, inland.shape) * steepness * WIDTH_M / level_side
        height, area = eroded(start, steepness, WIDTH_M / level_side, rounds, random)
    assert height is not None
    assert area is not None

    progress("Shaping the coast", 0.0)
    gentle = smoothstep(0.55, 0.2, steepness)
    height = (height + blurred(height, 1)) / 2 * (1 - gentle) + blurred(height, 2, passes=2) * gentle
    x, z = plan(len(height))
    shelf_m = (
        16 * inland - 70 * smoothstep(-0.06, -0.42, inland) + 6 * np.minimum(inland, 0) * fractal(9 * x, 9 * z, seed, 3)
    )
    height = height + np.minimum(shelf_m, 2.0) - 60 * smoothstep(0.9, 1.0, np.maximum(abs(x), abs(z)))
    wetness = blurred(smoothstep(3.3, 4.7, np.log10(area)) * (inland > 0), 2, passes=2) * 5

    x, z = plan(side)  # a small warp hides the eight directions in which the rivers were routed
    rows = (z + 1) / 2 * (len(height) - 1) + 1.6 * fractal(42 * x, 42 * z, seed + 5, 2)
    columns = (x + 1) / 2 * (len(height) - 1) + 1.6 * fractal(42 * x, 42 * z, seed + 6, 2)
    return Landform(linear_sample(height, rows, columns), linear_sample(wetness, rows, columns).clip(0, 1))


def _coast_and_steepness(side: int, seed: int) -> tuple[Array, Array]:
    """How far inland each sample is (below 0 at sea), and the slope of its hillsides."""
    x, z = plan(side)
    rim = smoothstep(0.78, 0.97, np.maximum(abs(x), abs(z)))
    x, z = x + 0.2 * fractal(1.7 * x, 1.7 * z, seed + 1, 4), z + 0.2 * fractal(1.7 * x, 1.7 * z, seed + 2, 4)
    body = 0.70 - np.hypot(x / 1.08, z / 0.96)
    bay = 0.30 * np.exp(-((x + 0.30) ** 2 + (z - 0.58) ** 2) / 0.05)
    inland = body - bay + 0.10 * fractal(3.4 * x, 3.4 * z, seed + 3, 3)
    for islet_x, islet_z, radius in ((-0.42, 0.68, 0.085), (0.68, 0.62, 0.07), (-0.72, -0.55, 0.07)):
        inland = np.maximum(inland, 0.8 * (radius - np.hypot(x - islet_x, z - islet_z)))
    inland = inland - rim * (np.maximum(inland, 0) + 0.1)

    spine = np.exp(-((z + 0.30 + 0.22 * x - 0.30 * x * x) ** 2) / 0.075) * smoothstep(0.95, 0.25, abs(x + 0.08))
    spine *= 0.62 + 0.55 * np.exp(-((x - 0.12) ** 2) / 0.05) + 0.25 * np.cos(11 * x)  # a main peak, and lesser ones
    knolls = smoothstep(0.1, 0.7, fractal(3.5 * x, 3.5 * z, seed + 4, 2))
    steepness = (0.16 + 1.15 * spine + 0.5 * knolls * (1 - spine)) * (0.1 + 0.9 * smoothstep(0.0, 0.07, inland))
    return inland, steepness * (inland > 0)
