"""What a scene wants to know of the smoke and the heat, and the answer, which a worker finds."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene.fire_frame import HAZARD_MAP_SIDE, GroundPatch, GroundSquare, HazardReadings
from pyrelago.editor.scene.scene import Scene, ShaderOverlay
from pyrelago.editor.scene.selected import SelectedGuard
from pyrelago.fire.presentation.gameplay.crowds import CrowdSimulation
from pyrelago.fire.presentation.gameplay.hazard_sampler import HazardSampler
from pyrelago.fire.presentation.gameplay.patrols import HIDING_DENSITY, Patrol, smoke_along_patrol
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M, WAIST_HEIGHT_M, Position
from pyrelago.world.core.arrays import Array
from pyrelago.world.terrain.surface import cast_ray

SIGHT_M = 20.0
"""The walker's visibility is taken along a level line this long."""
_MAP_SIDES_M = (64.0, 96.0, 128.0, 192.0, 256.0, 384.0, 512.0)


class HazardQuery(NamedTuple):
    time_s: float
    viewpoint: Position | None
    """In the game view."""
    guards: tuple[tuple[int, Patrol, bool], ...]
    """Each with whether its route is on show."""
    sight: tuple[Position, Position] | None
    square: GroundSquare | None
    crowds: CrowdSimulation | None

    @classmethod
    def for_scene(cls, scene: Scene) -> HazardQuery | None:
        mapped = ShaderOverlay.SMOKE in scene.overlays
        sight = None
        if not (mapped or scene.guards or scene.walker or scene.crowds):
            return None
        if scene.walker:
            (x, y, z) = scene.viewpoint
            (east, south) = scene.walker.ahead
            sight = (x, y, z), (x + SIGHT_M * east, y, z + SIGHT_M * south)
        guards = tuple(
            (n, patrol, mapped or scene.handles == "routes" or scene.selected == SelectedGuard(n))
            for n, patrol in scene.guards
        )
        return cls(
            scene.time_s,
            scene.viewpoint if scene.game_view else None,
            guards,
            sight,
            _square(scene) if mapped else None,
            scene.crowds,
        )


def measure_hazards(blaze: FireSources, asked: HazardQuery) -> HazardReadings:
    """All but the routes are asked about together, so that the volumes are worked out once."""
    senses = HazardSampler(blaze, asked.viewpoint)
    time_s = asked.time_s
    posts = np.reshape([patrol.pose(time_s)[:2] for _, patrol, _ in asked.guards], (-1, 2))
    now_s = np.array([time_s], float)
    routes = {number: smoke_along_patrol(senses, patrol, now_s)[0] for number, patrol, shown in asked.guards if shown}
    crowds = asked.crowds.poses(time_s)[:, :2] if asked.crowds else posts[:0]
    groups = [posts, crowds, _lattice(asked.square)]
    eyes = senses.above_ground(np.concatenate(groups), EYE_HEIGHT_M)
    line = np.reshape(asked.sight or (), (2, -1, 3))
    smoke = senses.smoke(time_s, np.concatenate([eyes, line[0]]), np.concatenate([eyes, line[1]]))
    at_posts, in_crowds, on_map, on_line = np.split(smoke, np.cumsum([len(group) for group in groups]))
    shares = zip(asked.guards, senses.detection_in_smoke(at_posts).tolist(), strict=True)
    hazards = None
    heat = 0.0
    visibility = 1.0
    if asked.square:
        values = np.column_stack(
            [on_map, senses.heat(time_s, eyes[-len(on_map) :] - (0, EYE_HEIGHT_M - WAIST_HEIGHT_M, 0))]
        )
        hazards = GroundPatch(asked.square, values.reshape(HAZARD_MAP_SIDE, HAZARD_MAP_SIDE, 2))
    if asked.sight:
        heat = float(senses.heat(time_s, line[0] - (0, EYE_HEIGHT_M - WAIST_HEIGHT_M, 0))[0])
        visibility = float(senses.visibility_in_smoke(on_line)[0])
    detections = {number: share for (number, _, _), share in shares}
    return HazardReadings(detections, routes, heat, visibility, hazards, in_crowds >= HIDING_DENSITY)


def _square(scene: Scene) -> GroundSquare:
    """Round the middle of the picture, and wider from further off."""
    camera = scene.camera
    origin = scene.island.grid.origin
    hit = cast_ray(scene.ground, np.array(camera.eye), camera.turned(0, max(4 - camera.pitch_deg, 0)).axes[2])
    x, _, z = middle = camera.target if hit is None else hit
    side_m = next((side_m for side_m in _MAP_SIDES_M if side_m > 1.5 * math.dist(middle, camera.eye)), _MAP_SIDES_M[-1])
    return GroundSquare.around(float(x - origin[0]), float(z - origin[1]), side_m, 4 * side_m / HAZARD_MAP_SIDE)


def _lattice(square: GroundSquare | None) -> Array:
    if square is None:
        return np.zeros((0, 2))
    steps_m = (np.arange(HAZARD_MAP_SIDE) + 0.5) * square.side_m / HAZARD_MAP_SIDE
    return np.dstack(np.meshgrid(square.west + steps_m, square.north + steps_m)).reshape(-1, 2)
