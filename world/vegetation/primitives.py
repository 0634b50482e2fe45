"""The low-polygon pieces that plants and rocks are put together from."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh

UP = np.array([0.0, 1.0, 0.0])


def unit_direction(angle: float, rise: float = 0.0) -> Array:
    """A unit vector that climbs by `rise` for each step along the ground."""
    return np.asarray(np.array([np.cos(angle), rise, np.sin(angle)]) / np.hypot(1, rise))


def gradient_mesh(corners: Array, low: Array, high: Array, *, leafy: bool) -> Mesh:
    """Shaded from one colour at the bottom to another at the top, which stands in for the light that gets there."""
    y = corners[..., 1:2]
    share = (y - y.min()) / max(float(np.ptp(y)), 1e-6)
    return Mesh(corners, low + (high - low) * share, np.full(len(corners), leafy))


def loft(rings: Array) -> Array:
    """Triangles over rings of points, from the bottom up. Those that a ring of no size flattens are left out."""
    below = rings[:-1]
    above = rings[1:]
    next_below = np.roll(below, -1, axis=1)
    next_above = np.roll(above, -1, axis=1)
    corners = np.concatenate([np.stack([below, above, next_below], 2), np.stack([next_below, above, next_above], 2)])
    return _drop_degenerate(corners.reshape(-1, 3, 3))


def tube(points: ArrayLike, radii: ArrayLike, sides: int, twist: float = 0.0) -> Array:
    """A tube along a line of points."""
    line = np.asarray(points, float)
    along = np.gradient(line, axis=0)
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    whole = line[-1] - line[0]
    first = np.cross(along, np.eye(3)[abs(whole).argmin()])
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    angles = (np.arange(sides) * 2 * np.pi / sides + twist)[None, :, None]
    circle = np.cos(angles) * first[:, None] + np.sin(angles) * np.cross(first, along)[:, None]
    return loft(line[:, None] + circle * np.asarray(radii, float)[:, None, None])


def rough_ball(centre: ArrayLike, radii: ArrayLike, sides: int, bands: int, random: np.random.Generator) -> Array:
    """A rough ball."""
    latitudes = np.linspace(-np.pi / 2, np.pi / 2, bands + 1)[:, None] * 0.86
    latitudes[[0, -1]] /= 0.86
    angles = (np.arange(sides) + 0.5 * np.arange(bands + 1)[:, None]) * 2 * np.pi / sides + random.uniform(0, 6)
    width = np.cos(latitudes).round(9)
    sphere = np.dstack([width * np.cos(angles), np.sin(latitudes) + 0 * angles, width * np.sin(angles)])
    sphere[1:-1] *= random.uniform(0.86, 1.16, (bands - 1, sides, 1))
    return loft(np.add(centre, sphere * np.asarray(radii)))


def conifer_tier(
    top: ArrayLike, drop: float, radius: float, points: int, random: np.random.Generator, *, jagged: bool
) -> Array:
    """A tier of a conifer. A jagged one is a star, and has an underside."""
    angles = np.arange(points) * 2 * np.pi / points + random.uniform(0, 6)
    reach = random.uniform(0.88, 1.12, points) * (np.where(np.arange(points) % 2, 0.68, 1.08) if jagged else 1)
    hem = np.column_stack([radius * reach * np.cos(angles), -drop * reach, radius * reach * np.sin(angles)])
    rings = [0 * hem - 0.6 * drop * UP, hem, 0 * hem]
    return loft(np.add(top, np.array(rings if jagged else rings[1:])))


def frond(
    base: ArrayLike, way: Array, length: float, width: float, droop: float, pieces: int, *, ridged: bool
) -> Array:
    """A leaf that sets out along `way` and arches over. It can be seen from both sides."""
    t = np.linspace(0, 1, pieces + 1)[:, None]
    spine = base + length * (way * t - droop * UP * t * t)
    side = np.cross(way, UP)
    side = side / np.linalg.norm(side) * width / 2 * np.sin(np.pi * t**0.75).round(9)
    sag = UP * np.linalg.norm(side, axis=1, keepdims=True) * 0.55 * ridged
    lines = [spine - side - sag, spine, spine + side - sag] if ridged else [spine - side, spine + side]
    return two_sided(np.concatenate([_ribbon(first, second) for first, second in pairwise(lines)]))


def two_sided(corners: Array) -> Array:
    return np.concatenate([corners, corners[:, ::-1]])


def _ribbon(left: Array, right: Array) -> Array:
    halves = np.stack([left[:-1], right[:-1], left[1:]], 1), np.stack([right[:-1], right[1:], left[1:]], 1)
    return _drop_degenerate(np.concatenate(halves))


def _drop_degenerate(corners: Array) -> Array:
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    return np.asarray(corners[areas > 1e-9])
