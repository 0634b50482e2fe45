"""Opening one file of any supported format as a raster."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np

from pyrelago.world.core.errors import InputError, check_file, explain_os_errors
from pyrelago.world.io.raster.core.raster import Raster, RasterInfo, default_channels
from pyrelago.world.io.raster.formats.esri import is_esri, open_esri
from pyrelago.world.io.raster.formats.raw import RAW_SUFFIXES, open_raw
from pyrelago.world.io.raster.formats.xyz import open_xyz

READ_SUFFIXES = (
    *(".png", ".tif", ".tiff", ".exr", ".hgt", ".asc", ".xyz", ".npy", *sorted(RAW_SUFFIXES)),
    *(".jpg", ".jpeg", ".bmp", ".tga", ".webp", ".gif", ".pgm", ".ppm", ".jp2"),
    *(".dem", ".img", ".bil", ".bip", ".bsq", ".flt", ".dat", ".envi", ".bt", ".ter", ".hf2", ".hfz", ".grd"),
    *(".dt0", ".dt1", ".dt2", ".nc", ".nc4", ".grb", ".grb2", ".grib2", ".sdat", ".rst", ".lcp"),
)
"""What the window offers. A file with another ending is told by its contents."""


@contextmanager
def open_raster_file(path: Path, raw: str | None = None) -> Iterator[Raster]:
    with explain_os_errors("read", path):
        check_file(path)
        with _choose_reader(path, raw) as raster:
            yield raster


def is_headerless(path: Path) -> bool:
    """Whether a file's name says that it is raw, and no ENVI or Esri header lies beside it."""
    headers = (Path(f"{stem}{suffix}") for stem in (path, path.parent / path.stem) for suffix in (".hdr", ".HDR"))
    return path.suffix.lower() in RAW_SUFFIXES and not any(header.is_file() for header in headers)


def _choose_reader(path: Path, raw: str | None) -> AbstractContextManager[Raster]:
    """GDAL and OpenEXR are slow to import, so only the one that is needed is."""
    suffix = path.suffix.lower()
    if raw or is_headerless(path):
        return open_raw(path, raw)
    if suffix == ".npy":
        return _open_npy(path)
    if suffix == ".exr":
        from pyrelago.world.io.raster.formats.exr import open_exr

        return open_exr(path)
    if suffix == ".asc" or is_esri(path):
        return open_esri(path)
    if suffix in (".xyz", ".csv", ".tsv", ".txt"):
        return open_xyz(path)
    from pyrelago.world.io.raster.formats.gdal import open_gdal

    return open_gdal(path)


@contextmanager
def _open_npy(path: Path) -> Iterator[Raster]:
    try:
        values = np.lib.format.open_memmap(path, "r")
    except (ValueError, TokenError) as error:
        raise InputError(
            f"{path} is cut short, or is not a NumPy array of numbers ({error}). Save it again."
        ) from error
    if values.dtype.kind not in "biuf" or values.ndim < 2 or values.shape[2:] not in ((), (1,), (2,), (3,), (4,)):
        raise InputError(
            f"{path} holds {values.dtype} in the shape {values.shape}. It must hold numbers as rows × columns, "
            "or for wind rows × columns × 2."
        )
    info = RasterInfo(path, values.shape[0], values.shape[1], is_image=False)
    stack = np.atleast_3d(values)
    yield Raster(
        info, default_channels(stack.shape[2]), lambda wanted: np.asarray(stack[..., list(wanted)], np.float32)
    )
