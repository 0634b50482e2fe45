"""What a fuel map would make of an island, before it is imported."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.app.previews.map_picture import map_picture
from pyrelago.editor.app.previews.raster_file import SIDE_PX, RasterPreview, describe_file, size_of
from pyrelago.editor.features.imports.layer_preview import small_copy
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.rasters.aligning import warn_if_stretched
from pyrelago.world.exchange.rasters.fuel_maps import FuelMap, warn_of_damp_fuels
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.model.fuel_materials import fuel_indices, with_fuel_materials
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.terrain.palette import Material


class FuelShare(NamedTuple):
    """One row of a fuel map's legend."""

    code: int
    material: Material
    share: float
    """Of the map's cells on the island."""


def preview_fuel(
    world: World, island: Island, file: Path, options: dict[str, Any], progress: Progress
) -> tuple[RasterPreview, list[FuelShare]]:
    """Return a map of the island with a file's fuel, and its models, commonest first. `options` are `import_fuel`'s."""
    described = describe_file(file, options["raw"])
    warnings: list[str] = []
    cell_m = max(island.grid.extent_m) / SIDE_PX
    small = small_copy(island, cell_m)
    stretch = options["stretch"] or not island.georeference
    try:
        tiling = TileOptions(options["y_from"], options["overlap"], options["one_tile"])
        with open_raster(file, options["raw"], tiling, progress) as raster:
            warn_if_stretched(raster.info, island, warnings.append)
            fuel_map = FuelMap.read(raster, small, options["channel"], stretch, options["keep_voids"], warnings.append)
        palette = with_fuel_materials(world, fuel_map.cells, options["moisture"]).palette
    except InputError as error:
        return RasterPreview.of(described, [file], None, str(error), []), []
    warn_of_damp_fuels(palette, fuel_map, warnings.append)
    fitted = fuel_map.alignment.sample_nearest(fuel_map.material_indices(palette), KEEP_EXISTING)
    materials = np.where(fitted == KEEP_EXISTING, small.material.read(), fitted)
    picture = map_picture(small.height.read(), materials, cell_m, palette)
    indices = fuel_indices(palette)
    total = sum(fuel_map.cells.values())
    legend = [FuelShare(code, palette[indices[code]], cells / total) for code, cells in fuel_map.cells.items()]
    placed = "placed by its coordinates" if described.is_map and not stretch else "stretched to the island"
    facts = (
        f"{size_of(raster.info)}, and is {placed}. Fuel models: {len(legend)}, "
        f"of which {len(palette) - len(world.palette)} will be added to the palette."
    )
    return RasterPreview.of(described, [file], picture, facts, warnings), sorted(legend, key=lambda row: -row.share)
