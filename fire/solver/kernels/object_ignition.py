"""How an object catches, how hard it burns, and the chance that fire passes to it."""

import math

from pyrelago.fire.solver.core.records import BY_OBJECT, FrontState, ObjectState, Struct
from pyrelago.fire.solver.kernels.barriers import is_barred
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine
from pyrelago.world.objects.parts import NO_INDEX


@inlined
def clock_s(front: Struct) -> float:
    return float(front["tick"] * front["rules"]["tick_s"])


@inlined
def tick_time_after(front: Struct, delay_s: float) -> float:
    """The first tick that is this long from now, and not this one."""
    return float((front["tick"] + max(math.ceil(delay_s * front["ticks_a_second"]), 1)) * front["rules"]["tick_s"])


@inlined
def intensity(rules: Struct, fate: Struct, time_s: float) -> float:
    """It grows evenly to 1, or to `starved` until it gets air, and dies evenly once its fuel is spent."""
    if not fate["caught_s"] < time_s < fate["out_s"]:
        return 0.0
    grown_s = min(time_s, fate["spent_s"])
    air = rules["starved"] + max(grown_s - fate["vented_s"], 0.0) / rules["grow_s"]
    peak = min((grown_s - fate["caught_s"]) / rules["grow_s"], air, 1.0)
    return float(peak * (1.0 - (time_s - grown_s) / rules["die_s"]))


@kernel
def intensities(rules: Array, fates: Array, time_s: float, out: Array) -> None:
    for index in range(len(fates)):
        out[index] = intensity(rules[0], fates[index], time_s)


@inlined
def catch_chance(rules: Struct, distance_m: float, flammability: float, source_intensity: float, wind: float) -> float:
    nearness = 1.0 - distance_m / rules["catch_range_m"]
    return float(rules["catch_chance"] * nearness * flammability * source_intensity * wind)


@inlined
def height_span(front: Struct, body: Struct, fate: Struct) -> tuple[float, float]:
    """An object's bottom and top above its ground. Once it has come down, it is a heap on the same outline."""
    shape = body["shape"]
    if fate["fell_s"] + front["rules"]["fall_s"] <= clock_s(front):
        return 0.0, min(shape["top"] - shape["bottom"], front["rules"]["rubble_m"])
    return shape["bottom"], shape["top"]


@routine
def ignite_object(
    spread: FrontState, town: ObjectState, index: int, time_s: float, by: int, source: int, root: int
) -> None:
    """Have an object catch at a time, unless it is due to catch sooner."""
    front = spread.state
    body = town.bodies[index]
    fate = town.burn_states[index]
    if time_s >= fate["caught_s"] or body["flammability"] == 0.0:
        return
    if is_barred(front["rules"], spread.seeds[root], spread.water, body["shape"]["x"], body["shape"]["z"], time_s):
        return
    if fate["caught_s"] == math.inf:
        town.active[index] = True
        front["active"] += 1
    room = body["room"]
    inherited = town.burn_states[source]["room"] if by == BY_OBJECT else NO_INDEX
    if room == NO_INDEX and inherited != NO_INDEX and town.rooms[inherited]["placement"] == body["placement"]:
        room = inherited
    fate["caught_s"] = time_s
    fate["by"] = by
    fate["source"] = source
    fate["root"] = root
    fate["room"] = room
    fate["vented_s"] = -math.inf if room == NO_INDEX else town.rooms[room]["opened_s"]
    front["earliest_s"] = min(front["earliest_s"], time_s)
