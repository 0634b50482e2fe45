"""Turning the mouse's way since a press into a `Transform`, for each kind of handle."""

import math
from typing import Protocol

import numpy as np

from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.selection.gizmo import UP, Gizmo, Handle, HandleShape
from pyrelago.editor.features.selection.snapping import MoveSnapper
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MIN_SCALE
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.objects.transform import Transform
from pyrelago.world.objects.poses import without_noise

_SCALE_STEP = 0.1
_DOUBLING_PX = 120
"""How far the scale's centre is dragged to double the size."""
_MAX_REACH_M = 20_000.0


class SnapSteps(Record):
    """The steps that moves and turns snap to."""

    grid_m: float = quantity(1.0, "Grid", 0.1, 100, "m", help="The step of a move while it snaps", decimals=1)
    angle_deg: float = quantity(5.0, "Angle", 1, 90, "°", help="The step of a turn while it snaps", decimals=0)


class Gesture(Protocol):
    """One way of dragging the selection. Each method returns the transform since the press, and words for it."""

    verb: str

    def dragged(self, pointer: Pointer, snap: SnapSteps | None) -> tuple[Transform, str] | None:
        """Return what the mouse asks for, or None where it points at nothing that makes sense."""

    def typed(self, numbers: list[float]) -> tuple[Transform, str]:
        """Return what some typed numbers ask for."""


class MoveGesture:
    """Moves along an axis or in a plane of the gizmo, or with no handle, over the ground under the mouse."""

    verb = "Move"

    def __init__(self, pressed: Pointer, gizmo: Gizmo, handle: Handle | None, snapper: MoveSnapper) -> None:
        self._origin = gizmo.world_origin(pressed.ground.grid)
        self._handle = handle
        self._snapper = snapper
        axes = np.array(gizmo.axes)
        self._axis = axes[handle.axis if handle else UP]
        is_along_axis = handle and handle.shape is HandleShape.AXIS
        self._free_axes = self._axis[None] if is_along_axis else np.delete(axes, handle.axis if handle else UP, axis=0)
        self._start = self._grabbed(pressed)
        self._amounts = np.zeros(len(self._free_axes))

    def dragged(self, pointer: Pointer, snap: SnapSteps | None) -> tuple[Transform, str] | None:
        """Return the move from the point that was grabbed to the one under the mouse."""
        point = self._grabbed(pointer)
        if point is None or self._start is None:
            return None
        self._amounts = self._free_axes @ (point - self._start)
        if snap:
            return self._moving(self._snapper.snapped(self._amounts, self._free_axes, snap.grid_m, pointer))
        return self._moving(self._amounts.round(2))

    def typed(self, numbers: list[float]) -> tuple[Transform, str]:
        """Return a move by a number for each free axis, or by one number in the direction dragged so far."""
        if len(numbers) >= len(self._free_axes) > 1:
            return self._moving(np.array(numbers[:2]))
        direction = self._amounts if self._amounts.any() else np.eye(len(self._amounts))[0]
        return self._moving(numbers[0] * direction / np.linalg.norm(direction))

    def _moving(self, amounts: Array) -> tuple[Transform, str]:
        east_m, up_m, south_m = (amounts @ self._free_axes).tolist()
        ways = ((east_m, "east", "west"), (south_m, "south", "north"), (up_m, "up", "down"))
        words = [
            f"{abs(by_m):,.2f}".rstrip("0").rstrip(".") + f" m {plus if by_m > 0 else minus}"
            for by_m, plus, minus in ways
            if abs(by_m) >= 0.005
        ]
        return Transform.create(east_m=east_m, south_m=south_m, up_m=up_m), ", ".join(words) or "0 m"

    def _grabbed(self, pointer: Pointer) -> Array | None:
        if self._handle is None:
            return pointer.point
        if self._handle.shape is HandleShape.AXIS:
            return _nearest_on_axis(pointer, self._origin, self._axis)
        return _hit_plane(pointer, self._origin, self._axis)


class TurnGesture:
    """Turns about the upright axis, or tilts about a level one, by the angle that the mouse sweeps round the gizmo."""

    def __init__(self, pressed: Pointer, gizmo: Gizmo, axis: int, step_deg: float = 0.0) -> None:
        """With `step_deg`, the turn always goes in such steps."""
        self.verb = "Turn" if axis == UP else "Tilt"
        self._origin = gizmo.world_origin(pressed.ground.grid)
        self._axis = np.array(gizmo.axes[axis])
        self._step_deg = step_deg
        self._start = self._spoke(pressed)
        self._angle_deg = 0.0

    def dragged(self, pointer: Pointer, snap: SnapSteps | None) -> tuple[Transform, str] | None:
        """Return the turn from the spoke that was grabbed to the one under the mouse."""
        spoke = self._spoke(pointer)
        if spoke is None or self._start is None:
            return None
        self._angle_deg = math.degrees(math.atan2(np.cross(spoke, self._start) @ self._axis, spoke @ self._start))
        step_deg = self._step_deg or (snap.angle_deg if snap else 0.1)
        return self._turning(without_noise(round(self._angle_deg / step_deg) * step_deg))

    def typed(self, numbers: list[float]) -> tuple[Transform, str]:
        """Return a turn by the typed angle, in the direction dragged so far."""
        return self._turning(-numbers[0] if self._angle_deg < 0 else numbers[0])

    def _turning(self, angle_deg: float) -> tuple[Transform, str]:
        """The angle is clockwise, as seen from the axis's tip."""
        if self.verb == "Turn":
            direction = "anticlockwise" if angle_deg < 0 else "clockwise"
            return Transform.create(turn_deg=angle_deg), f"{abs(angle_deg):g}° {direction}"
        toward_deg = math.degrees(math.atan2(self._axis[2], self._axis[0]))
        return Transform.create(tilt_deg=angle_deg, tilt_toward_deg=toward_deg), f"{abs(angle_deg):g}°"

    def _spoke(self, pointer: Pointer) -> Array | None:
        point = _hit_plane(pointer, self._origin, self._axis)
        return None if point is None else point - self._origin


class ScaleGesture:
    """Scales everything by the gizmo's centre, or stretches objects along one of its axes or in one of its planes."""

    def __init__(self, pressed: Pointer, gizmo: Gizmo, handle: Handle) -> None:
        self._is_uniform = handle.shape is HandleShape.CENTRE
        self.verb = "Scale" if self._is_uniform else "Stretch"
        self._pressed = pressed
        self._origin = gizmo.world_origin(pressed.ground.grid)
        self._stretched = (np.arange(3) == handle.axis) == (handle.shape is HandleShape.AXIS)
        direction = np.array(gizmo.axes)[self._stretched].sum(0)
        self._direction = direction / np.linalg.norm(direction)

    def dragged(self, pointer: Pointer, snap: SnapSteps | None) -> tuple[Transform, str] | None:
        """Return the scale by how much further from the gizmo the mouse is, or for the centre, further right and up."""
        if self._is_uniform:
            right_px, down_px = np.subtract(pointer.pixel, self._pressed.pixel).tolist()
            factor = 2 ** ((right_px - down_px) / _DOUBLING_PX)
        else:
            start, now = (_nearest_on_axis(one, self._origin, self._direction) for one in (self._pressed, pointer))
            if start is None or now is None:
                return None
            factor = float((now - self._origin) @ self._direction) / (
                float((start - self._origin) @ self._direction) or 1
            )
        step = _SCALE_STEP if snap else MIN_SCALE
        return self.typed([without_noise(max(round(factor / step), 1) * step)])

    def typed(self, numbers: list[float]) -> tuple[Transform, str]:
        """Return the scale by the typed factor."""
        factor = numbers[0]
        if self._is_uniform:
            return Transform.create(scale=factor), f"{factor:g}×"
        return Transform.create(stretch=np.where(self._stretched, factor, 1).tolist()), f"{factor:g}×"


def _hit_plane(pointer: Pointer, origin: Array, normal: Array) -> Array | None:
    start, direction = pointer.ray
    distance_m = float((origin - start) @ normal) / (float(direction @ normal) or 1e-12)
    return start + distance_m * direction if 0 < distance_m < _MAX_REACH_M + math.dist(start, origin) else None


def _nearest_on_axis(pointer: Pointer, origin: Array, axis: Array) -> Array | None:
    """Return the point of an axis that the mouse points at, by way of the plane through it that faces the camera."""
    _, direction = pointer.ray
    point = _hit_plane(pointer, origin, direction - axis * (direction @ axis))
    return None if point is None else origin + axis * ((point - origin) @ axis)
