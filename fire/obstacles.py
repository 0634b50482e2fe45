"""The wind's way round solid objects, solved sample by sample in a patch round each group of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pyrelago.fire.kernels.potential import Faces, flow_through
from pyrelago.fire.kernels.sampling import mark_nearest, mark_solids
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Grid, Rect
from pyrelago.world.parts import Parts
from pyrelago.world.progress import Progress, silent, tracked

_FINE = 4
"""How open a cell's face is, is measured at this many points along it."""
_MARGIN_M, _MARGIN_RADII = 16.0, 4.0
"""A patch reaches this far past a solid, and this many of its radii. There it would change the wind by about 3%."""
_MOST_REACHES = 7
"""A patch is at most this many times as wide as the reach of its largest solid."""
_GRAIN = 8
"""Patches' edges lie on multiples of this many samples."""


class Patch(NamedTuple):
    rect: Rect
    solids: bytes
    """What it was solved for."""
    flow: Array
    nearest: Array
    """For each sample, which of those solids is nearest. The flow there is bent until that one's building falls."""
    placements: Array
    """Whose each solid is."""

    @property
    def buildings(self) -> Array:
        """The placement that bends the wind at each sample."""
        return np.asarray(self.placements[self.nearest])


def patches_of(parts: Parts, grid: Grid, old: Iterable[Patch] = (), progress: Progress = silent) -> tuple[Patch, ...]:
    """They do not overlap. An old patch whose solids have not changed is kept."""
    shells = parts.shells[~parts.objects["unsupported"][parts.shells[:, 0]]]
    standing = parts.objects[parts.objects["solid"]], parts.rooms[np.unique(shells[:, 1])]
    solids = np.concatenate([records["shape"] for records in standing])
    placements = np.concatenate([records["placement"] for records in standing])
    is_low = solids["bottom"] < grid.spacing_m + 1  # the wind passes under what is held aloft
    solids = solids[is_low]
    placements = placements[is_low]
    for half in ("half_x", "half_z"):  # a wall that is thinner than a cell must still close a face
        solids[half] = np.maximum(solids[half], (grid.spacing_m / 2 - solids["radius"]) * (solids[half] > 0))
    known, patches = {(patch.rect, patch.solids): patch for patch in old}, []
    for kept, solved, members in tracked(_groups(solids, grid), "Bending the wind", progress):
        key = kept, solids[members].tobytes()
        if key not in known:
            flow = _flow_round(solids[members], solved, grid.spacing_m)[kept.within(solved)].copy()
            known[key] = Patch(*key, flow, _nearest(solids[members], kept, grid.spacing_m), placements[members])
        patches.append(known[key]._replace(placements=placements[members]))
    return tuple(patches)


def _groups(solids: Array, grid: Grid) -> list[tuple[Rect, Rect, Array]]:
    """For each patch: its samples, the wider block that it is solved over, and its solids.

    The solids' surroundings are parted wherever a line along either axis misses them all. Where none does and they
    stretch far, as along a diagonal road, they are cut in two, and each half is solved with a margin of the other.
    """
    reach = _reach_m(solids)[:, None] / grid.spacing_m
    middles = np.column_stack([solids["z"], solids["x"]]) / grid.spacing_m
    lows, highs = (np.floor((middles + way * reach) / _GRAIN + (way > 0)).astype(int) * _GRAIN for way in (-1, 1))
    groups, waiting = [], [(grid.rect, np.arange(len(solids)))]
    while waiting:
        room, members = waiting.pop()
        members = members[((lows[members] < room[2:]) & (highs[members] > room[:2])).all(1)]
        if not members.size:
            continue
        if len(apart := _parted(members, lows, highs)) > 1:
            waiting += [(room, part) for part in apart]
            continue
        around, widest = Rect(*lows[members].min(0).tolist(), *highs[members].max(0).tolist()), reach[members].max()
        kept = around.clipped(room)
        if max(kept.shape) > _MOST_REACHES * widest:
            waiting += [(half, members) for half in _halves(kept)]
        else:
            groups.append((kept, around.clipped(kept.grown(round(widest / 2))), np.sort(members)))
    return groups


def _parted(members: Array, lows: Array, highs: Array) -> list[Array]:
    for axis in (0, 1):
        order = members[np.argsort(lows[members, axis], kind="stable")]
        cuts = np.flatnonzero(lows[order[1:], axis] >= np.maximum.accumulate(highs[order, axis])[:-1])
        if cuts.size:
            return np.split(order, cuts + 1)
    return [members]


def _halves(rect: Rect) -> tuple[Rect, Rect]:
    """The cut is at a round number, so that it stays put when a solid at the far end moves."""
    rows, columns = rect.shape
    step = 1 << (max(rows, columns) // 4).bit_length()
    if rows > columns:
        cut = round((rect.top + rect.bottom) / 2 / step) * step
        return rect._replace(bottom=cut), rect._replace(top=cut)
    cut = round((rect.left + rect.right) / 2 / step) * step
    return rect._replace(right=cut), rect._replace(left=cut)


def _flow_round(solids: Array, rect: Rect, spacing_m: float) -> Array:
    rows, columns = rect.shape
    open_air = np.ones((rows * _FINE + 1, columns * _FINE + 1), np.uint8)
    mark_solids(solids, (rect.left - 0.5) * spacing_m, (rect.top - 0.5) * spacing_m, spacing_m / _FINE, open_air)
    north = np.ascontiguousarray(_openness(open_air[::_FINE].T).T)
    flow = flow_through(Faces(_openness(open_air[:, ::_FINE]), north))
    return np.asarray(flow * open_air[_FINE // 2 :: _FINE, _FINE // 2 :: _FINE, None])


def _nearest(solids: Array, rect: Rect, spacing_m: float) -> Array:
    nearest = np.zeros(rect.shape, np.int32)
    gaps_m = np.full(rect.shape, np.inf)
    origin = rect.left * float(spacing_m), rect.top * float(spacing_m)
    mark_nearest(solids, _reach_m(solids) + _GRAIN * spacing_m, origin, float(spacing_m), gaps_m, nearest)
    return nearest


def _reach_m(solids: Array) -> Array:
    """How far from its middle each solid bends the wind."""
    return np.asarray(
        (1 + _MARGIN_RADII) * (np.hypot(solids["half_x"], solids["half_z"]) + solids["radius"]) + _MARGIN_M
    )


def _openness(lines: Array) -> Array:
    """The trapezoid rule, down each column and over each cell."""
    pairs = lines[:-1] + lines[1:]
    return np.ascontiguousarray(sum(pairs[start::_FINE] for start in range(_FINE)), np.float32) / (2 * _FINE)
