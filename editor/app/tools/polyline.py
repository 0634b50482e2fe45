"""What the tools for guards, crowds and zones share: clicking out a line of corners, and dragging them."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable

from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ROUTE_POINTS
from pyrelago.world.model.document import Draft
from pyrelago.world.model.world import World
from pyrelago.world.terrain.surface import height_at

_REACH_PX = 11
_DRAG_LEAST_PX = 5
Polyline = list[tuple[float, float]]
"""In the world's x and z."""


class PolylineTool(Tool):
    @abstractmethod
    def lines(self) -> list[Polyline]: ...

    @abstractmethod
    def selected_index(self) -> int | None: ...

    @abstractmethod
    def select(self, number: int) -> None: ...

    @abstractmethod
    def line_setter(self, number: int) -> Callable[[Polyline], World]:
        """What makes the present world with that line changed, or with a number past the last, added."""

    def close(self, number: int, route: Polyline) -> Polyline:
        """What a click on the picked line's first corner makes of it."""
        return [*route, route[0]]

    def press(self, pointer: Pointer) -> CornerDrag | None:
        lines = self.lines()
        place = _place(pointer)
        number = None if pointer.shift else self.selected_index()
        if found := None if pointer.shift else self._corner_at(lines, number, pointer):
            return self._on_corner(lines, *found, pointer)
        if place is None or pointer.ctrl:
            return None
        if number is None:
            return self._drag(f"Add {self.label.lower()}", len(lines), [place], 0, pointer)
        route = lines[number]
        if len(route) == MAX_ROUTE_POINTS:
            raise InputError(f"A route has at most {MAX_ROUTE_POINTS} corners.")
        corner = len(route) - _is_round(route)
        return self._drag("Add a corner", number, [*route[:corner], place, *route[corner:]], corner, pointer)

    def _drag(
        self, label: str, number: int, route: Polyline, corner: int, pointer: Pointer, *, closing: bool = False
    ) -> CornerDrag:
        put = self.line_setter(number)
        world = put(route)
        draft = self.session.document.begin(label)
        draft.update(world)
        self.select(number)
        return CornerDrag(draft, put, route, corner, pointer, (lambda: self.close(number, route)) if closing else None)

    def _on_corner(self, lines: list[Polyline], number: int, corner: int, pointer: Pointer) -> CornerDrag | None:
        route = lines[number]
        if not pointer.ctrl:
            closing = (
                number == self.selected_index()
                and corner == 0
                and 2 < len(route) < MAX_ROUTE_POINTS
                and not _is_round(route)
            )
            return self._drag("Move a corner", number, route, corner, pointer, closing=closing)
        self.select(number)
        if rest := [place for at, place in enumerate(route[: len(route) - _is_round(route)]) if at != corner]:
            rest += rest[:1] * (_is_round(route) and len(rest) > 2)
            self.session.document.edit("Remove a corner", self.line_setter(number)(rest))
        elif editor := self.session.selection_editor:
            editor.remove()
        return None

    def _corner_at(self, lines: list[Polyline], picked: int | None, pointer: Pointer) -> tuple[int, int] | None:
        near = [
            (math.dist(pixel, pointer.pixel), number != picked, number, corner)
            for number, route in enumerate(lines)
            for corner, (x, z) in enumerate(route)
            if (pixel := pointer.camera.pixel((x, height_at(pointer.ground, x, z), z), pointer.size))
        ]
        return min(near)[2:] if near and min(near)[0] <= _REACH_PX else None


class CornerDrag:
    def __init__(
        self,
        draft: Draft,
        put: Callable[[Polyline], World],
        route: Polyline,
        corner: int,
        pressed: Pointer,
        close: Callable[[], Polyline] | None,
    ) -> None:
        """A click that moves nothing calls `close`."""
        self._draft = draft
        self._put = put
        self._route = route
        self._close = close
        self._corners = {corner, len(route) - 1} if corner == 0 and _is_round(route) else {corner}
        self._pressed_at: tuple[float, float] | None = pressed.pixel
        self.cancel = draft.cancel

    def update(self, pointer: Pointer) -> None:
        if self._pressed_at and math.dist(pointer.pixel, self._pressed_at) < _DRAG_LEAST_PX:
            return
        self._pressed_at = None
        if place := _place(pointer):
            self._draft.update(self._put([place if at in self._corners else old for at, old in enumerate(self._route)]))

    def end(self) -> None:
        if self._close and self._pressed_at and self._draft.is_open:
            self._draft.update(self._put(self._close()))
        self._draft.commit()


def _is_round(route: Polyline) -> bool:
    return len(route) > 1 and route[0] == route[-1]


def _place(pointer: Pointer) -> tuple[float, float] | None:
    place = pointer.world_position
    return place and (round(place[0], 1), round(place[1], 1))
