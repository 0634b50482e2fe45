"""An island's baked lighting texture: its shadows, ambient occlusion, sea depth and tree cover."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from pyrelago.editor.scene.camera import Vector
from pyrelago.streaming.overview_cache import OverviewCache
from pyrelago.world.core.arrays import Array, box_blur, smoothstep
from pyrelago.world.core.jit import kernel
from pyrelago.world.vegetation.plants import LANDMARK_CELL_M

_MARGIN = 48
"""Samples of open sea round the island, for the shallows and the shadows to fade out in."""
_DEEP_M = 40.0
_SHELF_M = 70.0
_SURF_M = 2.5
"""A shore has surf if there is water this deep near it."""


@dataclass(frozen=True, eq=False)
class Relief:
    """A low-resolution texture of a whole island's shadows, ambient occlusion, sea depth and tree cover."""

    texels: Array
    """RGBA8: sunlight, openness to the sky or at sea to the swell, √(depth of the sea), cover by trees."""
    window: tuple[float, float, float, float]
    """The scale and offset from a column and row to a place in `texels`."""
    landmark_trees: Array
    """The overview cache's trees. An edit to the ground or the plants replaces them, so they serve as a cache key."""

    @classmethod
    def of(cls, cache: OverviewCache, toward_light: Vector, old: Relief | None = None) -> Relief:
        """Compute an island's relief. If only the light differs from `old`, only the shadows are computed again."""
        grid = cache.island.grid
        cell_m = grid.overview_step * grid.spacing_m
        height = np.pad(cache.overviews["height"], _MARGIN)
        relief = old if old and old.landmark_trees is cache.landmark_trees else cls._unlit(cache, height, cell_m)
        texels = relief.texels.copy()
        texels[..., 0] = 255 * _sunlight(np.maximum(height, 0), cell_m, toward_light).clip(0, 1)
        return replace(relief, texels=texels)

    @classmethod
    def _unlit(cls, cache: OverviewCache, height: Array, cell_m: float) -> Relief:
        surface = np.maximum(height, 0)
        landmark_trees = cache.landmark_trees
        radius = min(max(round(_SHELF_M / cell_m / 2), 1), _MARGIN // 3)
        fine, coarse = ((box_blur(surface, r, 2) - surface) / (r * cell_m) for r in (max(radius // 4, 1), radius))
        hollow = fine + coarse

        # A heightmap often has a flat sea at 0, or none at all: give it a shelf that falls away from the shore.
        near = box_blur(height > 0, radius, 2)
        depth_m = np.where(height == 0, _DEEP_M * smoothstep(0.62, 0.0, near) ** 2, -height)
        inside = box_blur(np.pad(np.ones(np.subtract(height.shape, 2 * _MARGIN)), _MARGIN), radius, 2)
        depth_m = np.maximum(box_blur(depth_m, 1), _DEEP_M * smoothstep(0.5, 0.0, np.maximum(inside, near)) ** 2)

        exposure = smoothstep(0.02, 0.12, box_blur((height < -_SURF_M) | (height == 0), 3 * radius, 2))
        openness = np.where(height > 0, 0.6 - 1.1 * hollow, 0.3 + 0.3 * exposure)

        trees = np.zeros(height.shape, np.float32)
        np.add.at(trees, tuple(np.round(landmark_trees[axis] / cell_m).astype(np.intp) + _MARGIN for axis in "zx"), 1)
        cover = box_blur(trees, max(round(LANDMARK_CELL_M / cell_m / 2), 1), 2) * (LANDMARK_CELL_M / cell_m) ** 2

        channels: list[Array] = [np.ones(height.shape), openness, np.sqrt(depth_m / _DEEP_M), cover]
        step = cache.island.grid.overview_step
        rows, columns = height.shape
        window = (1 / step / columns, 1 / step / rows, (_MARGIN + 0.5) / columns, (_MARGIN + 0.5) / rows)
        return cls((np.dstack(channels).clip(0, 1) * 255).astype(np.uint8), window, landmark_trees)


def _sunlight(surface: Array, cell_m: float, toward_light: Vector) -> Array:
    """Return each sample's share of sunlight. The array is flipped so that the light comes from its first column."""
    east, up, south = toward_light
    transposed = abs(south) > abs(east)
    along, across = (south, east) if transposed else (east, south)
    direction = -1 if along > 0 else 1
    fall_m = float(cell_m * up / abs(along))
    turned = np.ascontiguousarray((surface.T if transposed else surface)[:, ::direction])
    depth = _shadow_depth(turned, across / abs(along), fall_m)[:, ::direction]
    soft_m = math.hypot(min(fall_m, cell_m), 0.2 * cell_m)
    sunlight = box_blur(smoothstep(1.6 * soft_m, -0.6 * soft_m, depth.T if transposed else depth), 1)
    # The texture's edge repeats for ever, so no shadow may reach it.
    open_sea = np.pad(np.zeros(np.subtract(surface.shape, 2 * _MARGIN)), _MARGIN, "linear_ramp", end_values=1.1)
    return np.asarray(np.maximum(sunlight, open_sea))


@kernel
def _shadow_depth(surface: Array, rows_per_column: float, fall_m: float) -> Array:
    """Return how far each sample lies below the shadow of the ground before it, sweeping column by column."""
    rows, columns = surface.shape
    ceiling = surface.copy()
    depth = np.full(surface.shape, -fall_m, np.float32)
    for column in range(1, columns):
        for row in range(rows):
            source = min(max(row + rows_per_column, 0.0), rows - 1.001)
            upper = int(source)
            share = source % 1.0
            shadow = ceiling[upper, column - 1] * (1 - share) + ceiling[upper + 1, column - 1] * share - fall_m
            depth[row, column] = shadow - surface[row, column]
            ceiling[row, column] = max(shadow, surface[row, column])
    return depth


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    box_blur(np.zeros((2, 2)), 1)
    _shadow_depth(np.zeros((2, 2), np.float32), 0.0, 1.0)
