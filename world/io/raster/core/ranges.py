"""Mapping stored numbers onto the range of values that a designer gives for black and white."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_HEIGHT_M

ValueRange = tuple[float, float]
"""The lowest and the highest value."""


def check_range(value_range: ValueRange | None) -> None:
    """Raise `InputError` if a range is given and is reversed, empty, too large or not finite."""
    if not value_range:
        return
    low, high = value_range[0], value_range[1]
    if not (-MAX_HEIGHT_M <= low < high <= MAX_HEIGHT_M):
        raise InputError(
            f"The range {low:g},{high:g} will not do. Give LOW,HIGH in that order, within ±{MAX_HEIGHT_M:,.0f}."
        )


def normalise_codes(codes: Array, white: int) -> Array:
    """Return integer codes as float32, from 0 for black to 1 for white."""
    return np.asarray(codes / np.float32(white), np.float32)


def remap(values: Array, old: ValueRange, new: ValueRange) -> Array:
    """Map values linearly from one range onto another, without clamping. An empty old range gives the new low end."""
    scale = (new[1] - new[0]) / (old[1] - old[0]) if old[1] > old[0] else 0.0
    values = values - np.float32(old[0])
    values *= np.float32(scale)
    values += np.float32(new[0])
    return values
