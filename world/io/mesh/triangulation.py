"""Cutting a mesh's polygons into triangles."""

from itertools import pairwise

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, track_progress

_MAX_EAR_CLIPPED_CORNERS = 256


def triangulate(sizes: Array, places: Array, progress: Progress) -> Array:
    """Given each polygon's number of corners, and all their places in turn: triples of corners."""
    starts = np.cumsum(sizes) - sizes
    owners = np.repeat(np.arange(len(sizes)), sizes - 2)
    firsts = np.cumsum(sizes - 2) - (sizes - 2)
    steps = np.arange(len(owners)) - firsts[owners]
    triples = starts[owners, None] + np.c_[0 * steps, steps + 1, steps + 2]
    facing = np.cross(places[triples[:, 1]] - places[triples[:, 0]], places[triples[:, 2]] - places[triples[:, 0]])
    normals = np.add.reduceat(facing, firsts)
    folded = np.unique(owners[(facing * normals[owners]).sum(1) < 0])  # a fan folds over in a concave polygon
    for one in track_progress(folded[sizes[folded] <= _MAX_EAR_CLIPPED_CORNERS].tolist(), "Cutting polygons", progress):
        ring = places[starts[one] : starts[one] + sizes[one]]
        triples[firsts[one] : firsts[one] + sizes[one] - 2] = starts[one] + _clip_ears(ring, normals[one])
    return np.asarray(triples)


def _clip_ears(ring: Array, normal: Array) -> Array:
    """Ear clipping, in the plane that the polygon faces most. What is left of a tangled one becomes a fan."""
    axis = int(abs(normal).argmax())
    flat = ring[:, (axis + 1) % 3] + 1j * ring[:, (axis + 2) % 3] * np.sign(normal[axis])
    left = list(range(len(ring)))
    cut = []

    def is_ear(at: int) -> bool:
        a, b, c = (flat[left[(at + step) % len(left)]] for step in (-1, 0, 1))
        others = flat[left][~np.isin(flat[left], (a, b, c))]
        sides = [((end - start).conjugate() * (others - start)).imag >= 0 for start, end in ((a, b), (b, c), (c, a))]
        return bool(((b - a).conjugate() * (c - b)).imag > 0 and not np.all(sides, 0).any())

    at = 0
    for _ in range(6 * len(ring)):
        if len(left) > 3 and is_ear(at := (at + 1) % len(left)):
            cut.append([left[(at + step) % len(left)] for step in (-1, 0, 1)])
            del left[at]
    return np.array([*cut, *([left[0], *pair] for pair in pairwise(left[1:]))])
