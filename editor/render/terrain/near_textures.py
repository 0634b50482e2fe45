"""Keeps the resident regions on the GPU, in textures that wrap round so that a new region replaces one that left."""

from __future__ import annotations

import math
import time
from typing import Any

import numpy as np

from pyrelago.editor.render.gl.resources import GpuPool
from pyrelago.editor.render.gl.textures import max_texture_size
from pyrelago.editor.render.terrain import texels
from pyrelago.editor.render.terrain.far_textures import MIN_MISSING_HEIGHT_M, TEXTURE_FORMATS
from pyrelago.editor.render.terrain.material_use import MaterialUse
from pyrelago.editor.render.terrain.patches import PatchTree
from pyrelago.editor.render.terrain.water_textures import WaterTextures
from pyrelago.streaming.island_stream import ResidentIsland
from pyrelago.streaming.ranges import StreamingRange, TileState
from pyrelago.streaming.water_overview import water_texels
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.limits import MAX_MATERIALS

_SOURCE_LAYERS = {
    "height": ("height",),
    "surface": ("height", "flammability", "holes"),
    "water": ("water", "height", "holes"),
    "ground": ("material",),
    "material": ("material",),
    "arrival": ("arrival",),
}
"""The layers that each texture is made from."""
_EDIT_BUDGET_S = 0.04
"""An edit to a region that is on show may hold up a frame this long, which is more than a new region may."""
_FADE_BAND_SHARE = 0.25
_GROWTH_S = 0.7
"""How long the circle of detail takes to grow from nothing to its full radius."""


class NearTextures:
    """The full-detail textures of the regions round the camera.

    They are used within a circle that holds only uploaded regions, and fade out toward its edge, so nothing pops.
    """

    def __init__(self, pool: GpuPool, grid: Grid, patches: PatchTree, water: WaterTextures) -> None:
        self._water = water
        self._grid = grid
        self._patches = patches
        self._range = StreamingRange.for_regions(grid)
        rows, columns = (min(self._range.max_tiles_across * grid.region_side, side) for side in grid.shape)
        self.shape = rows, columns
        limit = max_texture_size()
        if max(rows, columns) > limit:
            raise InputError(
                f"This graphics card's textures are at most {limit:,} samples a side. Use a wider spacing."
            )
        self._textures = {
            name: pool.texture("terrain", (rows, columns), format, wrapping="repeat")
            for name, format in TEXTURE_FORMATS.items()
        }
        self._textures["material"] = pool.texture(
            "terrain", (rows, columns), "r8", interpolation="nearest", wrapping="repeat"
        )
        self.material_use = MaterialUse()
        self.uniforms: dict[str, Any] = {f"u_near_{name}": texture for name, texture in self._textures.items()}
        self.uniforms["u_near_texel"] = (1 / columns, 1 / rows)
        self._uploaded: dict[TileKey, dict[str, tuple[object, ...]]] = {}
        """For each texture of each region, what it was made from."""
        self._complete = np.zeros(grid.region_counts, np.bool_)
        """Whether all the textures of each region have been uploaded."""
        self._textures["arrival"].write(np.zeros((rows, columns, 2), np.float32))
        self._corners_with_fire: set[tuple[int, int]] = set()
        """The blocks of the arrival texture that hold any fire. Most regions have none, and need no upload."""
        self._content: object = None
        self._up_to_date: set[TileKey] = set()
        """The regions that are known to be up to date with `_content`."""
        self._radius_m = 0.0
        self._grown_at = time.monotonic()
        self.detail_circle = (0.0, 0.0, 0.0, 1.0)
        """x, z, radius, and the width of the band in which detail fades."""

    def update(self, resident: ResidentIsland, arrival: Layer, materials: Array, budget_s: float) -> bool:
        """Upload stale regions, nearest first, for about `budget_s` at most. Return whether all are up to date."""
        material_bytes = materials.tobytes()
        content = resident.island, arrival, material_bytes, resident.damaged_regions
        if content != self._content:
            self._content = content
            self._up_to_date = set()
        for key in self._uploaded.keys() - resident.region_states.keys():
            del self._uploaded[key]
            self._complete[key] = False
            self._up_to_date.discard(key)
        if len(self._up_to_date) == len(resident.region_states):
            return True
        layers = {**resident.island.layers, "arrival": arrival}
        started = time.monotonic()
        stale = [
            key
            for key, state in resident.region_states.items()
            if key not in self._up_to_date and state is not TileState.QUEUED
        ]
        for key in stale:
            deadline = started + (max(budget_s, _EDIT_BUDGET_S) if self._complete[key] else budget_s)
            uploaded = self._uploaded.setdefault(key, {})
            missing = resident.region_states[key] is TileState.MISSING
            for name, sources in _SOURCE_LAYERS.items():
                regions = (layers[source].regions.get(key) for source in sources)
                version = missing, material_bytes if name == "ground" else None, *regions
                if uploaded.get(name) != version:
                    if time.monotonic() > deadline:
                        break
                    self._upload(name, key, resident, layers, materials, missing)
                    uploaded[name] = version
            else:
                self._complete[key] = True
                self._up_to_date.add(key)
        return self._up_to_date.issuperset(stale)

    def centre_on(self, east_m: float, south_m: float, *, at_once: bool) -> bool:
        """Move the circle of detail, let it grow, and return whether it is now as wide as it can be."""
        streaming = self._range
        now = time.monotonic()
        gap_m = distance_to_gap(self._complete, float(streaming.tile_m), east_m, south_m, float(streaming.radius_m))
        max_radius_m = min(max(gap_m - 2 * self._grid.spacing_m, 0.0), streaming.radius_m)
        growth_m = math.inf if at_once else streaming.radius_m * min(now - self._grown_at, 0.15) / _GROWTH_S
        self._radius_m = min(self._radius_m + growth_m, max_radius_m)
        self._grown_at = now
        self.detail_circle = east_m, south_m, self._radius_m, _FADE_BAND_SHARE * streaming.radius_m
        return self._radius_m == max_radius_m

    def _upload(
        self,
        name: str,
        key: TileKey,
        resident: ResidentIsland,
        layers: dict[str, Layer],
        materials: Array,
        missing: bool,
    ) -> None:
        """Upload one region's block of one texture."""
        rect = self._grid.region_rect(key)
        spacing_m = self._grid.spacing_m
        corner = rect.top % self.shape[0], rect.left % self.shape[1]

        def values(layer_name: str) -> Array:
            layer = layers[layer_name]
            if missing and layer_name == "height":
                return np.asarray(resident.terrain.height.at(*np.mgrid[rect.slices]).clip(MIN_MISSING_HEIGHT_M))
            region = None if missing else layer.regions.get(key)
            return region.read() if region else layer.kind.blank(rect.shape)

        if name == "water":
            has_any = key in layers["water"].regions or key in layers["holes"].regions
            wet = water_texels(values("water"), values("height"), values("holes"), spacing_m) if has_any else None
            self._water.write_near(wet, rect, self.shape)
            return
        if name == "height":
            block = values("height")
            self._patches.widen_bounds(block, rect.top, rect.left)
        elif name == "surface":
            holes = values("holes") if key in layers["holes"].regions else None
            block = texels.surface_texels(values("height"), values("flammability"), spacing_m, holes)
        elif name == "ground" and missing:
            block = texels.missing_ground_texels(rect.shape, spacing_m)
        elif name == "ground":
            block = texels.ground_texels(values("material"), materials)
        elif name == "material" and missing:
            block = np.full(rect.shape, MAX_MATERIALS - 1, np.uint8)
        elif name == "material":
            block = values("material")
            self.material_use.see(key, block)
        elif key in layers["arrival"].regions:
            block = texels.arrival_texels(values("arrival"))
            self._corners_with_fire.add(corner)
        elif corner in self._corners_with_fire:
            block = np.zeros((*rect.shape, 2), np.float32)
            if rect.shape == (self._grid.region_side,) * 2:  # a smaller region clears only part of the block
                self._corners_with_fire.remove(corner)
        else:
            return
        self._textures[name].write(block, *corner)


@kernel
def distance_to_gap(complete: Array, tile_m: float, east_m: float, south_m: float, within_m: float) -> float:
    """Return the distance to the nearest region that is not complete. Any beyond about `within_m` may be ignored."""
    nearest_m = math.inf
    span = int(within_m / tile_m) + 2
    middle_row, middle_column = int(south_m / tile_m), int(east_m / tile_m)
    for row in range(max(middle_row - span, 0), min(middle_row + span + 1, complete.shape[0])):
        for column in range(max(middle_column - span, 0), min(middle_column + span + 1, complete.shape[1])):
            if not complete[row, column]:
                down_m = abs((row + 0.5) * tile_m - south_m)
                across_m = abs((column + 0.5) * tile_m - east_m)
                nearest_m = min(nearest_m, math.hypot(max(down_m - tile_m / 2, 0), max(across_m - tile_m / 2, 0)))
    return nearest_m
