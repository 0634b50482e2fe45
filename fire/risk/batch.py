"""One scenario on one island, made ready to be run many times, on any number of threads."""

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

_PLOTS_KEPT = 64
"""About 4 km square at a spacing of 2 m, and 200 MB."""


class MonteCarloBatch:
    """It is for maps, or else for the scenario's rules, which need each run only as far as they look."""

    def __init__(
        self, world: World, scenario: Scenario, island: Island, *, maps: bool, progress: Progress = no_progress
    ) -> None:
        """It makes the first run, which sets the scale of the routes and tells how much memory a run takes."""
        self.world = world
        self.scenario = scenario
        self.island = island
        self.makes_maps = maps
        windy = scenario.replace(wind=Wind(speed_m_s=1)) if scenario.variation.speed_range_m_s else scenario
        self._inputs = SolverInputs.from_conditions(
            FireConditions.from_world(world, windy, island), None, progress, _PLOTS_KEPT
        )
        self.parts = self._inputs.conditions.parts
        self._last_sources = list[FireSources]()
        self._places = {
            number: resolve_place(rule.place, scenario, island, self.parts)
            for number, rule in enumerate(() if maps else scenario.rules)
            if kinds_named(rule.place, scenario, island, self.parts)
        }
        self._until_s = scenario.variation.until_s or math.inf
        lasts_s = [rule_end_s(scenario.rules[number], self._until_s) for number in self._places]
        self._solve_to_s = self._until_s if maps else max(lasts_s, default=0)
        self._thread_local = threading.local()
        solver = self._solve(0, progress)
        del self._thread_local.solver
        self._tile_side = tile_side_for(solver.result().until(self._solve_to_s))
        self.bytes_per_run = solver.nbytes

    def run(self, numbers: Iterable[int], progress: Progress = no_progress) -> RunTotals:
        tally = RunTotals()
        legs = []
        for number in numbers:
            solver = self._solve(number, progress)
            burn = solver.result().until(self._solve_to_s)
            tally.runs = tally.runs + 1
            if self.makes_maps:
                tally.add_burn(burn, number)
                legs.append(main_legs(burn, self._tile_side))
            blaze = cache(partial(self._fire_sources, burn, solver.conditions))
            for rule, place in self._places.items():
                finding = judge_rule(self.scenario.rules[rule], place, burn, blaze, self._until_s)
                tally.add_score(rule, RuleScore.from_outcome(finding, number))
        tally.add_legs(legs)
        return tally

    def _solve(self, number: int, progress: Progress) -> Solver:
        """Each thread keeps one solver."""
        scenario = vary_scenario(self.scenario, self.island, seed_of_run(self.scenario, number))
        conditions = self._inputs.conditions.with_scenario(scenario)
        solver = getattr(self._thread_local, "solver", None)
        if isinstance(solver, Solver):
            solver.restart(conditions)
        else:
            solver = self._thread_local.solver = Solver(conditions, progress, self._inputs, revisable=False)
        solver.settle(self._solve_to_s, progress)
        return solver

    def _fire_sources(self, burn: Burn, conditions: FireConditions) -> FireSources:
        """It takes over what the last one has read of the land."""
        air = AirField.from_conditions(conditions, self._inputs.flow, *self._overviews)
        self._last_sources = last = [
            FireSources.build(burn.layer, burn.events, conditions, self.world, air, *self._last_sources)
        ]
        return last[0]

    @cached_property
    def _overviews(self) -> tuple[Array, Array]:
        return layer_overview(self.island.wind), layer_overview(self.island.height)
