"""Opening a raster, whether it is one file or a set of tiles."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyrelago.world.core.errors import explain_os_errors
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.formats.detection import open_raster_file
from pyrelago.world.io.raster.tiles.file_names import find_tiles
from pyrelago.world.io.raster.tiles.mosaic import TileOptions, read_mosaic


@contextmanager
def open_raster(
    path: Path, raw: str | None = None, tiling: TileOptions | None = None, progress: Progress = no_progress
) -> Iterator[Raster]:
    """Open a file, a folder of tiles, or the whole set that one tile belongs to, as one raster.

    The values can be read for as long as the context is open. `raw` is the layout of headerless files.
    """
    tiling = tiling or TileOptions()
    with explain_os_errors("read", path):
        tiles = {path: None} if tiling.one_tile else find_tiles(path)
    if len(tiles) > 1:
        yield read_mosaic(path if path.is_dir() else path.parent, tiles, raw, tiling, progress)
    else:
        with open_raster_file(next(iter(tiles)), raw) as raster:
            yield raster
