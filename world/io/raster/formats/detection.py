"""Detecting a raster file's format, and opening the file with that format's reader."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from pyrelago.world.core.errors import check_file, explain_os_errors
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.formats.esri import is_esri, open_esri
from pyrelago.world.io.raster.formats.npy import open_npy
from pyrelago.world.io.raster.formats.raw import RAW_SUFFIXES, open_raw
from pyrelago.world.io.raster.formats.xyz import open_xyz

READ_SUFFIXES = (
    *(".png", ".tif", ".tiff", ".exr", ".hgt", ".asc", ".xyz", ".npy", *sorted(RAW_SUFFIXES)),
    *(".jpg", ".jpeg", ".bmp", ".tga", ".webp", ".gif", ".pgm", ".ppm", ".jp2"),
    *(".dem", ".img", ".bil", ".bip", ".bsq", ".flt", ".dat", ".envi", ".bt", ".ter", ".hf2", ".hfz", ".grd"),
    *(".dt0", ".dt1", ".dt2", ".nc", ".nc4", ".grb", ".grb2", ".grib2", ".sdat", ".rst", ".lcp"),
)
"""The extensions that the window offers. A file with any other extension is recognised by its contents."""


@contextmanager
def open_raster_file(path: Path, raw: str | None = None) -> Iterator[Raster]:
    """Open one file of any supported format. `raw` is the layout of a headerless file, as `--raw` gives it."""
    with explain_os_errors("read", path):
        check_file(path)
        with _choose_reader(path, raw) as raster:
            yield raster


def is_headerless(path: Path) -> bool:
    """Return whether a file's extension says that it is raw, and no ENVI or Esri header lies beside it."""
    headers = (Path(f"{stem}{suffix}") for stem in (path, path.parent / path.stem) for suffix in (".hdr", ".HDR"))
    return path.suffix.lower() in RAW_SUFFIXES and not any(header.is_file() for header in headers)


def _choose_reader(path: Path, raw: str | None) -> AbstractContextManager[Raster]:
    """Return the reader for a file. GDAL and OpenEXR are slow to import, so each is imported only when needed."""
    suffix = path.suffix.lower()
    if raw or is_headerless(path):
        return open_raw(path, raw)
    if suffix == ".npy":
        return open_npy(path)
    if suffix == ".exr":
        from pyrelago.world.io.raster.formats.exr import open_exr

        return open_exr(path)
    if suffix == ".asc" or is_esri(path):
        return open_esri(path)
    if suffix in (".xyz", ".csv", ".tsv", ".txt"):
        return open_xyz(path)
    from pyrelago.world.io.raster.formats.gdal import open_gdal

    return open_gdal(path)
