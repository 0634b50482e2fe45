"""An island's paths, each with a record of the ground and the plants that it replaced."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Annotated

import numpy as np
from pydantic import Field

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.ids import NamedRecord
from pyrelago.world.core.limits import MAX_ISLAND_PATHS, MAX_ISLAND_SIDE, MAX_PATH_POINTS, MAX_SPACING_M
from pyrelago.world.core.record import Name, check_unique, numbered_name, quantity
from pyrelago.world.core.region import Region
from pyrelago.world.terrain.palette import Palette
from pyrelago.world.vegetation.plants import PACKED_PLANT

PATH_SAMPLE = np.dtype(
    [("row", "<u2"), ("column", "<u2"), ("old_m", "<f4"), ("laid_m", "<f4"), ("old", "u1"), ("laid", "u1")]
)
"""A sample that a path changed: its height and its material, before and after."""
CLEARED_PLANT = np.dtype([("row", "<u2"), ("column", "<u2"), *PACKED_PLANT.descr])
"""A plant that a path removed, with the row and column of its chunk."""
COVERED_DTYPES = PATH_SAMPLE, CLEARED_PLANT
COVERED_GROUND = COVERED_DTYPES.index(PATH_SAMPLE)
COVERED_PLANTS = COVERED_DTYPES.index(CLEARED_PLANT)
_STEP_M = 2.0
IslandOffset = Annotated[float, Field(ge=0, le=MAX_ISLAND_SIDE * MAX_SPACING_M)]


class Pathway(NamedRecord):
    """A road or trail: a smooth line through its points, which paints, levels and clears the ground along it."""

    points: tuple[tuple[IslandOffset, IslandOffset], ...] = Field(
        min_length=1, max_length=MAX_PATH_POINTS, description="Metres east and south of the island's origin"
    )
    material: Name | None = Field("dirt", description="What it paints; with none, the ground keeps its own")
    width_m: float = quantity(6.0, "Width", 0.5, 100, "m", help="Of what is painted, levelled and cleared", decimals=1)
    level: float = quantity(100.0, "Level", 0, 100, "%", help="How fully the ground is levelled to it", decimals=0)
    bank_m: float = quantity(6.0, "Banks", 0, 50, "m", help="Over which it meets the ground beside it", decimals=1)
    ease_m: float = quantity(40.0, "Ease", 0, 500, "m", help="Bumps shorter than this are smoothed away", decimals=0)
    clears: bool = Field(True, description="Whether it removes the plants on it")
    number: int = Field(0, ge=0, le=9999, description="Names its files. It is given when the path is first laid")

    @property
    def centre_line(self) -> Array:
        """Points along the middle of the path, about 2 m apart, in metres from the island's origin."""
        return _spline(self.points)

    @property
    def length_m(self) -> float:
        """The length of the centre line."""
        return float(np.hypot(*np.diff(self.centre_line, axis=0).T).sum())


@dataclass(frozen=True, eq=False)
class IslandPaths:
    """An island's paths in the order in which they were laid, with what each one replaced."""

    pathways: tuple[Pathway, ...] = ()
    covered: Mapping[TileKey, Region] = field(default_factory=dict)
    """What each path replaced, keyed by the path's number and by `COVERED_GROUND` or `COVERED_PLANTS`."""

    @cached_property
    def by_name(self) -> dict[str, Pathway]:
        """The paths, keyed by name."""
        return {path.name: path for path in self.pathways}

    def unused_name(self, stem: str) -> str:
        """Return a name such as `path-3` that no path has."""
        return numbered_name(stem, self.by_name)

    def check(self, palette: Palette, extent_m: tuple[float, float]) -> None:
        """Raise `InputError` for too many paths, a repeated name, an unknown material or a point off the island."""
        if len(self.pathways) > MAX_ISLAND_PATHS:
            raise InputError(f"An island has up to {MAX_ISLAND_PATHS:,} paths. Remove some.")
        check_unique("paths", (path.name for path in self.pathways))
        check_unique("paths' numbers", (str(path.number) for path in self.pathways))
        for path in self.pathways:
            if path.material not in (None, *(material.name for material in palette)):
                raise InputError(
                    f"The material of the path {path.name!r} is {path.material!r}, which the palette lacks."
                )
            if (np.array(path.points) > extent_m).any():
                raise InputError(f"One of the points of the path {path.name!r} is off its island. Move it.")


@lru_cache(maxsize=MAX_ISLAND_PATHS + 8)
def _spline(points: tuple[tuple[float, float], ...]) -> Array:
    """Sample a cubic Hermite curve whose tangents are scaled to each segment, so that a short one does not loop."""
    knots = np.array([point for point, _ in groupby(points)], float)  # without repeated points
    if len(knots) == 1:
        return np.repeat(knots, 2, axis=0)
    chords = np.diff(knots, axis=0)
    lengths = np.hypot(*chords.T)
    directions = chords / lengths[:, None]
    tangents = (np.vstack([directions[:1], directions]) + np.vstack([directions, directions[-1:]])) / 2
    steps = np.ceil(lengths / _STEP_M).astype(int)
    segment = np.repeat(np.arange(len(chords)), steps)
    t = ((np.arange(len(segment)) - (np.cumsum(steps) - steps)[segment]) / steps[segment])[:, None]
    bend = lengths[segment, None] * t * (1 - t) * ((1 - t) * tangents[segment] - t * tangents[segment + 1])
    return np.vstack([knots[segment] + chords[segment] * t * t * (3 - 2 * t) + bend, knots[-1:]])
