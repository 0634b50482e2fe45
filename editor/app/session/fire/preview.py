"""Keeping a solved fire in step with the world as it is edited."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from functools import partial

from psygnal import Signal

from pyrelago.editor.scene.scene import SolvedFire
from pyrelago.fire.analysis.area import AreaCounter
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.solve import load_kernels
from pyrelago.fire.solver.solver import Solver
from pyrelago.streaming.workers import Job, WorkerPool
from pyrelago.world.core.progress import CancelledError

_REPORT_INTERVAL_S = 0.25
_DRAW_PAUSE_S = 0.1
"""After the report that reaches the playhead, the window has the cores and the GIL to itself to draw it."""


class FirePreview:
    """Solves the fire on a worker, again after each edit, and holds the latest result.

    One solver is passed from job to job, so that a re-solve starts from the moment that the edit first matters. A new
    request takes over at the running job's next slice. Until its first report, the old fire is still shown.
    """

    changed = Signal()
    failed = Signal(Exception)

    def __init__(self, workers: WorkerPool, playhead_s: Callable[[], float]) -> None:
        self.fire: SolvedFire | None = None
        self.is_stale = False
        """Whether no report has come since the last edit."""
        self._workers = workers
        self._playhead_s = playhead_s
        self._wanted: FireConditions | None = None
        self._job: Job[SolvedFire] | None = None
        self._solver_thread = _SolverThread()

    @property
    def solving(self) -> bool:
        """Whether a solve is running."""
        return self._job is not None

    def request(self, conditions: FireConditions) -> None:
        """Solve for these conditions, unless they give the same fire as the last ones."""
        if self._wanted and conditions.same_fire(self._wanted):
            return
        self._wanted = self._solver_thread.wanted = conditions
        self._solver_thread.request_arrived.set()
        self.is_stale = True
        if not self._job:
            self._start()

    def clear(self) -> None:
        """Forget the fire, because another island or world is coming."""
        if self._job:
            self._job.cancel()
        self.fire = self._wanted = self._job = None
        self.is_stale = False
        self._solver_thread = _SolverThread()
        self.changed.emit()

    def show_external(self, fire: SolvedFire | None) -> None:
        """Show a fire that is not the solver's, until the next `clear`."""
        self.fire = fire
        self.changed.emit()

    def _start(self) -> None:
        solver_thread = self._solver_thread
        work = partial(solver_thread.solve, self._playhead_s())
        self._job = self._workers.start(
            work, self._on_report, failed=self._on_failure, ended=partial(self._on_job_ended, solver_thread)
        )
        self.changed.emit()

    def _on_report(self, fire: SolvedFire) -> None:
        self.fire = fire
        self.is_stale = False
        self.changed.emit()

    def _on_failure(self, error: Exception) -> None:
        wanted = self._wanted
        tried = self._solver_thread.tried
        self.clear()
        if wanted and wanted is not tried:  # what came meanwhile may well avoid the damaged file
            self.request(wanted)
        else:
            self.failed.emit(error)

    def _on_job_ended(self, solver_thread: _SolverThread) -> None:
        if solver_thread is not self._solver_thread:
            return
        self._job = None
        if solver_thread.superseded:
            self._start()
        else:
            self.changed.emit()


class _SolverThread:
    """The worker's side. One job at a time uses it; the main thread only sets `wanted` and `request_arrived`."""

    wanted: FireConditions
    tried: FireConditions | None = None

    def __init__(self) -> None:
        self.request_arrived = threading.Event()
        self._solver: Solver | None = None
        self._counter = AreaCounter()

    @property
    def superseded(self) -> bool:
        return self._solver is None or self._solver.conditions is not self.wanted

    def solve(self, playhead_s: float, job: Job[SolvedFire]) -> None:
        self.request_arrived.clear()
        self.tried = self.wanted
        if self.tried.ignitions or self.tried.island.objects.count:
            load_kernels()  # also for the kernels that the main thread calls on a result
        if self._solver:
            self._solver.revise(self.tried, lambda stage, share: job.check_cancelled())
        else:
            self._solver = Solver(self.tried, lambda stage, share: job.check_cancelled())
        solver = self._solver
        reported_at = time.monotonic()

        def report() -> None:
            nonlocal reported_at
            burn = solver.result()
            burn.events.cache_summaries()
            job.send(
                SolvedFire(
                    burn, self._counter.count(burn, solver.conditions), solver.flow, solver.conditions, solver.nbytes
                )
            )
            reported_at = time.monotonic()

        def keep_reporting(stage: str, share: float) -> None:
            """A superseded solve goes on to its next report, or a moving brush would never show its effect."""
            job.check_cancelled()
            if time.monotonic() - reported_at > _REPORT_INTERVAL_S:
                report()
                if self.superseded:
                    raise CancelledError

        solver.settle(playhead_s, keep_reporting)
        report()
        if solver.clock_s < math.inf:
            self.request_arrived.wait(_DRAW_PAUSE_S)
        while solver.clock_s < math.inf and not self.superseded:
            keep_reporting("", 0)
            solver.step()
            if solver.clock_s == math.inf:
                report()
