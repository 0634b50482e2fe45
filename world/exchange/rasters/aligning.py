"""Deciding where a raster lies on an island: by its coordinates, or from corner to corner."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.layer import MATERIAL, Layer
from pyrelago.world.io.raster.core.raster import Raster, RasterInfo
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING
from pyrelago.world.io.raster.fitting.alignment import Alignment
from pyrelago.world.io.raster.fitting.thin_lines import fit_classes
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.palette import Palette, material_table
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_SIZE_TOLERANCE = 0.02


def warn_if_stretched(info: RasterInfo, island: Island, warn: Warn) -> None:
    """Warn if a map of another size cannot be placed because the island has no coordinates."""
    if info.extent_m and info.cell_m and not island.georeference:
        tolerance_m = max(*info.cell_m, island.grid.spacing_m)
        if not np.allclose(info.extent_m, island.grid.extent_m, rtol=_SIZE_TOLERANCE, atol=tolerance_m):
            warn(
                f"{info.path} spans {info.extent_m[0]:,.0f} × {info.extent_m[1]:,.0f} m, and is stretched to the "
                "island, which has no coordinates. It gets them when its heights come from a georeferenced file."
            )


def align_by_coordinates(info: RasterInfo, island: Island) -> Alignment | None:
    """Return a file's alignment by its coordinates, or None if there are no meaningful ones to go by.

    The alignment may put the file wholly off the island.
    """
    grid = island.grid
    if not (info.georeference and island.georeference):
        return None
    is_placeholder = has_placeholder_coordinates(info)
    if is_placeholder and (info.shape, info.cell_m) == (grid.shape, (grid.spacing_m,) * 2):
        return None
    alignment = Alignment.by_coordinates(grid.shape, island.georeference, info)
    return None if is_placeholder and alignment.window(0).is_empty else alignment


def has_placeholder_coordinates(info: RasterInfo) -> bool:
    """Return whether a file names no CRS and has a corner at 0, 0, as when its format demands some coordinates."""
    if not info.georeference or info.georeference.crs:
        return False
    a, _, west, _, e, north = info.georeference.pixel_transform
    return abs(west) <= a and min(abs(north), abs(north + e * info.rows)) <= -e


def align_raster(raster: Raster, island: Island, stretch: bool, margin: int, warn: Warn) -> tuple[Raster, Alignment]:
    """Return the part of a raster that the island needs, and that part's alignment with the island."""
    info = raster.info
    alignment = None if stretch else align_by_coordinates(info, island)
    if alignment is None:
        info.check_north_up()
        if not stretch:
            warn_if_stretched(info, island, warn)
        return raster, Alignment.stretched(island.grid.shape, info.shape)
    if not alignment.georeferences:
        return raster, alignment
    covered = alignment.sample_nearest(np.ones(info.shape, bool), False)
    if not covered.any():
        raise InputError(
            f"By its coordinates, {info.path} does not reach the island. Give --stretch to lay it corner to corner."
        )
    if not covered.all():
        warn(f"{info.path} covers {min(covered.mean(), 0.99):.0%} of the island. The rest stays as it is.")
    window = alignment.window(margin)
    return raster.cropped(window), alignment.cropped(window)


def fit_materials(indices: Array, alignment: Alignment, island: Island, palette: Palette) -> Array:
    """Resample a raster's material indices onto the island, keeping thin lines."""
    if not alignment.georeferences and indices.shape == island.grid.shape:
        kept = indices == KEEP_EXISTING
        return np.where(kept, island.base.material.read(), indices) if kept.any() else indices
    covers_island = not alignment.georeferences and (indices != KEEP_EXISTING).all()
    old = MATERIAL.blank(island.grid.shape) if covers_island else island.base.material.read()
    walls = (island.height.read() <= SEA_LEVEL_M) | (island.base.layers["flammability"].read() == 0)
    return fit_classes(indices, alignment, old, material_table(palette, "spread_m_s") == 0, walls)


def fill_from_layer(layer: Layer, values: Array) -> Array:
    """Return new values, with the layer's own in place of NaN."""
    void = np.isnan(values)
    return np.where(void, layer.read(), values) if void.any() else values
