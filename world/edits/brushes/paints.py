"""What a stroke can lay on each layer."""

from collections.abc import Callable

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.edits.brushes.stroke import Dab

_CLUMP = 4.0
"""In samples: the width of the clumps in which a material thins out."""


def paint_material(index: int, before: Layer, dab: Dab) -> Array:
    return _dither(before.read(dab.rect), np.uint8(index), dab)


def smooth_material(before: Layer, dab: Dab) -> Array:
    """Each sample takes the commonest material around it."""
    old = before.read(dab.rect)
    present = np.flatnonzero(np.bincount(old.ravel())).astype(np.uint8)
    commonest = old.copy()
    most = np.zeros(old.shape, np.float32)
    for material, share in zip(
        present, local_mean(before, dab, lambda materials: materials == present[:, None, None]), strict=True
    ):
        np.copyto(commonest, material, where=share > most)
        np.maximum(most, share, out=most)
    return _dither(old, commonest, dab)


def paint_flammability(value: float, before: Layer, dab: Dab) -> Array:
    return lerp(before.read(dab.rect), np.float32(value), dab.coverage).clip(0, 1)


def smooth_flammability(before: Layer, dab: Dab) -> Array:
    return lerp(before.read(dab.rect), local_mean(before, dab, np.asarray), dab.coverage).clip(0, 1)


def paint_wind(speed_m_s: float, before: Layer, dab: Dab) -> Array | None:
    if dab.heading is None:
        return None
    return _blend_wind(before, dab, np.array([*np.multiply(dab.heading, speed_m_s), 1.0], np.float32)[:, None, None])


def erase_wind(before: Layer, dab: Dab) -> Array:
    return _blend_wind(before, dab, np.zeros((3, 1, 1), np.float32))


def smooth_wind(before: Layer, dab: Dab) -> Array:
    return _blend_wind(before, dab, local_mean(before, dab, _premultiply))


def lerp(old: Array, new: Array | np.float32, share: Array) -> Array:
    return np.asarray(old * (1 - share) + new * share)


def _dither(old: Array, new: Array | np.uint8, dab: Dab) -> Array:
    """Indices cannot be blended, so coverage is the share of the ground that changes."""
    threshold = 0.5 + 0.499 * np.tanh(2.6 * noise_over_rect(dab.rect, _CLUMP, seed=1, octaves=1))
    return np.where(dab.coverage > threshold, new, old)


def local_mean(layer: Layer, dab: Dab, prepare: Callable[[Array], Array]) -> Array:
    """The mean round each sample, of the plane or planes that `prepare` makes of a block."""
    reach = max(round(dab.radius / 4), 1)
    planes = np.ascontiguousarray(prepare(layer.read(dab.rect.grown(reach))), np.float32)
    return box_means(planes.reshape(-1, *planes.shape[-2:]), reach).reshape(*planes.shape[:-2], *dab.rect.shape)


@kernel
def box_means(planes: Array, reach: int) -> Array:
    """By running sums. The result lacks the margin of `reach` samples."""
    count, rows, columns = planes.shape
    width = 2 * reach + 1
    means = np.empty((count, rows - 2 * reach, columns - 2 * reach), np.float32)
    for plane in range(count):
        sums = np.zeros(columns)
        for row in range(rows):
            for column in range(columns):
                sums[column] += planes[plane, row, column]
            if row >= 2 * reach:
                total = 0.0
                for column in range(columns):
                    total += sums[column]
                    if column >= 2 * reach:
                        means[plane, row - 2 * reach, column - 2 * reach] = total / (width * width)
                        total -= sums[column - 2 * reach]
                for column in range(columns):
                    sums[column] -= planes[plane, row - 2 * reach, column]
    return means


def _premultiply(wind: Array) -> Array:
    """As three planes. As with premultiplied alpha, wind blends rightly only when it is scaled by its weight."""
    return np.stack([wind[..., 0] * wind[..., 2], wind[..., 1] * wind[..., 2], wind[..., 2]])


def _blend_wind(before: Layer, dab: Dab, weighted: Array) -> Array:
    wind = lerp(_premultiply(before.read(dab.rect)), weighted, dab.coverage)
    weight = wind[2].clip(0, 1)
    east, south = np.divide(wind[:2], weight, out=np.zeros_like(wind[:2]), where=weight > 1e-6)
    return np.dstack([east, south, weight])
