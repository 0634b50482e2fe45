"""Running a scenario many times, for its risk maps or for the verdicts on its rules."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from typing import NamedTuple

from pyrelago.fire.islands import share_of
from pyrelago.fire.risk.crews import Crew, CrewError, add_up, threads
from pyrelago.fire.risk.judging import Finding
from pyrelago.fire.risk.maps import Risk, Risks
from pyrelago.fire.risk.places import meanings
from pyrelago.fire.risk.trial import Trial
from pyrelago.fire.risk.variants import islands_at_risk, seed_of_run
from pyrelago.world.errors import InputError
from pyrelago.world.island import Island
from pyrelago.world.limits import MAX_RUNS
from pyrelago.world.model import World
from pyrelago.world.parts import parts_of
from pyrelago.world.progress import Progress, silent
from pyrelago.world.scenario import Scenario

_SHOW_S = 0.4
_SHOWING_SHARE = 0.1
"""Of the time, at most this goes on maps that are not the last."""


class Verdict(NamedTuple):
    """On one rule."""

    island: Island
    runs: int
    held: int
    worst: Finding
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
    progress: Progress = silent,
    so_far: Callable[[Risk], None] | None = None,
) -> Risk | Risks:
    """Burn a scenario many times, on every island that it lights or on the one named.

    The result is the same whoever does the work. `so_far` sees each island's sharpen in turn.
    """
    islands = _islands(world, scenario) if island is None else [world.island(island)]
    risks = {
        one.name: risk_on(
            world, scenario, one, runs, threads, scheduler, share_of(progress, number, len(islands)), so_far
        )
        for number, one in enumerate(islands)
    }
    return Risks(risks) if len(risks) > 1 else risks[islands[0].name]


def risk_on(
    world: World,
    scenario: Scenario,
    target: Island,
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    so_far: Callable[[Risk], None] | None = None,
) -> Risk:
    """Burn a scenario many times on one of the islands that it lights."""
    runs = _checked(runs, scenario)
    lit = _islands(world, scenario)
    if all(one.id != target.id for one in lit):
        names = " or ".join(repr(one.name) for one in lit)
        raise InputError(f"{scenario.name!r} lights nothing on {target.name!r}. Give the island {names}.")
    trial, show_at = Trial(world, scenario, target, maps=True, progress=_starting(progress)), 0.0
    with closing(add_up(trial, runs, _crew(trial, threads, scheduler), progress)) as tallies:
        for tally in tallies:
            if so_far and tally.runs < runs and (now := time.monotonic()) > show_at:
                so_far(Risk.of(trial, tally))
                show_at = now + max(_SHOW_S, (time.monotonic() - now) / _SHOWING_SHARE)
    return Risk.of(trial, tally)


def try_rules(
    world: World,
    scenario: Scenario,
    *,
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[int, Verdict]]:
    """For each rule whose place is on an island that the scenario lights, its number and the verdict."""
    runs, judged = _checked(runs, scenario), set[int]()
    for island in _islands(world, scenario):
        parts = parts_of(island.objects, world.kit)
        here = {number for number, rule in enumerate(scenario.rules) if meanings(rule.place, scenario, island, parts)}
        if here - judged:
            trial = Trial(world, scenario, island, maps=False, progress=_starting(progress))
            *_, tally = add_up(trial, runs, _crew(trial, threads, scheduler), progress)
            for number in sorted(here - judged):
                score = tally.scores[number]
                assert score.worst is not None
                seed, span_s = seed_of_run(scenario, score.run), (score.earliest_s, score.latest_s)
                yield number, Verdict(island, runs, score.held, score.worst, seed, span_s)
            judged |= here


def _checked(runs: int | None, scenario: Scenario) -> int:
    if runs is not None and not 1 <= runs <= MAX_RUNS:
        raise CrewError(f"There cannot be {runs:,} runs. Give from 1 to {MAX_RUNS:,}.")
    return runs or scenario.variation.runs


def _islands(world: World, scenario: Scenario) -> list[Island]:
    if islands := islands_at_risk(world, scenario):
        return islands
    raise InputError(f"Nothing is lit in {scenario.name!r}. Give it an ignition, or a zone to be lit in.")


def _starting(progress: Progress) -> Progress:
    return lambda stage, share: progress("Making ready", 0)


def _crew(trial: Trial, count: int | None, scheduler: str | None) -> AbstractContextManager[Crew]:
    if scheduler is None:
        return threads(trial, count)
    try:
        from pyrelago.fire.risk.cluster import cluster
    except ImportError as error:
        raise CrewError("A cluster needs Dask. Install Pyrelago with its extra: pyrelago[dask].") from error
    return cluster(trial, scheduler)
