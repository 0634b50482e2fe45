"""Solving, on request, what the listed changes do to each scenario and rule."""

from __future__ import annotations

from psygnal import Signal

from pyrelago.editor.diff.fire_effects import ScenarioEffect, scenario_effects
from pyrelago.editor.features.changes.comparison import WorldComparison
from pyrelago.streaming.workers import Job, WorkerPool


class FireEffectsRun:
    """The effects of one comparison on the fires, which a worker sends scenario by scenario."""

    changed = Signal()

    def __init__(self, workers: WorkerPool) -> None:
        self._workers = workers
        self._job: Job[ScenarioEffect] | None = None
        self.effects: list[ScenarioEffect] = []
        self.stage = ""
        self.share = 0.0

    @property
    def working(self) -> bool:
        """Whether fires are being solved."""
        return self._job is not None

    def start(self, comparison: WorldComparison) -> None:
        """Solve the scenarios that a comparison's changes may affect, in both its worlds."""

        def work(job: Job[ScenarioEffect]) -> None:
            old, new, drawn = comparison
            for effect in scenario_effects(old, new, drawn.changes, progress=job.progress):
                job.send(effect)

        def end() -> None:
            if self._job is job:
                self.stop()

        self.clear()
        job = self._job = self._workers.start(work, self._on_effect, watch=self._on_progress, ended=end)
        self._on_progress("Burning", 0)

    def stop(self) -> None:
        """Stop solving, and keep the effects so far."""
        if self._job:
            self._job.cancel()
            self._job = None
            self.changed.emit()

    def clear(self) -> None:
        """Stop solving, and forget the effects."""
        self.effects = []
        self.stop()

    def _on_effect(self, effect: ScenarioEffect) -> None:
        self.effects = [*self.effects, effect]
        self.changed.emit()

    def _on_progress(self, stage: str, share: float) -> None:
        self.stage = stage
        self.share = share
        self.changed.emit()
