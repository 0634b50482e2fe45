"""Named layers: modifiers whose content is painted with brushes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from typing_extensions import override

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, Layer, LayerKind
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import quantity
from pyrelago.world.core.region import Region
from pyrelago.world.modifiers.core.effects import NO_EFFECTS, Effects, LayerEffect, PlantsEffect, blend
from pyrelago.world.modifiers.core.ground import HOLES, WATER, blank_layer
from pyrelago.world.modifiers.core.modifier import Modifier
from pyrelago.world.modifiers.core.operator import GroundBelow, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.recent import read_and_hold
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.vegetation.plants import chunks_near

SCULPTED = LayerKind("sculpted", np.dtype("<f8"), default=0.0)
"""How far a sculpt layer moves the ground. In double precision, it can take any height exactly to any other."""
PAINTED_MATERIAL = LayerKind("painted-material", MATERIAL.dtype, default=0)
MATERIAL_COVER = LayerKind("material-cover", np.dtype("<f4"), default=0.0)
"""How fully a paint layer's material covers the ground, from 0 to 1."""
PAINTED_FLAMMABILITY = LayerKind("painted-flammability", FLAMMABILITY.dtype, default=0.0)
FLAMMABILITY_COVER = LayerKind("flammability-cover", np.dtype("<f4"), default=0.0)
"""How fully a paint layer's flammability replaces the ground's, from 0 to 1."""
CUT = LayerKind("cut", HOLES.dtype, default=0)
"""Where a hole layer takes the ground away."""
_CLUMP_SAMPLES = 4.0
"""The width of the clumps in which a material thins out."""


def clump_thresholds(rect: Rect) -> Array:
    """Return the cover, between 0 and 1, that a material must exceed to show on each sample of a block."""
    return np.asarray(0.5 + 0.499 * np.tanh(2.6 * noise_over_rect(rect, _CLUMP_SAMPLES, seed=1, octaves=1)))


class SculptLayer(Modifier):
    """Sculpting that is kept apart from the base, as how far it moves the ground."""

    noun = "sculpt layer"
    raster_kinds = (SCULPTED,)

    kind: Literal["sculpt"] = "sculpt"
    strength: float = quantity(100.0, "Strength", -200, 200, "%", help="How much of it is applied", decimals=0)

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        raster = inputs.rasters.get(self.id, {}).get(SCULPTED.name)
        return _SculptOperator(raster, self.strength / 100, inputs.tiling) if raster else None


class PaintLayer(Modifier):
    """Materials and flammability that are kept apart from the base, each with how fully it covers the ground."""

    noun = "paint layer"
    raster_kinds = (PAINTED_MATERIAL, MATERIAL_COVER, PAINTED_FLAMMABILITY, FLAMMABILITY_COVER)

    kind: Literal["paint"] = "paint"
    strength: float = quantity(100.0, "Strength", 0, 100, "%", help="How fully it covers the ground", decimals=0)

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        if not (own := inputs.rasters.get(self.id)):
            return None
        rasters = tuple(own.get(kind.name) or blank_layer(kind, inputs.tiling.grid) for kind in self.raster_kinds)
        return _PaintOperator(rasters, self.strength / 100, inputs.tiling)


class HoleLayer(Modifier):
    """Holes in the ground, for caves and cellars. They are not drawn, walked on or burnt, and hide their plants."""

    noun = "hole layer"
    raster_kinds = (CUT,)

    kind: Literal["holes"] = "holes"

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        raster = inputs.rasters.get(self.id, {}).get(CUT.name)
        return _HoleOperator(raster, inputs.tiling) if raster else None


@dataclass(frozen=True, eq=False)
class _SculptOperator(TerrainOperator):
    raster: Layer
    share: float
    tiling: Tiling

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        return self._patched(NO_EFFECTS.layers, set(self.raster.regions))

    @override
    def revised_effects(self, below: GroundBelow, old: Self, old_effects: Effects, progress: Progress) -> Effects:
        if old.share != self.share:
            return self.effects(below, progress)
        return self._patched(old_effects.layers, self.raster.changed_since(old.raster))

    def _patched(self, old: Mapping[LayerKind, Mapping[TileKey, LayerEffect]], changed: set[TileKey]) -> Effects:
        effects = dict(old.get(HEIGHT, {}))
        for key in changed:
            tiles = self.tiling.keys_of_region(key)
            if region := self.raster.regions.get(key):
                effects |= dict.fromkeys(tiles, _Raise(region, self.tiling.grid.region_rect(key), self.share))
            else:
                for tile in tiles:
                    del effects[tile]
        return Effects({HEIGHT: effects}, {})


@dataclass(frozen=True, eq=False)
class _Raise(LayerEffect):
    region: Region
    region_rect: Rect
    share: float

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        moved = values + self.share * read_and_hold(self.region)[rect.slices_in(self.region_rect)]
        values[...] = moved.clip(-MAX_HEIGHT_M, MAX_HEIGHT_M)


@dataclass(frozen=True, eq=False)
class _PaintOperator(TerrainOperator):
    rasters: tuple[Layer, ...]
    """In the order of `PaintLayer.raster_kinds`."""
    share: float
    tiling: Tiling

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        material, material_cover, flammability, flammability_cover = self.rasters
        effects: dict[LayerKind, dict[TileKey, LayerEffect]] = {MATERIAL: {}, FLAMMABILITY: {}}
        for key, cover in material_cover.regions.items():
            rect = self.tiling.grid.region_rect(key)
            dither = _CoverMaterial(material.regions.get(key), cover, rect, self.share)
            effects[MATERIAL] |= dict.fromkeys(self.tiling.keys_of_region(key), dither)
        for key, cover in flammability_cover.regions.items():
            rect = self.tiling.grid.region_rect(key)
            mix = _CoverFlammability(flammability.regions.get(key), cover, rect, self.share, _unburnable(below, rect))
            effects[FLAMMABILITY] |= dict.fromkeys(self.tiling.keys_of_region(key), mix)
        return Effects(effects, {})


def _unburnable(below: GroundBelow, rect: Rect) -> Array | None:
    """Return which samples of a block are in a hole or under a river or a lake, or None if none is."""
    found = below.layer(HOLES).read(rect)
    if (water_m := below.layer(WATER).read(rect)).any():
        found |= (water_m != WATER.default) & (water_m > below.height.read(rect))
    return found if found.any() else None


@dataclass(frozen=True, eq=False)
class _Cover(LayerEffect):
    """One region of a paint layer's values and of their cover. With no region, the values are 0."""

    painted: Region | None
    cover: Region
    region_rect: Rect
    share: float

    def _read(self, rect: Rect) -> tuple[Array, Array]:
        where = rect.slices_in(self.region_rect)
        painted = read_and_hold(self.painted)[where] if self.painted else np.zeros(rect.shape, np.uint8)
        return painted, self.share * read_and_hold(self.cover)[where]


@dataclass(frozen=True, eq=False)
class _CoverMaterial(_Cover):
    @override
    def apply(self, values: Array, rect: Rect) -> None:
        painted, cover = self._read(rect)
        if cover.any():
            np.copyto(values, painted, where=cover > clump_thresholds(rect))


@dataclass(frozen=True, eq=False)
class _CoverFlammability(_Cover):
    unburnable: Array | None

    @override
    def same_as(self, other: object) -> bool:
        is_alike = isinstance(other, _CoverFlammability) and (self.unburnable is None) == (other.unburnable is None)
        return is_alike and super().same_as(other)

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        painted, cover = self._read(rect)
        if self.unburnable is not None:
            cover[self.unburnable[rect.slices_in(self.region_rect)]] = 0
        values[...] = blend(values, cover, painted).clip(0, 1)


@dataclass(frozen=True, eq=False)
class _HoleOperator(TerrainOperator):
    is_natural = False

    raster: Layer
    tiling: Tiling

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        grid = self.tiling.grid
        effects: dict[LayerKind, dict[TileKey, LayerEffect]] = {HOLES: {}, FLAMMABILITY: {}}
        by_chunk: dict[TileKey, dict[TileKey, Region]] = defaultdict(dict)
        for key, region in self.raster.regions.items():
            rect = grid.region_rect(key)
            tiles = self.tiling.keys_of_region(key)
            effects[HOLES] |= dict.fromkeys(tiles, _SetInHoles(region, rect, 1))
            effects[FLAMMABILITY] |= dict.fromkeys(tiles, _SetInHoles(region, rect, 0))
            for chunk in chunks_near((np.reshape(rect, (2, 2))[:, ::-1] - 0.5) * grid.spacing_m, 0):
                by_chunk[chunk][key] = region
        return Effects(effects, {chunk: _HideInHoles(regions, grid) for chunk, regions in by_chunk.items()})


@dataclass(frozen=True, eq=False)
class _SetInHoles(LayerEffect):
    region: Region
    region_rect: Rect
    value: int

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        values[read_and_hold(self.region)[rect.slices_in(self.region_rect)]] = self.value


@dataclass(frozen=True, eq=False)
class _HideInHoles(PlantsEffect):
    regions: Mapping[TileKey, Region]
    grid: Grid

    @override
    def hides(self, x: Array, z: Array) -> Array:
        rows, columns = ((metres / self.grid.spacing_m + 0.5).astype(np.intp) for metres in (z, x))
        try:
            return Layer(CUT, self.grid, self.regions).at(rows, columns)
        except InputError:  # the result's holes are as damaged as this file, and that is where it is reported
            return np.zeros(len(x), np.bool_)
