"""Importing a raster file into one of an island's layers, and extracting a layer to a file."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, layer_kind_named
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.exchange.base_values import base_values_for
from pyrelago.world.exchange.rasters.aligning import align_raster, fill_from_layer, fit_materials
from pyrelago.world.exchange.rasters.cropping import CropOptions
from pyrelago.world.exchange.rasters.new_heights import HeightImport
from pyrelago.world.io.raster.core.ranges import ValueRange
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING
from pyrelago.world.io.raster.fitting.alignment import Alignment, north_bearing
from pyrelago.world.io.raster.fitting.thin_lines import fit_classes
from pyrelago.world.io.raster.layers.flammability import decode_flammability
from pyrelago.world.io.raster.layers.heights import HeightOptions
from pyrelago.world.io.raster.layers.materials import MaterialLegend, decode_materials
from pyrelago.world.io.raster.layers.wind import decode_heading, decode_speed, decode_wind
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.io.raster.writer import write_layer
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.terrain.palette import Palette, material_table
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_CUBIC_MARGIN = 2
"""The samples beyond the island's edge that cubic resampling reads."""


def import_layer(
    world: World,
    layer: str,
    file: Path | str | Sequence[Path | str],
    *,
    island: str | None = None,
    value_range: ValueRange | None = None,
    raw: str | None = None,
    channel: str | int | None = None,
    encoding: str | None = None,
    height_unit: str | None = None,
    crop: Sequence[float] | None = None,
    turn_deg: float | None = None,
    sea_level_m: float | None = None,
    shore_m: float | None = None,
    legend: MaterialLegend | None = None,
    materials: Sequence[str] | None = None,
    green: str = "south",
    from_direction: Path | str | None = None,
    speed_unit: str | None = None,
    stretch: bool = False,
    y_from: str | None = None,
    overlap: int | None = None,
    one_tile: bool = False,
    warn: Warn = ignore_warning,
    progress: Progress = no_progress,
) -> World:
    """Return the world with a file's values in one of an island's layers.

    The file is placed by its coordinates if both it and the island have any, and is otherwise stretched from corner to
    corner. Heights are cropped as the island's own were, unless told otherwise. The options are those of `pyrelago
    import`.
    """
    kind = layer_kind_named(layer)
    shown = world.island(island)
    target = shown.evaluated(progress)
    paths = [Path(file)] if isinstance(file, str | PathLike) else [Path(path) for path in file]
    if not paths or (len(paths) > 1 and kind is not MATERIAL):
        raise InputError(
            f"Give one file for {layer}, or the folder of its tiles. Only splat maps come several at once."
        )
    cropping = CropOptions(crop, turn_deg, sea_level_m, shore_m)
    if kind is not HEIGHT and cropping != CropOptions():
        raise InputError(f"A crop, a turn, a sea level and a shore go with height, not with {layer}. Leave them out.")
    tiling = TileOptions(y_from, overlap, one_tile)
    with ExitStack() as stack:

        def open_file(path: Path) -> Raster:
            raster = stack.enter_context(open_raster(path, raw, tiling, progress))
            for note in raster.notes:
                warn(note)
            progress("Reading", 0.0)
            return raster

        rasters = [open_file(path) for path in paths]
        if kind is HEIGHT:
            options = HeightOptions(value_range, channel, encoding, height_unit)
            heights = HeightImport(rasters[0], target, target.grid, options, cropping, stretch, progress).run(warn)
            values = fill_from_layer(target.base.height, heights.values)
            target = replace(target, georeference=heights.georeference, crop=heights.crop)
        elif kind is MATERIAL:
            rasters, alignment = _align_splats(rasters, target, stretch, warn)
            names = materials.split(",") if isinstance(materials, str) else materials
            indices = decode_materials(rasters, world.palette, legend, names, channel, warn)
            progress("Resampling", 0.0)
            values = fit_materials(indices, alignment, target, world.palette)
        elif kind is FLAMMABILITY:
            raster, alignment = align_raster(rasters[0], target, stretch, _CUBIC_MARGIN, warn)
            values = _fit_flammability(
                decode_flammability(raster, value_range, channel, warn), alignment, target, world.palette
            )
        else:
            raster, alignment = align_raster(rasters[0], target, stretch, _CUBIC_MARGIN, warn)
            if from_direction is None:
                values = alignment.sample_smooth(decode_wind(raster, value_range, green, channel, speed_unit, warn))
            else:
                speed = alignment.sample_smooth(decode_speed(raster, value_range, channel, speed_unit, warn))
                raster, alignment = align_raster(open_file(Path(from_direction)), target, stretch, _CUBIC_MARGIN, warn)
                values = _combine_wind(speed, alignment.sample_smooth(decode_heading(raster, warn)))
            if target.georeference and not stretch:
                values = _rotate_wind(values, north_bearing(target.grid.shape, target.georeference, raster.info))
            values = fill_from_layer(target.wind, values)
    progress("Resampling", 0.5)
    world = world.with_island(target.with_values(**{layer: base_values_for(target, layer, values, warn)}))
    return with_lines_on_ground(world, shown)


def extract_layer(
    world: World, layer: str, file: Path | str, *, island: str | None = None, base: bool = False
) -> list[str]:
    """Write one of an island's layers to a file, and return the options with which `import` reads it back as it was.

    With `base` it is written without the modifiers.
    """
    source = world.island(island)
    layers = source.base.layers if base else source.evaluated().layers
    return write_layer(layers[layer_kind_named(layer).name], Path(file), source.georeference)


def _align_splats(rasters: list[Raster], island: Island, stretch: bool, warn: Warn) -> tuple[list[Raster], Alignment]:
    """Align pictures that are read together, which must lie on the same grid.

    Stretched pictures may differ in size, and the alignment is then the largest one's.
    """
    aligned = [align_raster(raster, island, stretch, 0, warn) for raster in rasters]
    alignments = [alignment for _, alignment in aligned]
    if (
        len({alignment.georeferences and (alignment.georeferences, alignment.source_shape) for alignment in alignments})
        > 1
    ):
        paths = " and ".join(str(raster.info.path) for raster in rasters)
        raise InputError(f"{paths} do not lie on the same grid. Export them alike, or give --stretch.")
    return [raster for raster, _ in aligned], max(
        alignments, key=lambda alignment: int(np.prod(alignment.source_shape))
    )


def _fit_flammability(values: Array, alignment: Alignment, island: Island, palette: Palette) -> Array:
    """Resample flammability smoothly onto the island, keeping its thin lines of 0."""
    smooth = fill_from_layer(island.base.layers["flammability"], alignment.sample_smooth(values))
    if not (values == 0).any() or (not alignment.georeferences and values.shape == island.grid.shape):
        return smooth
    classes = (values == 0).astype(np.int16)
    classes[np.isnan(values)] = KEEP_EXISTING
    walls = (island.height.read() <= SEA_LEVEL_M) | (material_table(palette, "spread_m_s") == 0)[
        island.base.material.read()
    ]
    zero = fit_classes(classes, alignment, (smooth == 0).astype(np.int16), np.array([False, True]), walls)
    return np.where(zero, np.float32(0), smooth)


def _combine_wind(speed: Array, heading: Array) -> Array:
    """Combine speeds and headings into wind of full weight. Where the wind is calm, the heading may be void."""
    length = np.maximum(np.linalg.norm(heading, axis=2), np.float32(1e-6))
    vectors = np.where(speed[..., None] == 0, np.float32(0), heading * (speed / length)[..., None])
    return np.dstack([vectors, np.where(np.isnan(vectors[..., 0]), np.float32("nan"), np.float32(1))])


def _rotate_wind(wind: Array, clockwise: float) -> Array:
    """Return wind turned clockwise by an angle in radians."""
    if not clockwise:
        return wind
    vectors = (wind[..., 0] + 1j * wind[..., 1]) * np.complex64(np.exp(1j * clockwise))
    return np.dstack([vectors.real, vectors.imag, wind[..., 2]])
