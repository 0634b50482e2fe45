"""When a move of the camera is a journey to another island."""

from pyrelago.editor.session.camera import Camera
from pyrelago.world.island import Island
from pyrelago.world.model import World

_APPROACH_M = 250.0
_CEILING_M = 1500.0
"""Higher than this, the camera is looking at the archipelago, and not coming in to land."""


def island_at(world: World, x: float, z: float) -> Island | None:
    return next((island for island in world.islands if island.grid.cell_at(x, z)), None)


def flown_to(world: World, here: Island, camera: Camera) -> Island | None:
    """The island that the camera has come to, if it is well clear of this one. The gap stops any back and forth."""
    x, y, z = camera.eye
    away_m = here.grid.distance_m(x, z)
    if away_m == 0 or y > _CEILING_M:
        return None
    nearest = min(world.islands, key=lambda island: island.grid.distance_m(x, z))
    gap_m = nearest.grid.distance_m(x, z)
    return nearest if gap_m < _APPROACH_M and gap_m + _APPROACH_M / 2 < away_m else None
