"""Finding the object under the mouse, in its state at the playhead."""

from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array

_MIN_HALF_SIZE_M = 0.22
"""The least half-thickness that is tested, so that a post or a rail can be clicked."""


class ObjectHit(NamedTuple):
    """The index of the object part that a ray hits, and the point at which it does."""

    object: int
    point: Array
    height_m: float
    """The point's height above the ground under the object."""


def pick_object(scene: Scene, ray: Array, ground: Array | None, margin_m: float = 0.0) -> ObjectHit | None:
    """Return the first object that a ray hits before the ground, by the slab test. A cylinder counts as its box.

    Boxes grow by the margin, but never so far that they contain the eye.
    """
    parts = scene.parts
    eye = np.array(scene.camera.eye)
    origin = scene.island.grid.origin
    if not len(parts):
        return None
    shapes = parts.objects["shape"]
    ground_m = parts.ground_heights_m(scene.ground)
    burn_states = scene.outcomes
    if burn_states is None:
        fallen = parts.objects["unsupported"]
    else:
        fallen = burn_states["fell_s"] + scene.fire_settings.fall_s <= scene.time_s
    bottom = np.where(fallen, 0, shapes["bottom"])
    top = np.where(fallen, np.minimum(shapes["top"] - shapes["bottom"], scene.fire_settings.rubble_m), shapes["top"])

    def to_local(east: Array | float, up: Array | float, south: Array | float) -> Array:
        along = east * shapes["cos"] + south * shapes["sin"]
        across = south * shapes["cos"] - east * shapes["sin"]
        return np.stack(np.broadcast_arrays(along, up, across))

    start = to_local(
        eye[0] - origin[0] - shapes["x"], eye[1] - ground_m - (bottom + top) / 2, eye[2] - origin[1] - shapes["z"]
    )
    half_sizes = np.stack(
        [shapes["half_x"] + shapes["radius"], (top - bottom) / 2, shapes["half_z"] + shapes["radius"]]
    )
    if margin_m:
        half_sizes += ((abs(start) - half_sizes).max(0) / 2).clip(0, margin_m)
    half_sizes[::2] = half_sizes[::2].clip(_MIN_HALF_SIZE_M)
    direction = to_local(*ray) + 1e-12
    enter = ((-np.sign(direction) * half_sizes - start) / direction).max(0)
    leave = ((np.sign(direction) * half_sizes - start) / direction).min(0)
    farthest = np.inf if ground is None else np.linalg.norm(ground - eye)
    distances = np.where((enter > 0) & (enter <= leave) & (enter <= farthest), enter, np.inf)
    index = int(distances.argmin())
    if distances[index] == np.inf:
        return None
    point = eye + distances[index] * ray
    return ObjectHit(index, point, float(point[1] - ground_m[index]))
