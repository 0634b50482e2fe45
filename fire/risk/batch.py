"""One scenario on one island, prepared once to be run many times, on any number of threads."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterable
from functools import cache, cached_property, partial

from pyrelago.fire.presentation.sources.air import AirField
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.risk.places import kinds_named, resolve_place
from pyrelago.fire.risk.routes import main_legs, tile_side_for
from pyrelago.fire.risk.rule_outcomes import judge_rule, rule_end_s
from pyrelago.fire.risk.totals import RuleScore, RunTotals
from pyrelago.fire.risk.variants import seed_of_run, vary_scenario
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.solver_inputs import SolverInputs
from pyrelago.fire.solver.result import Burn
from pyrelago.fire.solver.solver import Solver
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario, Wind

_MAX_CACHED_BLOCKS = 64
"""The blocks of solver inputs kept between runs: about 4 km square at a spacing of 2 m, and 200 MB."""


class MonteCarloBatch:
    """One scenario on one island, prepared once so that any threads can solve its varied runs.

    A batch either makes risk maps, or judges the scenario's rules, for which each run is solved only as far as the
    rules look.
    """

    def __init__(
        self, world: World, scenario: Scenario, island: Island, *, makes_maps: bool, progress: Progress = no_progress
    ) -> None:
        """Solve the first run too, which sets the routes' scale and tells how much memory a run takes."""
        scenario = world.placed(scenario)
        self.world = world
        self.scenario = scenario
        self.island = island
        self.makes_maps = makes_maps
        # Runs that vary the wind's speed need flow maps, even if the scenario itself is calm.
        windy = scenario.replace(wind=Wind(speed_m_s=1)) if scenario.variation.speed_range_m_s else scenario
        conditions = FireConditions.from_world(world, windy, island)
        self._inputs = SolverInputs.from_conditions(conditions, None, progress, _MAX_CACHED_BLOCKS)
        self.parts = self._inputs.conditions.parts
        self._last_sources: FireSources | None = None
        self._places = {
            number: resolve_place(rule.place, scenario, island, self.parts)
            for number, rule in enumerate(() if makes_maps else scenario.rules)
            if kinds_named(rule.place, scenario, island, self.parts)
        }
        self._until_s = scenario.variation.until_s or math.inf
        ends_s = [rule_end_s(scenario.rules[number], self._until_s) for number in self._places]
        self._solve_to_s = self._until_s if makes_maps else max(ends_s, default=0)
        self._thread_local = threading.local()
        solver = self._solve(0, progress)
        del self._thread_local.solver
        self._tile_side = tile_side_for(solver.result().until(self._solve_to_s))
        self.bytes_per_run = solver.nbytes

    def run(self, numbers: Iterable[int], progress: Progress = no_progress) -> RunTotals:
        """Solve the runs with these numbers, and return their totals."""
        totals = RunTotals()
        legs = []
        for number in numbers:
            solver = self._solve(number, progress)
            burn = solver.result().until(self._solve_to_s)
            totals.runs += 1
            if self.makes_maps:
                totals.add_burn(burn, number)
                legs.append(main_legs(burn, self._tile_side))
            get_sources = cache(partial(self._fire_sources, burn, solver.conditions))
            for rule_index, place in self._places.items():
                outcome = judge_rule(self.scenario.rules[rule_index], place, burn, get_sources, self._until_s)
                totals.add_score(rule_index, RuleScore.from_outcome(outcome, number))
        totals.add_legs(legs)
        return totals

    def _solve(self, number: int, progress: Progress) -> Solver:
        """Solve one run, on the solver that the calling thread keeps."""
        scenario = vary_scenario(self.scenario, self.island, seed_of_run(self.scenario, number))
        conditions = self._inputs.conditions.with_scenario(scenario)
        solver = getattr(self._thread_local, "solver", None)
        if isinstance(solver, Solver):
            solver.restart(conditions)
        else:
            solver = Solver(conditions, progress, self._inputs, revisable=False)
            self._thread_local.solver = solver
        solver.settle(self._solve_to_s, progress)
        return solver

    def _fire_sources(self, burn: Burn, conditions: FireConditions) -> FireSources:
        """Build a run's fire sources, reusing the land that the last ones read."""
        air = AirField.from_conditions(conditions, self._inputs.flow, *self._overviews)
        sources = FireSources.build(burn.layer, burn.events, conditions, self.world, air, self._last_sources)
        self._last_sources = sources
        return sources

    @cached_property
    def _overviews(self) -> tuple[Array, Array]:
        return layer_overview(self.island.wind), layer_overview(self.island.height)
