"""`Lake`: still water inside a closed line, above the sea."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import Literal, Self

import numpy as np
from pydantic import Field
from typing_extensions import override

from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Name, quantity
from pyrelago.world.modifiers.core.effects import Effects, PlantsEffect
from pyrelago.world.modifiers.core.modifier import Motion
from pyrelago.world.modifiers.core.operator import GroundBelow, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.segments import HideAlong, segments_by_chunk
from pyrelago.world.modifiers.core.spline import SplineModifier
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.modifiers.water.basin import FREEBOARD_M, Basin
from pyrelago.world.modifiers.water.kernels import outline_contains
from pyrelago.world.modifiers.water.profile import eased_peaks
from pyrelago.world.terrain.surface import SEA_LEVEL_M, interpolate_heights
from pyrelago.world.vegetation.plants import CHUNK_M

_MIN_LEVEL_M = SEA_LEVEL_M + 0.2
_MAX_LEVEL_M = 9000.0
_LOW_SHORE_PERCENT = 20
"""A lake that takes its level from the ground needs a rim along this share of its shore, and cuts into the rest."""
_SHELF_RUN = 5.0
"""How far from the shore a lake gets one metre deeper."""
_MAX_RAISE_M = 100.0


class Lake(SplineModifier):
    """A lake, whose shore is a closed line through its points. It digs its basin, and has a rim on low ground."""

    noun = "lake"
    material_fields = ("material",)
    is_closed = True

    kind: Literal["lake"] = "lake"
    material: Name | None = Field("sand", description="Of its bed; with none, the ground keeps its own")
    level_m: float = quantity(0.0, "Level", 0, _MAX_LEVEL_M, "m", help="0 takes it from the ground", decimals=1)
    raise_m: float = quantity(0.0, "Raise", -_MAX_RAISE_M, _MAX_RAISE_M, "m", help="Added to its level", decimals=1)
    depth_m: float = quantity(5.0, "Depth", 0.2, 100, "m", help="Of the water; a hollow stays deeper", decimals=1)
    bank_m: float = quantity(12.0, "Shore", 0, 100, "m", help="Over which it meets level ground", decimals=1)
    wet_m: float = quantity(8.0, "Wet margin", 0, 100, "m", help="Over which flammability comes back", decimals=1)

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        if len(set(self.points)) < 3:
            return None
        material = inputs.assets.materials.index(self.material) if self.material else None
        return _LakeOperator(self, material, inputs.tiling)

    @override
    def moved(self, motion: Motion) -> Self:
        raise_m = min(max(round(self.raise_m + motion.up_m, 9), -_MAX_RAISE_M), _MAX_RAISE_M)
        return super().moved(motion).replace(raise_m=raise_m)


@dataclass(frozen=True, eq=False)
class _LakeOperator(TerrainOperator):
    is_natural = False

    lake: Lake
    material: int | None
    tiling: Tiling

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        lake = self.lake
        outline = read_only(lake.centre_line)
        columns, rows = (outline / self.tiling.grid.spacing_m).T
        ground = interpolate_heights(below.height, rows, columns) - FREEBOARD_M
        level_m = max(
            (lake.level_m or round(np.percentile(ground, _LOW_SHORE_PERCENT), 1)) + lake.raise_m, _MIN_LEVEL_M
        )
        east, south = (outline - outline[0]).T
        area_m2 = abs(east[:-1] @ south[1:] - east[1:] @ south[:-1]) / 2
        shelf_m = max(min(_SHELF_RUN * lake.depth_m, 1.5 * area_m2 / lake.length_m), self.tiling.grid.spacing_m)
        basin = Basin(self.tiling, 0.0, shelf_m, lake.depth_m, lake.bank_m, lake.wet_m, self.material)
        banks_m = basin.bank_widths_m(eased_peaks(abs(ground - level_m)))
        line = np.column_stack([outline, np.full(len(outline), level_m), banks_m])
        return Effects(basin.effects(below, line, progress, is_lake=True), self._hiding(outline, basin.clear_m))

    def _hiding(self, outline: Array, clear_m: float) -> dict[TileKey, PlantsEffect]:
        shores = segments_by_chunk(outline, clear_m)
        left, top = (outline.min(0) // CHUNK_M).clip(0).astype(int).tolist()
        right, bottom = (outline.max(0) // CHUNK_M).astype(int).tolist()
        keys = list(product(range(top, bottom + 1), range(left, right + 1)))
        south_m, east_m = map(read_only, (np.array(keys).T + 0.5) * CHUNK_M)
        is_inside = outline_contains(outline, east_m, south_m)
        effects: dict[TileKey, PlantsEffect] = {
            key: _HIDE_ALL for key, inside in zip(keys, is_inside, strict=True) if inside
        }
        return effects | {key: _HideInside(part, clear_m, outline=outline) for key, part in shores.items()}


@dataclass(frozen=True, eq=False)
class _HideAll(PlantsEffect):
    @override
    def hides(self, x: Array, z: Array) -> Array:
        return np.ones(len(x), np.bool_)


_HIDE_ALL = _HideAll()


@dataclass(frozen=True, eq=False)
class _HideInside(PlantsEffect):
    """Hides the plants inside a closed line, and those within reach of some of its segments."""

    segments: Array
    reach_m: float
    outline: Array

    @override
    def hides(self, x: Array, z: Array) -> Array:
        is_inside = outline_contains(self.outline, read_only(x.astype(float)), read_only(z.astype(float)))
        return np.asarray(is_inside | HideAlong(self.segments, self.reach_m).hides(x, z))
