"""The world's problems and the verdicts on its rules. While they are watched, they are kept in step with edits."""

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

_PAUSE_S = 0.5


class ProblemChecker(Extension):
    """Runs the checks and the rules on a worker, and again after each edit while the Problems panel is open."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._document = session.document
        self._workers = session.workers
        self.marker: tuple[float, float] | None = None
        """The x and z of the chosen problem."""
        self._job: Job[list[Result]] | None = None
        self.stage = ""
        self.share = 0.0
        self.watched = False
        self.clear()

    @property
    def working(self) -> bool:
        return self._job is not None

    def clear(self) -> None:
        self.cancel()
        self.results: list[Result] = []
        self.checked: World | None = None
        """The world that all the results are of."""
        self._asked: World | None = None
        self._validated: World | None = None
        self._memo: CheckCache = {}
        self._failed: set[tuple[str | None, str]] = set()

    def set_marker(self, position: tuple[float, float] | None) -> None:
        """Mark the position of the chosen problem in the viewport, or with None remove the mark."""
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
        if self.watched:
            scene = scene.with_data(RulePlaces(self.failing_places(self._session.scenario)))
        return scene.with_data(ProblemMarker(*self.marker)) if self.marker else scene

    def is_valid_for(self, world: World) -> bool:
        """Whether the validators' results, and so their fixes, are of this world."""
        return world is self._validated

    def failing_places(self, scenario: Scenario) -> frozenset[str]:
        """None while nobody watches, since the verdicts may then be old."""
        rules = scenario.rules if self.watched else ()
        return frozenset(rule.place for rule in rules if (scenario.name, str(rule)) in self._failed)

    def update(self, world: World, *, watched: bool) -> None:
        self.watched = watched
        if not watched:
            self._asked = self.checked
            self.cancel()
        elif world is not self._asked:
            self.cancel()
            self._start(world, _PAUSE_S * (self._asked is not None))

    def cancel(self) -> None:
        if job := self._job:
            job.cancel()
            self._job = None
            self.changed.emit()

    def _start(self, world: World, pause_s: float) -> None:
        memo = self._memo
        old = self.results

        def work(job: Job[list[Result]]) -> None:
            """The old verdicts stand until the new ones come."""
            job.sleep(pause_s)
            found = list(run_validators(world, memo, job.progress))
            coming = run_rules(world, memo, job.progress)
            for done in range(len(world.scenarios)):
                waiting = {
                    (one.name, at, str(rule)) for one in world.scenarios[done:] for at, rule in enumerate(one.rules)
                }
                job.send(found + [one for one in old if (one.scenario, one.rule, one.subject) in waiting])
                found += next(coming)
            job.send(found)

        def end() -> None:
            if self._job is job:
                self._job = None
                self.checked = world
                self.changed.emit()

        self._asked = world
        self.checked = None
        self.stage = "Checking"
        self.share = 0.0
        self._job = job = self._workers.start(work, self._hear, failed=self._fail, watch=self._watch, ended=end)
        self.changed.emit()

    def _hear(self, results: list[Result]) -> None:
        self.results = results
        self._validated = self._asked
        failed = {(one.scenario, one.subject) for one in results if one.kind is CheckKind.RULE and not one.passed}
        if failed != self._failed:
            self._failed = failed
            self._session.view_changed.emit()
        self.changed.emit()

    def _watch(self, stage: str, share: float) -> None:
        self.stage = stage
        self.share = share
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.cancel()
        raise error
