"""A map's cell size in metres on the ground."""

import math
from pathlib import Path

EARTH_RADIUS_M = 6_371_008.8
_DEGREES_BELOW = 0.02

Cell = tuple[float, float]
"""East and south."""


def degrees_to_metres(cell: Cell, latitude: float, radius_m: float = EARTH_RADIUS_M) -> Cell:
    return math.radians(cell[0]) * radius_m * math.cos(math.radians(latitude)), math.radians(cell[1]) * radius_m


def unitless_cell_m(path: Path, cell: Cell, north: float) -> tuple[Cell, tuple[str, ...]]:
    """No terrain has cells under 2 cm, so smaller ones at what could be a latitude are degrees. That gets a note."""
    if max(cell) < _DEGREES_BELOW and abs(north) < 90:
        return degrees_to_metres(cell, north), (f"{path} has cells of {cell[0]:g}, which were taken as degrees.",)
    return cell, ()
