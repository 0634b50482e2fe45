"""Computing the current scenario's risk map in the background, and again after each edit."""

from __future__ import annotations

from dataclasses import replace

from psygnal import Signal

from pyrelago.editor.app.session.extension import Extension
from pyrelago.editor.app.session.session import Session
from pyrelago.editor.features.risk.overlays import RISK_OVERLAY, RiskMeasure, RiskView
from pyrelago.editor.scene.drawables import RulePlaces
from pyrelago.editor.scene.scene import Scene
from pyrelago.fire.risk.assessment import assess_island_risk
from pyrelago.fire.risk.maps import Risk
from pyrelago.fire.risk.variants import islands_at_risk, risk_inputs
from pyrelago.streaming.workers import Job
from pyrelago.world.core.errors import InputError
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario

_DEBOUNCE_S = 0.4
"""An edit that follows another within this starts no runs."""


def _is_map_of(risk: Risk, island: Island, scenario: Scenario) -> bool:
    return risk.island.id == island.id and risk.island.grid == island.grid and risk.scenario.name == scenario.name


class RiskMap(Extension):
    """The risk map of the current scenario. While its overlay is on, it is worked out again after each edit."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._workers = session.workers
        self._is_shown = False
        self._job: Job[Risk] | None = None
        self._inputs: object = None
        self._started_inputs: object = None
        """The inputs of the last map that was begun. Unlike `_inputs`, it outlasts a stop."""
        self.risk: Risk | None = None
        self.elsewhere_m2: dict[str, float] = {}
        """The mean burnt area on each other island that is lit, by its name. These are computed first."""
        self.is_stale = False
        """Whether `risk` is of the world before an edit."""
        self.measure = RiskMeasure.CHANCE
        self.routes = True
        self.error = ""
        self.changed.connect(session.view_changed.emit)
        session.view_options.changed.connect(self._on_view_options)

    @property
    def working(self) -> bool:
        """Whether runs are in progress."""
        return self._job is not None

    @property
    def view(self) -> RiskView | None:
        """The map and how to draw it, or None if there is no map."""
        return RiskView(self.risk, self.measure, self.routes) if self.risk else None

    def show(self, measure: RiskMeasure, *, routes: bool) -> None:
        """Choose the measure that the map shows, and whether it shows the fire's main routes."""
        self.measure = measure
        self.routes = routes
        self.changed.emit()

    def assess(self, *, again: bool = False) -> None:
        """Start the runs if the overlay is on and the map is out of date, or with `again` even if it is not."""
        session = self._session
        self._is_shown = session.view_options.shows(RISK_OVERLAY)
        self._update(session.world, session.scenario, session.island, wanted=self._is_shown, again=again)

    def on_world_changed(self) -> None:
        """Bring the map up to date."""
        self.assess()

    def amend_scene(self, scene: Scene) -> Scene:
        """Add the map, and the places that rules can name, while the overlay is on."""
        if RISK_OVERLAY not in scene.overlays:
            return scene
        if view := self.view:
            scene = replace(scene.with_data(view), span_s=min(scene.span_s, view.span_s))
        return scene.with_data(RulePlaces())

    def memory_bytes(self) -> int:
        """Return the size of the map."""
        return self.risk.nbytes if self.risk else 0

    def _on_view_options(self) -> None:
        if self._session.view_options.shows(RISK_OVERLAY) != self._is_shown:
            self.assess()

    def _update(self, world: World, scenario: Scenario, island: Island, *, wanted: bool, again: bool) -> None:
        """Start or stop the runs. A map that is not wanted is kept, until the island or the scenario changes."""
        if self.risk and not _is_map_of(self.risk, island, scenario):
            self.risk = None
            self._inputs = None
        if not wanted:
            if self.risk and not self.is_stale and (island.id, risk_inputs(world, scenario)) != self._started_inputs:
                self.is_stale = True
                self.changed.emit()
            if self.working or self.is_stale:
                self._inputs = None
            self.cancel()
        elif (inputs := (island.id, risk_inputs(world, scenario))) != self._inputs or again:
            self._stop()
            self._inputs = inputs
            self._started_inputs = inputs
            self.is_stale = True
            self.error = ""
            pause_s = 0.0 if self.risk is None or again else _DEBOUNCE_S
            self._start(world, scenario, island, pause_s)

    def cancel(self) -> None:
        """Stop the runs. The map of the runs so far is kept, unless it is of the world before an edit."""
        if self.working:
            self._stop()
            if self.is_stale:
                self.risk = None
            self.changed.emit()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _start(self, world: World, scenario: Scenario, island: Island, pause_s: float) -> None:
        def work(job: Job[Risk]) -> None:
            job.sleep(pause_s)
            lit = islands_at_risk(world, scenario)
            others = [other for other in lit if other.id != island.id]
            if len(others) < len(lit):  # the current island is lit too
                for other in others:
                    job.send(assess_island_risk(world, scenario, other, progress=job.progress))
            job.send(assess_island_risk(world, scenario, island, progress=job.progress, so_far=job.send))

        def receive(risk: Risk) -> None:
            if risk.island.id == island.id:
                self._on_risk(risk)
            else:
                self.elsewhere_m2[risk.island.name] = risk.expected_area_m2

        self.elsewhere_m2 = {}
        self._job = self._workers.start(work, receive, failed=self._on_error)
        self.changed.emit()

    def _on_risk(self, risk: Risk) -> None:
        self.risk = risk
        self.is_stale = False
        if risk.runs == risk.scenario.variation.runs:
            self._job = None
        self.changed.emit()

    def _on_error(self, error: Exception) -> None:
        self._job = None
        self.risk = None
        self.error = str(error)
        self.changed.emit()
        if not isinstance(error, InputError):
            raise error
