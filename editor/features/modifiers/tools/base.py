"""`ModifierTool`: what the tools of all kinds of modifier share, and the drag that reshapes one."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from PySide6.QtWidgets import QWidget
from typing_extensions import override

from pyrelago.editor.app.editor import Editor
from pyrelago.editor.app.tools.ground_draft import GroundDraft
from pyrelago.editor.app.tools.tool import Pointer, Tool
from pyrelago.editor.features.modifiers.editor import ModifierEditor
from pyrelago.editor.scene import lines
from pyrelago.editor.scene.selected import Selected, SelectedModifier
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.ids import random_id
from pyrelago.world.edits.modifiers import sketch_modifiers
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.core.area import AreaModifier
from pyrelago.world.modifiers.core.modifier import Modifier, Position
from pyrelago.world.modifiers.core.spline import SplineModifier
from pyrelago.world.terrain.palette import POWDER, default_palette

GRAB_PX = 11
_DRAG_THRESHOLD_PX = 5


class ModifierTool(Tool):
    """Adds modifiers of one kind, and drags their handles."""

    record: ClassVar[type[Modifier]]
    """The kind that it edits."""
    group = "modifiers"
    panel = "inspect"
    selects = SelectedModifier

    def __init_subclass__(cls) -> None:
        if hasattr(cls, "record"):
            cls.handles = cls.record.model_fields["kind"].default

    @property
    def name_stem(self) -> str:
        """What a new one's name starts with."""
        return self.handles

    def new_fields(self) -> dict[str, Any]:
        """Return the values that a new one starts with, besides its name and place. It may raise `InputError`."""
        return {}

    def prepared(self, world: World, modifier: Modifier) -> tuple[World, Modifier]:
        """Return a world that has all that a new modifier needs, and the modifier as it is to be added to that.

        By default, any of the standard materials that it names are added to the palette.
        """
        names = {material.name.casefold(): material.name for material in world.palette}
        modifier = modifier.with_materials(lambda name: names.get(name.casefold(), name))
        wanted = {getattr(modifier, field) for field in modifier.material_fields}
        for material in (POWDER, *default_palette()):
            if material.name in wanted and material.name.casefold() not in names:
                world = world.with_material(material)
        return world, modifier

    @classmethod
    def form_rows(cls, editor: Editor) -> QWidget | None:
        """Return more rows for the kind's form. They edit through the session's `ModifierEditor`."""
        return None

    @override
    def edits(self, selected: Selected) -> bool:
        by_name = self.session.island.stack.by_name
        return isinstance(selected, SelectedModifier) and isinstance(by_name.get(selected.name), self.record)

    @property
    def modifier_editor(self) -> ModifierEditor:
        """The editor of the selected modifier."""
        return self.session.extension(ModifierEditor)

    def pickable(self) -> list[Modifier]:
        """Return the modifiers of its kind that are neither hidden nor locked, from the top down."""
        items = self.session.selected_items
        barred = items.hidden.things | items.locked.things
        modifiers = reversed(self.session.island.stack.modifiers)
        return [one for one in modifiers if isinstance(one, self.record) and SelectedModifier(one.name) not in barred]

    def new_modifier(self, **place: Any) -> tuple[World, Modifier]:
        """Return a new modifier with these values, and the world that it can be added to."""
        name = self.session.island.stack.unused_name(self.name_stem)
        modifier = self.record.create(**{"name": name, "id": random_id(), **self.new_fields(), **place})
        return self.prepared(self.session.world, modifier)


class HandleDrag:
    """A drag of one of a modifier's handles, as one undo step. The ground follows, if that is fast enough."""

    def __init__(
        self,
        tool: ModifierTool,
        label: str,
        modifier: Modifier,
        reshape: Callable[[Position], Modifier],
        pressed: Pointer,
        *,
        world: World | None = None,
        point: int | None = None,
    ) -> None:
        """`reshape` gives the modifier with the handle at a position. `world` has what a new modifier needs."""
        session = tool.session
        self._reshape = reshape
        self._pressed = pressed
        self._moved = False
        self._label = label
        self.status = ""
        self._island_id = session.island.id
        self._draft = GroundDraft(session, label)
        self._world = world or self._draft.before
        self.cancel = self._draft.cancel
        try:
            self._show(modifier)
        except InputError:
            self.cancel()
            raise
        tool.modifier_editor.select(modifier.name, point)

    def update(self, pointer: Pointer) -> None:
        """Move the handle to the pointer, once that has passed the drag threshold."""
        self._moved |= math.dist(pointer.pixel, self._pressed.pixel) >= _DRAG_THRESHOLD_PX
        if self._moved and (position := replace(pointer, ground=self._pressed.ground).island_position):
            self._show(self._reshape(position))

    def end(self) -> None:
        """Keep the edit, and shape the ground now if the drag could not."""
        self._draft.finish()

    def _show(self, modifier: Modifier) -> None:
        self._draft.update(sketch_modifiers(self._world, self._world.island_with_id(self._island_id), [modifier]))
        self.status = f"{self._label}: {_size_text(modifier)}  ·  Esc cancels"


def _size_text(modifier: Modifier) -> str:
    if isinstance(modifier, AreaModifier):
        return f"{modifier.width_m:,.0f} × {modifier.depth_m:,.0f} m, turned {modifier.turn_deg:g}°"
    return f"{modifier.length_m:,.0f} m" if isinstance(modifier, SplineModifier) else modifier.name


def on_island(position: Position | Array, pointer: Pointer) -> Position:
    """Return a position rounded to a tenth of a metre, and kept on the island."""
    east_m, south_m = np.clip(np.round(position, 1), 0, pointer.ground.grid.extent_m).tolist()
    return east_m, south_m


def pressed_position(pointer: Pointer) -> Position | None:
    """Return the rounded position under the mouse, or None if that is off the island."""
    position = pointer.island_position
    return on_island(position, pointer) if position and pointer.world_position else None


def handle_under(positions: Array, pointer: Pointer) -> int | None:
    """Return the index of the nearest of some positions on the ground, if the mouse is on it."""
    if not len(positions):
        return None
    west, north = pointer.ground.grid.origin
    points = lines.on_ground(pointer.ground, lines.above_ground(positions)) + np.array([west, 0, north])
    distances_px = np.nan_to_num(np.hypot(*(pointer.camera.pixels(points, pointer.size) - pointer.pixel).T), nan=np.inf)
    return int(distances_px.argmin()) if distances_px.min() <= GRAB_PX else None
