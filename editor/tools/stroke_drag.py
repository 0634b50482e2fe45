"""A stroke in progress, over ground that may not be in memory yet."""

from __future__ import annotations

from collections import deque

from pyrelago.editor.session.session import Session
from pyrelago.editor.tools.tool import Pointer
from pyrelago.world.grid import Key
from pyrelago.world.stroke import Stroke


class StrokeDrag:
    """The mouse's places wait in line while the regions under them load, even after the button is released.

    Its pins in the stream are what keep it alive until then.
    """

    def __init__(self, session: Session, label: str, stroke: Stroke) -> None:
        self._draft = session.document.begin(label)
        self._scenery, self._stream, self._island = session.scenery, session.scenery.stream, session.island
        self._stroke = stroke
        self._places: deque[tuple[float, float]] = deque()
        self._pinned: dict[Key, None] = {}
        self._released = self._painting = False
        self._scenery.changed.connect(self._catch_up)

    def update(self, pointer: Pointer) -> None:
        if pointer.point is not None:
            self._places.append((pointer.point[0], pointer.point[2]))
            self._catch_up()

    def end(self) -> None:
        self._released = True
        self._catch_up()

    def cancel(self) -> None:
        self._draft.cancel()
        self.end()

    def _catch_up(self) -> None:
        if self._painting:
            return
        self._painting = True
        try:
            while self._live and self._places and self._paint(*self._places[0]):
                self._places.popleft()
        finally:
            self._painting = False
        if self._released and not (self._live and self._places):
            self._scenery.changed.disconnect(self._catch_up)
            self._draft.commit()
            if self._scenery.stream is self._stream:
                self._stream.pin(self, ())

    @property
    def _live(self) -> bool:
        return self._draft.open and self._scenery.stream is self._stream

    def _paint(self, x: float, z: float) -> bool:
        """Returns whether the place is dealt with. The brush lifts over a damaged region, to leave its file alone."""
        keys = self._island.grid.regions_in(self._stroke.reach(x, z))
        self._pinned |= dict.fromkeys(keys)
        self._stream.pin(self, self._pinned)
        if not all(map(self._stream.holds, keys)):
            return False
        if self._stream.damaged.isdisjoint(keys):
            self._draft.update(self._draft.before.with_island(self._island.with_layer(self._stroke.to(x, z))))
        else:
            self._stroke.lift()
        return True
