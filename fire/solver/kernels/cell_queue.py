"""The calendar queue in which cells wait for their tick, first in, first out.

Entries of later laps wait apart until their lap begins, so that a slow fire's many empty ticks cost little.
"""

import numpy as np

from pyrelago.fire.solver.core.records import END_OF_LIST, LATER_BUCKETS, QUEUE_BUCKETS, Struct
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, routine


@inlined
def _later_bucket(tick: int) -> int:
    return QUEUE_BUCKETS + (tick // QUEUE_BUCKETS & (LATER_BUCKETS - 1))


@inlined
def _append(state: Struct, entries: Array, index: int, due: int) -> None:
    """Link an entry to the end of the list for the tick in which it is due."""
    is_in_this_lap = (due ^ state["tick"]) < QUEUE_BUCKETS
    bucket = due & (QUEUE_BUCKETS - 1) if is_in_this_lap else _later_bucket(due)
    entries[np.uint64(index)]["next"] = END_OF_LIST
    if state["heads"][bucket] == END_OF_LIST:
        state["heads"][bucket] = index
    else:
        entries[np.uint64(state["tails"][bucket])]["next"] = index
    state["tails"][bucket] = index


@inlined
def enqueue(state: Struct, entries: Array, cell: int, due: int) -> None:
    """Queue a cell for a tick."""
    index = state["free_head"]
    entry = entries[np.uint64(index)]
    state["free_head"] = entry["next"]
    state["free_count"] -= 1
    state["queued"] += 1
    entry["cell"] = cell
    entry["due"] = due
    _append(state, entries, index, due)


@inlined
def dequeue(state: Struct, entries: Array, bucket: int) -> int:
    """Unlink a list's first entry, and return the one that followed it."""
    index = state["heads"][bucket]
    entry = entries[np.uint64(index)]
    following: int = entry["next"]
    state["heads"][bucket] = following
    entry["next"] = state["free_head"]
    state["free_head"] = index
    state["free_count"] += 1
    state["queued"] -= 1
    return following


@routine
def advance_clock(state: Struct, entries: Array, limit: int) -> None:
    """Move the clock on by one tick, and then past empty ticks as far as `limit`."""
    tick = state["tick"]
    while True:
        tick += 1
        bucket = tick & (QUEUE_BUCKETS - 1)
        if bucket == 0:
            state["tick"] = tick
            _begin_lap(state, entries)
        if tick >= limit or state["heads"][bucket] != END_OF_LIST:
            state["tick"] = tick
            return


@routine
def _begin_lap(state: Struct, entries: Array) -> None:
    """Deal the entries of the lap that begins now to their ticks' lists, in the order in which they were queued."""
    bucket = _later_bucket(state["tick"])
    index = state["heads"][bucket]
    state["heads"][bucket] = END_OF_LIST
    while index != END_OF_LIST:
        following = entries[index]["next"]
        _append(state, entries, index, entries[index]["due"])
        index = following
