"""Walk mode: keys move a figure over the ground, and heat, flames and blasts hurt it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.scene.camera import Camera
from pyrelago.editor.scene.fire_frame import GroundPatch
from pyrelago.editor.scene.picking import boxes_along, pick_object
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.walker import Walker
from pyrelago.fire.presentation.gameplay.heat import blast_damage
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M, WAIST_HEIGHT_M
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.objects.parts import outline_distances_m
from pyrelago.world.terrain.surface import SEA_LEVEL_M, WADING_DEPTH_M, height_at

WALK_KEYS = {"W": (0, 1), "S": (0, -1), "D": (1, 0), "A": (-1, 0)}
"""Each key's direction, as steps right and forward."""
_WALK_M_S = 3.0
_RUN_M_S = 7.0
_BODY_RADIUS_M = 0.3
_STEP_UP_M = 0.6
_BODY_HEIGHT_M = 1.8
_UP = np.array([0.0, 1.0, 0.0])
_HEALING_S = 30.0
_FLAME_THRESHOLD = 0.45
"""The reaction above which the fluid counts as flame. A fire high overhead stays under it."""


class WalkSimulation(Extension):
    """The walker: keys move it, the camera follows it, and heat, flames and blasts hurt it."""

    toggled = Signal()
    """A walk has started or ended."""
    burned = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.walker: Walker | None = None
        self.keys: set[str] = set()
        self.running = False
        self.collider: GroundPatch | None = None
        """The fluid's reaction, as it was last read back."""
        self._saved_view: tuple[Camera, int, bool] | None = None
        """The camera to go back to, the playing speed, and whether the fire was playing."""
        self._start: Walker | None = None

    def start(self, position: tuple[float, float], camera: Camera) -> None:
        """Stand the walker at a position, facing where the camera does, and play the fire at real speed."""
        playhead = self._session.playhead
        self._saved_view = (camera, playhead.speed, playhead.playing)
        self.collider = None
        self._start = Walker(position, camera.bearing_deg, facing_deg=camera.bearing_deg)
        self._session.camera_locked = True
        self._set_walker(self._start)
        playhead.set_speed(1)
        if not playhead.playing and playhead.time_s < playhead.end_s:
            playhead.toggle()
        self.toggled.emit()

    def stop(self) -> None:
        """End any walk, and go back to the camera and the playing speed from before it."""
        self.keys.clear()
        if self._saved_view is None:
            return
        session = self._session
        session.camera, speed, was_playing = self._saved_view
        self._saved_view = None
        self.walker = None
        session.camera_locked = False
        session.playhead.playing &= was_playing
        session.playhead.set_speed(speed)
        self.toggled.emit()

    def set_collider(self, collider: GroundPatch | None) -> None:
        """Take the fluid's reaction round the walker, as it was read back from the GPU."""
        self.collider = collider

    def on_travel(self) -> None:
        """End the walk."""
        self.stop()

    def on_driver_change(self) -> None:
        """End the walk."""
        self.stop()

    @property
    def is_animating(self) -> bool:
        """Whether a walk is on."""
        return self.walker is not None

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the walker, who sees only what the game would draw."""
        return replace(scene, walker=self.walker, game_view=True) if self.walker else scene

    def turn(self, bearing_deg: float, pitch_deg: float) -> None:
        """Orbit the camera round the walker by these angles."""
        if self.walker:
            self._set_walker(self.walker.turned(bearing_deg, pitch_deg))

    def tick(self, elapsed_s: float, from_s: float) -> None:
        """Move and hurt the walker for one frame. One who has no health left is back at the start."""
        session = self._session
        if not (self.walker and (scene := session.scene())):
            return
        if not (session.playhead.playing or session.view_options.always_animate):
            session.view_options.tick(elapsed_s)
        health = self._health_after(self.walker.health, scene, elapsed_s, from_s)
        if health > 0:
            self._set_walker(replace(self._moved(self.walker, scene, elapsed_s), health=health))
        else:
            self._set_walker(self._start)
            self.burned.emit()

    def _health_after(self, health: float, scene: Scene, elapsed_s: float, from_s: float) -> float:
        presenter = self._session.presenter
        settings = scene.presentation
        hazards = presenter.last_frame.hazards if presenter.last_frame else None
        x, _, z = scene.viewpoint
        damage_percent = settings.heat_damage * hazards.heat if hazards else 0.0
        if self.collider is not None and self.collider.at(x, z) > _FLAME_THRESHOLD:
            damage_percent += settings.flame_damage
        change_per_s = -damage_percent / 100 if damage_percent else 1 / _HEALING_S
        health = min(health + elapsed_s * change_per_s, 1.0)
        if presenter.sources:
            waist = np.subtract(scene.viewpoint, (0, EYE_HEIGHT_M - WAIST_HEIGHT_M, 0))
            health -= blast_damage(presenter.sources.effects, settings, from_s, scene.time_s, waist)
        return health

    def _set_walker(self, walker: Walker | None) -> None:
        session = self._session
        if walker and walker != self.walker:
            self.walker = walker
            if scene := session.scene():
                session.camera = camera_behind(walker, scene).above(session.ground.surface)
            session.view_changed.emit()

    def _moved(self, walker: Walker, scene: Scene, elapsed_s: float) -> Walker:
        """Return the walker after a frame's movement by the held keys. It slides along obstacles."""
        right, forward = (sum(WALK_KEYS[key][axis] for key in self.keys) for axis in (0, 1))
        if not (right or forward):
            return replace(walker, walked_m=0.0)
        facing = math.radians(walker.bearing_deg) + math.atan2(right, forward)
        distance_m = (_RUN_M_S if self.running else _WALK_M_S) * elapsed_s
        x, z = walker.position
        steps = math.ceil(distance_m / _BODY_RADIUS_M)
        is_clear = clearance_test(scene, x, z, distance_m)
        for _ in range(steps):
            turns = (facing + turn for turn in (0, 0.6, -0.6, 1.2, -1.2))
            candidates = (
                (x + math.sin(turn) * distance_m / steps, z - math.cos(turn) * distance_m / steps) for turn in turns
            )
            x, z = next((position for position in candidates if is_clear(*position) or not is_clear(x, z)), (x, z))
        return replace(walker, position=(x, z), facing_deg=math.degrees(facing), walked_m=walker.walked_m + distance_m)


def camera_behind(walker: Walker, scene: Scene) -> Camera:
    """Return the over-the-shoulder camera, moved nearer where a wall or a roof would block it."""
    camera = walker.camera(scene.ground)
    hit = pick_object(scene, (camera.target, -camera.axes[2]), np.array(camera.eye), _BODY_RADIUS_M)
    room_m = math.dist(hit.point, camera.target) if hit else camera.distance_m
    return camera.focused(camera.target, max(room_m, _BODY_RADIUS_M))


def clearance_test(scene: Scene, x: float, z: float, reach_m: float = 0.0) -> Callable[[float, float], bool]:
    """Return a function that says whether the walker can stand at an x and z within `reach_m` of this position.

    It can stand on land or wade, but not on a hole, outside every object that is shown and has not fallen. An object's
    prism rounds its corners and its barrels, and its box leaves the room under and over what leans.
    """
    west, north = scene.island.grid.origin
    below, above = np.array([(x, -MAX_HEIGHT_M, z), (x, 2 * MAX_HEIGHT_M, z)])
    boxes = boxes_along(scene, below, above, reach_m + _BODY_RADIUS_M)

    def is_clear(x: float, z: float) -> bool:
        foot_m = height_at(scene.ground, x, z)
        if foot_m <= SEA_LEVEL_M or scene.ground.is_hole(x, z) or scene.ground.water_depth_m(x, z) > WADING_DEPTH_M:
            return False
        if boxes is None:
            return True
        half_sizes_m = boxes.half_sizes_m + _BODY_RADIUS_M * np.linalg.norm(boxes.normals[..., ::2], axis=2)
        low_m, high_m = boxes.crossings_m(np.array([x, foot_m, z]), _UP, half_sizes_m)
        heights_m = boxes.shapes["top"] - np.minimum(boxes.shapes["bottom"], 0)  # a part may be downhill of its origin
        blocks = (boxes.fell_s > scene.time_s) & (heights_m > _STEP_UP_M)
        blocks &= np.maximum(low_m, _STEP_UP_M) < np.minimum(high_m, _BODY_HEIGHT_M)
        blocks &= outline_distances_m(boxes.shapes, x - west, z - north) < _BODY_RADIUS_M
        return not blocks.any()

    return is_clear
