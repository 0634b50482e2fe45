"""Dragging one point of a line."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.editor.features.lines.editor import LineEditor, with_line_settled
from pyrelago.editor.features.lines.overlays import LineSketch
from pyrelago.editor.features.lines.picking import point_at, position_under
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.objects.lines import put_line
from pyrelago.world.objects.lines import ObjectLine

_DRAG_THRESHOLD_PX = 5
_MAX_LIVE_OBJECTS = 3000
"""Adding a piece costs in proportion to the island's objects. With more than this, only the curve follows a drag."""


class LinePointDrag:
    """Moves a point of a line as one undo step. The plants are cleared only when it is let go."""

    def __init__(
        self,
        session: Session,
        label: str,
        line: ObjectLine,
        index: int,
        pressed: Pointer,
        on_click: Callable[[], object] | None = None,
    ) -> None:
        """`line` may differ from the world's, or be new. If the mouse never moves, `on_click` is called."""
        self._session = session
        self._editor = session.extension(LineEditor)
        self._line = line
        self._index = index
        self._on_click = on_click
        self._pressed_at: tuple[float, float] | None = pressed.pixel
        self._island = session.island
        self._draft = session.document.begin(label)
        try:
            self._preview(line)
        except InputError:
            self.cancel()
            raise
        self._editor.select(line.name, index)

    def update(self, pointer: Pointer) -> None:
        """Move the point to the mouse. It snaps to other lines' points, and with Ctrl to whole metres."""
        if self._pressed_at and math.dist(pointer.pixel, self._pressed_at) < _DRAG_THRESHOLD_PX:
            return
        self._pressed_at = None
        position = position_under(pointer)
        if not (position and self._draft.is_open):
            return
        others = [line for line in self._editor.pickable_lines() if line.name != self._line.name]
        if pointer.ctrl:
            east_m, south_m = np.round(position).clip(0, self._island.grid.extent_m).tolist()
            position = east_m, south_m
        elif found := point_at(others, pointer):
            position = found.line.points[found.point]
        self._preview(self._line.with_point_moved(self._index, position))

    def end(self) -> None:
        """Lay the line on the true ground, which the drag may not have had in memory, and clear the plants."""
        if self._line != self._island.line(self._line.name):
            change = partial(with_line_settled, line=self._line, island=self._island.name)
            self._editor.show_sketch(None)
            self._session.slow_edits.finish(self._draft, change)
            return
        was_click = self._pressed_at is not None and self._draft.is_open
        self.cancel()
        if was_click and self._on_click:
            self._on_click()

    def cancel(self) -> None:
        """Discard the edit and its sketch."""
        self._draft.cancel()
        self._editor.show_sketch(None)

    def _preview(self, line: ObjectLine) -> None:
        if line == self._island.line(line.name):
            self._draft.update(self._draft.before)
            self._editor.show_sketch(None)
        elif self._session.island.objects.count <= _MAX_LIVE_OBJECTS:
            ground = self._session.ground
            self._draft.update(put_line(self._draft.before, line, island=self._island.name, ground=ground))
        else:
            self._editor.show_sketch(LineSketch(line))
        self._line = line
