"""Resampling an array to another shape, with its four corner samples staying at the corners."""

from itertools import product

import numpy as np
from PIL import Image

from pyrelago.world.core.arrays import Array, sample_bilinear

_FILTER_MARGIN = 3
_BLOCK_ROWS = 256


def resample(values: Array, shape: tuple[int, int]) -> Array:
    """Resample an array smoothly to a new shape, without overshooting its range of values.

    Enlarging is cubic, so that slopes have no creases, and shrinking averages.
    """
    if values.shape[:2] == shape:
        return values
    if values.ndim == 3:
        return np.stack([resample(values[..., channel], shape) for channel in range(values.shape[2])], axis=-1)
    steps = [(old - 1) / max(new - 1, 1) for old, new in zip(values.shape, shape, strict=True)]
    if min(steps) == 0:  # a single row or column has nothing to interpolate
        return resample(np.repeat(values, 2, axis=steps.index(0)), shape)
    margins = [int(_FILTER_MARGIN * max(step, 1)) + 1 for step in steps]
    # Mirroring through the edge carries a slope on, where repeating the edge would flatten it.
    padded = np.pad(
        values.astype(np.float32, copy=False), [(margin, margin) for margin in margins], "reflect", reflect_type="odd"
    )
    top, left = (margin + 0.5 - step / 2 for margin, step in zip(margins, steps, strict=True))
    box = (left, top, left + steps[1] * shape[1], top + steps[0] * shape[0])
    resized = Image.fromarray(padded).resize(shape[::-1], Image.Resampling.BICUBIC, box)
    return np.asarray(np.clip(np.asarray(resized), values.min(), values.max()))


def resample_nearest(values: Array, shape: tuple[int, int]) -> Array:
    """Resample an array to a new shape by taking the nearest sample, as indices need: they must not be blended."""
    rows, columns = (np.rint(np.linspace(0, old - 1, new)) for old, new in zip(values.shape[:2], shape, strict=True))
    return values.take(rows.astype(int), axis=0).take(columns.astype(int), axis=1)


def fill_voids(values: Array) -> None:
    """Replace each NaN, in place, with a smooth blend of the values around it.

    This is push-pull interpolation: the known values are averaged down a pyramid, and then interpolated back up.
    """
    void = np.isnan(values)
    if not void.any():
        return
    coarse = np.zeros([(side + 1) // 2 for side in values.shape], np.float32)
    counts = np.zeros(coarse.shape, np.uint8)
    for corner in product((0, 1), repeat=2):
        quarter = tuple(slice(start, None, 2) for start in corner)
        known = ~void[quarter]
        coarse_part = tuple(map(slice, known.shape))
        np.add(coarse[coarse_part], values[quarter], out=coarse[coarse_part], where=known)
        counts[coarse_part] += known
    with np.errstate(invalid="ignore"):
        coarse /= counts
    fill_voids(coarse)
    for top in range(0, len(values), _BLOCK_ROWS):
        rows, columns = np.nonzero(void[top : top + _BLOCK_ROWS])
        values[top + rows, columns] = sample_bilinear(coarse, (top + rows - 0.5) / 2, (columns - 0.5) / 2)
