"""The pool of particle systems, which nearer fires take from farther ones."""

import math

from pyrelago.fire.kernels.state import Row
from pyrelago.fire.show.records import BILLBOARD, FREE
from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, routine


@inlined
def _give_back(fire: Row, slots: Array) -> None:
    if fire["slot"] != FREE:
        slots[fire["slot"]]["owner"], fire["slot"] = FREE, FREE


@routine
def _extremes(fires: Array, count: int) -> tuple[int, int]:
    """The nearest fire that wants a system, and the farthest that has one; FREE where there is none."""
    nearest, farthest, least_m, most_m = FREE, FREE, math.inf, -math.inf
    for index in range(count):
        fire = fires[index]
        if fire["slot"] != FREE:
            if fire["distance_m"] > most_m:
                farthest, most_m = index, fire["distance_m"]
        elif fire["band"] < BILLBOARD and fire["distance_m"] < least_m:
            nearest, least_m = index, fire["distance_m"]
    return nearest, farthest


@routine
def share_out(fires: Array, count: int, slots: Array, margin_m: float, tally: Row) -> None:
    """A thief must be nearer by the margin, or two fires at about one distance would trade a system to and fro."""
    for index in range(count):
        if fires[index]["band"] >= BILLBOARD:
            _give_back(fires[index], slots)
    free = 0
    while True:
        nearest, farthest = _extremes(fires, count)
        while free < len(slots) and slots[free]["owner"] != FREE:
            free += 1
        if nearest == FREE:
            break
        slot = free
        if free == len(slots):
            if fires[nearest]["distance_m"] + margin_m >= fires[farthest]["distance_m"]:
                break
            slot, fires[farthest]["slot"] = fires[farthest]["slot"], FREE
            slots[slot]["steals"] += 1
            slots[slot]["stolen_in"] = tally["frames"]
            tally["steals"] += 1
        slots[slot]["owner"], fires[nearest]["slot"] = fires[nearest]["id"], slot
    for index in range(count):
        fire = fires[index]
        fire["tier"] = fire["band"] if fire["slot"] != FREE else max(fire["band"], BILLBOARD)
