"""Creating a new world of one island, either flat or from a heightmap."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.grid import DEFAULT_SPACING_M, Grid, check_spacing
from pyrelago.world.core.limits import MAX_ISLAND_SIDE
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.generate.auto_materials import assign_materials
from pyrelago.world.io.raster.core.ranges import ValueRange
from pyrelago.world.io.raster.core.raster import Raster, RasterInfo
from pyrelago.world.io.raster.fitting.resampling import resample
from pyrelago.world.io.raster.layers.heights import HeightOptions, check_heights, decode_heights
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.terrain.palette import default_palette, material_index

FLAT_HEIGHT_M = 10.0


def flat_world(width_m: float, *, spacing_m: float = DEFAULT_SPACING_M, material: str = "dry-grass") -> World:
    """Create a world of one square, level island that is covered in one material."""
    grid = flat_grid(width_m, spacing_m)
    island = Island.blank(grid).with_values(height=np.broadcast_to(FLAT_HEIGHT_M, grid.shape))
    return World((_fill_with_material(island, material_index(default_palette(), material)),))


def heightmap_world(
    file: Path | str,
    *,
    spacing_m: float = DEFAULT_SPACING_M,
    material: str | None = None,
    width_m: float | None = None,
    range_m: ValueRange | None = None,
    raw: str | None = None,
    channel: str | int | None = None,
    encoding: str | None = None,
    height_unit: str | None = None,
    y_from: str | None = None,
    overlap: int | None = None,
    one_tile: bool = False,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Create a world of one island from an image, an elevation file or a set of tiles.

    Without `material`, the ground's materials are chosen by height and slope. The other options are those of `pyrelago
    new --heightmap`.
    """
    index = None if material is None else material_index(default_palette(), material)
    options = HeightOptions(range_m, channel, encoding, height_unit)
    progress("Reading", 0.0)
    with open_raster(Path(file), raw, TileOptions(y_from, overlap, one_tile), progress) as raster:
        grid, heights, georeference = read_heightmap(raster, spacing_m, width_m, options, warn)
    progress("Resampling", 0.0)
    island = replace(Island.blank(grid), georeference=georeference).with_values(height=resample(heights, grid.shape))
    if index is None:
        return World((assign_materials(island, default_palette(), progress),))
    return World((_fill_with_material(island, index),))


def read_heightmap(
    raster: Raster, spacing_m: float, width_m: float | None, options: HeightOptions, warn: Warn
) -> tuple[Grid, Array, Georeference | None]:
    """Return the grid of a heightmap's island, the heights at the file's own resolution, and the georeference."""
    info = raster.info
    info.check_north_up()
    grid = heightmap_grid(info, spacing_m, width_m)
    for note in raster.notes:
        warn(note)
    heights, _, scale, offset_m = decode_heights(raster, options, warn)
    if info.extent_m and width_m and not options.range_m:
        scale = width_m / info.extent_m[0]
        heights *= scale
    check_heights(info.path, heights, options, warn)
    if options.range_m is None and heights.min() > max(grid.extent_m) / 4:
        warn(
            f"The lowest point of {info.path} is {heights.min():,.0f} m up, so the island stands on cliffs. "
            "See --range."
        )
    georeference = info.georeference and info.georeference.resampled(info.shape, grid.shape).with_heights(
        scale, offset_m
    )
    return grid, heights, georeference


def flat_grid(width_m: float, spacing_m: float) -> Grid:
    """Return the grid of a square island of this width."""
    side = _samples_per_side(width_m, spacing_m)
    return Grid(side, side, spacing_m)


def heightmap_grid(info: RasterInfo, spacing_m: float, width_m: float | None) -> Grid:
    """Return the grid of the island that a heightmap makes.

    Unless `width_m` is given, a file that states its cell size keeps its true size, and any other has one sample for
    each of its pixels.
    """
    check_spacing(spacing_m)
    if min(info.rows, info.columns) < 2:
        raise InputError(f"{info.path} has {info.columns} × {info.rows} samples. A heightmap needs 2 a side.")
    east_m, south_m = info.extent_m or ((info.columns - 1) * spacing_m, (info.rows - 1) * spacing_m)
    if width_m is None:
        columns = round(east_m / spacing_m) + 1
        rows = round(south_m / spacing_m) + 1
    else:
        columns = _samples_per_side(width_m, spacing_m)
        rows = round((columns - 1) * south_m / east_m) + 1
    try:
        return Grid(rows, columns, spacing_m)
    except InputError as error:
        raise InputError(f"{info.path} spans {east_m:,.0f} × {south_m:,.0f} m. {error}") from error


def _samples_per_side(width_m: float, spacing_m: float) -> int:
    check_spacing(spacing_m)
    widest_m = MAX_ISLAND_SIDE * spacing_m
    if not 0 < width_m <= widest_m:
        raise InputError(
            f"The width is {width_m:g} m. It must be above 0 and, as the limit is {MAX_ISLAND_SIDE:,} samples a side, "
            f"at most {widest_m:,.0f} m at a spacing of {spacing_m:g} m."
        )
    return round(width_m / spacing_m)


def _fill_with_material(island: Island, material: int) -> Island:
    return island.with_values(material=np.broadcast_to(np.uint8(material), island.grid.shape))
