"""Merging one file with nothing known of the others, as git asks of a merge driver."""

from contextlib import suppress
from typing import Any, NamedTuple, cast

import numpy as np

from pyrelago.world.core.errors import InputError
from pyrelago.world.modifiers.stack import MODIFIERS_GROUP
from pyrelago.world.storage.files.array_file import ArrayFile
from pyrelago.world.storage.files.layout import ISLANDS_FOLDER, PATHS_GROUP, path_parts
from pyrelago.world.storage.files.text_file import Fields, encode_text, parse_text
from pyrelago.world.storage.files.world_files import FileContent
from pyrelago.world.storage.format.things import validate_thing
from pyrelago.world.version_control.merge.arrays import MINE, merge_arrays
from pyrelago.world.version_control.merge.fields import merge_fields
from pyrelago.world.version_control.merge.questions import Side, Sides
from pyrelago.world.version_control.merge.rasters import is_raster_path, merged_together

_LAID_OUT_KINDS = PATHS_GROUP, "lines"
"""What these are made of lies in other files, so they are merged only with the whole world."""
GRID_FIELDS = "rows", "columns", "spacing_m"


class MergedFile(NamedTuple):
    """A file with both sides' changes, and with mine where they conflict."""

    content: FileContent
    is_clean: bool


def merge_single_file(path: str, versions: Sides[FileContent | None]) -> MergedFile | None:
    """Return a file's merge, or None if it needs the rest of the world, or one side's must be taken whole."""
    with suppress(InputError):
        if path_parts(path).kind in _LAID_OUT_KINDS or (is_raster_path(path) and len(merged_together(path)) > 1):
            return None
        if all(isinstance(one, ArrayFile) for one in versions):
            if merge := merge_arrays([cast(Sides[ArrayFile], versions)]):
                return MergedFile(merge.settle(np.full(len(merge.conflicts), MINE))[0], not len(merge.conflicts))
        elif all(isinstance(one, bytes) for one in versions):
            return _merge_text(path, Sides(*(checked_fields(path, one) for one in cast(Sides[bytes], versions))))
    return None


def checked_fields(path: str, data: bytes) -> Fields:
    """Return the fields of a text file, or raise `InputError` unless they are a valid thing with that path."""
    fields = parse_text(path, data)
    validate_thing(path, path_parts(path), fields, path)
    return fields


def _merge_text(path: str, versions: Sides[Fields]) -> MergedFile | None:
    grids = {tuple(fields.get(name) for name in GRID_FIELDS) for fields in versions}
    if any(fields.get("line") for fields in versions) or (path_parts(path).kind == ISLANDS_FOLDER and len(grids) > 1):
        return None
    conflicts = []

    def choose(name: str, values: Sides[Any]) -> str:
        conflicts.append(name)
        return Side.MINE

    merged = encode_text(merge_fields(versions, choose, path_parts(path).kind == MODIFIERS_GROUP))
    checked_fields(path, merged)
    return MergedFile(merged, not conflicts)
