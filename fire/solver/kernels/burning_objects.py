"""One tick of the burning objects: fuel, air, collapse, blasts, embers and their tries at each other.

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
def _new_object_seed(spread: FrontState, town: ObjectState, index: int, kind: int, time_s: float) -> Struct:
    """A seed with an object's own shape."""
    seed = new_seed(spread, kind, (BY_OBJECT, index, town.burn_states[index]["root"]), 0.0, 0.0, time_s)
    seed["shape"] = town.bodies[index]["shape"]
    seed["shape"]["bottom"], seed["shape"]["top"] = height_span(
        spread.state, town.bodies[index], town.burn_states[index]
    )
    seed["floor_m"] = town.bodies[index]["ground_m"]
    return seed


@inlined
def _open_rooms(front: Struct, town: ObjectState, index: int) -> None:
    for listed in range(town.shell_starts[index], town.shell_starts[index + 1]):
        room = town.rooms[town.shells[listed]]
        room["opened_s"] = min(room["opened_s"], clock_s(front))


@routine
def _collapse(spread: FrontState, town: ObjectState, first: int) -> None:
    """A part comes down, with all that this leaves without support. A part is listed after those that hold it."""
    front = spread.state
    index = first
    last = first
    town.burn_states[first]["fell_s"] = clock_s(front)
    town.burn_states[first]["falling"] = True
    while index <= last:
        fate = town.burn_states[index]
        if fate["falling"]:
            fate["falling"] = False
            body = town.bodies[index]
            town.falls_left[body["placement"]] -= body["structural"]
            _open_rooms(front, town, index)
            if intensity(front["rules"], fate, clock_s(front)) > 0.0:
                debris = _new_object_seed(spread, town, index, DEBRIS, tick_time_after(front, front["rules"]["fall_s"]))
                debris["shape"]["bottom"] = -math.inf
                debris["objects_m"] = 0.0
                debris["thrown_s"] = clock_s(front)
                debris["shape"]["top"] = body["shape"]["bottom"]
                debris["highest_m"] = body["ground_m"] + body["shape"]["top"]
            for listed in range(town.held_starts[index], town.held_starts[index + 1]):
                held = town.held[listed]
                above = town.burn_states[town.held[listed]]
                above["supports"] -= 1
                if above["supports"] < town.bodies[held]["needs"] and above["fell_s"] == math.inf:
                    above["fell_s"] = clock_s(front)
                    above["felled_by"] = index
                    above["falling"] = True
                    last = max(last, held)
        index += 1


@inlined
def _try_neighbours(spread: FrontState, town: ObjectState, index: int, heat: float) -> None:
    front = spread.state
    body = town.bodies[index]
    fate = town.burn_states[index]
    rules = front["rules"]
    wind = local_wind(front, town.wind_transforms[index])
    (bottom, top) = height_span(front, body, fate)
    fate["alone"] = True
    for listed in range(town.neighbour_starts[index], town.neighbour_starts[index + 1]):
        other = town.neighbours[listed]
        if town.burn_states[other]["caught_s"] <= clock_s(front):
            continue
        fate["alone"] = False
        target = town.bodies[other]
        low, high = height_span(front, target, town.burn_states[other])
        step_m = target["ground_m"] - body["ground_m"]
        distance = length(town.gaps_m[listed], gap_in_height(bottom, top, low + step_m, high + step_m))
        if distance < rules["catch_range_m"] and not is_separated_by_room(front, town, index, other):
            east = target["shape"]["x"] - body["shape"]["x"]
            south = target["shape"]["z"] - body["shape"]["z"]
            factor = wind_factor(rules, wind, east, (low + high - bottom - top) / 2.0 + step_m, south)
            chance = catch_chance(rules, distance, target["flammability"], heat, factor)
            if roll(rules["seed"], body["key"], target["key"], front["tick"]) >= chance:
                continue
            end = nearest_point(target["shape"], body["shape"]["x"], body["shape"]["z"])
            start = nearest_point(body["shape"], end[0], end[1])
            end = nearest_point(target["shape"], start[0], start[1])
            if not is_screened(front, town, start, end, body["ground_m"] + max(top, high + step_m)):
                ignite_object(spread, town, other, clock_s(front), BY_OBJECT, index, fate["root"])


@inlined
def _burn_strongly(spread: FrontState, town: ObjectState, index: int, heat: float) -> None:
    front = spread.state
    body = town.bodies[index]
    fate = town.burn_states[index]
    rules = front["rules"]
    if not fate["touched"] and height_span(front, body, fate)[0] <= rules["touch_m"]:
        fate["touched"] = True
        touch = _new_object_seed(spread, town, index, TOUCH, clock_s(front))
        touch["ground_m"] = rules["touch_m"]
        touch["lowest_m"] = body["ground_m"]
        touch["highest_m"] = body["ground_m"] + max(touch["shape"]["top"], 0.0)
    chance = rules["object_embers_s"] * rules["tick_s"] * body["ember_yield"] * heat
    if chance > 0.0 and roll(rules["seed"], body["key"], EMBER_ROLL, front["tick"]) < chance:
        origin = BY_OBJECT, index, fate["root"]
        place = body["shape"]["x"], body["shape"]["z"], body["ground_m"], height_span(front, body, fate)[1]
        throw_ember(spread, origin, body["key"], place, local_wind(front, town.wind_transforms[index]), clock_s(front))


@inlined
def _explode(spread: FrontState, town: ObjectState, index: int) -> None:
    """The blast is a ball round the middle of its underside, and takes all its fuel."""
    blast = _new_object_seed(spread, town, index, BLAST, tick_time_after(spread.state, 0.0))
    radius_m = town.bodies[index]["blast_m"]
    shape = blast["shape"]
    shape["half_x"] = shape["half_z"] = shape["radius"] = 0.0
    shape["top"] = shape["bottom"]
    blast["objects_m"] = radius_m
    blast["ground_m"] = radius_m
    blast["lowest_m"] = blast["highest_m"] = blast["floor_m"] + shape["top"]
    town.burn_states[index]["used_s"] = town.bodies[index]["fuel_s"]


@inlined
def _burn_object(spread: FrontState, town: ObjectState, index: int) -> None:
    front = spread.state
    body = town.bodies[index]
    fate = town.burn_states[index]
    rules = front["rules"]
    time_s = clock_s(front)
    if is_wet(spread.water, body["shape"]["x"], body["shape"]["z"], time_s):
        fate["spent_s"] = min(fate["spent_s"], time_s)
        fate["out_s"] = time_s
        return
    if fate["vented_s"] == math.inf:
        fate["vented_s"] = town.rooms[fate["room"]]["opened_s"]
    heat = intensity(rules, fate, time_s)
    used_before_s = fate["used_s"]
    if not body["blast_m"]:
        fate["used_s"] += heat * rules["tick_s"]
    elif not fate["used_s"] and time_s >= fate["caught_s"] + rules["fuse_s"]:
        _explode(spread, town, index)
    if used_before_s <= rules["breach_share"] * body["fuel_s"] <= fate["used_s"]:
        _open_rooms(front, town, index)
    if fate["used_s"] >= rules["fail_share"] * body["fuel_s"] and fate["fell_s"] == math.inf:
        _collapse(spread, town, index)
    if fate["used_s"] >= body["fuel_s"] and fate["spent_s"] == math.inf:
        fate["spent_s"] = time_s
        fate["out_s"] = time_s + rules["die_s"]
    if heat >= rules["strong"]:
        _burn_strongly(spread, town, index, heat)
    if not fate["alone"]:
        _try_neighbours(spread, town, index, heat)


@routine
def burn_objects(spread: FrontState, town: ObjectState) -> int:
    front = spread.state
    if lacks_seed_capacity(spread, _MAX_SEEDS_PER_OBJECT * front["active"]):
        return NEEDS_CAPACITY
    front["visits"] += front["active"]
    for index in range(len(town.active) if front["active"] else 0):
        if town.active[index] and town.burn_states[index]["caught_s"] < clock_s(front):
            if clock_s(front) < town.burn_states[index]["out_s"]:
                _burn_object(spread, town, index)
            if clock_s(front) >= town.burn_states[index]["out_s"]:
                town.active[index] = False
                front["active"] -= 1
    return DONE
