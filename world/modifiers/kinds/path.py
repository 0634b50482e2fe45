"""`Pathway`: a road, a trail or a firebreak."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field
from typing_extensions import override

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import MIN_LINE_RADIUS_SAMPLES, Rect, TileKey
from pyrelago.world.core.layer import HEIGHT, MATERIAL
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import Name, optional, quantity
from pyrelago.world.modifiers.core.effects import Effects, LayerEffect, PlantsEffect
from pyrelago.world.modifiers.core.ground import WATER
from pyrelago.world.modifiers.core.operator import GroundBelow, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.segments import HideAlong, near_samples, segments_by_chunk, segments_by_tile
from pyrelago.world.modifiers.core.spline import SplineModifier
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.modifiers.water.fords import KeepWater, forded_heights
from pyrelago.world.terrain.surface import interpolate_heights
from pyrelago.world.vegetation.plants import CHUNK_M, CLEARANCE_M


class Pathway(SplineModifier):
    """A road or trail: a smooth line through its points, which paints, levels and clears the ground along it."""

    noun = "path"
    material_fields = ("material",)

    kind: Literal["path"] = "path"
    material: Name | None = Field("dirt", description="What it paints; with none, the ground keeps its own")
    width_m: float = quantity(6.0, "Width", 0.5, 100, "m", help="Of what is painted, levelled and cleared", decimals=1)
    level: float = quantity(100.0, "Level", 0, 100, "%", help="How fully the ground is levelled to it", decimals=0)
    bank_m: float = quantity(6.0, "Banks", 0, 50, "m", help="Over which it meets the ground beside it", decimals=1)
    ease_m: float = quantity(40.0, "Ease", 0, 500, "m", help="Bumps shorter than this are smoothed away", decimals=0)
    clears: bool = Field(True, title="Clears plants", description="Whether it hides the plants on it")
    spared: tuple[tuple[float, float], ...] = optional((), "The positions of plants that were put on it on purpose")

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        if len(self.points) == 1:
            return None
        material = inputs.assets.materials.index(self.material) if self.material else None
        return (_PathOperator if self.clears else _OvergrownPathOperator)(self, material, inputs.tiling)

    def hiding_effects(self) -> dict[TileKey, PlantsEffect]:
        """Return the effects that hide the plants on it, by chunk."""
        if not self.clears or len(self.points) == 1:
            return {}
        spared: dict[TileKey, list[tuple[float, float]]] = {}
        for x, z in self.spared:
            spared.setdefault((int(z // CHUNK_M), int(x // CHUNK_M)), []).append((x, z))
        reach_m = self.width_m / 2 + CLEARANCE_M
        chunks = segments_by_chunk(self.centre_line, reach_m)
        return {key: HideAlong(segments, reach_m, tuple(spared.get(key, ()))) for key, segments in chunks.items()}


@dataclass(frozen=True, eq=False)
class _PathOperator(TerrainOperator):
    is_natural = False

    path: Pathway
    material: int | None
    tiling: Tiling

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        return Effects({HEIGHT: self._levelling(below), MATERIAL: self._painting}, self._hiding)

    @property
    def _half_width_m(self) -> float:
        return max(self.path.width_m / 2, MIN_LINE_RADIUS_SAMPLES * self.tiling.grid.spacing_m)

    def _levelling(self, below: GroundBelow) -> dict[TileKey, LayerEffect]:
        path = self.path
        if not path.level:
            return {}
        spacing_m = self.tiling.grid.spacing_m
        flat_m = self._half_width_m + spacing_m / 2
        line = np.column_stack([path.centre_line, _eased_heights(below, path)])
        tiles = segments_by_tile(line, flat_m + path.bank_m, self.tiling)
        water = below.layer(WATER)
        if wet_tiles := water.modified(tiles):
            line[:, 2] = forded_heights(below, line)
            tiles = segments_by_tile(line, flat_m + path.bank_m, self.tiling)
        effects: dict[TileKey, LayerEffect] = {
            key: _Level(part, spacing_m, flat_m, path.bank_m, path.level / 100) for key, part in tiles.items()
        }
        return effects | {key: KeepWater(effects[key], water.read(self.tiling.rect(key))) for key in wet_tiles}

    @cached_property
    def _painting(self) -> dict[TileKey, LayerEffect]:
        if self.material is None:
            return {}
        spacing_m = self.tiling.grid.spacing_m
        tiles = segments_by_tile(self.path.centre_line, self._half_width_m, self.tiling)
        return {key: _Paint(part, spacing_m, self._half_width_m, self.material) for key, part in tiles.items()}

    @cached_property
    def _hiding(self) -> dict[TileKey, PlantsEffect]:
        return self.path.hiding_effects()


class _OvergrownPathOperator(_PathOperator):
    """A path that hides no plants. Those that are sown on it show, so their limits must read its paint and slopes."""

    is_natural = True


@dataclass(frozen=True, eq=False)
class _Level(LayerEffect):
    """Levels the ground across some segments, whose one value is the path's height."""

    segments: Array
    spacing_m: float
    flat_m: float
    bank_m: float
    share: float

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        near = near_samples(self.segments, rect, self.spacing_m, self.flat_m + self.bank_m)
        weights = self.share * smoothstep(self.flat_m + self.bank_m + 1e-6, self.flat_m, near.distances_m)
        old = values[near.where]
        values[near.where] = old + weights * (near.values[0] - old)


@dataclass(frozen=True, eq=False)
class _Paint(LayerEffect):
    segments: Array
    spacing_m: float
    reach_m: float
    material: int

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        values[near_samples(self.segments, rect, self.spacing_m, self.reach_m).where] = self.material


def _eased_heights(below: GroundBelow, path: Pathway) -> Array:
    """Return the smoothed heights along a path. Mirroring at each end keeps slopes, and the ends on the ground."""
    columns, rows = (path.centre_line / below.grid.spacing_m).T
    ground = interpolate_heights(below.height, rows, columns)
    radius = min(round(path.ease_m / max(path.length_m, 1) * (len(ground) - 1)), len(ground) - 1)
    weights = np.hanning(2 * radius + 3)[1:-1]
    return np.convolve(np.pad(ground, radius, "reflect", reflect_type="odd"), weights / weights.sum(), "valid")
