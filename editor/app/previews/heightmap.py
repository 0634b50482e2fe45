"""What a heightmap would make, before it is made."""

from pathlib import Path

import numpy as np

from pyrelago.editor.app.previews.map_picture import map_picture
from pyrelago.editor.app.previews.raster_file import SIDE_PX, RasterPreview, describe_file, size_of
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.limits import MAX_SPACING_M
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.new_worlds import read_heightmap
from pyrelago.world.generate.auto_materials import assign_materials
from pyrelago.world.io.raster.core.ranges import ValueRange
from pyrelago.world.io.raster.fitting.resampling import resample
from pyrelago.world.io.raster.layers.heights import HeightOptions, share_under_sea
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.palette import default_palette, material_index


def preview_heightmap(
    file: Path,
    progress: Progress,
    *,
    spacing_m: float,
    material: str | None,
    width_m: float | None,
    range_m: ValueRange | None,
    raw: str | None,
    channel: str | None,
    encoding: str | None,
    height_unit: str | None,
    y_from: str | None,
    overlap: int | None,
    one_tile: bool,
) -> RasterPreview:
    """Return a map and a description of the island that a heightmap would make, or why it is refused."""
    described = describe_file(file, raw)
    warnings: list[str] = []
    try:
        options = HeightOptions(range_m, channel, encoding, height_unit)
        with open_raster(file, raw, TileOptions(y_from, overlap, one_tile), progress) as raster:
            grid, heights, _ = read_heightmap(raster, spacing_m, width_m, options, warnings.append)
    except InputError as error:
        return RasterPreview.of(described, [file], None, str(error), [])
    cell_m = max(grid.extent_m) / SIDE_PX
    step = max(min(heights.shape) // (2 * SIDE_PX), 1)
    palette = default_palette()
    columns, rows = (max(round(side_m / cell_m), 2) for side_m in grid.extent_m)
    small = resample(heights[::step, ::step], (rows, columns))
    if material:
        materials = np.full(small.shape, material_index(palette, material))
    else:  # shrunk as a whole, it has the slopes that it will have
        model = Island.blank(Grid(rows, columns, MAX_SPACING_M)).with_values(height=small * (MAX_SPACING_M / cell_m))
        materials = assign_materials(model, palette).material.read()
    facts = (
        f"{size_of(raster.info)}.\nThe island will be {grid}.\n"
        f"Its heights run from {heights.min():,.1f} to {heights.max():,.1f} m, "
        f"and {share_under_sea(heights):.0%} of it is under the sea."
    )
    return RasterPreview.of(described, [file], map_picture(small, materials, cell_m, palette), facts, warnings)
