"""What a heightmap would make, before it is made."""

from typing import NamedTuple

import numpy as np

from pyrelago.editor.app.previews.heightmap_file import FileMap, HeightmapCache, HeightmapSource
from pyrelago.editor.app.previews.map_picture import map_picture
from pyrelago.editor.app.previews.raster_file import SIDE_PX, RasterPreview, describe_file, size_of
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.limits import MAX_SPACING_M
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.new_worlds import default_spacing_m, plan_island, read_heightmap
from pyrelago.world.exchange.rasters.cropping import CropOptions, file_size_m
from pyrelago.world.generate.auto_materials import assign_materials
from pyrelago.world.io.raster.layers.heights import share_under_sea
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.crop import CropBox
from pyrelago.world.terrain.palette import default_palette, material_index


class HeightmapPreview(NamedTuple):
    """The preview of an island's heights, with the map of the file that they are cut from."""

    island: RasterPreview
    file_map: FileMap | None
    """None if the file cannot be read. A crop that is refused still has its map, on which it can be mended."""
    island_width_m: float | None = None
    remembered_box: CropBox | None = None
    """Where on the file the crop of an island that exists lies."""


def preview_heightmap(
    cache: HeightmapCache,
    source: HeightmapSource,
    cropping: CropOptions,
    spacing_m: float | None,
    width_m: float | None,
    material: str | None,
    progress: Progress,
) -> HeightmapPreview:
    """Return a map and a description of the island that a heightmap would make, or why it is refused."""
    described = describe_file(source.path, source.raw)
    warnings: list[str] = []
    file_map = None
    try:
        with cache.open(source, progress) as raster:
            spacing_m = spacing_m or default_spacing_m(raster.info, width_m, cropping, warnings.append)
            size_m = file_size_m(raster.info, spacing_m)
            if min(size_m) > 0:
                file_map = cache.file_map(source, raster, size_m, cropping.sea_level_m or 0.0)
            grid, crop = plan_island(raster.info, spacing_m, width_m, cropping, source.options)
            cell_m = max(grid.extent_m) / SIDE_PX
            columns, rows = (max(round(side_m / cell_m), 2) for side_m in grid.extent_m)
            heights = read_heightmap(
                raster, grid, (rows, columns), crop, source.options, warnings.append, progress
            ).values
    except InputError as error:
        return HeightmapPreview(RasterPreview.of(described, [source.path], None, str(error), []), file_map)
    palette = default_palette()
    if material:
        materials = np.full(heights.shape, material_index(palette, material))
    else:  # shrunk as a whole, it has the slopes that it will have
        model = Island.blank(Grid(rows, columns, MAX_SPACING_M)).with_values(height=heights * (MAX_SPACING_M / cell_m))
        materials = assign_materials(model, palette).material.read()
    facts = (
        f"{size_of(raster.info)}, and spans {size_m[0]:,.0f} × {size_m[1]:,.0f} m. The island will be {grid}.\n"
        f"Its heights run from about {heights.min():,.1f} to {heights.max():,.1f} m, "
        f"and {share_under_sea(heights):.0%} of it is under the sea."
    )
    picture = map_picture(heights, materials, cell_m, palette)
    preview = RasterPreview.of(described, [source.path], picture, facts, warnings)
    return HeightmapPreview(preview, file_map, grid.extent_m[0])
