"""Refusing a raster that would make GDAL open some other file or an address.

Only a few drivers are allowed, but GDAL opens side files, and files that a file names, with any driver at all.
"""

import mmap
import re
from pathlib import Path
from typing import Any

import rasterio

from pyrelago.world.core.errors import InputError

_ERDAS_SIGNATURE = b"EHFA_HEADER_TAG"
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


def check_before_opening(path: Path) -> None:
    head = _read_signature(path)
    if head.upper().startswith(_ERDAS_SIGNATURE):
        with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if re.search(b"(?i)ExternalRasterDMS", data):
                raise _external_data_error(path)
    if _is_hdf5(path):
        _check_hdf5(path)
    for aux in _sidecar_files(path, f"{path.name}.aux", f"{path.stem}.aux"):
        head = _read_signature(aux)
        if head.upper().startswith(_ERDAS_SIGNATURE) and not head.startswith(_ERDAS_SIGNATURE + b"\0"):
            raise InputError(f"{aux} is damaged. Remove it, and import {path.name} again.")


def check_before_reading(path: Path, dataset: Any) -> None:
    """GDAL looks for overviews and a mask when the first value is read."""
    if any(key.upper() == "OVERVIEW_FILE" for key in dataset.tags(ns="OVERVIEWS")):
        raise InputError(f"{path} names another file for its overviews. Save it again without them.")
    for side in _sidecar_files(path, f"{path.name}.ovr", f"{path.name}.msk"):
        check_before_opening(side)
        try:
            with rasterio.open(side.absolute(), driver="GTiff") as opened:
                check_before_reading(side, opened)
        except rasterio.errors.RasterioError as error:
            raise InputError(
                f"{side} is damaged, or is not a TIFF. Remove it, and import {path.name} again."
            ) from error


def _is_hdf5(path: Path) -> bool:
    """The signature is at the start, or at a power of two from 512 on."""
    with path.open("rb") as stream:
        for offset in (0, *(2**power for power in range(9, path.stat().st_size.bit_length()))):
            stream.seek(offset)
            if stream.read(len(_HDF5_SIGNATURE)) == _HDF5_SIGNATURE:
                return True
    return False


def _check_hdf5(path: Path) -> None:
    """netCDF-4 is HDF5, whose links and data may lie in other files."""
    import h5py

    def is_outside(name: str, link: Any) -> bool | None:
        item = file[name] if isinstance(link, h5py.HardLink) else None
        stored_outside = isinstance(item, h5py.Dataset) and (item.external or item.is_virtual)
        return True if stored_outside or isinstance(link, h5py.ExternalLink) else None

    try:
        with h5py.File(path, "r", locking=False) as file:
            outside = file.visititems_links(is_outside)
    except (OSError, KeyError, RuntimeError, ValueError) as error:
        raise InputError(f"{path} is cut short or damaged ({error}). Export it again.") from error
    if outside:
        raise _external_data_error(path)


def _external_data_error(path: Path) -> InputError:
    return InputError(f"{path} keeps values in another file. Save it as a GeoTIFF.")


def _sidecar_files(path: Path, *names: str) -> list[Path]:
    """The files of these names in any letter case, as GDAL finds them."""
    wanted = {name.casefold() for name in names}
    return [one for one in path.parent.iterdir() if one.name.casefold() in wanted and one.is_file()]


def _read_signature(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(len(_ERDAS_SIGNATURE) + 1)
