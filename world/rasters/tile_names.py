"""Finding the files of a tiled build by their names, such as `land_x0_y1.png`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pyrelago.world.errors import InputError
from pyrelago.world.rasters.formats import READ_SUFFIXES

MAX_TILES = 4096
_NAME = re.compile(r"(.*)([xy])_?(-?\d{1,9})[-_. ]?(?!\2)([xy])_?(-?\d{1,9})(\D.*|)", re.IGNORECASE)
_TOLD = 4


class TileIndex(NamedTuple):
    x: int
    y: int


Tiles = Mapping[Path, TileIndex | None]


def tiles_of(path: Path) -> Tiles:
    """The files that a path stands for. Those of a folder have no index if their names give none."""
    if not path.is_dir():
        if not (path.is_file() and (named := _parsed(path))):
            return {path: None}
        return _complete(_sets(path.parent, (path.suffix.lower(),)).get(named[0], {path: named[1]}))
    sets = list(_sets(path, READ_SUFFIXES).values())
    if len(sets) > 1:
        examples = ", ".join(next(iter(one)).name for one in sets[:_TOLD])
        raise InputError(f"{path} holds {len(sets)} sets of tiles. Give one tile of the set to read: {examples}.")
    if sets:
        return _complete(sets[0])
    if not (files := rasters_in(path)):
        raise InputError(f"{path} holds no tiles. Their names should be like land_x0_y0.png.")
    return dict.fromkeys(files)


def rasters_in(folder: Path, suffixes: tuple[str, ...] = READ_SUFFIXES) -> list[Path]:
    """The raster files of a folder, without hidden ones such as macOS leaves beside each."""
    named = (one for one in folder.iterdir() if one.suffix.lower() in suffixes and not one.name.startswith("."))
    return sorted(one for one in named if one.is_file())


def set_name(path: Path) -> str | None:
    """What a tile's name has in common with the others of its set, or None if it is not a tile's."""
    named = _parsed(path)
    return named[0] if named else None


def _parsed(path: Path) -> tuple[str, TileIndex] | None:
    if not (match := _NAME.fullmatch(path.name)):
        return None
    numbers = {match[2].lower(): int(match[3]), match[4].lower(): int(match[5])}
    return f"{match[1]}/{match[6]}".casefold(), TileIndex(**numbers)


def _sets(folder: Path, suffixes: tuple[str, ...]) -> dict[str, dict[Path, TileIndex]]:
    sets: dict[str, dict[Path, TileIndex]] = defaultdict(dict)
    for path in rasters_in(folder, suffixes):
        if named := _parsed(path):
            sets[named[0]][path] = named[1]
    return sets


def _complete(tiles: dict[Path, TileIndex]) -> Tiles:
    """The tiles, if they fill a rectangle."""
    example = next(iter(tiles))
    if len(tiles) > MAX_TILES:
        raise InputError(f"{example.parent} holds {len(tiles):,} tiles, and the limit is {MAX_TILES:,}.")
    seen: dict[TileIndex, Path] = {}
    for path, index in tiles.items():
        if seen.setdefault(index, path) != path:
            raise InputError(f"{seen[index]} and {path.name} are the same tile. Remove one.")
    xs, ys = (range(min(numbers), max(numbers) + 1) for numbers in zip(*seen, strict=True))
    if count := len(xs) * len(ys) - len(seen):
        missing = islice((TileIndex(x, y) for y in ys for x in xs if (x, y) not in seen), _TOLD)
        names = ", ".join(_name_for(example, index) for index in missing)
        more = f" and {count - _TOLD:,} more" if count > _TOLD else ""
        raise InputError(
            f"The tiles in {example.parent} lack {names}{more}. Build them again, or read one with --one-tile."
        )
    return tiles


def _name_for(example: Path, index: TileIndex) -> str:
    match = _NAME.fullmatch(example.name)
    assert match
    name = example.name
    for letter, digits in ((4, 5), (2, 3)):
        width = len(match[digits]) if match[digits].startswith("0") else 1
        number = getattr(index, match[letter].lower())
        name = f"{name[: match.start(digits)]}{number:0{width}}{name[match.end(digits) :]}"
    return name
