"""Paint functions that sculpt the height layer."""

from functools import partial

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.brushes.paints import lerp, local_mean
from pyrelago.world.edits.brushes.stroke import Dab, PaintFunction


class SculptShape(Record):
    """The settings of the sculpting modes that need more than an amount."""

    scale_m: float = quantity(40.0, "Scale", 1, 2000, "m", help="The width of the largest bumps or gullies", decimals=0)
    step_m: float = quantity(5.0, "Step", 0.1, 500, "m", help="The height from one terrace to the next", decimals=1)
    sharpness: float = quantity(
        70.0, "Sharpness", 0, 100, "%", help="The share of a slope that becomes level", decimals=0
    )
    talus_deg: float = quantity(36.0, "Talus", 10, 70, "°", help="The steepest slope that scree rests on", decimals=0)


_DEFAULT_SHAPE = SculptShape()


def raise_height(by_m: float, before: Layer, dab: Dab) -> Array:
    """Raise the ground by `by_m` metres, or lower it if that is negative."""
    return (before.read(dab.rect) + np.float32(by_m) * dab.coverage).clip(-MAX_HEIGHT_M, MAX_HEIGHT_M)


def smooth_height(before: Layer, dab: Dab) -> Array:
    """Blend the ground toward its local mean height."""
    return lerp(before.read(dab.rect), local_mean(before, dab, np.asarray), dab.coverage)


def flatten_height(height_m: float, before: Layer, dab: Dab) -> Array:
    """Blend the ground toward one height."""
    return lerp(before.read(dab.rect), np.float32(height_m), dab.coverage)


def flatten_to_sample(cell: tuple[int, int], before: Layer, dab: Dab) -> Array:
    """Blend the ground toward the height that it has at a row and column."""
    return flatten_height(float(before.value(*cell)), before, dab)


def terrace_height(step_m: float, sharpness: float, before: Layer, dab: Dab) -> Array:
    """Blend the ground toward level treads at the multiples of a step, which take `sharpness` per cent of a slope.

    There is no tread at sea level, which would drown the shore.
    """
    old = before.read(dab.rect)
    steps = old.astype(np.float64) / step_m
    below = np.floor(steps)
    risen = ((steps - below - 0.5) / max(1 - sharpness / 100, 1e-9) + 0.5).clip(0, 1)
    terraced = ((below + risen) * step_m).clip(-MAX_HEIGHT_M, MAX_HEIGHT_M).astype(np.float32)
    return np.where(np.abs(steps) < 0.5, old, lerp(old, terraced, dab.coverage))


def roughen_height(by_m: float, scale_m: float, seed: int, before: Layer, dab: Dab) -> Array:
    """Add noise of about `by_m` metres to the ground. The largest bumps are `scale_m` wide, or three samples."""
    bumps = noise_over_rect(dab.rect, max(scale_m / before.grid.spacing_m, 3), seed, octaves=3)
    return raise_height(by_m, before, dab._replace(coverage=dab.coverage * bumps))


def sculpt_modes(metres: float, seed: int, shape: SculptShape = _DEFAULT_SHAPE) -> dict[str, PaintFunction]:
    """Return the sculpting paint functions by name.

    `metres` is how far the ground moves, or for "flatten" the height that it moves to.
    """
    return {
        "raise": partial(raise_height, metres),
        "lower": partial(raise_height, -metres),
        "smooth": smooth_height,
        "flatten": partial(flatten_height, metres),
        "noise": partial(roughen_height, metres, shape.scale_m, seed % 2**31),
        "terrace": partial(terrace_height, shape.step_m, shape.sharpness),
    }
