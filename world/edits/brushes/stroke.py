"""Brush strokes: how strongly a moving brush covers each sample, and how its paint reaches a layer."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import MIN_LINE_RADIUS_SAMPLES, Grid, Rect, TileKey
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, WIND, Layer
from pyrelago.world.core.limits import MAX_HEIGHT_M, MAX_WIND_M_S
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.core.region import Region
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.model.island import Island

_MAX_DAB_SAMPLES = 96
"""A longer move is cut into several dabs, so that the block worked on stays near the line."""
_ROUNDING_SHARE = 1e-5
"""The share of a layer's range by which rounding may take a painted value past its end."""


class Brush(Record):
    """The size, strength and falloff of a round brush."""

    size_m: float = quantity(60.0, "Size", 1, 1000, "m", help="The brush's width  ([ and ])", decimals=0)
    strength: float = quantity(
        100.0, "Strength", 1, 100, "%", help="How fully one stroke covers  (- and =)", decimals=0
    )
    falloff: float = quantity(30.0, "Falloff", 0, 100, "%", help="The outer share that fades to nothing", decimals=0)

    def radii_m(self, spacing_m: float, scale: float = 1.0) -> tuple[float, float]:
        """Return the radii of the brush's rim and of its full-strength core, with its size multiplied by `scale`."""
        core_m = max(scale * self.size_m / 2 * (1 - self.falloff / 100), MIN_LINE_RADIUS_SAMPLES * spacing_m)
        return max(scale * self.size_m / 2, core_m + 1e-3), core_m


class Dab(NamedTuple):
    """One straight segment of a stroke, as the block of samples that it touches and their coverage from 0 to 1."""

    rect: Rect
    coverage: Array
    heading: tuple[float, float] | None
    """The brush's direction as a unit vector east and south, or None before it has moved."""
    radius: float
    """The brush's radius, in samples."""


class PaintFunction(Protocol):
    """What a brush does to a layer. A new kind of layer brush is a new function of this form."""

    def __call__(self, before: Layer, dab: Dab) -> Array | None:
        """Return the dab's block of `before` with the paint on it, or None if this dab paints nothing."""


def check_painted(painted: Array, before: Layer, dab: Dab, material_count: int) -> None:
    """Raise `ValueError` if a paint function's result has the wrong shape, or a value that its layer cannot hold."""
    kind = before.kind
    shape = (*dab.rect.shape, *kind.channels)
    if painted.shape != shape:
        raise ValueError(f"The brush gave an array of shape {painted.shape}, and the dab's is {shape}.")
    channel_ranges: list[tuple[float, float]] = {
        HEIGHT: [(-MAX_HEIGHT_M, MAX_HEIGHT_M)],
        MATERIAL: [(0.0, material_count - 1.0)],
        FLAMMABILITY: [(0.0, 1.0)],
        WIND: [(-MAX_WIND_M_S, MAX_WIND_M_S), (-MAX_WIND_M_S, MAX_WIND_M_S), (0.0, 1.0)],
    }[kind]
    for channel, (low, high) in enumerate(channel_ranges):
        values = np.atleast_3d(painted)[..., channel]
        slack = _ROUNDING_SHARE * (high - low)
        if low - slack <= values.min() and values.max() <= high + slack:
            continue
        changed = values[(dab.coverage > 0) & (values != np.atleast_3d(before.read(dab.rect))[..., channel])]
        wrong = changed[~((low - slack <= changed) & (changed <= high + slack))]
        if wrong.size:
            raise ValueError(f"The brush painted the {kind.name} {wrong[0]:g}. It must be from {low:g} to {high:g}.")


class StrokeSegment(NamedTuple):
    """One straight segment of a stroke as a capsule, measured in rows and columns."""

    start: Array
    end: Array
    rim_radius: float
    core_radius: float
    strength: float
    heading: tuple[float, float] | None

    @property
    def bounds(self) -> Rect:
        """The block of samples that holds the capsule."""
        low = np.minimum(self.start, self.end) - self.rim_radius
        high = np.maximum(self.start, self.end) + self.rim_radius
        return Rect(math.floor(low[0]), math.floor(low[1]), math.ceil(high[0]) + 1, math.ceil(high[1]) + 1)

    def coverage(self, rows: Array, columns: Array) -> Array:
        """Return how strongly the segment covers fractional rows and columns, from 0 to its strength."""
        rows = (rows - self.start[0]).astype(np.float32)
        columns = (columns - self.start[1]).astype(np.float32)
        down, across = (self.end - self.start).tolist()
        along = ((rows * down + columns * across) / max(down * down + across * across, 1e-9)).clip(0, 1)
        rows, columns = rows - along * down, columns - along * across
        return self.strength * smoothstep(self.rim_radius, self.core_radius, np.sqrt(rows * rows + columns * columns))


class BrushStroke(ABC):
    """The base of all strokes: it follows a brush over an island, and hands a subclass each straight segment."""

    def __init__(self, grid: Grid, brush: Brush) -> None:
        self._grid = grid
        self._brush = brush
        self._radius = brush.radii_m(grid.spacing_m)[0] / grid.spacing_m
        self._last_position: Array | None = None
        self._trailing: Array | None = None

    def move_to(self, x: float, z: float, size: float = 1.0, strength: float = 1.0) -> None:
        """Sweep the brush to a world position. `size` and `strength` scale the brush, as a pen's pressure does."""
        start, end = self._segment_ends(x, z)
        self._last_position = end
        heading = self._update_heading(end)
        spacing_m = self._grid.spacing_m
        rim, core = (radius_m / spacing_m for radius_m in self._brush.radii_m(spacing_m, size))
        stops = np.linspace(start, end, 2 + int(math.dist(start, end) / max(_MAX_DAB_SAMPLES, self._radius)))
        for first, second in itertools.pairwise(stops):
            segment = StrokeSegment(first, second, rim, core, strength * self._brush.strength / 100, heading)
            if not segment.bounds.clipped(self._grid.rect).is_empty:
                self._paint_segment(segment)

    @abstractmethod
    def apply_to(self, island: Island) -> Island:
        """Return the island that the stroke began on, with the stroke so far applied."""

    def rect_needed(self, x: float, z: float) -> Rect:
        """Return the block of samples that moving to a position would read, with the margin that smoothing needs."""
        return StrokeSegment(*self._segment_ends(x, z), self._radius, 0, 0, None).bounds.grown(
            math.ceil(self._radius / 4) + 1
        )

    def lift(self) -> None:
        """Lift the brush, so that the next position starts a new line."""
        self._last_position = self._trailing = None

    @abstractmethod
    def _paint_segment(self, segment: StrokeSegment) -> None:
        """Apply one segment of the stroke."""

    def _segment_ends(self, x: float, z: float) -> tuple[Array, Array]:
        end = np.clip(self._grid.row_column(x, z), -20_000, 30_000)  # toward the horizon a pixel is kilometres
        start = end if self._last_position is None else self._last_position
        return start, end

    def _update_heading(self, end: Array) -> tuple[float, float] | None:
        """Return the direction from a point that trails the brush on a string, which irons out the mouse's steps."""
        south, east = (0.0, 0.0) if self._trailing is None else end - self._trailing
        length = math.hypot(east, south)
        string_length = max(self._radius / 3, 1.0)
        if self._trailing is None or length > string_length:
            self._trailing = end - np.array([south, east]) * string_length / max(length, string_length)
        return (east / length, south / length) if length > string_length / 2 else None


class LayerStroke(BrushStroke):
    """A stroke that paints a layer.

    Each sample takes the strongest coverage that the stroke gives it, laid once over what was there before. So the
    result follows the line alone, and not how fast it was drawn or how often the mouse reported.
    """

    def __init__(self, layer: Layer, brush: Brush, paint: PaintFunction, mask: IslandMask | None = None) -> None:
        super().__init__(layer.grid, brush)
        self.layer = self._before = layer
        self._paint = paint
        self._mask = mask if mask and mask.has_limits else None
        self._coverage: dict[TileKey, Array] = {}
        self._held: dict[Region, Array] = {}
        """Keeps the regions that the stroke has read in memory, so that no file is read twice."""

    def apply_to(self, island: Island) -> Island:
        """Return the island with the painted layer, or the same island if nothing has been painted."""
        return island if self.layer is self._before else island.with_layer(self.layer)

    def _paint_segment(self, segment: StrokeSegment) -> None:
        rect = segment.bounds.clipped(self._grid.rect)
        self._held |= self._before.load(rect)
        coverage = segment.coverage(*np.ogrid[rect.slices])
        if self._mask:
            coverage *= self._mask.weights(rect, soft=self.layer.kind is HEIGHT)
        painted = self._paint(self._before, Dab(rect, coverage, segment.heading, self._radius))
        if painted is not None:
            self.layer = self.layer.with_regions(self._repaint_stronger(rect, coverage, painted))

    def _repaint_stronger(self, rect: Rect, coverage: Array, painted: Array) -> Iterator[tuple[TileKey, Array]]:
        """Yield each region with the paint copied in, wherever this dab covers at least as much as the earlier ones."""
        for key, region_rect, overlap in self.layer.region_overlaps(rect):
            if key not in self._coverage:
                self._coverage[key] = np.zeros(region_rect.shape, np.float32)
            old_coverage = self._coverage[key][overlap.slices_in(region_rect)]
            new_coverage = coverage[overlap.slices_in(rect)]
            stronger = (new_coverage >= old_coverage) & (new_coverage > 0)
            if stronger.any():
                block = self.layer.read(region_rect)
                where = stronger[..., None] if block.ndim == 3 else stronger
                np.copyto(block[overlap.slices_in(region_rect)], painted[overlap.slices_in(rect)], "unsafe", where)
                np.maximum(old_coverage, new_coverage, out=old_coverage)
                yield key, block
