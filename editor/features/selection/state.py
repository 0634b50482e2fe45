"""How the selection is being manipulated: the gizmo's mode, its pivot, and the switches for snapping."""

from dataclasses import replace
from enum import StrEnum

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.selection.gizmo import Gizmo, GizmoMode, Handle
from pyrelago.editor.features.selection.overlays import Marquee
from pyrelago.editor.scene.scene import Scene
from pyrelago.editor.scene.selected import to_item_set
from pyrelago.world.edits.objects.item_set import ItemSet
from pyrelago.world.objects.poses import axis_rotations, pose_rows, rotation_matrices
from pyrelago.world.terrain.surface import heights_at


class Pivot(StrEnum):
    """The point about which several things turn and scale."""

    MIDDLE = "middle"
    ACTIVE = "active"
    EACH = "each"


class GizmoState(Extension):
    """The gizmo's settings and what the mouse is doing to it. None of that is part of the world."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.mode = GizmoMode.MOVE
        self.pivot = Pivot.MIDDLE
        self.switches = {"snap": False, "snap_objects": True, "snap_surfaces": True, "local": False, "lasso": False}
        self.highlighted: Handle | None = None
        self.caption = ""
        self.marquee: Marquee | None = None
        self._placed_for: object = None
        self._placed: Gizmo | None = None

    def change(self, **changes: object) -> None:
        """Set some of the attributes, and have the picture drawn again if that changes any."""
        if any(getattr(self, name) != value for name, value in changes.items()):
            vars(self).update(changes)
            self._session.view_changed.emit()

    def toggle(self, switch: str) -> None:
        """Turn one of the `switches` on or off."""
        self.change(switches=self.switches | {switch: not self.switches[switch]})

    @property
    def gizmo(self) -> Gizmo | None:
        """The gizmo on the selection, or None while nothing is selected or another tool is in use."""
        session = self._session
        items = session.selected_items.items
        if not (items and session.ready and session.view_options.handles == "selection"):
            self._placed_for = None  # or it would keep a closed world in memory
            return None
        inputs = items, session.world, session.ground, self.mode, self.pivot, self.switches
        if inputs != self._placed_for:
            self._placed_for = inputs
            self._placed = self._place(items)
        return self._placed and replace(self._placed, highlighted=self.highlighted, caption=self.caption)

    def pivot_position(self) -> tuple[float, float]:
        """Return the gizmo's east and south: the mean of the selection, or of the active thing."""
        session = self._session
        items = session.selected_items.items
        if self.pivot is Pivot.ACTIVE:
            items = to_item_set(session.selection.items[-1:], session.island, session.scenario) or items
        east_m, south_m = items.positions(session.world).mean(0).tolist()
        return east_m, south_m

    @override
    def amend_scene(self, scene: Scene) -> Scene:
        values = [value for value in (self.gizmo, self.marquee) if value]
        return scene.with_data(*values) if values and not scene.walker else scene

    def _place(self, items: ItemSet) -> Gizmo:
        """Stand the gizmo at the pivot. To stretch, its axes are the active object's own."""
        island = self._session.island
        members = items.with_members(island)
        standing = [
            *map(island.objects.by_name.__getitem__, members.objects[-1:]),
            *filter(None, map(island.marker, members.markers[-1:])),
        ]
        east_m, south_m = self.pivot_position()
        height_m = float(heights_at(self._session.ground, np.array([east_m]), np.array([south_m]))[0])
        axes = np.eye(3)
        if standing and (self.pivot is Pivot.ACTIVE or len(members.objects) + len(members.markers) == 1):
            height_m += standing[0].lift_m
        if members.objects and self.mode is GizmoMode.SCALE:
            axes = rotation_matrices(pose_rows([island.objects.by_name[members.objects[-1]]]))[0].T
        elif standing and self.switches["local"]:
            axes = axis_rotations(0, 2, np.array([standing[0].turn_deg]))[0].T
        return Gizmo(self.mode, (east_m, height_m, south_m), tuple(map(tuple, axes.tolist())), bool(members.objects))
