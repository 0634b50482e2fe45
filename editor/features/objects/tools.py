"""The tool that places props and buildings."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from typing_extensions import override

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.features.objects.editor import ObjectEditor, clamp_to_island
from pyrelago.editor.scene.drawables import PlacementPreview
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.model.document import Draft
from pyrelago.world.model.world import World
from pyrelago.world.objects.item import random_id
from pyrelago.world.objects.placements import Placement

TURN_STEP_DEG = 15
_DRAG_THRESHOLD_PX = 6


class SnapOptions(Record):
    """The option that snaps objects' positions to a grid."""

    snap_m: float = quantity(0.5, "Snap", 0, 10, "m", help="Places are rounded to this; 0 is free", decimals=1)

    def snapped(self, east_m: float, south_m: float) -> dict[str, float]:
        """Return a position rounded to the grid, as a placement's fields."""
        step_m = self.snap_m or 0.01
        return {"east_m": round(east_m / step_m) * step_m, "south_m": round(south_m / step_m) * step_m}


class BuildOptions(SnapOptions):
    """The Build tool's options: snapping, and the next object's turn."""

    turn_deg: float = quantity(0.0, "Turn", 0, 360, "°", help="Of the next one. R and Shift+R turn it", decimals=0)


class ObjectDrag:
    """A drag that moves or turns an object. It waits for the mouse to move, so a click only selects or places."""

    def __init__(self, draft: Draft, pressed: Pointer, world_at: Callable[[float, float], World]) -> None:
        """Start the drag. `world_at` returns the edited world for the island position under the mouse."""
        self._draft = draft
        self._world_at = world_at
        self._pressed_at: tuple[float, float] | None = pressed.pixel
        self.end = draft.commit
        self.cancel = draft.cancel

    def update(self, pointer: Pointer) -> None:
        """Edit the object for the pointer's position, once that has passed the drag threshold."""
        if self._pressed_at and math.dist(pointer.pixel, self._pressed_at) < _DRAG_THRESHOLD_PX:
            return
        self._pressed_at = None
        if position := pointer.island_position:
            self._draft.update(self._world_at(*position))


class BuildTool(Tool):
    """Places the prop or building that is chosen in Assets."""

    label = "Build"
    icon = "mdi6.home-plus-outline"
    key = "B"
    order = 40
    hint = "Click to place the prop chosen in Assets, and drag to turn its front to the mouse. Ctrl-click removes."
    panel = "inspect"
    options: BuildOptions = BuildOptions()
    assets = "props"

    @override
    def press(self, pointer: Pointer) -> ObjectDrag | None:
        objects = self.session.extension(ObjectEditor)
        if pointer.ctrl:
            if self.select_object(pointer):
                objects.remove()
            return None
        if not (preview := self.placement_preview(pointer)):
            return None
        new = preview.placement.replace(id=random_id())
        draft = self.session.document.begin("Place object")
        world_with = partial(objects.with_added, draft.before)
        draft.update(world_with(new))
        objects.select(new.name)

        def turned(east_m: float, south_m: float) -> World:
            turn_deg = _snap_turn(_bearing_deg(new, east_m, south_m))
            self.options = self.options.replace(turn_deg=turn_deg)
            return world_with(new.replace(turn_deg=turn_deg))

        return ObjectDrag(draft, pointer, turned)

    @override
    def placement_preview(self, pointer: Pointer) -> PlacementPreview | None:
        island = self.session.island
        prefabs = self.session.extension(AssetChoice).prefabs
        if (
            pointer.ctrl
            or pointer.point is None
            or not pointer.island_position
            or not island.grid.cell_at(*pointer.point[::2])
        ):
            return None
        prefab = self.session.extension(AssetChoice).prefab.id
        new = Placement(name=island.objects.unused_name(prefab), prefab=prefab, turn_deg=self.options.turn_deg)
        return PlacementPreview(clamp_to_island(island, new, **self.options.snapped(*pointer.island_position)), prefabs)


def _bearing_deg(placement: Placement, east_m: float, south_m: float) -> float:
    """Return the turn at which a placement's front would face a position."""
    return math.degrees(math.atan2(placement.east_m - east_m, south_m - placement.south_m))


def _snap_turn(turn_deg: float) -> float:
    return round(turn_deg / TURN_STEP_DEG) * TURN_STEP_DEG % 360
