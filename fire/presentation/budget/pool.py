"""The pool of particle systems, which nearer fires take from farther ones."""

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
    """The nearest fire that wants a system, and the farthest that has one; FREE where there is none."""
    nearest = FREE
    farthest = FREE
    least_m = math.inf
    most_m = -math.inf
    for index in range(count):
        fire = fires[index]
        if fire["slot"] != FREE:
            if fire["distance_m"] > most_m:
                farthest = index
                most_m = fire["distance_m"]
        elif fire["band"] < BILLBOARD and fire["distance_m"] < least_m:
            nearest = index
            least_m = fire["distance_m"]
    return nearest, farthest


@routine
def assign_systems(fires: Array, count: int, slots: Array, margin_m: float, tally: Struct) -> None:
    """A thief must be nearer by the margin, or two fires at about one distance would trade a system to and fro."""
    for index in range(count):
        if fires[index]["band"] >= BILLBOARD:
            _release_system(fires[index], slots)
    free = 0
    while True:
        nearest, farthest = _steal_candidates(fires, count)
        while free < len(slots) and slots[free]["owner"] != FREE:
            free += 1
        if nearest == FREE:
            break
        slot = free
        if free == len(slots):
            if fires[nearest]["distance_m"] + margin_m >= fires[farthest]["distance_m"]:
                break
            slot = fires[farthest]["slot"]
            fires[farthest]["slot"] = FREE
            slots[slot]["steals"] += 1
            slots[slot]["stolen_in"] = tally["frames"]
            tally["steals"] += 1
        slots[slot]["owner"] = fires[nearest]["id"]
        fires[nearest]["slot"] = slot
    for index in range(count):
        fire = fires[index]
        fire["tier"] = fire["band"] if fire["slot"] != FREE else max(fire["band"], BILLBOARD)
