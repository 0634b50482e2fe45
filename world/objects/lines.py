"""`ObjectLine`: a fence, wall or row that is drawn as a spline, and laid out as copies of a prefab."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from pyrelago.world.assets.prefab import AssetId, PrefabLibrary
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_LINES, MAX_PATH_POINTS, MAX_SCALE, MIN_SCALE
from pyrelago.world.core.record import IslandOffset, check_unique, optional, quantity
from pyrelago.world.objects.item import IslandItem

_MAX_NAME_CHARACTERS = 72
"""This leaves room for a piece's number."""
_SPLINE_STEP_M = 0.25
_MAX_SPAN_STEPS = 256
LinePoint = tuple[float, float]


class ObjectLine(IslandItem):
    """A smooth line through some points, along which copies of a prefab stand end to end, or evenly spaced."""

    prefab: AssetId
    points: tuple[tuple[IslandOffset, IslandOffset], ...] = Field(
        min_length=1, max_length=MAX_PATH_POINTS, description="Metres east and south of the island's origin"
    )
    closed: bool = Field(False, description="Whether it goes on from its last point to its first")
    corners: tuple[int, ...] = Field((), description="The indices of the points at which it turns sharply")
    gaps: tuple[int, ...] = Field((), description="The indices of the points from which it is open up to the next")
    spacing_m: float = quantity(0.0, "Spacing", 0, 200, "m", help="From piece to piece; 0 is end to end", decimals=1)
    scale: float = quantity(1.0, "Scale", MIN_SCALE, MAX_SCALE, "×", help="Of each piece")
    flipped: bool = Field(False, description="Whether the pieces face the other side")
    clears: bool = optional(False, "Whether its pieces hide the plants under them")

    @model_validator(mode="after")
    def _check_indices(self) -> Self:
        if unknown := {*self.corners, *self.gaps}.difference(range(len(self.points))):
            raise ValueError(
                f"its corners or gaps name the point {min(unknown)}, and its last is {len(self.points) - 1}"
            )
        if len(self.name) > _MAX_NAME_CHARACTERS:
            raise ValueError(f"its name has up to {_MAX_NAME_CHARACTERS} characters")
        return self

    @property
    def is_ring(self) -> bool:
        """Whether it is closed, and has enough points for that."""
        return self.closed and len(self.points) > 2

    @property
    def span_count(self) -> int:
        """The number of curves from a point to the next. Each has the index of the point that it starts at."""
        return len(self.points) if self.is_ring else len(self.points) - 1

    @property
    def length_m(self) -> float:
        """The length of the curve as a map shows it, without its gaps."""
        return float(sum(np.hypot(*np.diff(run, axis=0).T).sum() for run in self.runs()))

    def spans(self) -> tuple[Array, ...]:
        """Return the curve from each point to the next, as rows of east and south. Gaps have theirs too."""
        return _spline_spans(self.points, self.corners, self.is_ring)

    def runs(self) -> list[Array]:
        """Return the stretches of the curve between its corners and gaps, each a whole number of pieces long."""
        spans = list(enumerate(self.spans()))
        breaks = {*self.corners, *self.gaps, *((index + 1) % len(self.points) for index in self.gaps)}
        first = min(breaks, default=0) if self.is_ring else 0
        runs: list[list[Array]] = []
        for index, span in spans[first:] + spans[:first]:
            if not runs or index in breaks:
                runs.append([])
            if index not in self.gaps:
                runs[-1].append(span)
        return [np.vstack(run) for run in runs if run]

    def with_point_moved(self, index: int, point: LinePoint) -> ObjectLine:
        """Return the line with one of its points somewhere else."""
        return self.replace(points=(*self.points[:index], point, *self.points[index + 1 :]))

    def with_point_inserted(self, index: int, point: LinePoint) -> ObjectLine:
        """Return the line with a new, smooth point at this index. One that is put in a gap leaves both halves open."""
        if len(self.points) == MAX_PATH_POINTS:
            raise InputError(f"A line has at most {MAX_PATH_POINTS} points. Start another.")
        gaps = [gap for gap in self.gaps if gap < self.span_count]
        return self.replace(
            points=(*self.points[:index], point, *self.points[index:]),
            corners=[corner + (corner >= index) for corner in self.corners],
            gaps=sorted([gap + (gap >= index) for gap in gaps] + [index] * (index - 1 in gaps)),
        )

    def without_point(self, index: int) -> ObjectLine:
        """Return the line without a point. The two spans that met there become one, which is a gap if both were."""
        before = (index - 1) % len(self.points)
        gaps = [gap for gap in self.gaps if gap != index and (gap != before or index in self.gaps)]
        return self.replace(
            points=self.points[:index] + self.points[index + 1 :],
            closed=self.closed and len(self.points) > 3,
            corners=[corner - (corner > index) for corner in self.corners if corner != index],
            gaps=[gap - (gap > index) for gap in gaps],
        )

    def with_corner_toggled(self, index: int) -> ObjectLine:
        """Return the line with a smooth point made a sharp corner, or a corner made smooth."""
        return self.replace(corners=sorted(set(self.corners) ^ {index}))

    def with_gap_toggled(self, index: int) -> ObjectLine:
        """Return the line with the span that starts at a point made a gap, or with that gap filled."""
        return self.replace(gaps=sorted(set(self.gaps) ^ {index}))


def check_lines(lines: Sequence[ObjectLine], prefabs: PrefabLibrary, extent_m: tuple[float, float]) -> None:
    """Raise `InputError` for too many lines, a repeated name, an unknown prefab or a point off the island."""
    if len(lines) > MAX_ISLAND_LINES:
        raise InputError(f"An island has up to {MAX_ISLAND_LINES:,} lines. Remove some.")
    check_unique("lines", (line.name for line in lines))
    for line in lines:
        if line.prefab not in prefabs.by_id:
            raise InputError(f"The line {line.name!r} is made of {line.prefab!r}, and the world has no such prefab.")
        if any(east_m > extent_m[0] or south_m > extent_m[1] for east_m, south_m in line.points):
            raise InputError(f"One of the points of the line {line.name!r} is off its island. Move it.")


@lru_cache(maxsize=MAX_ISLAND_LINES + 8)
def _spline_spans(points: tuple[LinePoint, ...], corners: tuple[int, ...], is_ring: bool) -> tuple[Array, ...]:
    """Return the spans of a spline, whose tangent at each smooth point is the mean of the two chords' directions."""
    starts = np.array(points, float)
    chords = np.roll(starts, -1, axis=0) - starts
    directions = chords / np.maximum(np.hypot(*chords.T), 1e-9)[:, None]
    means = (np.roll(directions, 1, axis=0) + directions) / 2
    means /= np.maximum(np.hypot(*means.T), 0.5)[:, None]
    is_sharp = np.zeros((len(points), 1), np.bool_)
    is_sharp[[*corners] if is_ring else [0, *corners, -1]] = True
    leaving = np.where(is_sharp, directions, means)
    arriving = np.where(np.roll(is_sharp, -1, axis=0), directions, np.roll(means, -1, axis=0))
    spans = list(zip(starts, chords, leaving, arriving, strict=True))
    return tuple(read_only(_hermite_curve(*span)) for span in (spans if is_ring else spans[:-1]))


def _hermite_curve(start: Array, chord: Array, leaving: Array, arriving: Array) -> Array:
    """Sample a cubic curve whose tangents are scaled to its chord, so that a short one does not loop."""
    length_m = math.hypot(*chord)
    t = np.linspace(0, 1, min(math.floor(length_m / _SPLINE_STEP_M) + 1, _MAX_SPAN_STEPS) + 1)[:, None]
    return np.asarray(start + chord * t * t * (3 - 2 * t) + length_m * t * (1 - t) * ((1 - t) * leaving - t * arriving))
