"""Reading PNG, TIFF and GeoTIFF and .hgt through GDAL, which keeps all 16 bits of any PNG."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.enums import ColorInterp
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.rasters.geography import EARTH_RADIUS_M, Cell, degrees_to_metres, unitless_cell_m
from pyrelago.world.rasters.raster import Raster, RasterInfo

# Only formats that hold their own values: others, such as VRT, can name any file or address.
_DRIVERS = ["PNG", "GTiff", "SRTMHGT", "JPEG", "BMP"]
_PICTURE_DRIVERS = {"PNG", "JPEG", "BMP"}
# PNG's whole-image fast path returns a cut file as zeros, with no error.
_OPTIONS = {"GDAL_PNG_WHOLE_IMAGE_OPTIM": "NO", "GDAL_ERROR_ON_LIBJPEG_WARNING": "YES"}


@contextmanager
def open_gdal(path: Path) -> Iterator[Raster]:
    try:
        with warnings.catch_warnings(), rasterio.Env(**_OPTIONS):
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            with rasterio.io.DatasetReader(str(path.resolve()), driver=_DRIVERS) as dataset:
                yield _raster(path, dataset)
    except RasterioError as error:
        raise InputError(
            f"{path} is cut short, damaged, or not a PNG, TIFF, EXR, .hgt, .asc or .npy file "
            f"({str(error.__cause__ or error).rstrip('.')}). For a headerless file, give --raw WxH:TYPE."
        ) from error


def _raster(path: Path, dataset: Any) -> Raster:
    cell_m, notes = _cell_m(path, dataset)
    plain_picture = cell_m is None and np.dtype(dataset.dtypes[0]).kind != "i"
    info = RasterInfo(path, dataset.height, dataset.width, dataset.driver in _PICTURE_DRIVERS or plain_picture, cell_m)
    south_up, east_left = (dataset.transform.e > 0, dataset.transform.a < 0) if cell_m else (False, False)
    bits = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS")
    indexed = dataset.colorinterp[0] == ColorInterp.palette

    def read() -> Array:
        values: Array = np.moveaxis(dataset.read(list(dataset.indexes[:4])), 0, -1)
        return values[:: -1 if south_up else 1, :: -1 if east_left else 1]

    return Raster(
        info,
        read,
        notes,
        dataset.nodata,
        white=2 ** int(bits) - 1 if bits and not indexed else None,
        colours=np.array(list(dataset.colormap(1).values()), np.uint8) if indexed else None,
        scale=(dataset.scales[0], dataset.offsets[0]),
    )


def _cell_m(path: Path, dataset: Any) -> tuple[Cell | None, tuple[str, ...]]:
    crs, cell, north = dataset.crs, dataset.res, dataset.transform.f + dataset.transform.e * dataset.height / 2
    if dataset.transform.is_identity:
        return None, ()
    if not dataset.transform.is_rectilinear or dataset.transform.a == 0:
        raise InputError(f"{path} is turned from north. Reproject it so that north is at the top.")
    if not crs:
        return unitless_cell_m(path, cell, north)
    shape = crs.to_dict()
    if crs.is_geographic:
        return degrees_to_metres(cell, north, shape.get("R") or shape.get("a") or EARTH_RADIUS_M), ()
    unit_m = crs.linear_units_factor[1] if crs.is_projected else 1.0
    if shape.get("proj") in ("merc", "webmerc"):  # a web map's metres are true only at the equator
        unit_m /= math.cosh(north * unit_m / EARTH_RADIUS_M)
    return (cell[0] * unit_m, cell[1] * unit_m), ()
