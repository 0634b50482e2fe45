"""The tool that places, moves and removes ignitions."""

from __future__ import annotations

import math

from pyrelago.editor.session.session import Session
from pyrelago.editor.tools.tool import Pointer, Tool
from pyrelago.world.record import Record
from pyrelago.world.scenario import Ignition
from pyrelago.world.surface import height_at

_PIN_MIDDLE_PX, _PIN_REACH_PX = 15, 18


class IgniteTool(Tool):
    label, icon, key = "Ignite", "mdi6.fire", "I"
    hint = (
        "Click to light a fire, or Shift-click to light it at the playhead. Drag a pin to move it. Ctrl-click removes."
    )
    options = Record()

    def press(self, pointer: Pointer) -> IgnitionDrag | None:
        session, index = self.session, self._pin_at(pointer)
        ignitions = session.scenario.ignitions
        if index is not None:
            session.selection.select_ignition(index)
            if not pointer.ctrl:
                return IgnitionDrag(session, "Move ignition", index, ignitions[index], pointer)
            session.selection.remove_ignition()
        elif not pointer.ctrl and (place := _place(pointer)):
            ignition = Ignition.checked(**place, time_s=round(session.playhead.time_s, 1) if pointer.shift else 0)
            return IgnitionDrag(session, "Add ignition", len(ignitions), ignition, pointer)
        return None

    def _pin_at(self, pointer: Pointer) -> int | None:
        near = []
        for index, ignition in enumerate(self.session.scenario.ignitions):
            if tip := _tip(ignition, pointer):
                near.append((math.dist((tip[0], tip[1] - _PIN_MIDDLE_PX), pointer.pixel), index))
        return min(near)[1] if near and min(near)[0] <= _PIN_REACH_PX else None


class IgnitionDrag:
    """The pin keeps its offset from the mouse, and stays on the island."""

    def __init__(self, session: Session, label: str, index: int, ignition: Ignition, pointer: Pointer) -> None:
        self._draft = session.document.begin(label)
        self._scenario, self._index, self._ignition = session.scenario, index, ignition
        self._pressed_at, self._tip = pointer.pixel, _tip(ignition, pointer) or pointer.pixel
        self.end, self.cancel = self._draft.commit, self._draft.cancel
        self._put(ignition)
        session.selection.select_ignition(index)

    def update(self, pointer: Pointer) -> None:
        x, y = (tip + now - then for tip, now, then in zip(self._tip, pointer.pixel, self._pressed_at, strict=True))
        if place := _place(Pointer((x, y), pointer.size, pointer.camera, pointer.ground)):
            self._put(self._ignition.replace(**place))

    def _put(self, ignition: Ignition) -> None:
        others = self._scenario.ignitions
        ignitions = (*others[: self._index], ignition, *others[self._index + 1 :])
        self._draft.update(self._draft.before.with_scenario(self._scenario.replace(ignitions=ignitions)))


def _tip(ignition: Ignition, pointer: Pointer) -> tuple[float, float] | None:
    ground = (ignition.x, height_at(pointer.ground, ignition.x, ignition.z), ignition.z)
    return pointer.camera.pixel(ground, pointer.size)


def _place(pointer: Pointer) -> dict[str, float] | None:
    """The sample under the mouse, which is what would be lit."""
    grid = pointer.ground.grid
    cell = None if pointer.point is None else grid.cell_at(pointer.point[0], pointer.point[2])
    return None if cell is None else dict(zip("xz", grid.position(*cell), strict=True))
