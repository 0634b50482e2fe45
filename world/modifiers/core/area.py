"""`AreaModifier`: the base class of the modifiers that cover a turned rectangle, and fade out toward its edges."""

from __future__ import annotations

import math
from typing import Self

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_SPACING_M
from pyrelago.world.core.record import quantity
from pyrelago.world.modifiers.core.modifier import Modifier, Motion, Position
from pyrelago.world.modifiers.core.tiles import Tiling

_MAX_M = MAX_ISLAND_SIDE * MAX_SPACING_M
_MIN_SIZE_M = 4.0


class AreaModifier(Modifier):
    """A modifier over a rectangle, whose middle is on the island. The rest may overhang."""

    east_m: float = quantity(0.0, "East", 0, _MAX_M, "m", help="Of its middle, from the island's corner", decimals=1)
    south_m: float = quantity(0.0, "South", 0, _MAX_M, "m", help="Of its middle, from the island's corner", decimals=1)
    width_m: float = quantity(400.0, "Width", _MIN_SIZE_M, 2 * _MAX_M, "m", help="East to west, unturned", decimals=0)
    depth_m: float = quantity(400.0, "Depth", _MIN_SIZE_M, 2 * _MAX_M, "m", help="North to south, unturned", decimals=0)
    turn_deg: float = quantity(0.0, "Turn", 0, 360, "°", help="Clockwise, seen from above", decimals=0)
    fade: float = quantity(30.0, "Edge fade", 0, 100, "%", help="The outer share that fades to nothing", decimals=0)

    @property
    def positions(self) -> tuple[Position, ...]:
        """Its middle."""
        return ((self.east_m, self.south_m),)

    @property
    def corners(self) -> Array:
        """Its corners as rows of east and south, clockwise from the one that is north-west when it is unturned."""
        cos, sin = self._turn
        offsets = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (self.width_m / 2, self.depth_m / 2)
        return np.asarray(offsets @ np.array([[cos, sin], [-sin, cos]]) + self.positions)

    @property
    def outline(self) -> Array:
        """Its edges."""
        return self.corners[[0, 1, 2, 3, 0]]

    def moved(self, motion: Motion) -> Self:
        """Return it moved, turned and resized."""
        ((east_m, south_m),) = motion.move(self.positions)
        sizes = {"width_m": round(self.width_m * motion.scale, 9), "depth_m": round(self.depth_m * motion.scale, 9)}
        turn_deg = round(self.turn_deg + motion.turn_deg, 9) % 360
        return self.replace(east_m=east_m, south_m=south_m, turn_deg=turn_deg, **sizes)

    def rect(self, tiling: Tiling) -> Rect:
        """Return the block of the island's samples that covers it."""
        return tiling.rect_around(*self.corners.min(0), *self.corners.max(0))

    def own_coordinates(self, rect: Rect, spacing_m: float) -> tuple[Array, Array]:
        """Return where a block's samples lie across it and down it, each from -1 to 1 between its edges."""
        cos, sin = self._turn
        rows, columns = np.ogrid[rect.slices]
        east_m = columns * spacing_m - self.east_m
        south_m = rows * spacing_m - self.south_m
        return (east_m * cos + south_m * sin) * 2 / self.width_m, (south_m * cos - east_m * sin) * 2 / self.depth_m

    def weights(self, across: Array, down: Array) -> Array:
        """Return how fully it acts at some of its own coordinates: 1 within the fade, and 0 outside it."""
        inner = 1 - max(self.fade / 100, 1e-9)
        return np.asarray(smoothstep(1, inner, abs(across)) * smoothstep(1, inner, abs(down)))

    @property
    def _turn(self) -> tuple[float, float]:
        return math.cos(math.radians(self.turn_deg)), math.sin(math.radians(self.turn_deg))
