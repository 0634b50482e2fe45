"""Creating a new world of one island, either flat or from a heightmap."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.grid import DEFAULT_SPACING_M, Grid, check_spacing
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_SPACING_M
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.exchange.rasters.cropping import CropOptions, IslandHeights, check_box, cut_heights, file_size_m
from pyrelago.world.generate.auto_materials import assign_materials
from pyrelago.world.io.raster.core.ranges import ValueRange
from pyrelago.world.io.raster.core.raster import Raster, RasterInfo
from pyrelago.world.io.raster.layers.heights import HeightOptions
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.terrain.crop import HeightmapCrop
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
    spacing_m: float | None = None,
    material: str | None = None,
    crop: Sequence[float] | None = None,
    turn_deg: float = 0.0,
    sea_level_m: float = 0.0,
    shore_m: float = 0.0,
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

    `crop` is the metres east and south to a box's corner, and its width and depth. Without `material`, the ground's
    materials are chosen by height and slope. Without `spacing_m` it is 2 m, or wider for a map that is too large for
    that. The other options are those of `pyrelago new --heightmap`.
    """
    index = None if material is None else material_index(default_palette(), material)
    options = HeightOptions(range_m, channel, encoding, height_unit)
    cropping = CropOptions(crop, turn_deg, sea_level_m, shore_m)
    progress("Reading", 0.0)
    with open_raster(Path(file), raw, TileOptions(y_from, overlap, one_tile), progress) as raster:
        if spacing_m is None:
            spacing_m = default_spacing_m(raster.info, width_m, cropping, warn)
        grid, planned = plan_island(raster.info, spacing_m, width_m, cropping, options)
        heights = read_heightmap(raster, grid, grid.shape, planned, options, warn, progress)
    island = replace(Island.blank(grid), georeference=heights.georeference, crop=heights.crop)
    island = island.with_values(height=heights.values)
    if index is None:
        return World((assign_materials(island, default_palette(), progress),))
    return World((_fill_with_material(island, index),))


def default_spacing_m(info: RasterInfo, width_m: float | None, cropping: CropOptions, warn: Warn) -> float:
    """Return the spacing for a heightmap's island if none is given: 2 m, or 4 or 8 m for a map too large for that.

    The wider of those is taken wherever the map's own cells are no finer, since it then loses nothing.
    """
    if width_m is not None or not (info.extent_m and info.cell_m):
        return DEFAULT_SPACING_M
    box = cropping.box(info.extent_m)
    side_m = max(box.size_m if box else info.extent_m)
    spacings_m = (DEFAULT_SPACING_M, MAX_SPACING_M / 2, MAX_SPACING_M)
    fitting_m = [spacing_m for spacing_m in spacings_m if round(side_m / spacing_m) < MAX_ISLAND_SIDE]
    if not fitting_m or DEFAULT_SPACING_M in fitting_m:
        return DEFAULT_SPACING_M
    spacing_m = MAX_SPACING_M if min(info.cell_m) >= MAX_SPACING_M else fitting_m[0]
    warn(
        f"{side_m:,.0f} m is too wide for samples every {DEFAULT_SPACING_M:g} m, so they are {spacing_m:g} m apart. "
        "See --spacing."
    )
    return spacing_m


def plan_island(
    info: RasterInfo, spacing_m: float, width_m: float | None, cropping: CropOptions, options: HeightOptions
) -> tuple[Grid, HeightmapCrop]:
    """Return the grid of the island that a heightmap makes, and how it is cut from the file. No values are read.

    The crop comes first, and its box then stands for the file. Unless `width_m` is given, a file that states its cell
    size keeps its true size, and any other has one sample for each of its pixels.
    """
    check_spacing(spacing_m)
    if min(info.shape) < 2:
        raise InputError(f"{info.path} has {info.columns} × {info.rows} samples. A heightmap needs 2 a side.")
    info.check_north_up()
    size_m = file_size_m(info, spacing_m)
    if box := cropping.box(size_m):
        check_box(info, size_m, box)
    east_m, south_m = box.size_m if box else size_m
    if width_m is None:
        columns = round(east_m / spacing_m) + 1
        rows = round(south_m / spacing_m) + 1
    else:
        columns = _samples_per_side(width_m, spacing_m)
        rows = round(min((columns - 1) * south_m / east_m, 1e12)) + 1
    try:
        grid = Grid(rows, columns, spacing_m)
    except InputError as error:
        subject = "The crop" if box else info.path
        advice = " Or take a part of it with --crop." if max(rows, columns) > MAX_ISLAND_SIDE and not box else ""
        raise InputError(f"{subject} spans {east_m:,.0f} × {south_m:,.0f} m. {error}{advice}") from error
    return grid, HeightmapCrop.create(
        box=box,
        file_size_m=box and size_m,
        sea_level_m=cropping.sea_level_m or 0.0,
        shore_m=cropping.shore_m or 0.0,
        height_scale=width_m / east_m if info.extent_m and width_m and not options.range_m else 1.0,
    )


def read_heightmap(
    raster: Raster,
    grid: Grid,
    shape: tuple[int, int],
    crop: HeightmapCrop,
    options: HeightOptions,
    warn: Warn,
    progress: Progress,
) -> IslandHeights:
    """Return the heights of a planned island. `shape` is its grid's, or a smaller one for a preview."""
    for note in raster.notes:
        warn(note)
    heights = cut_heights(raster, crop, shape, grid.extent_m, options, warn, progress)
    if options.range_m is None and (lowest_m := heights.values.min()) > max(grid.extent_m) / 4:
        warn(
            f"The lowest ground that is taken from {raster.info.path} is {lowest_m:,.0f} m up, "
            "so the island stands on cliffs. See --sea-level, --shore and --range."
        )
    return heights


def flat_grid(width_m: float, spacing_m: float) -> Grid:
    """Return the grid of a square island of this width."""
    side = _samples_per_side(width_m, spacing_m)
    return Grid(side, side, spacing_m)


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
