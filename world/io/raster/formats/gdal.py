"""Reading pictures and elevation files through GDAL, which keeps all 16 bits of any PNG."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, check_file
from pyrelago.world.core.grid import Rect
from pyrelago.world.io.raster.core.coordinates import make_georeference, map_info, split_crs
from pyrelago.world.io.raster.core.raster import (
    HEIGHT_OFFSET_TAG,
    HEIGHT_SCALE_TAG,
    MAX_VALUES,
    RGBA,
    SPACING_TAG,
    Channel,
    Raster,
    RasterInfo,
    WindowedLoad,
)
from pyrelago.world.io.raster.core.units import is_unit_stated
from pyrelago.world.io.raster.formats.external_references import check_before_opening, check_before_reading

# Only formats that hold their own values. Others, such as VRT, ERS, MRF and PDS, can name any file or address.
_IMAGE_DRIVERS = ["PNG", "JPEG", "BMP", "GIF", "WEBP", "TGA", "PNM", "SGI"]
_IMAGE_OR_MAP_DRIVERS = ["GTiff", "JP2OpenJPEG", "HFA", "ENVI", "EHdr", "KRO", "FIT"]
_TERRAIN_DRIVERS = ["Terragen", "Leveller"]
"""These formats have a cell size but no coordinates, and north is at the top whatever their transform says."""
_MAP_DRIVERS = [
    *("SRTMHGT", "DTED", "USGSDEM", "JDEM", "ACE2", "BT", "HF2", "SIGDEM", "BLX", "RMF", "GSAG", "GSBG", "GS7BG"),
    *("netCDF", "GRIB", "SAGA", "RST", "RRASTER", "PCRaster", "ZMap", "GXF", "NWT_GRD", "LAN", "LCP"),
]
_DRIVERS = _IMAGE_DRIVERS + _IMAGE_OR_MAP_DRIVERS + _TERRAIN_DRIVERS + _MAP_DRIVERS
_GDAL_OPTIONS = {
    "GDAL_PNG_WHOLE_IMAGE_OPTIM": "NO",  # that fast path returns a truncated file as zeros, with no error
    "GDAL_ERROR_ON_LIBJPEG_WARNING": "YES",
    "GTIFF_REPORT_COMPD_CS": "YES",
}
_MAX_VARIABLES = 64
_MAX_BANDS = 256


@contextmanager
def open_gdal(path: Path) -> Iterator[Raster]:
    """Open a file as a raster, with one of the allowed GDAL drivers."""
    try:
        with warnings.catch_warnings(), rasterio.Env(**_GDAL_OPTIONS), ExitStack() as stack:
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            check_before_opening(path)
            dataset = stack.enter_context(rasterio.io.DatasetReader(_dataset_name(path, stack), driver=_DRIVERS))
            yield _wrap_dataset(path, dataset) if dataset.count else _wrap_netcdf_variables(path, dataset, stack)
    except (RasterioError, CRSError, CPLE_BaseError, UnicodeDecodeError) as error:
        raise InputError(
            f"{path} is cut short, damaged, or not a PNG, TIFF, EXR or other raster file that holds its own values "
            f"({str(error.__cause__ or error).rstrip('.')}). For a headerless file, give --raw WxH:TYPE."
        ) from error


def _dataset_name(path: Path, stack: ExitStack) -> str:
    """Return the name that GDAL should open: the file's path, or for classic netCDF a copy in memory.

    GDAL reads the missing part of a truncated classic netCDF file as zeros from a disk, but refuses it in memory.
    """
    with path.open("rb") as stream:
        if stream.read(3) != b"CDF":
            return str(path.absolute())
    check_file(path, 2 * MAX_VALUES)
    return str(stack.enter_context(rasterio.MemoryFile(path.read_bytes(), ext=".nc")).name)


def _wrap_dataset(path: Path, dataset: Any) -> Raster:
    """Check an open rasterio dataset, and wrap it as a raster with north at the top."""
    if dataset.count > _MAX_BANDS:
        raise InputError(f"{path} has {dataset.count:,} channels, and the limit is {_MAX_BANDS}. Save those you need.")
    if "complex" in dataset.dtypes[0]:
        raise InputError(f"{path} holds complex numbers. Save it with real ones.")
    check_before_reading(path, dataset)
    _check_envi_length(path, dataset)
    crs, crs_unit = split_crs(dataset.crs)
    info, notes = _read_header(path, dataset, crs)
    is_map = info.georeference is not None and not info.is_extract
    row_step = -1 if is_map and dataset.transform.e > 0 else 1
    column_step = -1 if is_map and dataset.transform.a < 0 else 1
    north_up = np.s_[::row_step, ::column_step]
    bits = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS", "")
    indexed = dataset.colorinterp[0] == ColorInterp.palette and np.dtype(dataset.dtypes[0]).kind == "u"

    def read_window(channels: Sequence[int], rect: Rect) -> Array:
        rows = (rect.top, rect.bottom) if row_step > 0 else (info.rows - rect.bottom, info.rows - rect.top)
        columns = (rect.left, rect.right) if column_step > 0 else (info.columns - rect.right, info.columns - rect.left)
        window = None if rect.shape == info.shape else (rows, columns)
        dtype = np.result_type(*dataset.dtypes)
        bands = [index + 1 for index in channels]
        if len(set(dataset.dtypes)) > 1:
            return np.dstack([dataset.read(band, out_dtype=dtype, window=window) for band in bands])[north_up]
        return np.asarray(np.moveaxis(dataset.read(bands, window=window), 0, -1)[north_up])

    def read_mask() -> Array | None:
        return np.asarray(dataset.read_masks(1)[north_up] == 0) if _is_mask_band(dataset.mask_flag_enums[0]) else None

    return Raster(
        info,
        _read_channels(dataset, crs_unit),
        WindowedLoad(read_window, Rect(0, 0, *info.shape)),
        notes,
        white_code=2 ** int(bits) - 1 if bits.isdigit() and 0 < int(bits) < 32 and not indexed else None,
        colour_table=np.array(list(dataset.colormap(1).values()), np.uint8) if indexed else None,
        read_mask=read_mask,
    )


def _is_mask_band(flags: Sequence[MaskFlags]) -> bool:
    """Return whether GDAL's mask is a band of its own. Alpha and the no-data value are handled with the channels."""
    return not {MaskFlags.all_valid, MaskFlags.alpha, MaskFlags.nodata} & set(flags)


def _check_envi_length(path: Path, dataset: Any) -> None:
    """Refuse a truncated ENVI file, whose missing part GDAL would read as zeros."""
    header = dataset.tags(ns="ENVI") if dataset.driver == "ENVI" else None
    if header is not None and header.get("file_compression", "0") == "0":
        offset = header.get("header_offset", "0")
        needed = dataset.width * dataset.height * dataset.count * np.dtype(dataset.dtypes[0]).itemsize
        if path.stat().st_size < needed + (int(offset) if offset.isdigit() else 0):
            raise InputError(f"{path} is cut short: its .hdr file promises {needed:,} bytes. Export it again.")


def _read_header(path: Path, dataset: Any, crs: str) -> tuple[RasterInfo, tuple[str, ...]]:
    """Return a dataset's header, as it is once north is at the top, and any warnings about it."""
    shape = dataset.height, dataset.width
    transform = dataset.transform
    if dataset.driver in _TERRAIN_DRIVERS:
        return RasterInfo(path, *shape, is_image=False, cell_m=dataset.res), ()
    if (transform.is_identity and not crs) or dataset.driver == "PNM":  # a PNM's transform may be stray memory
        is_image = dataset.driver not in _MAP_DRIVERS and np.dtype(dataset.dtypes[0]).kind != "i"
        return RasterInfo(path, *shape, is_image and not is_unit_stated(dataset.units[0] or "")), ()
    if transform.is_identity and dataset.driver not in _MAP_DRIVERS:
        return RasterInfo(path, *shape, is_image=np.dtype(dataset.dtypes[0]).kind != "i"), ()
    tags = dataset.tags()
    if transform.e > 0 and SPACING_TAG not in tags:
        transform @= rasterio.Affine(1, 0, 0, 0, -1, dataset.height)
    if dataset.transform.a < 0 and SPACING_TAG not in tags:
        transform @= rasterio.Affine(-1, 0, dataset.width, 0, 1, 0)
    georeference = make_georeference(path, tuple(transform @ rasterio.Affine.translation(0.5, 0.5))[:6], crs)
    info, notes = map_info(path, shape, georeference, is_image=dataset.driver in _IMAGE_DRIVERS)
    return (_apply_pyrelago_tags(info, tags), ()) if SPACING_TAG in tags else (info, notes)


def _apply_pyrelago_tags(info: RasterInfo, tags: dict[str, str]) -> RasterInfo:
    """Return the header of a TIFF that `extract` wrote, with the spacing and height scale that its island had."""
    try:
        spacing_m = float(tags[SPACING_TAG])
        if HEIGHT_SCALE_TAG not in tags or not (info.georeference and info.cell_m):
            return replace(info, georeference=None)
        scale = float(tags[HEIGHT_SCALE_TAG])
        georeference = info.georeference.replace(height_scale=scale, height_offset_m=float(tags[HEIGHT_OFFSET_TAG]))
    except (ValueError, KeyError, InputError) as error:
        raise InputError(f"{info.path} has a damaged PYRELAGO tag. Extract it again.") from error
    return replace(info, cell_m=(spacing_m, spacing_m), georeference=georeference, is_extract=True)


def _read_channels(dataset: Any, crs_unit: str) -> tuple[Channel, ...]:
    channels = []
    for index, (description, role) in enumerate(zip(dataset.descriptions, dataset.colorinterp, strict=True)):
        if description and dataset.descriptions.count(description) == 1:
            name = description
        elif role.name in RGBA:
            name = role.name
        else:
            name = str(index + 1)
        unit = dataset.units[index] if is_unit_stated(dataset.units[index] or "") else crs_unit
        channels.append(Channel(name, dataset.nodatavals[index], (dataset.scales[index], dataset.offsets[index]), unit))
    return tuple(channels)


def _wrap_netcdf_variables(path: Path, dataset: Any, stack: ExitStack) -> Raster:
    """Wrap a netCDF file of several variables as a raster, whose channels are those on the largest grid."""
    subdatasets = dataset.tags(ns="SUBDATASETS") if dataset.driver == "netCDF" else {}
    names = [value.rpartition(":")[2] for key, value in subdatasets.items() if key.endswith("_NAME")]
    if not 0 < len(names) <= _MAX_VARIABLES:
        raise InputError(f"{path} holds {len(names)} grids, and the limit is from 1 to {_MAX_VARIABLES}.")
    opened = {
        name: stack.enter_context(rasterio.io.DatasetReader(f'NETCDF:"{dataset.name}":{name}', driver=["netCDF"]))
        for name in names
    }
    largest = max(opened.values(), key=lambda variable: variable.width * variable.height)
    sources: list[tuple[Raster, int]] = []
    channels = []
    for name, variable in opened.items():
        if variable.shape == largest.shape:
            raster = _wrap_dataset(path, variable)
            for index, channel in enumerate(raster.channels):
                sources.append((raster, index))
                label = name.rpartition("/")[2] + (f"-{index + 1}" if variable.count > 1 else "")
                channels.append(replace(channel, name=label))

    def load(wanted: Sequence[int]) -> Array:
        return np.dstack([raster.read([index]) for raster, index in (sources[source] for source in wanted)])

    return replace(_wrap_dataset(path, largest), channels=tuple(channels), load=load)
