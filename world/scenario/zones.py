"""`Zone`: a named area or route on an island, which rules refer to."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from pyrelago.world.core.arrays import Array, polygon_contains
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import NamedRecord
from pyrelago.world.core.limits import MAX_ISLAND_ZONES, MAX_ROUTE_POINTS
from pyrelago.world.core.record import IslandOffset, check_unique, quantity


class Zone(NamedRecord):
    """A named area or route on an island.

    An area is the ground within its points. A route, or a zone of fewer than three points, is a strip along them.
    """

    points: tuple[tuple[IslandOffset, IslandOffset], ...] = Field(
        min_length=1, max_length=MAX_ROUTE_POINTS, description="Metres east and south of the island's origin"
    )
    route: bool = Field(False, description="Whether it is a line through its points, and not the area within them")
    width_m: float = quantity(4.0, "Width", 0.5, 200, "m", help="Of a route", decimals=1)

    @property
    def is_area(self) -> bool:
        """Whether the zone is the polygon within its points, and not a strip along them."""
        return not self.route and len(self.points) > 2

    @property
    def outline(self) -> Array:
        """The points as an array. An area's outline is closed, by repeating its first point."""
        return np.array([*self.points, self.points[0]] if self.is_area else self.points, float)

    @property
    def centre(self) -> tuple[float, float]:
        """The mean of an area's corners, or the point halfway along a route, from the island's origin."""
        x, z = np.mean(self.points, 0) if self.is_area else self.points_along(self.corner_distances_m[-1:] / 2)[0]
        return float(x), float(z)

    @property
    def area_m2(self) -> float:
        """The area within the points, by the shoelace formula. A route has 0."""
        if not self.is_area:
            return 0.0
        x, z = self.outline.T
        return abs(float(x[:-1] @ z[1:] - z[:-1] @ x[1:])) / 2

    @property
    def corner_distances_m(self) -> Array:
        """The distance along the outline to each of its corners."""
        return np.cumsum([0, *np.hypot(*np.diff(self.outline, axis=0).T)])

    def points_along(self, distances_m: Array) -> Array:
        """Return the (x, z) points at these distances along the outline."""
        return np.column_stack([np.interp(distances_m, self.corner_distances_m, axis) for axis in self.outline.T])

    def contains(self, x: Array, z: Array) -> Array:
        """Return which positions, measured from the island's origin, are in the zone. The arrays broadcast."""
        if self.is_area:
            return polygon_contains(np.array(self.points), x, z)
        inside = np.zeros(np.broadcast_shapes(np.shape(x), np.shape(z)), np.bool_)
        corners = self.outline.tolist()
        for (x0, z0), (x1, z1) in zip(corners, corners[1:] or corners, strict=False):
            east, south = x1 - x0, z1 - z0
            share = (((x - x0) * east + (z - z0) * south) / (east * east + south * south or 1)).clip(0, 1)
            inside |= np.hypot(x - x0 - share * east, z - z0 - share * south) <= self.width_m / 2
        return inside


def check_zones(zones: Sequence[Zone], extent_m: tuple[float, float]) -> None:
    """Raise `InputError` for too many zones, a repeated name or a point off the island."""
    if len(zones) > MAX_ISLAND_ZONES:
        raise InputError(f"An island has up to {MAX_ISLAND_ZONES:,} zones. Remove some.")
    check_unique("zones", (zone.name for zone in zones))
    for zone in zones:
        if (np.array(zone.points) > extent_m).any():
            raise InputError(f"One of the points of the zone {zone.name!r} is off its island. Move it.")
