"""The crop box that each kind of drag on a heightmap's map makes. Every one lies within the file."""

import math

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.crop import CropBox, Size

_BISECTIONS = 24


def drawn_box(start: Array, end: Array, proportion: float | None, least_m: float, file_size_m: Size) -> CropBox | None:
    """Return the box that is drawn from one corner to the other, or None while it is too small to be meant."""
    start = start.clip(0, file_size_m)
    reach = end.clip(0, file_size_m) - start
    if proportion:
        reach = np.copysign(min(abs(reach[0]), abs(reach[1]) * proportion) / np.array([1, proportion]), reach)
    width_m, depth_m = abs(reach).tolist()
    return CropBox.around(start + reach / 2, width_m, depth_m, 0) if min(width_m, depth_m) >= least_m else None


def turned_box(box: CropBox, toward: Array, step_deg: float, file_size_m: Size) -> CropBox:
    """Return a box with its north side facing a point, to the nearest step."""
    east, south = (toward - box.middle).tolist()
    turn_deg = round(math.degrees(math.atan2(east, -south)) / step_deg) * step_deg % 360
    return box._replace(turn_deg=turn_deg).moved_inside(file_size_m)


def resized_box(
    box: CropBox, handle: Array, to: Array, proportion: float | None, least_m: float, file_size_m: Size
) -> CropBox:
    """Return a box with a corner or a side dragged to a point, or as far as the file goes. The opposite one stays.

    `handle` is −1, 0 or 1 toward the box's east, and the same toward its south.
    """
    anchor = box.point(-handle)
    wanted_m = np.where(handle, np.maximum(box.axes @ (to - anchor) * handle, least_m), box.size_m)
    if proportion:
        wanted_m = (wanted_m * (1, proportion))[handle != 0].mean() / np.array([1, proportion])

    def resized(size_m: Array) -> CropBox:
        return CropBox.around(anchor + (handle * size_m / 2) @ box.axes, size_m[0], size_m[1], box.turn_deg)

    def fits(size_m: Array) -> bool:
        corners = resized(size_m).corners
        return bool((corners >= -1e-6).all() and (corners <= np.add(file_size_m, 1e-6)).all())

    size_m = np.array(box.size_m)
    for axes in [(1, 1)] if proportion else [(1, 0), (0, 1)]:  # one side may go on when the other has met an edge
        step_m = (wanted_m - size_m) * axes
        if fits(size_m + step_m) or (step_m <= 0).all():
            size_m = size_m + step_m
            continue
        for _ in range(_BISECTIONS):
            step_m = step_m / 2
            size_m = size_m + step_m * fits(size_m + step_m)
    return resized(size_m)
