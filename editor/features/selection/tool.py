"""The Select tool."""

from dataclasses import replace
from functools import partial

import numpy as np
from psygnal import Signal
from typing_extensions import override

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.brush_settings import BrushSettings
from pyrelago.editor.app.tools.tool import Drag, Pointer, Tool, ToolMode
from pyrelago.editor.features.selection.drags import MarqueeDrag, TransformDrag
from pyrelago.editor.features.selection.gestures import Gesture, MoveGesture, ScaleGesture, SnapSteps, TurnGesture
from pyrelago.editor.features.selection.gizmo import UP, Gizmo, GizmoMode, Handle, HandleShape
from pyrelago.editor.features.selection.group_levels import levels_of, open_groups, outermost_closed
from pyrelago.editor.features.selection.picking import ViewportPicker, is_area
from pyrelago.editor.features.selection.snapping import MoveSnapper
from pyrelago.editor.features.selection.state import GizmoState
from pyrelago.editor.scene.selected import Selected, SelectedGroup, SelectedModifier
from pyrelago.world.core.arrays import Array

_SHIFT_TURN_STEP_DEG = 15
_MODES = (
    ToolMode(GizmoMode.MOVE, "Move", "mdi6.axis-arrow", "Arrows and squares move, and the ring turns  (W)"),
    ToolMode(GizmoMode.TURN, "Turn", "mdi6.rotate-3d-variant", "The level ring turns, and the others tilt  (E)"),
    ToolMode(GizmoMode.SCALE, "Scale", "mdi6.resize", "The centre scales, and the other handles stretch  (S)"),
)
_UNUSED_STEPS = {GizmoMode.MOVE: set(), GizmoMode.TURN: {"grid_m"}, GizmoMode.SCALE: {"grid_m", "angle_deg"}}


class SelectTool(Tool):
    """Selects things of any kind by a click, a box or a lasso, and transforms them by dragging them or the gizmo."""

    label = "Select"
    icon = "mdi6.cursor-default-outline"
    key = "V"
    order = 41
    hint = "Click, or drag a box; Shift adds. In a drag, Ctrl snaps and a number sets the amount."
    panel = "inspect"
    handles = "selection"
    keeps_selection = True
    picks_locked = False
    switches = ("gizmo.lasso", "gizmo.snap", "gizmo.snap_objects", "gizmo.snap_surfaces", "gizmo.local", "gizmo.pivot")
    options: SnapSteps = SnapSteps()
    opened = Signal(object)
    """Something that is in no closed group has been double-clicked, to be edited with its own tool."""

    def __init__(self, session: Session, settings: BrushSettings) -> None:
        super().__init__(session, settings)
        self._state = session.extension(GizmoState)

    @property
    @override
    def modes(self) -> tuple[ToolMode, ...]:
        return _MODES

    @property
    def mode(self) -> str:
        """The gizmo's mode."""
        return self._state.mode

    @mode.setter
    def mode(self, mode: str) -> None:
        self._state.change(mode=GizmoMode(mode))

    @property
    @override
    def unused_options(self) -> set[str]:
        return _UNUSED_STEPS[self._state.mode]

    @override
    def hover(self, pointer: Pointer | None) -> None:
        self._state.change(highlighted=pointer and self._handle_at(pointer))

    @override
    def press(self, pointer: Pointer) -> Drag | None:
        thing = self.thing_under(pointer)
        handle = self._handle_at(pointer)
        gizmo = self._state.gizmo
        if thing and pointer.double_click and not (pointer.shift or pointer.ctrl):
            self._open(thing)
            return None
        if gizmo and handle and not (thing and pointer.shift):
            self._state.change(highlighted=handle)
            click = partial(self._click, thing, pointer) if thing else None
            return TransformDrag(self.session, pointer, self._gesture(pointer, gizmo, handle), self.options, click)
        if thing is None or (isinstance(thing, SelectedModifier) and not self._is_grip(thing)):
            return MarqueeDrag(self._state, pointer, self._select_inside, partial(self._click, thing, pointer))
        return self._grab(thing, pointer)

    def thing_under(self, pointer: Pointer) -> Selected:
        """Return the thing under the mouse, whatever groups it is in."""
        scene = self.session.scene()
        return ViewportPicker(self.session, scene, pointer).under_pointer(self.object_under(pointer)) if scene else None

    def clicked_level(self, thing: Selected) -> Selected:
        """Return what a click on a thing selects: its outermost group that is not being worked inside, or the thing."""
        island = self.session.island
        return outermost_closed(thing, island, open_groups(self.session.selection.items, island))

    def _is_grip(self, thing: SelectedModifier) -> bool:
        """Return whether a drag on a modifier moves it. One on an area draws a box, since things stand on that."""
        return thing in self.session.selection and not is_area(self.session.island.stack.by_name[thing.name])

    def _grab(self, thing: Selected, pointer: Pointer) -> Drag | None:
        """Select a thing if it is not yet, and begin to move the selection, or with Shift to turn it."""
        selection = self.session.selection
        target = self.clicked_level(thing)
        was_selected = target in selection
        if not was_selected:
            self._click(thing, pointer)
        if not (gizmo := self._state.gizmo):
            return None
        self._state.change(highlighted=None)
        gesture: Gesture = self._gesture(pointer, gizmo, None)
        if pointer.shift:
            gesture = TurnGesture(pointer, gizmo, UP, _SHIFT_TURN_STEP_DEG)
        click = partial(self._click, thing, pointer) if was_selected else None
        return TransformDrag(self.session, pointer, gesture, self.options, click)

    def _gesture(self, pointer: Pointer, gizmo: Gizmo, handle: Handle | None) -> Gesture:
        if handle and handle.shape is HandleShape.RING:
            return TurnGesture(pointer, gizmo, handle.axis)
        if handle and gizmo.mode is GizmoMode.SCALE:
            return ScaleGesture(pointer, gizmo, handle)
        if handle is None:
            gizmo = replace(gizmo, axes=tuple(map(tuple, np.eye(3).tolist())))
        return MoveGesture(
            pointer, gizmo, handle, MoveSnapper(self.session, to_objects=self._state.switches["snap_objects"])
        )

    def _click(self, thing: Selected, pointer: Pointer) -> None:
        """Select a thing alone. Shift adds it, and Ctrl adds it or takes it out."""
        selection = self.session.selection
        target = self.clicked_level(thing)
        if pointer.ctrl and target in selection:
            selection.discard([target])
        elif pointer.ctrl or pointer.shift:
            selection.add([target])
        else:
            selection.select(target)

    def _open(self, thing: Selected) -> None:
        """Go one group further in toward a thing, or if it is reached, edit it."""
        target = self.clicked_level(thing)
        if isinstance(target, SelectedGroup):
            levels = levels_of(thing, self.session.island)
            self.session.selection.select(levels[levels.index(target) + 1])
        else:
            self.session.selection.select(thing)
            self.opened.emit(thing)

    def _select_inside(self, outline: Array, pointer: Pointer) -> None:
        """Select what is in an outline alone. Shift adds it, and Ctrl takes it out."""
        session = self.session
        if not (scene := session.scene()):
            return
        opened = open_groups(session.selection.items, session.island)
        found = [
            outermost_closed(thing, session.island, opened)
            for thing in ViewportPicker(session, scene, pointer).inside(outline)
        ]
        if pointer.ctrl:
            session.selection.discard(found)
        elif pointer.shift:
            session.selection.add(found)
        else:
            session.selection.select_many(found)

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        gizmo = self._state.gizmo
        return gizmo.handle_at(pointer.pixel, pointer.size, pointer.camera, pointer.ground.grid) if gizmo else None
