"""Tests of points and steps against the outline of one wall, grown by `WALL_MARGIN_M`."""

from pyrelago.fire.solver.core.geometry import length
from pyrelago.fire.solver.core.records import CONTACT_M, WALL_MARGIN_M, Struct
from pyrelago.world.core.jit import inlined, routine

Point = tuple[float, float]
_CLEARANCE_M = 0.01
"""A point that is just outside a wall is this far from it."""
_MARGIN_M = WALL_MARGIN_M + CONTACT_M


@inlined
def wall_contains(shape: Struct, position: Point) -> bool:
    """Return whether a point lies inside a wall or its margin."""
    along = (position[0] - shape["x"]) * shape["cos"] + (position[1] - shape["z"]) * shape["sin"]
    across = (position[1] - shape["z"]) * shape["cos"] - (position[0] - shape["x"]) * shape["sin"]
    beyond_x = abs(along) - shape["half_x"]
    beyond_z = abs(across) - shape["half_z"]
    if shape["radius"] > 0.0:
        return bool(length(max(beyond_x, 0.0), max(beyond_z, 0.0)) <= shape["radius"] + _MARGIN_M)
    return bool(max(beyond_x, beyond_z) <= _MARGIN_M)


@inlined
def _step_meets_box(start: Point, step: Point, half_x: float, half_z: float) -> bool:
    """Return whether a step meets a box round the origin, by the separating axis test."""
    return (
        abs(start[0] + step[0] / 2.0) <= half_x + abs(step[0]) / 2.0
        and abs(start[1] + step[1] / 2.0) <= half_z + abs(step[1]) / 2.0
        and abs(start[0] * step[1] - start[1] * step[0]) <= half_x * abs(step[1]) + half_z * abs(step[0])
    )


@inlined
def _step_meets_disc(start: Point, step: Point, radius: float) -> bool:
    """Return whether a step meets a disc round the origin."""
    share = -(start[0] * step[0] + start[1] * step[1]) / (step[0] * step[0] + step[1] * step[1] + 1e-12)
    share = min(max(share, 0.0), 1.0)
    return length(start[0] + share * step[0], start[1] + share * step[1]) <= radius


@routine
def step_enters_wall(shape: Struct, start: Point, end: Point) -> bool:
    """Return whether a step that starts outside a wall meets it. Fire that starts inside may leave.

    A wall with a radius is two crossed boxes, with a disc at each corner.
    """
    if wall_contains(shape, start):
        return False
    cos, sin = shape["cos"], shape["sin"]
    along = (start[0] - shape["x"]) * cos + (start[1] - shape["z"]) * sin
    across = (start[1] - shape["z"]) * cos - (start[0] - shape["x"]) * sin
    step_along = (end[0] - start[0]) * cos + (end[1] - start[1]) * sin
    step_across = (end[1] - start[1]) * cos - (end[0] - start[0]) * sin
    step = step_along, step_across
    half_x, half_z = shape["half_x"], shape["half_z"]
    reach_m = shape["radius"] + _MARGIN_M
    if shape["radius"] == 0.0:
        return _step_meets_box((along, across), step, half_x + reach_m, half_z + reach_m)
    meets = _step_meets_box((along, across), step, half_x + reach_m, half_z)
    meets |= _step_meets_box((along, across), step, half_x, half_z + reach_m)
    for corner in range(4):
        from_corner = along - half_x * (2 * (corner & 1) - 1), across - half_z * ((corner & 2) - 1)
        meets |= _step_meets_disc(from_corner, step, reach_m)
    return meets


@inlined
def push_out_of_wall(shape: Struct, position: Point) -> Point:
    """Return the point just outside a wall that is nearest to a point inside it."""
    cos, sin = shape["cos"], shape["sin"]
    along = (position[0] - shape["x"]) * cos + (position[1] - shape["z"]) * sin
    across = (position[1] - shape["z"]) * cos - (position[0] - shape["x"]) * sin
    margin_m = shape["radius"] + (WALL_MARGIN_M + _CLEARANCE_M)
    core_along = min(max(along, -shape["half_x"]), shape["half_x"])
    core_across = min(max(across, -shape["half_z"]), shape["half_z"])
    from_core_m = length(along - core_along, across - core_across)
    if shape["radius"] > 0.0 and from_core_m > 0.0:
        scale = margin_m / (from_core_m + 1e-12)
        along = core_along + (along - core_along) * scale
        across = core_across + (across - core_across) * scale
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
