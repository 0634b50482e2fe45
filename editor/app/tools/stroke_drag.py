"""A stroke in progress, over ground that may not be in memory yet."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

from pyrelago.editor.app.session.paint_targets import PaintTargets
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.streaming.cache import CacheStats, StreamingCache
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.region import Region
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
        self._pinned: dict[TileKey, None] = {}
        self._wanted: dict[Region, None] = {}
        self._cache: StreamingCache[Region, Array] = StreamingCache(
            session.workers, Region.read, CacheStats(), Region.peek
        )
        """Holds what the stroke reads besides the result, which is all that the streaming loads."""
        self._raster_groups = list(self._island.stack.region_groups.values())
        self._has_reported = False
        self._cache.changed.connect(self._catch_up)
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
            hidden_by = self._stroke.hidden_by(self._island, self._session.island)
            self._session.extension(PaintTargets).note_hidden(hidden_by)
        self._session.slow_edits.finish(
            self._draft, lambda world, progress: with_lines_on_ground(world, self._island, progress)
        )
        self._stream.regions.pin(self, ())
        self._cache.close()

    def cancel(self) -> None:
        """Take the whole stroke back."""
        self._draft.cancel()
        self.end()

    @property
    def _waiting(self) -> bool:
        return bool(self._places) and self._draft.is_open and self._session.scenery.stream is self._stream

    def _catch_up(self) -> None:
        count = len(self._places)
        while self._waiting and (needs := self._loaded_under(*self._places[0][:2])) is not None:
            place = self._places.popleft()
            if self._is_intact(*needs):
                self._stroke.move_to(*place)
            else:
                self._stroke.lift()  # so that the damaged file is left alone
        if len(self._places) < count:
            self._show()

    def _show(self) -> None:
        """Put the stroke so far in the draft. Its ground is worked out from the last step's, not from the first's."""
        island = self._stroke.apply_to(self._island)
        if island is self._island:
            self._draft.update(self._draft.before)
        elif self._draft.is_open:
            shown = self._session.world.island_with_id(island.id)
            self._draft.update(self._world.with_island(replace(island, result=shown.result)))

    def _loaded_under(self, x: float, z: float) -> tuple[list[TileKey], list[Region]] | None:
        """Return the keys and the regions that the brush needs on its way to a place, or None until they are loaded.

        Those are the result's, the stroke's own, and all that the result there is worked out from.
        """
        rect = self._stroke.rect_needed(x, z)
        keys = self._island.grid.regions_in(rect)
        groups = *(layer.regions for layer in self._island.base.layers.values()), *self._raster_groups
        regions = [
            *self._stroke.regions_needed(rect),
            *(group[key] for group in groups for key in keys if key in group),
        ]
        self._pinned |= dict.fromkeys(keys)
        self._stream.regions.pin(self, self._pinned)
        self._wanted |= dict.fromkeys(regions)
        self._cache.request(self._wanted)
        is_loaded = all(map(self._stream.regions.is_loaded, keys)) and self._cache.pending.isdisjoint(regions)
        return (keys, regions) if is_loaded else None

    def _is_intact(self, keys: list[TileKey], regions: list[Region]) -> bool:
        """Return whether all could be read. The first damaged file that the streaming does not know of is reported."""
        if not self._stream.regions.damaged.isdisjoint(keys):
            return False
        errors = [self._cache.errors[region] for region in regions if region in self._cache.errors]
        if errors and not self._has_reported:
            self._has_reported = True
            self._session.failed.emit(errors[0])
        return not errors
