"""What a brush covers along a line: capsules that it sweeps, or imprints of its tip. Lengths are in samples."""

from __future__ import annotations

import itertools
import math
import random
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, sample_bilinear, smoothstep
from pyrelago.world.core.grid import Rect
from pyrelago.world.edits.brushes.tip_images import TipImage, load_tip_image
from pyrelago.world.edits.brushes.tips import BrushTip

_MAX_CAPSULE_SAMPLES = 96
"""A longer move is cut into several capsules, so that the block worked on stays near the line."""
_PRESSURE_LEVELS = 64
_ROUNDING_SAMPLES = 1e-6

Heading = tuple[float, float]
"""A direction, as a unit vector east and south."""
Radii = Callable[[float], tuple[float, float]]
"""Returns the radii of a brush's rim and of its core, for a factor of its size."""


class PenPosition(NamedTuple):
    """A point of a stroke: its fractional row and column, and the pen's pressure there, from 0 to 1."""

    row: float
    column: float
    pressure: float

    def toward(self, other: PenPosition, share: float) -> PenPosition:
        """Return the position that is a share of the way to another."""
        return PenPosition(*(own + (others - own) * share for own, others in zip(self, other, strict=True)))


def rect_around(start: PenPosition, end: PenPosition, margin: float) -> Rect:
    """Return the block of samples that holds all within a margin of a straight line."""
    top, bottom = sorted((start.row, end.row))
    left, right = sorted((start.column, end.column))
    return Rect(
        math.floor(top - margin),
        math.floor(left - margin),
        math.ceil(bottom + margin) + 1,
        math.ceil(right + margin) + 1,
    )


class Capsule(NamedTuple):
    """What a round brush covers on a straight line."""

    start: PenPosition
    end: PenPosition
    rim_radius: float
    core_radius: float
    strength: float
    heading: Heading | None

    @property
    def bounds(self) -> Rect:
        """The block of samples that holds the capsule."""
        return rect_around(self.start, self.end, self.rim_radius)

    def coverage(self, rows: Array, columns: Array) -> Array:
        """Return how strongly the capsule covers fractional rows and columns, from 0 to its strength."""
        rows = (rows - np.float64(self.start.row)).astype(np.float32)
        columns = (columns - np.float64(self.start.column)).astype(np.float32)
        down = self.end.row - self.start.row
        across = self.end.column - self.start.column
        along = ((rows * down + columns * across) / max(down * down + across * across, 1e-9)).clip(0, 1)
        rows, columns = rows - along * down, columns - along * across
        return self.strength * smoothstep(self.rim_radius, self.core_radius, np.sqrt(rows * rows + columns * columns))


class Imprint(NamedTuple):
    """What a tip's image covers in one place."""

    centre: PenPosition
    image: TipImage
    radius: float
    """Half of the image's longer side."""
    turn_rad: float
    edge_fade: float
    strength: float
    heading: Heading | None

    @property
    def bounds(self) -> Rect:
        """The block of samples that holds the imprint."""
        reach = self.radius * (abs(math.cos(self.turn_rad)) + abs(math.sin(self.turn_rad)))
        return rect_around(self.centre, self.centre, reach)

    def coverage(self, rows: Array, columns: Array) -> Array:
        """Return how strongly the imprint covers fractional rows and columns, from 0 to its strength."""
        south = (rows - np.float64(self.centre.row)).astype(np.float32)
        east = (columns - np.float64(self.centre.column)).astype(np.float32)
        half_height, half_width = (self.radius * side / max(self.image.shape) for side in self.image.shape)
        cos, sin = math.cos(self.turn_rad), math.sin(self.turn_rad)
        right = east * (cos / half_width) + south * (sin / half_width)
        down = south * (cos / half_height) - east * (sin / half_height)
        inside = (np.abs(right) <= 1) & (np.abs(down) <= 1)
        right, down = right[inside], down[inside]
        pixels = self.image.level_for(2 * self.radius)
        weights = sample_bilinear(
            pixels, (down + 1) * (pixels.shape[0] / 2) - 0.5, (right + 1) * (pixels.shape[1] / 2) - 0.5
        )
        if self.edge_fade:
            weights *= smoothstep(0, self.edge_fade, 1 - np.abs(right)) * smoothstep(
                0, self.edge_fade, 1 - np.abs(down)
            )
        coverage = np.zeros(inside.shape, np.float32)
        coverage[inside] = self.strength * weights
        return coverage


Footprint = Capsule | Imprint


class CapsuleLine:
    """Turns a stroke's positions into the capsules of an unbroken line."""

    def __init__(self, tip: BrushTip, radii: Radii, strength: float) -> None:
        self._tip = tip
        self._radii = radii
        self._strength = strength
        self.reach = radii(1)[0]
        """How far from its newest segment the line may paint."""
        self._trailing: Array | None = None

    def extend(self, start: PenPosition, end: PenPosition) -> Iterator[Footprint]:
        """Yield the capsules of one more segment.

        Pressure counts in levels, and the segment is cut where it passes from one to the next. So the line is the
        same however many positions it is given as.
        """
        heading = self._update_heading(np.array(end[:2]))
        count = 1 + int(math.dist(start[:2], end[:2]) / max(_MAX_CAPSULE_SAMPLES, self.reach))
        first, last = (position.pressure * _PRESSURE_LEVELS for position in (start, end))
        levels = range(round(min(first, last)), round(max(first, last)))
        cuts = {cut / count for cut in range(count + 1)} | {(level + 0.5 - first) / (last - first) for level in levels}
        for near, far in itertools.pairwise(sorted(cuts)):
            level = round(first + (last - first) * (near + far) / 2)
            size, strength = self._tip.pressure_factors(level / _PRESSURE_LEVELS)
            rim, core = self._radii(size)
            yield Capsule(
                start.toward(end, near), start.toward(end, far), rim, core, strength * self._strength, heading
            )

    def finish(self) -> Iterator[Footprint]:
        """End the line, of which nothing has been held back."""
        self._trailing = None
        return iter(())

    def _update_heading(self, end: Array) -> Heading | None:
        """Return the direction from a point that trails the brush on a string, which irons out the mouse's steps."""
        south, east = (0.0, 0.0) if self._trailing is None else end - self._trailing
        length = math.hypot(east, south)
        string_length = max(self.reach / 3, 1.0)
        if self._trailing is None or length > string_length:
            self._trailing = end - np.array([south, east]) * string_length / max(length, string_length)
        return (east / length, south / length) if length > string_length / 2 else None


class ImprintLine:
    """Turns a stroke's positions into a row of imprints.

    Each follows from the seed and from its distance along the line, so the row is the same however many positions the
    line is given as.
    """

    def __init__(self, tip: BrushTip, radii: Radii, strength: float, width: float) -> None:
        self._tip = tip
        self._radii = radii
        self._strength = strength
        self._width = width
        self._image = None if tip.is_round else load_tip_image(tip.image)
        self._random = random.Random(tip.seed)
        radius = radii(1)[0]
        self._chord = max(radius / 3, 2.0)
        """The length of line that a heading is measured over."""
        self.reach = radius * (math.sqrt(2) + 2 * tip.place_jitter / 100) + self._chord
        """How far from its newest segment the line may paint."""
        self._positions: list[PenPosition] = []
        self._distances: list[float] = []
        self._next_distance = 0.0

    def extend(self, start: PenPosition, end: PenPosition) -> Iterator[Footprint]:
        """Yield the imprints of one more segment. The first waits for any heading, and for a pen to press down."""
        self._distances.append(self._distances[-1] + math.dist(start[:2], end[:2]) if self._distances else 0.0)
        self._positions.append(end)
        waits = self._tip.follows_stroke or self._positions[0].pressure < 1
        return iter(()) if waits and self._distances[-1] < self._chord else self._imprints_due()

    def finish(self) -> Iterator[Footprint]:
        """End the line, and yield the imprints that have waited."""
        waited = list(self._imprints_due()) if self._distances else []
        self._positions = []
        self._distances = []
        self._next_distance = 0.0
        return iter(waited)

    def _imprints_due(self) -> Iterator[Footprint]:
        while (distance := self._next_distance) <= self._distances[-1] + _ROUNDING_SAMPLES:
            position = self._position_at(distance)
            size, strength = self._tip.pressure_factors(position.pressure if distance else self._first_pressure())
            self._next_distance += max(size * self._width * self._tip.spacing / 100, 1.0)
            yield self._jittered(position, size, strength * self._strength, self._heading_at(distance))

    def _jittered(self, on_line: PenPosition, size: float, strength: float, heading: Heading | None) -> Footprint:
        tip = self._tip
        stray = size * self._width * tip.place_jitter / 100 * math.sqrt(self._random.random())
        toward_rad = math.tau * self._random.random()
        centre = PenPosition(
            on_line.row + stray * math.sin(toward_rad), on_line.column + stray * math.cos(toward_rad), on_line.pressure
        )
        rim, core = self._radii(size * (1 - tip.size_jitter / 100 * self._random.random()))
        turn_rad = math.radians(tip.turn_deg + tip.turn_jitter_deg * self._random.uniform(-1, 1))
        if tip.follows_stroke and heading:
            turn_rad += math.atan2(heading[0], -heading[1])
        if self._image is None:
            return Capsule(centre, centre, rim, core, strength, heading)
        return Imprint(centre, self._image, rim, turn_rad, tip.edge_fade / 100, strength, heading)

    def _first_pressure(self) -> float:
        """Return the firmest pressure at the line's start, since a pen touches down with hardly any."""
        early = self._positions[: bisect_right(self._distances, self._chord)]
        return max(position.pressure for position in (*early, self._position_at(self._chord)))

    def _heading_at(self, distance: float) -> Heading | None:
        if distance < self._chord and not self._tip.follows_stroke:
            return None
        behind = self._position_at(max(distance - self._chord, 0))
        ahead = self._position_at(max(distance, self._chord))
        length = math.dist(behind[:2], ahead[:2])
        if length < _ROUNDING_SAMPLES:
            return None
        return (ahead.column - behind.column) / length, (ahead.row - behind.row) / length

    def _position_at(self, distance: float) -> PenPosition:
        distance = min(distance, self._distances[-1])
        index = bisect_left(self._distances, distance)
        if index == 0:
            return self._positions[0]
        behind, ahead = self._distances[index - 1 : index + 1]
        return self._positions[index - 1].toward(self._positions[index], (distance - behind) / (ahead - behind))
