"""Running a scenario many times, for its risk maps or for the verdicts on its rules."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from typing import NamedTuple

from pyrelago.fire.risk.batch import MonteCarloBatch
from pyrelago.fire.risk.executors import ExecutorError, RunExecutor, accumulate_runs, thread_executor
from pyrelago.fire.risk.maps import Risk, Risks
from pyrelago.fire.risk.places import kinds_named
from pyrelago.fire.risk.rule_outcomes import RuleOutcome
from pyrelago.fire.risk.variants import islands_at_risk, seed_of_run
from pyrelago.fire.solver.islands import island_progress
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_RUNS
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.island import Island
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import part_table
from pyrelago.world.scenario.scenario import Scenario

_PREVIEW_INTERVAL_S = 0.4
_MAX_PREVIEW_SHARE = 0.1
"""Of the time, at most this goes on maps that are not the last."""


class RuleVerdict(NamedTuple):
    """On one rule."""

    island: Island
    runs: int
    runs_held: int
    worst: RuleOutcome
    seed: int
    """Of the run that had that finding."""
    span_s: tuple[float, float]
    """The earliest and latest of all findings."""


def assess_risk(
    world: World,
    scenario: Scenario,
    *,
    runs: int | None = None,
    island: str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    so_far: Callable[[Risk], None] | None = None,
) -> Risk | Risks:
    """Burn a scenario many times, on every island that it lights or on the one named.

    The result is the same whoever does the work. `so_far` sees each island's sharpen in turn.
    """
    islands = _lit_islands(world, scenario) if island is None else [world.island(island)]
    risks = {
        one.name: assess_island_risk(
            world, scenario, one, runs, threads, scheduler, island_progress(progress, number, len(islands)), so_far
        )
        for number, one in enumerate(islands)
    }
    return Risks(risks) if len(risks) > 1 else risks[islands[0].name]


def assess_island_risk(
    world: World,
    scenario: Scenario,
    target: Island,
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    so_far: Callable[[Risk], None] | None = None,
) -> Risk:
    """Burn a scenario many times on one of the islands that it lights."""
    runs = _run_count(runs, scenario)
    lit = _lit_islands(world, scenario)
    if all(one.id != target.id for one in lit):
        names = " or ".join(repr(one.name) for one in lit)
        raise InputError(f"{scenario.name!r} lights nothing on {target.name!r}. Give the island {names}.")
    trial = MonteCarloBatch(world, scenario, target, maps=True, progress=_setup_progress(progress))
    show_at = 0.0
    with closing(accumulate_runs(trial, runs, _open_executor(trial, threads, scheduler), progress)) as tallies:
        for tally in tallies:
            if so_far and tally.runs < runs and (now := time.monotonic()) > show_at:
                so_far(Risk.from_totals(trial, tally))
                show_at = now + max(_PREVIEW_INTERVAL_S, (time.monotonic() - now) / _MAX_PREVIEW_SHARE)
    return Risk.from_totals(trial, tally)


def evaluate_rules(
    world: World,
    scenario: Scenario,
    *,
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Iterator[tuple[int, RuleVerdict]]:
    """For each rule whose place is on an island that the scenario lights, its number and the verdict."""
    runs = _run_count(runs, scenario)
    judged = set[int]()
    for island in _lit_islands(world, scenario):
        parts = part_table(island.objects, world.prefabs)
        here = {
            number for number, rule in enumerate(scenario.rules) if kinds_named(rule.place, scenario, island, parts)
        }
        if here - judged:
            trial = MonteCarloBatch(world, scenario, island, maps=False, progress=_setup_progress(progress))
            *_, tally = accumulate_runs(trial, runs, _open_executor(trial, threads, scheduler), progress)
            for number in sorted(here - judged):
                score = tally.scores[number]
                assert score.worst is not None
                seed = seed_of_run(scenario, score.worst_run)
                span_s = (score.earliest_s, score.latest_s)
                yield number, RuleVerdict(island, runs, score.runs_held, score.worst, seed, span_s)
            judged |= here


def _run_count(runs: int | None, scenario: Scenario) -> int:
    if runs is not None and not 1 <= runs <= MAX_RUNS:
        raise ExecutorError(f"There cannot be {runs:,} runs. Give from 1 to {MAX_RUNS:,}.")
    return runs or scenario.variation.runs


def _lit_islands(world: World, scenario: Scenario) -> list[Island]:
    if islands := islands_at_risk(world, scenario):
        return islands
    raise InputError(f"Nothing is lit in {scenario.name!r}. Give it an ignition, or a zone to be lit in.")


def _setup_progress(progress: Progress) -> Progress:
    return lambda stage, share: progress("Making ready", 0)


def _open_executor(
    trial: MonteCarloBatch, count: int | None, scheduler: str | None
) -> AbstractContextManager[RunExecutor]:
    if scheduler is None:
        return thread_executor(trial, count)
    try:
        from pyrelago.fire.risk.cluster import cluster_executor
    except ImportError as error:
        raise ExecutorError("A cluster needs Dask. Install Pyrelago with its extra: pyrelago[dask].") from error
    return cluster_executor(trial, scheduler)
