"""The upright cylinders that a tree's trunk or a rock collides as, fitted to cross-sections of its wood."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.topology import connected_labels
from pyrelago.world.io.mesh.triangles import Mesh, unique_rows

MIN_TREE_HEIGHT_M = 2.5
"""A lower plant that has foliage is a bush."""
MIN_HEIGHT_M = 0.5
MIN_RADIUS_M = 0.04
_LEVELS = 48
_WAIST_M = 1.0
_WAIST_SHARE = 0.3
"""A stem is measured at `_WAIST_M`, or at this share of the wood's height if that is lower."""
_MAX_STEMS = 4
_THIN_SHARE = 1 / 3
"""A stem ends where it is thinner than this share of its waist. Nor is one kept that is so thin beside the thickest."""


class TrunkCylinder(NamedTuple):
    """An upright cylinder, in metres from a plant's foot at a scale of 1."""

    x: float
    z: float
    radius_m: float
    bottom_m: float
    top_m: float
    min_scale: float
    """A smaller copy of the plant is too slight to collide."""


class _Section(NamedTuple):
    """A circle with the middle and the area of one outline in a level cut."""

    middle: complex
    radius_m: float
    height_m: float


def fit_trunks(mesh: Mesh) -> list[TrunkCylinder]:
    """Return the cylinders of a plant's thickest stems, or a rock's boulders. A leaning stem is a stack of them."""
    wood = mesh.corners[~mesh.leafy].astype(float)
    top_m = float(wood[..., 1].max(initial=0))
    if top_m <= 0:
        return []
    step_m = top_m / _LEVELS
    levels = _cross_sections(wood, (np.arange(_LEVELS) + 0.5) * step_m)
    waist = int(min(_WAIST_M, _WAIST_SHARE * top_m) / step_m)
    below = levels[:waist][::-1]
    rooted = [one for one in levels[waist] if len(_follow(one, below, 0)) > waist]
    stems = sorted(rooted, key=lambda one: -one.radius_m)[:_MAX_STEMS]
    tree_scale = MIN_TREE_HEIGHT_M / float(mesh.corners[..., 1].max()) if mesh.leafy.any() else 0.0
    cylinders: list[TrunkCylinder] = []
    for stem in stems:
        if stem.radius_m >= _THIN_SHARE * stems[0].radius_m:
            sections = _follow(stem, levels[waist + 1 :], _THIN_SHARE * stem.radius_m)
            min_scale = max(tree_scale, MIN_RADIUS_M / stem.radius_m, MIN_HEIGHT_M / sections[-1].height_m)
            cylinders += _stack(sections, float(wood[..., 1].min()), step_m, min_scale)
    return cylinders


def _cross_sections(triangles: Array, heights_m: Array) -> list[list[_Section]]:
    """Return the outlines at each height. A flat card encloses nothing, and has none."""
    by_height: Array = np.take_along_axis(triangles, triangles[..., 1].argsort(1)[..., None], 1)
    cut, level = np.nonzero((by_height[:, :1, 1] < heights_m) & (heights_m <= by_height[:, 2:, 1]))
    low, middle, high = (by_height[cut, corner] for corner in range(3))
    height_m = heights_m[level]
    is_lower = (height_m <= middle[:, 1])[:, None]
    starts = _crossing(low, high, height_m)
    ends = _crossing(np.where(is_lower, low, middle), np.where(is_lower, middle, high), height_m)
    points = np.concatenate([starts, ends])
    keys = np.column_stack([np.tile(level, 2), np.rint(1e5 * points.real), np.rint(1e5 * points.imag)])
    joints = unique_rows(keys)[1].reshape(2, -1)
    labels = connected_labels(len(points), joints.T)[joints[0]]
    _, firsts, outline = np.unique(labels, return_index=True, return_inverse=True)
    lengths = abs(ends - starts) + 1e-12
    moments = lengths * (starts + ends) / 2
    perimeters = np.bincount(outline, lengths)
    middles = (np.bincount(outline, moments.real) + 1j * np.bincount(outline, moments.imag)) / perimeters
    areas = np.bincount(outline, abs(((starts - middles[outline]).conj() * (ends - middles[outline])).imag) / 2)
    levels: list[list[_Section]] = [[] for _ in heights_m]
    for first, place, area in zip(firsts.tolist(), middles.tolist(), areas.tolist(), strict=True):
        if area > 1e-6:
            levels[level[first]].append(_Section(place, (area / np.pi) ** 0.5, float(height_m[first])))
    return levels


def _crossing(lower: Array, upper: Array, height_m: Array) -> Array:
    """Return x + iz where each edge passes a height."""
    points = lower + (upper - lower) * ((height_m - lower[:, 1]) / (upper[:, 1] - lower[:, 1]))[:, None]
    return np.asarray(points[:, 0] + 1j * points[:, 2])


def _follow(first: _Section, levels: list[list[_Section]], min_radius_m: float) -> list[_Section]:
    """Return a stem's sections through some levels, for as long as one overlaps the last."""
    sections = [first]
    for level in levels:
        last = sections[-1]
        thick = (one for one in level if one.radius_m >= min_radius_m)
        touching = [one for one in thick if abs(one.middle - last.middle) < one.radius_m + last.radius_m]
        if not touching:
            break
        sections.append(min(touching, key=lambda one: abs(one.middle - last.middle)))
    return sections


def _stack(sections: list[_Section], bottom_m: float, step_m: float, min_scale: float) -> Iterator[TrunkCylinder]:
    """Yield a cylinder for each stretch of a stem whose middle stays inside it."""
    base = sections[0]
    for section, above in zip(sections, [*sections[1:], None], strict=True):
        if above is None or abs(above.middle - base.middle) > base.radius_m:
            top_m = section.height_m + step_m / 2
            yield TrunkCylinder(base.middle.real, base.middle.imag, base.radius_m, bottom_m, top_m, min_scale)
            bottom_m = top_m
            base = above or base
