"""Opening a file, or the set of tiles that it stands for, as one raster."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyrelago.world.errors import explaining_os_errors
from pyrelago.world.progress import Progress, silent
from pyrelago.world.rasters.formats import open_file
from pyrelago.world.rasters.mosaic import Tiling, mosaic
from pyrelago.world.rasters.raster import Raster
from pyrelago.world.rasters.tile_names import tiles_of


@contextmanager
def open_raster(
    path: Path, raw: str | None = None, tiling: Tiling | None = None, progress: Progress = silent
) -> Iterator[Raster]:
    """Read a file's header, or a folder's tiles. The values can be read for as long as the context is open."""
    tiling = tiling or Tiling()
    with explaining_os_errors("read", path):
        tiles = {path: None} if tiling.one_tile else tiles_of(path)
    if len(tiles) > 1:
        yield mosaic(path if path.is_dir() else path.parent, tiles, raw, tiling, progress)
    else:
        with open_file(next(iter(tiles)), raw) as raster:
            yield raster
