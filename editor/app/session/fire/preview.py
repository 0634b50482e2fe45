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
_BREATH_S = 0.1
"""After the report that reaches the playhead, the window has the cores and the GIL to itself to draw it."""


class FirePreview:
    """One solver is passed from job to job, so that a re-solve starts from the moment that the edit first matters.

    A new request takes over at the running job's next slice. Until its first report, the old fire stays on show.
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
        self._engine = _SolverThread()

    @property
    def solving(self) -> bool:
        return self._job is not None

    def request(self, conditions: FireConditions) -> None:
        if self._wanted and conditions.same_fire(self._wanted):
            return
        self._wanted = self._engine.wanted = conditions
        self._engine.poked.set()
        self.is_stale = True
        if not self._job:
            self._start()

    def clear(self) -> None:
        """Forget the fire, because another island or world is coming."""
        if self._job:
            self._job.cancel()
        self.fire = self._wanted = self._job = None
        self.is_stale = False
        self._engine = _SolverThread()
        self.changed.emit()

    def show_external(self, fire: SolvedFire | None) -> None:
        """Show a fire that is not the solver's, until the next `clear`."""
        self.fire = fire
        self.changed.emit()

    def _start(self) -> None:
        engine = self._engine
        work = partial(engine.solve, self._playhead_s())
        self._job = self._workers.start(work, self._hear, failed=self._fail, ended=partial(self._end, engine))
        self.changed.emit()

    def _hear(self, fire: SolvedFire) -> None:
        self.fire = fire
        self.is_stale = False
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        wanted = self._wanted
        tried = self._engine.tried
        self.clear()
        if wanted and wanted is not tried:  # what came meanwhile may well go round the fault
            self.request(wanted)
        else:
            self.failed.emit(error)

    def _end(self, engine: _SolverThread) -> None:
        if engine is not self._engine:
            return
        self._job = None
        if engine.superseded:
            self._start()
        else:
            self.changed.emit()


class _SolverThread:
    """The worker's side. One job at a time uses it; the main thread only sets `wanted` and `poked`."""

    wanted: FireConditions
    tried: FireConditions | None = None

    def __init__(self) -> None:
        self.poked = threading.Event()
        self._solver: Solver | None = None
        self._counter = AreaCounter()

    @property
    def superseded(self) -> bool:
        return self._solver is None or self._solver.conditions is not self.wanted

    def solve(self, playhead_s: float, job: Job[SolvedFire]) -> None:
        self.poked.clear()
        self.tried = self.wanted
        if self.tried.ignitions or self.tried.island.objects.placements:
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
            self.poked.wait(_BREATH_S)
        while solver.clock_s < math.inf and not self.superseded:
            keep_reporting("", 0)
            solver.step()
            if solver.clock_s == math.inf:
                report()
