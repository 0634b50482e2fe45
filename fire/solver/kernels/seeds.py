"""Seeds: making them, and putting their fire in place on the ground and on objects."""

import math

from pyrelago.fire.solver.core.geometry import (
    bounds,
    gap_between,
    gap_in_height,
    gap_to_point,
    length,
    nearest_height_in_cell,
    nearest_sample,
    tiles_under,
)
from pyrelago.fire.solver.core.records import (
    BY_SEED,
    DONE,
    EMBER,
    FIREPROOF,
    MATCH,
    NEEDS_CAPACITY,
    NEEDS_GROUND,
    NO_CORNER,
    TOUCH,
    UNFILLED,
    FrontState,
    GroundState,
    ObjectState,
    Struct,
)
from pyrelago.fire.solver.core.rolls import LANDING_ROLL, LOFT_ROLL, STRAY_ROLL, roll
from pyrelago.fire.solver.kernels.barriers import is_wet
from pyrelago.fire.solver.kernels.ground_front import has_queue_capacity, offer_time
from pyrelago.fire.solver.kernels.object_ignition import height_span, ignite_object, tick_time_after
from pyrelago.fire.solver.kernels.walls import is_behind_wall
from pyrelago.world.core.jit import inlined, routine
from pyrelago.world.objects.parts import NO_INDEX

SeedOrigin = tuple[int, int, int]
"""A seed's `by`, `source` and `root`."""
LaunchPoint = tuple[float, float, float, float]
"""x and z, the height of the ground there, and that of the flames' top above it."""


@inlined
def lacks_seed_capacity(spread: FrontState, count: int) -> bool:
    spread.state["seeds_wanted"] = spread.state["seeds"] + count
    return bool(spread.state["seeds_wanted"] > len(spread.seeds))


@routine
def new_seed(spread: FrontState, kind: int, origin: SeedOrigin, x: float, z: float, time_s: float) -> Struct:
    """A point on the ground that lights its nearest sample and no object, for the caller to change."""
    front = spread.state
    seed = spread.seeds[spread.state["seeds"]]
    front["seeds"] += 1
    shape = seed["shape"]
    shape["x"] = x
    shape["z"] = z
    shape["cos"] = 1.0
    shape["sin"] = 0.0
    shape["half_x"] = shape["half_z"] = shape["radius"] = shape["bottom"] = shape["top"] = 0.0
    seed["time_s"] = time_s
    seed["thrown_s"] = time_s
    seed["tick"] = front["tick"]
    seed["kind"] = kind
    seed["by"], seed["source"], seed["root"] = origin
    seed["ground_m"] = 0.0
    seed["objects_m"] = -1.0
    seed["reach_m"] = 0.0
    seed["floor_m"] = 0.0
    seed["lowest_m"] = -math.inf
    seed["highest_m"] = math.inf
    return seed


@routine
def throw_ember(
    spread: FrontState, origin: SeedOrigin, key: int, place: LaunchPoint, wind: tuple[float, float], at_s: float
) -> None:
    """It rises from the flames' top at `place`, and drifts with this wind, straying a little, until it has sunk.

    It lights nothing on ground that is higher than it rises.
    """
    front = spread.state
    x, z, floor_m, top_m = place
    rules = front["rules"]
    if is_wet(spread.water, x, z, at_s):
        return
    loft_m = roll(rules["seed"], key, LOFT_ROLL, front["tick"]) * rules["ember_loft"] * top_m
    flight_s = loft_m / rules["ember_fall_m_s"]
    stray = rules["ember_scatter"] * (2.0 * roll(rules["seed"], key, STRAY_ROLL, front["tick"]) - 1.0)
    east = (wind[0] - stray * wind[1]) * flight_s
    south = (wind[1] + stray * wind[0]) * flight_s
    if length(east, south) > rules["catch_range_m"]:
        landing_s = tick_time_after(front, at_s - front["tick"] * rules["tick_s"] + flight_s)
        seed = new_seed(spread, EMBER, origin, x + east, z + south, landing_s)
        seed["thrown_s"] = at_s
        seed["objects_m"] = 0.0
        seed["floor_m"] = floor_m
        seed["highest_m"] = floor_m + top_m + loft_m


@routine
def _light_objects(spread: FrontState, town: ObjectState, index: int) -> bool:
    """An ember takes the highest object under it, and a bare point the nearest. Returns whether an ember was caught."""
    front = spread.state
    seed = spread.seeds[index]
    tiling = town.tiling[0]
    shape = seed["shape"]
    is_ember = seed["kind"] == EMBER
    only_one = is_ember or (seed["kind"] == MATCH and shape["half_x"] + shape["radius"] == 0.0)
    chosen = NO_INDEX
    best = math.inf
    top, left, bottom, right = tiles_under(tiling, *bounds(shape, seed["objects_m"]))
    for row in range(top, bottom if left < right else top):
        first = row * tiling["columns"]
        for listed in range(town.tile_starts[first + left], town.tile_starts[first + right]):
            other = town.in_tiles[listed]
            low, high = height_span(front, town.bodies[other], town.burn_states[other])
            floor_m = town.bodies[other]["ground_m"]
            step_m = 0.0 if seed["kind"] == MATCH else floor_m - seed["floor_m"]  # a match lies on the ground
            if is_ember:
                rise = max(floor_m - seed["highest_m"], 0.0)
            else:
                rise = gap_in_height(shape["bottom"], shape["top"], low + step_m, high + step_m)
            distance = length(gap_between(shape, town.bodies[other]["shape"]), rise)
            if distance > seed["objects_m"]:
                continue
            rank = -(floor_m + high) if is_ember else distance
            if not only_one:
                ignite_object(spread, town, other, seed["time_s"], BY_SEED, index, seed["root"])
            elif rank < best:
                chosen = other
                best = rank
    if chosen == NO_INDEX:
        return False
    body = town.bodies[chosen]
    rules = front["rules"]
    luck = roll(rules["seed"], body["key"], LANDING_ROLL, front["tick"])
    if not is_ember or luck < rules["ember_catch"] * body["flammability"]:
        ignite_object(spread, town, chosen, seed["time_s"], BY_SEED, index, seed["root"])
    return bool(is_ember)


@inlined
def _is_hidden(front: Struct, land: GroundState, town: ObjectState, seed: Struct, row: int, column: int) -> bool:
    """Whether a wall keeps a seed from a sample. Blasts, debris, lines and areas pass over walls."""
    shape = seed["shape"]
    is_point = seed["kind"] == EMBER or (seed["kind"] == MATCH and shape["half_x"] + shape["radius"] == 0.0)
    if not len(town.walls) or not (is_point or seed["kind"] == TOUCH):
        return False
    spacing_m = front["rules"]["spacing_m"]
    height_m = float(land.heights[(row + 1) * front["width"] + column + 1])
    return is_behind_wall(front, town, seed, column * spacing_m, row * spacing_m, height_m)


@routine
def _light_sample(spread: FrontState, index: int, at: int) -> int:
    if not has_queue_capacity(spread):
        return NEEDS_CAPACITY
    if spread.cells[at]["cost"] != FIREPROOF:
        offer_time(spread, at, spread.seeds[index]["time_s"], 0.0, NO_CORNER, index)
    return DONE


@routine
def _light_ground(spread: FrontState, land: GroundState, town: ObjectState, index: int) -> int:
    """The samples within `ground_m` of its shape, and the one nearest to its middle that no wall hides."""
    front = spread.state
    seed = spread.seeds[index]
    rules = front["rules"]
    shape = seed["shape"]
    west, north, east, south = bounds(shape, seed["ground_m"])
    top = max(nearest_sample(rules, north), 0)
    bottom = min(nearest_sample(rules, south) + 1, rules["rows"])
    left = max(nearest_sample(rules, west), 0)
    right = min(nearest_sample(rules, east) + 1, rules["columns"])
    middle = nearest_sample(rules, shape["z"]), nearest_sample(rules, shape["x"])
    while front["sown_cells"] < max(bottom - top, 0) * max(right - left, 0):
        row = top + front["sown_cells"] // (right - left)
        column = left + front["sown_cells"] % (right - left)
        is_middle = row == middle[0] and column == middle[1]
        across_m = 0.0 if is_middle else gap_to_point(shape, column * rules["spacing_m"], row * rules["spacing_m"])
        if across_m <= seed["ground_m"]:
            at = (row + 1) * front["width"] + column + 1
            if spread.cells[at]["cost"] == UNFILLED:
                front["stuck_at"] = at
                return NEEDS_GROUND
            height_m = float(land.heights[at])
            height_m = nearest_height_in_cell(rules, height_m, seed["floor_m"]) if is_middle else height_m
            rise_m = gap_in_height(seed["lowest_m"], seed["highest_m"], height_m, height_m)
            if length(across_m, rise_m) <= seed["ground_m"]:
                status = DONE
                if not _is_hidden(front, land, town, seed, row, column):
                    status = _light_sample(spread, index, at)
                elif is_middle:
                    status = _light_nearest_visible_sample(spread, land, town, index)
                if status != DONE:
                    return status
        front["sown_cells"] += 1
    return DONE


@routine
def _light_nearest_visible_sample(spread: FrontState, land: GroundState, town: ObjectState, index: int) -> int:
    """Of the four samples round a seed's middle, the nearest that no wall hides."""
    front = spread.state
    seed = spread.seeds[index]
    rules = front["rules"]
    down = seed["shape"]["z"] / rules["spacing_m"]
    across = seed["shape"]["x"] / rules["spacing_m"]
    chosen = NO_INDEX
    least = math.inf
    for row in range(max(math.floor(down), 0), min(math.floor(down) + 2, rules["rows"])):
        for column in range(max(math.floor(across), 0), min(math.floor(across) + 2, rules["columns"])):
            at = (row + 1) * front["width"] + column + 1
            if spread.cells[at]["cost"] == UNFILLED:
                front["stuck_at"] = at
                return NEEDS_GROUND
            if length(column - across, row - down) < least and not _is_hidden(front, land, town, seed, row, column):
                chosen = at
                least = length(column - across, row - down)
    return DONE if chosen == NO_INDEX else _light_sample(spread, index, chosen)


@routine
def place_seeds(spread: FrontState, land: GroundState, town: ObjectState) -> int:
    """Put every new seed in place. Lighting a thing twice changes nothing, so this can stop and be called again."""
    front = spread.state
    while front["sown"] < front["seeds"]:
        seed = spread.seeds[front["sown"]]
        intercepted = seed["objects_m"] >= 0.0 and _light_objects(spread, town, front["sown"])
        reaches_ground = seed["ground_m"] >= 0.0 and not intercepted
        status = _light_ground(spread, land, town, front["sown"]) if reaches_ground else DONE
        if status != DONE:
            return status
        front["sown"] += 1
        front["sown_cells"] = 0
    return DONE
