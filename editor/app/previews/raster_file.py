"""What a dialog shows about a raster file."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.raster.core.raster import RasterInfo
from pyrelago.world.io.raster.formats.detection import is_headerless, open_raster_file
from pyrelago.world.io.raster.tiles.file_names import list_raster_files, tile_set_name

SIDE_PX = 240
_MOST_WARNINGS = 4


class RasterSummary(NamedTuple):
    """The facts about a raster file that decide which of a dialog's fields apply to it."""

    channels: tuple[str, ...] = ()
    is_colour: bool = False
    is_map: bool = False
    is_tile: bool = False
    may_be_raw: bool = False


class RasterPreview(NamedTuple):
    """The picture, description and warnings that a dialog shows for a raster file."""

    file: RasterSummary
    picture: Array | None
    """RGBA bytes, or None if the file is refused."""
    facts: str
    """A description of the file and its result, or why it is refused."""
    warnings: list[str]

    @classmethod
    def of(
        cls, file: RasterSummary, paths: Sequence[Path], picture: Array | None, facts: str, warnings: list[str]
    ) -> "RasterPreview":
        """A preview whose texts name the files without their folders."""

        def shortened(text: str) -> str:
            for folder in (paths[0].parent, paths[0].parent.parent):
                text = text.replace(f"{folder}{os.sep}", "")
            return text

        return cls(file, picture, shortened(facts), [*map(shortened, dict.fromkeys(warnings))][:_MOST_WARNINGS])


def describe_file(path: Path, raw: str | None) -> RasterSummary:
    """The facts of a file or of a folder's first tile, as far as they can be read. The import tells what is wrong."""
    is_tile = False
    try:
        file = next(iter(list_raster_files(path)), path) if path.is_dir() else path
        is_tile = tile_set_name(file) is not None
        with open_raster_file(file, raw) as raster:
            names = tuple(channel.name for channel in raster.channels)
            is_colour = raster.colour_table is not None or [one.role for one in raster.channels[:2]] == ["red", "green"]
            return RasterSummary(names, is_colour, bool(raster.info.georeference), is_tile, is_headerless(file))
    except (InputError, OSError):
        return RasterSummary(is_tile=is_tile, may_be_raw=True)


def size_of(info: RasterInfo) -> str:
    """Return a phrase that gives a raster's size in samples."""
    subject = "The tiles have" if info.path.is_dir() else "The file has"
    return f"{subject} {info.columns:,} × {info.rows:,} samples"
