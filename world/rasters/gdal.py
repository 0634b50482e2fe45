"""Reading PNG, TIFF and GeoTIFF, .hgt and .asc through GDAL, which keeps all 16 bits of any PNG."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioError

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.rasters.raster import Raster, RasterInfo

# Only formats that hold their own values: others, such as VRT, can name any file or address.
_DRIVERS = ["PNG", "GTiff", "SRTMHGT", "JPEG", "BMP"]
_PICTURE_DRIVERS = {"PNG", "JPEG", "BMP"}
_EARTH_RADIUS_M = 6_371_008.8
# PNG's whole-image fast path returns a cut file as zeros, with no error.
_OPTIONS = {"GDAL_PNG_WHOLE_IMAGE_OPTIM": "NO", "GDAL_ERROR_ON_LIBJPEG_WARNING": "YES"}


@contextmanager
def open_gdal(path: Path) -> Iterator[Raster]:
    try:
        with warnings.catch_warnings(), rasterio.Env(**_OPTIONS):
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            with rasterio.io.DatasetReader(str(path.resolve()), driver=_DRIVERS) as dataset:
                cell_m = _cell_m(dataset)
                plain_picture = cell_m is None and np.dtype(dataset.dtypes[0]).kind != "i"
                is_image = dataset.driver in _PICTURE_DRIVERS or plain_picture
                info = RasterInfo(path, dataset.height, dataset.width, is_image, cell_m)
                yield Raster(info, lambda: _values(dataset, info))
    except RasterioError as error:
        raise InputError(
            f"{path} is cut short, damaged, or not a PNG, TIFF, EXR, .hgt, .asc or .npy file "
            f"({str(error.__cause__ or error).rstrip('.')}). For a headerless file, give --raw WxH:TYPE."
        ) from error


def _cell_m(dataset: Any) -> tuple[float, float] | None:
    if dataset.crs is None and dataset.transform.is_identity:
        return None
    east, south = dataset.res
    if dataset.crs and dataset.crs.is_geographic:
        shape = dataset.crs.to_dict()
        latitude = (dataset.bounds.top + dataset.bounds.bottom) / 2
        return degrees_to_metres(east, south, latitude, shape.get("R") or shape.get("a") or _EARTH_RADIUS_M)
    unit_m = dataset.crs.linear_units_factor[1] if dataset.crs and dataset.crs.is_projected else 1.0
    return east * unit_m, south * unit_m


def degrees_to_metres(
    east: float, south: float, latitude: float, radius_m: float = _EARTH_RADIUS_M
) -> tuple[float, float]:
    return math.radians(east) * radius_m * math.cos(math.radians(latitude)), math.radians(south) * radius_m


def _values(dataset: Any, info: RasterInfo) -> Array:
    values: Array = np.moveaxis(dataset.read(list(dataset.indexes[:4])), 0, -1)
    if info.cell_m and dataset.transform.e > 0:  # stored south-up
        values = values[::-1]
    if info.is_image and values.dtype.kind == "u":
        return values
    void = values == dataset.nodata
    values = values.astype(np.float32, copy=False)
    values[void] = np.nan
    if (dataset.scales[0], dataset.offsets[0]) != (1, 0):
        values = values * np.float32(dataset.scales[0]) + np.float32(dataset.offsets[0])
    return values
