"""Previewing a layer's import."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.app.previews.heightmap import HeightmapPreview
from pyrelago.editor.app.previews.heightmap_file import HeightmapCache, HeightmapSource
from pyrelago.editor.app.previews.map_picture import map_picture
from pyrelago.editor.app.previews.raster_file import SIDE_PX, RasterPreview, describe_file, size_of
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import LAYER_KINDS
from pyrelago.world.core.progress import Progress
from pyrelago.world.exchange.rasters.aligning import fill_from_layer, warn_if_stretched
from pyrelago.world.exchange.rasters.cropping import CropOptions, file_size_m
from pyrelago.world.exchange.rasters.new_heights import HeightImport
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.core.voids import find_voids
from pyrelago.world.io.raster.fitting.resampling import resample, resample_nearest
from pyrelago.world.io.raster.layers.colour_maps import commonest_colours
from pyrelago.world.io.raster.layers.materials import read_codes
from pyrelago.world.io.raster.layers.splat_maps import SplatMap
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Wind
from pyrelago.world.terrain.crop import HeightmapCrop

_MAX_CODES = 100


class LegendKeys(NamedTuple):
    """The colours, codes and channels in the files, each of which could be given a material."""

    colours: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    channels: tuple[tuple[str, str], ...] = ()
    """The file's name and the channel's, for each weight of the splat maps in turn."""


def preview_layer(
    world: World,
    island: Island,
    layer: str,
    files: Sequence[Path],
    options: dict[str, Any],
    build: Callable[..., World],
    progress: Progress,
) -> tuple[RasterPreview, LegendKeys]:
    """Try importing a layer other than height on a small copy of the island, and return the preview and legend keys.

    `options` are the keyword arguments that are bound in `build`.
    """
    described = describe_file(files[0], options["raw"])
    keys = LegendKeys()
    warnings: list[str] = []
    cell_m = max(island.grid.extent_m) / SIDE_PX
    try:
        with ExitStack() as stack:
            tiling = TileOptions(options["y_from"], options["overlap"], options["one_tile"])
            rasters = [stack.enter_context(open_raster(file, options["raw"], tiling, progress)) for file in files]
            if layer == "material":
                keys = _legend_keys(rasters, options["channel"])
        warn_if_stretched(rasters[0].info, island, warnings.append)
        small_world = replace(world, islands=(small_copy(island, cell_m),), home=None)
        stretch = options["stretch"] or not island.georeference
        small_island = build(small_world, stretch=stretch, warn=warnings.append, progress=progress).island()
    except InputError as error:  # the keys are still wanted, for the legend that may mend it
        return RasterPreview.of(described, files, None, str(error), []), keys
    picture = map_picture(small_island.height.read(), small_island.material.read(), cell_m, world.palette)
    sizes = f"{size_of(rasters[0].info)}, and the island {island.grid.columns:,} × {island.grid.rows:,}."
    placed = " It is placed by its coordinates." if described.is_map and not stretch else ""
    facts = f"{sizes}{placed} {_paint_and_describe(picture, layer, small_island.layers[layer].read())}"
    return RasterPreview.of(described, files, picture, facts, warnings), keys


def preview_heights(
    cache: HeightmapCache,
    source: HeightmapSource,
    world: World,
    island: Island,
    changes: CropOptions,
    stretch: bool,
    progress: Progress,
) -> HeightmapPreview:
    """Try an import of heights on a small copy of the island, and return its preview with the file's map."""
    described = describe_file(source.path, source.raw)
    grid = island.grid
    cell_m = max(grid.extent_m) / SIDE_PX
    small = small_copy(island, cell_m)
    sea_level_m = (island.crop or HeightmapCrop()).sea_level_m if changes.sea_level_m is None else changes.sea_level_m
    file_map = box = None
    try:
        with cache.open(source, progress) as raster:
            warnings = list(raster.notes)
            if min(size_m := file_size_m(raster.info, grid.spacing_m)) > 0:
                file_map = cache.file_map(source, raster, size_m, sea_level_m)
            height_import = HeightImport(raster, small, grid, source.options, changes, stretch, progress)
            box = height_import.remembered_box()
            heights = fill_from_layer(small.height, height_import.run(warnings.append).values)
    except InputError as error:
        return HeightmapPreview(RasterPreview.of(described, [source.path], None, str(error), []), file_map, None, box)
    is_placed = described.is_map and island.georeference and not (stretch or changes.moves_box)
    facts = (
        f"{size_of(raster.info)}, and the island {grid.columns:,} × {grid.rows:,}."
        f"{' It is placed by its coordinates.' if is_placed else ''} "
        f"Its heights run from about {heights.min():,.1f} to {heights.max():,.1f} m.\n"
        "They replace the island's base. Its modifiers, paint, plants and objects stay."
    )
    picture = map_picture(heights, small.material.read(), cell_m, world.palette)
    preview = RasterPreview.of(described, [source.path], picture, facts, warnings)
    return HeightmapPreview(preview, file_map, grid.extent_m[0], box)


def small_copy(island: Island, cell_m: float) -> Island:
    """Return a low-resolution copy of an island's layers."""
    columns, rows = (max(round(side_m / cell_m), 2) for side_m in island.grid.extent_m)
    values = {}
    for name in LAYER_KINDS:
        resize = resample if name == "height" else resample_nearest
        values[name] = resize(layer_overview(island.layers[name], lambda region, error: None), (rows, columns))
    small_island = Island.blank(Grid(rows, columns), island.name, island.id).with_values(**values)
    return replace(
        small_island,
        crop=island.crop,
        georeference=island.georeference and island.georeference.resampled(island.grid.shape, (rows, columns)),
    )


def _legend_keys(rasters: Sequence[Raster], channel: str | None) -> LegendKeys:
    splats = map(SplatMap.from_raster, rasters)
    channels = tuple(
        (splat.raster.info.path.name, splat.raster.channels[index].name)
        for splat in splats
        for index in splat.weight_channels
    )
    try:
        plane = read_codes(rasters[0], channel)
        codes = np.unique(plane.values[~find_voids(plane)]).tolist()
    except InputError:  # it is in colour, and so has no codes
        codes = []
    listed = tuple(f"{code:.15g}" for code in codes) if len(codes) <= _MAX_CODES else ()
    return LegendKeys(tuple(commonest_colours(rasters[0])), listed, channels)


def _paint_and_describe(picture: Array, layer: str, values: Array) -> str:
    """Paint flammability or wind over the picture, and return a sentence about the layer's values."""
    if layer == "flammability":
        picture[..., :3] = picture[..., :3] * (0.15 + 0.85 * values[..., None])
        return f"Dark ground does not burn. It runs from {values.min():.2f} to {values.max():.2f}."
    if layer == "wind":
        winds = values[..., :2] * values[..., 2:]
        top_m_s = float(np.linalg.norm(winds, axis=2).max())
        mean = Wind.from_vector(*winds.mean((0, 1)).tolist())
        picture[..., :2] = 128 + 127 * winds / (top_m_s or 1)
        picture[..., 2:] = (90, 255)
        return f"It blows at up to {top_m_s:.1f} m/s, and on the whole toward {mean.bearing_deg:.0f}°."
    return ""
