"""The tool that places, moves and removes ignitions and drops of water."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from pyrelago.editor.app.session.icons import SPOT_ICONS
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.editor.features.ignitions.editor import SpotEditor
from pyrelago.editor.scene.selected import SelectedSpot
from pyrelago.world.core.limits import MAX_TIME_S
from pyrelago.world.scenario.scenario import Ignition, Spot, Water
from pyrelago.world.terrain.surface import height_at

_TIPS = {
    "point": "Lights one place on the ground, or one object",
    "line": "Drag it out. Lights the ground along it, and what stands there",
    "area": "Drag out its radius. Lights the ground in it, and what stands there",
    "dynamite": "Drag out its radius. Lights everything within it, however high",
    "water": "Drag out its radius. It falls at the playhead's time, and nothing under it catches after that",
    "run": "Water along a line, as an aircraft drops it. Drag it out",
}
_PIN_MIDDLE_PX = 15
_PIN_REACH_PX = 18
_DRAG_LEAST_PX = 5
_FIRST_RADII_M = {"area": 10.0, "dynamite": 8.0, "water": 20.0, "run": 8.0}
_WIDEST_M = Spot.quantities()["radius_m"].high

Changes = Callable[[Pointer], dict[str, Any] | None]


class IgniteTool(Tool):
    label = "Ignite"
    icon = "mdi6.fire"
    key = "I"
    order = 10
    panel = "scenario"
    selects = SelectedSpot
    hint = "Click to light, or drag out a line or a radius. Shift lights it at the playhead. Ctrl-click removes a pin."
    mode = "point"

    @property
    def modes(self) -> tuple[ToolMode, ...]:
        return tuple(
            ToolMode(kind, "Water line" if kind == "run" else kind.title(), SPOT_ICONS[kind], tip)
            for kind, tip in _TIPS.items()
        )

    def press(self, pointer: Pointer) -> SpotDrag | None:
        session = self.session
        if pin := self._pin_at(pointer):
            number = pin[0]
            session.extension(SpotEditor).select(number)
            if not pointer.ctrl:
                return SpotDrag(session, number, None, pointer, self._mover(*pin, pointer))
            session.extension(SpotEditor).remove()
        elif not pointer.ctrl and (place := self._place(pointer, on_objects=self.mode in ("point", "dynamite"))):
            return self._add(place, pointer)
        return None

    def _add(self, place: dict[str, float], pointer: Pointer) -> SpotDrag:
        scenario = self.session.scenario
        kind = self.mode
        wet = kind in ("water", "run")
        time_s = min(round(self.session.playhead.time_s, 1), MAX_TIME_S) if pointer.shift or wet else 0
        fields = {"x": place["x"], "z": place["z"], "time_s": time_s, "radius_m": _FIRST_RADII_M.get(kind, 0)}

        def stretch(now: Pointer) -> dict[str, Any] | None:
            end = self._place(now, on_objects=kind == "point")
            if end is None or kind == "point":
                return end
            length_m = math.hypot(end["x"] - place["x"], end["z"] - place["z"])
            return (
                {"to": (end["x"], end["z"])}
                if kind in ("line", "run")
                else {"radius_m": min(max(round(length_m), 1), _WIDEST_M)}
            )

        if wet:
            return SpotDrag(self.session, len(scenario.spots), Water.create(**fields), pointer, stretch)
        ignition = Ignition.create(**{**place, **fields}, dynamite=kind == "dynamite")
        return SpotDrag(self.session, len(scenario.ignitions), ignition, pointer, stretch)

    def _mover(self, number: int, far_end: bool, pressed: Pointer) -> Changes:
        """The pin keeps its offset from the mouse, and stays on the island."""
        spot = self.session.scenario.spots[number]
        tip = _tips(spot, pressed)[far_end] or pressed.pixel
        climbs = isinstance(spot, Ignition) and spot.kind in ("point", "dynamite")

        def move(now: Pointer) -> dict[str, Any] | None:
            x, y = (start + at - then for start, at, then in zip(tip, now.pixel, pressed.pixel, strict=True))
            place = self._place(Pointer((x, y), now.size, now.camera, now.ground), on_objects=climbs)
            return {"to": (place["x"], place["z"])} if place and far_end else place

        return move

    def _pin_at(self, pointer: Pointer) -> tuple[int, bool] | None:
        near = [
            (math.dist((tip[0], tip[1] - _PIN_MIDDLE_PX), pointer.pixel), number, bool(end))
            for number, spot in enumerate(self.session.scenario.spots)
            for end, tip in enumerate(_tips(spot, pointer))
            if tip
        ]
        return min(near)[1:] if near and min(near)[0] <= _PIN_REACH_PX else None

    def _place(self, pointer: Pointer, *, on_objects: bool) -> dict[str, float] | None:
        """The point of an object that is under the mouse, or else the sample, which is what would be lit."""
        grid = pointer.ground.grid
        hit = self.object_under(pointer) if on_objects else None
        if hit and grid.cell_at(*hit.point[::2]):
            return {
                "x": round(hit.point[0], 2),
                "z": round(hit.point[2], 2),
                "height_m": round(max(hit.height_m, 0), 2),
            }
        cell = None if pointer.point is None else grid.cell_at(pointer.point[0], pointer.point[2])
        return cell and dict(zip("xz", grid.position(*cell), strict=True)) | ({"height_m": 0} if on_objects else {})


class SpotDrag:
    def __init__(
        self, session: Session, number: int, new: Ignition | Water | None, pressed: Pointer, changes: Changes
    ) -> None:
        """It moves the spot of that number, unless there is a `new` one to put there."""
        spots = session.scenario.spots
        self._scenario = session.scenario
        self._changes = changes
        spot = new or spots[number]
        self._before = spots[:number]
        self._spot = spot
        self._after = spots[number + (new is None) :]
        label = f"{'Add' if new else 'Move'} {'water' if isinstance(spot, Water) else 'ignition'}"
        self._draft = session.document.begin(label)
        self._pressed_at: tuple[float, float] | None = pressed.pixel
        self.end = self._draft.commit
        self.cancel = self._draft.cancel
        self._put(spot)
        session.extension(SpotEditor).select(number)

    def update(self, pointer: Pointer) -> None:
        if self._pressed_at and math.dist(pointer.pixel, self._pressed_at) < _DRAG_LEAST_PX:
            return
        self._pressed_at = None
        if changes := self._changes(pointer):
            self._put(self._spot.replace(**changes))

    def _put(self, spot: Ignition | Water) -> None:
        self._draft.update(
            self._draft.before.with_scenario(self._scenario.with_spots((*self._before, spot, *self._after)))
        )


def _tips(spot: Ignition | Water, pointer: Pointer) -> list[tuple[float, float] | None]:
    return [
        pointer.camera.pixel((x, height_at(pointer.ground, x, z) + lift_m, z), pointer.size)
        for x, lift_m, z in spot.ends
    ]
