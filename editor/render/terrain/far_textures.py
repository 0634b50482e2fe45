"""Keeps the whole island on the GPU, at the spacing of its overview."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.terrain import texels
from pyrelago.editor.render.terrain.patches import PatchTree
from pyrelago.streaming.overview_cache import OverviewCache
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect, TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.model.overview import patch_layer_overview

TEXTURE_FORMATS = {"height": "r32f", "surface": "rgba8", "ground": "rgba8", "arrival": "rg32f"}
"""The four textures of the near set and of the far set, which take 20 bytes a sample."""
MIN_MISSING_HEIGHT_M = 1.0
"""A missing region is lifted to this height, so that it shows even where it was sea."""
_SURFACE_LAYERS = "flammability", "holes"
_MAX_AVERAGED_REGIONS = 16
"""When more regions than this are painted at once, their colours are taken straight from the overview."""


class FarTextures:
    """The coarse textures of the whole island, which are used wherever the near textures are not."""

    def __init__(self, pool: GpuPool, grid: Grid, patches: PatchTree) -> None:
        self._grid = grid
        self._patches = patches
        self._textures = {
            name: pool.texture("terrain", grid.overview_shape, format) for name, format in TEXTURE_FORMATS.items()
        }
        self._layers: dict[str, Layer] = {}
        self._materials: Array | None = None
        self._missing: set[TileKey] = set()
        self._height = self._arrival = np.full(grid.overview_shape, np.inf, np.float32)
        step = grid.overview_step
        rows, columns = grid.overview_shape
        self._whole = Rect(0, 0, rows, columns)
        self._cell_m = step * grid.spacing_m
        self.uniforms: dict[str, Any] = {f"u_far_{name}": texture for name, texture in self._textures.items()}
        self.uniforms["u_far_window"] = (1 / step / columns, 1 / step / rows, 0.5 / columns, 0.5 / rows)

    def update(self, cache: OverviewCache, arrival: Layer, materials: Array, missing: set[TileKey]) -> None:
        """Upload the box round whatever has changed since the last call. `materials` is a `material_table`."""
        old = self._layers
        new = {**cache.island.layers, "arrival": arrival}
        reshaped = new["height"] is not old.get("height") or missing != self._missing
        recoloured = reshaped or materials is not self._materials
        if new == old and not recoloured:
            return
        self._layers = new
        self._materials = materials
        self._missing = missing

        if reshaped:
            self._write_height(cache)
            self._write_surface(cache, self._whole)
        elif rect := self._bounding_rect(
            {key for name in _SURFACE_LAYERS for key in new[name].changed_since(old[name])}
        ):
            self._write_surface(cache, rect)

        if recoloured:
            self._write_ground(cache, materials, self._whole)
        else:
            self._write_painted(cache, materials, new["material"].changed_since(old["material"]))

        changed = arrival.changed_since(old["arrival"]) if old else set(arrival.regions)
        rect = self._bounding_rect(changed) if old else self._whole
        if rect:
            self._arrival = patch_layer_overview(self._arrival, arrival, changed)
            self._write("arrival", rect, texels.arrival_texels(self._arrival[rect.slices]))

    def _write_height(self, cache: OverviewCache) -> None:
        self._height = cache.overviews["height"].copy()
        for hole in map(self._overview_rect, self._missing):
            self._height[hole.slices] = self._height[hole.slices].clip(MIN_MISSING_HEIGHT_M)
        self._patches.widen_bounds(self._height, 0, 0, self._grid.overview_step)
        self._write("height", self._whole, self._height)

    def _write_surface(self, cache: OverviewCache, rect: Rect) -> None:
        padded = rect.grown(1).clipped(self._whole)
        flammability = cache.overviews["flammability"][padded.slices]
        holes = cache.overviews["holes"][padded.slices] if cache.island.holes.regions else None
        block = texels.surface_texels(self._height[padded.slices], flammability, self._cell_m, holes)
        self._write("surface", rect, block[rect.slices_in(padded)])

    def _write_ground(self, cache: OverviewCache, materials: Array, rect: Rect) -> None:
        self._write("ground", rect, texels.ground_texels(cache.overviews["material"][rect.slices], materials))
        for hole in map(self._overview_rect, self._missing):
            self._write("ground", hole, texels.missing_ground_texels(hole.shape, self._cell_m))

    def _write_painted(self, cache: OverviewCache, materials: Array, keys: set[TileKey]) -> None:
        """Upload the colours of regions whose material has changed.

        A region that is in memory is averaged, so that a thin stroke is a faint line and not a row of dashes.
        """
        if len(keys) > _MAX_AVERAGED_REGIONS and (box := self._bounding_rect(keys)):
            self._write_ground(cache, materials, box)
            return
        step = self._grid.overview_step
        for key in keys - self._missing:
            rect = self._grid.region_rect(key)
            region = cache.island.material.regions.get(key)
            values = region.peek() if region else None
            if values is None:
                block = texels.ground_texels(cache.overviews["material"][rect.downsampled(step).slices], materials)
            else:
                block = texels.mean_ground_texels(values, materials, -rect.top % step, -rect.left % step, step)
            self._write("ground", rect.downsampled(step), block)

    def _overview_rect(self, key: TileKey) -> Rect:
        return self._grid.region_rect(key).downsampled(self._grid.overview_step)

    def _bounding_rect(self, keys: set[TileKey]) -> Rect | None:
        """Return the rectangle of the overview that covers these regions, or None if there are none."""
        if not keys:
            return None
        rows, columns = zip(*keys, strict=True)
        first = self._grid.region_rect((min(rows), min(columns)))
        last = self._grid.region_rect((max(rows), max(columns)))
        return Rect(first.top, first.left, last.bottom, last.right).downsampled(self._grid.overview_step)

    def _write(self, name: str, rect: Rect, block: Array) -> None:
        if not rect.is_empty:
            self._textures[name].write(block, rect.top, rect.left)
