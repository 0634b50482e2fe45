"""What a cell does besides spreading, all settled when it catches: it tries objects and crowns, and throws embers."""

from pyrelago.fire.solver.core.geometry import (
    cell_position,
    gap_in_height,
    gap_to_point,
    length,
    nearest_height_in_cell,
    nearest_point,
    tiles_under,
)
from pyrelago.fire.solver.core.records import (
    BLOCK_SIZE,
    BY_CELL,
    CROWN,
    DONE,
    NEEDS_CAPACITY,
    NEEDS_GROUND,
    TREE_STEP_M,
    UNFILLED,
    FrontState,
    GroundState,
    ObjectState,
)
from pyrelago.fire.solver.core.rolls import TREE_EMBER_ROLL, roll
from pyrelago.fire.solver.kernels.barriers import is_wet
from pyrelago.fire.solver.kernels.object_ignition import catch_chance, height_span, ignite_object, tick_time_after
from pyrelago.fire.solver.kernels.seeds import lacks_seed_capacity, new_seed, throw_ember
from pyrelago.fire.solver.kernels.walls import is_screened, sheltering_room
from pyrelago.fire.solver.wind.velocity import ground_wind, local_wind, wind_factor
from pyrelago.world.core.jit import inlined, routine
from pyrelago.world.objects.parts import NO_INDEX


@inlined
def _try_objects(spread: FrontState, land: GroundState, town: ObjectState, at: int, root: int) -> None:
    """The cell is a column of flame, which tries each near object in every tick of its burn time."""
    front = spread.state
    tiling = town.tiling[0]
    fuel = land.fuels[land.details[at]["material"]]
    rules = front["rules"]
    (x, z) = cell_position(front, at)
    row, column, bottom, right = tiles_under(tiling, x, z, x, z)
    if row >= bottom or column >= right:
        return
    heat = min(rules["ground_intensity_m2"] * rules["spacing_m"] ** 2, 1.0)
    tile = row * tiling["columns"] + column
    last_tick = front["tick"] + int(fuel["burn_s"] * front["ticks_a_second"])
    for listed in range(town.tile_starts[tile], town.tile_starts[tile + 1]):
        index = town.in_tiles[listed]
        body = town.bodies[index]
        fate = town.burn_states[index]
        room = sheltering_room(front, town, index)
        if room != NO_INDEX and gap_to_point(town.rooms[room]["shape"], x, z) > 0.0:
            continue
        across = max(gap_to_point(body["shape"], x, z) - rules["spacing_m"] / 2.0, 0.0)
        low, high = height_span(front, body, fate)
        foot_m = nearest_height_in_cell(rules, float(land.heights[at]), body["ground_m"]) - body["ground_m"]
        distance = length(across, gap_in_height(foot_m, foot_m + fuel["flame_height_m"], low, high))
        wind = local_wind(front, town.wind_transforms[index])
        factor = wind_factor(rules, wind, body["shape"]["x"] - x, 0.0, body["shape"]["z"] - z)
        chance = catch_chance(rules, distance, body["flammability"], heat, factor)
        tick = front["tick"] + 1
        while chance > 0.0 and tick <= last_tick and tick * rules["tick_s"] < fate["caught_s"]:
            if roll(rules["seed"], at, body["key"], tick) < chance:
                highest_m = body["ground_m"] + max(foot_m + fuel["flame_height_m"], high)
                screened = is_screened(front, town, (x, z), nearest_point(body["shape"], x, z), highest_m)
                if not (screened or is_wet(spread.water, x, z, tick * rules["tick_s"])):
                    ignite_object(spread, town, index, tick * rules["tick_s"], BY_CELL, at, root)
                break
            tick += 1


@inlined
def _burn_tree(spread: FrontState, land: GroundState, at: int, root: int) -> int:
    """When the flame reaches its top, it tries each near tree once, and may throw an ember."""
    front = spread.state
    width = spread.state["width"]
    rules = front["rules"]
    (x, z) = cell_position(front, at)
    tree = land.trees[at]
    height_m = tree["height"] * TREE_STEP_M
    combustibility = tree["combustibility"] / 255.0
    reach_m = rules["crown_reach"] * height_m
    row = at // width
    column = at % width
    steps = min(int(reach_m / rules["spacing_m"]), BLOCK_SIZE // 2)
    top, bottom = max(row - steps, 1), min(row + steps, rules["rows"])
    left = max(column - steps, 1)
    right = min(column + steps, rules["columns"])
    for corner in (top * width + left, top * width + right, bottom * width + left, bottom * width + right):
        if spread.cells[corner]["cost"] == UNFILLED:
            front["stuck_at"] = corner
            return NEEDS_GROUND
    if lacks_seed_capacity(spread, (2 * steps + 1) ** 2 + 2):
        return NEEDS_CAPACITY
    topped_s = tick_time_after(front, height_m / (rules["climb_m_s"] * combustibility))
    if is_wet(spread.water, x, z, topped_s):
        return DONE

    wind = ground_wind(front, land, at)
    floor_m = float(land.heights[at])
    for other_row in range(top, bottom + 1):
        for other in range(other_row * width + left, other_row * width + right + 1):
            if land.trees[other]["height"] and spread.cells[other]["time"] > topped_s:
                east = (other - other_row * width - column) * rules["spacing_m"]
                south = (other_row - row) * rules["spacing_m"]
                step_m = float(land.heights[other]) - floor_m
                rise_m = gap_in_height(0.0, height_m, step_m, step_m + land.trees[other]["height"] * TREE_STEP_M)
                nearness = 1.0 - length(length(east, south), rise_m) / reach_m
                chance = rules["crown_chance"] * nearness * rules["dryness"]
                chance *= land.trees[other]["combustibility"] / 255.0 * wind_factor(rules, wind, east, 0.0, south)
                if roll(rules["seed"], at, other, 0) < chance:
                    new_seed(spread, CROWN, (BY_CELL, at, root), x + east, z + south, topped_s)
    if roll(rules["seed"], at, TREE_EMBER_ROLL, 0) < rules["tree_embers"] * combustibility * rules["dryness"]:
        throw_ember(spread, (BY_CELL, at, root), -at, (x, z, floor_m, height_m), wind, topped_s)
    return DONE


@routine
def emit_from_cells(spread: FrontState, land: GroundState, town: ObjectState) -> int:
    """For each cell that has caught in this tick. One that has to wait for ground or room has done nothing yet."""
    front = spread.state
    while front["thrown"] < front["caught"]:
        at = land.newly_lit[front["thrown"]]
        root = spread.seeds[spread.cells[at]["seed"]]["root"]
        site = land.details[at]
        if lacks_seed_capacity(spread, 1):
            return NEEDS_CAPACITY
        status = _burn_tree(spread, land, at, root) if land.trees[at]["height"] else DONE
        if status != DONE:
            return status
        if land.trees[at]["ember"]:
            (x, z) = cell_position(front, at)
            wind = ground_wind(front, land, at)
            top_m = land.fuels[site["material"]]["flame_height_m"]
            place = x, z, float(land.heights[at]), top_m
            throw_ember(spread, (BY_CELL, at, root), at, place, wind, tick_time_after(front, 0.0))
        if len(town.bodies):
            _try_objects(spread, land, town, at, root)
        front["thrown"] += 1
    front["thrown"] = front["caught"] = 0
    return DONE
