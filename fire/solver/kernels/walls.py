"""How buildings block fire: standing walls stop ground fire and flames, and a closed room shelters its contents."""

import math

from pyrelago.fire.solver.core.geometry import cell_position, gap_to_point, length, tiles_under
from pyrelago.fire.solver.core.records import CONTACT_M, WALL_MARGIN_M, GroundState, ObjectState, Struct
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
"""A range of `objects.walls`, and a height. Only the walls that stand and rise above that height count."""


@inlined
def step_bit(dx: int, dz: int) -> int:
    """Return the bit that stands for a step to one of a cell's eight neighbours."""
    return 1 << (3 * dz + dx + 4)


@inlined
def _walls_near(objects: ObjectState, x: float, z: float) -> tuple[int, int]:
    """Return the range of `objects.walls` that lists every wall within a step of a point."""
    tiling = objects.tiling[0]
    row, column, bottom, right = tiles_under(tiling, x, z, x, z)
    if row >= bottom or column >= right:
        return 0, 0
    tile = row * tiling["columns"] + column
    return objects.wall_starts[tile], objects.wall_starts[tile + 1]


@inlined
def _is_blocking(state: Struct, objects: ObjectState, index: int, height_m: float) -> bool:
    """Return whether a wall still stands, and rises above ground of this height."""
    body = objects.bodies[index]
    is_higher = body["ground_m"] + body["shape"]["top"] > height_m + CONTACT_M
    return bool(is_higher and objects.burn_states[index]["fell_s"] > clock_s(state))


@routine
def _is_clear(state: Struct, objects: ObjectState, near: NearWalls, start: Point, end: Point) -> bool:
    """Return whether a step meets none of the near walls."""
    first, last, height_m = near
    for slot in range(first, last):
        index = objects.walls[slot]
        if _is_blocking(state, objects, index, height_m) and step_enters_wall(
            objects.bodies[index]["shape"], start, end
        ):
            return False
    return True


@inlined
def _wall_at(state: Struct, objects: ObjectState, near: NearWalls, position: Point) -> int:
    """Return the first of the near walls that contains a point, or NO_INDEX."""
    first, last, height_m = near
    for slot in range(first, last):
        index: int = objects.walls[slot]
        if _is_blocking(state, objects, index, height_m) and wall_contains(objects.bodies[index]["shape"], position):
            return index
    return NO_INDEX


@routine
def _open_position(state: Struct, objects: ObjectState, near: NearWalls, sample: Point) -> tuple[Point, bool]:
    """Return where a sample's fire is taken to be, and whether that is open ground.

    A sample that lies just inside a wall stands for the ground at that wall's nearest face.
    """
    wall = _wall_at(state, objects, near, sample)
    if wall == NO_INDEX:
        return sample, True
    position = push_out_of_wall(objects.bodies[wall]["shape"], sample)
    is_near = length(position[0] - sample[0], position[1] - sample[1]) <= state["params"]["spacing_m"] / 2.0
    return (position, True) if is_near and _wall_at(state, objects, near, position) == NO_INDEX else (sample, False)


@routine
def _has_path_around(
    state: Struct, objects: ObjectState, near: NearWalls, start: Point, end: Point, limits: Bounds
) -> bool:
    """Return whether a step that a wall stops can go round the wall's end without leaving its two cells.

    This keeps a gateway open wherever the samples lie.
    """
    west, north, east, south = limits
    for slot in range(near[0], near[1]):
        if not _is_blocking(state, objects, objects.walls[slot], near[2]):
            continue
        shape = objects.bodies[objects.walls[slot]]["shape"]
        for number in range(8):
            first = wall_corner(shape, number >> 1)
            second = wall_corner(shape, (number >> 1) + (3 if number & 1 else 1))
            if (
                west <= (first[0] + second[0]) / 2.0 <= east
                and north <= (first[1] + second[1]) / 2.0 <= south
                and length(first[0] - second[0], first[1] - second[1]) <= 2.0 * state["params"]["spacing_m"]
                and _is_clear(state, objects, near, start, first)
                and _is_clear(state, objects, near, first, second)
                and _is_clear(state, objects, near, second, end)
            ):
                return True
    return False


@routine
def _steps_into_walls(state: Struct, objects: ObjectState, cell_index: int, height_m: float) -> int:
    x, z = cell_position(state, cell_index)
    spacing_m = state["params"]["spacing_m"]
    first, last = _walls_near(objects, x, z)
    nearest_m = math.inf
    for slot in range(first, last):
        nearest_m = min(nearest_m, gap_to_point(objects.bodies[objects.walls[slot]]["shape"], x, z))
    if nearest_m >= 1.5 * (spacing_m + WALL_MARGIN_M):
        return 0
    near = first, last, height_m
    start = _open_position(state, objects, near, (x, z))[0]
    blocked = 0
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            end, is_open = _open_position(state, objects, near, (x + dx * spacing_m, z + dz * spacing_m))
            if is_open and _is_clear(state, objects, near, start, end):
                continue
            west = x + (min(dx, 0) - 0.5) * spacing_m
            east = x + (max(dx, 0) + 0.5) * spacing_m
            north = z + (min(dz, 0) - 0.5) * spacing_m
            south = z + (max(dz, 0) + 0.5) * spacing_m
            if not (
                is_open
                and dx * dz == 0
                and _has_path_around(state, objects, near, start, end, (west, north, east, south))
            ):
                blocked |= step_bit(dx, dz)
    return blocked


@inlined
def blocked_steps(state: Struct, ground: GroundState, objects: ObjectState, cell_index: int) -> int:
    """Return a mask with the `step_bit` of each step from a cell that a standing wall stops."""
    if not len(objects.walls):
        return 0
    x, z = cell_position(state, cell_index)
    first, last = _walls_near(objects, x, z)
    return _steps_into_walls(state, objects, cell_index, float(ground.heights[cell_index])) if first < last else 0


@inlined
def is_behind_wall(state: Struct, objects: ObjectState, seed: Struct, x: float, z: float, height_m: float) -> bool:
    """Return whether a standing wall lies between a seed's middle and a sample near the seed."""
    start = seed["shape"]["x"], seed["shape"]["z"]
    first, last = _walls_near(objects, x, z)
    return not _is_clear(state, objects, (first, last, height_m), start, (x, z))


@routine
def is_screened(state: Struct, objects: ObjectState, start: Point, end: Point, height_m: float) -> bool:
    """Return whether a standing wall that rises above a height lies between two near points, and touches neither."""
    first, last = _walls_near(objects, start[0], start[1])
    for slot in range(first, last):
        shape = objects.bodies[objects.walls[slot]]["shape"]
        if _is_blocking(state, objects, objects.walls[slot], height_m) and not wall_contains(shape, end):  # noqa: SIM102
            if step_enters_wall(shape, start, end):
                return True
    return False


@inlined
def sheltering_room(state: Struct, objects: ObjectState, index: int) -> int:
    """Return the closed room that shelters an object, or NO_INDEX.

    A room opened in this tick is closed until the next.
    """
    room: int = objects.bodies[index]["shelter"]
    return room if room != NO_INDEX and objects.rooms[room]["opened_s"] >= clock_s(state) else NO_INDEX


@inlined
def is_separated_by_room(state: Struct, objects: ObjectState, source: int, target: int) -> bool:
    """Return whether a closed room keeps one object from lighting another.

    A room's contents catch only from each other and from its shell, and light only each other and their building.
    """
    source_room = sheltering_room(state, objects, source)
    target_room = sheltering_room(state, objects, target)
    if source_room == target_room:
        return False
    if target_room == NO_INDEX:
        return bool(objects.rooms[source_room]["placement"] != objects.bodies[target]["placement"])
    for slot in range(objects.shell_starts[source], objects.shell_starts[source + 1]):
        if objects.shells[slot] == target_room:
            return False
    return True
