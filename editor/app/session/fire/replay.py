"""Showing one of a scenario's runs in its place. That is no edit: the scenario stays as it is."""

from __future__ import annotations

from psygnal import Signal

from pyrelago.editor.app.session.selection import Selection
from pyrelago.fire.risk.variants import fire_fields, scenario_for_seed
from pyrelago.world.scenario.scenario import Scenario


class RunReplay:
    """The one Monte Carlo run that is shown in place of its scenario.

    It lasts through edits to the land, so that a failing run can be mended, but not through one to the fire.
    """

    loaded = Signal()
    """A run is now shown."""
    left = Signal()
    """The designer has gone back from a run to the scenario."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._base_scenario: Scenario | None = None
        self._run: Scenario | None = None

    @property
    def run(self) -> Scenario | None:
        """The scenario as that run plays it, or None if no run is shown."""
        scenario = self._selection.scenario
        if self._base_scenario and self._run and self._base_scenario is not scenario:
            same = (scenario.name, fire_fields(scenario)) == (
                self._base_scenario.name,
                fire_fields(self._base_scenario),
            )
            self._base_scenario = scenario
            self._run = scenario.replace(**fire_fields(self._run)) if same else None
        return self._run

    @property
    def description(self) -> str:
        """A sentence that names the run's seed and wind, or "" if no run is shown."""
        if not (run := self.run):
            return ""
        wind = ""
        if run.wind != self._selection.scenario.wind:
            wind = f", in a wind of {run.wind.speed_m_s:g} m/s toward {run.wind.bearing_deg:g}°"
        return f"This is the run with seed {run.seed}{wind}."

    def show(self, seed: int | None) -> None:
        """Show the run with this seed, or with None the scenario itself."""
        self._base_scenario = self._selection.scenario
        self._run = None if seed is None else scenario_for_seed(self._selection.world, self._base_scenario, seed)
        if seed is not None:
            self.loaded.emit()
        self._selection.changed.emit()

    def leave(self) -> None:
        """Go back from the run to the scenario, at the designer's asking."""
        self.show(None)
        self.left.emit()

    def keep(self) -> None:
        """Make the run's seed and conditions the scenario's own, as an undo step."""
        if run := self.run:
            self._selection.edit_scenario("Keep the run", **fire_fields(run))
            self.show(None)
