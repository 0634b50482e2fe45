"""Writing a layer in the format that a file's extension names."""

import io
import warnings
from pathlib import Path

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, explain_os_errors
from pyrelago.world.core.grid import Grid
from pyrelago.world.core.layer import HEIGHT, MATERIAL, WIND, Layer
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.io.atomic_writes import write_atomically
from pyrelago.world.io.raster.core.coordinates import parse_crs
from pyrelago.world.io.raster.core.raster import HEIGHT_OFFSET_TAG, HEIGHT_SCALE_TAG, SPACING_TAG
from pyrelago.world.io.raster.formats.raw import RAW_TYPES, TYPE_BY_SUFFIX
from pyrelago.world.terrain.georeference import Georeference

_MULTICHANNEL_SUFFIXES = (".png", ".exr", ".tif", ".tiff", ".npy")
_RAW_TYPE_BY_SUFFIX = {**TYPE_BY_SUFFIX, ".raw": "u16le"}
WRITE_SUFFIXES = (*_MULTICHANNEL_SUFFIXES, ".asc", *_RAW_TYPE_BY_SUFFIX)


def write_layer(layer: Layer, path: Path, georeference: Georeference | None = None) -> list[str]:
    """Write a layer's file, whole or not at all, and return the options with which `import` reads it back."""
    data, options = encode_layer(layer, path, georeference)
    with explain_os_errors("write", path):
        write_atomically(path, data)
    return options


def encode_layer(layer: Layer, path: Path, georeference: Georeference | None = None) -> tuple[bytes, list[str]]:
    """Encode a layer in the format of a path's extension, and return the bytes and the options that `import` needs."""
    suffix = path.suffix.lower()
    allowed = _MULTICHANNEL_SUFFIXES if layer.kind is WIND else WRITE_SUFFIXES
    if suffix not in allowed:
        raise InputError(f"Cannot write {layer.kind.name} to {path}. End the name with {', '.join(allowed)}.")
    values = np.atleast_3d(layer.read())
    options = []
    if suffix in _RAW_TYPE_BY_SUFFIX:
        options.append(f"--raw={layer.grid.columns}x{layer.grid.rows}:{_RAW_TYPE_BY_SUFFIX[suffix]}")
    dtype = np.dtype("<u2") if suffix == ".png" else RAW_TYPES[_RAW_TYPE_BY_SUFFIX.get(suffix, "f32le")]
    if layer.kind is WIND and values.any() and not values[..., 2].any():
        options.append(f"--channel=1,2,{4 if suffix == '.png' else 3}")  # or weights of 0 would be refused
    if layer.kind is MATERIAL:
        values = values.astype(dtype if suffix in _RAW_TYPE_BY_SUFFIX else np.uint8)
    elif dtype.kind == "u" and layer.kind is WIND:
        values = _to_flow_map(values)
        options.append(f"--range={-MAX_WIND_M_S:g},{MAX_WIND_M_S:g}")
    elif dtype.kind == "u":
        low, high = whole_metre_range(values) if layer.kind is HEIGHT else (0.0, 1.0)
        values = np.rint((values - low) * (np.iinfo(dtype).max / (high - low))).astype(dtype)
        if layer.kind is HEIGHT:
            options.append(f"--range={low:g},{high:g}")
    elif layer.kind is WIND and (values[..., 2] == 1).all() and suffix != ".exr":
        values = values[..., :2]  # as a picture leaves out an alpha that is opaque throughout
    elif layer.kind is HEIGHT and suffix in (".exr", ".r32") and np.abs(values).max() < 2:
        options.append("--range=0,1")  # or such low ground would be taken for normalised heights
    return _encode(suffix, values, layer, georeference), options


def whole_metre_range(heights: Array) -> tuple[float, float]:
    """Return the range of some heights, widened to whole metres so that it is easy to type into another program."""
    low = float(np.floor(heights.min()))
    return low, max(float(np.ceil(heights.max())), low + 1)


def _to_flow_map(wind: Array) -> Array:
    """Encode wind as 16-bit RGBA: east in red, south in green and the weight in alpha."""
    codes = np.zeros((*wind.shape[:2], 4), np.uint16)
    codes[..., :2] = np.rint(wind[..., :2] / MAX_WIND_M_S * 32767 + 32768)
    codes[..., 3] = np.rint(wind[..., 2] * 65535)
    return codes


def _encode(suffix: str, values: Array, layer: Layer, georeference: Georeference | None) -> bytes:
    """Return the file's bytes. They are made in memory, because NumPy and OpenEXR ignore a write that fails late."""
    if suffix in _RAW_TYPE_BY_SUFFIX:
        return values.tobytes()
    if suffix == ".exr":
        from pyrelago.world.io.raster.formats.exr import encode_exr

        return encode_exr(values)
    stream = io.BytesIO()
    if suffix == ".npy":
        np.save(stream, values[..., 0] if values.shape[2] == 1 else values)
    elif suffix == ".asc":
        np.savetxt(stream, values[..., 0], fmt="%.9g", header=_asc_header(layer.grid, georeference), comments="")
    else:
        return _encode_with_gdal(suffix, values, layer, georeference)
    return stream.getvalue()


def _asc_header(grid: Grid, georeference: Georeference | None) -> str:
    """Return the header of an Esri ASCII grid.

    The format has one cell size and no unit, so only an island of true size in metres gets its coordinates.
    """
    west = 0.0
    south = 0.0
    if georeference:
        a, b, c, d, e, f = georeference.pixel_transform
        if np.allclose((a, b, d, e), (grid.spacing_m, 0, 0, -grid.spacing_m), rtol=1e-9):
            west = c
            south = f + e * grid.rows
    corner = f"xllcorner {west:.15g}\nyllcorner {south:.15g}"
    return f"ncols {grid.columns}\nnrows {grid.rows}\n{corner}\ncellsize {grid.spacing_m!r}"


def _encode_with_gdal(suffix: str, values: Array, layer: Layer, georeference: Georeference | None) -> bytes:
    """Encode values as a PNG, or as a GeoTIFF with the tags that let `import` restore the island's scale."""
    import rasterio

    grid = layer.grid
    options: dict[str, object] = {"driver": "PNG"}
    tags: dict[str, float] = {}
    if suffix != ".png":
        west, north = grid.position(-0.5, -0.5)
        transform = rasterio.Affine(grid.spacing_m, 0, west, 0, -grid.spacing_m, -north)
        options = {"driver": "GTiff", "compress": "deflate", "transform": transform}
        tags[SPACING_TAG] = grid.spacing_m
        if georeference:
            crs = parse_crs(georeference.crs) if georeference.crs else None
            options |= {"transform": rasterio.Affine(*georeference.pixel_transform), "crs": crs}
            tags |= {HEIGHT_SCALE_TAG: georeference.height_scale, HEIGHT_OFFSET_TAG: georeference.height_offset_m}
    with warnings.catch_warnings(), rasterio.MemoryFile() as memory:
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with memory.open(
            width=grid.columns, height=grid.rows, count=values.shape[2], dtype=values.dtype, **options
        ) as dataset:
            dataset.write(np.moveaxis(values, -1, 0))
            dataset.update_tags(**tags)
            if tags and layer.kind is HEIGHT:
                dataset.units = ("metre",)
        return bytes(memory.read())
