"""The kernels that move a ground fire's front: a calendar queue, and the update of a cell from its neighbours.

All lengths are in cells. Crossing a step `v` into a cell takes `cost·|v| − drift·v` seconds, with that cell's own
`cost` and `drift`. docs/fire-model.md derives the scheme.
"""

import math

import numpy as np

from pyrelago.fire.solver.core.geometry import cell_position
from pyrelago.fire.solver.core.records import (
    BLOCK_SIZE,
    DONE,
    END_OF_LIST,
    FIREPROOF,
    MAX_ADDED_PER_VISIT,
    NEEDS_CAPACITY,
    NEEDS_GROUND,
    NO_CORNER,
    NO_ELLIPSE,
    NOT_QUEUED,
    QUEUE_BUCKETS,
    UNFILLED,
    FrontState,
    GroundState,
    ObjectState,
    Struct,
)
from pyrelago.fire.solver.kernels.barriers import is_barred
from pyrelago.fire.solver.kernels.cell_ellipses import set_ellipses_around
from pyrelago.fire.solver.kernels.walls import blocked_steps, step_bit
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, prefetch, routine

MAX_TIME_S = 1e7
"""The fire arrives nowhere later than this, which keeps tick numbers within 32 bits."""
MIN_IMPROVEMENT = 1e-5
"""A visited cell is improved only by more than this share of its cost; less is rounding noise."""
MAX_FAN_RADIUS = 96.0
"""How far from a corner its fan is followed. Beyond that the front is flat enough for the triangles."""
_FAN_TOLERANCE = 2e-3
"""A cell is on time for a fan if it is late by no more than this share of the cost."""

_ROOT_2 = math.sqrt(2.0)
_ROOT_HALF = math.sqrt(0.5)
# Bounds that let an update be skipped because it cannot win.
_WIDE_RADIUS = 16.0  # a front of this radius is nearly straight
_MIN_STEP, _MIN_WIDE_STEP = 0.4, 0.69  # shares of the cost that an axis update adds: under √2 − 1, and under √½
_MAX_SAFE_GRADIENT = 0.68  # below this, a wide front's triangle is valid


@inlined
def _item(array: Array, index: int) -> Struct:
    """An element by an unsigned index, which spares the test for a negative one."""
    return array[np.uint64(index)]


@inlined
def _enqueue(front: Struct, entries: Array, cell: int, due: int) -> None:
    index = front["free"]
    slot = due & (QUEUE_BUCKETS - 1)
    entry = _item(entries, index)
    front["free"] = entry["next"]
    front["spare"] -= 1
    front["waiting"] += 1
    entry["cell"] = cell
    entry["due"] = due
    entry["next"] = END_OF_LIST
    if front["heads"][slot] == END_OF_LIST:
        front["heads"][slot] = index
    else:
        _item(entries, front["tails"][slot])["next"] = index
    front["tails"][slot] = index


@inlined
def _dequeue(front: Struct, entries: Array, slot: int, previous: int, index: int) -> int:
    """Unlink an entry, and return the one that followed it."""
    following: int = _item(entries, index)["next"]
    if previous == END_OF_LIST:
        front["heads"][slot] = following
    else:
        _item(entries, previous)["next"] = following
    if following == END_OF_LIST:
        front["tails"][slot] = previous
    _item(entries, index)["next"] = front["free"]
    front["free"] = index
    front["spare"] += 1
    front["waiting"] -= 1
    return following


@routine
def _is_barred(front: Struct, seeds: Array, water: Array, at: int, time: float, seed: int) -> bool:
    x, z = cell_position(front, at)
    return is_barred(front["rules"], seeds[seeds[seed]["root"]], water, x, z, time)


@inlined
def has_queue_capacity(work: FrontState) -> bool:
    return bool(
        work.state["spare"] >= MAX_ADDED_PER_VISIT and work.state["revised"] + MAX_ADDED_PER_VISIT <= len(work.undo_log)
    )


@inlined
def offer_time(work: FrontState, at: int, time: float, path: float, corner: int, seed: int) -> None:
    """Give a cell a new time if that is an improvement, and queue it."""
    front = work.state
    cell = _item(work.cells, at)
    stored = np.float32(time)
    margin = MIN_IMPROVEMENT * cell["cost"] if cell["due"] == NOT_QUEUED else 0.0
    if stored + margin < cell["time"] and stored < MAX_TIME_S:
        if front["guarded"] and _is_barred(front, work.seeds, work.water, at, time, seed):
            return
        if stored < front["checkpoint_s"]:
            revision = _item(work.undo_log, front["revised"])
            revision["cell"] = at
            revision["time"] = cell["time"]
            revision["path"] = cell["path"]
            revision["corner"] = cell["corner"]
            revision["seed"] = cell["seed"]
            front["revised"] += 1
        front["earliest_s"] = min(front["earliest_s"], stored)
        cell["time"] = stored
        cell["path"] = path
        cell["corner"] = corner
        cell["seed"] = seed
        due = max(int(stored * front["ticks_a_second"]), front["tick"])
        if due != cell["due"]:
            cell["due"] = due
            _enqueue(front, work.entries, at, due)


@inlined
def _solve_triangle(u_axis: float, u_diagonal: float, radius: float, cost: float) -> tuple[float, float]:
    """Time and path at a cell from a triangle: an axis neighbour and the diagonal one next to it, drift removed.

    The front is the circle of that radius through both neighbours; where none fits, it is a straight line.
    """
    if 0.0 < u_axis - u_diagonal < cost:
        g = (u_axis - u_diagonal) * (1.0 / cost)
        side = (g * (2.0 * radius - g) + 1.0) * 0.5
        back_squared = radius * radius - side * side
        if g <= radius and back_squared >= 0.0:
            if max(side - 1.0, 0.0) ** 2 <= back_squared:
                path = math.sqrt(radius * radius + 1.0 + 2.0 * math.sqrt(back_squared))
                return u_axis + cost * (path - radius), path
        elif g <= _ROOT_HALF:
            step = math.sqrt(1.0 - g * g)
            return u_axis + cost * step, radius + step
    return math.inf, 0.0


@inlined
def _time_without_drift(cell: Struct, target: Struct, dx: int, dz: int) -> float:
    """`u = T + drift·d`, for a neighbour at offset `d` from the target. What remains of the problem is isotropic."""
    east = np.float64(target["drift_x"]) * dx
    south = np.float64(target["drift_z"]) * dz
    return float(cell["time"] + (east + south if dx and dz else east if dx else south))


@inlined
def _keep_causal(time: float, target: Struct, first: Struct, second: Struct, if_alike: bool) -> float:
    """Keep a time that comes from two cells from being earlier than both.

    On even ground one tightly curved front can truly pass between them first, which `if_alike` allows. Where drifts
    differ it is an artefact, and round a loop of opposed drifts it would wind the clock back for ever.
    """
    earlier = min(first["time"], second["time"])
    if time >= earlier:
        return time
    east, south = target["drift_x"], target["drift_z"]
    alike = first["drift_x"] == second["drift_x"] == east and first["drift_z"] == second["drift_z"] == south
    if if_alike and alike and first["seed"] == second["seed"]:
        return time
    return float(np.float64(earlier) + target["cost"] - math.hypot(east, south))


@inlined
def _earlier_seed(first: Struct, second: Struct) -> int:
    """With this seed, a time that comes from two cells is never before its seed's, so no cause can come full circle."""
    return int(second["seed"] if second["time"] < first["time"] else first["seed"])


@inlined
def _is_diagonal_open(one_side: Struct, other_side: Struct) -> bool:
    """A diagonal step between two fireproof cells would slip through the joint of a one-cell firebreak."""
    return bool(max(one_side["cost"], other_side["cost"]) != FIREPROOF)


@inlined
def _update_axis(work: FrontState, at: int, dx: int, dz: int, corner: int, blocked: int) -> None:
    """Update the cell one step (dx, dz) from `at`: straight, or from the better triangle that has that step."""
    width = work.state["width"]
    cells = work.cells
    ahead = dz * width + dx
    aside = dx * width + dz
    source = _item(cells, at)
    target = _item(cells, at + ahead)
    cost = np.float64(target["cost"])
    u = _time_without_drift(source, target, -dx, -dz)
    if (
        u + (_MIN_WIDE_STEP if source["path"] > _WIDE_RADIUS else _MIN_STEP) * cost >= target["time"]
        or cost == FIREPROOF
    ):
        return
    if blocked & step_bit(dx, dz):
        return
    left, right = _item(cells, at + aside), _item(cells, at - aside)
    u_left = _time_without_drift(left, target, dz - dx, dx - dz)
    u_right = _time_without_drift(right, target, -dz - dx, -dx - dz)
    time, path = _solve_triangle(u, min(u_left, u_right), np.float64(source["path"]), cost)
    beside = left if u_left <= u_right else right
    time = _keep_causal(time, target, source, beside, True)
    if u + cost <= time:
        offer_time(work, at + ahead, u + cost, source["path"] + 1.0, corner, source["seed"])
    else:
        offer_time(work, at + ahead, time, path, NO_CORNER, _earlier_seed(source, beside))


@inlined
def _update_diagonal(work: FrontState, at: int, dx: int, dz: int, corner: int, blocked: int) -> None:
    """Update the cell one diagonal step from `at`: straight, or from the better triangle that has that step."""
    ahead = dz * work.state["width"] + dx
    cells = work.cells
    source = _item(cells, at)
    target = _item(cells, at + ahead)
    in_row, in_column = _item(cells, at + dx), _item(cells, at + ahead - dx)
    u = _time_without_drift(source, target, -dx, -dz)
    u_row = _time_without_drift(in_row, target, 0, -dz)
    u_column = _time_without_drift(in_column, target, -dx, 0)
    u_axis = min(u_row, u_column)
    if u_axis <= u:
        return
    axis = in_row if u_row <= u_column else in_column
    cost = np.float64(target["cost"])
    visit_comes_in_time = (axis["due"] != NOT_QUEUED) & (u_axis + _ROOT_HALF * cost > axis["time"])
    if visit_comes_in_time & (u_axis - u < _MAX_SAFE_GRADIENT * cost) & (axis["path"] > _WIDE_RADIUS):
        return  # that visit will work out this same triangle
    if u + cost >= target["time"] or cost == FIREPROOF or blocked & step_bit(dx, dz):
        return
    time, path = _solve_triangle(u_axis, u, np.float64(axis["path"]), cost)
    time = _keep_causal(time, target, axis, source, True)
    if u + cost * _ROOT_2 <= time and _is_diagonal_open(in_row, in_column):
        offer_time(work, at + ahead, u + cost * _ROOT_2, source["path"] + _ROOT_2, corner, source["seed"])
    else:
        offer_time(work, at + ahead, time, path, NO_CORNER, _earlier_seed(source, axis))


@inlined
def _fan_out(work: FrontState, at: int, corner: int, blocked: int) -> None:
    """Carry on the circle that spreads from a corner (Huygens), which triangles alone would take for a flatter front.

    A ray from the corner reaches a target between an axis neighbour and a diagonal one. If one of them is `at`, and
    the other is missed or is no later than the circle would make it, then the circle holds for the target too.
    """
    width = work.state["width"]
    cells = work.cells
    source = _item(cells, at)
    x, z = at % width - corner % width, at // width - corner // width
    radius = math.sqrt(x * x + z * z)
    if radius > MAX_FAN_RADIUS:
        return
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            far_x, far_z = x + dx, z + dz
            diagonal = (np.sign(far_x), np.sign(far_z))
            axis = (diagonal[0], 0) if abs(far_x) >= abs(far_z) else (0, diagonal[1])
            if ((dx, dz) != axis and (dx, dz) != diagonal) or blocked & step_bit(dx, dz):
                continue
            other_x, other_z = diagonal if (dx, dz) == axis else axis
            ahead = at + dz * width + dx
            target = _item(cells, ahead)
            other = _item(cells, ahead - other_z * width - other_x)
            cost = np.float64(target["cost"])
            u = _time_without_drift(source, target, -dx, -dz)
            due = u + cost * (math.sqrt((far_x - other_x) ** 2 + (far_z - other_z) ** 2) - radius + _FAN_TOLERANCE)
            straight_on = x * dz == z * dx and _is_diagonal_open(_item(cells, at + dx), _item(cells, ahead - dx))
            if cost != FIREPROOF and (straight_on or _time_without_drift(other, target, -other_x, -other_z) <= due):
                step = math.sqrt(far_x * far_x + far_z * far_z) - radius
                time = _keep_causal(u + cost * step, target, source, other, False)
                offer_time(
                    work,
                    ahead,
                    time,
                    source["path"] + step,
                    corner,
                    source["seed"] if time >= source["time"] else _earlier_seed(source, other),
                )


@inlined
def _min_cost_around(cells: Array, width: int, at: int) -> float:
    least = _item(cells, at)["cost"]
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            least = min(least, _item(cells, at + dz * width + dx)["cost"])
    return float(least)


@inlined
def _any_corner(cells: Array, width: int, at: int) -> bool:
    in_row = _item(cells, at - 1)["corner"] | _item(cells, at)["corner"] | _item(cells, at + 1)["corner"]
    return bool(in_row | _item(cells, at - width)["corner"] | _item(cells, at + width)["corner"])


@inlined
def _visit(work: FrontState, land: GroundState, town: ObjectState, at: int, beside_fireproof: bool) -> None:
    """Pass the fire from a cell to its neighbours. The directions are written out so that each compiles apart."""
    width = work.state["width"]
    cells = work.cells
    own: int = _item(cells, at)["corner"]
    # Fans go first, so that in a tie the older corner stands. A neighbour's fan may have been waiting for this cell.
    if _any_corner(cells, width, at):
        for step in (0, 1, -1, width, -width):
            cell = _item(cells, at + step)
            if cell["corner"] != NO_CORNER and cell["due"] == NOT_QUEUED and (step == 0 or cell["corner"] != own):
                _fan_out(work, at + step, cell["corner"], blocked_steps(work.state, land, town, at + step))
    blocked = blocked_steps(work.state, land, town, at)
    corner = at if beside_fireproof or blocked else own  # for the cells that are best reached straight from here
    _update_axis(work, at, 1, 0, corner, blocked)
    _update_axis(work, at, -1, 0, corner, blocked)
    _update_axis(work, at, 0, 1, corner, blocked)
    _update_axis(work, at, 0, -1, corner, blocked)
    _update_diagonal(work, at, 1, 1, corner, blocked)
    _update_diagonal(work, at, -1, 1, corner, blocked)
    _update_diagonal(work, at, 1, -1, corner, blocked)
    _update_diagonal(work, at, -1, -1, corner, blocked)


@inlined
def _prefetch_next(work: FrontState, land: GroundState, following: Struct) -> None:
    """A long front does not fit the cache, and memory is slower than a visit. So fetch the cell after the next."""
    entry = following if following["next"] == END_OF_LIST else _item(work.entries, following["next"])
    width = work.state["width"]
    prefetch(work.entries, entry["next"])
    for row_start in (entry["cell"] - width - 1, entry["cell"] - 1, entry["cell"] + width - 1):
        for step in (0, 2, 3):
            prefetch(work.cells, row_start + step)
        if work.state["changing"]:
            for step in (0, 1, 2):
                prefetch(land.details, row_start + step)


@inlined
def spread_ground(work: FrontState, land: GroundState, town: ObjectState) -> int:
    """Visit every cell that is due in this tick, first in, first out."""
    front = work.state
    cells = work.cells
    entries = work.entries
    width = np.uint32(front["width"])
    slot = front["tick"] & (QUEUE_BUCKETS - 1)
    previous = END_OF_LIST
    index = front["heads"][slot]
    while index != END_OF_LIST:
        entry = _item(entries, index)
        if entry["due"] > front["tick"]:  # it belongs to a later turn of the ring
            previous = index
            index = entry["next"]
            continue
        at: int = entry["cell"]
        if entry["next"] != END_OF_LIST:
            _prefetch_next(work, land, _item(entries, entry["next"]))
        if _item(cells, at)["due"] == entry["due"]:
            if not has_queue_capacity(work) or front["caught"] == len(land.newly_lit):
                return NEEDS_CAPACITY
            least_cost = _min_cost_around(cells, front["width"], at)
            if least_cost == UNFILLED:
                front["stuck_at"] = at
                return NEEDS_GROUND
            if least_cost == NO_ELLIPSE:
                set_ellipses_around(front, cells, land, at)
                least_cost = _min_cost_around(cells, front["width"], at)
            if front["throwers"] and _item(land.trees, at)["throws"] and not _item(land.details, at)["caught"]:
                _item(land.details, at)["caught"] = front["tick"] + 1
                land.newly_lit[front["caught"]] = at
                front["caught"] += 1
            row, column = divmod(np.uint32(at - width - 1), width)
            land.touched_blocks[row // BLOCK_SIZE, column // BLOCK_SIZE] = True
            front["visits"] += 1
            _item(cells, at)["due"] = NOT_QUEUED
            _visit(work, land, town, at, least_cost == FIREPROOF)
        index = _dequeue(front, entries, slot, previous, index)
    return DONE
