"""Importing a raster file into one of an island's layers, and extracting a layer to a file."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn, ignore_warning
from pyrelago.world.core.layer import FLAMMABILITY, HEIGHT, MATERIAL, Layer, layer_kind_named
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.exchange.base_values import base_values_for
from pyrelago.world.io.raster.core.ranges import ValueRange
from pyrelago.world.io.raster.core.raster import Raster, RasterInfo
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING, VOIDS_FILLED_NOTE, VOIDS_KEPT_NOTE
from pyrelago.world.io.raster.fitting.alignment import Alignment, north_bearing
from pyrelago.world.io.raster.fitting.thin_lines import fit_classes
from pyrelago.world.io.raster.layers.flammability import decode_flammability
from pyrelago.world.io.raster.layers.heights import HeightOptions, check_heights, decode_heights
from pyrelago.world.io.raster.layers.materials import MaterialLegend, decode_materials
from pyrelago.world.io.raster.layers.wind import decode_heading, decode_speed, decode_wind
from pyrelago.world.io.raster.reader import open_raster
from pyrelago.world.io.raster.tiles.mosaic import TileOptions
from pyrelago.world.io.raster.writer import write_layer
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.terrain.georeference import Georeference
from pyrelago.world.terrain.palette import Palette, material_table
from pyrelago.world.terrain.surface import SEA_LEVEL_M

_CUBIC_MARGIN = 2
"""The samples beyond the island's edge that cubic resampling reads."""
_SIZE_TOLERANCE = 0.02
_SAME_TERRAIN_TOLERANCE = 0.25
"""New heights that differ from the old by less than this share of their relief are the same terrain, reworked."""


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
    corner. The options are those of `pyrelago import`.
    """
    kind = layer_kind_named(layer)
    target = world.island(island)
    paths = [Path(file)] if isinstance(file, str | PathLike) else [Path(path) for path in file]
    if not paths or (len(paths) > 1 and kind is not MATERIAL):
        raise InputError(
            f"Give one file for {layer}, or the folder of its tiles. Only splat maps come several at once."
        )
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
            values, georeference = _import_heights(rasters[0], target, options, stretch, warn)
            target = replace(target, georeference=georeference)
        elif kind is MATERIAL:
            rasters, alignment = _align_splats(rasters, target, stretch, warn)
            names = materials.split(",") if isinstance(materials, str) else materials
            indices = decode_materials(rasters, world.palette, legend, names, channel, warn)
            progress("Resampling", 0.0)
            values = _fit_materials(indices, alignment, target, world.palette)
        elif kind is FLAMMABILITY:
            raster, alignment = _align(rasters[0], target, stretch, _CUBIC_MARGIN, warn)
            values = _fit_flammability(
                decode_flammability(raster, value_range, channel, warn), alignment, target, world.palette
            )
        else:
            raster, alignment = _align(rasters[0], target, stretch, _CUBIC_MARGIN, warn)
            if from_direction is None:
                values = alignment.sample_smooth(decode_wind(raster, value_range, green, channel, speed_unit, warn))
            else:
                speed = alignment.sample_smooth(decode_speed(raster, value_range, channel, speed_unit, warn))
                raster, alignment = _align(open_file(Path(from_direction)), target, stretch, _CUBIC_MARGIN, warn)
                values = _combine_wind(speed, alignment.sample_smooth(decode_heading(raster, warn)))
            if target.georeference and not stretch:
                values = _rotate_wind(values, north_bearing(target.grid.shape, target.georeference, raster.info))
            values = _fill_from_layer(target.wind, values)
    progress("Resampling", 0.5)
    world = world.with_island(target.with_values(**{layer: base_values_for(target, layer, values)}))
    return with_lines_on_ground(world, target)


def extract_layer(
    world: World, layer: str, file: Path | str, *, island: str | None = None, base: bool = False
) -> list[str]:
    """Write one of an island's layers to a file, and return the options with which `import` reads it back as it was.

    With `base` it is written without the modifiers.
    """
    source = world.island(island)
    layers = source.base.layers if base else source.evaluated().layers
    return write_layer(layers[layer_kind_named(layer).name], Path(file), source.georeference)


def warn_if_stretched(info: RasterInfo, island: Island, warn: Warn) -> None:
    """Warn if a map of another size cannot be placed because the island has no coordinates."""
    if info.extent_m and info.cell_m and not island.georeference:
        tolerance_m = max(*info.cell_m, island.grid.spacing_m)
        if not np.allclose(info.extent_m, island.grid.extent_m, rtol=_SIZE_TOLERANCE, atol=tolerance_m):
            warn(
                f"{info.path} spans {info.extent_m[0]:,.0f} × {info.extent_m[1]:,.0f} m, and is stretched to the "
                "island, which has no coordinates. It gets them when its heights come from a georeferenced file."
            )


def _align_by_coordinates(info: RasterInfo, island: Island) -> Alignment | None:
    """Return a file's alignment by its coordinates, or None if there are no meaningful ones to go by.

    The alignment may put the file wholly off the island.
    """
    grid = island.grid
    if not (info.georeference and island.georeference):
        return None
    is_placeholder = _has_placeholder_coordinates(info)
    if is_placeholder and (info.shape, info.cell_m) == (grid.shape, (grid.spacing_m,) * 2):
        return None
    alignment = Alignment.by_coordinates(grid.shape, island.georeference, info)
    return None if is_placeholder and alignment.window(0).is_empty else alignment


def _has_placeholder_coordinates(info: RasterInfo) -> bool:
    """Return whether a file names no CRS and has a corner at 0, 0, as when its format demands some coordinates."""
    if not info.georeference or info.georeference.crs:
        return False
    a, _, west, _, e, north = info.georeference.pixel_transform
    return abs(west) <= a and min(abs(north), abs(north + e * info.rows)) <= -e


def _align(raster: Raster, island: Island, stretch: bool, margin: int, warn: Warn) -> tuple[Raster, Alignment]:
    """Return the part of a raster that the island needs, and that part's alignment with the island."""
    info = raster.info
    alignment = None if stretch else _align_by_coordinates(info, island)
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


def _align_splats(rasters: list[Raster], island: Island, stretch: bool, warn: Warn) -> tuple[list[Raster], Alignment]:
    """Align pictures that are read together, which must lie on the same grid.

    Stretched pictures may differ in size, and the alignment is then the largest one's.
    """
    aligned = [_align(raster, island, stretch, 0, warn) for raster in rasters]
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


def _import_heights(
    raster: Raster, island: Island, options: HeightOptions, stretch: bool, warn: Warn
) -> tuple[Array, Georeference | None]:
    """Return the island's new heights, and the georeference that holds for them."""
    info = raster.info
    alignment = None if stretch else _align_by_coordinates(info, island)
    if alignment and alignment.window(0).is_empty:
        warn(f"{info.path} is of another place. It was stretched to the island, which takes its coordinates.")
        alignment = None
    if alignment:
        return _import_heights_by_coordinates(raster, island, options, warn)
    return _import_stretched_heights(raster, island, options, warn)


def _import_stretched_heights(
    raster: Raster, island: Island, options: HeightOptions, warn: Warn
) -> tuple[Array, Georeference | None]:
    """Lay heights from corner to corner. The island takes the file's coordinates, or keeps or loses its own."""
    info = raster.info
    island_georeference = island.georeference
    info.check_north_up()
    heights = decode_heights(raster, options, warn)
    check_heights(info.path, heights.values, options, warn)
    values = Alignment.stretched(island.grid.shape, info.shape).sample_smooth(heights.values)
    if info.georeference and not (island_georeference and _has_placeholder_coordinates(info)):
        georeference = info.georeference.resampled(info.shape, island.grid.shape)
        return values, georeference.with_heights(heights.scale, heights.offset_m)
    if island_georeference and not _is_same_terrain(island.height, values):
        warn(f"{info.path} is other terrain and has no coordinates, so the island no longer has any.")
        return values, None
    return values, island_georeference


def _import_heights_by_coordinates(
    raster: Raster, island: Island, options: HeightOptions, warn: Warn
) -> tuple[Array, Georeference]:
    """Lay heights where their coordinates put them, scaled as the island's own were unless a range is given."""
    info = raster.info
    georeference = island.georeference
    assert georeference
    assert info.georeference
    raster, alignment = _align(raster, island, False, _CUBIC_MARGIN, warn)
    heights = decode_heights(raster, options, warn, VOIDS_KEPT_NOTE if alignment.georeferences else VOIDS_FILLED_NOTE)
    values = heights.values
    scale = georeference.height_scale / info.georeference.height_scale
    offset_m = georeference.height_offset_m - info.georeference.height_offset_m * scale
    if options.range_m is None and not info.is_image and (scale, offset_m) != (1, 0):
        warn(f"The heights of {info.path} were scaled as the island's own were: × {scale:.4g}, {offset_m:+.4g} m.")
        values = values * np.float32(scale) + np.float32(offset_m)
    check_heights(info.path, values, options, warn)
    values = alignment.sample_smooth(
        np.where(heights.void, np.float32("nan"), values) if alignment.georeferences else values
    )
    if options.range_m and not np.isnan(values).any():
        mapped = info.georeference.with_heights(heights.scale, heights.offset_m)
        georeference = georeference.replace(height_scale=mapped.height_scale, height_offset_m=mapped.height_offset_m)
    return _fill_from_layer(island.base.height, values), georeference


def _is_same_terrain(old: Layer, new: Array) -> bool:
    """Return whether new heights are the old ones reworked, as by erosion in another program, at any scale."""
    try:
        pair = [values[:: 1 + len(new) // 512].astype(np.float64) for values in (old.read(), new)]
    except InputError:  # an import must be able to mend a damaged layer
        return False
    before, after = ((values - values.mean()) / (values.std() or 1) for values in pair)
    return bool((before - after).std() < _SAME_TERRAIN_TOLERANCE)


def _fit_materials(indices: Array, alignment: Alignment, island: Island, palette: Palette) -> Array:
    """Resample a raster's material indices onto the island, keeping thin lines."""
    if not alignment.georeferences and indices.shape == island.grid.shape:
        kept = indices == KEEP_EXISTING
        return np.where(kept, island.material.read(), indices) if kept.any() else indices
    covers_island = not alignment.georeferences and (indices != KEEP_EXISTING).all()
    old = MATERIAL.blank(island.grid.shape) if covers_island else island.material.read()
    walls = (island.height.read() <= SEA_LEVEL_M) | (island.flammability.read() == 0)
    return fit_classes(indices, alignment, old, material_table(palette, "spread_m_s") == 0, walls)


def _fit_flammability(values: Array, alignment: Alignment, island: Island, palette: Palette) -> Array:
    """Resample flammability smoothly onto the island, keeping its thin lines of 0."""
    smooth = _fill_from_layer(island.base.layers["flammability"], alignment.sample_smooth(values))
    if not (values == 0).any() or (not alignment.georeferences and values.shape == island.grid.shape):
        return smooth
    classes = (values == 0).astype(np.int16)
    classes[np.isnan(values)] = KEEP_EXISTING
    walls = (island.height.read() <= SEA_LEVEL_M) | (material_table(palette, "spread_m_s") == 0)[island.material.read()]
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


def _fill_from_layer(layer: Layer, values: Array) -> Array:
    """Return new values, with the layer's own in place of NaN."""
    void = np.isnan(values)
    return np.where(void, layer.read(), values) if void.any() else values
