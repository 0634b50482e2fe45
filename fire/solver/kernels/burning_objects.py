"""One tick of the burning objects: fuel, air, collapse, blasts, embers, and the lighting of their neighbours.

Nothing that an object does takes effect on another within the same tick. So the order of their turns matters only
where two light one target at once: the first is then its cause.
"""

import math

from pyrelago.fire.solver.core.geometry import gap_in_height, length, nearest_point
from pyrelago.fire.solver.core.records import (
    BLAST,
    BY_OBJECT,
    DEBRIS,
    DONE,
    NEEDS_CAPACITY,
    TOUCH,
    FrontState,
    ObjectState,
    Struct,
)
from pyrelago.fire.solver.core.rolls import EMBER_ROLL, roll
from pyrelago.fire.solver.kernels.barriers import is_wet
from pyrelago.fire.solver.kernels.object_ignition import (
    catch_chance,
    clock_s,
    height_span,
    ignite_object,
    intensity,
    tick_time_after,
)
from pyrelago.fire.solver.kernels.seeds import lacks_seed_capacity, new_seed, throw_ember
from pyrelago.fire.solver.kernels.walls import is_screened, is_separated_by_room
from pyrelago.fire.solver.wind.velocity import local_wind, wind_factor
from pyrelago.world.core.jit import inlined, routine

_MAX_SEEDS_PER_OBJECT = 4


@routine
def _new_object_seed(front: FrontState, objects: ObjectState, index: int, kind: int, time_s: float) -> Struct:
    """Add a seed that has an object's present shape, and return it."""
    seed = new_seed(front, kind, (BY_OBJECT, index, objects.burn_states[index]["root"]), 0.0, 0.0, time_s)
    body = objects.bodies[index]
    seed["shape"] = body["shape"]
    seed["shape"]["bottom"], seed["shape"]["top"] = height_span(front.state, body, objects.burn_states[index])
    seed["floor_m"] = body["ground_m"]
    return seed


@inlined
def _open_rooms(state: Struct, objects: ObjectState, index: int) -> None:
    """Open every room whose shell an object is part of."""
    for slot in range(objects.shell_starts[index], objects.shell_starts[index + 1]):
        room = objects.rooms[objects.shells[slot]]
        room["opened_s"] = min(room["opened_s"], clock_s(state))


@routine
def _collapse(front: FrontState, objects: ObjectState, first: int) -> None:
    """Bring a part down, with all that this leaves without support. A part is listed after those that hold it."""
    state = front.state
    index = first
    last = first
    objects.burn_states[first]["fell_s"] = clock_s(state)
    objects.burn_states[first]["falling"] = True
    while index <= last:
        burn_state = objects.burn_states[index]
        if burn_state["falling"]:
            burn_state["falling"] = False
            body = objects.bodies[index]
            objects.falls_left[body["placement"]] -= body["structural"]
            _open_rooms(state, objects, index)
            if intensity(state["params"], burn_state, clock_s(state)) > 0.0:
                landing_s = tick_time_after(state, state["params"]["fall_s"])
                debris = _new_object_seed(front, objects, index, DEBRIS, landing_s)
                debris["shape"]["bottom"] = -math.inf
                debris["objects_m"] = 0.0
                debris["thrown_s"] = clock_s(state)
                debris["shape"]["top"] = max(body["shape"]["bottom"], 0.0)
                debris["highest_m"] = body["ground_m"] + body["shape"]["top"]
            for slot in range(objects.held_starts[index], objects.held_starts[index + 1]):
                held = objects.held[slot]
                above = objects.burn_states[held]
                above["supports"] -= 1
                if above["supports"] < objects.bodies[held]["needs"] and above["fell_s"] == math.inf:
                    above["fell_s"] = clock_s(state)
                    above["felled_by"] = index
                    above["falling"] = True
                    last = max(last, held)
        index += 1


@inlined
def _try_neighbours(front: FrontState, objects: ObjectState, index: int, heat: float) -> None:
    """Give a burning object one chance to light each of its unlit neighbours."""
    state = front.state
    body = objects.bodies[index]
    burn_state = objects.burn_states[index]
    params = state["params"]
    wind = local_wind(state, objects.wind_transforms[index])
    bottom, top = height_span(state, body, burn_state)
    burn_state["neighbours_lit"] = True
    for slot in range(objects.neighbour_starts[index], objects.neighbour_starts[index + 1]):
        other = objects.neighbours[slot]
        if objects.burn_states[other]["caught_s"] <= clock_s(state):
            continue
        burn_state["neighbours_lit"] = False
        target = objects.bodies[other]
        low, high = height_span(state, target, objects.burn_states[other])
        step_m = target["ground_m"] - body["ground_m"]
        distance = length(objects.gaps_m[slot], gap_in_height(bottom, top, low + step_m, high + step_m))
        if distance < params["catch_range_m"] and not is_separated_by_room(state, objects, index, other):
            east = target["shape"]["x"] - body["shape"]["x"]
            south = target["shape"]["z"] - body["shape"]["z"]
            factor = wind_factor(params, wind, east, (low + high - bottom - top) / 2.0 + step_m, south)
            chance = catch_chance(params, distance, target["flammability"], heat, factor)
            if roll(params["seed"], body["key"], target["key"], state["tick"]) >= chance:
                continue
            end = nearest_point(target["shape"], body["shape"]["x"], body["shape"]["z"])
            start = nearest_point(body["shape"], end[0], end[1])
            end = nearest_point(target["shape"], start[0], start[1])
            if not is_screened(state, objects, start, end, body["ground_m"] + max(top, high + step_m)):
                ignite_object(front, objects, other, clock_s(state), BY_OBJECT, index, burn_state["root"])


@inlined
def _burn_strongly(front: FrontState, objects: ObjectState, index: int, heat: float) -> None:
    """Let a strongly burning object light the ground that it touches, and perhaps throw an ember."""
    state = front.state
    body = objects.bodies[index]
    burn_state = objects.burn_states[index]
    params = state["params"]
    if not burn_state["lit_ground"] and height_span(state, body, burn_state)[0] <= params["touch_m"]:
        burn_state["lit_ground"] = True
        touch = _new_object_seed(front, objects, index, TOUCH, clock_s(state))
        touch["ground_m"] = params["touch_m"]
        touch["lowest_m"] = body["ground_m"] + min(touch["shape"]["bottom"], 0.0)
        touch["highest_m"] = body["ground_m"] + max(touch["shape"]["top"], 0.0)
    chance = params["object_embers_s"] * params["tick_s"] * body["ember_yield"] * heat
    if chance > 0.0 and roll(params["seed"], body["key"], EMBER_ROLL, state["tick"]) < chance:
        origin = BY_OBJECT, index, burn_state["root"]
        top_m = max(height_span(state, body, burn_state)[1], 0.0)
        launch = body["shape"]["x"], body["shape"]["z"], body["ground_m"], top_m
        wind = local_wind(state, objects.wind_transforms[index])
        throw_ember(front, origin, body["key"], launch, wind, clock_s(state))


@inlined
def _explode(front: FrontState, objects: ObjectState, index: int) -> None:
    """Blow an object up. The blast is a ball round the middle of its underside, and takes all its fuel."""
    blast = _new_object_seed(front, objects, index, BLAST, tick_time_after(front.state, 0.0))
    radius_m = objects.bodies[index]["blast_m"]
    shape = blast["shape"]
    shape["half_x"] = shape["half_z"] = shape["radius"] = 0.0
    shape["top"] = shape["bottom"]
    blast["objects_m"] = radius_m
    blast["ground_m"] = radius_m
    blast["lowest_m"] = blast["highest_m"] = blast["floor_m"] + shape["top"]
    objects.burn_states[index]["used_s"] = objects.bodies[index]["fuel_s"]


@inlined
def _burn_object(front: FrontState, objects: ObjectState, index: int) -> None:
    """Advance one burning object by a tick."""
    state = front.state
    body = objects.bodies[index]
    burn_state = objects.burn_states[index]
    params = state["params"]
    time_s = clock_s(state)
    if is_wet(front.water, body["shape"]["x"], body["shape"]["z"], time_s):
        burn_state["spent_s"] = min(burn_state["spent_s"], time_s)
        burn_state["out_s"] = time_s
        return
    if burn_state["vented_s"] == math.inf:
        burn_state["vented_s"] = objects.rooms[burn_state["room"]]["opened_s"]
    heat = intensity(params, burn_state, time_s)
    used_before_s = burn_state["used_s"]
    if not body["blast_m"]:
        burn_state["used_s"] += heat * params["tick_s"]
    elif not burn_state["used_s"] and time_s >= burn_state["caught_s"] + params["fuse_s"]:
        _explode(front, objects, index)
    if used_before_s <= params["breach_share"] * body["fuel_s"] <= burn_state["used_s"]:
        _open_rooms(state, objects, index)
    if burn_state["used_s"] >= params["fail_share"] * body["fuel_s"] and burn_state["fell_s"] == math.inf:
        _collapse(front, objects, index)
    if burn_state["used_s"] >= body["fuel_s"] and burn_state["spent_s"] == math.inf:
        burn_state["spent_s"] = time_s
        burn_state["out_s"] = time_s + params["die_s"]
    if heat >= params["strong"]:
        _burn_strongly(front, objects, index, heat)
    if not burn_state["neighbours_lit"]:
        _try_neighbours(front, objects, index, heat)


@routine
def burn_objects(front: FrontState, objects: ObjectState) -> int:
    """Advance every burning object by a tick, and return a status."""
    state = front.state
    if lacks_seed_capacity(front, _MAX_SEEDS_PER_OBJECT * state["active_count"]):
        return NEEDS_CAPACITY
    state["visits"] += state["active_count"]
    for index in range(len(objects.active) if state["active_count"] else 0):
        if objects.active[index] and objects.burn_states[index]["caught_s"] < clock_s(state):
            if clock_s(state) < objects.burn_states[index]["out_s"]:
                _burn_object(front, objects, index)
            if clock_s(state) >= objects.burn_states[index]["out_s"]:
                objects.active[index] = False
                state["active_count"] -= 1
    return DONE
