"""Joining tiles into one raster, by their coordinates if they have any, and otherwise by their names."""

from collections.abc import Sequence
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

Y_ORIGINS = "north", "south"
_MAX_OVERLAP = 64
_SHARED_EDGE_TOLERANCE = 0.3
"""Edges are shared if they differ by less than this share of the step between neighbouring samples."""
_SMOOTHNESS_RATIO = 4.0
_GRID_TOLERANCE_PX = 0.02


@dataclass(frozen=True)
class TileOptions:
    """What the designer has said about a set of tiles."""

    y_from: str | None = None
    overlap: int | None = None
    """Samples that neighbours have in common: 1 for shared edges."""
    one_tile: bool = False

    def __post_init__(self) -> None:
        if self.y_from not in (None, *Y_ORIGINS):
            raise InputError(f"Tiles cannot count from {self.y_from!r:.40}. Give --y-from north or south.")
        if self.overlap is not None and self.overlap < 0:
            raise InputError("Tiles cannot overlap by less than 0. Give --overlap 1 for shared edges, or 0.")


class _RasterTile(NamedTuple):
    header: Raster
    """Its file is closed."""
    values: Array
    masked: Array | None


def read_mosaic(folder: Path, files: TileFiles, raw: str | None, tiling: TileOptions, progress: Progress) -> Raster:
    tiles = _unify_values(_read_tiles(folder, list(files), raw, progress))
    infos = [tile.header.info for tile in tiles]
    indices = [index for index in files.values() if index]
    places = {info.georeference for info in infos}
    if None not in places and len(places) > 1:
        rects = _place_by_coordinates(infos)
    elif indices:
        rects = _place_by_names(folder, dict(zip(indices, tiles, strict=True)), tiling)
    else:
        raise InputError(
            f"{folder} holds {len(tiles)} rasters with nothing to lay them out by. Give one of them, or name tiles "
            "like land_x0_y0.png."
        )
    info = _mosaic_info(folder, infos, rects)
    values, hidden = _join_tiles(info, tiles, rects)
    first = tiles[0].header
    notes = list(first.notes)
    starts = {min(numbers) for numbers in zip(*indices, strict=True)}
    if starts - {0} and starts != {1} and min(starts) >= 0:
        notes.append(f"The tiles in {folder} start at {min(files, key=lambda path: files[path] or ()).name}, not at 0.")
    return replace(
        first, info=info, load=lambda wanted: values[..., list(wanted)], notes=tuple(notes), read_mask=lambda: hidden
    )


def _read_tiles(folder: Path, paths: list[Path], raw: str | None, progress: Progress) -> list[_RasterTile]:
    """All the headers are read before any values, so that a set past the limit is refused at once."""
    count = 0
    samples = 0
    for path in track_progress(paths, "Finding tiles", progress):
        with open_raster_file(path, raw) as raster:
            samples += raster.info.rows * raster.info.columns
            count += raster.info.rows * raster.info.columns * len(raster.channels)
        if count > MAX_VALUES or samples > MAX_VALUES // 3:  # which leaves room for overlaps
            raise InputError(f"The tiles in {folder} are past the limit of {MAX_VALUES // 4:,} samples. Use fewer.")
    tiles = []
    for path in track_progress(paths, "Reading tiles", progress):
        with open_raster_file(path, raw) as raster:
            tiles.append(_RasterTile(raster, raster.read(), raster.read_mask()))
    return tiles


def _unify_values(tiles: list[_RasterTile]) -> list[_RasterTile]:
    """The tiles with their numbers meaning the same in each, though each may have its own colour table or scale."""
    if len({None if tile.header.colour_table is None else tile.header.colour_table.tobytes() for tile in tiles}) > 1:
        tiles = list(map(_without_colour_table, tiles))
    if len({(repr(tile.header.channels), tile.values.dtype) for tile in tiles}) > 1:
        tiles = [tile if tile.header.info.is_image else _apply_scale(tile) for tile in tiles]
    for first, second in pairwise(tiles):
        if _describe_values(first) != _describe_values(second):
            raise InputError(
                f"{first.header.info.path} holds {_describe_values(first)}, but {second.header.info.path.name} holds "
                f"{_describe_values(second)}. "
                f"Export the tiles alike{', or give --raw WxH:TYPE' * bool(first.header.sample_type)}."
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
    for at, channel in enumerate(tile.header.channels):
        values[..., at] = values[..., at] * channel.scale[0] + channel.scale[1]
        values[tile.values[..., at] == channel.nodata, at] = np.nan
    channels = tuple(Channel(one.name, unit=one.unit) for one in tile.header.channels)
    return _RasterTile(replace(tile.header, channels=channels), values, tile.masked)


def _place_by_coordinates(infos: list[RasterInfo]) -> list[Rect]:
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
    """Each tile's block of the whole."""
    xs = sorted({index.x for index in tiles})
    ys = sorted({index.y for index in tiles}, reverse=tiling.y_from == "south")
    for (x, y), tile in tiles.items():
        for axis, other in enumerate((tiles[TileIndex(xs[0], y)], tiles[TileIndex(x, ys[0])])):
            if tile.values.shape[axis] != other.values.shape[axis]:
                sizes = [f"{one.header.info.columns} × {one.header.info.rows}" for one in (tile, other)]
                raise InputError(
                    f"{tile.header.info.path} is {sizes[0]}, and does not fit beside {other.header.info.path.name}, "
                    f"which is {sizes[1]}. Build them again."
                )
    table = [[tiles[TileIndex(x, y)].values for x in xs] for y in ys]
    if tiling.y_from is None and _SMOOTHNESS_RATIO * _mismatch(_row_seams(table[::-1])) < _mismatch(_row_seams(table)):
        raise InputError(
            f"The tiles in {folder} meet only if y counts from the south. Give --y-from south, or north to insist."
        )
    seams = _row_seams(table) + [pair for row in table for pair in pairwise(one.swapaxes(0, 1) for one in row)]
    overlap = _infer_overlap(seams) if tiling.overlap is None else tiling.overlap
    if overlap > min(len(side) for seam in seams for side in seam):
        raise InputError(f"The tiles in {folder} are too small to overlap by {overlap}. See --overlap.")
    tops = np.cumsum([0, *(row[0].shape[0] - overlap for row in table)]).tolist()
    lefts = np.cumsum([0, *(one.shape[1] - overlap for one in table[0])]).tolist()
    return [
        Rect(0, 0, *tile.header.info.shape).moved(tops[abs(y - ys[0])], lefts[x - xs[0]])
        for (x, y), tile in tiles.items()
    ]


_Seams = Sequence[tuple[Array, Array]]
"""Pairs of tiles, each turned so that the first one's last row meets the second one's first."""


def _row_seams(table: list[list[Array]]) -> list[tuple[Array, Array]]:
    return [pair for upper, lower in pairwise(table) for pair in zip(upper, lower, strict=True)]


def _difference(first: Array, second: Array) -> float:
    with np.errstate(all="ignore"):
        gaps = np.abs(first.astype(np.float64) - second)
    return float(gaps[gaps < 1e12].sum())


def _mismatch(seams: _Seams) -> float:
    """How badly tiles meet. The step within them is added, so that two good joins are never told apart."""
    return 0.0 if _exact_overlap(seams) else _inner_step(seams) + sum(_difference(a[-1], b[0]) for a, b in seams)


def _inner_step(seams: _Seams) -> float:
    """The difference between neighbouring rows beside the seams."""
    return sum(_difference(a[-1], a[-2:][0]) + _difference(b[0], b[:2][-1]) for a, b in seams) / 2


def _exact_overlap(seams: _Seams) -> int:
    """The number of rows that every pair has in common, or 0 if it is none or the ground there is level."""
    if _inner_step(seams) == 0:
        return 0
    most = min(_MAX_OVERLAP, max(len(side) for seam in seams for side in seam) // 2)
    for rows in range(1, min(most, *(len(side) for seam in seams for side in seam)) + 1):
        if all(np.array_equal(a[-rows:], b[:rows], equal_nan=True) for a, b in seams):
            return rows
    return 0


def _infer_overlap(seams: _Seams) -> int:
    step = _inner_step(seams)
    across = sum(_difference(a[-1], b[0]) for a, b in seams)
    if step == across == 0:  # the values cannot tell, but tiles that share edges have sides of 2ⁿ + 1 or the like
        return len(seams[0][0]) % 2
    return _exact_overlap(seams) or int(across < _SHARED_EDGE_TOLERANCE * step)


def _mosaic_info(folder: Path, infos: list[RasterInfo], rects: list[Rect]) -> RasterInfo:
    rect, corner = min(zip(rects, infos, strict=True), key=lambda pair: pair[0])
    shape = max(one.bottom for one in rects), max(one.right for one in rects)
    place = corner.georeference and corner.georeference.moved(-rect.top, -rect.left)
    if place and len({info.cell_m for info in infos} | {map_info(folder, shape, place)[0].cell_m}) > 1:
        return map_info(folder, shape, place, is_image=corner.is_image)[0]
    return replace(corner, path=folder, rows=shape[0], columns=shape[1], georeference=place)


def _join_tiles(info: RasterInfo, tiles: list[_RasterTile], rects: list[Rect]) -> tuple[Array, Array | None]:
    """The values, and what is hidden. Where tiles overlap, one's void does not hide another's value."""
    values = np.zeros((*info.shape, tiles[0].values.shape[2]), tiles[0].values.dtype)
    covered = np.zeros(info.shape, bool)
    hidden = np.zeros(info.shape, bool)
    for tile, rect in zip(tiles, rects, strict=True):
        first = tile.values[..., 0]
        masked = np.zeros(rect.shape, bool) if tile.masked is None else tile.masked
        wins = ~covered[rect.slices] | ~(masked | np.isnan(first) | (first == tile.header.channels[0].nodata))
        np.copyto(values[rect.slices], tile.values, where=wins[..., None])
        np.copyto(hidden[rect.slices], masked, where=wins)
        covered[rect.slices] = True
    if not covered.all():
        raise _gap_error(info, tiles, rects, *divmod(int(covered.argmin()), info.columns))
    return values, hidden if hidden.any() else None


def _gap_error(info: RasterInfo, tiles: list[_RasterTile], rects: list[Rect], row: int, column: int) -> InputError:
    assert info.georeference
    _, _, east, _, _, north = info.georeference.moved(row, column).transform
    sides = [("east of", row, column - 1), ("south of", row - 1, column)]
    sides += [("west of", row, min((one.left for one in rects if one.top <= row < one.bottom), default=0))]
    beside = (
        f", {side} {tile.header.info.path.name}"
        for side, *sample in sides
        for tile, rect in zip(tiles, rects, strict=True)
        if rect.contains(*sample)
    )
    return InputError(f"The tiles in {info.path} lack the one at {east:.9g}, {north:.9g}{next(beside, '')}. Add it.")
