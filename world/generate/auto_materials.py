"""Choosing materials for bare terrain from its height and slope."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.model.island import SEA_LEVEL_M, Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.terrain.palette import Palette, material_index

_BEACH_M = 1.5
_CLIFF_SLOPE = 0.85
_PATCH_M = 160.0


def slope_of(height: Array, spacing_m: float) -> Array:
    """Rise over run."""
    return np.asarray(np.hypot(*np.gradient(height, spacing_m)))


def assign_materials(island: Island, palette: Palette, progress: Progress = no_progress) -> Island:
    """Beach at the shore and rock on cliffs; between them grass, scrub, forest and pines, from low to high."""
    grid = island.grid
    overview = layer_overview(island.height)
    land = overview[overview > SEA_LEVEL_M]
    belts_m = np.quantile(land, [0.08, 0.45, 0.62, 0.85]) if land.size else np.zeros(4)
    belts = np.array(
        [material_index(palette, n) for n in ("green-grass", "dry-grass", "scrub", "forest", "pine-forest")]
    )
    relief_m = float(belts_m[-1] - belts_m[0])

    def materials(rect: Rect) -> Array:
        around = island.height.read(rect.grown(1))
        height = around[1:-1, 1:-1]
        slope = slope_of(around, grid.spacing_m)[1:-1, 1:-1]
        wobble_m = 0.3 * relief_m * noise_over_rect(rect, _PATCH_M / grid.spacing_m, seed=0, octaves=5)
        chosen = belts[np.searchsorted(belts_m, height + wobble_m)] if relief_m else np.full(rect.shape, belts[1])
        chosen[slope > _CLIFF_SLOPE] = material_index(palette, "rock")
        chosen[height < SEA_LEVEL_M + min(_BEACH_M, 0.05 * relief_m)] = material_index(palette, "sand")
        return np.asarray(chosen, np.uint8)

    keys = track_progress(grid.regions_in(grid.rect), "Choosing materials", progress)
    return island.with_layer(island.material.with_regions((key, materials(grid.region_rect(key))) for key in keys))
