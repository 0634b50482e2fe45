"""The Select tool's drags: transforming the selection, and drawing a box or a lasso."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.ground_draft import GroundDraft
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.selection.gestures import Gesture, SnapSteps
from pyrelago.editor.features.selection.overlays import Marquee
from pyrelago.editor.features.selection.state import GizmoState, Pivot
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.objects.instances import whole_instances
from pyrelago.world.edits.objects.placing import change_objects
from pyrelago.world.edits.objects.settling import settle_lines
from pyrelago.world.edits.objects.transform import Transform, drag_items
from pyrelago.world.model.world import World
from pyrelago.world.objects.stacks import REST_GAP_M, lifts_to_rest_m

_DRAG_THRESHOLD_PX = 6
_LASSO_STEP_PX = 5


class TransformDrag:
    """Applies a `Gesture` to the selection, as one undo step. The fire follows, and an amount can be typed meanwhile.

    Nothing changes until the mouse has really moved, so that a click can do something else.
    """

    def __init__(
        self,
        session: Session,
        pressed: Pointer,
        gesture: Gesture,
        steps: SnapSteps,
        on_click: Callable[[], object] | None = None,
    ) -> None:
        self._session = session
        self._state = session.extension(GizmoState)
        self._pressed = pressed
        self._pointer = pressed
        self._gesture = gesture
        self._steps = steps
        self._on_click = on_click
        self._items = session.selected_items.items
        self._about = (
            None if self._state.pivot is Pivot.EACH and gesture.verb != "Move" else self._state.pivot_position()
        )
        self._label = f"{gesture.verb} {session.selected_items.noun}"
        self._draft: GroundDraft | None = None
        self._transform: Transform | None = None
        self._typed = ""
        self._typed_refusal: InputError | None = None
        self._loose_from_stacks = self._taken_off_stacks() if self._state.switches["snap_surfaces"] else []
        self.status = ""

    def update(self, pointer: Pointer) -> None:
        """Transform the selection to suit the mouse, unless an amount has been typed."""
        self._pointer = pointer = replace(pointer, ground=self._pressed.ground)  # which the drag may be reshaping
        if self._typed or not (self._draft or math.dist(pointer.pixel, self._pressed.pixel) >= _DRAG_THRESHOLD_PX):
            return
        snap = self._steps if pointer.ctrl != self._state.switches["snap"] else None
        self._apply(partial(self._gesture.dragged, pointer, snap))

    def type_text(self, text: str) -> None:
        """Add to the typed amount, or take its last character back. A comma parts the amounts of two axes."""
        self._typed_refusal = None
        self._typed = self._typed[:-1] if text == "\b" else self._typed + text
        if self._typed:
            self._apply(self._typed_transform)
        else:
            self.update(self._pointer)

    def end(self) -> None:
        """Keep the transform. Lines are laid on the ground that it has changed only now."""
        draft = self._draft
        self._state.change(caption="")
        if draft is None:
            if self._on_click:
                self._on_click()
        elif self._transform and (lines := self._items.with_members(self._session.island).lines):
            island = self._session.island.name
            draft.finish(lambda world, progress: settle_lines(world, lines, island=island, progress=progress))
        else:
            draft.finish()
        if self._typed_refusal:  # only now, since a scale of 0.5 is typed by way of 0
            self._session.failed.emit(self._typed_refusal)

    def cancel(self) -> None:
        """Put everything back."""
        self._state.change(caption="")
        if self._draft:
            self._draft.cancel()

    def _typed_transform(self) -> tuple[Transform, str] | None:
        try:
            numbers = [float(text) for text in self._typed.split(",") if text.strip("-.")]
        except ValueError:
            raise InputError(f"{self._typed} is not a number.") from None
        return self._gesture.typed(numbers) if numbers else None

    def _apply(self, find_transform: Callable[[], tuple[Transform, str] | None]) -> None:
        """A refusal shows in the status bar. The mouse's last good step stays, and a typed one is undone."""
        self._draft = draft = self._draft or GroundDraft(self._session, self._label)
        try:
            if found := find_transform():
                transform = found[0].model_copy(update={"about": self._about})
                world = self._transformed(draft.before, transform)
                self._transform = transform
                self._state.caption = found[1]
                self.status = f"{self._label}: {found[1]}  ·  Ctrl snaps, a number sets the amount, and Esc cancels"
                draft.update(world)
        except InputError as refusal:
            self.status = str(refusal)
            if self._typed:
                self._transform = None
                self._state.change(caption=f"{self._typed} ?")
                draft.update(draft.before)
                self._typed_refusal = refusal

    def _transformed(self, before: World, transform: Transform) -> World:
        ground = self._session.ground
        world = drag_items(before, self._items, transform, ground)
        if self._loose_from_stacks and not transform.up_m:
            island = world.island_with_id(self._items.island_id)
            loose = [island.objects.by_name[name] for name in self._loose_from_stacks]
            lifts_m = lifts_to_rest_m(
                loose, island.objects, world.prefabs, ground, self._session.selected_items.expanded.placements
            )
            landed = [placement.replace(lift_m=lift_m) for placement, lift_m in zip(loose, lifts_m, strict=True)]
            world = change_objects(world, island, landed, ground=ground, whole=whole_instances(island, self._items))
        return world

    def _taken_off_stacks(self) -> list[str]:
        """Return the selected objects that rest on unselected ones, and so must land somewhere when they are moved."""
        session = self._session
        objects = session.island.objects
        selected = session.selected_items.expanded.placements
        lifted = [
            one for name in sorted(selected) if (one := objects.by_name[name]).lift_m > REST_GAP_M and not one.line
        ]
        if not lifted or self._gesture.verb != "Move":
            return []
        rests_m = lifts_to_rest_m(lifted, objects, session.world.prefabs, session.ground, selected)
        return [one.name for one, rest_m in zip(lifted, rests_m, strict=True) if abs(one.lift_m - rest_m) <= REST_GAP_M]


class MarqueeDrag:
    """Draws a box, or a lasso, and hands over its outline at the end. One that never moves is a click."""

    def __init__(
        self,
        state: GizmoState,
        pressed: Pointer,
        on_outline: Callable[[Array, Pointer], object],
        on_click: Callable[[], object],
    ) -> None:
        self._state = state
        self._on_outline = on_outline
        self._on_click = on_click
        self._pointer = pressed
        self._trail = [pressed.pixel]

    def update(self, pointer: Pointer) -> None:
        """Stretch the box to the mouse, or add to the lasso."""
        self._pointer = pointer
        (left, top), (right, bottom) = self._trail[0], pointer.pixel
        if not (self._state.marquee or math.dist(pointer.pixel, self._trail[0]) >= _DRAG_THRESHOLD_PX):
            return
        if math.dist(pointer.pixel, self._trail[-1]) >= _LASSO_STEP_PX:
            self._trail.append(pointer.pixel)
        box = (left, top), (right, top), (right, bottom), (left, bottom)
        self._state.change(marquee=Marquee(tuple(self._trail) if self._state.switches["lasso"] else box, pointer.size))

    def end(self) -> None:
        """Select what is inside."""
        marquee = self._state.marquee
        self.cancel()
        if marquee:
            self._on_outline(np.array(marquee.pixels), self._pointer)
        else:
            self._on_click()

    def cancel(self) -> None:
        """Take the outline away, and leave the selection as it is."""
        self._state.change(marquee=None)
