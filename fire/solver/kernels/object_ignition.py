"""How an object catches fire, how hard it burns, and the chance that fire passes to it."""

import math

from pyrelago.fire.solver.core.records import BY_OBJECT, FrontState, ObjectState, Struct
from pyrelago.fire.solver.core.rolls import DOSE_ROLL, roll
from pyrelago.fire.solver.kernels.barriers import is_barred
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine
from pyrelago.world.objects.parts import NO_INDEX

_MAX_CHANCE = 1.0 - 1e-9
"""A certainty would be an infinite dose."""


@inlined
def clock_s(state: Struct) -> float:
    """Return the time of the present tick."""
    return float(state["tick"] * state["params"]["tick_s"])


@inlined
def tick_time_after(state: Struct, delay_s: float) -> float:
    """Return the time of the first tick that is at least `delay_s` from now. It is never the present tick."""
    return float((state["tick"] + max(math.ceil(delay_s * state["ticks_per_s"]), 1)) * state["params"]["tick_s"])


@inlined
def intensity(params: Struct, burn_state: Struct, time_s: float) -> float:
    """Return how hard an object burns at a time, from 0 to 1.

    The intensity grows evenly to 1, or only to `starved` until the fire gets air, and dies evenly once the fuel is
    spent.
    """
    if not burn_state["caught_s"] < time_s < burn_state["out_s"]:
        return 0.0
    grown_s = min(time_s, burn_state["spent_s"])
    air_limit = params["starved"] + max(grown_s - burn_state["vented_s"], 0.0) / params["grow_s"]
    peak = min((grown_s - burn_state["caught_s"]) / params["grow_s"], air_limit, 1.0)
    return float(peak * (1.0 - (time_s - grown_s) / params["die_s"]))


@kernel
def intensities(params: Array, burn_states: Array, time_s: float, out: Array) -> None:
    """Write to `out` every object's intensity at a time."""
    for index in range(len(burn_states)):
        out[index] = intensity(params[0], burn_states[index], time_s)


@inlined
def catch_chance(params: Struct, distance_m: float, flammability: float, source_intensity: float, wind: float) -> float:
    """Return the chance that a flame lights an object in one tick. `wind` is the result of `wind_factor`."""
    nearness = 1.0 - distance_m / params["catch_range_m"]
    return float(params["catch_chance"] * nearness * flammability * source_intensity * wind)


@inlined
def add_ground_dose(state: Struct, body: Struct, burn_state: Struct, chance: float, ticks: int) -> float:
    """Expose an object to a cell's flames for the next few ticks, and return when it will catch, or infinity.

    The object catches once its dose passes a threshold that is its own exponential roll. That is as likely as if each
    try were rolled, and does not depend on which cells the object stands beside.
    """
    taken = min(burn_state["dose_per_tick"] * (state["tick"] - burn_state["dose_tick"]), burn_state["dose_to_come"])
    if taken == burn_state["dose_to_come"]:
        burn_state["dose_per_tick"] = 0.0
    per_tick = -math.log(1.0 - min(chance, _MAX_CHANCE))
    burn_state["dose"] += taken
    burn_state["dose_to_come"] += per_tick * ticks - taken
    burn_state["dose_per_tick"] += per_tick
    burn_state["dose_tick"] = state["tick"]
    lacking = -math.log(1.0 - roll(state["params"]["seed"], body["key"], DOSE_ROLL, 0)) - burn_state["dose"]
    if lacking >= burn_state["dose_to_come"]:
        return math.inf
    return tick_time_after(state, lacking / burn_state["dose_per_tick"] * state["params"]["tick_s"])


@inlined
def height_span(state: Struct, body: Struct, burn_state: Struct) -> tuple[float, float]:
    """Return an object's bottom and top above its ground. A fallen object is a heap with the same outline."""
    shape = body["shape"]
    if burn_state["fell_s"] + state["params"]["fall_s"] <= clock_s(state):
        return 0.0, min(shape["top"] - shape["bottom"], state["params"]["rubble_m"])
    return shape["bottom"], shape["top"]


@routine
def ignite_object(
    front: FrontState, objects: ObjectState, index: int, time_s: float, by: int, source: int, root: int
) -> None:
    """Set an object to catch at a time, unless it is fireproof, barred, or due to catch sooner."""
    state = front.state
    body = objects.bodies[index]
    burn_state = objects.burn_states[index]
    if time_s >= burn_state["caught_s"] or body["flammability"] == 0.0:
        return
    if is_barred(state["params"], front.seeds[root], front.water, body["shape"]["x"], body["shape"]["z"], time_s):
        return
    if burn_state["caught_s"] == math.inf:
        objects.active[index] = True
        state["active_count"] += 1
    room = body["room"]
    inherited = objects.burn_states[source]["room"] if by == BY_OBJECT else NO_INDEX
    if room == NO_INDEX and inherited != NO_INDEX and objects.rooms[inherited]["placement"] == body["placement"]:
        room = inherited
    burn_state["caught_s"] = time_s
    burn_state["by"] = by
    burn_state["source"] = source
    burn_state["root"] = root
    burn_state["room"] = room
    burn_state["vented_s"] = -math.inf if room == NO_INDEX else objects.rooms[room]["opened_s"]
    state["earliest_s"] = min(state["earliest_s"], time_s)
