"""Finding the files of a tiled raster by their names, such as `land_x0_y1.png`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.io.raster.formats.detection import READ_SUFFIXES

MAX_TILES = 4096
_TILE_NAME = re.compile(r"(.*)([xy])_?(-?\d{1,9})[-_. ]?(?!\2)([xy])_?(-?\d{1,9})(\D.*|)", re.IGNORECASE)
_MAX_LISTED_NAMES = 4


class TileIndex(NamedTuple):
    """A tile's column and row in its set, as its file name gives them."""

    x: int
    y: int


TileFiles = Mapping[Path, TileIndex | None]
"""The files of one raster, each with its index if its name gives one."""


def find_tiles(path: Path) -> TileFiles:
    """Return the files that a path stands for: a folder's tiles, the set that a tile belongs to, or the file alone."""
    if not path.is_dir():
        parsed = _parse_name(path) if path.is_file() else None
        if parsed is None:
            return {path: None}
        set_name, index = parsed
        return _require_complete(_find_tile_sets(path.parent, (path.suffix.lower(),)).get(set_name, {path: index}))
    sets = list(_find_tile_sets(path, READ_SUFFIXES).values())
    if len(sets) > 1:
        examples = ", ".join(next(iter(tiles)).name for tiles in sets[:_MAX_LISTED_NAMES])
        raise InputError(f"{path} holds {len(sets)} sets of tiles. Give one tile of the set to read: {examples}.")
    if sets:
        return _require_complete(sets[0])
    files = list_raster_files(path)
    if not files:
        raise InputError(f"{path} holds no tiles. Their names should be like land_x0_y0.png.")
    return dict.fromkeys(files)


def list_raster_files(folder: Path, suffixes: tuple[str, ...] = READ_SUFFIXES) -> list[Path]:
    """Return a folder's raster files in order, without hidden ones such as macOS leaves beside each."""
    candidates = (
        path for path in folder.iterdir() if path.suffix.lower() in suffixes and not path.name.startswith(".")
    )
    return sorted(path for path in candidates if path.is_file())


def tile_set_name(path: Path) -> str | None:
    """Return what a tile's file name shares with the others of its set, or None if the name is not a tile's."""
    parsed = _parse_name(path)
    return parsed[0] if parsed else None


def _parse_name(path: Path) -> tuple[str, TileIndex] | None:
    """Return a tile's set name and index, or None if the name is not a tile's."""
    match = _TILE_NAME.fullmatch(path.name)
    if not match:
        return None
    numbers = {match[2].lower(): int(match[3]), match[4].lower(): int(match[5])}
    return f"{match[1]}/{match[6]}".casefold(), TileIndex(**numbers)


def _find_tile_sets(folder: Path, suffixes: tuple[str, ...]) -> dict[str, dict[Path, TileIndex]]:
    sets: dict[str, dict[Path, TileIndex]] = defaultdict(dict)
    for path in list_raster_files(folder, suffixes):
        if parsed := _parse_name(path):
            set_name, index = parsed
            sets[set_name][path] = index
    return sets


def _require_complete(tiles: dict[Path, TileIndex]) -> TileFiles:
    """Return the tiles if they fill a rectangle, and otherwise refuse them."""
    example = next(iter(tiles))
    if len(tiles) > MAX_TILES:
        raise InputError(f"{example.parent} holds {len(tiles):,} tiles, and the limit is {MAX_TILES:,}.")
    seen: dict[TileIndex, Path] = {}
    for path, index in tiles.items():
        if seen.setdefault(index, path) != path:
            raise InputError(f"{seen[index]} and {path.name} are the same tile. Remove one.")
    xs, ys = (range(min(numbers), max(numbers) + 1) for numbers in zip(*seen, strict=True))
    if missing_count := len(xs) * len(ys) - len(seen):
        missing = islice((TileIndex(x, y) for y in ys for x in xs if (x, y) not in seen), _MAX_LISTED_NAMES)
        names = ", ".join(_name_for(example, index) for index in missing)
        more = f" and {missing_count - _MAX_LISTED_NAMES:,} more" if missing_count > _MAX_LISTED_NAMES else ""
        raise InputError(
            f"The tiles in {example.parent} lack {names}{more}. Build them again, or read one with --one-tile."
        )
    return tiles


def _name_for(example: Path, index: TileIndex) -> str:
    """Return the file name that the tile at an index would have, after the pattern of another tile's."""
    match = _TILE_NAME.fullmatch(example.name)
    assert match
    name = example.name
    for letter, digits in ((4, 5), (2, 3)):
        width = len(match[digits]) if match[digits].startswith("0") else 1
        number = getattr(index, match[letter].lower())
        name = f"{name[: match.start(digits)]}{number:0{width}}{name[match.end(digits) :]}"
    return name
