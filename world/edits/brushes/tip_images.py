"""The images of brush tips: the built-in ones, and those read from files."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.noise import fractal_noise
from pyrelago.world.io.raster.formats.detection import open_raster_file
from pyrelago.world.io.raster.layers.brush_tips import decode_brush_tip

ROUND = "round"
"""The name of the tip that is no image: a disc with the brush's falloff."""
_MAX_SIDE = 2048
"""The largest brush is about this many samples wide on the finest grid."""
_BUILT_IN_SIDE = 256
_OUTLINE_SIDE = 48
_OUTLINE_SHARE = 0.25


class TipImage:
    """How strongly each pixel of a tip paints, from 0 to 1, with mipmaps for small brushes."""

    def __init__(self, source: str | Path, weights: Array) -> None:
        self.source = source
        """The name of a built-in tip, or a file."""
        self.shape: tuple[int, int] = weights.shape[0], weights.shape[1]
        image = Image.fromarray(weights.astype(np.float32))
        image.thumbnail((_MAX_SIDE, _MAX_SIDE), Image.Resampling.BOX)
        self._levels = [np.asarray(image)]
        while max(image.size) > 1:
            image = image.resize((max(image.width // 2, 1), max(image.height // 2, 1)), Image.Resampling.BOX)
            self._levels.append(np.asarray(image))

    def level_for(self, side: float) -> Array:
        """Return the smallest mipmap whose longer side has at least this many pixels, or else the largest."""
        return next((level for level in reversed(self._levels) if max(level.shape) >= side), self._levels[0])

    @cached_property
    def outline(self) -> Array:
        """The line round where it paints a quarter of its most, by marching squares.

        It is segments × two ends × east and south, from the image's middle, in halves of its longer side.
        """
        pixels = self.level_for(_OUTLINE_SIDE)
        above = np.pad(pixels, 1) - _OUTLINE_SHARE * pixels.max()
        above[[0, -1]] = -np.abs(above[[1, -2]]) - 1e-9  # so that the line runs along the image's own edge
        above[:, [0, -1]] = -np.abs(above[:, [1, -2]]) - 1e-9
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        cells = np.indices(np.subtract(above.shape, 1)).reshape(2, -1, 1)
        values = above[cells[0] + corners[:, 1], cells[1] + corners[:, 0]]
        cell, edge = np.nonzero((values > 0) != (np.roll(values, -1, axis=1) > 0))
        near, far = values[cell, edge], values[cell, (edge + 1) % 4]
        along = (corners[(edge + 1) % 4] - corners[edge]) * (near / (near - far))[:, None]
        shares = (cells[::-1, cell, 0].T + corners[edge] + along - 0.5) / pixels.shape[::-1]
        return np.asarray((2 * shares - 1) * self.shape[::-1] / max(self.shape)).reshape(-1, 2, 2)


def load_tip_image(source: str | Path | TipImage) -> TipImage:
    """Return a built-in tip's image by its name, or that in a file. A file is read again only once it has changed."""
    if isinstance(source, TipImage):
        return source
    if isinstance(source, str) and source in BUILT_IN_TIPS:
        return _draw_built_in(source)
    path = Path(source).absolute()
    with explain_os_errors("read", path):
        if not path.exists():
            raise InputError(f"The tip {source} is not a file, nor one of {', '.join([ROUND, *BUILT_IN_TIPS])}.")
        status = path.stat()
    return _read_file(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _read_file(path: Path, modified_ns: int, size_bytes: int) -> TipImage:
    with open_raster_file(path) as raster:
        return TipImage(path, decode_brush_tip(raster))


@cache
def _draw_built_in(name: str) -> TipImage:
    south, east = np.meshgrid(*[np.linspace(-1, 1, _BUILT_IN_SIDE)] * 2, indexing="ij")
    weights = BUILT_IN_TIPS[name](east, south).clip(0)
    return TipImage(name, weights / weights.max())


def _square(east: Array, south: Array) -> Array:
    return np.ones_like(east)


def _cloud(east: Array, south: Array) -> Array:
    billows = fractal_noise(2.2 * east, 2.2 * south, seed=3, octaves=5)
    return np.asarray(smoothstep(1, 0.3, np.hypot(east, south)) * smoothstep(-0.9, 0.8, billows))


def _splatter(east: Array, south: Array) -> Array:
    """Return blots that thin out toward the rim."""
    blots = fractal_noise(6 * east, 6 * south, seed=5, octaves=2)
    radius = np.hypot(east, south)
    return np.asarray(smoothstep(0, 0.2, blots - 0.6 * radius**3) * smoothstep(1, 0.85, radius))


def _streaks(east: Array, south: Array) -> Array:
    """Return furrows that run from the top to the bottom, like a rake's."""
    furrows = fractal_noise(7 * east, 0.4 * south + 0.5, seed=8, octaves=1)
    return np.asarray(smoothstep(-0.3, 0.6, furrows) * smoothstep(1, 0.6, np.hypot(east, south)))


def _peak(east: Array, south: Array) -> Array:
    """Return a cone with ridges and gullies that run down from its top."""
    radius = np.hypot(east, south)
    spread = 1.4 / np.sqrt(radius + 0.05)
    ridges = 1 - np.abs(fractal_noise(spread * east + 0.5, spread * south + 0.5, seed=2, octaves=4))
    return np.asarray((1 - radius).clip(0) ** 1.4 * (1 - smoothstep(0, 0.5, radius) * 0.7 * (1 - ridges)))


def _crater(east: Array, south: Array) -> Array:
    """Return a ragged rim that is steep inside and gentle outside."""
    radius = np.hypot(east, south) * (1 + 0.07 * fractal_noise(3 * east, 3 * south, seed=4, octaves=3))
    return np.asarray(smoothstep(0.15, 0.52, radius) ** 2 * smoothstep(0.95, 0.42, radius))


BUILT_IN_TIPS: dict[str, Callable[[Array, Array], Array]] = {
    "square": _square,
    "cloud": _cloud,
    "splatter": _splatter,
    "streaks": _streaks,
    "peak": _peak,
    "crater": _crater,
}
