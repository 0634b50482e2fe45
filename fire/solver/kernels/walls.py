"""What a building keeps fire from: its standing walls stop the ground's, and a closed room shelters its contents."""

import math

from pyrelago.fire.solver.core.geometry import cell_position, gap_to_point, length, tiles_under
from pyrelago.fire.solver.core.records import WALL_MARGIN_M, GroundState, ObjectState, Struct
from pyrelago.fire.solver.kernels.object_ignition import clock_s
from pyrelago.fire.solver.kernels.wall_geometry import (
    Point,
    push_out_of_wall,
    step_enters_wall,
    wall_contains,
    wall_corner,
)
from pyrelago.world.core.jit import inlined, routine
from pyrelago.world.objects.parts import NO_INDEX

Bounds = tuple[float, float, float, float]
"""West, north, east and south."""
NearWalls = tuple[int, int, float]
"""A part of `town.walls`, of which only those count that stand and rise above a height."""


@inlined
def step_bit(dx: int, dz: int) -> int:
    """The bit that stands for a step to one of a cell's eight neighbours."""
    return 1 << (3 * dz + dx + 4)


@inlined
def _walls_near(town: ObjectState, x: float, z: float) -> tuple[int, int]:
    """The part of `town.walls` that lists all within a step of a place."""
    tiling = town.tiling[0]
    row, column, bottom, right = tiles_under(tiling, x, z, x, z)
    if row >= bottom or column >= right:
        return 0, 0
    tile = row * tiling["columns"] + column
    return town.wall_starts[tile], town.wall_starts[tile + 1]


@inlined
def _is_blocking(front: Struct, town: ObjectState, index: int, height_m: float) -> bool:
    """Whether a wall still stands, and rises above ground of this height."""
    body = town.bodies[index]
    return bool(
        town.burn_states[index]["fell_s"] > clock_s(front) and body["ground_m"] + body["shape"]["top"] > height_m
    )


@routine
def _is_clear(front: Struct, town: ObjectState, near: NearWalls, start: Point, end: Point) -> bool:
    """Whether a step meets none of the near walls."""
    first, last, height_m = near
    for listed in range(first, last):
        index = town.walls[listed]
        if _is_blocking(front, town, index, height_m) and step_enters_wall(town.bodies[index]["shape"], start, end):
            return False
    return True


@inlined
def _wall_at(front: Struct, town: ObjectState, near: NearWalls, place: Point) -> int:
    """The first of the near walls that a place lies in, or NONE."""
    first, last, height_m = near
    for listed in range(first, last):
        index: int = town.walls[listed]
        if _is_blocking(front, town, index, height_m) and wall_contains(town.bodies[index]["shape"], place):
            return index
    return NO_INDEX


@routine
def _open_position(front: Struct, town: ObjectState, near: NearWalls, sample: Point) -> tuple[Point, bool]:
    """Where a sample's fire is taken to be, and whether that is open ground.

    One that lies just inside a wall stands for the ground at that wall's nearest face.
    """
    wall = _wall_at(front, town, near, sample)
    if wall == NO_INDEX:
        return sample, True
    place = push_out_of_wall(town.bodies[wall]["shape"], sample)
    is_near = length(place[0] - sample[0], place[1] - sample[1]) <= front["rules"]["spacing_m"] / 2.0
    return (place, True) if is_near and _wall_at(front, town, near, place) == NO_INDEX else (sample, False)


@routine
def _has_path_around(
    front: Struct, town: ObjectState, near: NearWalls, start: Point, end: Point, cells: Bounds
) -> bool:
    """Whether a step that a wall stops can go by a wall's end within its two cells.

    So a gateway is open wherever the samples lie.
    """
    west, north, east, south = cells
    for listed in range(near[0], near[1]):
        if not _is_blocking(front, town, town.walls[listed], near[2]):
            continue
        shape = town.bodies[town.walls[listed]]["shape"]
        for number in range(8):
            first = wall_corner(shape, number >> 1)
            second = wall_corner(shape, (number >> 1) + (3 if number & 1 else 1))
            if (
                west <= (first[0] + second[0]) / 2.0 <= east
                and north <= (first[1] + second[1]) / 2.0 <= south
                and length(first[0] - second[0], first[1] - second[1]) <= 2.0 * front["rules"]["spacing_m"]
                and _is_clear(front, town, near, start, first)
                and _is_clear(front, town, near, first, second)
                and _is_clear(front, town, near, second, end)
            ):
                return True
    return False


@routine
def _steps_into_walls(front: Struct, town: ObjectState, at: int, height_m: float) -> int:
    x, z = cell_position(front, at)
    spacing_m = front["rules"]["spacing_m"]
    first, last = _walls_near(town, x, z)
    nearest_m = math.inf
    for listed in range(first, last):
        nearest_m = min(nearest_m, gap_to_point(town.bodies[town.walls[listed]]["shape"], x, z))
    if nearest_m >= 1.5 * (spacing_m + WALL_MARGIN_M):
        return 0
    near = first, last, height_m
    start = _open_position(front, town, near, (x, z))[0]
    blocked = 0
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            end, is_open = _open_position(front, town, near, (x + dx * spacing_m, z + dz * spacing_m))
            if is_open and _is_clear(front, town, near, start, end):
                continue
            west = x + (min(dx, 0) - 0.5) * spacing_m
            east = x + (max(dx, 0) + 0.5) * spacing_m
            north = z + (min(dz, 0) - 0.5) * spacing_m
            south = z + (max(dz, 0) + 0.5) * spacing_m
            if not (
                is_open and dx * dz == 0 and _has_path_around(front, town, near, start, end, (west, north, east, south))
            ):
                blocked |= step_bit(dx, dz)
    return blocked


@inlined
def blocked_steps(front: Struct, land: GroundState, town: ObjectState, at: int) -> int:
    """The `step_bit` of each step from a cell that a standing wall stops."""
    if not len(town.walls):
        return 0
    x, z = cell_position(front, at)
    first, last = _walls_near(town, x, z)
    return _steps_into_walls(front, town, at, float(land.heights[at])) if first < last else 0


@inlined
def is_behind_wall(front: Struct, town: ObjectState, seed: Struct, x: float, z: float, height_m: float) -> bool:
    """Whether a standing wall lies between a seed's middle and a sample near the seed."""
    start = seed["shape"]["x"], seed["shape"]["z"]
    first, last = _walls_near(town, x, z)
    return not _is_clear(front, town, (first, last, height_m), start, (x, z))


@routine
def is_screened(front: Struct, town: ObjectState, start: Point, end: Point, height_m: float) -> bool:
    """Whether a standing wall that reaches a height lies between two near places, and touches neither."""
    first, last = _walls_near(town, start[0], start[1])
    for listed in range(first, last):
        shape = town.bodies[town.walls[listed]]["shape"]
        if _is_blocking(front, town, town.walls[listed], height_m) and not wall_contains(shape, end):  # noqa: SIM102
            if step_enters_wall(shape, start, end):
                return True
    return False


@inlined
def sheltering_room(front: Struct, town: ObjectState, index: int) -> int:
    """The room that shelters an object, or NONE. One that opens in this tick is closed until the next."""
    room: int = town.bodies[index]["shelter"]
    return room if room != NO_INDEX and town.rooms[room]["opened_s"] >= clock_s(front) else NO_INDEX


@inlined
def is_separated_by_room(front: Struct, town: ObjectState, source: int, target: int) -> bool:
    """Whether a closed room keeps one object from lighting another.

    Its contents catch only from each other and from its shell, and light nothing but each other and their building.
    """
    source_room = sheltering_room(front, town, source)
    target_room = sheltering_room(front, town, target)
    if source_room == target_room:
        return False
    if target_room == NO_INDEX:
        return bool(town.rooms[source_room]["placement"] != town.bodies[target]["placement"])
    for listed in range(town.shell_starts[source], town.shell_starts[source + 1]):
        if town.shells[listed] == target_room:
            return False
    return True
