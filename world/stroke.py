"""A brush stroke: how strongly it covers each sample that it sweeps over."""

from __future__ import annotations

import itertools
import math
from typing import NamedTuple, Protocol

import numpy as np

from pyrelago.world.arrays import Array, smoothstep
from pyrelago.world.grid import Rect
from pyrelago.world.layer import Layer, LayerKind
from pyrelago.world.record import Record, quantity

_COVERAGE = LayerKind("coverage", np.dtype("<f4"), default=0.0)
_LEAST_CORE = 0.75
"""In samples. A core this wide leaves no gap in a line, so the finest brush still paints a closed firebreak."""
_LONGEST_DAB = 96
"""In samples. A long move is cut up, so that the block worked on stays near the line."""


class Brush(Record):
    size_m: float = quantity(60.0, "Size", 1, 1000, "m", help="The brush's width  ([ and ])", decimals=0)
    strength: float = quantity(
        100.0, "Strength", 1, 100, "%", help="How fully one stroke covers  (- and =)", decimals=0
    )
    falloff: float = quantity(30.0, "Falloff", 0, 100, "%", help="The outer share that fades to nothing", decimals=0)

    def radii_m(self, spacing_m: float) -> tuple[float, float]:
        """Of the rim, and of the core that has full strength."""
        core_m = max(self.size_m / 2 * (1 - self.falloff / 100), _LEAST_CORE * spacing_m)
        return max(self.size_m / 2, core_m + 1e-3), core_m


class Dab(NamedTuple):
    """One straight piece of a stroke."""

    rect: Rect
    coverage: Array
    heading: tuple[float, float] | None
    """East and south, of unit length; None before the brush has moved."""
    radius: float
    """In samples."""


class Paint(Protocol):
    def __call__(self, before: Layer, dab: Dab) -> Array | None:
        """The dab's block of `before` with the paint on it; None if this dab paints nothing."""


class Stroke:
    """A sample takes the strongest coverage that the stroke gives it, laid once over what was there before.

    So the result follows the path alone, and not how fast it was drawn or how often the mouse reported.
    """

    def __init__(self, layer: Layer, brush: Brush, paint: Paint) -> None:
        self.layer = self._before = layer
        self._paint = paint
        self._strength = brush.strength / 100
        self._rim, self._core = (radius_m / layer.grid.spacing_m for radius_m in brush.radii_m(layer.grid.spacing_m))
        self._covered = Layer(_COVERAGE, layer.grid)
        self._last: Array | None = None
        self._trailing: Array | None = None

    def to(self, x: float, z: float) -> Layer:
        """Sweep the brush to a place, and return the layer as painted so far."""
        start, end = self._line_to(x, z)
        self._last = end
        heading = self._heading(end)
        stops = np.linspace(start, end, 2 + int(math.dist(start, end) / max(_LONGEST_DAB, self._rim)))
        for first, second in itertools.pairwise(stops):
            self._dab(first, second, heading)
        return self.layer

    def reach(self, x: float, z: float) -> Rect:
        """A block that holds all that `to` would read, with the margin that smoothing looks at."""
        return self._box(*self._line_to(x, z)).grown(math.ceil(self._rim / 4) + 1)

    def lift(self) -> None:
        """The next place starts a new line."""
        self._last = self._trailing = None

    def _line_to(self, x: float, z: float) -> tuple[Array, Array]:
        end = np.clip(self._before.grid.row_column(x, z), -20_000, 30_000)  # toward the horizon a pixel is kilometres
        return end if self._last is None else self._last, end

    def _box(self, start: Array, end: Array) -> Rect:
        low, high = np.floor(np.minimum(start, end) - self._rim), np.ceil(np.maximum(start, end) + self._rim) + 1
        return Rect(*map(int, (*low, *high)))

    def _heading(self, end: Array) -> tuple[float, float] | None:
        """From a point that trails the brush on a string, which irons out the mouse's pixel steps."""
        south, east = (0.0, 0.0) if self._trailing is None else end - self._trailing
        length, string = math.hypot(east, south), max(self._rim / 3, 1.0)
        if self._trailing is None or length > string:
            self._trailing = end - np.array([south, east]) * string / max(length, string)
        return (east / length, south / length) if length > string / 2 else None

    def _dab(self, start: Array, end: Array, heading: tuple[float, float] | None) -> None:
        rect = self._box(start, end).clipped(self.layer.grid.rect)
        if rect.empty:
            return
        rows, columns = ((line - at).astype(np.float32) for line, at in zip(np.ogrid[rect.slices], start, strict=True))
        down, across = (end - start).tolist()
        along = ((rows * down + columns * across) / max(down * down + across * across, 1e-9)).clip(0, 1)
        coverage = self._strength * smoothstep(
            self._rim, self._core, np.hypot(rows - along * down, columns - along * across)
        )
        painted = self._paint(self._before, Dab(rect, coverage, heading, self._rim))
        if painted is None:
            return
        covered, values = self._covered.read(rect), self.layer.read(rect)
        stronger = (coverage >= covered) & (coverage > 0)
        values[stronger] = painted[stronger]
        self.layer = self.layer.write(values, rect.top, rect.left)
        self._covered = self._covered.write(np.maximum(coverage, covered), rect.top, rect.left)
