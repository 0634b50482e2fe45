"""Joining tiles into one raster, by their coordinates if they have any, and otherwise by their names."""

from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.io.raster.core.channels import to_rgb
from pyrelago.world.io.raster.core.coordinates import map_info
from pyrelago.world.io.raster.core.raster import MAX_VALUES, Channel, Raster, RasterInfo
from pyrelago.world.io.raster.formats.detection import open_raster_file
from pyrelago.world.io.raster.tiles.file_names import TileFiles, TileIndex
from pyrelago.world.io.raster.tiles.seams import all_seams, infer_overlap, is_upside_down

Y_ORIGINS = "north", "south"
_GRID_TOLERANCE_PX = 0.02
"""How far a georeferenced tile may lie from the first tile's grid."""


@dataclass(frozen=True)
class TileOptions:
    """The designer's options for joining tiles: `--y-from`, `--overlap` and `--one-tile`."""

    y_from: str | None = None
    """The side, one of `Y_ORIGINS`, from which the tiles' names count y."""
    overlap: int | None = None
    """The number of samples that neighbouring tiles have in common: 1 for shared edges. None infers it."""
    one_tile: bool = False
    """Whether to read only the named file, and not the rest of its set."""

    def __post_init__(self) -> None:
        if self.y_from not in (None, *Y_ORIGINS):
            raise InputError(f"Tiles cannot count from {self.y_from!r:.40}. Give --y-from north or south.")
        if self.overlap is not None and self.overlap < 0:
            raise InputError("Tiles cannot overlap by less than 0. Give --overlap 1 for shared edges, or 0.")


class _RasterTile(NamedTuple):
    """One tile, read into memory."""

    header: Raster
    """The tile's raster, whose file is closed, so that its values cannot be read from it."""
    values: Array
    masked: Array | None


def read_mosaic(folder: Path, files: TileFiles, raw: str | None, tiling: TileOptions, progress: Progress) -> Raster:
    """Read a set of tiles, and join them into one raster that is held in memory."""
    tiles = _unify_values(_read_tiles(folder, list(files), raw, progress))
    infos = [tile.header.info for tile in tiles]
    indices = [index for index in files.values() if index]
    georeferences = {info.georeference for info in infos}
    if None not in georeferences and len(georeferences) > 1:
        rects = _place_by_coordinates(infos)
    elif indices:
        rects = _place_by_names(folder, dict(zip(indices, tiles, strict=True)), tiling)
    else:
        raise InputError(
            f"{folder} holds {len(tiles)} rasters with nothing to lay them out by. Give one of them, or name tiles "
            "like land_x0_y0.png."
        )
    info = _mosaic_info(folder, infos, rects)
    values, masked = _join_tiles(info, tiles, rects)
    first = tiles[0].header
    notes = list(first.notes)
    starts = {min(numbers) for numbers in zip(*indices, strict=True)}
    if starts - {0} and starts != {1} and min(starts) >= 0:
        notes.append(f"The tiles in {folder} start at {min(files, key=lambda path: files[path] or ()).name}, not at 0.")
    return replace(
        first, info=info, load=lambda wanted: values[..., list(wanted)], notes=tuple(notes), read_mask=lambda: masked
    )


def _read_tiles(folder: Path, paths: list[Path], raw: str | None, progress: Progress) -> list[_RasterTile]:
    """Read the tiles. All headers are read before any values, so that a set past the limit is refused at once."""
    value_count = 0
    sample_count = 0
    for path in track_progress(paths, "Finding tiles", progress):
        with open_raster_file(path, raw) as raster:
            sample_count += raster.info.rows * raster.info.columns
            value_count += raster.info.rows * raster.info.columns * len(raster.channels)
        if value_count > MAX_VALUES or sample_count > MAX_VALUES // 3:  # which leaves room for overlaps
            raise InputError(f"The tiles in {folder} are past the limit of {MAX_VALUES // 4:,} samples. Use fewer.")
    tiles = []
    for path in track_progress(paths, "Reading tiles", progress):
        with open_raster_file(path, raw) as raster:
            tiles.append(_RasterTile(raster, raster.read(), raster.read_mask()))
    return tiles


def _unify_values(tiles: list[_RasterTile]) -> list[_RasterTile]:
    """Return the tiles with a stored number meaning the same in each, undoing colour tables and scales that differ."""
    if len({None if tile.header.colour_table is None else tile.header.colour_table.tobytes() for tile in tiles}) > 1:
        tiles = list(map(_without_colour_table, tiles))
    if len({(repr(tile.header.channels), tile.values.dtype) for tile in tiles}) > 1:
        tiles = [tile if tile.header.info.is_image else _apply_scale(tile) for tile in tiles]
    for first, second in pairwise(tiles):
        if _describe_values(first) != _describe_values(second):
            raw_advice = ", or give --raw WxH:TYPE" if first.header.sample_type else ""
            raise InputError(
                f"{first.header.info.path} holds {_describe_values(first)}, but {second.header.info.path.name} holds "
                f"{_describe_values(second)}. Export the tiles alike{raw_advice}."
            )
    return tiles


def _describe_values(tile: _RasterTile) -> str:
    header = tile.header
    units = f" in {header.channels[0].unit}" if header.channels[0].unit else ""
    bits = f" up to {header.white_code}" if header.white_code else ""
    return f"{len(header.channels)} × {header.sample_type or tile.values.dtype}{bits}{units}"


def _without_colour_table(tile: _RasterTile) -> _RasterTile:
    header = to_rgb(replace(tile.header, load=lambda wanted: tile.values[..., list(wanted)]))
    return _RasterTile(header, header.read(), tile.masked)


def _apply_scale(tile: _RasterTile) -> _RasterTile:
    values = tile.values.astype(np.float32)
    for index, channel in enumerate(tile.header.channels):
        values[..., index] = values[..., index] * channel.scale[0] + channel.scale[1]
        values[tile.values[..., index] == channel.nodata, index] = np.nan
    channels = tuple(Channel(channel.name, unit=channel.unit) for channel in tile.header.channels)
    return _RasterTile(replace(tile.header, channels=channels), values, tile.masked)


def _place_by_coordinates(infos: list[RasterInfo]) -> list[Rect]:
    """Return each tile's rectangle in the mosaic, from its georeference."""
    first = infos[0].georeference
    assert first
    rects = []
    for info in infos:
        info.check_north_up()
        assert info.georeference
        a, _, c, _, e, f = info.georeference.transform
        top = (f - first.transform[5]) / first.transform[4]
        left = (c - first.transform[2]) / first.transform[0]
        errors = (
            top - round(top),
            left - round(left),
            (a / first.transform[0] - 1) * info.columns,
            (e / first.transform[4] - 1) * info.rows,
        )
        if info.georeference.crs != first.crs or max(map(abs, errors)) > _GRID_TOLERANCE_PX:
            raise InputError(
                f"{info.path} is not on the same grid as {infos[0].path.name}. Give one file, or merge them first."
            )
        rects.append(Rect(0, 0, *info.shape).moved(round(top), round(left)))
    seen: dict[Rect, RasterInfo] = {}
    for rect, info in zip(rects, infos, strict=True):
        if seen.setdefault(rect, info) is not info:
            raise InputError(f"{seen[rect].path} and {info.path.name} cover the same ground. Give one of them.")
    top = min(rect.top for rect in rects)
    left = min(rect.left for rect in rects)
    return [rect.moved(-top, -left) for rect in rects]


def _place_by_names(folder: Path, tiles: dict[TileIndex, _RasterTile], tiling: TileOptions) -> list[Rect]:
    """Return each tile's rectangle in the mosaic, from the index in its name."""
    xs = sorted({index.x for index in tiles})
    ys = sorted({index.y for index in tiles}, reverse=tiling.y_from == "south")
    for (x, y), tile in tiles.items():
        for axis, other in enumerate((tiles[TileIndex(xs[0], y)], tiles[TileIndex(x, ys[0])])):
            if tile.values.shape[axis] != other.values.shape[axis]:
                sizes = [f"{misfit.header.info.columns} × {misfit.header.info.rows}" for misfit in (tile, other)]
                raise InputError(
                    f"{tile.header.info.path} is {sizes[0]}, and does not fit beside {other.header.info.path.name}, "
                    f"which is {sizes[1]}. Build them again."
                )
    grid = [[tiles[TileIndex(x, y)].values for x in xs] for y in ys]
    if tiling.y_from is None and is_upside_down(grid):
        raise InputError(
            f"The tiles in {folder} meet only if y counts from the south. Give --y-from south, or north to insist."
        )
    seams = all_seams(grid)
    overlap = infer_overlap(seams) if tiling.overlap is None else tiling.overlap
    if overlap > min(len(side) for seam in seams for side in seam):
        raise InputError(f"The tiles in {folder} are too small to overlap by {overlap}. See --overlap.")
    tops = np.cumsum([0, *(row[0].shape[0] - overlap for row in grid)]).tolist()
    lefts = np.cumsum([0, *(values.shape[1] - overlap for values in grid[0])]).tolist()
    return [
        Rect(0, 0, *tile.header.info.shape).moved(tops[abs(y - ys[0])], lefts[x - xs[0]])
        for (x, y), tile in tiles.items()
    ]


def _mosaic_info(folder: Path, infos: list[RasterInfo], rects: list[Rect]) -> RasterInfo:
    corner_rect, corner = min(zip(rects, infos, strict=True), key=lambda pair: pair[0])
    shape = max(rect.bottom for rect in rects), max(rect.right for rect in rects)
    georeference = corner.georeference and corner.georeference.moved(-corner_rect.top, -corner_rect.left)
    if georeference and len({info.cell_m for info in infos} | {map_info(folder, shape, georeference)[0].cell_m}) > 1:
        return map_info(folder, shape, georeference, is_image=corner.is_image)[0]
    return replace(corner, path=folder, rows=shape[0], columns=shape[1], georeference=georeference)


def _join_tiles(info: RasterInfo, tiles: list[_RasterTile], rects: list[Rect]) -> tuple[Array, Array | None]:
    """Return the mosaic's values and mask. Where tiles overlap, a void in one does not hide a value in another."""
    values = np.zeros((*info.shape, tiles[0].values.shape[2]), tiles[0].values.dtype)
    covered = np.zeros(info.shape, bool)
    masked = np.zeros(info.shape, bool)
    for tile, rect in zip(tiles, rects, strict=True):
        first = tile.values[..., 0]
        tile_masked = np.zeros(rect.shape, bool) if tile.masked is None else tile.masked
        overwrite = ~covered[rect.slices] | ~(tile_masked | np.isnan(first) | (first == tile.header.channels[0].nodata))
        np.copyto(values[rect.slices], tile.values, where=overwrite[..., None])
        np.copyto(masked[rect.slices], tile_masked, where=overwrite)
        covered[rect.slices] = True
    if not covered.all():
        raise _gap_error(info, tiles, rects, *divmod(int(covered.argmin()), info.columns))
    return values, (masked if masked.any() else None)


def _gap_error(info: RasterInfo, tiles: list[_RasterTile], rects: list[Rect], row: int, column: int) -> InputError:
    """Return the error for a sample that no tile covers, naming a tile beside the gap."""
    assert info.georeference
    _, _, east, _, _, north = info.georeference.moved(row, column).transform
    first_covered = min((rect.left for rect in rects if rect.top <= row < rect.bottom), default=0)
    sides = [("east of", row, column - 1), ("south of", row - 1, column), ("west of", row, first_covered)]
    beside = (
        f", {side} {tile.header.info.path.name}"
        for side, *sample in sides
        for tile, rect in zip(tiles, rects, strict=True)
        if rect.contains(*sample)
    )
    return InputError(f"The tiles in {info.path} lack the one at {east:.9g}, {north:.9g}{next(beside, '')}. Add it.")
