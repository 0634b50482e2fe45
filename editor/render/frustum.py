"""Tests boxes against the view frustum, for culling."""

import math

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined


@inlined
def depth_in_frustum(
    frustum: Array, east: float, up: float, south: float, half_width_m: float, half_height_m: float
) -> float:
    """Return how far a box reaches into the frustum, in metres. It is below 0 if the whole box is outside.

    `frustum` has a row for each of four planes: its inward unit normal, and how far inside it the eye is. The box is
    square from above, and its centre is given from the eye.
    """
    depth = math.inf
    for plane in range(4):
        a, b, c = frustum[plane, 0], frustum[plane, 1], frustum[plane, 2]
        centre_m = a * east + b * up + c * south + frustum[plane, 3]
        depth = min(depth, centre_m + (abs(a) + abs(c)) * half_width_m + abs(b) * half_height_m)
    return depth
