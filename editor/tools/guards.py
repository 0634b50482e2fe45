"""The tool that lays out guards' routes."""

from __future__ import annotations

import math

from pyrelago.editor.session.session import Session
from pyrelago.editor.tools.tool import Pointer, Tool
from pyrelago.world.errors import InputError
from pyrelago.world.limits import MAX_GUARDS, MAX_ROUTE_POINTS
from pyrelago.world.record import Record
from pyrelago.world.scenario import Guard
from pyrelago.world.surface import height_at

_REACH_PX, _DRAG_LEAST_PX = 11, 5
Route = list[tuple[float, float]]


class GuardTool(Tool):
    label, icon, key = "Guard", "mdi6.shield-account-outline", "U"
    hint = (
        "Click out a route; end on its start for a round. Shift starts another. Drag a corner; Ctrl-click removes it."
    )
    routes = True
    options = Record()

    def press(self, pointer: Pointer) -> CornerDrag | None:
        session, place = self.session, _place(pointer)
        guards, number = session.scenario.guards, None if pointer.shift else session.guards.number
        if found := None if pointer.shift else self._corner_at(pointer):
            return self._on_corner(*found, pointer)
        if place is None or pointer.ctrl:
            return None
        if number is None:
            if len(guards) == MAX_GUARDS:
                raise InputError(f"A scenario has at most {MAX_GUARDS} guards.")
            return CornerDrag(session, "Add guard", len(guards), [place], 0, pointer)
        route = list(guards[number].route)
        if len(route) == MAX_ROUTE_POINTS:
            raise InputError(f"A route has at most {MAX_ROUTE_POINTS} corners.")
        corner = len(route) - _is_round(route)
        route.insert(corner, place)
        return CornerDrag(session, "Extend route", number, route, corner, pointer)

    def _on_corner(self, number: int, corner: int, pointer: Pointer) -> CornerDrag | None:
        session, route = self.session, list(self.session.scenario.guards[number].route)
        closing = number == session.guards.number and corner == 0 and len(route) > 2 and not _is_round(route)
        session.guards.pick(number)
        if not pointer.ctrl:
            return CornerDrag(session, "Change route", number, route, corner, pointer, closing=closing)
        rest = [place for at, place in enumerate(route[: len(route) - _is_round(route)]) if at != corner]
        if rest:
            session.guards.edit("route", rest + rest[:1] * (_is_round(route) and len(rest) > 2))
            session.selection.finish_edit()
        else:
            session.guards.remove()
        return None

    def _corner_at(self, pointer: Pointer) -> tuple[int, int] | None:
        near = [
            (math.dist(pixel, pointer.pixel), number, corner)
            for number, guard in enumerate(self.session.scenario.guards)
            for corner, (x, z) in enumerate(guard.route)
            if (pixel := pointer.camera.pixel((x, height_at(pointer.ground, x, z), z), pointer.size))
        ]
        return min(near)[1:] if near and min(near)[0] <= _REACH_PX else None


class CornerDrag:
    def __init__(
        self,
        session: Session,
        label: str,
        number: int,
        route: Route,
        corner: int,
        pressed: Pointer,
        *,
        closing: bool = False,
    ) -> None:
        """If it is `closing`, a click that moves nothing joins the route's end to its start."""
        self._scenario, self._number, self._route, self._closing = session.scenario, number, route, closing
        self._corners = {corner, len(route) - 1} if corner == 0 and _is_round(route) else {corner}
        self._pressed_at: tuple[float, float] | None = pressed.pixel
        self._draft = session.document.begin(label)
        self.cancel = self._draft.cancel
        self._put(route)
        session.guards.pick(number)

    def update(self, pointer: Pointer) -> None:
        if self._pressed_at and math.dist(pointer.pixel, self._pressed_at) < _DRAG_LEAST_PX:
            return
        self._pressed_at = None
        if place := _place(pointer):
            self._put([place if at in self._corners else old for at, old in enumerate(self._route)])

    def end(self) -> None:
        if self._closing and self._pressed_at and len(self._route) < MAX_ROUTE_POINTS:
            self._put([*self._route, self._route[0]])
        self._draft.commit()

    def _put(self, route: Route) -> None:
        guards, number = self._scenario.guards, self._number
        guard = guards[number].replace(route=route) if number < len(guards) else Guard.checked(route=route)
        scenario = self._scenario.replace(guards=(*guards[:number], guard, *guards[number + 1 :]))
        self._draft.update(
            self._draft.before if scenario == self._scenario else self._draft.before.with_scenario(scenario)
        )


def _is_round(route: Route) -> bool:
    return len(route) > 1 and route[0] == route[-1]


def _place(pointer: Pointer) -> tuple[float, float] | None:
    place = pointer.on_island
    return place and (round(place[0], 1), round(place[1], 1))
