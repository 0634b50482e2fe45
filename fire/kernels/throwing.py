"""What a cell does besides spreading, all settled when it catches: it tries objects and crowns, and throws embers."""

from pyrelago.fire.kernels.barriers import is_wet
from pyrelago.fire.kernels.catching import after, catch, span, try_chance
from pyrelago.fire.kernels.geometry import (
    gap_in_height,
    gap_to_place,
    height_toward,
    length,
    nearest_point,
    place_of,
    tiles_under,
)
from pyrelago.fire.kernels.rolls import TREE_EMBER_ROLL, roll
from pyrelago.fire.kernels.seeds import lacks_room_for_seeds, new_seed, throw_ember
from pyrelago.fire.kernels.state import (
    BLOCK,
    BY_CELL,
    CROWN,
    NEEDS_GROUND,
    NEEDS_ROOM,
    PAUSED,
    TREE_STEP_M,
    UNKNOWN,
    Land,
    Spread,
    Town,
)
from pyrelago.fire.kernels.walls import closed_room_of, is_screened
from pyrelago.fire.kernels.weather import ground_wind, local_wind, wind_factor
from pyrelago.world.jit import inlined, routine
from pyrelago.world.parts import NONE


@inlined
def _try_objects(spread: Spread, land: Land, town: Town, at: int, root: int) -> None:
    """The cell is a column of flame, which tries each near object in every tick of its burn time."""
    front, tiling, fuel = spread.front, town.tiling[0], land.fuels[land.sites[at]["material"]]
    rules, (x, z) = front["rules"], place_of(front, at)
    row, column, bottom, right = tiles_under(tiling, x, z, x, z)
    if row >= bottom or column >= right:
        return
    heat = min(rules["ground_intensity_m2"] * rules["spacing_m"] ** 2, 1.0)
    tile, last_tick = row * tiling["columns"] + column, front["tick"] + int(fuel["burn_s"] * front["ticks_a_second"])
    for listed in range(town.tile_starts[tile], town.tile_starts[tile + 1]):
        index = town.in_tiles[listed]
        body, fate = town.bodies[index], town.fates[index]
        room = closed_room_of(front, town, index)
        if room != NONE and gap_to_place(town.rooms[room]["shape"], x, z) > 0.0:
            continue
        across = max(gap_to_place(body["shape"], x, z) - rules["spacing_m"] / 2.0, 0.0)
        low, high = span(front, body, fate)
        foot_m = height_toward(rules, float(land.heights[at]), body["ground_m"]) - body["ground_m"]
        distance = length(across, gap_in_height(foot_m, foot_m + fuel["flame_height_m"], low, high))
        wind = local_wind(front, town.airs[index])
        factor = wind_factor(rules, wind, body["shape"]["x"] - x, 0.0, body["shape"]["z"] - z)
        chance, tick = try_chance(rules, distance, body["flammability"], heat, factor), front["tick"] + 1
        while chance > 0.0 and tick <= last_tick and tick * rules["tick_s"] < fate["caught_s"]:
            if roll(rules["seed"], at, body["key"], tick) < chance:
                highest_m = body["ground_m"] + max(foot_m + fuel["flame_height_m"], high)
                screened = is_screened(front, town, (x, z), nearest_point(body["shape"], x, z), highest_m)
                if not (screened or is_wet(spread.water, x, z, tick * rules["tick_s"])):
                    catch(spread, town, index, tick * rules["tick_s"], BY_CELL, at, root)
                break
            tick += 1


@inlined
def _burn_tree(spread: Spread, land: Land, at: int, root: int) -> int:
    """When the flame reaches its top, it tries each near tree once, and may throw an ember."""
    front, width = spread.front, spread.front["width"]
    rules, (x, z), tree = front["rules"], place_of(front, at), land.stands[at]
    height_m, combustibility = tree["height"] * TREE_STEP_M, tree["combustibility"] / 255.0
    reach_m, row, column = rules["crown_reach"] * height_m, at // width, at % width
    steps = min(int(reach_m / rules["spacing_m"]), BLOCK // 2)
    top, bottom = max(row - steps, 1), min(row + steps, rules["rows"])
    left, right = max(column - steps, 1), min(column + steps, rules["columns"])
    for corner in (top * width + left, top * width + right, bottom * width + left, bottom * width + right):
        if spread.cells[corner]["cost"] == UNKNOWN:
            front["stuck_at"] = corner
            return NEEDS_GROUND
    if lacks_room_for_seeds(spread, (2 * steps + 1) ** 2 + 2):
        return NEEDS_ROOM
    topped_s = after(front, height_m / (rules["climb_m_s"] * combustibility))
    if is_wet(spread.water, x, z, topped_s):
        return PAUSED

    wind = ground_wind(front, land, at)
    floor_m = float(land.heights[at])
    for other_row in range(top, bottom + 1):
        for other in range(other_row * width + left, other_row * width + right + 1):
            if land.stands[other]["height"] and spread.cells[other]["time"] > topped_s:
                east = (other - other_row * width - column) * rules["spacing_m"]
                south = (other_row - row) * rules["spacing_m"]
                step_m = float(land.heights[other]) - floor_m
                rise_m = gap_in_height(0.0, height_m, step_m, step_m + land.stands[other]["height"] * TREE_STEP_M)
                nearness = 1.0 - length(length(east, south), rise_m) / reach_m
                chance = rules["crown_chance"] * nearness * rules["dryness"]
                chance *= land.stands[other]["combustibility"] / 255.0 * wind_factor(rules, wind, east, 0.0, south)
                if roll(rules["seed"], at, other, 0) < chance:
                    new_seed(spread, CROWN, (BY_CELL, at, root), x + east, z + south, topped_s)
    if roll(rules["seed"], at, TREE_EMBER_ROLL, 0) < rules["tree_embers"] * combustibility * rules["dryness"]:
        throw_ember(spread, (BY_CELL, at, root), -at, (x, z, floor_m, height_m), wind, topped_s)
    return PAUSED


@routine
def throw_from_cells(spread: Spread, land: Land, town: Town) -> int:
    """For each cell that has caught in this tick. One that has to wait for ground or room has done nothing yet."""
    front = spread.front
    while front["thrown"] < front["caught"]:
        at = land.caught[front["thrown"]]
        root, site = spread.seeds[spread.cells[at]["seed"]]["root"], land.sites[at]
        if lacks_room_for_seeds(spread, 1):
            return NEEDS_ROOM
        status = _burn_tree(spread, land, at, root) if land.stands[at]["height"] else PAUSED
        if status != PAUSED:
            return status
        if land.stands[at]["ember"]:
            (x, z), wind = place_of(front, at), ground_wind(front, land, at)
            top_m = land.fuels[site["material"]]["flame_height_m"]
            place = x, z, float(land.heights[at]), top_m
            throw_ember(spread, (BY_CELL, at, root), at, place, wind, after(front, 0.0))
        if len(town.bodies):
            _try_objects(spread, land, town, at, root)
        front["thrown"] += 1
    front["thrown"] = front["caught"] = 0
    return PAUSED
