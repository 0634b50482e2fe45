"""A stroke in progress, over ground that may not be in memory yet."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.world.core.grid import TileKey
from pyrelago.world.edits.brushes.stroke import Stroke
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.model.world import World


class StrokeDrag:
    """Paints a brush stroke as one undo step. The mouse's positions are queued while their regions load."""

    def __init__(self, session: Session, label: str, stroke: Stroke, world: World | None = None) -> None:
        """`world` is what the stroke is laid on, if it needs more than the document has."""
        self._draft = session.document.begin(label)
        self._session = session
        self._stream = session.scenery.stream
        self._island = session.island
        self._stroke = stroke
        self._world = world or self._draft.before
        self._ground = session.ground
        """The ground before the stroke. Otherwise rising ground would draw the brush toward the eye."""
        self._places: deque[tuple[float, float, float]] = deque()
        self._shown = self._island
        self._pinned: dict[TileKey, None] = {}
        self._stream.changed.connect(self._catch_up)

    def update(self, pointer: Pointer) -> None:
        """Extend the stroke to the mouse."""
        if pointer.ground.height.layer is not self._ground.height.layer:
            pointer = replace(pointer, ground=self._ground)
        if pointer.point is not None:
            self._places.append((pointer.point[0], pointer.point[2], pointer.pressure))
            self._catch_up()

    def end(self) -> None:
        """Commit the stroke once all its regions have loaded, and lay lines again on any ground that it changed."""
        while self._waiting:
            self._session.workers.deliver(wait=True)
            self._catch_up()
        self._stream.changed.disconnect(self._catch_up)
        if self._draft.is_open:
            self._stroke.lift()
            self._show()
        self._session.slow_edits.finish(
            self._draft, lambda world, progress: with_lines_on_ground(world, self._island, progress)
        )
        self._stream.regions.pin(self, ())

    def cancel(self) -> None:
        """Take the whole stroke back."""
        self._draft.cancel()
        self.end()

    @property
    def _waiting(self) -> bool:
        return bool(self._places) and self._draft.is_open and self._session.scenery.stream is self._stream

    def _catch_up(self) -> None:
        count = len(self._places)
        while self._waiting and (keys := self._loaded_under(*self._places[0][:2])) is not None:
            place = self._places.popleft()
            if self._stream.regions.damaged.isdisjoint(keys):
                self._stroke.move_to(*place)
            else:
                self._stroke.lift()  # so that the damaged file is left alone
        if len(self._places) < count:
            self._show()

    def _show(self) -> None:
        island = self._stroke.apply_to(self._island)
        if island is not self._shown:
            self._shown = island
            self._draft.update(self._draft.before if island is self._island else self._world.with_island(island))

    def _loaded_under(self, x: float, z: float) -> list[TileKey] | None:
        """The regions that the brush would sweep on its way to a place; None until they are in memory."""
        keys = self._island.grid.regions_in(self._stroke.rect_needed(x, z))
        self._pinned |= dict.fromkeys(keys)
        self._stream.regions.pin(self, self._pinned)
        return keys if all(map(self._stream.regions.is_loaded, keys)) else None
