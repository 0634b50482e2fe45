"""Tests of points and steps against the outline of one wall, grown by `WALL_MARGIN_M`."""

from pyrelago.fire.solver.core.geometry import length
from pyrelago.fire.solver.core.records import WALL_MARGIN_M, Struct
from pyrelago.world.core.jit import inlined, routine

Point = tuple[float, float]
_CLEARANCE_M = 0.01
"""A point that is just outside a wall is this far from it."""


@inlined
def wall_contains(shape: Struct, position: Point) -> bool:
    """Return whether a point lies inside a wall or its margin."""
    along = (position[0] - shape["x"]) * shape["cos"] + (position[1] - shape["z"]) * shape["sin"]
    across = (position[1] - shape["z"]) * shape["cos"] - (position[0] - shape["x"]) * shape["sin"]
    if shape["radius"] > 0.0:
        return bool(length(along, across) <= shape["radius"] + WALL_MARGIN_M)
    return bool(abs(along) <= shape["half_x"] + WALL_MARGIN_M and abs(across) <= shape["half_z"] + WALL_MARGIN_M)


@routine
def step_enters_wall(shape: Struct, start: Point, end: Point) -> bool:
    """Return whether a step that starts outside a wall meets it. Fire that starts inside may leave."""
    if wall_contains(shape, start):
        return False
    cos, sin = shape["cos"], shape["sin"]
    along = (start[0] - shape["x"]) * cos + (start[1] - shape["z"]) * sin
    across = (start[1] - shape["z"]) * cos - (start[0] - shape["x"]) * sin
    step_along = (end[0] - start[0]) * cos + (end[1] - start[1]) * sin
    step_across = (end[1] - start[1]) * cos - (end[0] - start[0]) * sin
    if shape["radius"] > 0.0:
        length_squared = step_along * step_along + step_across * step_across + 1e-12
        share = -(along * step_along + across * step_across) / length_squared
        share = min(max(share, 0.0), 1.0)
        return bool(length(along + share * step_along, across + share * step_across) <= shape["radius"] + WALL_MARGIN_M)
    half_x = shape["half_x"] + WALL_MARGIN_M
    half_z = shape["half_z"] + WALL_MARGIN_M
    return bool(  # the separating axis test
        abs(along + step_along / 2.0) <= half_x + abs(step_along) / 2.0
        and abs(across + step_across / 2.0) <= half_z + abs(step_across) / 2.0
        and abs(along * step_across - across * step_along) <= half_x * abs(step_across) + half_z * abs(step_along)
    )


@inlined
def push_out_of_wall(shape: Struct, position: Point) -> Point:
    """Return the point just outside a wall that is nearest to a point inside it."""
    cos, sin = shape["cos"], shape["sin"]
    along = (position[0] - shape["x"]) * cos + (position[1] - shape["z"]) * sin
    across = (position[1] - shape["z"]) * cos - (position[0] - shape["x"]) * sin
    margin_m = WALL_MARGIN_M + _CLEARANCE_M
    if shape["radius"] > 0.0:
        scale = (shape["radius"] + margin_m) / (length(along, across) + 1e-12)
        along *= scale
        across *= scale
    elif shape["half_x"] - abs(along) < shape["half_z"] - abs(across):
        along = (shape["half_x"] + margin_m) * (-1.0 if along < 0.0 else 1.0)
    else:
        across = (shape["half_z"] + margin_m) * (-1.0 if across < 0.0 else 1.0)
    return shape["x"] + along * cos - across * sin, shape["z"] + along * sin + across * cos


@inlined
def wall_corner(shape: Struct, number: int) -> Point:
    """Return a point just off a corner of a wall's box. Corners are numbered round the box, modulo 4."""
    margin_m = shape["radius"] + WALL_MARGIN_M + _CLEARANCE_M
    along = (shape["half_x"] + margin_m) * (1.0 if (number + 1) & 2 else -1.0)
    across = (shape["half_z"] + margin_m) * (1.0 if number & 2 else -1.0)
    x = shape["x"] + along * shape["cos"] - across * shape["sin"]
    return x, shape["z"] + along * shape["sin"] + across * shape["cos"]
