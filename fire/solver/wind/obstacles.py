"""The wind's flow round solid objects, solved sample by sample in a patch round each group of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pyrelago.fire.solver.core.rasteriser import mark_nearest, mark_solids
from pyrelago.fire.solver.wind.potential_flow import FaceConductances, solve_flow
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.objects.parts import PartTable
from pyrelago.world.terrain.surface import Terrain

_POINTS_PER_FACE = 4
"""The number of points along a cell's face at which its openness is measured."""
_MARGIN_M = 16.0
_MARGIN_RADII = 4.0
"""A patch reaches this far past a solid, and this many of its radii. There it would change the wind by about 3%."""
_MAX_PATCH_REACHES = 7
"""A patch is at most this many times as wide as the reach of its largest solid."""
_PATCH_ALIGNMENT = 8
"""Patches' edges lie on multiples of this many samples."""


class FlowPatch(NamedTuple):
    """The solved flow in a rectangle round one group of solid objects."""

    rect: Rect
    solids: bytes
    """The shapes that the patch was solved for."""
    flow: Array
    nearest: Array
    """For each sample, which of those solids is nearest. The flow there is bent until that one's building falls."""
    placements: Array
    """The placement that each solid belongs to."""

    @property
    def buildings(self) -> Array:
        """The placement that bends the wind at each sample."""
        return np.asarray(self.placements[self.nearest])


def solve_patches(
    parts: PartTable, terrain: Terrain, old: Iterable[FlowPatch] = (), progress: Progress = no_progress
) -> tuple[FlowPatch, ...]:
    """Solve the flow round all of an island's solids, as patches that do not overlap.

    An `old` patch whose solids have not changed is reused.
    """
    grid = terrain.grid
    shells = parts.shells[~parts.objects["unsupported"][parts.shells[:, 0]]]
    standing = parts.objects[parts.objects["solid"]], parts.rooms[np.unique(shells[:, 1])]
    solids = np.concatenate([records["shape"] for records in standing])
    placements = np.concatenate([records["placement"] for records in standing])
    rises_m = np.concatenate([parts.ground_rises_m(terrain, records) for records in standing])
    is_low = solids["bottom"] - rises_m < grid.spacing_m + 1  # the wind passes under what is held aloft
    is_low &= solids["top"] > rises_m
    solids = solids[is_low]
    placements = placements[is_low]
    is_post = solids["half_x"] + solids["half_z"] == 0
    for half in ("half_x", "half_z"):  # a wall that is thinner than a cell must still close a face
        solids[half] = np.maximum(solids[half], (grid.spacing_m / 2 - solids["radius"]) * ~is_post)
    known = {(patch.rect, patch.solids): patch for patch in old}
    patches = []
    for kept, solved, members in track_progress(_group_solids(solids, grid), "Bending the wind", progress):
        key = kept, solids[members].tobytes()
        if key not in known:
            flow = _flow_around(solids[members], solved, grid.spacing_m)[kept.slices_in(solved)].copy()
            nearest = _nearest_solids(solids[members], kept, grid.spacing_m)
            known[key] = FlowPatch(*key, flow, nearest, placements[members])
        patches.append(known[key]._replace(placements=placements[members]))
    return tuple(patches)


def _group_solids(solids: Array, grid: Grid) -> list[tuple[Rect, Rect, Array]]:
    """Return, for each patch, its samples, the wider block that it is solved over, and its solids.

    The solids' surroundings are parted wherever a line along either axis misses them all. Where none does and they
    stretch far, as along a diagonal road, they are cut in two, and each half is solved with a margin of the other.
    """
    reach = _reach_m(solids)[:, None] / grid.spacing_m
    middles = np.column_stack([solids["z"], solids["x"]]) / grid.spacing_m
    lows, highs = (
        np.floor((middles + sign * reach) / _PATCH_ALIGNMENT + (sign > 0)).astype(int) * _PATCH_ALIGNMENT
        for sign in (-1, 1)
    )
    groups = []
    pending = [(grid.rect, np.arange(len(solids)))]
    while pending:
        limits, members = pending.pop()
        members = members[((lows[members] < limits[2:]) & (highs[members] > limits[:2])).all(1)]
        if not members.size:
            continue
        clusters = _split_at_gaps(members, lows, highs)
        if len(clusters) > 1:
            pending += [(limits, cluster) for cluster in clusters]
            continue
        around = Rect(*lows[members].min(0).tolist(), *highs[members].max(0).tolist())
        widest = reach[members].max()
        kept = around.clipped(limits)
        if max(kept.shape) > _MAX_PATCH_REACHES * widest:
            pending += [(half, members) for half in _halves(kept)]
        else:
            groups.append((kept, around.clipped(kept.grown(round(widest / 2))), np.sort(members)))
    return groups


def _split_at_gaps(members: Array, lows: Array, highs: Array) -> list[Array]:
    """Split solids into groups wherever a line along one axis passes between their surroundings."""
    for axis in (0, 1):
        order = members[np.argsort(lows[members, axis], kind="stable")]
        cuts = np.flatnonzero(lows[order[1:], axis] >= np.maximum.accumulate(highs[order, axis])[:-1])
        if cuts.size:
            return np.split(order, cuts + 1)
    return [members]


def _halves(rect: Rect) -> tuple[Rect, Rect]:
    """Cut a rectangle in two, at a round number so that the cut stays put when a solid at the far end moves."""
    rows, columns = rect.shape
    step = 1 << (max(rows, columns) // 4).bit_length()
    if rows > columns:
        cut = round((rect.top + rect.bottom) / 2 / step) * step
        return rect._replace(bottom=cut), rect._replace(top=cut)
    cut = round((rect.left + rect.right) / 2 / step) * step
    return rect._replace(right=cut), rect._replace(left=cut)


def _flow_around(solids: Array, rect: Rect, spacing_m: float) -> Array:
    rows, columns = rect.shape
    open_air = np.ones((rows * _POINTS_PER_FACE + 1, columns * _POINTS_PER_FACE + 1), np.uint8)
    west_m = (rect.left - 0.5) * spacing_m
    north_m = (rect.top - 0.5) * spacing_m
    mark_solids(solids, west_m, north_m, spacing_m / _POINTS_PER_FACE, open_air)
    north = np.ascontiguousarray(_openness(open_air[::_POINTS_PER_FACE].T).T)
    flow = solve_flow(FaceConductances(_openness(open_air[:, ::_POINTS_PER_FACE]), north))
    centres = slice(_POINTS_PER_FACE // 2, None, _POINTS_PER_FACE)
    return np.asarray(flow * open_air[centres, centres, None])


def _nearest_solids(solids: Array, rect: Rect, spacing_m: float) -> Array:
    nearest = np.zeros(rect.shape, np.int32)
    gaps_m = np.full(rect.shape, np.inf)
    origin = rect.left * float(spacing_m), rect.top * float(spacing_m)
    mark_nearest(solids, _reach_m(solids) + _PATCH_ALIGNMENT * spacing_m, origin, float(spacing_m), gaps_m, nearest)
    return nearest


def _reach_m(solids: Array) -> Array:
    """Return how far from its middle each solid bends the wind."""
    return np.asarray(
        (1 + _MARGIN_RADII) * (np.hypot(solids["half_x"], solids["half_z"]) + solids["radius"]) + _MARGIN_M
    )


def _openness(lines: Array) -> Array:
    """Return the share of each cell face that is open air, by the trapezoid rule down each column of points."""
    pairs = lines[:-1] + lines[1:]
    total = sum(pairs[start::_POINTS_PER_FACE] for start in range(_POINTS_PER_FACE))
    return np.ascontiguousarray(total, np.float32) / (2 * _POINTS_PER_FACE)
