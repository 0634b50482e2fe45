"""The tool that places markers, and moves, faces and sizes them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.editor.features.markers.editor import MarkerEditor
from pyrelago.editor.features.markers.kinds import BUILT_IN_KINDS, own_kinds
from pyrelago.editor.features.markers.table import MarkerTable, in_world
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import SelectedMarker
from pyrelago.world.core.arrays import Array
from pyrelago.world.edits.objects.markers import put_marker
from pyrelago.world.objects.markers import Marker

_MAX_OWN_MODES = 3
_FLAG_MIDDLE_PX = 15
_FLAG_REACH_PX = 13
_HANDLE_REACH_PX = 8
_DRAG_THRESHOLD_PX = 6
_TURN_STEP_DEG = 15
_MAX_SIZE_M = Marker.quantities()["size_m"].high
MarkerChange = Callable[[Marker, Pointer, Array], Marker]
"""Returns a marker as it is with the mouse at an east and south on the island."""


class MarkerTool(Tool):
    """Places spawn points, triggers and the team's own kinds of marker."""

    label = "Marker"
    icon = "mdi6.flag-variant-outline"
    key = "Shift+K"
    order = 45
    hint = "Click to place one; drag to face it, or with Shift to size it. Drag its flag, arrow or circle later."
    panel = "inspect"
    handles = "markers"
    selects = SelectedMarker

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        """The built-in kinds, and the newest of the world's own, among which is the current one."""
        own = own_kinds(self.session.world)[-_MAX_OWN_MODES:]
        if self.mode not in (*BUILT_IN_KINDS, *own):
            own = [self.mode, *own[1 - _MAX_OWN_MODES :]]
        return (
            *(ToolMode(id, kind.label, kind.icon, kind.tip) for id, kind in BUILT_IN_KINDS.items()),
            *(ToolMode(id, id, self.icon, f"Your own kind, {id}") for id in own),
        )

    @property
    def mode(self) -> str:
        """The kind of the next marker."""
        return self.session.extension(MarkerEditor).kind

    @mode.setter
    def mode(self, mode: str) -> None:
        self.session.extension(MarkerEditor).kind = mode

    @override
    def press(self, pointer: Pointer) -> MarkerDrag | None:
        scene = self.session.scene()
        position = pointer.island_position if pointer.world_position else None
        if not scene:
            return None
        if marker := self._flag_at(scene, pointer):
            return self._press_flag(marker, pointer)
        if drag := self._press_handle(scene, pointer):
            return drag
        if position is None or pointer.ctrl:
            return None
        east_m, south_m = np.round(position, 1).clip(0, scene.island.grid.extent_m).tolist()
        marker = self.session.extension(MarkerEditor).new_marker(east_m, south_m)
        changes = [_faced, _sized] if marker.size_m or pointer.shift else [_faced]
        drag = MarkerDrag(self.session, "Place marker", marker, pointer, changes)
        self.session.selection.select(SelectedMarker(marker.name))
        return drag

    def _press_flag(self, marker: Marker, pointer: Pointer) -> MarkerDrag | None:
        """Remove a marker with Ctrl, add it to the selection and size it with Shift, or else move it."""
        selection = self.session.selection
        if pointer.shift and not pointer.ctrl:
            selection.add([SelectedMarker(marker.name)])
            return MarkerDrag(self.session, "Size marker", marker, pointer, [_sized])
        selection.select(SelectedMarker(marker.name))
        if pointer.ctrl:
            self.session.selected_items.remove()
            return None
        grabbed_at = pointer.island_position or (marker.east_m, marker.south_m)
        return MarkerDrag(self.session, "Move marker", marker, pointer, [partial(_moved, grabbed_at=grabbed_at)])

    def _press_handle(self, scene: Scene, pointer: Pointer) -> MarkerDrag | None:
        """Begin to drag the tip of a selected marker's arrow, or its circle, if the mouse is on one."""
        table = MarkerTable.of(scene)
        indices = np.flatnonzero(table.selected)
        if not (len(indices) and pointer.island_position):
            return None
        places = table.places[indices]
        outward = np.insert(pointer.island_position - places[:, ::2], 1, 0, 1)
        outward /= np.linalg.norm(outward, axis=1, keepdims=True).clip(1e-9)
        handles = (
            ("Turn marker", _faced, places + table.arrows(scene, indices)),
            ("Size marker", _sized, places + outward * table.radii_m[indices, None]),
        )
        for label, change, points in handles:
            distances_px = _distances_px(_pixels(scene, pointer, lines.on_ground(scene.ground, points)), pointer)
            if distances_px.min() <= _HANDLE_REACH_PX:
                return MarkerDrag(self.session, label, table.markers[indices[distances_px.argmin()]], pointer, [change])
        return None

    def _flag_at(self, scene: Scene, pointer: Pointer) -> Marker | None:
        table = MarkerTable.of(scene)
        feet = _pixels(scene, pointer, table.feet(scene))
        from_flags_px = _distances_px(feet - (0, _FLAG_MIDDLE_PX), pointer) - _FLAG_REACH_PX
        outside_px = np.minimum(from_flags_px, _distances_px(feet, pointer) - _HANDLE_REACH_PX)
        near = sorted(np.flatnonzero(outside_px <= 0), key=outside_px.__getitem__)
        locked = self.session.selected_items.locked
        markers = (table.markers[index] for index in near)
        return next((marker for marker in markers if SelectedMarker(marker.name) not in locked), None)


class MarkerDrag:
    """Puts a marker into the world, and changes it to suit the mouse once that has moved, as one undo step."""

    def __init__(
        self, session: Session, label: str, marker: Marker, pressed: Pointer, changes: Sequence[MarkerChange]
    ) -> None:
        self._marker = marker
        self._changes = changes
        self._pressed_at: tuple[float, float] | None = pressed.pixel
        self._world_with = partial(put_marker, session.world, island=session.island.name)
        world = self._world_with(marker)
        self._draft = session.document.begin(label)
        self._draft.update(world)
        self.end = self._draft.commit
        self.cancel = self._draft.cancel

    def update(self, pointer: Pointer) -> None:
        """Move, face or size the marker. Ctrl snaps to whole metres and to steps of 15°."""
        if self._pressed_at and math.dist(pointer.pixel, self._pressed_at) < _DRAG_THRESHOLD_PX:
            return
        self._pressed_at = None
        if position := pointer.island_position:
            marker = self._marker
            for change in self._changes:
                marker = change(marker, pointer, np.array(position))
            self._draft.update(self._world_with(marker))


def _moved(marker: Marker, pointer: Pointer, position: Array, *, grabbed_at: tuple[float, float]) -> Marker:
    moved = np.round(position - grabbed_at + (marker.east_m, marker.south_m), 0 if pointer.ctrl else 1)
    east_m, south_m = moved.clip(0, pointer.ground.grid.extent_m).tolist()
    return marker.replace(east_m=east_m, south_m=south_m)


def _faced(marker: Marker, pointer: Pointer, position: Array) -> Marker:
    step_deg = _TURN_STEP_DEG if pointer.ctrl else 1
    turn_deg = math.degrees(math.atan2(marker.east_m - position[0], position[1] - marker.south_m))
    return marker.replace(turn_deg=round(turn_deg / step_deg) * step_deg)


def _sized(marker: Marker, pointer: Pointer, position: Array) -> Marker:
    size_m = 2 * math.dist((marker.east_m, marker.south_m), position)
    return marker.replace(size_m=min(round(size_m, 0 if pointer.ctrl else 1), _MAX_SIZE_M))


def _pixels(scene: Scene, pointer: Pointer, points: Array) -> Array:
    return pointer.camera.pixels(in_world(scene, points), pointer.size)


def _distances_px(pixels: Array, pointer: Pointer) -> Array:
    return np.asarray(np.nan_to_num(np.hypot(*(pixels - pointer.pixel).T), nan=np.inf))
