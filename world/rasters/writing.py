"""Writing a layer in the format that a file's extension names."""

import warnings
from pathlib import Path

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError, explaining_os_errors
from pyrelago.world.grid import Grid
from pyrelago.world.layer import HEIGHT, MATERIAL, WIND, Layer
from pyrelago.world.limits import MAX_WIND_M_S
from pyrelago.world.rasters.raw import RAW_TYPES, TYPE_BY_SUFFIX
from pyrelago.world.storage.durable import replacing

_ANY_CHANNELS = (".png", ".exr", ".tif", ".tiff", ".npy")
_RAW_TYPE = {**TYPE_BY_SUFFIX, ".raw": "u16le"}
WRITE_SUFFIXES = (*_ANY_CHANNELS, ".asc", *_RAW_TYPE)


def write_layer(layer: Layer, path: Path) -> list[str]:
    """Write the file whole or not at all. Returns the options with which `import` gives the layer back."""
    suffix = path.suffix.lower()
    allowed = _ANY_CHANNELS if layer.kind is WIND else WRITE_SUFFIXES
    if suffix not in allowed:
        raise InputError(f"Cannot write {layer.kind.name} to {path}. End the name with {', '.join(allowed)}.")
    values, options = np.atleast_3d(layer.read()), []
    if suffix in _RAW_TYPE:
        options.append(f"--raw={layer.grid.columns}x{layer.grid.rows}:{_RAW_TYPE[suffix]}")
    dtype = np.dtype("<u2") if suffix == ".png" else RAW_TYPES[_RAW_TYPE.get(suffix, "f32le")]
    if layer.kind is MATERIAL:
        values = values.astype(dtype if suffix in _RAW_TYPE else np.uint8)
    elif dtype.kind == "u" and layer.kind is WIND:
        values = _flow_map(values)
        options.append(f"--range={-MAX_WIND_M_S:g},{MAX_WIND_M_S:g}")
    elif dtype.kind == "u":
        low, high = height_span(values) if layer.kind is HEIGHT else (0.0, 1.0)
        values = np.rint((values - low) * (np.iinfo(dtype).max / (high - low))).astype(dtype)
        options += [f"--range={low:g},{high:g}"] if layer.kind is HEIGHT else []
    elif layer.kind is WIND and (values[..., 2] == 1).all() and suffix != ".exr":
        values = values[..., :2]  # as a picture leaves out an alpha that is opaque throughout
    elif layer.kind is HEIGHT and suffix in (".exr", ".r32") and np.abs(values).max() < 2:
        options.append("--range=0,1")  # or such low ground would be taken for shares of a range
    with explaining_os_errors("write", path), replacing(path) as partial:
        _write(partial, suffix, values, layer.grid)
    return options


def height_span(heights: Array) -> tuple[float, float]:
    """Whole metres, so that the range is easy to type into another program."""
    low = float(np.floor(heights.min()))
    return low, max(float(np.ceil(heights.max())), low + 1)


def _flow_map(wind: Array) -> Array:
    codes = np.zeros((*wind.shape[:2], 4), np.uint16)
    codes[..., :2] = np.rint(wind[..., :2] / MAX_WIND_M_S * 32767 + 32768)
    codes[..., 3] = np.rint(wind[..., 2] * 65535)
    return codes


def _write(path: Path, suffix: str, values: Array, grid: Grid) -> None:
    if suffix == ".npy":
        with path.open("wb") as stream:
            np.save(stream, values[..., 0] if values.shape[2] == 1 else values)
    elif suffix in _RAW_TYPE:
        path.write_bytes(values.tobytes())
    elif suffix == ".asc":
        header = f"ncols {grid.columns}\nnrows {grid.rows}\nxllcorner 0\nyllcorner 0\ncellsize {grid.spacing_m!r}"
        np.savetxt(path, values[..., 0], fmt="%.9g", header=header, comments="")
    elif suffix == ".exr":
        from pyrelago.world.rasters.exr import write_exr

        write_exr(path, values)
    else:
        path.write_bytes(_encoded_by_gdal(suffix, values, grid))


def _encoded_by_gdal(suffix: str, values: Array, grid: Grid) -> bytes:
    """In memory, so that GDAL leaves no side files beside the designer's."""
    import rasterio

    options: dict[str, object] = {"driver": "PNG"}
    if suffix != ".png":
        west, north = grid.position(-0.5, -0.5)
        transform = rasterio.Affine(grid.spacing_m, 0, west, 0, -grid.spacing_m, -north)
        options = {"driver": "GTiff", "compress": "deflate", "transform": transform}
    with warnings.catch_warnings(), rasterio.MemoryFile() as memory:
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        with memory.open(
            width=grid.columns, height=grid.rows, count=values.shape[2], dtype=values.dtype, **options
        ) as out:
            out.write(np.moveaxis(values, -1, 0))
        return bytes(memory.read())
