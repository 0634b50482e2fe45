"""Seeds, the new starting points for fire: making them, and lighting the ground and objects that they reach."""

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
    CONTACT_M,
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
"""Where an ember starts: x, z, the height of the ground there, and that of the flames' top above the ground."""


@inlined
def lacks_seed_capacity(front: FrontState, count: int) -> bool:
    """Return whether the seed array is too short for `count` more seeds, and record how long it must be."""
    front.state["seeds_needed"] = front.state["seed_count"] + count
    return bool(front.state["seeds_needed"] > len(front.seeds))


@routine
def new_seed(front: FrontState, kind: int, origin: SeedOrigin, x: float, z: float, time_s: float) -> Struct:
    """Add a seed and return it, for the caller to adjust.

    It is a point that lights its nearest sample and no object.
    """
    state = front.state
    seed = front.seeds[state["seed_count"]]
    state["seed_count"] += 1
    shape = seed["shape"]
    shape["x"] = x
    shape["z"] = z
    shape["cos"] = 1.0
    shape["sin"] = 0.0
    shape["half_x"] = shape["half_z"] = shape["radius"] = shape["bottom"] = shape["top"] = 0.0
    seed["time_s"] = time_s
    seed["thrown_s"] = time_s
    seed["tick"] = state["tick"]
    seed["kind"] = kind
    seed["target"] = NO_INDEX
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
    front: FrontState, origin: SeedOrigin, key: int, launch: LaunchPoint, wind: tuple[float, float], launch_s: float
) -> None:
    """Launch an ember, and add a seed where it lands.

    The ember rises from the flames' top at `launch`, and drifts with the wind, straying a little, until it has sunk. It
    lights nothing on ground that is higher than it rises.
    """
    state = front.state
    x, z, floor_m, top_m = launch
    params = state["params"]
    if is_wet(front.water, x, z, launch_s):
        return
    loft_m = roll(params["seed"], key, LOFT_ROLL, state["tick"]) * params["ember_loft"] * top_m
    flight_s = loft_m / params["ember_fall_m_s"]
    stray = params["ember_scatter"] * (2.0 * roll(params["seed"], key, STRAY_ROLL, state["tick"]) - 1.0)
    east = (wind[0] - stray * wind[1]) * flight_s
    south = (wind[1] + stray * wind[0]) * flight_s
    if length(east, south) > params["catch_range_m"]:
        landing_s = tick_time_after(state, launch_s - state["tick"] * params["tick_s"] + flight_s)
        seed = new_seed(front, EMBER, origin, x + east, z + south, landing_s)
        seed["thrown_s"] = launch_s
        seed["objects_m"] = 0.0
        seed["floor_m"] = floor_m
        seed["highest_m"] = floor_m + top_m + loft_m


@routine
def _light_objects(front: FrontState, objects: ObjectState, index: int) -> bool:
    """Light the objects that a seed reaches, and return whether it is an ember that an object intercepted.

    An ember lands on the highest object under it only, and a point ignition lights only the nearest.
    """
    state = front.state
    seed = front.seeds[index]
    tiling = objects.tiling[0]
    shape = seed["shape"]
    is_ember = seed["kind"] == EMBER
    only_one = is_ember or (seed["kind"] == MATCH and shape["half_x"] + shape["radius"] == 0.0)
    chosen = NO_INDEX
    best = math.inf
    top, left, bottom, right = tiles_under(tiling, *bounds(shape, seed["objects_m"]))
    for row in range(top, bottom if left < right else top):
        first = row * tiling["columns"]
        for slot in range(objects.tile_starts[first + left], objects.tile_starts[first + right]):
            other = objects.in_tiles[slot]
            low, high = height_span(state, objects.bodies[other], objects.burn_states[other])
            floor_m = objects.bodies[other]["ground_m"]
            step_m = 0.0 if seed["kind"] == MATCH else floor_m - seed["floor_m"]  # a match lies on the ground
            if is_ember:
                rise = max(floor_m - seed["highest_m"], 0.0)
            else:
                rise = gap_in_height(shape["bottom"], shape["top"], low + step_m, high + step_m)
            distance = length(gap_between(shape, objects.bodies[other]["shape"]), rise)
            if distance > seed["objects_m"] + CONTACT_M:
                continue
            rank = -(floor_m + high) if is_ember else distance
            if not only_one:
                ignite_object(front, objects, other, seed["time_s"], BY_SEED, index, seed["root"])
            elif rank < best - CONTACT_M:
                chosen = other
                best = rank
    if chosen == NO_INDEX:
        return False
    body = objects.bodies[chosen]
    params = state["params"]
    landing_roll = roll(params["seed"], body["key"], LANDING_ROLL, state["tick"])
    if not is_ember or landing_roll < params["ember_catch"] * body["flammability"]:
        ignite_object(front, objects, chosen, seed["time_s"], BY_SEED, index, seed["root"])
    return bool(is_ember)


@inlined
def _is_hidden(state: Struct, ground: GroundState, objects: ObjectState, seed: Struct, row: int, column: int) -> bool:
    """Return whether a wall hides a sample from a seed. Blasts, debris, lines and areas pass over walls."""
    shape = seed["shape"]
    is_point = seed["kind"] == EMBER or (seed["kind"] == MATCH and shape["half_x"] + shape["radius"] == 0.0)
    if not len(objects.walls) or not (is_point or seed["kind"] == TOUCH):
        return False
    spacing_m = state["params"]["spacing_m"]
    height_m = float(ground.heights[(row + 1) * state["width"] + column + 1])
    return is_behind_wall(state, objects, seed, column * spacing_m, row * spacing_m, height_m)


@routine
def _light_sample(front: FrontState, index: int, cell_index: int) -> int:
    if not has_queue_capacity(front):
        return NEEDS_CAPACITY
    if front.cells[cell_index]["cost"] != FIREPROOF:
        offer_time(front, cell_index, front.seeds[index]["time_s"], 0.0, NO_CORNER, index)
    return DONE


@routine
def _light_ground(front: FrontState, ground: GroundState, objects: ObjectState, index: int) -> int:
    """Light the samples within a seed's `ground_m`, and the one nearest to its middle that no wall hides."""
    state = front.state
    seed = front.seeds[index]
    params = state["params"]
    shape = seed["shape"]
    west, north, east, south = bounds(shape, seed["ground_m"])
    top = max(nearest_sample(params, north), 0)
    bottom = min(nearest_sample(params, south) + 1, params["rows"])
    left = max(nearest_sample(params, west), 0)
    right = min(nearest_sample(params, east) + 1, params["columns"])
    middle = nearest_sample(params, shape["z"]), nearest_sample(params, shape["x"])
    while state["seed_cells_done"] < max(bottom - top, 0) * max(right - left, 0):
        row = top + state["seed_cells_done"] // (right - left)
        column = left + state["seed_cells_done"] % (right - left)
        is_middle = row == middle[0] and column == middle[1]
        across_m = 0.0 if is_middle else gap_to_point(shape, column * params["spacing_m"], row * params["spacing_m"])
        if across_m <= seed["ground_m"]:
            cell_index = (row + 1) * state["width"] + column + 1
            if front.cells[cell_index]["cost"] == UNFILLED:
                state["unfilled_cell"] = cell_index
                return NEEDS_GROUND
            height_m = float(ground.heights[cell_index])
            height_m = nearest_height_in_cell(params, height_m, seed["floor_m"]) if is_middle else height_m
            rise_m = gap_in_height(seed["lowest_m"], seed["highest_m"], height_m, height_m)
            if length(across_m, rise_m) <= seed["ground_m"]:
                status = DONE
                if not _is_hidden(state, ground, objects, seed, row, column):
                    status = _light_sample(front, index, cell_index)
                elif is_middle:
                    status = _light_nearest_visible_sample(front, ground, objects, index)
                if status != DONE:
                    return status
        state["seed_cells_done"] += 1
    return DONE


@routine
def _light_nearest_visible_sample(front: FrontState, ground: GroundState, objects: ObjectState, index: int) -> int:
    """Light the nearest of the four samples round a seed's middle that no wall hides."""
    state = front.state
    seed = front.seeds[index]
    params = state["params"]
    down = seed["shape"]["z"] / params["spacing_m"]
    across = seed["shape"]["x"] / params["spacing_m"]
    chosen = NO_INDEX
    nearest = math.inf
    for row in range(max(math.floor(down), 0), min(math.floor(down) + 2, params["rows"])):
        for column in range(max(math.floor(across), 0), min(math.floor(across) + 2, params["columns"])):
            cell_index = (row + 1) * state["width"] + column + 1
            if front.cells[cell_index]["cost"] == UNFILLED:
                state["unfilled_cell"] = cell_index
                return NEEDS_GROUND
            distance = length(column - across, row - down)
            if distance < nearest and not _is_hidden(state, ground, objects, seed, row, column):
                chosen = cell_index
                nearest = distance
    return DONE if chosen == NO_INDEX else _light_sample(front, index, chosen)


@routine
def place_seeds(front: FrontState, ground: GroundState, objects: ObjectState) -> int:
    """Light all that each new seed reaches, and return a status.

    Lighting a thing twice changes nothing, so this can stop and be called again.
    """
    state = front.state
    while state["seeds_placed"] < state["seed_count"]:
        seed = front.seeds[state["seeds_placed"]]
        if seed["target"] != NO_INDEX:
            ignite_object(front, objects, seed["target"], seed["time_s"], BY_SEED, state["seeds_placed"], seed["root"])
        intercepted = seed["objects_m"] >= 0.0 and _light_objects(front, objects, state["seeds_placed"])
        reaches_ground = seed["ground_m"] >= 0.0 and not intercepted
        status = _light_ground(front, ground, objects, state["seeds_placed"]) if reaches_ground else DONE
        if status != DONE:
            return status
        state["seeds_placed"] += 1
        state["seed_cells_done"] = 0
    return DONE
