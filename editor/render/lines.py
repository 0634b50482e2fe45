"""Rows for line.vert: lines and dots of a fixed width on the screen."""

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.editor.session.scene import Scene
from pyrelago.world.arrays import Array
from pyrelago.world.surface import heights_at

ROW = {"a_from": 4, "a_to": 4, "a_colour": 4}
NO_ROWS = np.zeros((0, 12))
SOFT = -1.0
"""In place of an edge, it makes a glow."""


def rgba(colour: str, alpha: float = 1.0) -> Array:
    return np.array([*(channel / 255 for channel in bytes.fromhex(colour[1:])), alpha])


def stretches(starts: Array, ends: Array, colours: ArrayLike, half_px: ArrayLike, edge_px: float = 1.0) -> Array:
    rows = np.empty((len(starts), 12))
    rows[:, :3], rows[:, 3], rows[:, 4:7], rows[:, 7], rows[:, 8:] = starts, half_px, ends, edge_px, colours
    return rows


def dots(places: Array, colours: ArrayLike, radius_px: ArrayLike, edge_px: float = 1.0) -> Array:
    return stretches(places, places, colours, radius_px, edge_px)


def edged(rows: Array) -> Array:
    """All the dark edges first, so that none cuts across a joint."""
    bare = rows.copy()
    bare[:, 7] = 0
    return np.concatenate([rows, bare])


def on_ground(scene: Scene, points: Array) -> Array:
    """Places, from points whose middle number is a height above the ground."""
    places = np.array(points, float)
    places[..., 1] += heights_at(scene.ground, places[..., 0], places[..., 2])
    return places
