"""How a burning cell passes fire through the air: to objects, to trees' crowns, and by embers.

All of it is settled in the tick in which the cell catches.
"""

import math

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
from pyrelago.fire.solver.kernels.barriers import is_wet, wet_from_s
from pyrelago.fire.solver.kernels.object_ignition import (
    add_ground_dose,
    catch_chance,
    clock_s,
    height_span,
    ignite_object,
    tick_time_after,
)
from pyrelago.fire.solver.kernels.seeds import lacks_seed_capacity, new_seed, throw_ember
from pyrelago.fire.solver.kernels.walls import is_screened, sheltering_room
from pyrelago.fire.solver.wind.velocity import ground_wind, local_wind, wind_factor
from pyrelago.world.core.jit import inlined, routine
from pyrelago.world.objects.parts import NO_INDEX


@inlined
def _try_objects(front: FrontState, ground: GroundState, objects: ObjectState, cell_index: int, root: int) -> None:
    """Try to light each object near a cell, in every tick until the cell has burnt out or is wet.

    The cell is a column of flame.
    """
    state = front.state
    tiling = objects.tiling[0]
    fuel = ground.fuels[ground.details[cell_index]["material"]]
    params = state["params"]
    x, z = cell_position(state, cell_index)
    row, column, bottom, right = tiles_under(tiling, x, z, x, z)
    if row >= bottom or column >= right:
        return
    heat = min(params["ground_intensity_m2"] * params["spacing_m"] ** 2, 1.0)
    tile = row * tiling["columns"] + column
    dry_s = min(wet_from_s(front.water, x, z) - clock_s(state), fuel["burn_s"] + params["tick_s"])
    ticks = min(int(fuel["burn_s"] * state["ticks_per_s"]), math.ceil(dry_s * state["ticks_per_s"]) - 1)
    for slot in range(objects.tile_starts[tile], objects.tile_starts[tile + 1]):
        index = objects.in_tiles[slot]
        body = objects.bodies[index]
        burn_state = objects.burn_states[index]
        if ticks <= 0 or burn_state["caught_s"] <= clock_s(state):
            continue
        room = sheltering_room(state, objects, index)
        if room != NO_INDEX and gap_to_point(objects.rooms[room]["shape"], x, z) > 0.0:
            continue
        across = max(gap_to_point(body["shape"], x, z) - params["spacing_m"] / 2.0, 0.0)
        low, high = height_span(state, body, burn_state)
        foot_m = nearest_height_in_cell(params, float(ground.heights[cell_index]), body["ground_m"]) - body["ground_m"]
        distance = length(across, gap_in_height(foot_m, foot_m + fuel["flame_height_m"], low, high))
        wind = local_wind(state, objects.wind_transforms[index])
        factor = wind_factor(params, wind, body["shape"]["x"] - x, 0.0, body["shape"]["z"] - z)
        chance = catch_chance(params, distance, body["flammability"], heat, factor)
        highest_m = body["ground_m"] + max(foot_m + fuel["flame_height_m"], high)
        if chance > 0.0 and not is_screened(state, objects, (x, z), nearest_point(body["shape"], x, z), highest_m):
            caught_s = add_ground_dose(state, body, burn_state, chance, ticks)
            ignite_object(front, objects, index, caught_s, BY_CELL, cell_index, root)


@inlined
def _burn_tree(front: FrontState, ground: GroundState, cell_index: int, root: int) -> int:
    """Burn a cell's tree, and return a status.

    When the flame reaches the top, the tree has one chance to light each near tree, and may throw an ember.
    """
    state = front.state
    width = state["width"]
    params = state["params"]
    x, z = cell_position(state, cell_index)
    tree = ground.trees[cell_index]
    height_m = tree["height"] * TREE_STEP_M
    combustibility = tree["combustibility"] / 255.0
    reach_m = params["crown_reach"] * height_m
    row = cell_index // width
    column = cell_index % width
    steps = min(int(reach_m / params["spacing_m"]), BLOCK_SIZE // 2)
    top = max(row - steps, 1)
    bottom = min(row + steps, params["rows"])
    left = max(column - steps, 1)
    right = min(column + steps, params["columns"])
    for corner in (top * width + left, top * width + right, bottom * width + left, bottom * width + right):
        if front.cells[corner]["cost"] == UNFILLED:
            state["unfilled_cell"] = corner
            return NEEDS_GROUND
    if lacks_seed_capacity(front, (2 * steps + 1) ** 2 + 2):
        return NEEDS_CAPACITY
    crown_lit_s = tick_time_after(state, height_m / (params["climb_m_s"] * combustibility))
    if is_wet(front.water, x, z, crown_lit_s):
        return DONE

    wind = ground_wind(state, ground, cell_index)
    floor_m = float(ground.heights[cell_index])
    for other_row in range(top, bottom + 1):
        for other in range(other_row * width + left, other_row * width + right + 1):
            if ground.trees[other]["height"] and front.cells[other]["time"] > crown_lit_s:
                east = (other - other_row * width - column) * params["spacing_m"]
                south = (other_row - row) * params["spacing_m"]
                step_m = float(ground.heights[other]) - floor_m
                rise_m = gap_in_height(0.0, height_m, step_m, step_m + ground.trees[other]["height"] * TREE_STEP_M)
                nearness = 1.0 - length(length(east, south), rise_m) / reach_m
                chance = params["crown_chance"] * nearness * params["dryness"]
                chance *= ground.trees[other]["combustibility"] / 255.0 * wind_factor(params, wind, east, 0.0, south)
                if roll(params["seed"], cell_index, other, 0) < chance:
                    new_seed(front, CROWN, (BY_CELL, cell_index, root), x + east, z + south, crown_lit_s)
    ember_chance = params["tree_embers"] * combustibility * params["dryness"]
    if roll(params["seed"], cell_index, TREE_EMBER_ROLL, 0) < ember_chance:
        throw_ember(front, (BY_CELL, cell_index, root), -cell_index, (x, z, floor_m, height_m), wind, crown_lit_s)
    return DONE


@routine
def emit_from_cells(front: FrontState, ground: GroundState, objects: ObjectState) -> int:
    """Let each cell that caught in this tick light crowns and objects and throw embers, and return a status.

    A cell that has to wait for ground or for capacity has done nothing yet, so the call can be repeated.
    """
    state = front.state
    while state["newly_lit_done"] < state["newly_lit"]:
        cell_index = ground.newly_lit[state["newly_lit_done"]]
        root = front.seeds[front.cells[cell_index]["seed"]]["root"]
        detail = ground.details[cell_index]
        if lacks_seed_capacity(front, 1):
            return NEEDS_CAPACITY
        status = _burn_tree(front, ground, cell_index, root) if ground.trees[cell_index]["height"] else DONE
        if status != DONE:
            return status
        if ground.trees[cell_index]["ember"]:
            x, z = cell_position(state, cell_index)
            wind = ground_wind(state, ground, cell_index)
            top_m = ground.fuels[detail["material"]]["flame_height_m"]
            launch = x, z, float(ground.heights[cell_index]), top_m
            throw_ember(front, (BY_CELL, cell_index, root), cell_index, launch, wind, tick_time_after(state, 0.0))
        if len(objects.bodies):
            _try_objects(front, ground, objects, cell_index, root)
        state["newly_lit_done"] += 1
    state["newly_lit_done"] = state["newly_lit"] = 0
    return DONE
