"""What a building keeps fire from: its standing walls stop the ground's, and a closed room shelters its contents."""

from pyrelago.fire.kernels.catching import now
from pyrelago.fire.kernels.geometry import gap_to_place, place_of, tiles_under
from pyrelago.fire.kernels.state import JOINT_M, Land, Row, Town
from pyrelago.world.jit import inlined, routine
from pyrelago.world.parts import NONE


@inlined
def step_bit(dx: int, dz: int) -> int:
    """The bit that stands for a step to one of a cell's eight neighbours."""
    return 1 << (3 * dz + dx + 4)


@inlined
def _enters(shape: Row, x: float, z: float, east: float, south: float) -> bool:
    """Whether a step from a place outside a shape meets it. Fire that starts inside may leave."""
    cos, sin = shape["cos"], shape["sin"]
    along = (x - shape["x"]) * cos + (z - shape["z"]) * sin
    across = (z - shape["z"]) * cos - (x - shape["x"]) * sin
    step_along = east * cos + south * sin
    step_across = south * cos - east * sin
    if shape["radius"] > 0.0:
        limit = (shape["radius"] + JOINT_M) * (shape["radius"] + JOINT_M)
        share = -(along * step_along + across * step_across) / (east * east + south * south + 1e-12)
        share = min(max(share, 0.0), 1.0)
        near_along = along + share * step_along
        near_across = across + share * step_across
        return bool(near_along * near_along + near_across * near_across <= limit < along * along + across * across)
    half_x = shape["half_x"] + JOINT_M
    half_z = shape["half_z"] + JOINT_M
    if abs(along) <= half_x and abs(across) <= half_z:
        return False
    return bool(  # the separating axis test
        abs(along + step_along / 2.0) <= half_x + abs(step_along) / 2.0
        and abs(across + step_across / 2.0) <= half_z + abs(step_across) / 2.0
        and abs(along * step_across - across * step_along) <= half_x * abs(step_across) + half_z * abs(step_along)
    )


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
def _steps_into_walls(front: Row, town: Town, at: int, height_m: float) -> int:
    x, z = place_of(front, at)
    spacing_m = front["rules"]["spacing_m"]
    first, last = _walls_near(town, x, z)
    blocked = 0
    for listed in range(first, last):
        shape = town.bodies[town.walls[listed]]["shape"]
        if gap_to_place(shape, x, z) < 1.5 * (spacing_m + JOINT_M) and _stands_in_the_way(
            front, town, town.walls[listed], height_m
        ):
            for dz in range(-1, 2):
                for dx in range(-1, 2):
                    if _enters(shape, x, z, dx * spacing_m, dz * spacing_m):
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


@routine
def is_behind_wall(front: Row, town: Town, seed: Row, x: float, z: float, height_m: float) -> bool:
    """Whether a standing wall lies between a seed's middle and a sample near the seed."""
    shape = seed["shape"]
    first, last = _walls_near(town, x, z)
    for listed in range(first, last):
        index = town.walls[listed]
        if _stands_in_the_way(front, town, index, height_m) and _enters(
            town.bodies[index]["shape"], shape["x"], shape["z"], x - shape["x"], z - shape["z"]
        ):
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
