"""What a building keeps fire from: its standing walls stop the ground's, and a closed room shelters its contents."""

import math

from pyrelago.fire.kernels.catching import now
from pyrelago.fire.kernels.geometry import gap_to_place, length, place_of, tiles_under
from pyrelago.fire.kernels.state import JOINT_M, Land, Row, Town
from pyrelago.fire.kernels.wall_geometry import Point, corner_of, enters, holds, pushed_out
from pyrelago.world.jit import inlined, routine
from pyrelago.world.parts import NONE

Box = tuple[float, float, float, float]
"""West, north, east and south."""
Walls = tuple[int, int, float]
"""A part of `town.walls`, of which only those count that stand and rise above a height."""


@inlined
def step_bit(dx: int, dz: int) -> int:
    """The bit that stands for a step to one of a cell's eight neighbours."""
    return 1 << (3 * dz + dx + 4)


@inlined
def _walls_near(town: Town, x: float, z: float) -> tuple[int, int]:
    """The part of `town.walls` that lists all within a step of a place."""
    tiling = town.tiling[0]
    row, column, bottom, right = tiles_under(tiling, x, z, x, z)
    if row >= bottom or column >= right:
        return 0, 0
    tile = row * tiling["columns"] + column
    return town.wall_starts[tile], town.wall_starts[tile + 1]


@inlined
def _stands_in_the_way(front: Row, town: Town, index: int, height_m: float) -> bool:
    """Whether a wall still stands, and rises above ground of this height."""
    body = town.bodies[index]
    return bool(town.fates[index]["fell_s"] > now(front) and body["ground_m"] + body["shape"]["top"] > height_m)


@routine
def _is_clear(front: Row, town: Town, near: Walls, start: Point, end: Point) -> bool:
    """Whether a step meets none of the near walls."""
    first, last, height_m = near
    for listed in range(first, last):
        index = town.walls[listed]
        if _stands_in_the_way(front, town, index, height_m) and enters(town.bodies[index]["shape"], start, end):
            return False
    return True


@inlined
def _wall_at(front: Row, town: Town, near: Walls, place: Point) -> int:
    """The first of the near walls that a place lies in, or NONE."""
    first, last, height_m = near
    for listed in range(first, last):
        index: int = town.walls[listed]
        if _stands_in_the_way(front, town, index, height_m) and holds(town.bodies[index]["shape"], place):
            return index
    return NONE


@routine
def _open_place(front: Row, town: Town, near: Walls, sample: Point) -> tuple[Point, bool]:
    """Where a sample's fire is taken to be, and whether that is open ground.

    One that lies just inside a wall stands for the ground at that wall's nearest face.
    """
    wall = _wall_at(front, town, near, sample)
    if wall == NONE:
        return sample, True
    place = pushed_out(town.bodies[wall]["shape"], sample)
    is_near = length(place[0] - sample[0], place[1] - sample[1]) <= front["rules"]["spacing_m"] / 2.0
    return (place, True) if is_near and _wall_at(front, town, near, place) == NONE else (sample, False)


@routine
def _has_way_round(front: Row, town: Town, near: Walls, start: Point, end: Point, cells: Box) -> bool:
    """Whether a step that a wall stops can go by a wall's end within its two cells.

    So a gateway is open wherever the samples lie.
    """
    west, north, east, south = cells
    for listed in range(near[0], near[1]):
        if not _stands_in_the_way(front, town, town.walls[listed], near[2]):
            continue
        shape = town.bodies[town.walls[listed]]["shape"]
        for number in range(8):
            first = corner_of(shape, number >> 1)
            second = corner_of(shape, (number >> 1) + (3 if number & 1 else 1))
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
def _steps_into_walls(front: Row, town: Town, at: int, height_m: float) -> int:
    x, z = place_of(front, at)
    spacing_m = front["rules"]["spacing_m"]
    first, last = _walls_near(town, x, z)
    nearest_m = math.inf
    for listed in range(first, last):
        nearest_m = min(nearest_m, gap_to_place(town.bodies[town.walls[listed]]["shape"], x, z))
    if nearest_m >= 1.5 * (spacing_m + JOINT_M):
        return 0
    near = first, last, height_m
    start = _open_place(front, town, near, (x, z))[0]
    blocked = 0
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            end, is_open = _open_place(front, town, near, (x + dx * spacing_m, z + dz * spacing_m))
            if is_open and _is_clear(front, town, near, start, end):
                continue
            west, east = x + (min(dx, 0) - 0.5) * spacing_m, x + (max(dx, 0) + 0.5) * spacing_m
            north, south = z + (min(dz, 0) - 0.5) * spacing_m, z + (max(dz, 0) + 0.5) * spacing_m
            if not (
                is_open and dx * dz == 0 and _has_way_round(front, town, near, start, end, (west, north, east, south))
            ):
                blocked |= step_bit(dx, dz)
    return blocked


@inlined
def blocked_steps(front: Row, land: Land, town: Town, at: int) -> int:
    """The `step_bit` of each step from a cell that a standing wall stops."""
    if not len(town.walls):
        return 0
    x, z = place_of(front, at)
    first, last = _walls_near(town, x, z)
    return _steps_into_walls(front, town, at, float(land.heights[at])) if first < last else 0


@inlined
def is_behind_wall(front: Row, town: Town, seed: Row, x: float, z: float, height_m: float) -> bool:
    """Whether a standing wall lies between a seed's middle and a sample near the seed."""
    start = seed["shape"]["x"], seed["shape"]["z"]
    first, last = _walls_near(town, x, z)
    return not _is_clear(front, town, (first, last, height_m), start, (x, z))


@routine
def is_screened(front: Row, town: Town, start: Point, end: Point, height_m: float) -> bool:
    """Whether a standing wall that reaches a height lies between two near places, and touches neither."""
    first, last = _walls_near(town, start[0], start[1])
    for listed in range(first, last):
        shape = town.bodies[town.walls[listed]]["shape"]
        if _stands_in_the_way(front, town, town.walls[listed], height_m) and not holds(shape, end):  # noqa: SIM102
            if enters(shape, start, end):
                return True
    return False


@inlined
def closed_room_of(front: Row, town: Town, index: int) -> int:
    """The room that shelters an object, or NONE. One that opens in this tick is closed until the next."""
    room: int = town.bodies[index]["shelter"]
    return room if room != NONE and town.rooms[room]["opened_s"] >= now(front) else NONE


@inlined
def are_parted(front: Row, town: Town, source: int, target: int) -> bool:
    """Whether a closed room keeps one object from lighting another.

    Its contents catch only from each other and from its shell, and light nothing but each other and their building.
    """
    source_room = closed_room_of(front, town, source)
    target_room = closed_room_of(front, town, target)
    if source_room == target_room:
        return False
    if target_room == NONE:
        return bool(town.rooms[source_room]["placement"] != town.bodies[target]["placement"])
    for listed in range(town.shell_starts[source], town.shell_starts[source + 1]):
        if town.shells[listed] == target_room:
            return False
    return True
