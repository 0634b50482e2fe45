"""The whole island on the GPU, at its overview's spacing."""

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
"""The textures of a tier: 20 bytes a sample."""
_MAX_AVERAGED_REGIONS = 16
MIN_MISSING_HEIGHT_M = 1.0
"""A missing region is lifted to this, so that it shows even where it was sea."""


class FarTextures:
    def __init__(self, pool: GpuPool, grid: Grid, patches: PatchTree) -> None:
        self._grid = grid
        self._patches = patches
        self._textures = {
            name: pool.texture("terrain", grid.overview_shape, kind) for name, kind in TEXTURE_FORMATS.items()
        }
        self._layers: dict[str, Layer] = {}
        self._looks: Array | None = None
        self._missing: set[TileKey] = set()
        self._height = self._arrival = np.full(grid.overview_shape, np.inf, np.float32)
        step = grid.overview_step
        (rows, columns) = grid.overview_shape
        self.uniforms: dict[str, Any] = {f"u_far_{name}": texture for name, texture in self._textures.items()}
        self.uniforms["u_far_window"] = (1 / step / columns, 1 / step / rows, 0.5 / columns, 0.5 / rows)

    def update(self, survey: OverviewCache, arrival: Layer, looks: Array, missing: set[TileKey]) -> None:
        """Upload the box round whatever has changed."""
        grid = self._grid
        overviews = survey.overviews
        old = self._layers
        new = self._layers = {**survey.island.layers, "arrival": arrival}
        if new == old and looks is self._looks and missing == self._missing:
            return
        cell_m = grid.overview_step * grid.spacing_m
        whole = Rect(0, 0, *grid.overview_shape)
        reshaped = new["height"] is not old.get("height") or missing != self._missing
        holes = [grid.region_rect(key).downsampled(grid.overview_step) for key in missing]
        if reshaped:
            self._height = overviews["height"].copy()
            for hole in holes:
                self._height[hole.slices] = self._height[hole.slices].clip(MIN_MISSING_HEIGHT_M)
            self._patches.widen_bounds(self._height, 0, 0, grid.overview_step)
            self._write("height", whole, self._height)

        if rect := whole if reshaped else self._box(new["flammability"].changed_since(old["flammability"])):
            around = rect.grown(1).clipped(whole)
            block = texels.surface_texels(self._height[around.slices], overviews["flammability"][around.slices], cell_m)
            self._write("surface", rect, block[rect.slices_in(around)])

        recoloured = reshaped or looks is not self._looks
        painted = set() if recoloured else new["material"].changed_since(old["material"])
        if rect := whole if recoloured else self._box(painted) if len(painted) > _MAX_AVERAGED_REGIONS else None:
            self._write("ground", rect, texels.ground_texels(overviews["material"][rect.slices], looks))
            for hole in holes:
                self._write("ground", hole, texels.missing_ground_texels(hole.shape, cell_m))
        for key in painted - missing if len(painted) <= _MAX_AVERAGED_REGIONS else ():
            self._write(
                "ground", grid.region_rect(key).downsampled(grid.overview_step), self._painted(survey, key, looks)
            )

        changed = arrival.changed_since(old["arrival"]) if old else set(arrival.regions)
        if rect := self._box(changed) if old else whole:
            self._arrival = patch_layer_overview(self._arrival, arrival, changed)
            self._write("arrival", rect, texels.arrival_texels(self._arrival[rect.slices]))
        self._looks = looks
        self._missing = missing

    def _painted(self, survey: OverviewCache, key: TileKey, looks: Array) -> Array:
        """Averaged where the region is in memory, so that a thin stroke is a faint line and not a row of dashes."""
        rect = self._grid.region_rect(key)
        step = self._grid.overview_step
        region = survey.island.material.regions.get(key)
        values = region.peek() if region else None
        if values is None:
            return texels.ground_texels(survey.overviews["material"][rect.downsampled(step).slices], looks)
        return texels.mean_ground_texels(values, looks, -rect.top % step, -rect.left % step, step)

    def _box(self, keys: set[TileKey]) -> Rect | None:
        if not keys:
            return None
        first, last = (
            self._grid.region_rect((pick(k[0] for k in keys), pick(k[1] for k in keys))) for pick in (min, max)
        )
        return Rect(first.top, first.left, last.bottom, last.right).downsampled(self._grid.overview_step)

    def _write(self, name: str, rect: Rect, block: Array) -> None:
        if not rect.is_empty:
            self._textures[name].write(block, rect.top, rect.left)
