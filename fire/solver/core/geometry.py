"""Surface-to-surface distances between `OBJECT_SHAPE`s, and their positions on the grid."""

import math

from pyrelago.fire.solver.core.records import Struct
from pyrelago.world.core.jit import inlined, routine


@inlined
def length(x: float, z: float) -> float:
    """Return the length of a 2D vector."""
    return math.sqrt(x * x + z * z)


@inlined
def _distance_to_rectangle(shape: Struct, x: float, z: float) -> float:
    """Return the distance from a point to a shape's core rectangle, ignoring its radius."""
    east, south = x - shape["x"], z - shape["z"]
    along = east * shape["cos"] + south * shape["sin"]
    across = south * shape["cos"] - east * shape["sin"]
    return length(max(abs(along) - shape["half_x"], 0.0), max(abs(across) - shape["half_z"], 0.0))


@inlined
def gap_to_point(shape: Struct, x: float, z: float) -> float:
    """Return the horizontal distance from a shape to a point, or 0 if the point is inside."""
    return float(max(_distance_to_rectangle(shape, x, z) - shape["radius"], 0.0))


@inlined
def nearest_point(shape: Struct, x: float, z: float) -> tuple[float, float]:
    """Return the point on or inside a shape's outline that is nearest to (x, z)."""
    cos, sin = shape["cos"], shape["sin"]
    along = min(max((x - shape["x"]) * cos + (z - shape["z"]) * sin, -shape["half_x"]), shape["half_x"])
    across = min(max((z - shape["z"]) * cos - (x - shape["x"]) * sin, -shape["half_z"]), shape["half_z"])
    core_x = shape["x"] + along * cos - across * sin
    core_z = shape["z"] + along * sin + across * cos
    share = min(shape["radius"] / (length(x - core_x, z - core_z) + 1e-12), 1.0)
    return core_x + (x - core_x) * share, core_z + (z - core_z) * share


@inlined
def _half_width(shape: Struct, east: float, south: float) -> float:
    """Return half the extent of a shape's core rectangle along a unit direction."""
    along = east * shape["cos"] + south * shape["sin"]
    across = south * shape["cos"] - east * shape["sin"]
    return float(abs(along) * shape["half_x"] + abs(across) * shape["half_z"])


@routine
def _corner_distance(first: Struct, second: Struct) -> tuple[bool, float]:
    """Return whether a side of `first` separates two rectangles, and the gap from its nearest corner to `second`."""
    cos = first["cos"]
    sin = first["sin"]
    east = second["x"] - first["x"]
    south = second["z"] - first["z"]
    separated = abs(east * cos + south * sin) > first["half_x"] + _half_width(second, cos, sin)
    separated |= abs(south * cos - east * sin) > first["half_z"] + _half_width(second, -sin, cos)
    nearest = math.inf
    for corner in range(4):
        x = first["half_x"] * (2 * (corner & 1) - 1)
        z = first["half_z"] * ((corner & 2) - 1)
        corner_x = first["x"] + x * cos - z * sin
        corner_z = first["z"] + x * sin + z * cos
        nearest = min(nearest, _distance_to_rectangle(second, corner_x, corner_z))
    return separated, nearest


@routine
def gap_between(first: Struct, second: Struct) -> float:
    """Return the horizontal distance between two shapes, or 0 if they overlap.

    Two rectangles that do not overlap are nearest at a corner of one of them.
    """
    separated, nearest = _corner_distance(first, second)
    also_separated, also_nearest = _corner_distance(second, first)
    if not (separated or also_separated):
        return 0.0
    return float(max(min(nearest, also_nearest) - first["radius"] - second["radius"], 0.0))


@inlined
def gap_in_height(bottom: float, top: float, other_bottom: float, other_top: float) -> float:
    """Return the distance between two height ranges, or 0 if they overlap."""
    return max(bottom - other_top, other_bottom - top, 0.0)


@inlined
def nearest_height_in_cell(params: Struct, sample_m: float, other_m: float) -> float:
    """Return the height within a sample's cell that is nearest to `other_m`, if the ground may slope at up to 45°."""
    slack_m = params["spacing_m"] / 2.0
    return float(min(max(other_m, sample_m - slack_m), sample_m + slack_m))


@inlined
def bounds(shape: Struct, margin_m: float) -> tuple[float, float, float, float]:
    """Return the west, north, east and south edges of a shape's bounding box, grown by a margin."""
    half_width = _half_width(shape, 1.0, 0.0) + shape["radius"] + margin_m
    half_depth = _half_width(shape, 0.0, 1.0) + shape["radius"] + margin_m
    return shape["x"] - half_width, shape["z"] - half_depth, shape["x"] + half_width, shape["z"] + half_depth


@inlined
def nearest_sample(params: Struct, coordinate_m: float) -> int:
    """Return the row or column that is nearest to a coordinate in metres."""
    return math.floor(coordinate_m / params["spacing_m"] + 0.5)  # type: ignore[no-any-return]


@inlined
def cell_position(state: Struct, cell_index: int) -> tuple[float, float]:
    """Return the x and z of a cell, given its index in the bordered cell array."""
    row = cell_index // state["width"]
    column = cell_index - row * state["width"]
    spacing_m = state["params"]["spacing_m"]
    return (column - 1) * spacing_m, (row - 1) * spacing_m


@inlined
def tiles_under(tiling: Struct, west: float, north: float, east: float, south: float) -> tuple[int, int, int, int]:
    """Return the objects' tiles that a box touches, as top, left, bottom and right. The last two are exclusive."""
    top = (north - tiling["north"]) / tiling["side_m"]
    left = (west - tiling["west"]) / tiling["side_m"]
    bottom = (south - tiling["north"]) / tiling["side_m"]
    right = (east - tiling["west"]) / tiling["side_m"]
    rows = min(math.floor(bottom) + 1, tiling["rows"])
    columns = min(math.floor(right) + 1, tiling["columns"])
    return max(math.floor(top), 0), max(math.floor(left), 0), rows, columns
