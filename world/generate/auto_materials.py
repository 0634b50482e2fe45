"""Choosing materials for bare terrain from its height and slope."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.noise import noise_over_rect
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.terrain.palette import Palette, material_index
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_BANDS = ("green-grass", "dry-grass", "scrub", "forest", "pine-forest")
"""The materials of the bands of height, from the lowest up."""
_BEACH_M = 1.5
_CLIFF_SLOPE = 0.85
_PATCH_M = 160.0


def slope_of(height: Array, spacing_m: float) -> Array:
    """Return the slope at each sample of a block of heights, as rise over run."""
    return np.asarray(np.hypot(*np.gradient(height, spacing_m)))


def assign_materials(island: Island, palette: Palette, progress: Progress = no_progress) -> Island:
    """Return the island with its materials chosen from its height and slope.

    The shore is beach and cliffs are rock. Between them come grass, scrub, forest and pines, from low to high.
    """
    grid = island.grid
    overview = layer_overview(island.height)
    land = overview[overview > SEA_LEVEL_M]
    band_tops_m = np.quantile(land, [0.08, 0.45, 0.62, 0.85]) if land.size else np.zeros(4)
    band_materials = np.array([material_index(palette, name) for name in _BANDS])
    relief_m = float(band_tops_m[-1] - band_tops_m[0])

    def materials(rect: Rect) -> Array:
        padded = island.height.read(rect.grown(1))
        height = padded[1:-1, 1:-1]
        slope = slope_of(padded, grid.spacing_m)[1:-1, 1:-1]
        noise_m = 0.3 * relief_m * noise_over_rect(rect, _PATCH_M / grid.spacing_m, seed=0, octaves=5)
        bands = np.searchsorted(band_tops_m, height + noise_m) if relief_m else np.ones(rect.shape, np.intp)
        chosen = band_materials[bands]
        chosen[slope > _CLIFF_SLOPE] = material_index(palette, "rock")
        chosen[height < SEA_LEVEL_M + min(_BEACH_M, 0.05 * relief_m)] = material_index(palette, "sand")
        return np.asarray(chosen, np.uint8)

    keys = track_progress(grid.regions_in(grid.rect), "Choosing materials", progress)
    return island.with_layer(island.base.material.with_regions((key, materials(grid.region_rect(key))) for key in keys))
