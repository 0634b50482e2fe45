"""What a stroke can do to the ground's height."""

from functools import partial

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.brushes.paints import mixed, smoothed
from pyrelago.world.brushes.stroke import Dab, Paint
from pyrelago.world.layer import Layer
from pyrelago.world.limits import MAX_HEIGHT_M
from pyrelago.world.noise import patches


def lift(by_m: float, before: Layer, dab: Dab) -> Array:
    return (before.read(dab.rect) + np.float32(by_m) * dab.coverage).clip(-MAX_HEIGHT_M, MAX_HEIGHT_M)


def smooth(before: Layer, dab: Dab) -> Array:
    return mixed(before.read(dab.rect), smoothed(before, dab, np.asarray), dab.coverage)


def flatten(height_m: float, before: Layer, dab: Dab) -> Array:
    return mixed(before.read(dab.rect), np.float32(height_m), dab.coverage)


def roughen(by_m: float, seed: int, before: Layer, dab: Dab) -> Array:
    """The largest bumps are a third of the brush wide."""
    bumps = patches(dab.rect, max(dab.radius / 1.5, 3), seed, octaves=3)
    return lift(by_m, before, dab._replace(coverage=dab.coverage * bumps))


def ways(metres: float, seed: int) -> dict[str, Paint]:
    """By name. `metres` is how far the ground moves, or for `flatten` the height that it moves to."""
    return {
        "raise": partial(lift, metres),
        "lower": partial(lift, -metres),
        "smooth": smooth,
        "flatten": partial(flatten, metres),
        "noise": partial(roughen, metres, seed % 2**31),
    }
