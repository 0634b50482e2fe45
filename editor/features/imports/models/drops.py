"""Telling models and kits from the other things that are dropped on the window."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path

from pyrelago.world.io.mesh.reader import MODEL_SUFFIXES
from pyrelago.world.io.raster.tiles.file_names import list_raster_files, tile_set_name
from pyrelago.world.storage.files.layout import WORLD_FILE

TILE_SUFFIXES = ".hgt", ".dem", ".dt0", ".dt1", ".dt2"
"""Several of these are always tiles of one terrain."""
_MAX_LOOKED_AT = 2000
"""The window waits for this look into a folder. One that has more entries is left to the dialog's own search."""


def models_among(paths: list[Path]) -> list[Path]:
    """Return the models' files and the kits' folders among some paths. A world and a terrain's tiles are neither."""
    return [path for path in paths if (_is_kit(path) if path.is_dir() else path.suffix.lower() in MODEL_SUFFIXES)]


def _is_kit(folder: Path) -> bool:
    try:
        rasters = list_raster_files(folder)
    except OSError:
        return False
    if sum(bool(tile_set_name(path)) or path.suffix.lower() in TILE_SUFFIXES for path in rasters) > 1:
        return False  # terrain tools write meshes beside their tiles
    waiting = deque([str(folder)])
    count = 0
    while waiting and count < _MAX_LOOKED_AT:
        with suppress(OSError), os.scandir(waiting.popleft()) as scan:
            entries = [entry for entry in scan if not entry.name.startswith(".")]
            count += len(entries)
            if all(entry.name != WORLD_FILE for entry in entries):
                if any(entry.name.lower().endswith(MODEL_SUFFIXES) and entry.is_file() for entry in entries):
                    return True
                waiting += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
    return bool(waiting) and not rasters
