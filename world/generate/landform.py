"""`Landform`: an outline eroded into ridges and valleys, with beaches and a shelf, and sampled at any spacing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, box_blur, smoothstep
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.noise import fractal_noise
from pyrelago.world.generate.auto_materials import slope_of
from pyrelago.world.generate.erosion import erode
from pyrelago.world.generate.outlines import IslandOutline, OutlineFunction
from pyrelago.world.io.raster.fitting.resampling import resample

SEA_FLOOR_M = -45.0
_LEVELS = ((160, 24), (320, 10), (640, 5))
"""Each level's samples a side and rounds of erosion. The large valleys are cut first, on the coarse grid."""
_HEIGHT_STEP_M = 1 / 256
"""Heights are rounded to this step, which halves the size of the files."""
_NOISE_UNIT_M = 1280.0
_SHORE_M = 2.0


class TerrainFields(NamedTuple):
    """The arrays over a block of samples from which a biome chooses its materials."""

    height: Array
    slope: Array
    altitude: Array
    """The height as a share of the island's highest point."""
    wetness: Array
    """0 on ridges, and 1 along rivers."""
    x: Array
    z: Array
    """From −1 to 1 across the island's square."""
    broad_noise: Array
    fine_noise: Array
    """Noise of about −1 to 1, in patches of 250 m and of 50 m."""
    fuel: Array
    """Uneven flammability, which is what makes a front ragged."""


@dataclass(frozen=True, eq=False)
class Landform:
    """An island's eroded heights and wetness on a coarse grid, which can be sampled at any spacing."""

    height: Array
    wetness: Array
    seed: int

    @classmethod
    def from_shape(cls, shape: OutlineFunction, width_m: float, seed: int, scale: float = 1.0) -> Landform:
        """Erode an outline of this width into a landform. `scale` multiplies the heights above the shore."""
        random = np.random.default_rng(seed)
        height = area = np.zeros(0)
        for side, rounds in _LEVELS:
            x, z = _unit_coordinates(side)
            inland, steepness, finish = _within_the_square(shape(x, z, seed), x, z)
            start = resample(height, inland.shape) if height.size else np.maximum(inland, 0) * 200 * steepness
            start = start + random.uniform(0, 1, inland.shape) * steepness * width_m / side
            height, area = erode(start, steepness, width_m / side, rounds, random)

        gentle = smoothstep(0.55, 0.2, steepness)
        height = (height + box_blur(height, 1)) / 2 * (1 - gentle) + box_blur(height, 2, passes=2) * gentle
        shelf_m = 16 * inland - 70 * smoothstep(-0.06, -0.42, inland)
        shelf_m += 6 * np.minimum(inland, 0) * fractal_noise(9 * x, 9 * z, seed, 3)
        height = finish(height + np.minimum(shelf_m, 2.0))
        rim = smoothstep(0.88, 0.99, np.maximum(abs(x), abs(z)))
        height = np.maximum(height * (1 - rim) + SEA_FLOOR_M * rim, SEA_FLOOR_M)
        wetness = box_blur(smoothstep(3.3, 4.7, np.log10(area)) * (inland > 0), 2, passes=2) * 5
        if scale != 1:
            height = np.where(height > _SHORE_M, _SHORE_M + (height - _SHORE_M) * scale, height)
        return cls(height.astype(np.float32), wetness, seed)

    def is_deep(self, grid: Grid, rect: Rect) -> bool:
        """Return whether a block of samples is flat sea floor throughout."""
        scale = len(self.height) / grid.rows
        coarse = Rect(*(round(edge * scale) for edge in rect)).grown(4).clipped(Rect(0, 0, *self.height.shape))
        return bool(self.height[coarse.slices].max() <= SEA_FLOOR_M)

    def sample_fields(self, grid: Grid, rect: Rect) -> TerrainFields:
        """Return the terrain's heights, slopes, wetness and noise over a block of an island's grid."""
        rows, columns = np.ogrid[rect.grown(1).slices]
        x = 2 * columns / (grid.columns - 1) - 1
        z = 2 * rows / (grid.rows - 1) - 1
        east, south = (along * grid.columns * grid.spacing_m / 2 / _NOISE_UNIT_M for along in (x, z))

        def noise(frequency: float, seed: int, octaves: int) -> Array:
            return fractal_noise(frequency * east, frequency * south, self.seed + seed, octaves)

        # A small warp hides the eight directions in which the rivers were routed.
        last = len(self.height) - 1
        indices = (z + 1) / 2 * last + 1.6 * noise(42, 5, 2), (x + 1) / 2 * last + 1.6 * noise(42, 6, 2)
        height = np.round(_sample_cubic(self.height, *indices) / _HEIGHT_STEP_M) * _HEIGHT_STEP_M
        fuel = np.round((0.85 + 0.55 * noise(30, 12, 3)).clip(0.35, 1) * 64) / 64
        fields = (
            height,
            slope_of(height, grid.spacing_m),
            height / self.height.max(),
            _sample_cubic(self.wetness, *indices).clip(0, 1),
            *np.broadcast_arrays(x.astype(np.float32), z.astype(np.float32)),
            noise(5, 10, 5),
            noise(26, 11, 4),
            np.where(height > 0, fuel, 1),
        )
        return TerrainFields(*(field[1:-1, 1:-1] for field in fields))


def _unit_coordinates(side: int) -> tuple[Array, Array]:
    line = np.linspace(-1, 1, side)
    return line[None, :], line[:, None]


def _within_the_square(outline: IslandOutline, x: Array, z: Array) -> IslandOutline:
    """Return an outline that sinks into the sea toward the edges of its square."""
    rim = smoothstep(0.78, 0.97, np.maximum(abs(x), abs(z)))
    inland = outline.inland - rim * (np.maximum(outline.inland, 0) + 0.1)
    return IslandOutline(inland, outline.steepness * (inland > 0), outline.finish)


@kernel
def _sample_cubic(values: Array, rows: Array, columns: Array) -> Array:
    """Sample a square array at fractional indices by a cubic B-spline, which unlike a bilinear one shows no facets."""
    result = np.empty(rows.shape, np.float32)
    weights = np.empty((2, 4))
    last = len(values) - 1
    for i in range(rows.shape[0]):
        for j in range(rows.shape[1]):
            top, left = int(np.floor(rows[i, j])), int(np.floor(columns[i, j]))
            for axis, t in enumerate((rows[i, j] - top, columns[i, j] - left)):
                weights[axis, 0] = (1 - t) ** 3
                weights[axis, 1] = 3 * t**3 - 6 * t * t + 4
                weights[axis, 2] = -3 * t**3 + 3 * t * t + 3 * t + 1
                weights[axis, 3] = t**3
            total = 0.0
            for down in range(4):
                for across in range(4):
                    value = values[min(max(top + down - 1, 0), last), min(max(left + across - 1, 0), last)]
                    total += weights[0, down] * weights[1, across] * value
            result[i, j] = total / 36
    return result
