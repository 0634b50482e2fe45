"""`AreaTool`: the base class of the tools that put a modifier over a turned rectangle."""

import math
from functools import partial
from typing import ClassVar, cast

import numpy as np
from typing_extensions import override

from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.modifiers.overlays import MIDDLE_HANDLE, TURN_HANDLE, area_handles
from pyrelago.editor.features.modifiers.tools.base import (
    HandleDrag,
    ModifierTool,
    handle_under,
    on_island,
    pressed_position,
)
from pyrelago.world.core.arrays import Array, polygon_contains
from pyrelago.world.modifiers.core.area import AreaModifier
from pyrelago.world.modifiers.core.modifier import Position


class AreaTool(ModifierTool):
    """Places one kind of `AreaModifier` by a click or a drag, and moves, resizes and turns those that there are."""

    hint = "Click, or drag a rectangle. Drag it, a corner, or the dot on its stalk to turn it. Shift starts another."
    keeps_shape: ClassVar[bool] = False
    """Whether a drag keeps the ratio of its width to its depth."""

    @override
    def press(self, pointer: Pointer) -> HandleDrag | None:
        position = pressed_position(pointer)
        if not pointer.shift and (found := self._handle_under(pointer, position)):
            return self._press_handle(*found, pointer)
        if position is None or pointer.ctrl:
            return None
        turn_deg = round(pointer.camera.bearing_deg) % 360
        world, new = self.new_modifier(east_m=position[0], south_m=position[1], turn_deg=turn_deg)
        reshape = partial(self._spanning, cast(AreaModifier, new), np.array(position), pointer)
        return HandleDrag(self, f"Add {new.noun}", new, reshape, pointer, world=world)

    def resized(self, area: AreaModifier, width_m: float, depth_m: float) -> AreaModifier:
        """Return an area at the size that a drag gives it."""
        return area.replace(width_m=width_m, depth_m=depth_m)

    def _handle_under(self, pointer: Pointer, position: Position | None) -> tuple[AreaModifier, int] | None:
        """Return a handle of the selected one, or else any one's middle. All inside the selected one is its middle."""
        selected = self.modifier_editor.selected
        own = cast(AreaModifier, selected) if isinstance(selected, self.record) else None
        if own and (handle := handle_under(area_handles(own), pointer)) is not None:
            return own, handle
        areas = cast(list[AreaModifier], self.pickable())
        if (index := handle_under(np.array([area.positions[0] for area in areas]), pointer)) is not None:
            return areas[index], MIDDLE_HANDLE
        if own and position and not pointer.ctrl and polygon_contains(own.outline, *np.array(position)[:, None])[0]:
            return own, MIDDLE_HANDLE
        return None

    def _press_handle(self, area: AreaModifier, handle: int, pointer: Pointer) -> HandleDrag | None:
        middle = np.array(area.positions[0])
        grabbed = pointer.island_position
        if pointer.ctrl and handle == MIDDLE_HANDLE:
            self.modifier_editor.select(area.name)
            self.modifier_editor.remove()
            return None

        def moved(position: Position) -> AreaModifier:
            east_m, south_m = on_island(middle + position - np.array(grabbed or middle), pointer)
            return area.replace(east_m=east_m, south_m=south_m)

        def turned(position: Position) -> AreaModifier:
            east_m, south_m = position - middle
            return area.replace(turn_deg=round(math.degrees(math.atan2(east_m, -south_m))) % 360)

        if handle == MIDDLE_HANDLE:
            return HandleDrag(self, f"Move {area.noun}", area, moved, pointer)
        if handle == TURN_HANDLE:
            return HandleDrag(self, f"Turn {area.noun}", area, turned, pointer)
        resized = partial(self._spanning, area, area.corners[(handle + 2) % 4], pointer)
        return HandleDrag(self, f"Resize {area.noun}", area, resized, pointer)

    def _spanning(self, area: AreaModifier, corner: Array, pointer: Pointer, opposite: Position) -> AreaModifier:
        """Return an area, turned as it is, that reaches from one corner to the opposite one."""
        turn = math.radians(area.turn_deg)
        axes = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
        span_m = axes @ (opposite - corner)
        size_m = abs(span_m)
        if self.keeps_shape:
            shape = np.array([area.width_m, area.depth_m])
            size_m = shape * (size_m / shape).max()
        limits = area.quantities()["width_m"]
        width_m, depth_m = size_m = size_m.round(1).clip(limits.low, limits.high)
        east_m, south_m = on_island(corner + np.copysign(size_m, span_m) / 2 @ axes, pointer)
        return self.resized(area, width_m, depth_m).replace(east_m=east_m, south_m=south_m)
