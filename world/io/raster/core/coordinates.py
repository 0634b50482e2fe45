"""Reading a map's coordinate reference system (CRS), and measuring its cells in metres on the ground."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyrelago.world.core.errors import InputError, check_file
from pyrelago.world.io.raster.core.raster import RasterInfo
from pyrelago.world.io.text import detect_encoding
from pyrelago.world.terrain.georeference import Georeference

EARTH_RADIUS_M = 6_371_008.8
_MAX_CELL_IN_DEGREES = 0.02
_MAX_PRJ_BYTES = 2**20

CellSize = tuple[float, float]
"""The size of a cell, east and south."""


def make_georeference(path: Path, transform: tuple[float, ...], crs: str) -> Georeference:
    """Return a file's georeference from an affine transform to its samples' centres, refusing an impossible one."""
    a, b, _, d, e, _ = transform
    if not all(abs(number) < 1e12 for number in transform) or a * e == b * d:
        raise InputError(f"{path} has coordinates or a cell size that cannot be. Export it again.")
    return Georeference.create(crs=crs, transform=transform)


def map_info(
    path: Path, shape: tuple[int, int], georeference: Georeference, *, is_image: bool = False
) -> tuple[RasterInfo, tuple[str, ...]]:
    """Return the header of a georeferenced raster, and a warning if the unit of its cells had to be inferred.

    Cells are measured at the raster's middle.
    """
    a, b, _, d, e, f = georeference.transform
    cell = math.hypot(a, d), math.hypot(b, e)
    north = f + e * (shape[0] - 1) / 2
    unit_m = 1.0
    notes: tuple[str, ...] = ()
    if not georeference.crs:
        if max(cell) < _MAX_CELL_IN_DEGREES and abs(north) < 90:  # no terrain has cells under 2 cm
            notes = (f"{path} has cells of {cell[0]:g}, which were taken as degrees.",)
            cell = _degrees_to_metres(cell, north, EARTH_RADIUS_M)
    else:
        crs = parse_crs(georeference.crs)
        parameters = crs.to_dict()
        if crs.is_geographic:
            cell = _degrees_to_metres(cell, north, parameters.get("R") or parameters.get("a") or EARTH_RADIUS_M)
        else:
            unit_m = crs.units_factor[1]
            scale = unit_m
            if parameters.get("proj") in ("merc", "webmerc"):  # a web map's metres are true only at the equator
                scale /= math.cosh(min(abs(north) * unit_m / EARTH_RADIUS_M, 20))
            cell = cell[0] * scale, cell[1] * scale
    return RasterInfo(path, *shape, is_image, cell, georeference, unit_m), notes


def parse_crs(wkt: str) -> Any:
    """Parse well-known text (WKT) as a rasterio CRS.

    Other notations are refused: they can name a file or an address.
    """
    import rasterio

    try:
        with rasterio.Env():
            return rasterio.crs.CRS.from_wkt(wkt)
    except ValueError as error:
        raise InputError(
            f"The coordinate system {wkt!r:.60} is not WKT. Correct the island's georeference in world.json."
        ) from error


def split_crs(crs: Any) -> tuple[str, str]:
    """Split a rasterio CRS into the WKT of its horizontal part and the unit of its heights. Either may be empty."""
    if not crs:
        return "", ""
    tree = crs.to_dict(projjson=True)
    units = [axis.get("unit", "") for axis in _axes(tree) if axis.get("direction") == "up"]
    unit = next((unit_entry["name"] if isinstance(unit_entry, dict) else unit_entry for unit_entry in units), "")
    if tree.get("type") == "CompoundCRS":
        crs = type(crs).from_dict(tree["components"][0])
    return crs.to_wkt(), unit


def read_prj_file(path: Path) -> tuple[str, str]:
    """Return the WKT and the height unit from the .prj file beside a text grid, or empty strings if there is none."""
    prj_path = next((candidate for candidate in map(path.with_suffix, (".prj", ".PRJ")) if candidate.is_file()), None)
    if prj_path is None:
        return "", ""
    import rasterio

    check_file(prj_path, _MAX_PRJ_BYTES)
    data = prj_path.read_bytes()
    text = data.decode(detect_encoding(data), errors="replace").strip()
    try:
        with rasterio.Env():
            return split_crs(rasterio.crs.CRS.from_wkt(text)) if "[" in text else _arc_info_crs(text)
    except (ValueError, KeyError) as error:
        raise InputError(
            f"{prj_path} cannot be read as a coordinate system. Write it again as WKT, or remove it if "
            f"{path.name} is in metres."
        ) from error


def _arc_info_crs(text: str) -> tuple[str, str]:
    """Parse the older ArcInfo form of .prj, with a keyword on each line.

    Only GDAL's grid readers parse that form, so the text is put beside a dummy grid in memory.
    """
    import rasterio

    grid = b"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n0\n"
    if not text:
        return "", ""
    with rasterio.MemoryFile(grid, filename="a.asc") as memory:
        folder = memory.name.split("/")[-2]
        with rasterio.MemoryFile(text.encode(), dirname=folder, filename="a.prj"), memory.open("AAIGrid") as dataset:
            if not dataset.crs:
                raise ValueError(text)
            crs, _ = split_crs(dataset.crs)
    keywords = {tokens[0].lower(): tokens[1] for tokens in map(str.split, text.splitlines()) if len(tokens) > 1}
    unit = keywords.get("zunits", "no")
    return crs, "" if unit.lower() == "no" else unit


def _axes(tree: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the axes of a PROJJSON coordinate system, and of those that it is built from."""
    yield from tree.get("coordinate_system", {}).get("axis", [])
    for part in (*tree.get("components", []), *filter(None, [tree.get("source_crs")])):
        yield from _axes(part)


def _degrees_to_metres(cell: CellSize, latitude: float, radius_m: float) -> CellSize:
    return math.radians(cell[0]) * radius_m * math.cos(math.radians(latitude)), math.radians(cell[1]) * radius_m
