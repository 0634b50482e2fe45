"""Measuring, on a worker, the smoke and heat at the places that a scene needs them."""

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
    """The places at which to measure smoke and heat: guards, crowds, a line of sight and a map."""

    time_s: float
    viewpoint: Position | None
    """The player's position in the game view; None in the design view."""
    guards: tuple[tuple[int, Patrol, bool], ...]
    """Each guard's number and patrol, and whether its route is drawn."""
    sight: tuple[Position, Position] | None
    square: GroundSquare | None
    crowds: CrowdSimulation | None

    @classmethod
    def for_scene(cls, scene: Scene) -> HazardQuery | None:
        """Return what a scene needs measured, or None if it needs nothing."""
        has_smoke_map = ShaderOverlay.SMOKE in scene.overlays
        sight = None
        if not (has_smoke_map or scene.guard_patrols or scene.walker or scene.crowds):
            return None
        if scene.walker:
            x, y, z = scene.viewpoint
            east, south = scene.walker.ahead
            sight = (x, y, z), (x + SIGHT_M * east, y, z + SIGHT_M * south)
        guards = tuple(
            (number, patrol, has_smoke_map or scene.handles == "routes" or scene.selected == SelectedGuard(number))
            for number, patrol in scene.guard_patrols
        )
        return cls(
            scene.time_s,
            scene.viewpoint if scene.game_view else None,
            guards,
            sight,
            _map_square(scene) if has_smoke_map else None,
            scene.crowds,
        )


def measure_hazards(sources: FireSources, query: HazardQuery) -> HazardReadings:
    """Measure the smoke and heat that a query asks for.

    All but the routes are sampled together, so that the smoke volumes are worked out once.
    """
    sampler = HazardSampler(sources, query.viewpoint)
    time_s = query.time_s
    posts = np.reshape([patrol.pose(time_s)[:2] for _, patrol, _ in query.guards], (-1, 2))
    now_s = np.array([time_s], float)
    routes = {number: smoke_along_patrol(sampler, patrol, now_s)[0] for number, patrol, shown in query.guards if shown}
    crowds = query.crowds.poses(time_s)[:, :2] if query.crowds else posts[:0]
    groups = [posts, crowds, _map_points(query.square)]
    eyes = sampler.above_ground(np.concatenate(groups), EYE_HEIGHT_M)
    line = np.reshape(query.sight or (), (2, -1, 3))
    smoke = sampler.smoke(time_s, np.concatenate([eyes, line[0]]), np.concatenate([eyes, line[1]]))
    at_posts, in_crowds, on_map, on_line = np.split(smoke, np.cumsum([len(group) for group in groups]))
    shares = zip(query.guards, sampler.detection_in_smoke(at_posts).tolist(), strict=True)
    hazards = None
    heat = 0.0
    visibility = 1.0
    if query.square:
        values = np.column_stack(
            [on_map, sampler.heat(time_s, eyes[-len(on_map) :] - (0, EYE_HEIGHT_M - WAIST_HEIGHT_M, 0))]
        )
        hazards = GroundPatch(query.square, values.reshape(HAZARD_MAP_SIDE, HAZARD_MAP_SIDE, 2))
    if query.sight:
        heat = float(sampler.heat(time_s, line[0] - (0, EYE_HEIGHT_M - WAIST_HEIGHT_M, 0))[0])
        visibility = float(sampler.visibility_in_smoke(on_line)[0])
    detections = {number: share for (number, _, _), share in shares}
    return HazardReadings(detections, routes, heat, visibility, hazards, in_crowds >= HIDING_DENSITY)


def _map_square(scene: Scene) -> GroundSquare:
    """Return the ground for the hazard map: round the middle of the picture, and wider from further off."""
    camera = scene.camera
    origin = scene.island.grid.origin
    hit = cast_ray(scene.ground, np.array(camera.eye), camera.turned(0, max(4 - camera.pitch_deg, 0)).axes[2])
    x, _, z = middle = camera.target if hit is None else hit
    side_m = next((side_m for side_m in _MAP_SIDES_M if side_m > 1.5 * math.dist(middle, camera.eye)), _MAP_SIDES_M[-1])
    return GroundSquare.around(float(x - origin[0]), float(z - origin[1]), side_m, 4 * side_m / HAZARD_MAP_SIDE)


def _map_points(square: GroundSquare | None) -> Array:
    if square is None:
        return np.zeros((0, 2))
    steps_m = (np.arange(HAZARD_MAP_SIDE) + 0.5) * square.side_m / HAZARD_MAP_SIDE
    return np.dstack(np.meshgrid(square.west + steps_m, square.north + steps_m)).reshape(-1, 2)
