"""Kernels that build the objects' spatial index, and find from it each object's neighbours and room."""

import numpy as np

from pyrelago.fire.solver.core.geometry import bounds, gap_between, tiles_under
from pyrelago.fire.solver.core.records import CONTACT_M
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import kernel
from pyrelago.world.core.limits import MAX_NEIGHBOUR_PAIRS
from pyrelago.world.objects.parts import NO_INDEX


@kernel
def list_tile_pairs(bodies: Array, tiling: Array, margin_m: float, pairs: Array) -> int:
    """Write to `pairs` each tile with each body that comes within a margin of it, and return their number.

    The number is right even if `pairs` is too short to hold them all.
    """
    count = 0
    for index in range(len(bodies)):
        top, left, bottom, right = tiles_under(tiling[0], *bounds(bodies[index]["shape"], margin_m))
        for row in range(top, bottom):
            for column in range(left, right):
                if count < len(pairs):
                    pairs[count]["first"] = row * tiling[0]["columns"] + column
                    pairs[count]["second"] = index
                count += 1
    return count


@kernel
def list_near_pairs(
    bodies: Array, tiling: Array, starts: Array, in_tiles: Array, range_m: float, seen: Array, pairs: Array
) -> int:
    """Write to `pairs` each two bodies that are within range horizontally, with their gap, and return their number.

    Each pair is listed once. `seen` must start as all NO_INDEX. The search stops once the number is past the limit.
    """
    count = 0
    for index in range(len(bodies)):
        shape = bodies[index]["shape"]
        top, left, bottom, right = tiles_under(tiling[0], *bounds(shape, 0.0))
        for row in range(top, bottom):
            first = row * tiling[0]["columns"]
            for slot in range(starts[first + left], starts[first + right]):
                other = in_tiles[slot]
                if other > index and seen[other] != index:
                    seen[other] = index
                    gap_m = gap_between(shape, bodies[other]["shape"])
                    if gap_m < range_m:
                        if count < len(pairs):
                            pairs[count]["first"] = index
                            pairs[count]["second"] = other
                            pairs[count]["gap_m"] = gap_m
                        count += 1
        if count > MAX_NEIGHBOUR_PAIRS:
            break
    return count


@kernel
def neighbour_lists(pairs: Array, flammable: Array) -> tuple[Array, Array, Array]:
    """Return each body's flammable neighbours, as where each list starts, the lists' members, and their gaps."""
    starts = np.zeros(len(flammable) + 1, np.int64)
    for pair in pairs:
        starts[pair["first"] + 1] += flammable[pair["second"]]
        starts[pair["second"] + 1] += flammable[pair["first"]]
    for index in range(len(flammable)):
        starts[index + 1] += starts[index]
    ends = starts.copy()
    members = np.empty(starts[-1], np.int32)
    gaps_m = np.empty(starts[-1])
    for pair in pairs:
        for owner, member in ((pair["first"], pair["second"]), (pair["second"], pair["first"])):
            if flammable[member]:
                members[ends[owner]] = member
                gaps_m[ends[owner]] = pair["gap_m"]
                ends[owner] += 1
    return starts, members, gaps_m


@kernel
def assign_rooms(
    bodies: Array, tiling: Array, starts: Array, in_tiles: Array, rooms: Array, ground_m: Array, to_unit: Array
) -> None:
    """Give each body the first room that holds its middle.

    `ground_m` is the ground's height under each room, and `to_unit` has for each the matrix that makes it a cube from
    -1 to 1. The room's own shape will not do, since that of a tilted room takes in its walls.
    """
    for index in range(len(rooms)):
        room = rooms[index]["shape"]
        middle_m = ground_m[index] + (room["bottom"] + room["top"]) / 2.0
        top, left, bottom, right = tiles_under(tiling[0], *bounds(room, 0.0))
        for row in range(top, bottom if left < right else top):
            first = row * tiling[0]["columns"]
            for slot in range(starts[first + left], starts[first + right]):
                body = bodies[in_tiles[slot]]
                shape = body["shape"]
                east = shape["x"] - room["x"]
                up = body["ground_m"] + (shape["bottom"] + shape["top"]) / 2.0 - middle_m
                south = shape["z"] - room["z"]
                within = True
                for axis in to_unit[index]:
                    within &= abs(axis[0] * east + axis[1] * up + axis[2] * south) <= 1.0 + CONTACT_M
                if within and body["room"] == NO_INDEX:
                    body["room"] = np.int32(index)
