"""The part of a heightmap that an island is made from, with its sea level and its shore."""

from __future__ import annotations

import math
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_HEIGHT_M, MAX_ISLAND_SIDE, MAX_SPACING_M
from pyrelago.world.core.record import Record, quantity

Size = tuple[float, float]
"""A distance east and a distance south, in metres."""


class CropBox(NamedTuple):
    """A rectangle on a heightmap, in metres east and south of the file's north-west sample.

    Its corner is given as it lies before the box is turned, clockwise, about its middle.
    """

    east_m: float
    south_m: float
    width_m: float
    depth_m: float
    turn_deg: float = 0.0

    @classmethod
    def around(cls, middle: Array, width_m: float, depth_m: float, turn_deg: float) -> CropBox:
        """Create the box that has this middle."""
        return cls(*map(float, (middle[0] - width_m / 2, middle[1] - depth_m / 2, width_m, depth_m, turn_deg)))

    @classmethod
    def largest(cls, file_size_m: Size, turn_deg: float) -> CropBox:
        """Create the largest box of a file's own proportions that fits in the file at this turn."""
        cosine, sine = np.abs(cls(0, 0, 0, 0, turn_deg).axes[0])
        width_m, depth_m = file_size_m if cosine >= sine else file_size_m[::-1]
        return cls.around(np.divide(file_size_m, 2), width_m, depth_m, turn_deg).moved_inside(file_size_m)

    @property
    def size_m(self) -> Size:
        """The box's width and depth."""
        return self.width_m, self.depth_m

    @property
    def middle(self) -> Array:
        """The point that the box turns about."""
        return np.array([self.east_m + self.width_m / 2, self.south_m + self.depth_m / 2])

    @property
    def axes(self) -> Array:
        """The directions on the file of the island's east and of its south, a row each."""
        cosine = round(math.cos(math.radians(self.turn_deg)), 15)  # so that quarter turns are exact
        sine = round(math.sin(math.radians(self.turn_deg)), 15)
        return np.array([[cosine, sine], [-sine, cosine]])

    @property
    def corners(self) -> Array:
        """The points on the file of the island's corners, clockwise from the north-west, a row each."""
        return self.point(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))

    def point(self, shares: Array) -> Array:
        """Return the points on the file that lie east and south of the middle by shares of the way to the sides."""
        return np.asarray(self.middle + (shares * np.divide(self.size_m, 2)) @ self.axes)

    def moved_to(self, middle: Array) -> CropBox:
        """Return the box with another middle."""
        return CropBox.around(middle, *self.size_m, self.turn_deg)

    def moved_inside(self, file_size_m: Size) -> CropBox:
        """Return the nearest box that lies within a file. It is shrunk only if it cannot fit as it is."""
        reach = np.ptp(self.corners, axis=0) / 2
        shrink = min(1.0, float(np.min(np.divide(file_size_m, 2 * reach))))
        middle = np.clip(self.middle, reach * shrink, file_size_m - reach * shrink)
        return CropBox.around(middle, self.width_m * shrink, self.depth_m * shrink, self.turn_deg)


class HeightmapCrop(Record):
    """How an island was cut from its heightmap, so that a newer heightmap can be cut in the same way."""

    box: CropBox | None = Field(
        None, description="Metres east and south to its corner, its width and depth, and its turn; or the whole file"
    )
    file_size_m: Size | None = Field(None, description="The size of the file that the box was measured on")
    sea_level_m: float = quantity(
        0.0, "Sea level", -MAX_HEIGHT_M, MAX_HEIGHT_M, "m", help="The file's height that becomes 0 m", decimals=1
    )
    shore_m: float = quantity(
        0.0,
        "Shore",
        0,
        MAX_ISLAND_SIDE * MAX_SPACING_M / 2,
        "m",
        help="The width of the rim over which the ground comes down into the sea",
        decimals=0,
    )
    height_scale: float = Field(1.0, gt=0, description="The heights above sea level were multiplied by this")

    @model_validator(mode="after")
    def _box_has_a_size(self) -> Self:
        if self.box and min(*self.box.size_m, *(self.file_size_m or (0,))) <= 0:
            raise ValueError("a box needs a width, a depth and a file_size_m above 0")
        return self

    @property
    def changes_ground(self) -> bool:
        """Whether the island is anything but the whole file as it stands."""
        return bool(self.box or self.sea_level_m or self.shore_m)
