"""The low-polygon shapes that built-in plants and rocks are made of, as arrays of triangles × 3 × (x, y, z)."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.world.core.arrays import Array
from pyrelago.world.io.mesh.triangles import Mesh

UP = np.array([0.0, 1.0, 0.0])


def unit_direction(angle: float, rise: float = 0.0) -> Array:
    """Return a unit vector at an angle round the vertical, which climbs by `rise` for each step along the ground."""
    return np.asarray(np.array([np.cos(angle), rise, np.sin(angle)]) / np.hypot(1, rise))


def gradient_mesh(corners: Array, bottom_colour: Array, top_colour: Array, *, leafy: bool) -> Mesh:
    """Return triangles as a mesh that is shaded from bottom to top, which imitates the light that reaches it."""
    y = corners[..., 1:2]
    share = (y - y.min()) / max(float(np.ptp(y)), 1e-6)
    return Mesh(corners, bottom_colour + (top_colour - bottom_colour) * share, np.full(len(corners), leafy))


def loft(rings: Array) -> Array:
    """Return the triangles that join rings of points, from the bottom up. Triangles with no area are left out."""
    below = rings[:-1]
    above = rings[1:]
    next_below = np.roll(below, -1, axis=1)
    next_above = np.roll(above, -1, axis=1)
    corners = np.concatenate([np.stack([below, above, next_below], 2), np.stack([next_below, above, next_above], 2)])
    return _drop_degenerate(corners.reshape(-1, 3, 3))


def tube(points: ArrayLike, radii: ArrayLike, sides: int) -> Array:
    """Return a tube along a line of points, with a radius at each."""
    line = np.asarray(points, float)
    tangent = np.gradient(line, axis=0)
    tangent /= np.linalg.norm(tangent, axis=1, keepdims=True)
    chord = line[-1] - line[0]
    normal = np.cross(tangent, np.eye(3)[abs(chord).argmin()])
    normal /= np.linalg.norm(normal, axis=1, keepdims=True)
    angles = (np.arange(sides) * 2 * np.pi / sides)[None, :, None]
    circle = np.cos(angles) * normal[:, None] + np.sin(angles) * np.cross(normal, tangent)[:, None]
    return loft(line[:, None] + circle * np.asarray(radii, float)[:, None, None])


def rough_ball(centre: ArrayLike, radii: ArrayLike, sides: int, bands: int, random: np.random.Generator) -> Array:
    """Return an ellipsoid whose corners are pushed in and out at random."""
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
    """Return one cone of a conifer, hanging from `top`. A `jagged` one is star-shaped, and has an underside."""
    angles = np.arange(points) * 2 * np.pi / points + random.uniform(0, 6)
    reach = random.uniform(0.88, 1.12, points) * (np.where(np.arange(points) % 2, 0.68, 1.08) if jagged else 1)
    hem = np.column_stack([radius * reach * np.cos(angles), -drop * reach, radius * reach * np.sin(angles)])
    rings = [0 * hem - 0.6 * drop * UP, hem, 0 * hem]
    return loft(np.add(top, np.array(rings if jagged else rings[1:])))


def frond(
    base: ArrayLike, direction: Array, length: float, width: float, droop: float, segments: int, *, ridged: bool
) -> Array:
    """Return a two-sided leaf that sets out in a direction and arches over."""
    t = np.linspace(0, 1, segments + 1)[:, None]
    spine = base + length * (direction * t - droop * UP * t * t)
    side = np.cross(direction, UP)
    side = side / np.linalg.norm(side) * width / 2 * np.sin(np.pi * t**0.75).round(9)
    sag = UP * np.linalg.norm(side, axis=1, keepdims=True) * 0.55 * ridged
    lines = [spine - side - sag, spine, spine + side - sag] if ridged else [spine - side, spine + side]
    return two_sided(np.concatenate([_ribbon(first, second) for first, second in pairwise(lines)]))


def two_sided(corners: Array) -> Array:
    """Return triangles together with their reversed copies, so that they are seen from both sides."""
    return np.concatenate([corners, corners[:, ::-1]])


def _ribbon(left: Array, right: Array) -> Array:
    halves = np.stack([left[:-1], right[:-1], left[1:]], 1), np.stack([right[:-1], right[1:], left[1:]], 1)
    return _drop_degenerate(np.concatenate(halves))


def _drop_degenerate(corners: Array) -> Array:
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)
    return np.asarray(corners[areas > 1e-9])
