"""The tool that places, moves and removes ignitions and drops of water."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from typing_extensions import override

from pyrelago.editor.app.session.icons import SPOT_ICONS
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer, Tool, ToolMode
from pyrelago.editor.features.ignitions.editor import SpotEditor
from pyrelago.editor.scene.selected import SelectedSpot
from pyrelago.world.core.limits import MAX_TIME_S
from pyrelago.world.model.attachments import attached_to
from pyrelago.world.scenario.scenario import Ignition, Spot, Water
from pyrelago.world.terrain.surface import height_at

_MODE_TIPS = {
    "point": "Lights one place on the ground, or one object, which it then follows",
    "line": "Drag it out. Lights the ground along it, and what stands there",
    "area": "Drag out its radius. Lights the ground in it, and what stands there",
    "dynamite": "Drag out its radius. Lights everything within it, however high",
    "water": "Drag out its radius. It falls at the playhead's time, and nothing under it catches after that",
    "run": "Water along a line, as an aircraft drops it. Drag it out",
}
_PIN_MIDDLE_PX = 15
_PIN_HIT_RADIUS_PX = 18
_MIN_DRAG_PX = 5
_DEFAULT_RADII_M = {"area": 10.0, "dynamite": 8.0, "water": 20.0, "run": 8.0}
_MAX_RADIUS_M = Spot.quantities()["radius_m"].high
_MAX_HEIGHT_M = Ignition.quantities()["height_m"].high

DragChanges = Callable[[Pointer], dict[str, Any] | None]


class IgniteTool(Tool):
    """Places, moves and removes ignitions and drops of water."""

    label = "Ignite"
    icon = "mdi6.fire"
    key = "I"
    order = 10
    panel = "scenario"
    selects = SelectedSpot
    hint = "Click to light, or drag out a line or a radius. Shift lights it at the playhead. Ctrl-click removes a pin."
    mode = "point"

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return tuple(
            ToolMode(kind, "Water line" if kind == "run" else kind.title(), SPOT_ICONS[kind], tip)
            for kind, tip in _MODE_TIPS.items()
        )

    @override
    def press(self, pointer: Pointer) -> SpotDrag | None:
        session = self.session
        if pin := self._pin_at(pointer):
            number = pin[0]
            session.extension(SpotEditor).select(number)
            if not pointer.ctrl:
                return SpotDrag(session, number, None, pointer, self._mover(*pin, pointer))
            session.extension(SpotEditor).remove()
        elif not pointer.ctrl:
            position = self._position_at(pointer, on_objects=self.mode in ("point", "dynamite"))
            if position:
                return self._add(position, pointer)
        return None

    def _add(self, position: dict[str, Any], pointer: Pointer) -> SpotDrag:
        scenario = self.session.scenario
        kind = self.mode
        is_water = kind in ("water", "run")
        time_s = min(round(self.session.playhead.time_s, 1), MAX_TIME_S) if pointer.shift or is_water else 0
        fields = {"x": position["x"], "z": position["z"], "time_s": time_s, "radius_m": _DEFAULT_RADII_M.get(kind, 0)}

        def stretch(current: Pointer) -> dict[str, Any] | None:
            end = self._position_at(current, on_objects=kind == "point")
            if end is None or kind == "point":
                return end
            if kind in ("line", "run"):
                return {"to": (end["x"], end["z"])}
            length_m = math.hypot(end["x"] - position["x"], end["z"] - position["z"])
            return {"radius_m": min(max(round(length_m), 1), _MAX_RADIUS_M)}

        if is_water:
            return SpotDrag(self.session, len(scenario.spots), Water.create(**fields), pointer, stretch)
        ignition = Ignition.create(**{**position, **fields}, dynamite=kind == "dynamite")
        return SpotDrag(self.session, len(scenario.ignitions), ignition, pointer, stretch)

    def _mover(self, number: int, far_end: bool, pressed: Pointer) -> DragChanges:
        """Return the function that drags one of a spot's pins. It keeps the pin's offset from the mouse."""
        spot = self.session.scenario.spots[number]
        tip = _pin_pixels(spot, pressed)[far_end] or pressed.pixel
        on_objects = isinstance(spot, Ignition) and not spot.to and (spot.kind != "area" or spot.on is not None)

        def move(current: Pointer) -> dict[str, Any] | None:
            x = tip[0] + current.pixel[0] - pressed.pixel[0]
            y = tip[1] + current.pixel[1] - pressed.pixel[1]
            at_tip = Pointer((x, y), current.size, current.camera, current.ground)
            position = self._position_at(at_tip, on_objects=on_objects)
            return {"to": (position["x"], position["z"])} if position and far_end else position

        return move

    def _pin_at(self, pointer: Pointer) -> tuple[int, bool] | None:
        """Return the index of the spot whose pin is under the pointer, and whether that is its far end."""
        near = [
            (math.dist((tip[0], tip[1] - _PIN_MIDDLE_PX), pointer.pixel), number, bool(end))
            for number, spot in enumerate(self.session.scenario.spots)
            for end, tip in enumerate(_pin_pixels(spot, pointer))
            if tip
        ]
        return min(near)[1:] if near and min(near)[0] <= _PIN_HIT_RADIUS_PX else None

    def _position_at(self, pointer: Pointer, *, on_objects: bool) -> dict[str, Any] | None:
        """Return the fields that put a spot on the object under the pointer, or else on the ground's sample."""
        grid = pointer.ground.grid
        scene = self.session.scene()
        hit = self.object_under(pointer) if on_objects else None
        if scene and hit and grid.cell_at(*hit.point[::2]):
            x, _, z = hit.point.round(2).tolist()
            pin = Ignition.create(x=x, z=z, height_m=round(min(max(hit.height_m, 0), _MAX_HEIGHT_M), 2))
            attached = attached_to(pin, scene.parts.placement(hit.object), scene.island)
            return attached.model_dump(include={"x", "z", "height_m", "on", "offset"})
        cell = None if pointer.point is None else grid.cell_at(pointer.point[0], pointer.point[2])
        if cell is None:
            return None
        x, z = grid.position(*cell)
        return {"x": x, "z": z, "height_m": 0, "on": None, "offset": None} if on_objects else {"x": x, "z": z}


class SpotDrag:
    """A drag that adds or moves an ignition or a drop of water, as one undo step."""

    def __init__(
        self, session: Session, number: int, new: Ignition | Water | None, pressed: Pointer, changes: DragChanges
    ) -> None:
        """Start moving the spot with this index, or insert `new` there and drag that."""
        spots = session.scenario.spots
        self._scenario = session.scenario
        self._changes = changes
        spot = new or spots[number]
        self._before = spots[:number]
        self._spot = spot
        self._after = spots[number + 1 :] if new is None else spots[number:]
        label = f"{'Add' if new else 'Move'} {'water' if isinstance(spot, Water) else 'ignition'}"
        self._draft = session.document.begin(label)
        self._pressed_at: tuple[float, float] | None = pressed.pixel
        self.end = self._draft.commit
        self.cancel = self._draft.cancel
        self._update_draft(spot)
        session.extension(SpotEditor).select(number)

    def update(self, pointer: Pointer) -> None:
        """Change the spot to follow the pointer, once that has moved a few pixels."""
        if self._pressed_at and math.dist(pointer.pixel, self._pressed_at) < _MIN_DRAG_PX:
            return
        self._pressed_at = None
        if changes := self._changes(pointer):
            self._update_draft(self._spot.replace(**changes))

    def _update_draft(self, spot: Ignition | Water) -> None:
        self._draft.update(
            self._draft.before.with_scenario(self._scenario.with_spots((*self._before, spot, *self._after)))
        )


def _pin_pixels(spot: Ignition | Water, pointer: Pointer) -> list[tuple[float, float] | None]:
    """Return the pixel of each of a spot's ends, or None for one that is behind the camera."""
    return [
        pointer.camera.pixel((x, height_at(pointer.ground, x, z) + lift_m, z), pointer.size)
        for x, lift_m, z in spot.ends
    ]
