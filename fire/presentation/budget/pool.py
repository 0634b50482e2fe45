"""The pool of particle systems, which nearer fires steal from farther ones."""

import math

from pyrelago.fire.presentation.sources.records import BILLBOARD, FREE
from pyrelago.fire.solver.core.records import Struct
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, routine


@inlined
def _release_system(fire: Struct, slots: Array) -> None:
    if fire["slot"] != FREE:
        slots[fire["slot"]]["owner"] = FREE
        fire["slot"] = FREE


@routine
def _steal_candidates(fires: Array, count: int) -> tuple[int, int]:
    """Return the indices of the nearest fire that wants a system, and of the farthest that has one.

    Either is `FREE` if there is no such fire.
    """
    nearest = FREE
    farthest = FREE
    nearest_m = math.inf
    farthest_m = -math.inf
    for index in range(count):
        fire = fires[index]
        if fire["slot"] != FREE:
            if fire["distance_m"] > farthest_m:
                farthest = index
                farthest_m = fire["distance_m"]
        elif fire["band"] < BILLBOARD and fire["distance_m"] < nearest_m:
            nearest = index
            nearest_m = fire["distance_m"]
    return nearest, farthest


@routine
def assign_systems(fires: Array, count: int, slots: Array, margin_m: float, stats: Struct) -> None:
    """Hand the pool's particle systems to the nearest fires, and set every fire's tier.

    A fire steals a system only if it is nearer than the owner by the margin. Otherwise two fires at about the same
    distance would trade one to and fro.
    """
    for index in range(count):
        if fires[index]["band"] >= BILLBOARD:
            _release_system(fires[index], slots)
    first_free = 0
    while True:
        nearest, farthest = _steal_candidates(fires, count)
        while first_free < len(slots) and slots[first_free]["owner"] != FREE:
            first_free += 1
        if nearest == FREE:
            break
        slot = first_free
        if first_free == len(slots):
            if fires[nearest]["distance_m"] + margin_m >= fires[farthest]["distance_m"]:
                break
            slot = fires[farthest]["slot"]
            fires[farthest]["slot"] = FREE
            slots[slot]["steals"] += 1
            slots[slot]["stolen_in"] = stats["frames"]
            stats["steals"] += 1
        slots[slot]["owner"] = fires[nearest]["id"]
        fires[nearest]["slot"] = slot
    for index in range(count):
        fire = fires[index]
        fire["tier"] = fire["band"] if fire["slot"] != FREE else max(fire["band"], BILLBOARD)
