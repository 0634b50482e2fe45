"""Paint functions that sculpt the height layer."""

from functools import partial

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.edits.brushes.paints import lerp, local_mean
from pyrelago.world.edits.brushes.stroke import Dab, PaintFunction


def raise_height(by_m: float, before: Layer, dab: Dab) -> Array:
    """Raise the ground by `by_m` metres, or lower it if that is negative."""
    return (before.read(dab.rect) + np.float32(by_m) * dab.coverage).clip(-MAX_HEIGHT_M, MAX_HEIGHT_M)


def smooth_height(before: Layer, dab: Dab) -> Array:
    """Blend the ground toward its local mean height."""
    return lerp(before.read(dab.rect), local_mean(before, dab, np.asarray), dab.coverage)


def flatten_height(height_m: float, before: Layer, dab: Dab) -> Array:
    """Blend the ground toward one height."""
    return lerp(before.read(dab.rect), np.float32(height_m), dab.coverage)


def roughen_height(by_m: float, seed: int, before: Layer, dab: Dab) -> Array:
    """Add noise of about `by_m` metres to the ground. The largest bumps are a third of the brush wide."""
    bumps = noise_over_rect(dab.rect, max(dab.radius / 1.5, 3), seed, octaves=3)
    return raise_height(by_m, before, dab._replace(coverage=dab.coverage * bumps))


def sculpt_modes(metres: float, seed: int) -> dict[str, PaintFunction]:
    """Return the sculpting paint functions by name.

    `metres` is how far the ground moves, or for "flatten" the height that it moves to.
    """
    return {
        "raise": partial(raise_height, metres),
        "lower": partial(raise_height, -metres),
        "smooth": smooth_height,
        "flatten": partial(flatten_height, metres),
        "noise": partial(roughen_height, metres, seed % 2**31),
    }
