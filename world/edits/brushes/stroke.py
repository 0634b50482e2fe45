"""Brush strokes: how strongly a moving brush covers each sample, and how its paint reaches a target."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
from pydantic.json_schema import SkipJsonSchema

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import MIN_LINE_RADIUS_SAMPLES, Grid, Rect, TileKey
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, WIND, Layer
from pyrelago.world.core.limits import MAX_HEIGHT_M, MAX_WIND_M_S
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.core.region import Region
from pyrelago.world.edits.brushes.footprints import CapsuleLine, Footprint, ImprintLine, PenPosition, rect_around
from pyrelago.world.edits.brushes.hidden_paint import hiding_modifier
from pyrelago.world.edits.brushes.island_mask import IslandMask
from pyrelago.world.edits.brushes.tips import BrushTip
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.core.modifier import Modifier

_ROUNDING_SHARE = 1e-5
"""The share of a layer's range by which rounding may take a painted value past its end."""


class Brush(Record):
    """A brush's size, strength and tip. The falloff shapes the round tip, and an image has its own."""

    size_m: float = quantity(60.0, "Size", 1, 1000, "m", help="The brush's width  ([ and ])", decimals=0)
    strength: float = quantity(
        100.0, "Strength", 1, 100, "%", help="How fully one stroke covers  (- and =)", decimals=0
    )
    falloff: float = quantity(30.0, "Falloff", 0, 100, "%", help="The outer share that fades to nothing", decimals=0)
    tip: SkipJsonSchema[BrushTip] = BrushTip()

    def radii_m(self, spacing_m: float, scale: float = 1.0) -> tuple[float, float]:
        """Return the radii of the brush's rim and of its full-strength core, with its size multiplied by `scale`."""
        falloff = self.falloff / 100 if self.tip.is_round else 0
        core_m = max(scale * self.size_m / 2 * (1 - falloff), MIN_LINE_RADIUS_SAMPLES * spacing_m)
        return max(scale * self.size_m / 2, core_m + 1e-3) if self.tip.is_round else core_m, core_m


class Dab(NamedTuple):
    """One straight segment or one imprint of a stroke, as the block of samples that it touches and their coverage."""

    rect: Rect
    coverage: Array
    """The brush's weight at each sample, from 0 to 1."""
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


class BrushTarget:
    """What a stroke paints on: a layer of the base, or for a subclass a named layer."""

    is_base: ClassVar[bool] = True

    def __init__(self, ground: Layer) -> None:
        self.ground = ground
        """The values that paint functions see."""
        self.rasters: tuple[Layer, ...] = (ground,)
        """Where the paint is kept."""

    @property
    def layers_read(self) -> tuple[Layer, ...]:
        """All that painting reads."""
        return self.ground, *self.rasters

    def paint(self, paint: PaintFunction, dab: Dab) -> tuple[Array, ...] | None:
        """Return the dab's block of each of the `rasters` with the paint on it, or None if it paints nothing."""
        painted = paint(self.ground, dab)
        return None if painted is None else (painted,)

    def apply_to(self, island: Island, rasters: tuple[Layer, ...]) -> Island:
        """Return the island with painted versions of the `rasters`."""
        return island.with_layer(rasters[0])


def regions_under(layers: Iterable[Layer], rect: Rect) -> list[Region]:
    """Return the regions of some layers that overlap a block. None is read."""
    return [region for layer in layers for key in layer.grid.regions_in(rect) if (region := layer.regions.get(key))]


class Stroke(Protocol):
    """An edit that follows the mouse over an island."""

    def move_to(self, x: float, z: float, pressure: float = 1.0) -> None:
        """Go on to a world position."""

    def lift(self) -> None:
        """End the line."""

    def apply_to(self, island: Island) -> Island:
        """Return the island with the stroke so far."""

    def rect_needed(self, x: float, z: float) -> Rect:
        """Return the block of samples that going on to a position would read."""

    def regions_needed(self, rect: Rect) -> list[Region]:
        """Return the regions that painting in a block would read."""

    def hidden_by(self, before: Island, after: Island) -> Modifier | None:
        """Return a modifier that hides part of the stroke, given the island without it and with it."""


class BrushStroke(ABC):
    """The base of all strokes: it follows a brush over an island, and hands a subclass each footprint."""

    def __init__(self, grid: Grid, brush: Brush) -> None:
        self._grid = grid
        self._brush = brush
        self._radius = self._radii(1)[0]
        self._line: CapsuleLine | ImprintLine
        if brush.tip.is_unbroken:
            self._line = CapsuleLine(brush.tip, self._radii, brush.strength / 100)
        else:
            self._line = ImprintLine(brush.tip, self._radii, brush.strength / 100, brush.size_m / grid.spacing_m)
        self._last_position: PenPosition | None = None

    def move_to(self, x: float, z: float, pressure: float = 1.0) -> None:
        """Sweep the brush to a world position, where a pen has this pressure, from 0 to 1."""
        start, end = self._segment_ends(x, z, pressure)
        self._last_position = end
        self._paint_footprints(self._line.extend(start, end))

    def lift(self) -> None:
        """Lift the brush, so that the next position starts a new line. Every stroke must end with this."""
        self._last_position = None
        self._paint_footprints(self._line.finish())

    @abstractmethod
    def apply_to(self, island: Island) -> Island:
        """Return the island that the stroke began on, with the stroke so far applied."""

    def rect_needed(self, x: float, z: float) -> Rect:
        """Return the block of samples that moving to a position would read, with the margin that smoothing needs."""
        return rect_around(*self._segment_ends(x, z, 1), self._line.reach).grown(math.ceil(self._radius / 4) + 1)

    @abstractmethod
    def regions_needed(self, rect: Rect) -> list[Region]:
        """Return the regions that painting in a block would read."""

    def hidden_by(self, before: Island, after: Island) -> Modifier | None:
        """Return a modifier that hides part of the stroke, given the island without it and with it."""
        return None

    @abstractmethod
    def _paint_footprint(self, footprint: Footprint) -> None:
        """Apply one capsule or imprint of the stroke."""

    def _paint_footprints(self, footprints: Iterable[Footprint]) -> None:
        for footprint in footprints:
            if not footprint.bounds.clipped(self._grid.rect).is_empty:
                self._paint_footprint(footprint)

    def _radii(self, scale: float) -> tuple[float, float]:
        rim_m, core_m = self._brush.radii_m(self._grid.spacing_m, scale)
        return rim_m / self._grid.spacing_m, core_m / self._grid.spacing_m

    def _segment_ends(self, x: float, z: float, pressure: float) -> tuple[PenPosition, PenPosition]:
        # Toward the horizon a pixel is kilometres.
        row, column = np.clip(self._grid.row_column(x, z), -20_000, 30_000).tolist()
        end = PenPosition(row, column, pressure)
        return self._last_position or end, end


class LayerStroke(BrushStroke):
    """A stroke that paints a layer.

    Each sample takes the strongest coverage that the stroke gives it, laid once over what was there before. So the
    result follows the line alone, and not how fast it was drawn or how often the mouse reported.
    """

    def __init__(
        self, target: BrushTarget | Layer, brush: Brush, paint: PaintFunction, mask: IslandMask | None = None
    ) -> None:
        """A plain layer is one of the base's."""
        self.target = target if isinstance(target, BrushTarget) else BrushTarget(target)
        super().__init__(self.target.ground.grid, brush)
        self._rasters = self.target.rasters
        self._paint = paint
        self._mask = mask if mask and mask.has_limits else None
        self._coverage: dict[TileKey, Array] = {}
        self._held: dict[Region, Array] = {}
        """Keeps the regions that the stroke has read in memory, so that no file is read twice."""
        self._painted_blocks: dict[TileKey, list[Array]] = {}
        """Each raster's block, for the regions that have been painted since `rasters` was last asked for."""

    @property
    def rasters(self) -> tuple[Layer, ...]:
        """The target's rasters with the stroke so far."""
        if self._painted_blocks:
            self._rasters = tuple(
                raster.with_regions((key, blocks[index]) for key, blocks in self._painted_blocks.items())
                for index, raster in enumerate(self._rasters)
            )
            self._painted_blocks = {}
        return self._rasters

    @property
    def layer(self) -> Layer:
        """The first of the `rasters`, which on the base is the only one."""
        return self.rasters[0]

    def apply_to(self, island: Island) -> Island:
        """Return the island with the paint, or the same island if nothing has been painted."""
        return island if self.rasters == self.target.rasters else self.target.apply_to(island, self.rasters)

    def regions_needed(self, rect: Rect) -> list[Region]:
        """Return the regions that the target and the mask read in a block."""
        return regions_under((*self.target.layers_read, *(self._mask.layers_read if self._mask else ())), rect)

    def hidden_by(self, before: Island, after: Island) -> Modifier | None:
        """Return a modifier that hides part of a stroke on the base."""
        return hiding_modifier(before, after, self.target.ground.kind, self._coverage) if self.target.is_base else None

    def _paint_footprint(self, footprint: Footprint) -> None:
        rect = footprint.bounds.clipped(self._grid.rect)
        self._held |= {region: region.read() for region in self.regions_needed(rect)}
        coverage = footprint.coverage(*np.ogrid[rect.slices])
        if self._mask:
            coverage *= self._mask.weights(rect, soft=self.target.ground.kind is HEIGHT)
        painted = self.target.paint(self._paint, Dab(rect, coverage, footprint.heading, self._radius))
        if painted is not None:
            self._repaint_stronger(rect, coverage, painted)

    def _repaint_stronger(self, rect: Rect, coverage: Array, painted: tuple[Array, ...]) -> None:
        """Copy the paint in wherever this dab covers at least as much as the earlier ones."""
        for key, region_rect, overlap in self.target.ground.region_overlaps(rect):
            if key not in self._coverage:
                self._coverage[key] = np.zeros(region_rect.shape, np.float32)
            old_coverage = self._coverage[key][overlap.slices_in(region_rect)]
            new_coverage = coverage[overlap.slices_in(rect)]
            stronger = (new_coverage >= old_coverage) & (new_coverage > 0)
            if stronger.any():
                if key not in self._painted_blocks:
                    self._painted_blocks[key] = [raster.read(region_rect) for raster in self._rasters]
                for block, values in zip(self._painted_blocks[key], painted, strict=True):
                    where = stronger[..., None] if block.ndim == 3 else stronger
                    np.copyto(block[overlap.slices_in(region_rect)], values[overlap.slices_in(rect)], "unsafe", where)
                np.maximum(old_coverage, new_coverage, out=old_coverage)
