"""One tick of the burning objects: fuel, air, collapse, blasts, embers and their tries at each other.

Nothing that an object does takes effect on another within the same tick. So the order of their turns matters only
where two light one target at once: the first is then its cause.
"""

import math

from pyrelago.fire.kernels.barriers import is_wet
from pyrelago.fire.kernels.catching import after, catch, intensity, now, span, try_chance
from pyrelago.fire.kernels.geometry import gap_in_height, length, nearest_point
from pyrelago.fire.kernels.rolls import EMBER_ROLL, roll
from pyrelago.fire.kernels.seeds import lacks_room_for_seeds, new_seed, throw_ember
from pyrelago.fire.kernels.state import (
    BLAST,
    BY_OBJECT,
    DEBRIS,
    NEEDS_ROOM,
    PAUSED,
    TOUCH,
    Row,
    Spread,
    Town,
)
from pyrelago.fire.kernels.walls import are_parted, is_screened
from pyrelago.fire.kernels.weather import local_wind, wind_factor
from pyrelago.world.jit import inlined, routine

_SEEDS_AN_OBJECT = 4


@routine
def _seed_from(spread: Spread, town: Town, index: int, kind: int, time_s: float) -> Row:
    """A seed with an object's own shape."""
    seed = new_seed(spread, kind, (BY_OBJECT, index, town.fates[index]["root"]), 0.0, 0.0, time_s)
    seed["shape"] = town.bodies[index]["shape"]
    seed["shape"]["bottom"], seed["shape"]["top"] = span(spread.front, town.bodies[index], town.fates[index])
    seed["floor_m"] = town.bodies[index]["ground_m"]
    return seed


@inlined
def _open_rooms(front: Row, town: Town, index: int) -> None:
    for listed in range(town.shell_starts[index], town.shell_starts[index + 1]):
        room = town.rooms[town.shells[listed]]
        room["opened_s"] = min(room["opened_s"], now(front))


@routine
def _fall(spread: Spread, town: Town, first: int) -> None:
    """A part comes down, with all that this leaves without support. A part is listed after those that hold it."""
    front, index, last = spread.front, first, first
    town.fates[first]["fell_s"], town.fates[first]["falling"] = now(front), True
    while index <= last:
        fate = town.fates[index]
        if fate["falling"]:
            fate["falling"] = False
            body = town.bodies[index]
            town.falls_left[body["placement"]] -= body["structural"]
            _open_rooms(front, town, index)
            if intensity(front["rules"], fate, now(front)) > 0.0:
                debris = _seed_from(spread, town, index, DEBRIS, after(front, front["rules"]["fall_s"]))
                debris["shape"]["bottom"], debris["objects_m"], debris["thrown_s"] = -math.inf, 0.0, now(front)
                debris["shape"]["top"] = body["shape"]["bottom"]
                debris["highest_m"] = body["ground_m"] + body["shape"]["top"]
            for listed in range(town.held_starts[index], town.held_starts[index + 1]):
                held, above = town.held[listed], town.fates[town.held[listed]]
                above["supports"] -= 1
                if above["supports"] < town.bodies[held]["needs"] and above["fell_s"] == math.inf:
                    above["fell_s"], above["felled_by"], above["falling"] = now(front), index, True
                    last = max(last, held)
        index += 1


@inlined
def _try_neighbours(spread: Spread, town: Town, index: int, heat: float) -> None:
    front, body, fate = spread.front, town.bodies[index], town.fates[index]
    rules, wind, (bottom, top) = front["rules"], local_wind(front, town.airs[index]), span(front, body, fate)
    fate["alone"] = True
    for listed in range(town.neighbour_starts[index], town.neighbour_starts[index + 1]):
        other = town.neighbours[listed]
        if town.fates[other]["caught_s"] <= now(front):
            continue
        fate["alone"], target = False, town.bodies[other]
        low, high = span(front, target, town.fates[other])
        step_m = target["ground_m"] - body["ground_m"]
        distance = length(town.gaps_m[listed], gap_in_height(bottom, top, low + step_m, high + step_m))
        if distance < rules["catch_range_m"] and not are_parted(front, town, index, other):
            east, south = target["shape"]["x"] - body["shape"]["x"], target["shape"]["z"] - body["shape"]["z"]
            factor = wind_factor(rules, wind, east, (low + high - bottom - top) / 2.0 + step_m, south)
            chance = try_chance(rules, distance, target["flammability"], heat, factor)
            if roll(rules["seed"], body["key"], target["key"], front["tick"]) >= chance:
                continue
            end = nearest_point(target["shape"], body["shape"]["x"], body["shape"]["z"])
            start = nearest_point(body["shape"], end[0], end[1])
            end = nearest_point(target["shape"], start[0], start[1])
            if not is_screened(front, town, start, end, body["ground_m"] + max(top, high + step_m)):
                catch(spread, town, other, now(front), BY_OBJECT, index, fate["root"])


@inlined
def _burn_strongly(spread: Spread, town: Town, index: int, heat: float) -> None:
    front, body, fate = spread.front, town.bodies[index], town.fates[index]
    rules = front["rules"]
    if not fate["touched"] and span(front, body, fate)[0] <= rules["touch_m"]:
        fate["touched"] = True
        touch = _seed_from(spread, town, index, TOUCH, now(front))
        touch["ground_m"] = rules["touch_m"]
        touch["lowest_m"] = body["ground_m"]
        touch["highest_m"] = body["ground_m"] + max(touch["shape"]["top"], 0.0)
    chance = rules["object_embers_s"] * rules["tick_s"] * body["ember_yield"] * heat
    if chance > 0.0 and roll(rules["seed"], body["key"], EMBER_ROLL, front["tick"]) < chance:
        origin = BY_OBJECT, index, fate["root"]
        place = body["shape"]["x"], body["shape"]["z"], body["ground_m"], span(front, body, fate)[1]
        throw_ember(spread, origin, body["key"], place, local_wind(front, town.airs[index]), now(front))


@inlined
def _explode(spread: Spread, town: Town, index: int) -> None:
    """The blast is a ball round the middle of its underside, and takes all its fuel."""
    blast, radius_m = _seed_from(spread, town, index, BLAST, after(spread.front, 0.0)), town.bodies[index]["blast_m"]
    shape = blast["shape"]
    shape["half_x"] = shape["half_z"] = shape["radius"] = 0.0
    shape["top"], blast["objects_m"] = shape["bottom"], radius_m
    blast["ground_m"] = radius_m
    blast["lowest_m"] = blast["highest_m"] = blast["floor_m"] + shape["top"]
    town.fates[index]["used_s"] = town.bodies[index]["fuel_s"]


@inlined
def _burn(spread: Spread, town: Town, index: int) -> None:
    front, body, fate = spread.front, town.bodies[index], town.fates[index]
    rules, time_s = front["rules"], now(front)
    if is_wet(spread.water, body["shape"]["x"], body["shape"]["z"], time_s):
        fate["spent_s"], fate["out_s"] = min(fate["spent_s"], time_s), time_s
        return
    if fate["vented_s"] == math.inf:
        fate["vented_s"] = town.rooms[fate["room"]]["opened_s"]
    heat, used_before_s = intensity(rules, fate, time_s), fate["used_s"]
    if not body["blast_m"]:
        fate["used_s"] += heat * rules["tick_s"]
    elif not fate["used_s"] and time_s >= fate["caught_s"] + rules["fuse_s"]:
        _explode(spread, town, index)
    if used_before_s <= rules["breach_share"] * body["fuel_s"] <= fate["used_s"]:
        _open_rooms(front, town, index)
    if fate["used_s"] >= rules["fail_share"] * body["fuel_s"] and fate["fell_s"] == math.inf:
        _fall(spread, town, index)
    if fate["used_s"] >= body["fuel_s"] and fate["spent_s"] == math.inf:
        fate["spent_s"], fate["out_s"] = time_s, time_s + rules["die_s"]
    if heat >= rules["strong"]:
        _burn_strongly(spread, town, index, heat)
    if not fate["alone"]:
        _try_neighbours(spread, town, index, heat)


@routine
def burn_objects(spread: Spread, town: Town) -> int:
    front = spread.front
    if lacks_room_for_seeds(spread, _SEEDS_AN_OBJECT * front["active"]):
        return NEEDS_ROOM
    front["visits"] += front["active"]
    for index in range(len(town.active) if front["active"] else 0):
        if town.active[index] and town.fates[index]["caught_s"] < now(front):
            if now(front) < town.fates[index]["out_s"]:
                _burn(spread, town, index)
            if now(front) >= town.fates[index]["out_s"]:
                town.active[index] = False
                front["active"] -= 1
    return PAUSED
