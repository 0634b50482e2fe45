"""The kernels that move a ground fire's front: a calendar queue, and the update of a cell from its neighbours.

All lengths are in cells. Crossing a step `v` into a cell takes `cost·|v| − drift·v` seconds, with that cell's own
`cost` and `drift`. docs/fire-model.md derives the scheme.
"""

import math

import numpy as np

from pyrelago.fire.kernels.barriers import is_barred
from pyrelago.fire.kernels.ellipse import shape_around
from pyrelago.fire.kernels.geometry import place_of
from pyrelago.fire.kernels.state import (
    BLOCK,
    END,
    FIREPROOF,
    IDLE,
    NEEDS_GROUND,
    NEEDS_ROOM,
    NO_CORNER,
    PAUSED,
    RING,
    ROOM,
    UNKNOWN,
    UNSHAPED,
    Land,
    Row,
    Spread,
    Town,
)
from pyrelago.fire.kernels.walls import blocked_steps, step_bit
from pyrelago.world.arrays import Array
from pyrelago.world.jit import inlined, prefetch, routine

LAST_S = 1e7
"""The fire arrives nowhere later than this, which keeps tick numbers within 32 bits."""
WORTH_A_VISIT = 1e-5
"""A visited cell is improved only by more than this share of its cost; less is rounding noise."""
CORNER_REACH = 96.0
"""How far from a corner its fan is followed. Beyond that the front is flat enough for the triangles."""
_ON_TIME = 2e-3
"""A cell is on time for a fan if it is late by no more than this share of the cost."""

_ROOT_2 = math.sqrt(2.0)
_ROOT_HALF = math.sqrt(0.5)
# Bounds that let an update be skipped because it cannot win.
_WIDE = 16.0  # a front of this radius is nearly straight
_LEAST_STEP, _LEAST_WIDE_STEP = 0.4, 0.69  # shares of the cost that an axis update adds: under √2 − 1, and under √½
_SURE_G = 0.68  # below this, a wide front's triangle is valid


@inlined
def _item(array: Array, index: int) -> Row:
    """An element by an unsigned index, which spares the test for a negative one."""
    return array[np.uint64(index)]


@inlined
def _enqueue(front: Row, entries: Array, cell: int, due: int) -> None:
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
def _dequeue(front: Row, entries: Array, slot: int, previous: int, index: int) -> int:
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


@routine
def _is_barred(front: Row, seeds: Array, water: Array, at: int, time: float, seed: int) -> bool:
    x, z = place_of(front, at)
    return is_barred(front["rules"], seeds[seeds[seed]["root"]], water, x, z, time)


@inlined
def has_room(work: Spread) -> bool:
    return bool(work.front["spare"] >= ROOM and work.front["revised"] + ROOM <= len(work.revisions))


@inlined
def offer(work: Spread, at: int, time: float, path: float, corner: int, seed: int) -> None:
    """Give a cell a new time if that is an improvement, and queue it."""
    front, cell, stored = work.front, _item(work.cells, at), np.float32(time)
    margin = WORTH_A_VISIT * cell["cost"] if cell["due"] == IDLE else 0.0
    if stored + margin < cell["time"] and stored < LAST_S:
        if front["guarded"] and _is_barred(front, work.seeds, work.water, at, time, seed):
            return
        if stored < front["checkpoint_s"]:
            revision = _item(work.revisions, front["revised"])
            revision["cell"], revision["time"], revision["path"] = at, cell["time"], cell["path"]
            revision["corner"], revision["seed"] = cell["corner"], cell["seed"]
            front["revised"] += 1
        front["earliest_s"] = min(front["earliest_s"], stored)
        cell["time"], cell["path"], cell["corner"], cell["seed"] = stored, path, corner, seed
        due = max(int(stored * front["ticks_a_second"]), front["tick"])
        if due != cell["due"]:
            cell["due"] = due
            _enqueue(front, work.entries, at, due)


@inlined
def _across(u_axis: float, u_diagonal: float, radius: float, cost: float) -> tuple[float, float]:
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
def _undrifted(cell: Row, target: Row, dx: int, dz: int) -> float:
    """`u = T + drift·d`, for a neighbour at offset `d` from the target. What remains of the problem is isotropic."""
    east, south = np.float64(target["drift_x"]) * dx, np.float64(target["drift_z"]) * dz
    return float(cell["time"] + (east + south if dx and dz else east if dx else south))


@inlined
def _not_before(time: float, target: Row, first: Row, second: Row, if_alike: bool) -> float:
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
def _earlier_seed(first: Row, second: Row) -> int:
    """With this seed, a time that comes from two cells is never before its seed's, so no cause can come full circle."""
    return int(second["seed"] if second["time"] < first["time"] else first["seed"])


@inlined
def _passable(one_side: Row, other_side: Row) -> bool:
    """A diagonal step between two fireproof cells would slip through the joint of a one-cell firebreak."""
    return bool(max(one_side["cost"], other_side["cost"]) != FIREPROOF)


@inlined
def _along_axis(work: Spread, at: int, dx: int, dz: int, corner: int, blocked: int) -> None:
    """Update the cell one step (dx, dz) from `at`: straight, or from the better triangle that has that step."""
    width, cells = work.front["width"], work.cells
    ahead, aside = dz * width + dx, dx * width + dz
    source, target = _item(cells, at), _item(cells, at + ahead)
    cost = np.float64(target["cost"])
    u = _undrifted(source, target, -dx, -dz)
    if u + (_LEAST_WIDE_STEP if source["path"] > _WIDE else _LEAST_STEP) * cost >= target["time"] or cost == FIREPROOF:
        return
    if blocked & step_bit(dx, dz):
        return
    left, right = _item(cells, at + aside), _item(cells, at - aside)
    u_left, u_right = _undrifted(left, target, dz - dx, dx - dz), _undrifted(right, target, -dz - dx, -dx - dz)
    time, path = _across(u, min(u_left, u_right), np.float64(source["path"]), cost)
    beside = left if u_left <= u_right else right
    time = _not_before(time, target, source, beside, True)
    if u + cost <= time:
        offer(work, at + ahead, u + cost, source["path"] + 1.0, corner, source["seed"])
    else:
        offer(work, at + ahead, time, path, NO_CORNER, _earlier_seed(source, beside))


@inlined
def _along_diagonal(work: Spread, at: int, dx: int, dz: int, corner: int, blocked: int) -> None:
    """Update the cell one diagonal step from `at`: straight, or from the better triangle that has that step."""
    ahead, cells = dz * work.front["width"] + dx, work.cells
    source, target = _item(cells, at), _item(cells, at + ahead)
    in_row, in_column = _item(cells, at + dx), _item(cells, at + ahead - dx)
    u = _undrifted(source, target, -dx, -dz)
    u_row, u_column = _undrifted(in_row, target, 0, -dz), _undrifted(in_column, target, -dx, 0)
    u_axis = min(u_row, u_column)
    if u_axis <= u:
        return
    axis, cost = in_row if u_row <= u_column else in_column, np.float64(target["cost"])
    visit_comes_in_time = (axis["due"] != IDLE) & (u_axis + _ROOT_HALF * cost > axis["time"])
    if visit_comes_in_time & (u_axis - u < _SURE_G * cost) & (axis["path"] > _WIDE):
        return  # that visit will work out this same triangle
    if u + cost >= target["time"] or cost == FIREPROOF or blocked & step_bit(dx, dz):
        return
    time, path = _across(u_axis, u, np.float64(axis["path"]), cost)
    time = _not_before(time, target, axis, source, True)
    if u + cost * _ROOT_2 <= time and _passable(in_row, in_column):
        offer(work, at + ahead, u + cost * _ROOT_2, source["path"] + _ROOT_2, corner, source["seed"])
    else:
        offer(work, at + ahead, time, path, NO_CORNER, _earlier_seed(source, axis))


@inlined
def _fan_out(work: Spread, at: int, corner: int, blocked: int) -> None:
    """Carry on the circle that spreads from a corner (Huygens), which triangles alone would take for a flatter front.

    A ray from the corner reaches a target between an axis neighbour and a diagonal one. If one of them is `at`, and
    the other is missed or is no later than the circle would make it, then the circle holds for the target too.
    """
    width, cells = work.front["width"], work.cells
    source = _item(cells, at)
    x, z = at % width - corner % width, at // width - corner // width
    radius = math.sqrt(x * x + z * z)
    if radius > CORNER_REACH:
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
            target, other = _item(cells, ahead), _item(cells, ahead - other_z * width - other_x)
            cost, u = np.float64(target["cost"]), _undrifted(source, target, -dx, -dz)
            due = u + cost * (math.sqrt((far_x - other_x) ** 2 + (far_z - other_z) ** 2) - radius + _ON_TIME)
            straight_on = x * dz == z * dx and _passable(_item(cells, at + dx), _item(cells, ahead - dx))
            if cost != FIREPROOF and (straight_on or _undrifted(other, target, -other_x, -other_z) <= due):
                step = math.sqrt(far_x * far_x + far_z * far_z) - radius
                time = _not_before(u + cost * step, target, source, other, False)
                offer(
                    work,
                    ahead,
                    time,
                    source["path"] + step,
                    corner,
                    source["seed"] if time >= source["time"] else _earlier_seed(source, other),
                )


@inlined
def _least_cost_around(cells: Array, width: int, at: int) -> float:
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
def _visit(work: Spread, land: Land, town: Town, at: int, beside_fireproof: bool) -> None:
    """Pass the fire from a cell to its neighbours. The directions are written out so that each compiles apart."""
    width, cells = work.front["width"], work.cells
    own: int = _item(cells, at)["corner"]
    # Fans go first, so that in a tie the older corner stands. A neighbour's fan may have been waiting for this cell.
    if _any_corner(cells, width, at):
        for step in (0, 1, -1, width, -width):
            cell = _item(cells, at + step)
            if cell["corner"] != NO_CORNER and cell["due"] == IDLE and (step == 0 or cell["corner"] != own):
                _fan_out(work, at + step, cell["corner"], blocked_steps(work.front, land, town, at + step))
    blocked = blocked_steps(work.front, land, town, at)
    corner = at if beside_fireproof or blocked else own  # for the cells that are best reached straight from here
    _along_axis(work, at, 1, 0, corner, blocked)
    _along_axis(work, at, -1, 0, corner, blocked)
    _along_axis(work, at, 0, 1, corner, blocked)
    _along_axis(work, at, 0, -1, corner, blocked)
    _along_diagonal(work, at, 1, 1, corner, blocked)
    _along_diagonal(work, at, -1, 1, corner, blocked)
    _along_diagonal(work, at, 1, -1, corner, blocked)
    _along_diagonal(work, at, -1, -1, corner, blocked)


@inlined
def _fetch_ahead(work: Spread, land: Land, following: Row) -> None:
    """A long front does not fit the cache, and memory is slower than a visit. So fetch the cell after the next."""
    entry, width = (
        following if following["next"] == END else _item(work.entries, following["next"]),
        work.front["width"],
    )
    prefetch(work.entries, entry["next"])
    for row_start in (entry["cell"] - width - 1, entry["cell"] - 1, entry["cell"] + width - 1):
        for step in (0, 2, 3):
            prefetch(work.cells, row_start + step)
        if work.front["changing"]:
            for step in (0, 1, 2):
                prefetch(land.sites, row_start + step)


@inlined
def spread_ground(work: Spread, land: Land, town: Town) -> int:
    """Visit every cell that is due in this tick, first in, first out."""
    front, cells, entries = work.front, work.cells, work.entries
    width, slot = np.uint32(front["width"]), front["tick"] & (RING - 1)
    previous, index = END, front["heads"][slot]
    while index != END:
        entry = _item(entries, index)
        if entry["due"] > front["tick"]:  # it belongs to a later turn of the ring
            previous, index = index, entry["next"]
            continue
        at: int = entry["cell"]
        if entry["next"] != END:
            _fetch_ahead(work, land, _item(entries, entry["next"]))
        if _item(cells, at)["due"] == entry["due"]:
            if not has_room(work) or front["caught"] == len(land.caught):
                return NEEDS_ROOM
            least_cost = _least_cost_around(cells, front["width"], at)
            if least_cost == UNKNOWN:
                front["stuck_at"] = at
                return NEEDS_GROUND
            if least_cost == UNSHAPED:
                shape_around(front, cells, land, at)
                least_cost = _least_cost_around(cells, front["width"], at)
            if front["throwers"] and _item(land.stands, at)["throws"] and not _item(land.sites, at)["caught"]:
                _item(land.sites, at)["caught"], land.caught[front["caught"]] = front["tick"] + 1, at
                front["caught"] += 1
            row, column = divmod(np.uint32(at - width - 1), width)
            land.touched[row // BLOCK, column // BLOCK] = True
            front["visits"] += 1
            _item(cells, at)["due"] = IDLE
            _visit(work, land, town, at, least_cost == FIREPROOF)
        index = _dequeue(front, entries, slot, previous, index)
    return PAUSED
