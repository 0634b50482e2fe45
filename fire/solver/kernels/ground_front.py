"""The kernels that move a ground fire's front, by updating each cell from its neighbours.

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
from pyrelago.fire.solver.kernels.cell_queue import dequeue, enqueue
from pyrelago.fire.solver.kernels.walls import blocked_steps, step_bit
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, prefetch, routine

MAX_TIME_S = 8.64e7
"""The fire arrives nowhere later than 1,000 days. That keeps ticks within 32 bits, and times below shaders' "never"."""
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
_MIN_STEP = 0.4  # an axis update adds at least this share of the cost: just under √2 − 1
_MIN_WIDE_STEP = 0.69  # the same for a wide front: just under √½
_MAX_SAFE_GRADIENT = 0.68  # below this, a wide front's triangle is valid


@inlined
def _item(array: Array, index: int) -> Struct:
    """Return an array's element by an unsigned index, which spares the test for a negative one."""
    return array[np.uint64(index)]


@routine
def _is_barred(state: Struct, seeds: Array, water: Array, cell_index: int, time: float, seed: int) -> bool:
    x, z = cell_position(state, cell_index)
    return is_barred(state["params"], seeds[seeds[seed]["root"]], water, x, z, time)


@inlined
def has_queue_capacity(front: FrontState) -> bool:
    """Return whether the queue and the undo log have enough free entries for one more visit."""
    return bool(
        front.state["free_count"] >= MAX_ADDED_PER_VISIT
        and front.state["undo_count"] + MAX_ADDED_PER_VISIT <= len(front.undo_log)
    )


@inlined
def offer_time(front: FrontState, cell_index: int, time: float, path: float, corner: int, seed: int) -> None:
    """Give a cell a new arrival time, and queue the cell, if that time is earlier than the one it has."""
    state = front.state
    cell = _item(front.cells, cell_index)
    stored = np.float32(time)
    margin = MIN_IMPROVEMENT * cell["cost"] if cell["due"] == NOT_QUEUED else 0.0
    if stored + margin < cell["time"] and stored < MAX_TIME_S:
        if state["has_barriers"] and _is_barred(state, front.seeds, front.water, cell_index, time, seed):
            return
        if stored < state["checkpoint_s"]:
            undo = _item(front.undo_log, state["undo_count"])
            undo["cell"] = cell_index
            undo["time"] = cell["time"]
            undo["path"] = cell["path"]
            undo["corner"] = cell["corner"]
            undo["seed"] = cell["seed"]
            state["undo_count"] += 1
        state["earliest_s"] = min(state["earliest_s"], stored)
        cell["time"] = stored
        cell["path"] = path
        cell["corner"] = corner
        cell["seed"] = seed
        due = max(int(stored * state["ticks_per_s"]), state["tick"])
        if due != cell["due"]:
            cell["due"] = due
            enqueue(state, front.entries, cell_index, due)


@inlined
def _solve_triangle(u_axis: float, u_diagonal: float, radius: float, cost: float) -> tuple[float, float]:
    """Return a cell's time and path from an axis neighbour and the diagonal one next to it, drift removed.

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
    """Return `u = T + drift·d` for a neighbour at offset `d` from the target. In `u` the problem is isotropic."""
    east = np.float64(target["drift_x"]) * dx
    south = np.float64(target["drift_z"]) * dz
    if dx and dz:  # these are constants once inlined, so an axis step pays for one product only
        return float(cell["time"] + (east + south))
    return float(cell["time"] + (east if dx else south))


@inlined
def _keep_causal(time: float, target: Struct, first: Struct, second: Struct, allow_uniform: bool) -> float:
    """Keep a time that comes from two cells from being earlier than both.

    On even ground one tightly curved front can truly pass between them first, which `allow_uniform` allows. Where
    drifts differ it is an artefact, and round a loop of opposed drifts it would wind the clock back for ever.
    """
    earlier = min(first["time"], second["time"])
    if time >= earlier:
        return time
    east, south = target["drift_x"], target["drift_z"]
    is_uniform = first["drift_x"] == second["drift_x"] == east and first["drift_z"] == second["drift_z"] == south
    if allow_uniform and is_uniform and first["seed"] == second["seed"]:
        return time
    return float(np.float64(earlier) + target["cost"] - math.hypot(east, south))


@inlined
def _earlier_seed(first: Struct, second: Struct) -> int:
    """Return the seed of whichever of two cells burns first.

    A time that comes from both is then never before its seed's, so no chain of causes can be a loop.
    """
    return int(second["seed"] if second["time"] < first["time"] else first["seed"])


@inlined
def _is_diagonal_open(one_side: Struct, other_side: Struct) -> bool:
    """Return whether fire may step diagonally between two cells.

    A step between two fireproof cells would slip through the joint of a one-cell firebreak.
    """
    return bool(max(one_side["cost"], other_side["cost"]) != FIREPROOF)


@inlined
def _update_axis(front: FrontState, cell_index: int, dx: int, dz: int, corner: int, blocked: int) -> None:
    """Update the neighbour at (dx, dz) along an axis: directly, or from the better triangle that has that step."""
    width = front.state["width"]
    cells = front.cells
    ahead = dz * width + dx
    aside = dx * width + dz
    source = _item(cells, cell_index)
    target = _item(cells, cell_index + ahead)
    cost = np.float64(target["cost"])
    u = _time_without_drift(source, target, -dx, -dz)
    min_step = _MIN_WIDE_STEP if source["path"] > _WIDE_RADIUS else _MIN_STEP
    if u + min_step * cost >= target["time"] or cost == FIREPROOF:
        return
    if blocked & step_bit(dx, dz):
        return
    left = _item(cells, cell_index + aside)
    right = _item(cells, cell_index - aside)
    u_left = _time_without_drift(left, target, dz - dx, dx - dz)
    u_right = _time_without_drift(right, target, -dz - dx, -dx - dz)
    time, path = _solve_triangle(u, min(u_left, u_right), np.float64(source["path"]), cost)
    beside = left if u_left <= u_right else right
    time = _keep_causal(time, target, source, beside, True)
    if u + cost <= time:
        offer_time(front, cell_index + ahead, u + cost, source["path"] + 1.0, corner, source["seed"])
    else:
        offer_time(front, cell_index + ahead, time, path, NO_CORNER, _earlier_seed(source, beside))


@inlined
def _update_diagonal(front: FrontState, cell_index: int, dx: int, dz: int, corner: int, blocked: int) -> None:
    """Update the diagonal neighbour at (dx, dz): directly, or from the better triangle that has that step."""
    ahead = dz * front.state["width"] + dx
    cells = front.cells
    source = _item(cells, cell_index)
    target = _item(cells, cell_index + ahead)
    in_row = _item(cells, cell_index + dx)
    in_column = _item(cells, cell_index + ahead - dx)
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
        offer_time(front, cell_index + ahead, u + cost * _ROOT_2, source["path"] + _ROOT_2, corner, source["seed"])
    else:
        offer_time(front, cell_index + ahead, time, path, NO_CORNER, _earlier_seed(source, axis))


@inlined
def _fan_out(front: FrontState, cell_index: int, corner: int, blocked: int) -> None:
    """Carry on the circle that spreads from a corner (Huygens), which triangles alone would take for a flatter front.

    A ray from the corner reaches a target between an axis neighbour and a diagonal one. If one of them is this cell,
    and the other is missed or is no later than the circle would make it, then the circle holds for the target too.
    """
    width = front.state["width"]
    cells = front.cells
    source = _item(cells, cell_index)
    x, z = cell_index % width - corner % width, cell_index // width - corner // width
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
            ahead = cell_index + dz * width + dx
            target = _item(cells, ahead)
            other = _item(cells, ahead - other_z * width - other_x)
            cost = np.float64(target["cost"])
            u = _time_without_drift(source, target, -dx, -dz)
            deadline = u + cost * (math.sqrt((far_x - other_x) ** 2 + (far_z - other_z) ** 2) - radius + _FAN_TOLERANCE)
            straight_on = x * dz == z * dx and _is_diagonal_open(
                _item(cells, cell_index + dx), _item(cells, ahead - dx)
            )
            if cost != FIREPROOF and (
                straight_on or _time_without_drift(other, target, -other_x, -other_z) <= deadline
            ):
                step = math.sqrt(far_x * far_x + far_z * far_z) - radius
                time = _keep_causal(u + cost * step, target, source, other, False)
                seed = source["seed"] if time >= source["time"] else _earlier_seed(source, other)
                offer_time(front, ahead, time, source["path"] + step, corner, seed)


@inlined
def _min_cost_around(cells: Array, width: int, cell_index: int) -> float:
    lowest = _item(cells, cell_index)["cost"]
    for dz in range(-1, 2):
        for dx in range(-1, 2):
            lowest = min(lowest, _item(cells, cell_index + dz * width + dx)["cost"])
    return float(lowest)


@inlined
def _any_corner(cells: Array, width: int, cell_index: int) -> bool:
    """Return whether a cell or any of its four axis neighbours is in a corner's fan."""
    in_row = (
        _item(cells, cell_index - 1)["corner"]
        | _item(cells, cell_index)["corner"]
        | _item(cells, cell_index + 1)["corner"]
    )
    return bool(in_row | _item(cells, cell_index - width)["corner"] | _item(cells, cell_index + width)["corner"])


@inlined
def _visit(
    front: FrontState, ground: GroundState, objects: ObjectState, cell_index: int, beside_fireproof: bool
) -> None:
    """Pass the fire from a cell to its neighbours. The directions are written out so that each compiles apart."""
    width = front.state["width"]
    cells = front.cells
    own_corner: int = _item(cells, cell_index)["corner"]
    # Fans go first, so that in a tie the older corner stands. A neighbour's fan may have been waiting for this cell.
    if _any_corner(cells, width, cell_index):
        for step in (0, 1, -1, width, -width):
            cell = _item(cells, cell_index + step)
            if (
                cell["corner"] != NO_CORNER
                and cell["due"] == NOT_QUEUED
                and (step == 0 or cell["corner"] != own_corner)
            ):
                blocked = blocked_steps(front.state, ground, objects, cell_index + step)
                _fan_out(front, cell_index + step, cell["corner"], blocked)
    blocked = blocked_steps(front.state, ground, objects, cell_index)
    # The corner that is handed to the neighbours that are best reached directly from this cell.
    corner = cell_index if beside_fireproof or blocked else own_corner
    _update_axis(front, cell_index, 1, 0, corner, blocked)
    _update_axis(front, cell_index, -1, 0, corner, blocked)
    _update_axis(front, cell_index, 0, 1, corner, blocked)
    _update_axis(front, cell_index, 0, -1, corner, blocked)
    _update_diagonal(front, cell_index, 1, 1, corner, blocked)
    _update_diagonal(front, cell_index, -1, 1, corner, blocked)
    _update_diagonal(front, cell_index, 1, -1, corner, blocked)
    _update_diagonal(front, cell_index, -1, -1, corner, blocked)


@inlined
def _prefetch_next(front: FrontState, ground: GroundState, following: Struct) -> None:
    """Prefetch the cell after the next. A long front does not fit the cache, and memory is slower than a visit."""
    entry = following if following["next"] == END_OF_LIST else _item(front.entries, following["next"])
    width = front.state["width"]
    prefetch(front.entries, entry["next"])
    for row_start in (entry["cell"] - width - 1, entry["cell"] - 1, entry["cell"] + width - 1):
        for step in (0, 2, 3):
            prefetch(front.cells, row_start + step)
        if front.state["wind_varies"]:
            for step in (0, 1, 2):
                prefetch(ground.details, row_start + step)


@inlined
def spread_ground(front: FrontState, ground: GroundState, objects: ObjectState) -> int:
    """Visit every cell that is due in this tick, first in, first out, and return a status."""
    state = front.state
    cells = front.cells
    entries = front.entries
    width = np.uint32(state["width"])
    bucket = state["tick"] & (QUEUE_BUCKETS - 1)
    index = state["heads"][bucket]
    while index != END_OF_LIST:
        entry = _item(entries, index)
        cell_index: int = entry["cell"]
        if entry["next"] != END_OF_LIST:
            _prefetch_next(front, ground, _item(entries, entry["next"]))
        if _item(cells, cell_index)["due"] == entry["due"]:
            if not has_queue_capacity(front) or state["newly_lit"] == len(ground.newly_lit):
                return NEEDS_CAPACITY
            min_cost = _min_cost_around(cells, state["width"], cell_index)
            if min_cost == UNFILLED:
                state["unfilled_cell"] = cell_index
                return NEEDS_GROUND
            if min_cost == NO_ELLIPSE:
                set_ellipses_around(state, cells, ground, cell_index)
                min_cost = _min_cost_around(cells, state["width"], cell_index)
            if (
                state["has_emitters"]
                and _item(ground.trees, cell_index)["emits"]
                and not _item(ground.details, cell_index)["lit_tick"]
            ):
                _item(ground.details, cell_index)["lit_tick"] = state["tick"] + 1
                ground.newly_lit[state["newly_lit"]] = cell_index
                state["newly_lit"] += 1
            row, column = divmod(np.uint32(cell_index - width - 1), width)
            ground.touched_blocks[row // BLOCK_SIZE, column // BLOCK_SIZE] = True
            state["visits"] += 1
            _item(cells, cell_index)["due"] = NOT_QUEUED
            _visit(front, ground, objects, cell_index, min_cost == FIREPROOF)
        index = dequeue(state, entries, bucket)
    return DONE
