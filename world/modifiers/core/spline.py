"""`SplineModifier`: the base class of the modifiers that follow a smooth line through some points."""

from __future__ import annotations

from functools import lru_cache
from itertools import groupby
from typing import ClassVar, Self

import numpy as np
from pydantic import Field

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_ISLAND_PATHS, MAX_PATH_POINTS
from pyrelago.world.core.record import IslandOffset
from pyrelago.world.modifiers.core.modifier import Modifier, Motion, Position

_STEP_M = 2.0


class SplineModifier(Modifier):
    """A modifier along a smooth line through its points."""

    is_closed: ClassVar[bool] = False
    """Whether the line runs on from the last point to the first, round an area."""

    points: tuple[tuple[IslandOffset, IslandOffset], ...] = Field(
        min_length=1, max_length=MAX_PATH_POINTS, description="Metres east and south of the island's origin"
    )

    @property
    def centre_line(self) -> Array:
        """Points along its middle, about 2 m apart, in metres from the island's origin."""
        return _spline(self.points, self.is_closed)

    @property
    def length_m(self) -> float:
        """The length of the centre line."""
        return float(np.hypot(*np.diff(self.centre_line, axis=0).T).sum())

    @property
    def positions(self) -> tuple[Position, ...]:
        """Its points."""
        return self.points

    @property
    def outline(self) -> Array:
        """Its centre line."""
        return self.centre_line

    def moved(self, motion: Motion) -> Self:
        """Return it with its points moved. Its width stays."""
        return self.replace(points=motion.move(self.points))


@lru_cache(maxsize=MAX_ISLAND_PATHS + 8)
def _spline(points: tuple[tuple[float, float], ...], is_closed: bool) -> Array:
    """Sample a cubic Hermite curve whose tangents are scaled to each segment, so that a short one does not loop."""
    knots = np.array(
        [point for point, _ in groupby(points + points[:1] if is_closed else points)], float
    )  # without repeated points
    if len(knots) == 1:
        return np.repeat(knots, 2, axis=0)
    chords = np.diff(knots, axis=0)
    lengths = np.hypot(*chords.T)
    directions = chords / lengths[:, None]
    before, after = (directions[-1:], directions[:1]) if is_closed else (directions[:1], directions[-1:])
    tangents = (np.vstack([before, directions]) + np.vstack([directions, after])) / 2
    steps = np.ceil(lengths / _STEP_M).astype(int)
    segment = np.repeat(np.arange(len(chords)), steps)
    t = ((np.arange(len(segment)) - (np.cumsum(steps) - steps)[segment]) / steps[segment])[:, None]
    bend = lengths[segment, None] * t * (1 - t) * ((1 - t) * tangents[segment] - t * tangents[segment + 1])
    return np.vstack([knots[segment] + chords[segment] * t * t * (3 - 2 * t) + bend, knots[-1:]])
