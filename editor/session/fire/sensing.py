"""What a scene wants to know of the smoke and the heat, and the answer, which a worker finds."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.editor.session.fire.show import Patch, Sensed, Square
from pyrelago.editor.session.scene import Overlay, Scene
from pyrelago.editor.session.selection import PickedGuard
from pyrelago.fire.show.blaze import Blaze
from pyrelago.fire.show.patrols import HIDDEN, Patrol, cover_of
from pyrelago.fire.show.records import EYE_M, WAIST_M, Place
from pyrelago.fire.show.senses import Senses
from pyrelago.fire.show.throng import Throng
from pyrelago.world.arrays import Array
from pyrelago.world.surface import cast_ray

SIGHT_M = 20.0
"""The walker's visibility is taken along a level line this long."""
MAP_SIDE = 97
_MAP_SIDES_M = (64.0, 96.0, 128.0, 192.0, 256.0, 384.0, 512.0)


class Asked(NamedTuple):
    time_s: float
    viewpoint: Place | None
    """In the game view."""
    guards: tuple[tuple[int, Patrol, bool], ...]
    """Each with whether its route is on show."""
    sight: tuple[Place, Place] | None
    square: Square | None
    throng: Throng | None

    @classmethod
    def of(cls, scene: Scene) -> Asked | None:
        mapped, sight = Overlay.SMOKE in scene.overlays, None
        if not (mapped or scene.guards or scene.walker or scene.throng):
            return None
        if scene.walker:
            (x, y, z), (east, south) = scene.viewpoint, scene.walker.ahead
            sight = (x, y, z), (x + SIGHT_M * east, y, z + SIGHT_M * south)
        guards = tuple(
            (n, patrol, mapped or scene.routes or scene.picked == PickedGuard(n)) for n, patrol in scene.guards
        )
        return cls(
            scene.time_s,
            scene.viewpoint if scene.game else None,
            guards,
            sight,
            _square(scene) if mapped else None,
            scene.throng,
        )


def sense(blaze: Blaze, asked: Asked) -> Sensed:
    """All but the routes are asked about together, so that the volumes are worked out once."""
    senses, time_s = Senses(blaze, asked.viewpoint), asked.time_s
    posts = np.reshape([patrol.pose(time_s)[:2] for _, patrol, _ in asked.guards], (-1, 2))
    now_s = np.array([time_s], float)
    routes = {number: cover_of(senses, patrol, now_s)[0] for number, patrol, shown in asked.guards if shown}
    crowds = asked.throng.poses(time_s)[:, :2] if asked.throng else posts[:0]
    groups = [posts, crowds, _lattice(asked.square)]
    eyes, line = senses.raised(np.concatenate(groups), EYE_M), np.reshape(asked.sight or (), (2, -1, 3))
    smoke = senses.smoke(time_s, np.concatenate([eyes, line[0]]), np.concatenate([eyes, line[1]]))
    at_posts, in_crowds, on_map, on_line = np.split(smoke, np.cumsum([len(group) for group in groups]))
    shares = zip(asked.guards, senses.detection_in(at_posts).tolist(), strict=True)
    hazards, heat, visibility = None, 0.0, 1.0
    if asked.square:
        values = np.column_stack([on_map, senses.heat(time_s, eyes[-len(on_map) :] - (0, EYE_M - WAIST_M, 0))])
        hazards = Patch(asked.square, values.reshape(MAP_SIDE, MAP_SIDE, 2))
    if asked.sight:
        heat, visibility = (
            float(senses.heat(time_s, line[0] - (0, EYE_M - WAIST_M, 0))[0]),
            float(senses.visibility_in(on_line)[0]),
        )
    detections = {number: share for (number, _, _), share in shares}
    return Sensed(detections, routes, heat, visibility, hazards, in_crowds >= HIDDEN)


def _square(scene: Scene) -> Square:
    """Round the middle of the picture, and wider from further off."""
    camera, origin = scene.camera, scene.island.grid.origin
    hit = cast_ray(scene.ground, np.array(camera.eye), camera.turned(0, max(4 - camera.pitch_deg, 0)).axes[2])
    x, _, z = middle = camera.target if hit is None else hit
    side_m = next((side_m for side_m in _MAP_SIDES_M if side_m > 1.5 * math.dist(middle, camera.eye)), _MAP_SIDES_M[-1])
    return Square.around(float(x - origin[0]), float(z - origin[1]), side_m, 4 * side_m / MAP_SIDE)


def _lattice(square: Square | None) -> Array:
    if square is None:
        return np.zeros((0, 2))
    steps_m = (np.arange(MAP_SIDE) + 0.5) * square.side_m / MAP_SIDE
    return np.dstack(np.meshgrid(square.west + steps_m, square.north + steps_m)).reshape(-1, 2)
