"""Rows for line.vert: lines and dots of a fixed width on the screen."""

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.streaming.terrain import ResidentTerrain
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.surface import heights_at

LINE_ATTRIBUTES = {"a_from": 4, "a_to": 4, "a_colour": 4}
_LIFT_M = 0.15
_DRAPE_M = 8.0
_ANGLES = np.linspace(0, 2 * np.pi, 65)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
"""A closed circle of radius 1, as rows of x and z."""
NO_ROWS = np.zeros((0, 12))
NO_FLAGS = np.zeros((0, 7))
_FLAG_STYLE = 2
GLOW_EDGE = -1.0
"""An `edge_px` that draws a glow in place of a dark edge."""


def rgba(colour: str, alpha: float = 1.0) -> Array:
    """Return a colour such as "#66ddff" as red, green, blue and alpha from 0 to 1."""
    return np.array([*(channel / 255 for channel in bytes.fromhex(colour[1:])), alpha])


def segments(starts: Array, ends: Array, colours: ArrayLike, half_px: ArrayLike, edge_px: float = 1.0) -> Array:
    """Return a row for each line segment, from rows of x, height and z. Widths are in pixels."""
    rows = np.empty((len(starts), 12))
    rows[:, :3] = starts
    rows[:, 3] = half_px
    rows[:, 4:7] = ends
    rows[:, 7] = edge_px
    rows[:, 8:] = colours
    return rows


def dots(places: Array, colours: ArrayLike, radius_px: ArrayLike, edge_px: float = 1.0) -> Array:
    """Return a row for a dot at each position of x, height and z."""
    return segments(places, places, colours, radius_px, edge_px)


def flags(feet: Array, colours: Array, selected: Array) -> Array:
    """Return a row for pin.vert for each flag, which stands at a position of x, height and z."""
    return np.column_stack([feet, _FLAG_STYLE + selected, colours[:, :3]])


def outlined(rows: Array) -> Array:
    """Return the rows with edges and then again without, so that no dark edge cuts across a joint."""
    bare = rows.copy()
    bare[:, 7] = 0
    return np.concatenate([rows, bare])


def on_ground(ground: ResidentTerrain, points: Array) -> Array:
    """Return points with their heights above the ground made absolute."""
    positions = np.array(points, float)
    positions[..., 1] += heights_at(ground, positions[..., 0], positions[..., 2])
    return positions


def polyline(points: ArrayLike, colours: ArrayLike, half_px: float = 1.0, edge_px: float = 0.0) -> Array:
    """Return the rows of a line along the ground, through points that are east and south of the island's origin."""
    lifted = above_ground(points)
    return segments(lifted[:-1], lifted[1:], colours, half_px, edge_px)


def ground_dots(points: ArrayLike, colours: ArrayLike, radius_px: float = 4.0, edge_px: float = 1.0) -> Array:
    """Return the rows of dots on the ground, at points that are east and south of the island's origin."""
    return dots(above_ground(points), colours, radius_px, edge_px)


def corner_dots(points: Array, colour: Array, *, selected: bool, draggable: bool) -> Array:
    """Return the rows of a line's corners. They are as large as handles only while they can be dragged."""
    handle_px = 5 if selected else 3.5
    return ground_dots(points, colour, handle_px if draggable or len(points) == 1 else 1)


def above_ground(points: ArrayLike) -> Array:
    """Return rows of x and z as rows of x, height and z, lifted just clear of the ground."""
    return np.insert(np.asarray(points, float).reshape(-1, 2), 1, _LIFT_M, 1)


def subdivide(corners: Array) -> Array:
    """Return a line through rows of x and z with points added between them, so that it can follow the ground."""
    corners_m = np.cumsum([0, *np.hypot(*np.diff(corners, axis=0).T)])
    along_m = np.union1d(corners_m, np.linspace(0, corners_m[-1], min(int(corners_m[-1] / 4) + 2, 256)))
    return np.column_stack([np.interp(along_m, corners_m, axis) for axis in corners.T])


def subdivide_3d(path: Array) -> Array:
    """Return a line through rows of x, height and z with points added, so that it can follow the ground."""
    counts = np.minimum(np.hypot(*np.diff(path[:, ::2], axis=0).T) // _DRAPE_M + 1, 200).astype(int)
    pieces = (np.linspace(path[index], path[index + 1], count, endpoint=False) for index, count in enumerate(counts))
    return np.concatenate([*pieces, path[-1:]])
