"""Seeds: making them, and putting their fire in place on the ground and on objects."""

import math

from pyrelago.fire.kernels.barriers import is_wet
from pyrelago.fire.kernels.catching import after, catch, span
from pyrelago.fire.kernels.front import has_room, offer
from pyrelago.fire.kernels.geometry import (
    bounds,
    gap_between,
    gap_in_height,
    gap_to_place,
    height_toward,
    length,
    nearest_sample,
    tiles_under,
)
from pyrelago.fire.kernels.rolls import LANDING_ROLL, LOFT_ROLL, STRAY_ROLL, roll
from pyrelago.fire.kernels.state import (
    BY_SEED,
    EMBER,
    FIREPROOF,
    MATCH,
    NEEDS_GROUND,
    NEEDS_ROOM,
    NO_CORNER,
    PAUSED,
    TOUCH,
    UNKNOWN,
    Land,
    Row,
    Spread,
    Town,
)
from pyrelago.fire.kernels.walls import is_behind_wall
from pyrelago.world.jit import inlined, routine
from pyrelago.world.parts import NONE

Origin = tuple[int, int, int]
"""A seed's `by`, `source` and `root`."""
Thrower = tuple[float, float, float, float]
"""x and z, the height of the ground there, and that of the flames' top above it."""


@inlined
def lacks_room_for_seeds(spread: Spread, count: int) -> bool:
    spread.front["seeds_wanted"] = spread.front["seeds"] + count
    return bool(spread.front["seeds_wanted"] > len(spread.seeds))


@routine
def new_seed(spread: Spread, kind: int, origin: Origin, x: float, z: float, time_s: float) -> Row:
    """A point on the ground that lights its nearest sample and no object, for the caller to change."""
    front, seed = spread.front, spread.seeds[spread.front["seeds"]]
    front["seeds"] += 1
    shape = seed["shape"]
    shape["x"], shape["z"], shape["cos"], shape["sin"] = x, z, 1.0, 0.0
    shape["half_x"] = shape["half_z"] = shape["radius"] = shape["bottom"] = shape["top"] = 0.0
    seed["time_s"], seed["thrown_s"], seed["tick"], seed["kind"] = time_s, time_s, front["tick"], kind
    seed["by"], seed["source"], seed["root"] = origin
    seed["ground_m"], seed["objects_m"], seed["reach_m"] = 0.0, -1.0, 0.0
    seed["floor_m"] = 0.0
    seed["lowest_m"] = -math.inf
    seed["highest_m"] = math.inf
    return seed


@routine
def throw_ember(
    spread: Spread, origin: Origin, key: int, place: Thrower, wind: tuple[float, float], at_s: float
) -> None:
    """It rises from the flames' top at `place`, and drifts with this wind, straying a little, until it has sunk.

    It lights nothing on ground that is higher than it rises.
    """
    front = spread.front
    x, z, floor_m, top_m = place
    rules = front["rules"]
    if is_wet(spread.water, x, z, at_s):
        return
    loft_m = roll(rules["seed"], key, LOFT_ROLL, front["tick"]) * rules["ember_loft"] * top_m
    flight_s = loft_m / rules["ember_fall_m_s"]
    stray = rules["ember_scatter"] * (2.0 * roll(rules["seed"], key, STRAY_ROLL, front["tick"]) - 1.0)
    east, south = (wind[0] - stray * wind[1]) * flight_s, (wind[1] + stray * wind[0]) * flight_s
    if length(east, south) > rules["catch_range_m"]:
        landing_s = after(front, at_s - front["tick"] * rules["tick_s"] + flight_s)
        seed = new_seed(spread, EMBER, origin, x + east, z + south, landing_s)
        seed["thrown_s"], seed["objects_m"] = at_s, 0.0
        seed["floor_m"] = floor_m
        seed["highest_m"] = floor_m + top_m + loft_m


@routine
def _light_objects(spread: Spread, town: Town, index: int) -> bool:
    """An ember takes the highest object under it, and a bare point the nearest. Returns whether an ember was caught."""
    front, seed, tiling = spread.front, spread.seeds[index], town.tiling[0]
    shape, is_ember = seed["shape"], seed["kind"] == EMBER
    only_one = is_ember or (seed["kind"] == MATCH and shape["half_x"] + shape["radius"] == 0.0)
    chosen, best = NONE, math.inf
    top, left, bottom, right = tiles_under(tiling, *bounds(shape, seed["objects_m"]))
    for row in range(top, bottom if left < right else top):
        first = row * tiling["columns"]
        for listed in range(town.tile_starts[first + left], town.tile_starts[first + right]):
            other = town.in_tiles[listed]
            low, high = span(front, town.bodies[other], town.fates[other])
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
                catch(spread, town, other, seed["time_s"], BY_SEED, index, seed["root"])
            elif rank < best:
                chosen, best = other, rank
    if chosen == NONE:
        return False
    body, rules = town.bodies[chosen], front["rules"]
    luck = roll(rules["seed"], body["key"], LANDING_ROLL, front["tick"])
    if not is_ember or luck < rules["ember_catch"] * body["flammability"]:
        catch(spread, town, chosen, seed["time_s"], BY_SEED, index, seed["root"])
    return bool(is_ember)


@inlined
def _is_hidden(front: Row, land: Land, town: Town, seed: Row, row: int, column: int) -> bool:
    """Whether a wall keeps a seed from a sample. Blasts, debris, lines and areas pass over walls."""
    shape = seed["shape"]
    is_point = seed["kind"] == EMBER or (seed["kind"] == MATCH and shape["half_x"] + shape["radius"] == 0.0)
    if not len(town.walls) or not (is_point or seed["kind"] == TOUCH):
        return False
    spacing_m = front["rules"]["spacing_m"]
    height_m = float(land.heights[(row + 1) * front["width"] + column + 1])
    return is_behind_wall(front, town, seed, column * spacing_m, row * spacing_m, height_m)


@routine
def _light_sample(spread: Spread, index: int, at: int) -> int:
    if not has_room(spread):
        return NEEDS_ROOM
    if spread.cells[at]["cost"] != FIREPROOF:
        offer(spread, at, spread.seeds[index]["time_s"], 0.0, NO_CORNER, index)
    return PAUSED


@routine
def _light_ground(spread: Spread, land: Land, town: Town, index: int) -> int:
    """The samples within `ground_m` of its shape, and the one nearest to its middle that no wall hides."""
    front, seed = spread.front, spread.seeds[index]
    rules, shape = front["rules"], seed["shape"]
    west, north, east, south = bounds(shape, seed["ground_m"])
    top, bottom = max(nearest_sample(rules, north), 0), min(nearest_sample(rules, south) + 1, rules["rows"])
    left, right = max(nearest_sample(rules, west), 0), min(nearest_sample(rules, east) + 1, rules["columns"])
    middle = nearest_sample(rules, shape["z"]), nearest_sample(rules, shape["x"])
    while front["sown_cells"] < max(bottom - top, 0) * max(right - left, 0):
        row, column = top + front["sown_cells"] // (right - left), left + front["sown_cells"] % (right - left)
        is_middle = row == middle[0] and column == middle[1]
        across_m = 0.0 if is_middle else gap_to_place(shape, column * rules["spacing_m"], row * rules["spacing_m"])
        if across_m <= seed["ground_m"]:
            at = (row + 1) * front["width"] + column + 1
            if spread.cells[at]["cost"] == UNKNOWN:
                front["stuck_at"] = at
                return NEEDS_GROUND
            height_m = float(land.heights[at])
            height_m = height_toward(rules, height_m, seed["floor_m"]) if is_middle else height_m
            rise_m = gap_in_height(seed["lowest_m"], seed["highest_m"], height_m, height_m)
            if length(across_m, rise_m) <= seed["ground_m"]:
                status = PAUSED
                if not _is_hidden(front, land, town, seed, row, column):
                    status = _light_sample(spread, index, at)
                elif is_middle:
                    status = _light_this_side(spread, land, town, index)
                if status != PAUSED:
                    return status
        front["sown_cells"] += 1
    return PAUSED


@routine
def _light_this_side(spread: Spread, land: Land, town: Town, index: int) -> int:
    """Of the four samples round a seed's middle, the nearest that no wall hides."""
    front, seed = spread.front, spread.seeds[index]
    rules = front["rules"]
    down = seed["shape"]["z"] / rules["spacing_m"]
    across = seed["shape"]["x"] / rules["spacing_m"]
    chosen = NONE
    least = math.inf
    for row in range(max(math.floor(down), 0), min(math.floor(down) + 2, rules["rows"])):
        for column in range(max(math.floor(across), 0), min(math.floor(across) + 2, rules["columns"])):
            at = (row + 1) * front["width"] + column + 1
            if spread.cells[at]["cost"] == UNKNOWN:
                front["stuck_at"] = at
                return NEEDS_GROUND
            if length(column - across, row - down) < least and not _is_hidden(front, land, town, seed, row, column):
                chosen = at
                least = length(column - across, row - down)
    return PAUSED if chosen == NONE else _light_sample(spread, index, chosen)


@routine
def sow(spread: Spread, land: Land, town: Town) -> int:
    """Put every new seed in place. Lighting a thing twice changes nothing, so this can stop and be called again."""
    front = spread.front
    while front["sown"] < front["seeds"]:
        seed = spread.seeds[front["sown"]]
        intercepted = seed["objects_m"] >= 0.0 and _light_objects(spread, town, front["sown"])
        reaches_ground = seed["ground_m"] >= 0.0 and not intercepted
        status = _light_ground(spread, land, town, front["sown"]) if reaches_ground else PAUSED
        if status != PAUSED:
            return status
        front["sown"] += 1
        front["sown_cells"] = 0
    return PAUSED
