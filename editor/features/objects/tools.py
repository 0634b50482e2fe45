"""The tool that places props, buildings and assemblies."""

from __future__ import annotations

import math
from collections.abc import Callable

from typing_extensions import override

from pyrelago.editor.app.session.asset_choice import AssetChoice
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.features.objects.editor import ObjectEditor, clamp_to_island
from pyrelago.editor.scene.drawables import PlacementPreview
from pyrelago.editor.scene.selected import SelectedGroup
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import random_id
from pyrelago.world.core.record import Record, quantity
from pyrelago.world.edits.objects.reuse.assemblies import add_instance, instance_placements, new_instance_path
from pyrelago.world.model.document import Draft
from pyrelago.world.model.world import World
from pyrelago.world.objects.assemblies.assembly import Assembly
from pyrelago.world.objects.assemblies.frames import AssemblyFrame
from pyrelago.world.objects.placements import Placement

TURN_STEP_DEG = 15
_DRAG_THRESHOLD_PX = 6
_MAX_PREVIEW_MEMBERS = 300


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
    """Places the prop, building or assembly that is chosen in Assets."""

    label = "Build"
    icon = "mdi6.home-plus-outline"
    key = "B"
    order = 40
    hint = "Click to place the prop chosen in Assets, and drag to turn its front to the mouse. Ctrl-click removes."
    panel = "inspect"
    options: BuildOptions = BuildOptions()
    assets = "props"
    places_assemblies = True

    @override
    def press(self, pointer: Pointer) -> ObjectDrag | None:
        objects = self.session.extension(ObjectEditor)
        if pointer.ctrl:
            if self.select_object(pointer):
                objects.remove()
            return None
        if not (frame := self._frame_at(pointer)):
            return None
        assembly = self.session.extension(AssetChoice).assembly
        draft, world_with = self._place_assembly(assembly, frame) if assembly else self._place_object(frame)

        def turned(east_m: float, south_m: float) -> World:
            turn_deg = _snap_turn(_bearing_deg(frame, east_m, south_m))
            self.options = self.options.replace(turn_deg=turn_deg)
            return world_with(turn_deg)

        return ObjectDrag(draft, pointer, turned)

    @override
    def placement_preview(self, pointer: Pointer) -> PlacementPreview | None:
        choice = self.session.extension(AssetChoice)
        if pointer.ctrl or not (frame := self._frame_at(pointer)):
            return None
        if not (assembly := choice.assembly):
            return PlacementPreview((self._new_object(frame),), choice.prefabs)
        shown = assembly.with_members(assembly.members[:_MAX_PREVIEW_MEMBERS])
        try:
            placements = instance_placements(self.session.world, shown, frame, self.session.ground)
        except InputError:  # some of it is off the island, as a click would say
            return None
        return PlacementPreview(tuple(placements), choice.prefabs)

    def _frame_at(self, pointer: Pointer) -> AssemblyFrame | None:
        """Return the position and the turn of what a click would place, or None off the island."""
        if not (pointer.world_position and pointer.island_position):
            return None
        return AssemblyFrame(turn_deg=self.options.turn_deg, **self.options.snapped(*pointer.island_position))

    def _new_object(self, frame: AssemblyFrame) -> Placement:
        island = self.session.island
        prefab = self.session.extension(AssetChoice).prefab.id
        new = Placement(name=island.objects.unused_name(prefab), prefab=prefab, turn_deg=frame.turn_deg)
        return clamp_to_island(island, new, east_m=frame.east_m, south_m=frame.south_m)

    def _place_object(self, frame: AssemblyFrame) -> tuple[Draft, Callable[[float], World]]:
        """Place and select an object. Return the draft, and a function that gives the world for another turn of it."""
        objects = self.session.extension(ObjectEditor)
        new = self._new_object(frame).replace(id=random_id())
        draft = self.session.document.begin(f"Place {self.session.extension(AssetChoice).prefab.name}")
        draft.update(objects.with_added(draft.before, new))
        objects.select(new.name)
        return draft, lambda turn_deg: objects.with_added(draft.before, new.replace(turn_deg=turn_deg))

    def _place_assembly(self, assembly: Assembly, frame: AssemblyFrame) -> tuple[Draft, Callable[[float], World]]:
        """Place and select an instance, and return as `_place_object` does."""
        session = self.session
        before = session.world
        island = session.island
        group = new_instance_path(island, assembly)
        id = random_id()

        def world_with(turn_deg: float) -> World:
            turned = frame.replace(group=group, turn_deg=turn_deg)
            return add_instance(before, island, assembly, turned, id, session.ground)

        placed = world_with(frame.turn_deg)
        draft = session.document.begin("Place assembly")
        draft.update(placed)
        session.selection.select(SelectedGroup(group))
        return draft, world_with


def _bearing_deg(frame: AssemblyFrame, east_m: float, south_m: float) -> float:
    """Return the turn at which the front of what stands in a frame would face a position."""
    return math.degrees(math.atan2(frame.east_m - east_m, south_m - frame.south_m))


def _snap_turn(turn_deg: float) -> float:
    return round(turn_deg / TURN_STEP_DEG) * TURN_STEP_DEG % 360
