"""Refusing rasters that would make GDAL open some other file or a network address.

Only a few of GDAL's drivers are allowed, but GDAL opens sidecar files, and files that a file names, with any driver.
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
    """Raise `InputError` if merely opening a file with GDAL could reach data outside it."""
    signature = _read_signature(path)
    if signature.upper().startswith(_ERDAS_SIGNATURE):
        with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if re.search(b"(?i)ExternalRasterDMS", data):
                raise _external_data_error(path)
    if _is_hdf5(path):
        _check_hdf5(path)
    for aux in _sidecar_files(path, f"{path.name}.aux", f"{path.stem}.aux"):
        signature = _read_signature(aux)
        if signature.upper().startswith(_ERDAS_SIGNATURE) and not signature.startswith(_ERDAS_SIGNATURE + b"\0"):
            raise InputError(f"{aux} is damaged. Remove it, and import {path.name} again.")


def check_before_reading(path: Path, dataset: Any) -> None:
    """Raise `InputError` if an open dataset's overviews or mask could reach data outside it.

    GDAL looks for overviews and a mask when the first value is read.
    """
    if any(key.upper() == "OVERVIEW_FILE" for key in dataset.tags(ns="OVERVIEWS")):
        raise InputError(f"{path} names another file for its overviews. Save it again without them.")
    for sidecar in _sidecar_files(path, f"{path.name}.ovr", f"{path.name}.msk"):
        check_before_opening(sidecar)
        try:
            with rasterio.open(sidecar.absolute(), driver="GTiff") as opened:
                check_before_reading(sidecar, opened)
        except rasterio.errors.RasterioError as error:
            raise InputError(
                f"{sidecar} is damaged, or is not a TIFF. Remove it, and import {path.name} again."
            ) from error


def _is_hdf5(path: Path) -> bool:
    """Return whether a file has HDF5's signature, which lies at the start or at a power of two from 512 on."""
    with path.open("rb") as stream:
        for offset in (0, *(2**power for power in range(9, path.stat().st_size.bit_length()))):
            stream.seek(offset)
            if stream.read(len(_HDF5_SIGNATURE)) == _HDF5_SIGNATURE:
                return True
    return False


def _check_hdf5(path: Path) -> None:
    """Refuse an HDF5 file, such as netCDF-4, whose links or data lie in other files."""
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
    """Return the files beside a path that have these names in any letter case, as GDAL finds them."""
    wanted = {name.casefold() for name in names}
    return [sibling for sibling in path.parent.iterdir() if sibling.name.casefold() in wanted and sibling.is_file()]


def _read_signature(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(len(_ERDAS_SIGNATURE) + 1)
