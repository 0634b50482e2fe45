"""Paint functions for the material, flammability and wind layers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.layer import MATERIAL, Layer
from pyrelago.world.edits.brushes.stroke import Dab
from pyrelago.world.modifiers.kinds.layers import clump_thresholds


class SolidPaint(NamedTuple):
    """The paint function of one material or one flammability. A paint layer keeps it even where the ground is alike."""

    value: float

    def __call__(self, before: Layer, dab: Dab) -> Array:
        """Paint the material with this index, or this flammability."""
        if before.kind is MATERIAL:
            return paint_material(int(self.value), before, dab)
        return paint_flammability(self.value, before, dab)


def paint_material(index: int, before: Layer, dab: Dab) -> Array:
    """Paint the material with this index, in clumps where the coverage is partial."""
    return _dither(before.read(dab.rect), np.uint8(index), dab)


def smooth_material(before: Layer, dab: Dab) -> Array:
    """Give each sample the commonest material around it."""
    old = before.read(dab.rect)
    around = before.read(dab.rect.grown(_smoothing_radius(dab)))
    present = np.flatnonzero(np.bincount(around.ravel())).astype(np.uint8)
    commonest = old.copy()
    best_share = np.zeros(old.shape, np.float32)
    shares = local_mean(before, dab, lambda materials: materials == present[:, None, None])
    for material, share in zip(present, shares, strict=True):
        np.copyto(commonest, material, where=share > best_share)
        np.maximum(best_share, share, out=best_share)
    return _dither(old, commonest, dab)


def paint_flammability(value: float, before: Layer, dab: Dab) -> Array:
    """Blend the flammability toward a value."""
    return lerp(before.read(dab.rect), np.float32(value), dab.coverage).clip(0, 1)


def smooth_flammability(before: Layer, dab: Dab) -> Array:
    """Blend the flammability toward its local mean."""
    return lerp(before.read(dab.rect), local_mean(before, dab, np.asarray), dab.coverage).clip(0, 1)


def paint_wind(speed_m_s: float, before: Layer, dab: Dab) -> Array | None:
    """Paint a wind of this speed that blows along the stroke. Nothing is painted until the brush has moved."""
    if dab.heading is None:
        return None
    return _blend_wind(before, dab, np.array([*np.multiply(dab.heading, speed_m_s), 1.0], np.float32)[:, None, None])


def erase_wind(before: Layer, dab: Dab) -> Array:
    """Fade out the painted wind, so that the scenario's wind blows there again."""
    return _blend_wind(before, dab, np.zeros((3, 1, 1), np.float32))


def smooth_wind(before: Layer, dab: Dab) -> Array:
    """Blend the painted wind toward its local mean."""
    return _blend_wind(before, dab, local_mean(before, dab, _premultiply))


def lerp(old: Array, new: Array | np.float32, share: Array) -> Array:
    """Interpolate linearly from `old`, at a share of 0, to `new`, at 1."""
    return np.asarray(old * (1 - share) + new * share)


def _dither(old: Array, new: Array | np.uint8, dab: Dab) -> Array:
    """Choose between old and new indices by noise. They cannot be blended, so coverage is the share that changes."""
    return np.where(dab.coverage > clump_thresholds(dab.rect), new, old)


def _smoothing_radius(dab: Dab) -> int:
    return max(round(dab.radius / 4), 1)


def local_mean(layer: Layer, dab: Dab, prepare: Callable[[Array], Array]) -> Array:
    """Return the mean round each sample of a dab, for each plane that `prepare` makes from a block of the layer."""
    radius = _smoothing_radius(dab)
    planes = np.ascontiguousarray(prepare(layer.read(dab.rect.grown(radius))), np.float32)
    return box_means(planes.reshape(-1, *planes.shape[-2:]), radius).reshape(*planes.shape[:-2], *dab.rect.shape)


@kernel
def box_means(planes: Array, radius: int) -> Array:
    """Return the mean of the square round each sample of some planes, without the margin of `radius` samples."""
    count, rows, columns = planes.shape
    width = 2 * radius + 1
    means = np.empty((count, rows - 2 * radius, columns - 2 * radius), np.float32)
    for plane in range(count):
        sums = np.zeros(columns)
        for row in range(rows):
            for column in range(columns):
                sums[column] += planes[plane, row, column]
            if row >= 2 * radius:
                total = 0.0
                for column in range(columns):
                    total += sums[column]
                    if column >= 2 * radius:
                        means[plane, row - 2 * radius, column - 2 * radius] = total / (width * width)
                        total -= sums[column - 2 * radius]
                for column in range(columns):
                    sums[column] -= planes[plane, row - 2 * radius, column]
    return means


def _premultiply(wind: Array) -> Array:
    """Return wind as three planes, scaled by its weight. As with premultiplied alpha, only these blend correctly."""
    return np.stack([wind[..., 0] * wind[..., 2], wind[..., 1] * wind[..., 2], wind[..., 2]])


def _blend_wind(before: Layer, dab: Dab, premultiplied: Array) -> Array:
    wind = lerp(_premultiply(before.read(dab.rect)), premultiplied, dab.coverage)
    weight = wind[2].clip(0, 1)
    east, south = np.divide(wind[:2], weight, out=np.zeros_like(wind[:2]), where=weight > 1e-6)
    return np.dstack([east, south, weight])
