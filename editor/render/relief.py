"""What the picture needs to know about an island's shape as a whole. It has no GL, so a worker can work it out."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from pyrelago.editor.render.patches import PatchTree
from pyrelago.world.arrays import Array, blurred, smoothstep
from pyrelago.world.jit import kernel
from pyrelago.world.layer import Layer

_SUN_BEARING, _SUN_ELEVATION = math.radians(250), math.radians(21)
SUN = (
    math.sin(_SUN_BEARING) * math.cos(_SUN_ELEVATION),
    math.sin(_SUN_ELEVATION),
    -math.cos(_SUN_BEARING) * math.cos(_SUN_ELEVATION),
)
"""Toward the sun."""

_MAX_SIDE = 768
_MARGIN = 48
"""Samples of open sea round the island, for the shallows and the shadows to fade out in."""
_DEEP_M = 40.0
_SHELF_M = 70.0


@dataclass(frozen=True, eq=False)
class Relief:
    height: Layer
    """What this was worked out from."""
    patches: PatchTree
    texels: Array
    """RGBA8: sunlight, openness to the sky, √(depth of the sea), nearness to the shore."""
    window: tuple[float, float, float, float]
    """The scale and offset from a column and row to a place in `texels`."""

    @classmethod
    def of(cls, layer: Layer) -> Relief:
        step = layer.overview_step(_MAX_SIDE)
        cell_m = step * layer.grid.spacing_m
        height = np.pad(layer.overview(_MAX_SIDE), _MARGIN)
        surface = np.maximum(height, 0)
        radius = min(max(round(_SHELF_M / cell_m / 2), 1), _MARGIN // 3)

        fall_m = cell_m * SUN[1] / -SUN[0]
        sunlight = smoothstep(1.6 * fall_m, -0.6 * fall_m, _shadow_depth(surface, SUN[2] / -SUN[0], fall_m))
        hollow = np.add(*((blurred(surface, r, 2) - surface) / (r * cell_m) for r in (max(radius // 4, 1), radius)))
        near = blurred(height > 0, radius, 2)
        # A heightmap often has a flat sea at 0, or none at all: give it a shelf that falls away from the shore.
        depth_m = np.where(height == 0, _DEEP_M * smoothstep(0.62, 0.0, near) ** 2, -height)
        inside = blurred(np.pad(np.ones(np.subtract(height.shape, 2 * _MARGIN)), _MARGIN), radius, 2)
        depth_m = np.maximum(blurred(depth_m, 1), _DEEP_M * smoothstep(0.5, 0.0, np.maximum(inside, near)) ** 2)
        channels: list[Array] = [blurred(sunlight, 1), 0.6 - 0.9 * hollow, np.sqrt(depth_m / _DEEP_M), near * 2]
        open_sea = np.pad(np.zeros(np.subtract(height.shape, 2 * _MARGIN)), _MARGIN, "linear_ramp", end_values=1.1)
        channels[0] = np.maximum(
            channels[0], open_sea
        )  # the texture's edge repeats for ever, so no shadow may reach it
        rows, columns = height.shape
        window = (1 / step / columns, 1 / step / rows, (_MARGIN + 0.5) / columns, (_MARGIN + 0.5) / rows)
        return cls(layer, PatchTree(layer), (np.dstack(channels).clip(0, 1) * 255).astype(np.uint8), window)


@kernel
def _shadow_depth(surface: Array, rows_per_column: float, fall_m: float) -> Array:
    """How far each sample lies below the shadow of the ground to its west, swept one column at a time."""
    rows, columns = surface.shape
    ceiling, depth = surface.copy(), np.full(surface.shape, -fall_m, np.float32)
    for column in range(1, columns):
        for row in range(rows):
            source = min(max(row + rows_per_column, 0.0), rows - 1.001)
            upper, share = int(source), source % 1.0
            shadow = ceiling[upper, column - 1] * (1 - share) + ceiling[upper + 1, column - 1] * share - fall_m
            depth[row, column] = shadow - surface[row, column]
            ceiling[row, column] = max(shadow, surface[row, column])
    return depth
