"""`ObjectLine`: a fence, wall or row that is drawn as a spline, and laid out as copies of a prefab."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from pyrelago.world.assets.prefab import AssetId, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_LINES, MAX_PATH_POINTS, MAX_SCALE, MIN_SCALE
from pyrelago.world.core.record import check_unique, quantity
from pyrelago.world.objects.item import IslandItem
from pyrelago.world.objects.paths import IslandOffset

_MAX_NAME_CHARACTERS = 72
"""This leaves room for a piece's number."""
_SPLINE_STEP_M = 0.25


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

    @model_validator(mode="after")
    def _check_indices(self) -> Self:
        if unknown := {*self.corners, *self.gaps}.difference(range(len(self.points))):
            raise ValueError(
                f"its corners or gaps name the point {min(unknown)}, and its last is {len(self.points) - 1}"
            )
        if len(self.name) > _MAX_NAME_CHARACTERS:
            raise ValueError(f"its name has up to {_MAX_NAME_CHARACTERS} characters")
        return self

    def spans(self) -> list[Array]:
        """Return the curve from each point to the next, as rows of east and south. Gaps have theirs too."""
        points = np.array(self.points, float)
        is_ring = self.closed and len(points) > 2
        ends = np.roll(points, -1, axis=0)[: len(points) if is_ring else -1]
        chords = ends - points[: len(ends)]
        lengths_m = np.hypot(*chords.T)
        directions = chords / np.maximum(lengths_m, 1e-9)[:, None]
        smooth = np.array([not self._breaks_at(index) for index in range(len(points))])[:, None]
        means = (np.roll(directions, 1, axis=0) + directions) / 2
        means /= np.maximum(np.hypot(*means.T), 0.5)[:, None]
        leaving = np.where(smooth[: len(ends)], means, directions)
        arriving = np.where(np.roll(smooth, -1, axis=0)[: len(ends)], np.roll(means, -1, axis=0), directions)
        return [_hermite_curve(*span) for span in zip(points, chords, leaving, arriving, strict=False)]

    def runs(self) -> list[Array]:
        """Return the stretches of the curve between its corners and gaps, each a whole number of pieces long."""
        spans = list(enumerate(self.spans()))
        first_break = next((index for index, _ in spans if self._breaks_at(index)), 0)
        runs: list[list[Array]] = []
        for index, span in spans[first_break:] + spans[:first_break]:
            if not runs or self._breaks_at(index):
                runs.append([])
            if index not in self.gaps:
                runs[-1].append(span)
        return [np.vstack(run) for run in runs if run]

    def _breaks_at(self, index: int) -> bool:
        """Return whether a point is an end of the line, a corner, or either end of a gap."""
        count = len(self.points)
        is_end = index in (0, count - 1) and not (self.closed and count > 2)
        return is_end or index in self.corners or index in self.gaps or (index - 1) % count in self.gaps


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


def _hermite_curve(start: Array, chord: Array, leaving: Array, arriving: Array) -> Array:
    """Sample a cubic curve whose tangents are scaled to its chord, so that a short one does not loop."""
    length_m = math.hypot(*chord)
    t = np.linspace(0, 1, math.ceil(length_m / _SPLINE_STEP_M) + 1)[:, None]
    return np.asarray(start + chord * t * t * (3 - 2 * t) + length_m * t * (1 - t) * ((1 - t) * leaving - t * arriving))
