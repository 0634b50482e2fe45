"""Snapping a move to other objects' corners, or else to the grid."""

import math

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.selection.gizmo import UP
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import LIFT, corner_offsets, pose_rows

_REACH_PX = 9
_MAX_MOVERS = 50
"""In a larger selection, only the last so many objects snap to others."""
_SEARCH_M = 12.0


class MoveSnapper:
    """Knows the corners of the objects that are being moved, and finds those of others for them to meet."""

    def __init__(self, session: Session, *, to_objects: bool) -> None:
        self._objects = session.island.objects
        self._prefabs = session.world.prefabs
        self._moving = session.selected_items.expanded.placements
        self._hidden = session.selected_items.hidden.placements
        items = session.selected_items.items
        names = items.with_members(session.island).objects[-_MAX_MOVERS:] if to_objects else ()
        self._corners = self._footprint_corners([self._objects.by_name[name] for name in names])
        positions = items.positions(session.world)
        self._anchor = np.insert(positions[0], 1, 0) if len(positions) == 1 else np.zeros(3)
        """One thing alone lands on the grid. Several move by whole steps, so that they keep their places on it."""

    def snapped(self, amounts: Array, free_axes: Array, grid_m: float, pointer: Pointer) -> Array:
        """Return the amounts of a move along its free axes, adjusted to meet a near corner, or else the grid."""
        gap = self._gap_to_nearest_corner((amounts @ free_axes)[::2], _REACH_PX * pointer.pixel_m)
        if gap is not None and not free_axes[:, UP].any():
            return np.asarray(amounts + free_axes[:, ::2] @ gap)
        start = free_axes @ self._anchor
        return np.asarray(np.round((start + amounts) / grid_m) * grid_m - start)

    def _gap_to_nearest_corner(self, by: Array, reach_m: float) -> Array | None:
        moved = self._corners + by
        near = map(self._objects.at, self._objects.near(moved, _SEARCH_M))
        fixed = self._footprint_corners(
            [one for one in near if one.name not in self._moving and one.name not in self._hidden]
        )
        if not (len(moved) and len(fixed)):
            return None
        gaps = (fixed[:, None] - moved).reshape(-1, 2)
        nearest = gaps[np.hypot(*gaps.T).argmin()]
        return np.asarray(nearest) if math.hypot(*nearest) <= reach_m else None

    def _footprint_corners(self, placements: list[Placement]) -> Array:
        lower_corners = corner_offsets(placements, self._prefabs)[:, (0, 1, 4, 5)][..., ::2]
        return np.asarray(pose_rows(placements)[:, None, :LIFT] + lower_corners).reshape(-1, 2)
