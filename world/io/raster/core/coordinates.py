"""A map's coordinates, and its cell size in metres on the ground."""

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
"""East and south."""


def make_georeference(path: Path, transform: tuple[float, ...], crs: str) -> Georeference:
    """A georeference from a transform to the samples' centres."""
    a, b, _, d, e, _ = transform
    if not all(abs(number) < 1e12 for number in transform) or a * e == b * d:
        raise InputError(f"{path} has coordinates or a cell size that cannot be. Export it again.")
    return Georeference.create(crs=crs, transform=transform)


def map_info(
    path: Path, shape: tuple[int, int], place: Georeference, *, is_image: bool = False
) -> tuple[RasterInfo, tuple[str, ...]]:
    """The header of a map, with its cells measured at its middle, and a note if their unit had to be inferred."""
    a, b, _, d, e, f = place.transform
    cell = math.hypot(a, d), math.hypot(b, e)
    north = f + e * (shape[0] - 1) / 2
    unit_m = 1.0
    notes: tuple[str, ...] = ()
    if not place.crs:
        if max(cell) < _MAX_CELL_IN_DEGREES and abs(north) < 90:  # no terrain has cells under 2 cm
            notes = (f"{path} has cells of {cell[0]:g}, which were taken as degrees.",)
            cell = _degrees_to_metres(cell, north, EARTH_RADIUS_M)
    else:
        crs = parse_crs(place.crs)
        parameters = crs.to_dict()
        if crs.is_geographic:
            cell = _degrees_to_metres(cell, north, parameters.get("R") or parameters.get("a") or EARTH_RADIUS_M)
        else:
            unit_m = crs.units_factor[1]
            scale = unit_m
            if parameters.get("proj") in ("merc", "webmerc"):  # a web map's metres are true only at the equator
                scale /= math.cosh(min(abs(north) * unit_m / EARTH_RADIUS_M, 20))
            cell = cell[0] * scale, cell[1] * scale
    return RasterInfo(path, *shape, is_image, cell, place, unit_m), notes


def parse_crs(wkt: str) -> Any:
    """A rasterio CRS. Only WKT is taken, since other forms can name a file or an address."""
    import rasterio

    try:
        with rasterio.Env():
            return rasterio.crs.CRS.from_wkt(wkt)
    except ValueError as error:
        raise InputError(
            f"The coordinate system {wkt!r:.60} is not WKT. Correct the island's georeference in world.json."
        ) from error


def split_crs(crs: Any) -> tuple[str, str]:
    """A rasterio CRS as the WKT of its horizontal part, and the unit of its heights if it has one."""
    if not crs:
        return "", ""
    tree = crs.to_dict(projjson=True)
    units = [axis.get("unit", "") for axis in _axes(tree) if axis.get("direction") == "up"]
    unit = next((one["name"] if isinstance(one, dict) else one for one in units), "")
    if tree.get("type") == "CompoundCRS":
        crs = type(crs).from_dict(tree["components"][0])
    return crs.to_wkt(), unit


def read_prj_file(path: Path) -> tuple[str, str]:
    """As `split_crs`, from the .prj file that goes with a text grid, if there is one."""
    beside = next((one for one in map(path.with_suffix, (".prj", ".PRJ")) if one.is_file()), None)
    if beside is None:
        return "", ""
    import rasterio

    check_file(beside, _MAX_PRJ_BYTES)
    data = beside.read_bytes()
    text = data.decode(detect_encoding(data), errors="replace").strip()
    try:
        with rasterio.Env():
            return split_crs(rasterio.crs.CRS.from_wkt(text)) if "[" in text else _arc_info_crs(text)
    except (ValueError, KeyError) as error:
        raise InputError(
            f"{beside} cannot be read as a coordinate system. Write it again as WKT, or remove it if "
            f"{path.name} is in metres."
        ) from error


def _arc_info_crs(text: str) -> tuple[str, str]:
    """The older form of .prj, a keyword a line, which only GDAL's own readers parse."""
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
    keywords = {words[0].lower(): words[1] for words in map(str.split, text.splitlines()) if len(words) > 1}
    unit = keywords.get("zunits", "no")
    return crs, "" if unit.lower() == "no" else unit


def _axes(tree: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield from tree.get("coordinate_system", {}).get("axis", [])
    for part in (*tree.get("components", []), *filter(None, [tree.get("source_crs")])):
        yield from _axes(part)


def _degrees_to_metres(cell: CellSize, latitude: float, radius_m: float) -> CellSize:
    return math.radians(cell[0]) * radius_m * math.cos(math.radians(latitude)), math.radians(cell[1]) * radius_m
