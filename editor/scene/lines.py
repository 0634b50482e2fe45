"""Rows for line.vert: lines and dots of a fixed width on the screen."""

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.surface import heights_at

LINE_ATTRIBUTES = {"a_from": 4, "a_to": 4, "a_colour": 4}
NO_ROWS = np.zeros((0, 12))
GLOW_EDGE = -1.0
"""In place of an edge, it makes a glow."""


def rgba(colour: str, alpha: float = 1.0) -> Array:
    return np.array([*(channel / 255 for channel in bytes.fromhex(colour[1:])), alpha])


def segments(starts: Array, ends: Array, colours: ArrayLike, half_px: ArrayLike, edge_px: float = 1.0) -> Array:
    rows = np.empty((len(starts), 12))
    rows[:, :3] = starts
    rows[:, 3] = half_px
    rows[:, 4:7] = ends
    rows[:, 7] = edge_px
    rows[:, 8:] = colours
    return rows


def dots(places: Array, colours: ArrayLike, radius_px: ArrayLike, edge_px: float = 1.0) -> Array:
    return segments(places, places, colours, radius_px, edge_px)


def outlined(rows: Array) -> Array:
    """All the dark edges first, so that none cuts across a joint."""
    bare = rows.copy()
    bare[:, 7] = 0
    return np.concatenate([rows, bare])


def on_ground(scene: Scene, points: Array) -> Array:
    """Places, from points whose middle number is a height above the ground."""
    places = np.array(points, float)
    places[..., 1] += heights_at(scene.ground, places[..., 0], places[..., 2])
    return places
