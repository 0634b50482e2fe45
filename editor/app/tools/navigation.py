"""Moving the camera with the mouse and keys: orbit, pan, fly, zoom and focus."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.travel import island_on_ray
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.scene.camera import HALF_HEIGHT, Camera
from pyrelago.world.core.arrays import Array
from pyrelago.world.model.island import Island
from pyrelago.world.modifiers.kinds.pad import Pad
from pyrelago.world.objects.poses import corner_offsets, origins, pose_rows
from pyrelago.world.terrain.surface import cast_ray, height_at, heights_at

_DEGREES_PER_PIXEL = 0.22
_ZOOM_PER_NOTCH = 0.84
_FOCUS_CLOSER = 0.45
_LIFTS_PER_S = 0.8
"""The speed of flight, in heights above the ground."""
_CLICK_PX = 3
_MIN_FRAMED_RADIUS_M = 3.0
_ARRIVAL_PITCH_DEG = 38.0
FLY_KEYS = {"D": (1, 0, 0), "A": (-1, 0, 0), "E": (0, 1, 0), "Q": (0, -1, 0), "W": (0, 0, 1), "S": (0, 0, -1)}
"""Each key's direction of flight: right, up and forward."""


def anchor(pointer: Pointer) -> Array:
    """Return the point that a camera move pivots on: the ground under the mouse, or else a point in the air."""
    camera = pointer.camera
    if pointer.point is not None and camera.distance_to(pointer.point) < 8 * camera.distance_m + 2000:
        return pointer.point
    start, direction = pointer.ray
    return np.asarray(start + direction * camera.distance_m)


def zoom(session: Session, pointer: Pointer, notches: float) -> None:
    """Zoom toward the mouse by some notches of the wheel."""
    session.set_camera(pointer.camera.zoomed(anchor(pointer), _ZOOM_PER_NOTCH**notches))


def other_island(session: Session, pointer: Pointer | None) -> Island | None:
    """Return the island under the mouse, unless that is the current one."""
    scene = session.scene()
    if not (pointer and scene) or (pointer.point is not None and scene.island.grid.cell_at(*pointer.point[::2])):
        return None
    return island_on_ray(session.world, scene, *pointer.ray, pointer.point)


def focus(session: Session, pointer: Pointer | None) -> None:
    """Close in on the island under the mouse, or travel to it if it is another. Anywhere else, frame this one.

    While things are being selected, it frames those instead. The top view stays the top view.
    """
    from_above = in_top_view(session)
    if session.view_options.handles == "selection" and session.selected_items.items:
        frame_selection(session)
    elif island := other_island(session, pointer):
        session.travel_to(island, Camera.framing_from_above(island.grid) if from_above else None)
    elif pointer and pointer.point is not None and pointer.ground.grid.cell_at(*pointer.point[::2]):
        distance_m = max(_FOCUS_CLOSER * pointer.camera.distance_to(pointer.point), 20)
        session.set_camera(pointer.camera.focused(pointer.point, distance_m))
    else:
        frame_island(session)


def frame_island(session: Session) -> None:
    """Move the camera so that it shows the whole of the current island."""
    if session.ready:
        ground = session.ground
        session.set_camera(Camera.framing_from_above(ground.grid) if in_top_view(session) else Camera.framing(ground))


def frame_selection(session: Session) -> None:
    """Move the camera, without turning it, so that the selected things fill the picture."""
    pads = (one for one in session.selected_items.modifiers if isinstance(one, Pad))
    on_pads = (placement.name for pad in pads if (placement := pad.placement(session.island.objects)))
    items = session.selected_items.items
    items = replace(items, objects=(*items.objects, *on_pads))
    if not (items and session.ready and session.camera):
        return
    outlines = (modifier.outline for modifier in session.selected_items.modifiers)
    positions = np.vstack([items.positions(session.world), *outlines])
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
    target = np.array([x, height_at(ground, x, z), z])
    camera = Camera.top_view(target, distance_m)
    if not in_top_view(session):
        camera = camera.aimed(session.camera.bearing_deg if session.camera else 0, _ARRIVAL_PITCH_DEG)
    session.go_to(island.id, camera)


def in_top_view(session: Session) -> bool:
    """Return whether the session's camera is the orthographic one."""
    return bool(session.camera and session.camera.orthographic)


class TopView:
    """Switches the camera to the orthographic top view, and back again."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._previous_angles = (0.0, 42.0)

    def toggle(self) -> None:
        """Look straight down, or go back to the earlier bearing and pitch."""
        camera = self._session.camera
        if camera is None or self._session.camera_locked:
            return
        if camera.orthographic:
            self._session.set_camera(camera.aimed(*self._previous_angles))
        else:
            self._previous_angles = camera.bearing_deg, camera.pitch_deg
            self._session.set_camera(Camera.top_view(camera.target, camera.distance_m))


class CameraDrag(ABC):
    """The base class of drags that move the camera."""

    def __init__(self, session: Session, pointer: Pointer) -> None:
        self._session = session
        self._start = self._last = pointer

    @abstractmethod
    def _moved(self, camera: Camera, right_px: float, down_px: float) -> Camera: ...

    def _panned(self, camera: Camera, right_px: float, down_px: float, half_height_m: float) -> Camera:
        right, up, _ = camera.axes
        return camera.moved((down_px * up - right_px * right) * 2 * half_height_m / self._start.size[1])

    def update(self, pointer: Pointer) -> None:
        """Move the camera by as much as the mouse has moved."""
        right_px, down_px = np.subtract(pointer.pixel, self._last.pixel).tolist()
        self._last = pointer
        self._session.set_camera(self._moved(pointer.camera, right_px, down_px))

    def end(self) -> None:
        """Leave the camera turning about the ground that it now looks at."""
        if self._session.ready and (camera := self._session.camera) and not camera.orthographic:
            hit = cast_ray(self._session.ground, np.array(camera.eye), camera.axes[2])
            if hit is not None and 1 < (distance_m := float(np.linalg.norm(hit - camera.eye))) < 50_000:
                self._session.set_camera(camera.focused(hit, distance_m))

    def cancel(self) -> None:
        """Put the camera back where the drag began."""
        self._session.set_camera(self._start.camera)


class OrbitDrag(CameraDrag):
    """Turns the camera round the point that was grabbed, and so leaves the top view."""

    def _moved(self, camera: Camera, right_px: float, down_px: float) -> Camera:
        return camera.orbited(anchor(self._start), right_px * _DEGREES_PER_PIXEL, down_px * _DEGREES_PER_PIXEL)


class PanDrag(CameraDrag):
    """Slides the camera, so that the point that was grabbed follows the mouse."""

    def _moved(self, camera: Camera, right_px: float, down_px: float) -> Camera:
        return self._panned(camera, right_px, down_px, self._start.camera.half_height_m(anchor(self._start)))


class FlyDrag(CameraDrag):
    """Flies the camera: the mouse turns it and keys move it, faster the higher it is.

    In the top view the mouse pans, the level keys go north, west, south and east, and going up zooms out.
    """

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
            if camera.orthographic:
                share = _LIFTS_PER_S * pace * elapsed_s
                camera = camera.moved(np.array([right, 0, -forward]) * share * camera.distance_m)
                self._session.fly(camera.zoomed(camera.target, math.exp(up * share)))
            else:
                lift_m = camera.eye[1] - height_at(self._session.ground, camera.eye[0], camera.eye[2])
                direction = right * camera.axes[0] + np.array([0, up, 0]) + forward * camera.axes[2]
                self._session.fly(camera.moved(direction * pace * (20 + _LIFTS_PER_S * lift_m) * elapsed_s))

    def _moved(self, camera: Camera, right_px: float, down_px: float) -> Camera:
        if camera.orthographic:
            return self._panned(camera, right_px, down_px, camera.half_height_m(camera.target))
        return camera.turned(0.7 * right_px * _DEGREES_PER_PIXEL, 0.7 * down_px * _DEGREES_PER_PIXEL)
