"""Distances between `SHAPE`s, surface to surface, and their place on the grid."""

import math

from pyrelago.fire.solver.core.records import Struct
from pyrelago.world.core.jit import inlined, routine


@inlined
def length(x: float, z: float) -> float:
    return math.sqrt(x * x + z * z)


@inlined
def _distance_to_rectangle(shape: Struct, x: float, z: float) -> float:
    east, south = x - shape["x"], z - shape["z"]
    along = east * shape["cos"] + south * shape["sin"]
    across = south * shape["cos"] - east * shape["sin"]
    return length(max(abs(along) - shape["half_x"], 0.0), max(abs(across) - shape["half_z"], 0.0))


@inlined
def gap_to_point(shape: Struct, x: float, z: float) -> float:
    """Over the map; 0 inside."""
    return float(max(_distance_to_rectangle(shape, x, z) - shape["radius"], 0.0))


@inlined
def nearest_point(shape: Struct, x: float, z: float) -> tuple[float, float]:
    """The point of a shape's outline, or within it, that is nearest to a place."""
    cos, sin = shape["cos"], shape["sin"]
    along = min(max((x - shape["x"]) * cos + (z - shape["z"]) * sin, -shape["half_x"]), shape["half_x"])
    across = min(max((z - shape["z"]) * cos - (x - shape["x"]) * sin, -shape["half_z"]), shape["half_z"])
    core_x = shape["x"] + along * cos - across * sin
    core_z = shape["z"] + along * sin + across * cos
    share = min(shape["radius"] / (length(x - core_x, z - core_z) + 1e-12), 1.0)
    return core_x + (x - core_x) * share, core_z + (z - core_z) * share


@inlined
def _half_width(shape: Struct, east: float, south: float) -> float:
    """Of its rectangle, along a unit direction."""
    along = east * shape["cos"] + south * shape["sin"]
    across = south * shape["cos"] - east * shape["sin"]
    return float(abs(along) * shape["half_x"] + abs(across) * shape["half_z"])


@routine
def _corner_distance(first: Struct, second: Struct) -> tuple[bool, float]:
    """Whether a side of the first rectangle parts the two, and how near the second is to the first's corners."""
    cos = first["cos"]
    sin = first["sin"]
    east = second["x"] - first["x"]
    south = second["z"] - first["z"]
    parted = abs(east * cos + south * sin) > first["half_x"] + _half_width(second, cos, sin)
    parted |= abs(south * cos - east * sin) > first["half_z"] + _half_width(second, -sin, cos)
    least = math.inf
    for corner in range(4):
        x = first["half_x"] * (2 * (corner & 1) - 1)
        z = first["half_z"] * ((corner & 2) - 1)
        least = min(
            least, _distance_to_rectangle(second, first["x"] + x * cos - z * sin, first["z"] + x * sin + z * cos)
        )
    return parted, least


@routine
def gap_between(first: Struct, second: Struct) -> float:
    """Over the map. Two rectangles that do not overlap are nearest at a corner of one of them."""
    (parted, least) = _corner_distance(first, second)
    (also_parted, also_least) = _corner_distance(second, first)
    if not (parted or also_parted):
        return 0.0
    return float(max(min(least, also_least) - first["radius"] - second["radius"], 0.0))


@inlined
def gap_in_height(bottom: float, top: float, other_bottom: float, other_top: float) -> float:
    return max(bottom - other_top, other_bottom - top, 0.0)


@inlined
def nearest_height_in_cell(rules: Struct, sample_m: float, other_m: float) -> float:
    """The height in a sample's cell that is nearest to another, on ground that may slope at up to 45°."""
    slack_m = rules["spacing_m"] / 2.0
    return float(min(max(other_m, sample_m - slack_m), sample_m + slack_m))


@inlined
def bounds(shape: Struct, margin_m: float) -> tuple[float, float, float, float]:
    """West, north, east and south."""
    wide = _half_width(shape, 1.0, 0.0) + shape["radius"] + margin_m
    deep = _half_width(shape, 0.0, 1.0) + shape["radius"] + margin_m
    return shape["x"] - wide, shape["z"] - deep, shape["x"] + wide, shape["z"] + deep


@inlined
def nearest_sample(rules: Struct, at_m: float) -> int:
    return math.floor(at_m / rules["spacing_m"] + 0.5)  # type: ignore[no-any-return]


@inlined
def cell_position(front: Struct, at: int) -> tuple[float, float]:
    """x and z of a cell, by its index in the bordered array."""
    row = at // front["width"]
    return (at - row * front["width"] - 1) * front["rules"]["spacing_m"], (row - 1) * front["rules"]["spacing_m"]


@inlined
def tiles_under(tiling: Struct, west: float, north: float, east: float, south: float) -> tuple[int, int, int, int]:
    """The first row and column of the objects' index that a box touches, and those just past it."""
    top = (north - tiling["north"]) / tiling["side_m"]
    left = (west - tiling["west"]) / tiling["side_m"]
    bottom = (south - tiling["north"]) / tiling["side_m"]
    right = (east - tiling["west"]) / tiling["side_m"]
    rows = min(math.floor(bottom) + 1, tiling["rows"])
    columns = min(math.floor(right) + 1, tiling["columns"])
    return max(math.floor(top), 0), max(math.floor(left), 0), rows, columns
