"""The risk map of the scenario on show. While it is wanted, it is worked out again after each edit."""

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

_PAUSE_S = 0.4
"""An edit that follows another within this starts no runs."""


class RiskMap(Extension):
    """The risk map of the current scenario. While its overlay is on, it is worked out again after each edit."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self._workers = session.workers
        self._is_shown = False
        self._job: Job[Risk] | None = None
        self._inputs: object = None
        self._mapped: object = None
        """The inputs of the last map that was begun. Unlike `_inputs`, it outlasts a stop."""
        self.risk: Risk | None = None
        self.elsewhere_m2: dict[str, float] = {}
        """What a run burns on each other island that is lit, by its name. These are worked out first."""
        self.is_stale = False
        """Whether that is of the world before an edit."""
        self.measure = RiskMeasure.CHANCE
        self.routes = True
        self.error = ""
        self.changed.connect(session.view_changed.emit)
        session.view_options.changed.connect(self._on_view_options)

    @property
    def working(self) -> bool:
        return self._job is not None

    @property
    def view(self) -> RiskView | None:
        return RiskView(self.risk, self.measure, self.routes) if self.risk else None

    def show(self, reading: RiskMeasure, *, routes: bool) -> None:
        self.measure = reading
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
        """Work that is no longer wanted stops. Its map stays, until the island or the scenario is another."""
        if self.risk and (self.risk.island.id, self.risk.island.grid, self.risk.scenario.name) != (
            island.id,
            island.grid,
            scenario.name,
        ):
            self.risk = self._inputs = None
        if not wanted:
            if self.risk and not self.is_stale and (island.id, risk_inputs(world, scenario)) != self._mapped:
                self.is_stale = True
                self.changed.emit()
            self._inputs = None if self.working or self.is_stale else self._inputs
            self.cancel()
        elif (inputs := (island.id, risk_inputs(world, scenario))) != self._inputs or again:
            self._stop()
            self._inputs = inputs
            self._mapped = inputs
            self.is_stale = True
            self.error = ""
            self._start(world, scenario, island, _PAUSE_S * (self.risk is not None and not again))

    def cancel(self) -> None:
        """The map of the runs so far stays, but not one of the world before an edit."""
        if self.working:
            self._stop()
            self.risk = None if self.is_stale else self.risk
            self.changed.emit()

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _start(self, world: World, scenario: Scenario, island: Island, pause_s: float) -> None:
        def work(job: Job[Risk]) -> None:
            job.sleep(pause_s)
            lit = islands_at_risk(world, scenario)
            for other in lit if any(one.id == island.id for one in lit) else ():
                if other.id != island.id:
                    job.send(assess_island_risk(world, scenario, other, progress=job.progress))
            job.send(assess_island_risk(world, scenario, island, progress=job.progress, so_far=job.send))

        def hear(risk: Risk) -> None:
            if risk.island.id == island.id:
                self._hear(risk)
            else:
                self.elsewhere_m2[risk.island.name] = risk.expected_area_m2

        self.elsewhere_m2 = {}
        self._job = self._workers.start(work, hear, failed=self._fail)
        self.changed.emit()

    def _hear(self, risk: Risk) -> None:
        self.risk = risk
        self.is_stale = False
        self._job = None if risk.runs == risk.scenario.variation.runs else self._job
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._job = None
        self.risk = None
        self.error = str(error)
        self.changed.emit()
        if not isinstance(error, InputError):
            raise error
