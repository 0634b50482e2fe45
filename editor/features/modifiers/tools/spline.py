"""`SplineTool`: the base class of the tools that draw a modifier point by point."""

from typing import cast

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.modifiers.tools.base import (
    GRAB_PX,
    HandleDrag,
    ModifierTool,
    handle_under,
    on_island,
    pressed_position,
)
from pyrelago.editor.scene.selected import SelectedModifier
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_PATH_POINTS
from pyrelago.world.edits.clearings import nearest_on_line
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.modifier import Modifier, Position
from pyrelago.world.modifiers.core.spline import SplineModifier


class SplineTool(ModifierTool):
    """Draws one kind of `SplineModifier` point by point, and reshapes those that there are."""

    hint = "Click out its points; Esc ends it. Drag a point, or its line for a new one. Ctrl-click removes a point."

    @override
    def press(self, pointer: Pointer) -> HandleDrag | None:
        selected = self.modifier_editor.selected
        is_own = isinstance(selected, self.record)
        # While one is selected, only its own points are found, so that it can be joined to another's.
        splines = cast(list[SplineModifier], [selected] if is_own else self.pickable())
        points = [(spline, index) for spline in splines for index in range(len(spline.points))]
        found = handle_under(np.array([spline.points[index] for spline, index in points]), pointer)
        if found is not None and not pointer.shift:
            return self._press_point(*points[found], pointer)
        position = pressed_position(pointer)
        if position is None or pointer.ctrl:
            return None
        if is_own and not pointer.shift:
            return self._insert_point(splines[0], position, pointer)
        for spline in () if pointer.shift else splines:
            if _segment_at(spline, position, pointer) is not None:
                self.modifier_editor.select(spline.name)
                return None
        world, new = self.new_modifier(points=(position,))
        return self._drag("Add", new, 0, pointer, world)

    def _drag(
        self, verb: str, spline: Modifier, index: int, pointer: Pointer, world: World | None = None
    ) -> HandleDrag:
        points = spline.positions

        def reshape(position: Position) -> Modifier:
            return spline.replace(points=(*points[:index], on_island(position, pointer), *points[index + 1 :]))

        return HandleDrag(self, f"{verb} {spline.noun}", spline, reshape, pointer, world=world, point=index)

    def _insert_point(self, spline: SplineModifier, position: Position, pointer: Pointer) -> HandleDrag:
        """Add a point: in the clicked segment, before a selected first point, or else last."""
        points = spline.points
        if len(points) == MAX_PATH_POINTS:
            raise InputError(f"A {spline.noun} has at most {MAX_PATH_POINTS} points. Press Esc, and start another.")
        index = len(points)
        if (segment := _segment_at(spline, position, pointer)) is not None:
            index = segment + 1
        elif self.session.selection.selected == SelectedModifier(spline.name, 0) and len(points) > 1:
            index = 0
        return self._drag("Extend", spline.replace(points=(*points[:index], position, *points[index:])), index, pointer)

    def _press_point(self, spline: SplineModifier, index: int, pointer: Pointer) -> HandleDrag | None:
        if not pointer.ctrl:
            return self._drag("Change", spline, index, pointer)
        editor = self.modifier_editor
        editor.select(spline.name, index)
        if len(spline.points) > 1:
            editor.edit(f"Change {spline.noun}", points=spline.points[:index] + spline.points[index + 1 :])
        else:
            editor.remove()
        return None


def _segment_at(spline: SplineModifier, position: Position, pointer: Pointer) -> int | None:
    """Return the index of the point after which the line passes under the mouse, or None if it does not."""
    line = spline.centre_line
    distance_m, along = nearest_on_line(line, *np.array(position)[:, None])
    reach_m = max(getattr(spline, "width_m", 0) / 2, GRAB_PX / 2 * pointer.pixel_m)
    if distance_m[0] > reach_m or not 0 < along[0] < len(line) - 1:
        return None
    _, points_along = nearest_on_line(line, *np.array(spline.points).T)
    return int(np.searchsorted(points_along[1:] if spline.is_closed else points_along[1:-1], along[0]))
