"""The resident regions on the GPU, in textures that wrap round: a new region takes the place of one that left."""

from __future__ import annotations

import math
import time
from typing import Any

import numpy as np

from pyrelago.editor.render.gl.resources import GpuPool, max_texture_size
from pyrelago.editor.render.terrain import texels
from pyrelago.editor.render.terrain.far_textures import MIN_MISSING_HEIGHT_M, TEXTURE_FORMATS
from pyrelago.editor.render.terrain.patches import PatchTree
from pyrelago.streaming.island_stream import ResidentIsland
from pyrelago.streaming.ranges import StreamingRange, TileState
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.layer import Layer

_SOURCE_LAYERS = {
    "height": ("height",),
    "surface": ("height", "flammability"),
    "ground": ("material",),
    "arrival": ("arrival",),
}
_EDIT_BUDGET_S = 0.04
"""What is on show and has been edited may hold up a frame for longer than what is merely coming into reach."""
_FADE_BAND_SHARE = 0.25
_GROWTH_S = 0.7
"""How long the circle of detail takes to grow from nothing to its full radius."""


class NearTextures:
    """Detail is shown within a circle that holds only uploaded regions, and fades toward its edge. So nothing pops."""

    def __init__(self, pool: GpuPool, grid: Grid, patches: PatchTree) -> None:
        self._grid = grid
        self._patches = patches
        self._reach = StreamingRange.for_regions(grid)
        rows, columns = self._shape = [
            min(self._reach.max_tiles_across * grid.region_side, side) for side in grid.shape
        ]
        if max(rows, columns) > (limit := max_texture_size()):
            raise InputError(
                f"This graphics card's textures are at most {limit:,} samples a side. Use a wider spacing."
            )
        self._textures = {
            name: pool.texture("terrain", (rows, columns), kind, wrapping="repeat")
            for name, kind in TEXTURE_FORMATS.items()
        }
        self.uniforms: dict[str, Any] = {f"u_near_{name}": texture for name, texture in self._textures.items()}
        self.uniforms["u_near_texel"] = (1 / columns, 1 / rows)
        self._shown: dict[TileKey, dict[str, tuple[object, ...]]] = {}
        """For each texture of each region, what it was made from."""
        self._complete = np.zeros(grid.region_counts, np.bool_)
        self._textures["arrival"].write(np.zeros((rows, columns, 2), np.float32))
        self._burnt: set[tuple[int, int]] = set()
        """Where that texture has any fire. Most regions have none, and then nothing need be uploaded."""
        self._content: object = None
        self._checked: set[TileKey] = set()
        """The regions that are known to be up to date with that content."""
        self._radius_m = 0.0
        self._spread_at = time.monotonic()
        self.detail_circle = (0.0, 0.0, 0.0, 1.0)
        """x, z, radius, and the width of the band in which detail fades."""

    def update(self, resident: ResidentIsland, arrival: Layer, looks: Array, budget_s: float) -> bool:
        """Upload, nearest first, for about this long at most. Returns whether all is up to date."""
        content = resident.island, arrival, looks.tobytes(), resident.damaged_regions
        if content != self._content:
            self._content = content
            self._checked = set()
        for key in self._shown.keys() - resident.region_states.keys():
            del self._shown[key]
            self._complete[key] = False
            self._checked.discard(key)
        if len(self._checked) == len(resident.region_states):
            return True
        layers = {**resident.island.layers, "arrival": arrival}
        started = time.monotonic()
        waiting = [
            key
            for key, state in resident.region_states.items()
            if key not in self._checked and state is not TileState.QUEUED
        ]
        for key in waiting:
            deadline = started + (max(budget_s, _EDIT_BUDGET_S) if self._complete[key] else budget_s)
            shown = self._shown.setdefault(key, {})
            missing = resident.region_states[key] is TileState.MISSING
            for name, sources in _SOURCE_LAYERS.items():
                version = (missing, name == "ground" and content[2], *(layers[s].regions.get(key) for s in sources))
                if shown.get(name) != version:
                    if time.monotonic() > deadline:
                        break
                    self._upload(name, key, resident, layers, looks, missing)
                    shown[name] = version
            else:
                self._complete[key] = True
                self._checked.add(key)
        return self._checked.issuperset(waiting)

    def centre_on(self, east_m: float, south_m: float, *, at_once: bool) -> bool:
        """Move the circle of detail. Returns whether it is as wide as it can be."""
        reach = self._reach
        now = time.monotonic()
        clear_m = distance_to_gap(self._complete, float(reach.tile_m), east_m, south_m, float(reach.radius_m))
        widest_m = min(max(clear_m - 2 * self._grid.spacing_m, 0.0), reach.radius_m)
        growth_m = math.inf if at_once else reach.radius_m * min(now - self._spread_at, 0.15) / _GROWTH_S
        self._radius_m = min(self._radius_m + growth_m, widest_m)
        self._spread_at = now
        self.detail_circle = east_m, south_m, self._radius_m, _FADE_BAND_SHARE * reach.radius_m
        return self._radius_m == widest_m

    def _upload(
        self, name: str, key: TileKey, resident: ResidentIsland, layers: dict[str, Layer], looks: Array, missing: bool
    ) -> None:
        rect = self._grid.region_rect(key)
        spacing_m = self._grid.spacing_m
        corner = rect.top % self._shape[0], rect.left % self._shape[1]

        def values(layer_name: str) -> Array:
            layer = layers[layer_name]
            if missing and layer_name == "height":
                return np.asarray(resident.terrain.height.at(*np.mgrid[rect.slices]).clip(MIN_MISSING_HEIGHT_M))
            region = None if missing else layer.regions.get(key)
            return region.read() if region else layer.kind.blank(rect.shape)

        if name == "height":
            self._patches.widen_bounds(block := values("height"), rect.top, rect.left)
        elif name == "surface":
            block = texels.surface_texels(values("height"), values("flammability"), spacing_m)
        elif name == "ground":
            block = (
                texels.missing_ground_texels(rect.shape, spacing_m)
                if missing
                else texels.ground_texels(values("material"), looks)
            )
        elif key in layers["arrival"].regions:
            block = texels.arrival_texels(values("arrival"))
            self._burnt.add(corner)
        elif corner in self._burnt:
            block = np.zeros((*rect.shape, 2), np.float32)
            self._burnt -= {corner} if rect.shape == (self._grid.region_side,) * 2 else set()
        else:
            return
        self._textures[name].write(block, *corner)


@kernel
def distance_to_gap(complete: Array, tile_m: float, east_m: float, south_m: float, within_m: float) -> float:
    """To the nearest region that is not complete. Any that is further than about `within_m` may be passed over."""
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
