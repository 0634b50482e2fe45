"""A stroke in progress, over ground that may not be in memory yet."""

from __future__ import annotations

from collections import deque

from pyrelago.editor.session.session import Session
from pyrelago.editor.tools.tool import Pointer
from pyrelago.world.grid import Key
from pyrelago.world.stroke import Stroke


class StrokeDrag:
    """The mouse's places wait in line while the regions under them load."""

    def __init__(self, session: Session, label: str, stroke: Stroke) -> None:
        self._draft = session.document.begin(label)
        self._session, self._stream, self._island = session, session.scenery.stream, session.island
        self._stroke = stroke
        self._places: deque[tuple[float, float]] = deque()
        self._pinned: dict[Key, None] = {}
        self._stream.changed.connect(self._catch_up)

    def update(self, pointer: Pointer) -> None:
        if pointer.point is not None:
            self._places.append((pointer.point[0], pointer.point[2]))
            self._catch_up()

    def end(self) -> None:
        """A click can outrun the load of its region. Waiting that moment here means that no later act can lose it."""
        while self._waiting:
            self._session.workers.deliver(wait=True)
            self._catch_up()
        self._stream.changed.disconnect(self._catch_up)
        self._draft.commit()
        self._stream.regions.pin(self, ())

    def cancel(self) -> None:
        self._draft.cancel()
        self.end()

    @property
    def _waiting(self) -> bool:
        return bool(self._places) and self._draft.open and self._session.scenery.stream is self._stream

    def _catch_up(self) -> None:
        while self._waiting and (keys := self._loaded_under(*self._places[0])) is not None:
            place = self._places.popleft()
            if self._stream.regions.damaged.isdisjoint(keys):
                self._draft.update(self._draft.before.with_island(self._island.with_layer(self._stroke.to(*place))))
            else:
                self._stroke.lift()  # so that the damaged file is left alone

    def _loaded_under(self, x: float, z: float) -> list[Key] | None:
        """The regions that the brush would sweep on its way to a place; None until they are in memory."""
        keys = self._island.grid.regions_in(self._stroke.reach(x, z))
        self._pinned |= dict.fromkeys(keys)
        self._stream.regions.pin(self, self._pinned)
        return keys if all(map(self._stream.regions.holds, keys)) else None
