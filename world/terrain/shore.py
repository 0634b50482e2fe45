"""Bringing the edges of a rectangle of terrain down into the sea, along an uneven coast."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.noise import fractal_noise
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.terrain.crop import Size

_MAX_DEPTH_M = 45.0
_DEPTH_PER_WIDTH = 0.1
"""The sea's depth at the island's edge, for each metre of the shore's width."""
_NEAREST_COAST = 0.14, 0.05
"""The least distance from the edge to the coast, as a share of the shore's width: on low ground, and on very high."""
_DEEPEST_BAY = 0.5, 0.2
"""How much farther in the coast may lie. High ground needs the room to come down."""
_WIDEST_HEADLAND = 0.34, 0.12
"""How far out from the shore's inner limit the ground may keep its whole height."""
_BAY_LENGTH = 2.0
"""The size of the largest bays, in widths of the shore."""
_COVE_LENGTH = 0.4
_COVE_SHARE = 0.4
"""The size of the coves, in widths of the shore, and how much they count beside the bays."""
_CORNER_BAY = 0.6
"""How much the coast is drawn in at the corners, so that no headland makes one sharp."""
_SUNK_SHARE = 0.15
"""The share of the sea's depth by which the coast is sunk. That rounds the points where it meets the file's own."""
_BEACH_SLOPE = 0.25
_FOOT_BEND = 0.2
_TOP_BEND = 0.5
"""The shares of a slope, at its foot and at its top, over which it bends."""
_BLOCK_ROWS = 256


def check_shore(shore_m: float, extent_m: Size) -> None:
    """Raise `InputError` if a shore is too wide for an island of this size."""
    if shore_m > min(extent_m) / 2 + 1e-6:
        raise InputError(
            f"A shore of {shore_m:g} m is too wide for an island of {extent_m[0]:,.0f} × {extent_m[1]:,.0f} m. "
            f"Give --shore up to {min(extent_m) // 2:,.0f} m."
        )


def shore_slope(heights: Array, extent_m: Size, shore_m: float) -> float:
    """Return the rise over run from the edge up to the highest ground where the shore begins. NaN is passed over."""
    row, column = (
        round(shore_m / side_m * (side - 1)) for side_m, side in zip(extent_m[::-1], heights.shape, strict=True)
    )
    inner = heights[row : len(heights) - row, column : heights.shape[1] - column]
    rim = np.concatenate([inner[:1].ravel(), inner[-1:].ravel(), inner[:, :1].ravel(), inner[:, -1:].ravel()])
    return float(np.nanmax(rim, initial=0.0)) / shore_m


def lower_shore(heights: Array, extent_m: Size, shore_m: float, progress: Progress = no_progress) -> None:
    """Lower, in place, the ground that is within `shore_m` of an edge, so that every edge is under the sea.

    A sample's new height follows from its own height and place alone, so the coast is the same at any resolution.
    """
    south_m, east_m = (np.linspace(0, side_m, side) for side_m, side in zip(extent_m[::-1], heights.shape, strict=True))
    outward_east = np.clip(1 - np.minimum(east_m, extent_m[0] - east_m) / shore_m, 0, None)
    outward_south = np.clip(1 - np.minimum(south_m, extent_m[1] - south_m) / shore_m, 0, None)
    for top in track_progress(range(0, len(heights), _BLOCK_ROWS), "Shaping the shore", progress):
        # The distance from the rectangle that is left alone, whose contours have round corners.
        outward = np.hypot(outward_south[top : top + _BLOCK_ROWS, None], outward_east)
        rows, columns = np.nonzero(outward > 1e-9)
        x = east_m[columns] / shore_m + 0.37
        z = south_m[top + rows] / shore_m + 0.61
        bays = fractal_noise(x / _BAY_LENGTH, z / _BAY_LENGTH, seed=7, octaves=2)
        coves = fractal_noise(x / _COVE_LENGTH, z / _COVE_LENGTH, seed=8, octaves=3)
        inland = np.clip(1 - outward[rows, columns], 0, None)
        corners = (2 * outward_south[top + rows] * outward_east[columns]) ** 2 / outward[rows, columns] ** 3
        old = heights[top + rows, columns]
        heights[top + rows, columns] = _shore_heights(old, inland, corners, bays, coves, shore_m)


def _shore_heights(heights: Array, inland: Array, corners: Array, bays: Array, coves: Array, shore_m: float) -> Array:
    """Return the heights of samples that lie `inland` of the edge by a share of the shore's width.

    `corners` is 1 at a corner and 0 along a side. `bays` and `coves` are coarse and fine noise. The fine fades out up
    a high slope, which it would make steeper.
    """
    steepness = 1 - np.exp(-2.5 * np.maximum(heights, 0) / shore_m)
    nearest, deepest, widest = (
        low + (high - low) * steepness for low, high in (_NEAREST_COAST, _DEEPEST_BAY, _WIDEST_HEADLAND)
    )
    bays = bays + _CORNER_BAY * (1 - steepness) * corners
    ragged = bays + _COVE_SHARE * (1 - inland) * (1 - 0.8 * steepness) * coves
    coast = nearest + deepest * (0.5 + 0.5 * np.tanh(1.9 * ragged))
    brow = 1 - widest * (0.5 - 0.5 * np.tanh(1.9 * bays))
    depth_m = min(_MAX_DEPTH_M, _DEPTH_PER_WIDTH * shore_m)
    kept_share = _ease(np.clip((inland - coast) / (brow - coast), 0, 1))
    offshore = _ease(np.clip(1 - inland / coast, 0, 1))
    sea_floor = -depth_m * (_SUNK_SHARE * (1 - kept_share) ** 3 + (1 - _SUNK_SHARE) * offshore)
    return np.asarray(np.maximum(heights, 0) * kept_share + np.minimum(heights, sea_floor))


def _ease(share: Array) -> Array:
    """Rise from 0 to 1, starting as gently as a beach and ending level, so that no crease shows."""
    foot = np.minimum(share, _FOOT_BEND)
    top = np.maximum(share - (1 - _TOP_BEND), 0)
    rise = share - (1 - _BEACH_SLOPE) * foot * (1 - foot / (2 * _FOOT_BEND)) - top * top / (2 * _TOP_BEND)
    return np.asarray(np.minimum(rise / (1 - (1 - _BEACH_SLOPE) * _FOOT_BEND / 2 - _TOP_BEND / 2), 1))
