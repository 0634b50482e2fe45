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
"""At most this share of the time goes on building previews of the maps."""


class RuleVerdict(NamedTuple):
    """How one rule fared over all the runs: how many it held in, and its worst outcome."""

    island: Island
    runs: int
    runs_held: int
    worst: RuleOutcome
    seed: int
    """The seed of the run with the worst outcome."""
    span_s: tuple[float, float]
    """The earliest and the latest time of all the runs' outcomes."""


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
    """Burn a scenario many times, and return its risk maps for every island that it lights, or the one named.

    The result is the same on any number of threads or workers. `so_far` is given rougher maps on the way, for each
    island in turn.
    """
    islands = _lit_islands(world, scenario) if island is None else [world.island(island)]
    risks = {
        lit.name: assess_island_risk(
            world,
            scenario,
            lit.evaluated(progress),
            runs,
            threads,
            scheduler,
            island_progress(progress, number, len(islands)),
            so_far,
        )
        for number, lit in enumerate(islands)
    }
    return Risks(risks) if len(risks) > 1 else risks[islands[0].name]


def assess_island_risk(
    world: World,
    scenario: Scenario,
    island: Island,
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    so_far: Callable[[Risk], None] | None = None,
) -> Risk:
    """Burn a scenario many times on one of the islands that it lights, and return the risk maps."""
    runs = _run_count(runs, scenario)
    lit = _lit_islands(world, scenario)
    if all(other.id != island.id for other in lit):
        names = " or ".join(repr(other.name) for other in lit)
        raise InputError(f"{scenario.name!r} lights nothing on {island.name!r}. Give the island {names}.")
    batch = MonteCarloBatch(world, scenario, island, makes_maps=True, progress=_setup_progress(progress))
    next_preview_at = 0.0
    with closing(accumulate_runs(batch, runs, _open_executor(batch, threads, scheduler), progress)) as running_totals:
        for totals in running_totals:
            now = time.monotonic()
            if so_far and totals.runs < runs and now > next_preview_at:
                so_far(Risk.from_totals(batch, totals))
                next_preview_at = now + max(_PREVIEW_INTERVAL_S, (time.monotonic() - now) / _MAX_PREVIEW_SHARE)
    return Risk.from_totals(batch, totals)


def evaluate_rules(
    world: World,
    scenario: Scenario,
    *,
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Iterator[tuple[int, RuleVerdict]]:
    """Burn a scenario many times, and yield the index and the verdict of each of its rules.

    A rule whose place is on no island that the scenario lights is left out.
    """
    runs = _run_count(runs, scenario)
    judged = set[int]()
    for island in _lit_islands(world, scenario):
        parts = part_table(island.objects, world.prefabs)
        on_island = {
            number for number, rule in enumerate(scenario.rules) if kinds_named(rule.place, scenario, island, parts)
        }
        if on_island - judged:
            batch = MonteCarloBatch(world, scenario, island, makes_maps=False, progress=_setup_progress(progress))
            *_, totals = accumulate_runs(batch, runs, _open_executor(batch, threads, scheduler), progress)
            for number in sorted(on_island - judged):
                score = totals.scores[number]
                assert score.worst is not None
                seed = seed_of_run(scenario, score.worst_run)
                span_s = (score.earliest_s, score.latest_s)
                yield number, RuleVerdict(island, runs, score.runs_held, score.worst, seed, span_s)
            judged |= on_island


def _run_count(runs: int | None, scenario: Scenario) -> int:
    if runs is not None and not 1 <= runs <= MAX_RUNS:
        raise ExecutorError(f"There cannot be {runs:,} runs. Give from 1 to {MAX_RUNS:,}.")
    return runs or scenario.variation.runs


def _lit_islands(world: World, scenario: Scenario) -> list[Island]:
    if islands := islands_at_risk(world, scenario):
        return islands
    raise InputError(f"Nothing is lit in {scenario.name!r}. Give it an ignition, or a zone to be lit in.")


def _setup_progress(progress: Progress) -> Progress:
    """Wrap a progress callback so that all the setting up is reported as one stage, at 0."""
    return lambda stage, share: progress("Making ready", 0)


def _open_executor(
    batch: MonteCarloBatch, threads: int | None, scheduler: str | None
) -> AbstractContextManager[RunExecutor]:
    if scheduler is None:
        return thread_executor(batch, threads)
    try:
        from pyrelago.fire.risk.cluster import cluster_executor
    except ImportError as error:
        raise ExecutorError("A cluster needs Dask. Install Pyrelago with its extra: pyrelago[dask].") from error
    return cluster_executor(batch, scheduler)
