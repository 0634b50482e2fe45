"""Fords: how a path that levels the ground crosses a river or a lake, and leaves its shores standing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from typing_extensions import override

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.modifiers.core.effects import LayerEffect
from pyrelago.world.modifiers.core.ground import WATER
from pyrelago.world.modifiers.core.operator import GroundBelow

FORD_DEPTH_M = 0.3
_MIN_SHORE_M = 0.1
_RAMP_SLOPE = 0.25
"""How much steeper a path may become on its way to a ford."""


def forded_heights(below: GroundBelow, line: Array) -> Array:
    """Return the heights of a line, whose rows are east, south and up, led down to a ford wherever it is in water."""
    columns, rows = np.rint(line[:, :2] / below.grid.spacing_m).astype(np.intp).T
    water = below.layer(WATER).at(rows, columns)
    is_wet = (water > below.height.at(rows, columns)) & (water > 0)
    if not is_wet.any():
        return line[:, 2]
    along_m = np.concatenate([[0], np.hypot(*np.diff(line[:, :2], axis=0).T).cumsum()])
    rises_m = water - FORD_DEPTH_M - line[:, 2]

    def ramps_from(nearest: Array) -> Array:
        """Return what is left at each point of the rise at a wet one. Where that is out of range, there is none."""
        own = nearest.clip(0, len(line) - 1)
        left_m = (abs(rises_m[own]) - _RAMP_SLOPE * abs(along_m - along_m[own])).clip(0)
        return np.asarray(np.copysign(left_m, rises_m[own]) * (own == nearest))

    indices = np.arange(len(line))
    before = ramps_from(np.maximum.accumulate(np.where(is_wet, indices, -1)))
    after = ramps_from(np.minimum.accumulate(np.where(is_wet, indices, len(line))[::-1])[::-1])
    return np.asarray(line[:, 2] + np.maximum(before, after).clip(0) + np.minimum(before, after).clip(None, 0))


@dataclass(frozen=True, eq=False)
class KeepWater(LayerEffect):
    """Applies an effect to the heights of a tile, but neither drains its water nor lets it out."""

    effect: LayerEffect
    water: Array

    @override
    def same_as(self, other: object) -> bool:
        return (
            isinstance(other, KeepWater)
            and self.effect.same_as(other.effect)
            and np.array_equal(self.water, other.water)
        )

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        where = self.water > 0
        old, water = values[where], self.water[where]
        self.effect.apply(values, rect)
        bed = np.minimum(values[where], np.maximum(old, water - FORD_DEPTH_M))
        values[where] = np.where(water > old, bed, np.maximum(values[where], np.minimum(old, water + _MIN_SHORE_M)))
