"""The resident regions on the GPU, in textures that wrap round: a new region takes the place of one that left."""

from __future__ import annotations

import math
import time
from typing import Any

import numpy as np

from pyrelago.editor.render import texels
from pyrelago.editor.render.far_tier import FORMATS, MISSING_LEAST_M
from pyrelago.editor.render.gpu import Pool, largest_texture
from pyrelago.editor.render.patches import PatchTree
from pyrelago.streaming.island_stream import Resident
from pyrelago.streaming.reach import Reach, State
from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Grid, Key
from pyrelago.world.jit import kernel
from pyrelago.world.layer import Layer

_MADE_FROM = {
    "height": ("height",),
    "surface": ("height", "flammability"),
    "ground": ("material",),
    "arrival": ("arrival",),
}
_EDIT_BUDGET_S = 0.04
"""What is on show and has been edited may hold up a frame for longer than what is merely coming into reach."""
_BAND = 0.25
_SPREAD_S = 0.7
"""How long the circle of detail takes to grow from nothing to its full radius."""


class NearTier:
    """Detail is shown within a circle that holds only uploaded regions, and fades toward its edge. So nothing pops."""

    def __init__(self, pool: Pool, grid: Grid, patches: PatchTree) -> None:
        self._grid, self._patches, self._reach = grid, patches, Reach.of_regions(grid)
        rows, columns = self._shape = [min(self._reach.span * grid.region_side, side) for side in grid.shape]
        if max(rows, columns) > (limit := largest_texture()):
            raise InputError(
                f"This graphics card's textures are at most {limit:,} samples a side. Use a wider spacing."
            )
        self._textures = {
            name: pool.texture("terrain", (rows, columns), kind, wrapping="repeat") for name, kind in FORMATS.items()
        }
        self.uniforms: dict[str, Any] = {f"u_near_{name}": texture for name, texture in self._textures.items()}
        self.uniforms["u_near_texel"] = (1 / columns, 1 / rows)
        self._shown: dict[Key, dict[str, tuple[object, ...]]] = {}
        """For each texture of each region, what it was made from."""
        self._complete = np.zeros(grid.region_counts, np.bool_)
        self._textures["arrival"].write(np.zeros((rows, columns, 2), np.float32))
        self._burnt: set[tuple[int, int]] = set()
        """Where that texture has any fire. Most regions have none, and then nothing need be uploaded."""
        self._content: object = None
        self._checked: set[Key] = set()
        """The regions that are known to be up to date with that content."""
        self._radius_m, self._spread_at = 0.0, time.monotonic()
        self.circle = (0.0, 0.0, 0.0, 1.0)
        """x, z, radius, and the width of the band in which detail fades."""

    def update(self, resident: Resident, arrival: Layer, looks: Array, budget_s: float) -> bool:
        """Upload, nearest first, for about this long at most. Returns whether all is up to date."""
        content = resident.island, arrival, looks.tobytes(), resident.damaged
        if content != self._content:
            self._content, self._checked = content, set()
        for key in self._shown.keys() - resident.regions.keys():
            del self._shown[key]
            self._complete[key] = False
            self._checked.discard(key)
        if len(self._checked) == len(resident.regions):
            return True
        layers, started = {**resident.island.layers, "arrival": arrival}, time.monotonic()
        waiting = [
            key for key, state in resident.regions.items() if key not in self._checked and state is not State.QUEUED
        ]
        for key in waiting:
            deadline = started + (max(budget_s, _EDIT_BUDGET_S) if self._complete[key] else budget_s)
            shown, missing = self._shown.setdefault(key, {}), resident.regions[key] is State.MISSING
            for name, sources in _MADE_FROM.items():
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
        reach, now = self._reach, time.monotonic()
        clear_m = distance_to_gap(self._complete, float(reach.tile_m), east_m, south_m, float(reach.radius_m))
        widest_m = min(max(clear_m - 2 * self._grid.spacing_m, 0.0), reach.radius_m)
        growth_m = math.inf if at_once else reach.radius_m * min(now - self._spread_at, 0.15) / _SPREAD_S
        self._radius_m, self._spread_at = min(self._radius_m + growth_m, widest_m), now
        self.circle = east_m, south_m, self._radius_m, _BAND * reach.radius_m
        return self._radius_m == widest_m

    def _upload(
        self, name: str, key: Key, resident: Resident, layers: dict[str, Layer], looks: Array, missing: bool
    ) -> None:
        rect, spacing_m = self._grid.region_rect(key), self._grid.spacing_m
        corner = rect.top % self._shape[0], rect.left % self._shape[1]

        def values(layer_name: str) -> Array:
            layer = layers[layer_name]
            if missing and layer_name == "height":
                return np.asarray(resident.ground.height.at(*np.mgrid[rect.slices]).clip(MISSING_LEAST_M))
            region = None if missing else layer.regions.get(key)
            return region.read() if region else layer.kind.blank(rect.shape)

        if name == "height":
            self._patches.widen(block := values("height"), rect.top, rect.left)
        elif name == "surface":
            block = texels.surface(values("height"), values("flammability"), spacing_m)
        elif name == "ground":
            block = (
                texels.missing_ground(rect.shape, spacing_m) if missing else texels.ground(values("material"), looks)
            )
        elif key in layers["arrival"].regions:
            block = texels.arrival(values("arrival"))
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
    nearest_m, span = math.inf, int(within_m / tile_m) + 2
    middle_row, middle_column = int(south_m / tile_m), int(east_m / tile_m)
    for row in range(max(middle_row - span, 0), min(middle_row + span + 1, complete.shape[0])):
        for column in range(max(middle_column - span, 0), min(middle_column + span + 1, complete.shape[1])):
            if not complete[row, column]:
                down_m, across_m = abs((row + 0.5) * tile_m - south_m), abs((column + 0.5) * tile_m - east_m)
                nearest_m = min(nearest_m, math.hypot(max(down_m - tile_m / 2, 0), max(across_m - tile_m / 2, 0)))
    return nearest_m
