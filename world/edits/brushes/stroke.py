"""A brush stroke: how strongly it covers each sample that it sweeps over."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import HEIGHT, Layer
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.mask import IslandMask

MIN_CORE_SAMPLES = 0.75
"""In samples. A core this wide leaves no gap in a line, so the finest brush still paints a closed firebreak."""
_MAX_DAB_SAMPLES = 96
"""In samples. A long move is cut up, so that the block worked on stays near the line."""


class Brush(Record):
    size_m: float = quantity(60.0, "Size", 1, 1000, "m", help="The brush's width  ([ and ])", decimals=0)
    strength: float = quantity(
        100.0, "Strength", 1, 100, "%", help="How fully one stroke covers  (- and =)", decimals=0
    )
    falloff: float = quantity(30.0, "Falloff", 0, 100, "%", help="The outer share that fades to nothing", decimals=0)

    def radii_m(self, spacing_m: float, share: float = 1.0) -> tuple[float, float]:
        """Of the rim, and of the core that has full strength."""
        core_m = max(share * self.size_m / 2 * (1 - self.falloff / 100), MIN_CORE_SAMPLES * spacing_m)
        return max(share * self.size_m / 2, core_m + 1e-3), core_m


class Dab(NamedTuple):
    """One straight piece of a stroke."""

    rect: Rect
    coverage: Array
    heading: tuple[float, float] | None
    """East and south, of unit length; None before the brush has moved."""
    radius: float
    """In samples."""


class PaintFunction(Protocol):
    def __call__(self, before: Layer, dab: Dab) -> Array | None:
        """The dab's block of `before` with the paint on it; None if this dab paints nothing."""


class StrokeSegment(NamedTuple):
    """The same piece as geometry, in rows and columns."""

    start: Array
    end: Array
    rim_radius: float
    core_radius: float
    strength: float
    heading: tuple[float, float] | None

    @property
    def bounds(self) -> Rect:
        low = np.minimum(self.start, self.end) - self.rim_radius
        high = np.maximum(self.start, self.end) + self.rim_radius
        return Rect(*map(int, (*np.floor(low), *np.ceil(high) + 1)))

    def coverage(self, rows: Array, columns: Array) -> Array:
        rows, columns = ((line - at).astype(np.float32) for line, at in zip((rows, columns), self.start, strict=True))
        down, across = (self.end - self.start).tolist()
        along = ((rows * down + columns * across) / max(down * down + across * across, 1e-9)).clip(0, 1)
        rows, columns = rows - along * down, columns - along * across
        return self.strength * smoothstep(self.rim_radius, self.core_radius, np.sqrt(rows * rows + columns * columns))


class BrushStroke(ABC):
    """A brush that is moved over an island. What it does to each piece of its way is for its kinds to say."""

    def __init__(self, grid: Grid, brush: Brush) -> None:
        self._grid = grid
        self._brush = brush
        self._rim = brush.radii_m(grid.spacing_m)[0] / grid.spacing_m
        self._last: Array | None = None
        self._trailing: Array | None = None

    def move_to(self, x: float, z: float, size: float = 1.0, strength: float = 1.0) -> None:
        """Sweep the brush to a place, with these shares of its size and strength: a pen's pressure gives them."""
        start, end = self._line_to(x, z)
        self._last, heading, spacing_m = end, self._heading(end), self._grid.spacing_m
        rim, core = (radius_m / spacing_m for radius_m in self._brush.radii_m(spacing_m, size))
        stops = np.linspace(start, end, 2 + int(math.dist(start, end) / max(_MAX_DAB_SAMPLES, self._rim)))
        for first, second in itertools.pairwise(stops):
            line = StrokeSegment(first, second, rim, core, strength * self._brush.strength / 100, heading)
            if not line.bounds.clipped(self._grid.rect).is_empty:
                self._dab(line)

    @abstractmethod
    def apply_to(self, island: Island) -> Island:
        """The island that the stroke began on, with the stroke so far."""

    def rect_needed(self, x: float, z: float) -> Rect:
        """A block that holds all that `to` would read, with the margin that smoothing looks at."""
        return StrokeSegment(*self._line_to(x, z), self._rim, 0, 0, None).bounds.grown(math.ceil(self._rim / 4) + 1)

    def lift(self) -> None:
        """The next place starts a new line."""
        self._last = self._trailing = None

    @abstractmethod
    def _dab(self, line: StrokeSegment) -> None: ...

    def _line_to(self, x: float, z: float) -> tuple[Array, Array]:
        end = np.clip(self._grid.row_column(x, z), -20_000, 30_000)  # toward the horizon a pixel is kilometres
        return end if self._last is None else self._last, end

    def _heading(self, end: Array) -> tuple[float, float] | None:
        """From a point that trails the brush on a string, which irons out the mouse's pixel steps."""
        south, east = (0.0, 0.0) if self._trailing is None else end - self._trailing
        length = math.hypot(east, south)
        string = max(self._rim / 3, 1.0)
        if self._trailing is None or length > string:
            self._trailing = end - np.array([south, east]) * string / max(length, string)
        return (east / length, south / length) if length > string / 2 else None


class LayerStroke(BrushStroke):
    """A sample takes the strongest coverage that the stroke gives it, laid once over what was there before.

    So the result follows the path alone, and not how fast it was drawn or how often the mouse reported.
    """

    def __init__(self, layer: Layer, brush: Brush, paint: PaintFunction, allowance: IslandMask | None = None) -> None:
        super().__init__(layer.grid, brush)
        self.layer = self._before = layer
        self._paint = paint
        self._allowance = allowance if allowance and allowance.has_limits else None
        self._covered: dict[TileKey, Array] = {}
        self._held: dict[Region, Array] = {}
        """What the stroke has read, so that no file is read twice."""

    def apply_to(self, island: Island) -> Island:
        return island if self.layer is self._before else island.with_layer(self.layer)

    def _dab(self, line: StrokeSegment) -> None:
        rect = line.bounds.clipped(self._grid.rect)
        self._held |= self._before.load(rect)
        coverage = line.coverage(*np.ogrid[rect.slices])
        if self._allowance:
            coverage *= self._allowance.weights(rect, soft=self.layer.kind is HEIGHT)
        painted = self._paint(self._before, Dab(rect, coverage, line.heading, self._rim))
        if painted is not None:
            self.layer = self.layer.with_regions(self._repaint_stronger(rect, coverage, painted))

    def _repaint_stronger(self, rect: Rect, coverage: Array, painted: Array) -> Iterator[tuple[TileKey, Array]]:
        for key, whole, shared in self.layer.region_overlaps(rect):
            if key not in self._covered:
                self._covered[key] = np.zeros(whole.shape, np.float32)
            covered = self._covered[key][shared.slices_in(whole)]
            cover = coverage[shared.slices_in(rect)]
            if (stronger := (cover >= covered) & (cover > 0)).any():
                block = self.layer.read(whole)
                where = stronger[..., None] if block.ndim == 3 else stronger
                np.copyto(block[shared.slices_in(whole)], painted[shared.slices_in(rect)], "unsafe", where)
                np.maximum(covered, cover, out=covered)
                yield key, block
