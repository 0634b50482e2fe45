"""Moving the camera with the mouse and keys: orbit, pan, fly, zoom and focus."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.travel import island_on_ray
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.scene.camera import HALF_HEIGHT, Camera
from pyrelago.world.core.arrays import Array
from pyrelago.world.model.island import Island
from pyrelago.world.objects.poses import corner_offsets, origins, pose_rows
from pyrelago.world.terrain.surface import cast_ray, height_at, heights_at

_DEGREES_PER_PIXEL = 0.22
_ZOOM_PER_NOTCH = 0.84
_FOCUS_CLOSER = 0.45
_CLICK_PX = 3
_MIN_FRAMED_RADIUS_M = 3.0
_ARRIVAL_PITCH_DEG = 38.0
FLY_KEYS = {"D": (1, 0, 0), "A": (-1, 0, 0), "E": (0, 1, 0), "Q": (0, -1, 0), "W": (0, 0, 1), "S": (0, 0, -1)}
"""Each key's direction of flight: right, up and forward."""


def anchor(pointer: Pointer) -> Array:
    """Return the point that a camera move pivots on: the ground under the mouse, or else a point in the air."""
    camera = pointer.camera
    if pointer.point is not None and np.linalg.norm(pointer.point - camera.eye) < 8 * camera.distance_m + 2000:
        return pointer.point
    return np.asarray(camera.eye + camera.ray(pointer.pixel, pointer.size) * camera.distance_m)


def zoom(session: Session, pointer: Pointer, notches: float) -> None:
    """Zoom toward the mouse by some notches of the wheel."""
    session.set_camera(pointer.camera.zoomed(anchor(pointer), _ZOOM_PER_NOTCH**notches))


def other_island(session: Session, pointer: Pointer | None) -> Island | None:
    """Return the island under the mouse, unless that is the current one."""
    scene = session.scene()
    if not (pointer and scene) or (pointer.point is not None and scene.island.grid.cell_at(*pointer.point[::2])):
        return None
    return island_on_ray(session.world, scene, pointer.camera.ray(pointer.pixel, pointer.size), pointer.point)


def focus(session: Session, pointer: Pointer | None) -> None:
    """Close in on the island under the mouse, or travel to it if it is another. Anywhere else, frame this one.

    While things are being selected, it frames those instead.
    """
    if island := other_island(session, pointer):
        session.travel_to(island)
    elif pointer and session.view_options.handles == "selection" and session.selected_items.items:
        frame_selection(session)
    elif pointer and pointer.point is not None and pointer.ground.grid.cell_at(*pointer.point[::2]):
        distance_m = max(_FOCUS_CLOSER * float(np.linalg.norm(pointer.point - pointer.camera.eye)), 20)
        session.set_camera(pointer.camera.focused(pointer.point, distance_m))
    elif session.ready:
        session.set_camera(Camera.framing(session.ground))


def frame_selection(session: Session) -> None:
    """Move the camera, without turning it, so that the selected things fill the picture."""
    items = session.selected_items.items
    if not (items and session.ready and session.camera):
        return
    positions = items.positions(session.world)
    points = np.insert(positions, 1, heights_at(session.ground, *positions.T), axis=1)
    if placements := [session.island.objects.by_name[name] for name in items.placement_names(session.island)]:
        corners = origins(pose_rows(placements), session.ground)[:, None] + corner_offsets(
            placements, session.world.prefabs
        )
        points = np.vstack([points, corners.reshape(-1, 3)])
    centre = (points.min(0) + points.max(0)) / 2
    radius_m = max(float(np.linalg.norm(points - centre, axis=1).max()), _MIN_FRAMED_RADIUS_M)
    west, north = session.island.grid.origin
    session.set_camera(session.camera.focused(np.add(centre, (west, 0, north)), 1.2 * radius_m / HALF_HEIGHT))


def fly_to(session: Session, x: float, z: float, distance_m: float) -> None:
    """Look at a position from a distance, travelling to whichever island is nearest to it."""
    island = min(session.world.islands, key=lambda one: one.grid.distance_m(x, z))
    ground = session.ground if session.ready and island.id == session.island.id else island
    camera = Camera((0, 0, 0), session.camera.bearing_deg if session.camera else 0, _ARRIVAL_PITCH_DEG, distance_m)
    session.go_to(island.id, camera.focused(np.array([x, height_at(ground, x, z), z])))


class TopView:
    """Switches the camera to look straight down, with north at the top, and back again."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._previous_angles = (0.0, 42.0)

    def is_on(self) -> bool:
        """Return whether the camera looks straight down."""
        return bool(self._session.camera and self._session.camera.looks_down)

    def toggle(self) -> None:
        """Look straight down, or go back to the earlier bearing and pitch."""
        if camera := self._session.camera:
            if camera.looks_down:
                self._session.set_camera(camera.aimed(*self._previous_angles))
            else:
                self._previous_angles = camera.bearing_deg, camera.pitch_deg
                self._session.set_camera(camera.aimed(0))


class CameraDrag(ABC):
    """The base class of drags that move the camera."""

    def __init__(self, session: Session, pointer: Pointer) -> None:
        self._session = session
        self._start = self._last = pointer

    @abstractmethod
    def _moved(self, camera: Camera, right_px: float, down_px: float) -> Camera: ...

    def update(self, pointer: Pointer) -> None:
        """Move the camera by as much as the mouse has moved."""
        right_px, down_px = np.subtract(pointer.pixel, self._last.pixel).tolist()
        self._last = pointer
        self._session.set_camera(self._moved(pointer.camera, right_px, down_px))

    def end(self) -> None:
        """Leave the camera turning about the ground that it now looks at."""
        if self._session.ready and (camera := self._session.camera):
            hit = cast_ray(self._session.ground, np.array(camera.eye), camera.axes[2])
            if hit is not None and 1 < (distance_m := float(np.linalg.norm(hit - camera.eye))) < 50_000:
                self._session.set_camera(camera.focused(hit, distance_m))

    def cancel(self) -> None:
        """Put the camera back where the drag began."""
        self._session.set_camera(self._start.camera)


class OrbitDrag(CameraDrag):
    """Turns the camera round the point that was grabbed."""

    def _moved(self, camera: Camera, right_px: float, down_px: float) -> Camera:
        return camera.orbited(anchor(self._start), right_px * _DEGREES_PER_PIXEL, down_px * _DEGREES_PER_PIXEL)


class PanDrag(CameraDrag):
    """Slides the camera, so that the point that was grabbed follows the mouse."""

    def _moved(self, camera: Camera, right_px: float, down_px: float) -> Camera:
        right, up, forward = camera.axes
        depth_m = (anchor(self._start) - self._start.camera.eye) @ forward
        return camera.moved((down_px * up - right_px * right) * depth_m * 2 * HALF_HEIGHT / self._start.size[1])


class FlyDrag(CameraDrag):
    """Flies the camera: the mouse turns it and keys move it, faster the higher it is."""

    def __init__(self, session: Session, pointer: Pointer) -> None:
        super().__init__(session, pointer)
        self.keys: set[str] = set()
        self.has_moved = False
        """Whether this has been a flight, and not only a click."""

    @override
    def update(self, pointer: Pointer) -> None:
        self.has_moved |= math.dist(pointer.pixel, self._start.pixel) > _CLICK_PX
        if self.has_moved:
            super().update(pointer)

    def tick(self, elapsed_s: float, pace: float) -> None:
        """Move the camera for one frame, in the direction of the keys that are held."""
        if self._session.ready and (camera := self._session.camera) and self.keys:
            self.has_moved = True
            right, up, forward = np.sum([FLY_KEYS[key] for key in self.keys], axis=0)
            lift_m = camera.eye[1] - height_at(self._session.ground, camera.eye[0], camera.eye[2])
            direction = right * camera.axes[0] + np.array([0, up, 0]) + forward * camera.axes[2]
            self._session.fly(camera.moved(direction * pace * (20 + 0.8 * lift_m) * elapsed_s))

    def _moved(self, camera: Camera, right_px: float, down_px: float) -> Camera:
        return camera.turned(0.7 * right_px * _DEGREES_PER_PIXEL, 0.7 * down_px * _DEGREES_PER_PIXEL)
