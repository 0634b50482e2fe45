"""`ErosionDrag`: a stroke of the hydraulic or thermal brush, which a worker paints behind the mouse."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

from pyrelago.editor.app.session.paint_targets import PaintTargets
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.slow_edits import SlowEdit
from pyrelago.editor.app.tools.tool import Pointer
from pyrelago.streaming.workers import Job
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.brushes.stroke import Stroke
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World

_SHOW_EVERY_S = 0.1
_END_WAIT_S = 0.4
"""How long a release waits for the worker. A task would cover the view, which is worse than so short a pause."""


class ErosionDrag:
    """Queues the mouse's positions for a worker, and shows what that has painted. It is one undo step."""

    def __init__(self, session: Session, label: str, make_stroke: Callable[[Progress], Stroke]) -> None:
        """`make_stroke` is given the callback that its slow work must call, which raises to stop it."""
        self._stroke = make_stroke(self._report)
        self._draft = session.document.begin(label)
        self._session = session
        self._island = session.island
        self._ground = session.ground
        """The ground before the stroke. Otherwise changing ground would move the brush."""
        self._places: deque[tuple[float, float, float] | None] = deque()
        """Each is an x, a z and a pressure. None lifts the brush."""
        self._lifted = threading.Event()
        self._place_count = 0
        self._job: Job[Island] | None = None
        self._progress: Progress = no_progress
        self._lock = threading.Lock()
        """Held by the worker that is using the stroke."""

    def update(self, pointer: Pointer) -> None:
        """Extend the stroke to the mouse."""
        point = replace(pointer, ground=self._ground).point
        if point is not None:
            self._places.append((point[0], point[2], pointer.pressure))
            self._place_count += 1
            self._start()

    def end(self) -> None:
        """Keep the stroke. If the worker is far behind, the rest is a task, which has progress and can be cancelled."""
        if not self._draft.is_open:
            self.cancel()
            return
        session = self._session
        self._places.append(None)
        session.workers.start(self._catch_up, self._show, failed=self._on_failure)
        is_done = self._lifted.wait(_END_WAIT_S)
        step = object()
        label = self._draft.label
        self._draft.commit(step)

        def record(world: World) -> None:
            session.document.edit(label, world, step)
            self._note_hidden()

        if is_done:
            session.slow_edits.run(label, self._finished, step, self._note_hidden)
        else:
            session.slow_edits.handed_over.emit(SlowEdit(label, self._finished, record))

    def cancel(self) -> None:
        """Take the whole stroke back."""
        self._draft.cancel()
        if self._job:
            self._job.cancel()

    def _start(self) -> None:
        if self._places and not self._job and self._draft.is_open:
            self._job = self._session.workers.start(
                self._catch_up, self._show, failed=self._on_failure, ended=self._on_caught_up
            )

    def _catch_up(self, job: Job[Island]) -> None:
        shown_at = time.monotonic()
        with self._lock:
            for _ in self._paint_places():
                if not self._places or time.monotonic() - shown_at > _SHOW_EVERY_S:
                    job.send(self._stroke.apply_to(self._island))
                    shown_at = time.monotonic()

    def _finished(self, world: World, progress: Progress) -> World:
        self._progress = progress
        with self._lock:
            for _ in self._paint_places():
                pass
            self._report("Eroding", 1)  # it may have been a cancel that stopped the other worker
            world = world.with_island(self._stroke.apply_to(world.island_with_id(self._island.id)))
        return with_lines_on_ground(world, self._island, progress)

    def _paint_places(self) -> Iterator[None]:
        while self._places:
            self._report("Eroding", 0)
            if place := self._places.popleft():
                self._stroke.move_to(*place)
            else:
                self._stroke.lift()
                self._lifted.set()
            yield

    def _report(self, stage: str, share: float) -> None:
        if job := self._job:
            job.check_cancelled()
        self._progress(stage, max(1 - (len(self._places) + 1) / max(self._place_count, 1), 0))

    def _show(self, island: Island) -> None:
        """Put the stroke so far in the draft. Its ground is worked out from the last step's, not from the first's."""
        if island is not self._island and self._draft.is_open:
            shown = self._session.world.island_with_id(island.id)
            self._draft.update(self._draft.before.with_island(replace(island, result=shown.result)))

    def _note_hidden(self) -> None:
        hidden_by = self._stroke.hidden_by(self._island, self._session.world.island_with_id(self._island.id))
        self._session.extension(PaintTargets).note_hidden(hidden_by)

    def _on_caught_up(self) -> None:
        self._job = None
        self._start()

    def _on_failure(self, error: Exception) -> None:
        self._draft.cancel()
        self._session.failed.emit(error)
