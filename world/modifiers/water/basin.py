"""`Basin`: the bed, shore and banks that hold a river's or a lake's water, and the effects that make them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, LayerKind
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.modifiers.core.effects import LayerEffect, RasterEffect, put
from pyrelago.world.modifiers.core.ground import WATER
from pyrelago.world.modifiers.core.operator import GroundBelow
from pyrelago.world.modifiers.core.segments import segments_by_tile
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.modifiers.water.kernels import CrossSection, furthest_touching, outline_contains, shape_tile

LAKE_LEVEL = LayerKind("lake-level", np.dtype("<f4"), default=0.0)
"""Scratch: the water layer where that is a lake's, which a river cannot lower."""
FREEBOARD_M = 0.6
"""How far the shore rises above the water."""
SHORE_SAMPLES = 1.5
"""How far past the water's edge its level is given. That takes in every neighbour of a sample that is under water."""
_BANK_RUN = 2.0
"""How much wider a bank is for each metre that it climbs or falls."""
_MAX_BANK_M = 600.0
_CLEAR_M = 3.0
_NO_SEGMENTS = read_only(np.zeros((0, 2, 4)))
_NO_OUTLINE = read_only(np.zeros((0, 2)))


class Basin(NamedTuple):
    """The shape of the ground round some water."""

    tiling: Tiling
    half_width_m: float
    """From its line to the water's edge. It is 0 for a lake, whose line is its edge."""
    shelf_m: float
    """From the water's edge to its full depth."""
    depth_m: float
    bank_m: float
    wet_m: float
    material: int | None

    @property
    def shore_m(self) -> float:
        """The width of the strip beside the water that is always above it."""
        return SHORE_SAMPLES * self.tiling.grid.spacing_m

    @property
    def clear_m(self) -> float:
        """How far from the water's edge plants are hidden."""
        return max(_CLEAR_M, 0.75 * self.tiling.grid.spacing_m)

    def bank_widths_m(self, climbs_m: Array) -> Array:
        """Return the widths of banks that must climb or fall by some heights to meet the ground."""
        return np.minimum(max(self.bank_m, self.tiling.grid.spacing_m) + _BANK_RUN * climbs_m, _MAX_BANK_M)

    def effects(
        self, below: GroundBelow, line: Array, progress: Progress, *, is_lake: bool = False
    ) -> dict[LayerKind, Mapping[TileKey, LayerEffect]]:
        """Return the effects on the layers. A row of `line` is east, south, the water's level and the bank's width.

        A lake's line is closed, and has one level.
        """
        spacing_m = self.tiling.grid.spacing_m
        line = np.vstack([line[:-1:2], line[-1:]])  # half the points are enough, and take half the time
        shore_slope = min(self.depth_m / self.shelf_m, FREEBOARD_M / self.shore_m)
        least_reach_m = max(self.half_width_m + self.wet_m, self.shelf_m)
        sizes = self.half_width_m, self.shelf_m, self.depth_m, self.shore_m, shore_slope, FREEBOARD_M, self.wet_m
        section = CrossSection(*map(float, (*sizes, least_reach_m, spacing_m)))
        banks_m = np.maximum(line[:-1, 3:], line[1:, 3:])
        tiles = segments_by_tile(
            line, np.maximum(self.half_width_m + self.shore_m + banks_m, least_reach_m), self.tiling
        )
        corners = read_only(line[:, :2]) if is_lake else _NO_OUTLINE
        layers: dict[LayerKind, dict[TileKey, LayerEffect]] = {
            kind: {} for kind in (HEIGHT, WATER, FLAMMABILITY, MATERIAL, LAKE_LEVEL)
        }

        def add(kind: LayerKind, key: TileKey, where: Array, values: Array) -> None:
            if effect := _cropped_effect(kind, self.tiling.rect(key), where, values):
                layers[kind][key] = effect

        for key in track_progress(sorted({*tiles, *self._tiles_inside(corners)}), "Digging", progress):
            rect = self.tiling.rect(key)
            old_height, old_water, lakes = (below.layer(kind).read(rect) for kind in (HEIGHT, WATER, LAKE_LEVEL))
            height, water, dryness, past_edge_m = shape_tile(
                tiles.get(key, _NO_SEGMENTS), corners, line[0, 2], section, *rect[:2], old_height, old_water, lakes
            )
            add(HEIGHT, key, height != old_height, height)
            add(WATER, key, water != old_water, water)
            add(FLAMMABILITY, key, dryness < 1, dryness)
            if self.material is not None:
                add(MATERIAL, key, past_edge_m < spacing_m / 2, np.full(rect.shape, self.material, MATERIAL.dtype))
            if is_lake:
                add(LAKE_LEVEL, key, past_edge_m <= self.shore_m, water)
        return dict(layers)

    def _tiles_inside(self, outline: Array) -> Iterable[TileKey]:
        """Return the tiles whose first sample is inside an outline."""
        keys = self.tiling.keys_in(self.tiling.rect_around(*outline.min(0), *outline.max(0))) if len(outline) else []
        if not keys:
            return ()
        south_m, east_m = np.array([self.tiling.rect(key)[:2] for key in keys], float).T * self.tiling.grid.spacing_m
        return compress(keys, outline_contains(outline, read_only(east_m), read_only(south_m)))


def _cropped_effect(kind: LayerKind, rect: Rect, where: Array, values: Array) -> LayerEffect | None:
    """Return the effect of some values on the chosen samples of a tile, which keeps only the box round those."""
    rows = np.flatnonzero(where.any(1))
    if not len(rows):
        return None
    columns = np.flatnonzero(where.any(0))
    box = Rect(int(rows[0]), int(columns[0]), int(rows[-1]) + 1, int(columns[-1]) + 1)
    block = box.moved(rect.top, rect.left)
    if kind is FLAMMABILITY:
        return RasterEffect(np.multiply, block, (values[box.slices].copy(),))
    return RasterEffect(put, block, (where[box.slices].copy(), values[box.slices].copy()))


def warm_up() -> None:
    """Compile the kernels."""
    line = read_only(np.zeros((2, 2)))
    furthest_touching(line, np.zeros(2), 1.0)
    outline_contains(line, line[0], line[0])
    blank = HEIGHT.blank((1, 1))
    shape_tile(_NO_SEGMENTS, _NO_OUTLINE, 0.0, CrossSection(*[1.0] * len(CrossSection._fields)), 0, 0, *[blank] * 3)
