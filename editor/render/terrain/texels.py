"""Packs the values of an island's layers into the texels that layers.glsl reads."""

import math

import numpy as np

from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.terrain.palette import Palette
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_MAX_BURN_S = 3600.0
_SHORE_SPAN_M = 4.0
"""The ranges of the 8-bit channels for burn time and for height near sea level. layers.glsl has both too."""
_UNKNOWN_MATERIAL = (255, 0, 255, 0)
_MISSING_COLOURS = np.array([(235, 0, 200, 0), (30, 20, 35, 0)], np.uint8)
_MISSING_SQUARE_M = 32.0


def material_table(palette: Palette) -> Array:
    """Return an RGBA8 texel for each material index: its colour, and the logarithm of its burn time."""
    table = np.full((MAX_MATERIALS, 4), _UNKNOWN_MATERIAL, np.uint8)
    for index, material in enumerate(palette):
        table[index] = *material.rgb, round(255 * math.log(material.burn_s, _MAX_BURN_S))
    return table.view(np.uint32).ravel()


def ground_texels(material: Array, table: Array) -> Array:
    """Return the texel from a `material_table` for each sample's material."""
    return _look_up(read_only(material), table).view(np.uint8).reshape(*material.shape, 4)


def mean_ground_texels(material: Array, table: Array, top: int, left: int, step: int) -> Array:
    """Return ground texels for every `step`-th sample from `top` and `left`, each the mean of the samples round it."""
    return _block_means(ground_texels(material, table), top, left, step)


def missing_ground_texels(shape: tuple[int, ...], cell_m: float) -> Array:
    """Return the magenta chequerboard that marks a region whose file is missing."""
    return np.asarray(_MISSING_COLOURS[(np.indices(shape) * cell_m // _MISSING_SQUARE_M).sum(0).astype(np.intp) % 2])


def surface_texels(height: Array, flammability: Array, cell_m: float, holes: Array | None = None) -> Array:
    """Return RGBA8 texels that hold the normal's x and z, the flammability, and the height near sea level.

    A hole is given as far under the sea, where no ground is drawn.
    """
    packed = _pack_surface(read_only(height), read_only(flammability), np.float32(cell_m))
    texels = packed.view(np.uint8).reshape(*height.shape, 4)
    if holes is not None:
        texels[..., 3][holes & (height > SEA_LEVEL_M)] = 0
    return texels


def arrival_texels(times: Array) -> Array:
    """Return (time, 1) where the fire arrives and (0, 0) elsewhere, so that filtering never blends in an infinity."""
    return _pack_arrival(read_only(times))


@kernel
def _look_up(material: Array, table: Array) -> Array:
    texels = np.empty(material.shape, np.uint32)
    for row in range(material.shape[0]):
        for column in range(material.shape[1]):
            texels[row, column] = table[material[row, column]]
    return texels


@kernel
def _block_means(texels: Array, top: int, left: int, step: int) -> Array:
    rows, columns = texels.shape[:2]
    means = np.empty((len(range(top, rows, step)), len(range(left, columns, step)), 4), np.uint8)
    for row in range(means.shape[0]):
        north = top + row * step - step // 2
        for column in range(means.shape[1]):
            west = left + column * step - step // 2
            for channel in range(4):
                total = 0
                for down in range(north, north + step):
                    for across in range(west, west + step):
                        total += texels[min(max(down, 0), rows - 1), min(max(across, 0), columns - 1), channel]
                means[row, column, channel] = total // (step * step)
    return means


@kernel
def _pack_surface(height: Array, flammability: Array, cell_m: np.float32) -> Array:
    """At a block's edge the slope is taken from one side, so that no block needs its neighbours."""
    rows, columns = height.shape
    texels = np.empty((rows, columns), np.uint32)
    rises = np.empty(columns, np.float32)
    for row in range(rows):
        north = max(row - 1, 0)
        south = min(row + 1, rows - 1)
        heights = height[row]
        above = height[north]
        below = height[south]
        fuel = flammability[row]
        out = texels[row]
        across = np.float32(0.5) / cell_m
        down = np.float32(1) / (np.float32(max(south - north, 1)) * cell_m)
        for column in range(columns - 2):
            rises[column + 1] = heights[column + 2] - heights[column]
        rises[0] = 2 * (heights[min(1, columns - 1)] - heights[0])
        rises[-1] = 2 * (heights[-1] - heights[max(columns - 2, 0)])
        for column in range(columns):  # all in 32 bits and with no branch, so that the compiler can do eight at once
            normal_x = -rises[column] * across
            normal_z = (above[column] - below[column]) * down
            scale = np.float32(127) / np.sqrt(normal_x * normal_x + normal_z * normal_z + np.float32(1))
            shore = np.ceil((heights[column] - np.float32(SEA_LEVEL_M)) * np.float32(255 / _SHORE_SPAN_M))
            red = np.int32(normal_x * scale) + 128
            green = np.int32(normal_z * scale) + 128
            blue = np.int32(fuel[column] * np.float32(255) + np.float32(0.5))
            alpha = np.int32(min(max(shore, np.float32(-127)), np.float32(128))) + 127
            out[column] = red | green << 8 | blue << 16 | alpha << 24
    return texels


@kernel
def _pack_arrival(times: Array) -> Array:
    texels = np.zeros((times.shape[0], times.shape[1], 2), np.float32)
    for row in range(times.shape[0]):
        for column in range(times.shape[1]):
            if times[row, column] < math.inf:
                texels[row, column, 0] = times[row, column]
                texels[row, column, 1] = 1.0
    return texels
