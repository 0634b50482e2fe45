"""`GroundDraft`: the draft of a drag that may reshape an island's ground."""

import math
import time
from dataclasses import replace

from pyrelago.editor.app.session.session import Session
from pyrelago.editor.app.session.slow_edits import EditFunction, try_within, with_ground
from pyrelago.streaming.workers import Job
from pyrelago.world.core.progress import Progress
from pyrelago.world.edits.line_pieces import with_lines_on_ground
from pyrelago.world.model.world import World
from pyrelago.world.modifiers.result import StackResult

_LIVE_S = 0.1
_MAX_SLOW_STEPS = 2
"""After this many steps in a row that took longer than `_LIVE_S`, the ground waits for the mouse to rest."""
_FOLLOW_S = 0.004
"""The time that a step gives to the modifiers that lie on what is dragged. The rest wait for the mouse to rest."""
_REST_S = 0.25
_MAX_REST_S = 1.0
"""Where frames are slow, so are the mouse's reports, and a rest must be twice as long as the time between those."""


class GroundDraft:
    """Shows each step of a drag with as much of its ground as can be had at once, and the rest when the mouse rests."""

    def __init__(self, session: Session, label: str) -> None:
        self._session = session
        self._draft = session.document.begin(label)
        self.before = self._draft.before
        self._island = session.island
        self._latest = self.before
        self._shown = self._island.result
        """The latest result that has been worked out. The next one differs least from it."""
        self._slow_steps = 0
        self._updated_at = time.monotonic()
        self._catching_up: Job[World] | None = None
        """The work on the latest step's ground, from when that is found lacking until it is shown."""

    def update(self, world: World) -> None:
        """Show a world that was made from the draft's `before`."""
        self._stop_catching_up()
        self._latest = world
        now = time.monotonic()
        rest_s = min(max(2 * (now - self._updated_at), _REST_S), _MAX_REST_S)
        self._updated_at = now
        if self._result_of(world).known_ground:
            self._show(world)
            return
        step = self._from_shown(world, _FOLLOW_S)
        if self._slow_steps < _MAX_SLOW_STEPS and try_within(_LIVE_S, with_ground, step):
            self._slow_steps = 0
            self._show(step)
        else:
            self._slow_steps += 1
            step = self._with_result(step, self._result_of(step).showing(self._shown.ground()))
            self._draft.update(step)
        if self._result_of(step).is_deferred:
            whole = self._from_shown(world)

            def work(job: Job[World]) -> None:
                job.sleep(rest_s)
                job.send(with_ground(whole, job.progress))

            self._catching_up = self._session.workers.start(work, self._on_caught_up)

    def finish(self, change: EditFunction = lambda world, progress: world) -> None:
        """Make the drag, a last change, and the laying of lines on the new ground, one undo step."""
        runner = self._session.slow_edits
        unshaped = self._from_shown(self._latest) if self._catching_up else None
        self._stop_catching_up()
        if unshaped and try_within(_LIVE_S, with_ground, unshaped):
            self._show(unshaped)
            unshaped = None

        def complete(world: World, progress: Progress) -> World:
            return with_lines_on_ground(change(unshaped or world, progress), self._island, progress)

        if unshaped is None:
            runner.finish(self._draft, complete)
        elif self._draft.is_open:
            self._draft.cancel()
            runner.run(self._draft.label, complete)

    def cancel(self) -> None:
        """Take the whole drag back."""
        self._stop_catching_up()
        self._draft.cancel()

    def _result_of(self, world: World) -> StackResult:
        return world.island_with_id(self._island.id).result

    def _with_result(self, world: World, result: StackResult) -> World:
        return world.with_island(replace(world.island_with_id(self._island.id), result=result))

    def _from_shown(self, world: World, follow_s: float = math.inf) -> World:
        """Return a world whose ground is yet to be worked out, from the one that is shown."""
        result = StackResult(self._result_of(world).inputs, self._shown)
        result.defers = True
        result.follow_s = follow_s
        return self._with_result(world, result)

    def _show(self, world: World) -> None:
        self._shown = self._result_of(world)
        self._draft.update(world)

    def _on_caught_up(self, world: World) -> None:
        self._catching_up = None
        self._show(world)

    def _stop_catching_up(self) -> None:
        if self._catching_up:
            self._catching_up.cancel()
        self._catching_up = None
