"""Running the world's checks and rules in the background, and again after each edit."""

from __future__ import annotations

from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.checks.check import CheckCache
from pyrelago.editor.checks.results import CheckKind, Result
from pyrelago.editor.checks.runner import run_rules, run_validators
from pyrelago.editor.features.problems.overlays import ProblemMarker
from pyrelago.editor.scene.drawables import RulePlaces
from pyrelago.editor.scene.scene import Scene
from pyrelago.streaming.workers import Job
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario

_DEBOUNCE_S = 0.5


class ProblemChecker(Extension):
    """Runs the checks and the rules on a worker, and again after each edit while the Problems panel is open."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._document = session.document
        self._workers = session.workers
        self.marker: tuple[float, float] | None = None
        """The x and z of the selected problem."""
        self._job: Job[list[Result]] | None = None
        self.step_name = ""
        self.fraction_done = 0.0
        self.active = False
        """Whether the Problems panel is open, so that each edit is checked."""
        self.clear()

    @property
    def working(self) -> bool:
        """Whether a check is running."""
        return self._job is not None

    def clear(self) -> None:
        """Stop any check, and forget all results."""
        self.cancel()
        self.results: list[Result] = []
        self.checked: World | None = None
        """The world that all the results are of."""
        self._requested: World | None = None
        self._validated: World | None = None
        self._cache: CheckCache = {}
        self._failed: set[tuple[str | None, str]] = set()

    def set_marker(self, position: tuple[float, float] | None) -> None:
        """Mark the position of the selected problem in the viewport, or with None remove the mark."""
        self.marker = position
        self._session.view_changed.emit()

    def on_world_changed(self) -> None:
        """Forget all results when another world is opened."""
        if self._session.document is not self._document:
            self._document = self._session.document
            self.clear()

    def on_travel(self) -> None:
        """Remove the mark."""
        self.marker = None

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the mark, and while the panel is open, the places that rules can name."""
        if self.active:
            scene = scene.with_data(RulePlaces(self.failing_places(self._session.scenario)))
        return scene.with_data(ProblemMarker(*self.marker)) if self.marker else scene

    def is_valid_for(self, world: World) -> bool:
        """Return whether the validators' results, and so their fixes, are of this world."""
        return world is self._validated

    def failing_places(self, scenario: Scenario) -> frozenset[str]:
        """Return the places that a scenario's failing rules name. It is empty while results are not kept current."""
        rules = scenario.rules if self.active else ()
        return frozenset(rule.place for rule in rules if (scenario.name, str(rule)) in self._failed)

    def update(self, world: World, *, active: bool) -> None:
        """Check this world if `active` and it is not checked yet. If not `active`, stop checking."""
        self.active = active
        if not active:
            self._requested = self.checked
            self.cancel()
        elif world is not self._requested:
            self.cancel()
            self._start(world, 0.0 if self._requested is None else _DEBOUNCE_S)

    def cancel(self) -> None:
        """Stop the running check, and keep the results so far."""
        if job := self._job:
            job.cancel()
            self._job = None
            self.changed.emit()

    def _start(self, world: World, pause_s: float) -> None:
        cache = self._cache
        old = self.results

        def work(job: Job[list[Result]]) -> None:
            """Send results as they come. A scenario keeps its old results until its rules have been run again."""
            job.sleep(pause_s)
            found = list(run_validators(world, cache, job.progress))
            rule_results = run_rules(world, cache, job.progress)
            for done in range(len(world.scenarios)):
                waiting = {
                    (scenario.name, index, str(rule))
                    for scenario in world.scenarios[done:]
                    for index, rule in enumerate(scenario.rules)
                }
                job.send(
                    found + [result for result in old if (result.scenario, result.rule, result.subject) in waiting]
                )
                found += next(rule_results)
            job.send(found)

        def end() -> None:
            if self._job is job:
                self._job = None
                self.checked = world
                self.changed.emit()

        self._requested = world
        self.checked = None
        self.step_name = "Checking"
        self.fraction_done = 0.0
        job = self._workers.start(work, self._on_results, failed=self._on_error, watch=self._on_progress, ended=end)
        self._job = job
        self.changed.emit()

    def _on_results(self, results: list[Result]) -> None:
        self.results = results
        self._validated = self._requested
        failed = {
            (result.scenario, result.subject)
            for result in results
            if result.kind is CheckKind.RULE and not result.passed
        }
        if failed != self._failed:
            self._failed = failed
            self._session.view_changed.emit()
        self.changed.emit()

    def _on_progress(self, step_name: str, fraction_done: float) -> None:
        self.step_name = step_name
        self.fraction_done = fraction_done
        self.changed.emit()

    def _on_error(self, error: Exception) -> None:
        self.cancel()
        raise error
