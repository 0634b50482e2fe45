"""The wind's way round solid objects, solved sample by sample in a patch round each group of them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pyrelago.fire.kernels.potential import Faces, flow_through
from pyrelago.fire.kernels.sampling import mark_solids
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Grid, Rect
from pyrelago.world.parts import Parts
from pyrelago.world.progress import Progress, silent, tracked

_FINE = 4
"""How open a cell's face is, is measured at this many points along it."""
_MARGIN_M, _MARGIN_RADII = 16.0, 4.0
"""A patch reaches this far past a solid, and this many of its radii. There it would change the wind by about 3%."""
_GRAIN = 8
"""Patches' edges lie on multiples of this many samples."""


class Patch(NamedTuple):
    rect: Rect
    solids: bytes
    """What it was solved for."""
    flow: Array


def patches_of(parts: Parts, grid: Grid, old: Iterable[Patch] = (), progress: Progress = silent) -> tuple[Patch, ...]:
    """They do not overlap. An old patch whose solids have not changed is kept."""
    solids = np.concatenate([parts.objects["shape"][parts.objects["solid"]], parts.rooms["shape"]])
    solids = solids[solids["bottom"] < grid.spacing_m + 1]  # the wind passes under what is held aloft
    for half in ("half_x", "half_z"):  # a wall that is thinner than a cell must still close a face
        solids[half] = np.maximum(solids[half], (grid.spacing_m / 2 - solids["radius"]) * (solids[half] > 0))
    known, patches = {(patch.rect, patch.solids): patch for patch in old}, []
    for rect, members in tracked(_groups(solids, grid), "Bending the wind", progress):
        key = rect, solids[members].tobytes()
        patches.append(known.get(key) or Patch(*key, _flow_round(solids[members], rect, grid.spacing_m)))
    return tuple(patches)


def _groups(solids: Array, grid: Grid) -> list[tuple[Rect, Array]]:
    """Cut the set of the solids' surroundings wherever a line from north to south, or east to west, misses them all."""
    radius_m = np.hypot(solids["half_x"], solids["half_z"]) + solids["radius"]
    reach = ((1 + _MARGIN_RADII) * radius_m + _MARGIN_M)[:, None] / grid.spacing_m
    middles = np.column_stack([solids["z"], solids["x"]]) / grid.spacing_m
    lows, highs = (np.floor((middles + way * reach) / _GRAIN + (way > 0)).astype(int) * _GRAIN for way in (-1, 1))
    groups, waiting = [], [np.arange(len(solids))] if len(solids) else []
    while waiting:
        members = waiting.pop()
        for axis in (0, 1):
            order = members[np.argsort(lows[members, axis], kind="stable")]
            cuts = np.flatnonzero(lows[order[1:], axis] >= np.maximum.accumulate(highs[order, axis])[:-1])
            if cuts.size:
                waiting += np.split(order, cuts + 1)
                break
        else:
            rect = Rect(*lows[members].min(0).tolist(), *highs[members].max(0).tolist())
            groups.append((rect.clipped(grid.rect.grown(_GRAIN**2)), np.sort(members)))
    return groups


def _flow_round(solids: Array, rect: Rect, spacing_m: float) -> Array:
    rows, columns = rect.shape
    open_air = np.ones((rows * _FINE + 1, columns * _FINE + 1), np.uint8)
    mark_solids(solids, (rect.left - 0.5) * spacing_m, (rect.top - 0.5) * spacing_m, spacing_m / _FINE, open_air)
    north = np.ascontiguousarray(_openness(open_air[::_FINE].T).T)
    flow = flow_through(Faces(_openness(open_air[:, ::_FINE]), north))
    return np.asarray(flow * open_air[_FINE // 2 :: _FINE, _FINE // 2 :: _FINE, None])


def _openness(lines: Array) -> Array:
    """The trapezoid rule, down each column and over each cell."""
    pairs = lines[:-1] + lines[1:]
    return np.ascontiguousarray(sum(pairs[start::_FINE] for start in range(_FINE)), np.float32) / (2 * _FINE)
