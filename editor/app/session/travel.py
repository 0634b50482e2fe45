"""Finding the other island that the camera points at, or has flown to."""

import math

import numpy as np

from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.scene import Scene
from pyrelago.world.core.arrays import Array
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World

_APPROACH_M = 250.0
_CEILING_M = 1500.0
"""Higher than this, the camera is looking at the archipelago, and not coming in to land."""


def island_at(world: World, x: float, z: float) -> Island | None:
    """Return the island whose grid covers a position, if any does."""
    return next((island for island in world.islands if island.grid.cell_at(x, z)), None)


def island_on_ray(world: World, scene: Scene, start: Array, direction: Array, point: Array | None) -> Island | None:
    """The other island that a ray from the camera meets. `point` is where it meets this island or the sea."""
    hits = [(shape.ray_distance(start, direction), shape.island_id) for shape in scene.surroundings.horizon]
    distance_m, island_id = min(hits, default=(math.inf, None))
    if island_id and distance_m < (math.inf if point is None else np.linalg.norm(point - start)):
        return world.find_island(island_id)
    under = None if point is None else island_at(world, point[0], point[2])
    return None if under is None or under.id == scene.island.id else under


def island_entered(world: World, here: Island, camera: Camera) -> Island | None:
    """The island that the camera has come to, if it is well clear of this one. The gap stops any back and forth."""
    x, y, z = camera.eye
    away_m = here.grid.distance_m(x, z)
    if away_m == 0 or y > _CEILING_M:
        return None
    nearest = min(world.islands, key=lambda island: island.grid.distance_m(x, z))
    gap_m = nearest.grid.distance_m(x, z)
    return nearest if gap_m < _APPROACH_M and gap_m + _APPROACH_M / 2 < away_m else None
