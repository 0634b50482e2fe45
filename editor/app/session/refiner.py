"""`GroundRefiner`: working out on a worker the ground that the main thread could not wait for."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

from psygnal import Signal

from pyrelago.editor.app.session.slow_edits import try_within, with_ground
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.errors import InputError
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.model.document import Document
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.result import StackResult

_MAIN_THREAD_LIMIT_S = 0.5


class _RefinerContext(Protocol):
    """What the refiner needs of the session."""

    workers: WorkerPool
    document: Document

    @property
    def island(self) -> Island: ...

    @property
    def ready(self) -> bool: ...


class _Refinement(NamedTuple):
    """A world, the same with one island's ground refined, and that island's id."""

    old: World
    new: World
    island_id: str


class GroundRefiner:
    """Replaces provisional ground with the true one, while editing goes on. That is no edit, and takes no undo step."""

    changed = Signal()
    """The progress, or the `notice`, has changed."""

    def __init__(self, context: _RefinerContext) -> None:
        self._context = context
        self._last_world: World | None = None
        self._job: Job[_Refinement] | None = None
        self._island: Island | None = None
        """The island that the job is for."""
        self._done: _Refinement | None = None
        self._stopped_at: list[StackResult] = []
        self._prepared: StackResult | None = None
        self._preparing: Job[None] | None = None
        self.stage = ""
        self.share = 0.0

    @property
    def is_working(self) -> bool:
        """Whether a worker is shaping the ground."""
        return self._job is not None

    @property
    def is_stopped(self) -> bool:
        """Whether the work has been cancelled, and the ground has not been edited since."""
        return bool(self._stopped_at)

    @property
    def notice(self) -> str:
        """Why the ground that is shown is not the true one, unless a worker is seeing to that."""
        if failure := self._context.island.result.failure:
            return f"{failure} The ground is shown without it."
        if self.is_stopped:
            return "The ground is out of date. Objects ▸ Modifiers ▸ Finish shaping the ground goes on with it."
        return ""

    def stop(self) -> None:
        """Cancel the work, until the ground is next edited."""
        self._stopped_at = [
            island.result for island in self._context.document.world.islands if island.result.is_deferred
        ]
        self._end_job()

    def resume(self) -> None:
        """Go on with work that was cancelled."""
        self._stopped_at = []
        self.update()
        self.changed.emit()

    def ensure_ground(self) -> None:
        """Work out the world's ground before it is shown. If that is slow, earlier ground stands in for it."""
        document = self._context.document
        world = document.world
        is_known = all(island.result.known_ground for island in world.islands)
        if not (is_known or try_within(_MAIN_THREAD_LIMIT_S, with_ground, world)):
            islands = tuple(one if one.result.known_ground else self._with_stand_in(one) for one in world.islands)
            document.substitute(replace(world, islands=islands))
        self._last_world = document.world

    def update(self) -> None:
        """Start, cancel or take up the work, to suit the world as it is now."""
        document = self._context.document
        world = document.world
        if self._island and getattr(world.find_island(self._island.id), "stack", None) is not self._island.stack:
            self._end_job()
        if not all(any(island.result is old for island in world.islands) for old in self._stopped_at):
            self._stopped_at = []
        if self._job or self._stopped_at or document.is_drafting:
            return
        done = self._done
        self._done = None
        if done and done.old is world:
            document.substitute(done.new)
            document.changed.emit()
        elif island := next((one for one in (self._context.island, *world.islands) if one.result.is_deferred), None):
            earlier = done.new.island_with_id(island.id).result if done and done.island_id == island.id else None
            self._start(world, island, earlier)
        elif self._context.ready:
            self._prepare(self._context.island.result)

    def _with_stand_in(self, island: Island) -> Island:
        """Return an island that shows its last ground, or its base where that would not fit it."""
        last = self._last_world
        world = self._context.document.world
        is_alike = last is not None and last.palette is world.palette and last.prototypes is world.prototypes
        old = last.find_island(island.id) if last and is_alike else None
        shown = old if old and old.grid == island.grid else Island(island.id, island.name, island.base)
        return replace(island, result=island.result.showing(shown.result.ground()))

    def _start(self, world: World, island: Island, earlier: StackResult | None) -> None:
        """`earlier` is a refined result from before the last edits, which most likely left its slow work valid."""

        def work(job: Job[_Refinement]) -> None:
            result = StackResult.refined(island.result.inputs, earlier or island.result, job.progress)
            refined = with_lines_on_ground(world.with_island(replace(island, result=result)), island, job.progress)
            job.send(_Refinement(world, with_ground(refined, job.progress), island.id))

        self._island = island
        self._job = self._context.workers.start(work, self._on_done, failed=self._on_failure, watch=self._on_progress)
        self._on_progress("", 0.0)

    def _prepare(self, result: StackResult) -> None:
        """Have a worker find the effects behind ground that came from a cache, so that the first edit is quick."""
        if result is self._prepared:
            return
        if self._preparing:
            self._preparing.cancel()
        self._prepared = self._preparing = None
        if not result.is_planned:
            self._prepared = result
            self._preparing = self._context.workers.start(partial(_prepare, result), lambda _: None)

    def _end_job(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._island = None
        self.changed.emit()

    def _on_progress(self, stage: str, share: float) -> None:
        self.stage = stage
        self.share = share
        self.changed.emit()

    def _on_done(self, refinement: _Refinement) -> None:
        self._done = refinement
        self._end_job()
        self.update()

    def _on_failure(self, error: Exception) -> None:
        self.stop()
        raise error


def _prepare(result: StackResult, job: Job[None]) -> None:
    with suppress(InputError):  # the next edit meets it again, and it is told then
        result.plan(job.progress, waits=True)
