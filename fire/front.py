"""The kernels that move a ground fire's front: a bucket queue, and the update of a cell from its neighbours.

All lengths are in cells. Crossing a step `v` into a cell takes `cost·|v| − drift·v` seconds, with that cell's own
`cost` and `drift`. docs/fire-model.md derives the scheme.
"""

import math
from typing import Any

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, kernel

CELL = np.dtype(
    [
        ("time", "f4"),  # when the fire arrives, as far as is known
        ("path", "f4"),  # how far it has come, taken as the radius of the front
        ("cost", "f4"),  # UNKNOWN, FIREPROOF, or seconds a cell
        ("drift_x", "f4"),
        ("drift_z", "f4"),
        ("due", "i4"),  # the bucket in which the cell waits, or IDLE
    ]
)
UNKNOWN = 0.0
"""The cost in freshly zeroed memory: ground that has not been looked at."""
FIREPROOF = 2.0**-60
"""Between UNKNOWN and any real cost, so that one minimum over a cell's neighbours finds either."""
IDLE = -1
BLOCK = 256
"""Ground is looked at, and changes are noted, in square blocks this many cells wide."""

ENTRY = np.dtype([("cell", "i4"), ("due", "i4"), ("next", "i4")])
"""A link of a bucket's list. It is stale if its cell has since been given another `due`."""
END = -1
BUCKET_S = 0.5
RING = 4096
"""Buckets share this many lists, by their number modulo `RING`, as in a calendar queue."""

REVISION = np.dtype([("cell", "i4"), ("time", "f4"), ("path", "f4")])
"""What a cell held before it was given a time earlier than the latest checkpoint."""

FRONT = np.dtype(
    [
        ("width", "i8"),  # of the cell array, which has a fireproof border one cell wide
        ("bucket", "i8"),  # the clock: the bucket being emptied
        ("waiting", "i8"),  # entries in the queue, stale ones too
        ("free", "i8"),  # head of the list of spare entries
        ("spare", "i8"),  # its length
        ("revised", "i8"),  # revisions recorded
        ("checkpoint_s", "f8"),
        ("earliest_s", "f8"),  # the earliest time written since this was reset
        ("visits", "i8"),
        ("stuck_at", "i8"),  # the cell beside unknown ground, for NEEDS_GROUND
        ("heads", "i4", RING),
        ("tails", "i4", RING),
    ]
)

PAUSED, NEEDS_GROUND, NEEDS_ROOM = range(3)
ROOM = 9
"""The most entries or revisions that one visit adds."""

LAST_S = 1e7
"""The fire arrives nowhere later than this, which keeps bucket numbers within 32 bits."""
WORTH_A_VISIT = 1e-5
"""A visited cell is improved only by more than this share of its cost; less is rounding noise."""
_RADIUS_SLACK = 1.5
"""A front's radius is at most this much more than the diagonal neighbour's, so a corner's tight curve fans out."""
_CORNER_RADIUS = 2.5
"""A front that is tighter than this has just been round a corner."""

_ROOT_2 = math.sqrt(2.0)
_ROOT_HALF = math.sqrt(0.5)
_ONE_AND_A_HAIR = 1.001
# Bounds that let an update be skipped because it cannot win.
_LEAST_AXIS_STEP = 0.4  # a share of the cost: under √2 − 1, the step of the tightest front
_SURE_G, _SURE_RADIUS = 0.68, 16.0  # a triangle is valid below this g and above this radius


@inlined
def _item(array: Array, index: int) -> Any:
    """An element by an unsigned index, which spares the test for a negative one."""
    return array[np.uint64(index)]


@inlined
def _enqueue(front: Any, entries: Array, cell: int, due: int) -> None:
    index, slot = front["free"], due & (RING - 1)
    entry = _item(entries, index)
    front["free"] = entry["next"]
    front["spare"] -= 1
    front["waiting"] += 1
    entry["cell"], entry["due"], entry["next"] = cell, due, END
    if front["heads"][slot] == END:
        front["heads"][slot] = index
    else:
        _item(entries, front["tails"][slot])["next"] = index
    front["tails"][slot] = index


@inlined
def _dequeue(front: Any, entries: Array, slot: int, previous: int, index: int) -> int:
    """Unlink an entry, and return the one that followed it."""
    following: int = _item(entries, index)["next"]
    if previous == END:
        front["heads"][slot] = following
    else:
        _item(entries, previous)["next"] = following
    if following == END:
        front["tails"][slot] = previous
    _item(entries, index)["next"] = front["free"]
    front["free"] = index
    front["spare"] += 1
    front["waiting"] -= 1
    return following


@inlined
def _offer(front: Any, cells: Array, entries: Array, revisions: Array, at: int, time: float, path: float) -> None:
    """Give a cell a new time if that is an improvement, and queue it."""
    cell = _item(cells, at)
    stored = np.float32(time)
    margin = WORTH_A_VISIT * cell["cost"] if cell["due"] == IDLE else 0.0
    if stored + margin < cell["time"] and stored < LAST_S:
        if stored < front["checkpoint_s"]:
            revision = _item(revisions, front["revised"])
            revision["cell"], revision["time"], revision["path"] = at, cell["time"], cell["path"]
            front["revised"] += 1
        front["earliest_s"] = min(front["earliest_s"], stored)
        cell["time"], cell["path"] = stored, path
        due = max(int(stored / BUCKET_S), front["bucket"])
        if due != cell["due"]:
            cell["due"] = due
            _enqueue(front, entries, at, due)


@inlined
def _across(
    u_axis: float, u_diagonal: float, radius: float, radius_diagonal: float, cost: float
) -> tuple[float, float]:
    """Time and path at a cell from a triangle: an axis neighbour and the diagonal one next to it, drift removed.

    The front is the circle of that radius through the axis neighbour; where none fits, it is a straight line.
    """
    if 0.0 < u_axis - u_diagonal <= cost * _ONE_AND_A_HAIR:
        g = min((u_axis - u_diagonal) / cost, 1.0)
        radius = min(radius, radius_diagonal + _RADIUS_SLACK)
        side = (g * (2.0 * radius - g) + 1.0) * 0.5
        back_squared = radius * radius - side * side
        if g <= radius and back_squared >= 0.0:
            back = 1.0 + math.sqrt(back_squared)
            if side <= back:
                path = math.sqrt(back * back + side * side)
                return u_axis + cost * (path - radius), path
        elif g <= _ROOT_HALF:
            step = math.sqrt(1.0 - g * g)
            return u_axis + cost * step, radius + step
    return math.inf, 0.0


@inlined
def _undrifted(cell: Any, target: Any, dx: int, dz: int) -> float:
    """`u = T + drift·d`, for a neighbour at offset `d` from the target. What remains of the problem is isotropic."""
    return float(cell["time"] + (np.float64(target["drift_x"]) * dx + np.float64(target["drift_z"]) * dz))


@inlined
def _along_axis(
    front: Any, cells: Array, entries: Array, revisions: Array, at: int, dx: int, dz: int, behind: float
) -> None:
    """Update the cell one step (dx, dz) from `at`: straight, or from the better triangle that has that step."""
    ahead, aside = dz * front["width"] + dx, dx * front["width"] + dz
    source, target = _item(cells, at), _item(cells, at + ahead)
    cost = np.float64(target["cost"])
    u = _undrifted(source, target, -dx, -dz)
    if u + _LEAST_AXIS_STEP * cost >= target["time"] or cost == FIREPROOF:
        return
    left, right = _item(cells, at + aside), _item(cells, at - aside)
    u_left, u_right = _undrifted(left, target, dz - dx, dx - dz), _undrifted(right, target, -dz - dx, -dx - dz)
    diagonal = left if u_left <= u_right else right
    time, path = _across(u, min(u_left, u_right), np.float64(source["path"]), diagonal["path"], cost)
    if u + cost <= time:
        time, path = u + cost, behind + 1.0
    _offer(front, cells, entries, revisions, at + ahead, time, path)


@inlined
def _along_diagonal(
    front: Any, cells: Array, entries: Array, revisions: Array, at: int, dx: int, dz: int, behind: float
) -> None:
    """Update the cell one diagonal step from `at`: straight, or from the better triangle that has that step."""
    ahead = dz * front["width"] + dx
    target, in_row, in_column = _item(cells, at + ahead), _item(cells, at + dx), _item(cells, at + ahead - dx)
    u = _undrifted(_item(cells, at), target, -dx, -dz)
    u_row, u_column = _undrifted(in_row, target, 0, -dz), _undrifted(in_column, target, -dx, 0)
    u_axis = min(u_row, u_column)
    if u_axis <= u:
        return
    axis, cost = in_row if u_row <= u_column else in_column, np.float64(target["cost"])
    visit_comes_in_time = (axis["due"] != IDLE) & (u_axis + _ROOT_HALF * cost > axis["time"])
    if visit_comes_in_time & (u_axis - u < _SURE_G * cost) & (axis["path"] > _SURE_RADIUS):
        return  # that visit will work out this same triangle
    if u + cost >= target["time"] or cost == FIREPROOF:
        return
    time, path = _across(u_axis, u, np.float64(axis["path"]), _item(cells, at)["path"], cost)
    # With either side fireproof, a straight step would slip through the joint of a one-cell firebreak.
    if u + cost * _ROOT_2 <= time and in_row["cost"] != FIREPROOF and in_column["cost"] != FIREPROOF:
        time, path = u + cost * _ROOT_2, behind + _ROOT_2
    _offer(front, cells, entries, revisions, at + ahead, time, path)


@inlined
def _least_cost_around(cells: Array, width: int, at: int) -> float:
    least = _item(cells, at)["cost"]
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            least = min(least, _item(cells, at + dz * width + dx)["cost"])
    return float(least)


@inlined
def _visit(front: Any, cells: Array, entries: Array, revisions: Array, at: int, beside_wall: bool) -> None:
    """Pass the fire from a cell to its neighbours. The directions are written out so that each compiles apart."""
    # A front that bends round a corner starts afresh there, as a small circle (Huygens).
    path = np.float64(_item(cells, at)["path"])
    behind = 0.0 if beside_wall and path > _CORNER_RADIUS else path
    _along_axis(front, cells, entries, revisions, at, 1, 0, behind)
    _along_axis(front, cells, entries, revisions, at, -1, 0, behind)
    _along_axis(front, cells, entries, revisions, at, 0, 1, behind)
    _along_axis(front, cells, entries, revisions, at, 0, -1, behind)
    _along_diagonal(front, cells, entries, revisions, at, 1, 1, behind)
    _along_diagonal(front, cells, entries, revisions, at, -1, 1, behind)
    _along_diagonal(front, cells, entries, revisions, at, 1, -1, behind)
    _along_diagonal(front, cells, entries, revisions, at, -1, -1, behind)


@inlined
def _empty_bucket(front: Any, cells: Array, entries: Array, revisions: Array, touched: Array) -> int:
    width = np.uint32(front["width"])
    slot = front["bucket"] & (RING - 1)
    previous, index = END, front["heads"][slot]
    while index != END:
        entry = _item(entries, index)
        if entry["due"] > front["bucket"]:  # it belongs to a later turn of the ring
            previous, index = index, entry["next"]
            continue
        at = int(entry["cell"])
        if _item(cells, at)["due"] == entry["due"]:
            if front["spare"] < ROOM or front["revised"] + ROOM > len(revisions):
                return NEEDS_ROOM
            least_cost = _least_cost_around(cells, front["width"], at)
            if least_cost == UNKNOWN:
                front["stuck_at"] = at
                return NEEDS_GROUND
            row, column = divmod(np.uint32(at - width - 1), width)
            touched[row // BLOCK, column // BLOCK] = True
            front["visits"] += 1
            _item(cells, at)["due"] = IDLE
            _visit(front, cells, entries, revisions, at, least_cost == FIREPROOF)
        index = _dequeue(front, entries, slot, previous, index)
    return PAUSED


@kernel
def run(
    state: Array, cells: Array, entries: Array, revisions: Array, touched: Array, stop_bucket: int, stop_visits: int
) -> int:
    """Empty buckets until either stop is reached or the queue is empty. Pausing changes no result."""
    front = state[0]
    while front["bucket"] < stop_bucket and front["waiting"] > 0:
        status = _empty_bucket(front, cells, entries, revisions, touched)
        if status != PAUSED:
            return status
        front["bucket"] += 1
        if front["visits"] >= stop_visits:
            break
    return PAUSED


@kernel
def ignite(state: Array, cells: Array, entries: Array, revisions: Array, at: int, time_s: float) -> None:
    """Light a known cell, unless it is fireproof. There must be ROOM."""
    if cells[at]["cost"] != FIREPROOF:
        _offer(state[0], cells, entries, revisions, at, time_s, 0.0)
