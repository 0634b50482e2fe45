"""Which object a ray meets, as things stand at the playhead."""

from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array

_LEAST_HALF_M = 0.22
"""A post or a rail is this thick to the mouse."""


class ObjectHit(NamedTuple):
    object: int
    point: Array
    height_m: float
    """Above the ground under the object."""


def pick_object(scene: Scene, ray: Array, ground: Array | None, margin_m: float = 0.0) -> ObjectHit | None:
    """The first that comes before the ground. A cylinder is taken as its box.

    Boxes grow by the margin, but never so far that they swallow the eye.
    """
    parts = scene.parts
    eye = np.array(scene.camera.eye)
    origin = scene.island.grid.origin
    if not len(parts):
        return None
    shapes = parts.objects["shape"]
    ground_m = parts.ground_heights_m(scene.ground)
    fates = scene.outcomes
    down = (
        parts.objects["unsupported"] if fates is None else fates["fell_s"] + scene.fire_settings.fall_s <= scene.time_s
    )
    bottom = np.where(down, 0, shapes["bottom"])
    top = np.where(down, np.minimum(shapes["top"] - shapes["bottom"], scene.fire_settings.rubble_m), shapes["top"])

    def turned(east: Array | float, up: Array | float, south: Array | float) -> Array:
        along = east * shapes["cos"] + south * shapes["sin"]
        across = south * shapes["cos"] - east * shapes["sin"]
        return np.stack(np.broadcast_arrays(along, up, across))

    start = turned(
        eye[0] - origin[0] - shapes["x"], eye[1] - ground_m - (bottom + top) / 2, eye[2] - origin[1] - shapes["z"]
    )
    halves = np.stack([shapes["half_x"] + shapes["radius"], (top - bottom) / 2, shapes["half_z"] + shapes["radius"]])
    if margin_m:
        halves += ((abs(start) - halves).max(0) / 2).clip(0, margin_m)
    halves[::2] = halves[::2].clip(_LEAST_HALF_M)
    pace = turned(*ray) + 1e-12
    enter = ((-np.sign(pace) * halves - start) / pace).max(0)
    leave = ((np.sign(pace) * halves - start) / pace).min(0)
    farthest = np.inf if ground is None else np.linalg.norm(ground - eye)
    distances = np.where((enter > 0) & (enter <= leave) & (enter <= farthest), enter, np.inf)
    index = int(distances.argmin())
    if distances[index] == np.inf:
        return None
    point = eye + distances[index] * ray
    return ObjectHit(index, point, float(point[1] - ground_m[index]))
