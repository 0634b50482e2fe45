"""`Erosion`: gullies, fans and scree over an area, cut into whatever ground lies below it in the list."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np
from typing_extensions import override

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import HEIGHT, LayerKind
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.io.array_cache import ArrayCache
from pyrelago.world.modifiers.core.area import AreaModifier
from pyrelago.world.modifiers.core.effects import Effects, LayerEffect
from pyrelago.world.modifiers.core.ground import FLOW, SEDIMENT
from pyrelago.world.modifiers.core.operator import GroundBelow, OperatorInputs, TerrainOperator
from pyrelago.world.modifiers.core.tiles import Tiling
from pyrelago.world.terrain.erosion.coarse_grid import CoarseGrid, strips_of
from pyrelago.world.terrain.erosion.pyramid import total
from pyrelago.world.terrain.erosion.settings import ErosionSettings
from pyrelago.world.terrain.erosion.simulation import METHOD_VERSION, erode_heights, keep_coast

MAX_WORKING_CELLS = 2100**2
"""An area that covers more samples than this is eroded on a grid two or four times as coarse."""
_MASK_LEVELS = 255
_SHARES = "shares"
_cache = ArrayCache("erosion", METHOD_VERSION, max_bytes=512 * 2**20)


class Erosion(ErosionSettings, AreaModifier):
    """Hydraulic and thermal erosion over a rectangle. It keeps the ground's volume and its coast."""

    noun = "erosion"

    kind: Literal["erosion"] = "erosion"

    @override
    def operator(self, inputs: OperatorInputs) -> TerrainOperator | None:
        if not (self.hydraulic or self.thermal) or self.rect(inputs.tiling).is_empty:
            return None
        return _ErosionOperator(self.model_dump_json(exclude={"id", "name"}), inputs.tiling, erosion=self)

    def working_grid(self, tiling: Tiling) -> CoarseGrid:
        """Return the grid on which it is worked out."""
        rows, columns = self.rect(tiling).shape
        level = 0
        while rows * columns > MAX_WORKING_CELLS * 4**level:
            level += 1
        return CoarseGrid(level)


@dataclass(frozen=True, eq=False)
class _ErosionOperator(TerrainOperator):
    is_slow = True

    recipe: str
    """All the fields that shape the ground. It is compared in place of `erosion`, so that a new name costs nothing."""
    tiling: Tiling
    erosion: Erosion = field(kw_only=True)

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        height_m = self._grid.means(below.height.read, self._cells, progress)
        name = self._cache_name(height_m)
        arrays = _cache.load(name)
        if arrays is None:
            arrays = self._eroded(height_m, progress)
            arrays[_SHARES] = self._balancing_shares(arrays[HEIGHT.name], below, progress)
            _cache.store(name, arrays)
        return self._as_effects(arrays)

    @override
    def cached_effects(self, below: GroundBelow) -> Effects | None:
        if self._grid.level:  # merely reading so much ground is slow
            return None
        arrays = _cache.load(self._cache_name(self._grid.means(below.height.read, self._cells, no_progress)))
        return None if arrays is None else self._as_effects(arrays)

    @property
    def _grid(self) -> CoarseGrid:
        return self.erosion.working_grid(self.tiling)

    @property
    def _cells(self) -> Rect:
        return self._grid.cells_over(self.erosion.rect(self.tiling))

    def _cache_name(self, height_m: Array) -> str:
        digest = hashlib.sha256(f"{self.recipe}{self.tiling.grid.spacing_m}{self._cells}{self._grid}".encode())
        digest.update(height_m.tobytes())
        return digest.hexdigest()[:32]

    def _eroded(self, height_m: Array, progress: Progress) -> dict[str, Array]:
        """Return the change in height, and the masks as bytes, by the names of their layers."""
        erosion = self.erosion
        spacing_m = self.tiling.grid.spacing_m
        cells = self._cells
        fade = self._grid.means(
            lambda rect: erosion.weights(*erosion.own_coordinates(rect, spacing_m)), cells, progress
        )
        eroded = erode_heights(
            height_m, spacing_m * self._grid.step, erosion, fade, corner=(cells.top, cells.left), progress=progress
        )
        masks = {FLOW.name: eroded.flow, SEDIMENT.name: eroded.sediment}
        as_bytes = {name: np.rint(mask * _MASK_LEVELS).astype(np.uint8) for name, mask in masks.items()}
        return {HEIGHT.name: eroded.change_m, **as_bytes}

    def _balancing_shares(self, change_m: Array, below: GroundBelow, progress: Progress) -> Array:
        """Return how much of the cuts and of the fills to keep, so that the samples' volume stays the same.

        A coarse grid keeps its own volume, but the coast runs through its cells and stops a part of their change.
        """
        grid = self._grid
        if not grid.level:
            return np.ones(2, np.float32)
        cells = self._cells
        cut = fill = 0.0
        for strip in track_progress(strips_of(grid.samples_under(cells).clipped(below.grid.rect)), "Eroding", progress):
            kept_m = keep_coast(below.height.read(strip), grid.interpolated(change_m, cells, strip))
            cut -= total(kept_m.clip(None, 0))
            fill += total(kept_m.clip(0))
        return np.array([min(cut, fill) / (volume or 1) for volume in (cut, fill)], np.float32)

    def _as_effects(self, arrays: dict[str, Array]) -> Effects:
        cut_share, fill_share = arrays[_SHARES].tolist()
        makers: dict[LayerKind, Callable[..., LayerEffect]] = {
            HEIGHT: partial(_HeightChange, cut_share=cut_share, fill_share=fill_share),
            FLOW: _MaskRise,
            SEDIMENT: _MaskRise,
        }
        return Effects({kind: self._by_tile(effect, arrays[kind.name]) for kind, effect in makers.items()}, {})

    def _by_tile(self, effect: Callable[..., LayerEffect], values: Array) -> dict[TileKey, LayerEffect]:
        grid = self._grid
        cells = self._cells
        samples = grid.samples_under(cells)
        effects: dict[TileKey, LayerEffect] = {}
        for key in self.tiling.keys_in(samples):
            block = self.tiling.rect(key).clipped(samples)
            near = grid.cells_felt_in(block).clipped(cells)
            if (part := values[near.slices_in(cells)]).any():
                effects[key] = effect(block, grid, near, part.copy())  # a view would keep the whole array alive
        return effects


@dataclass(frozen=True, eq=False)
class _WorkingGridEffect(LayerEffect):
    """The values of the cells near a block of a tile, which are brought to the samples only when they are applied."""

    block: Rect
    grid: CoarseGrid
    cells: Rect
    values: Array

    def at_samples(self) -> Array:
        return self.grid.interpolated(self.values, self.cells, self.block)


@dataclass(frozen=True, eq=False)
class _HeightChange(_WorkingGridEffect):
    """Adds a difference, so that an old effect still looks right on ground that is being edited under it."""

    cut_share: float
    fill_share: float

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        heights_m = values[self.block.slices_in(rect)]
        change_m = keep_coast(heights_m, self.at_samples())
        change_m *= np.where(change_m < 0, np.float32(self.cut_share), np.float32(self.fill_share))
        np.clip(heights_m + change_m, -MAX_HEIGHT_M, MAX_HEIGHT_M, out=heights_m)


class _MaskRise(_WorkingGridEffect):
    """Raises a mask, which keeps what other erosion has put there."""

    @override
    def apply(self, values: Array, rect: Rect) -> None:
        mask = values[self.block.slices_in(rect)]
        np.maximum(mask, self.at_samples() / np.float32(_MASK_LEVELS), out=mask)
