"""The level of a river's water along its line, which never rises downstream."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.modifiers.core.ground import WATER
from pyrelago.world.modifiers.core.operator import GroundBelow
from pyrelago.world.modifiers.water.basin import FREEBOARD_M, LAKE_LEVEL, Basin
from pyrelago.world.modifiers.water.kernels import furthest_touching
from pyrelago.world.terrain.surface import SEA_LEVEL_M, interpolate_heights

_MIN_FALL = 0.001
"""The least slope of running water, from which the direction of its flow can be told."""
_EASE_M = 12.0
"""Drops in the ground are spread over this much of the river above them."""
_STEP_M = 2.0
_ACROSS = np.array([0.0, -1.0, -0.5, 0.5, 1.0])
"""Where the ground is looked at, from one shore to the other. The middle comes first."""


def river_line(below: GroundBelow, centre_line: Array, basin: Basin) -> Array:
    """Return rows of east, south, the water's level and the banks' width, from a river's higher end to its lower."""
    ground, water, lakes = _sections(below, centre_line, basin.half_width_m + basin.shore_m)
    is_wet = (water > ground) | (ground <= SEA_LEVEL_M)
    surface = np.where(is_wet, water, ground)
    if surface[0, 0] < surface[-1, 0]:
        centre_line, ground, water, lakes, is_wet = (rows[::-1] for rows in (centre_line, ground, water, lakes, is_wet))
    along_m = np.concatenate([[0], np.hypot(*np.diff(centre_line, axis=0).T).cumsum()])

    # It can be no higher than the ground across it, water that it nears, or a later stretch that it touches.
    gap_m = 2 * (basin.half_width_m + basin.shore_m)
    near = round(gap_m / 2 / _STEP_M)
    highest = np.where(is_wet, water, ground - FREEBOARD_M).min(1)
    highest = np.minimum(highest, -_spread(np.where(is_wet, -water, -np.inf).max(1), near))
    highest = np.minimum.accumulate(highest)
    highest = highest[furthest_touching(read_only(centre_line), along_m, float(gap_m))]
    levels = np.minimum.accumulate(highest + _MIN_FALL * along_m) - _MIN_FALL * along_m
    ahead = round((_EASE_M + basin.half_width_m) / _STEP_M)
    levels = sliding_window_view(np.pad(levels, (0, ahead), "edge"), ahead + 1).mean(1)

    # It can be no lower than the sea, a lake that it has yet to leave, or the river in which it ends.
    lowest = _spread(np.where(lakes > ground, lakes, SEA_LEVEL_M).max(1), near)
    if is_wet[-1].any():
        lowest[-1] = max(lowest[-1], water[-1, is_wet[-1].argmax()])
    levels = np.maximum(levels, np.maximum.accumulate(lowest[::-1])[::-1])

    climbs_m = np.where(is_wet, 0, abs(ground - FREEBOARD_M - levels[:, None])).max(1)
    return np.column_stack([centre_line, levels, basin.bank_widths_m(eased_peaks(climbs_m))])


def eased_peaks(values: Array) -> Array:
    """Return some values along a line smoothed, and nowhere lower than they were."""
    radius = round(_EASE_M / _STEP_M)
    return np.asarray(sliding_window_view(np.pad(_spread(values, radius), radius, "edge"), 2 * radius + 1).mean(1))


def _spread(values: Array, radius: int) -> Array:
    """Return the greatest value within some places of each."""
    return np.asarray(sliding_window_view(np.pad(values, radius, "edge"), 2 * radius + 1).max(1), float)


def _sections(below: GroundBelow, line: Array, half_width_m: float) -> tuple[Array, Array, Array]:
    """Return the ground, the water and the lakes' levels, with a row across the river for each point of its line."""
    tangents = np.gradient(line, axis=0)
    normals = tangents[:, ::-1] * (1, -1) / np.maximum(np.hypot(*tangents.T), 1e-9)[:, None]
    columns, rows = (line.T[..., None] + normals.T[..., None] * _ACROSS * half_width_m) / below.grid.spacing_m
    nearest = np.rint(rows).astype(np.intp), np.rint(columns).astype(np.intp)
    water, lakes = (below.layer(kind).at(*nearest).astype(float) for kind in (WATER, LAKE_LEVEL))
    return interpolate_heights(below.height, rows, columns), water, lakes
