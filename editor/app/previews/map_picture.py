"""An island as a shaded map."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.terrain.palette import Palette
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_SHALLOWS = (64, 186, 190)
_FRESH_WATER = (52, 150, 184)
_HOLE = (16, 14, 14)
_COVER_GAIN = 2.5
"""A river that is narrower than a pixel still shows."""
_SHELF_M = 30.0


def map_picture(height: Array, material: Array, cell_m: float, palette: Palette, cover: Array | None = None) -> Array:
    """Return an island's map as RGBA bytes, lit from the north-west. The shallows fade to transparent.

    `cover` is the share of each sample that rivers and lakes cover, or below 0 the share that holes do.
    """
    colours = np.zeros((MAX_MATERIALS, 3), np.float32)
    colours[: len(palette)] = [one.rgb for one in palette]
    south, east = np.gradient(np.pad(height.clip(SEA_LEVEL_M), 1, "edge"), cell_m)
    light = ((1 + 0.7 * (east + south)) / np.sqrt(1 + east * east + south * south))[1:-1, 1:-1].clip(0.45, 1.25)
    land = height > SEA_LEVEL_M
    rgb = np.where(land[..., None], colours[material] * light[..., None], _SHALLOWS)
    alpha = np.where(land, 1, 0.8 * (1 + height / _SHELF_M).clip(0) ** 2 * (height < SEA_LEVEL_M))
    if cover is not None:
        shares = (_COVER_GAIN * abs(cover)).clip(0, 1)
        rgb = rgb + shares[..., None] * (np.where(cover[..., None] > 0, _FRESH_WATER, _HOLE) - rgb)
        alpha = np.maximum(alpha, shares)
    return np.dstack([rgb, 255 * alpha]).clip(0, 255).astype(np.uint8)
