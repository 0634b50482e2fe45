"""The range that a designer gives for a picture's black and white."""

import math

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_HEIGHT_M

ValueRange = tuple[float, float]


def check_range(range_: ValueRange | None) -> None:
    if range_ and not (range_[0] < range_[1] and max(map(abs, range_)) <= MAX_HEIGHT_M and math.isfinite(sum(range_))):
        raise InputError(
            f"The range {range_[0]:g},{range_[1]:g} will not do. Give LOW,HIGH in that order, "
            f"within ±{MAX_HEIGHT_M:,.0f}."
        )


def normalise_codes(codes: Array, white: int) -> Array:
    """Codes as float32, from 0 for black to 1 for white."""
    return np.asarray(codes / np.float32(white), np.float32)


def remap(values: Array, old: ValueRange, new: ValueRange) -> Array:
    scale = (new[1] - new[0]) / (old[1] - old[0]) if old[1] > old[0] else 0.0
    values = values - np.float32(old[0])
    values *= np.float32(scale)
    values += np.float32(new[0])
    return values
