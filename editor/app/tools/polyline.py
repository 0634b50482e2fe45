"""What the tools for guards, crowds and zones share: clicking out a line of corners, and dragging them."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable

from typing_extensions import override

from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ROUTE_POINTS
from pyrelago.world.model.document import Draft
from pyrelago.world.model.world import World
from pyrelago.world.terrain.surface import height_at

_REACH_PX = 11
_DRAG_LEAST_PX = 5
Polyline = list[tuple[float, float]]
"""A line's corners, as the world's x and z."""


class PolylineTool(Tool):
    """A tool that draws lines corner by corner, and moves and removes their corners."""

    @abstractmethod
    def lines(self) -> list[Polyline]:
        """Return all the lines that this tool edits."""

    @abstractmethod
    def selected_index(self) -> int | None:
        """Return the index of the selected line, or None."""

    @abstractmethod
    def select(self, number: int) -> None:
        """Select the line with this index."""

    @abstractmethod
    def line_setter(self, number: int) -> Callable[[Polyline], World]:
        """Return a function that gives the world with this line replaced, or for an index past the last, added."""

    def close(self, number: int, route: Polyline) -> Polyline:
        """Return the selected line as it is after a click on its first corner."""
        return [*route, route[0]]

    @override
    def press(self, pointer: Pointer) -> CornerDrag | None:
        lines = self.lines()
        place = _position_under(pointer)
        number = None if pointer.shift else self.selected_index()
        if not pointer.shift and (found := self._corner_at(lines, number, pointer)):
            return self._on_corner(lines, *found, pointer)
        if place is None or pointer.ctrl:
            return None
        if number is None:
            return self._drag(f"Add {self.label.lower()}", len(lines), [place], 0, pointer)
        route = lines[number]
        if len(route) == MAX_ROUTE_POINTS:
            raise InputError(f"A route has at most {MAX_ROUTE_POINTS} corners.")
        corner = _corner_count(route)
        return self._drag("Add a corner", number, [*route[:corner], place, *route[corner:]], corner, pointer)

    def _drag(
        self, label: str, number: int, route: Polyline, corner: int, pointer: Pointer, *, closing: bool = False
    ) -> CornerDrag:
        set_line = self.line_setter(number)
        world = set_line(route)
        draft = self.session.document.begin(label)
        draft.update(world)
        self.select(number)
        return CornerDrag(
            draft, set_line, route, corner, pointer, (lambda: self.close(number, route)) if closing else None
        )

    def _on_corner(self, lines: list[Polyline], number: int, corner: int, pointer: Pointer) -> CornerDrag | None:
        route = lines[number]
        if not pointer.ctrl:
            closing = (
                number == self.selected_index()
                and corner == 0
                and 2 < len(route) < MAX_ROUTE_POINTS
                and not _is_closed(route)
            )
            return self._drag("Move a corner", number, route, corner, pointer, closing=closing)
        self.select(number)
        if rest := [place for at, place in enumerate(route[: _corner_count(route)]) if at != corner]:
            if _is_closed(route) and len(rest) > 2:
                rest.append(rest[0])
            self.session.document.edit("Remove a corner", self.line_setter(number)(rest))
        elif editor := self.session.selection_editor:
            editor.remove()
        return None

    def _corner_at(self, lines: list[Polyline], selected: int | None, pointer: Pointer) -> tuple[int, int] | None:
        near = [
            (math.dist(pixel, pointer.pixel), number != selected, number, corner)
            for number, route in enumerate(lines)
            for corner, (x, z) in enumerate(route)
            if (pixel := pointer.camera.pixel((x, height_at(pointer.ground, x, z), z), pointer.size))
        ]
        return min(near)[2:] if near and min(near)[0] <= _REACH_PX else None


class CornerDrag:
    """Drags one corner of a line, as one undo step."""

    def __init__(
        self,
        draft: Draft,
        set_line: Callable[[Polyline], World],
        route: Polyline,
        corner: int,
        pressed: Pointer,
        close: Callable[[], Polyline] | None,
    ) -> None:
        """A click that moves nothing calls `close`."""
        self._draft = draft
        self._set_line = set_line
        self._route = route
        self._close = close
        self._corners = {corner, len(route) - 1} if corner == 0 and _is_closed(route) else {corner}
        self._pressed_at: tuple[float, float] | None = pressed.pixel
        self.cancel = draft.cancel

    def update(self, pointer: Pointer) -> None:
        """Move the corner to the mouse, once that has moved far enough to count as a drag."""
        if self._pressed_at and math.dist(pointer.pixel, self._pressed_at) < _DRAG_LEAST_PX:
            return
        self._pressed_at = None
        if place := _position_under(pointer):
            self._draft.update(
                self._set_line([place if at in self._corners else old for at, old in enumerate(self._route)])
            )

    def end(self) -> None:
        """Commit the edit. A click on the first corner that moved nothing closes the line."""
        if self._close and self._pressed_at and self._draft.is_open:
            self._draft.update(self._set_line(self._close()))
        self._draft.commit()


def _is_closed(route: Polyline) -> bool:
    return len(route) > 1 and route[0] == route[-1]


def _corner_count(route: Polyline) -> int:
    """Count the corners. A closed line repeats its first at the end, which is not counted."""
    return len(route) - 1 if _is_closed(route) else len(route)


def _position_under(pointer: Pointer) -> tuple[float, float] | None:
    place = pointer.world_position
    return place and (round(place[0], 1), round(place[1], 1))
