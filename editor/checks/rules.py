"""The verdicts on a scenario's rules, in words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.fire.risk.assessment import RuleVerdict, evaluate_rules
from pyrelago.fire.risk.executors import ExecutorError
from pyrelago.fire.risk.places import kinds_named
from pyrelago.fire.risk.variants import islands_at_risk, vary_scenario
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress
from pyrelago.world.core.record import unused_name
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import part_table
from pyrelago.world.scenario.rules import PoolHolds, Reached, Rule, Survives
from pyrelago.world.scenario.scenario import Scenario


def check_rules(
    world: World,
    scenario: Scenario,
    progress: Progress,
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    """One for each. A rule that cannot be tried fails."""
    verdicts = dict[int, RuleVerdict]()
    fault = ""
    try:
        if scenario.rules:
            verdicts = dict(
                evaluate_rules(world, scenario, runs=runs, threads=threads, scheduler=scheduler, progress=progress)
            )
    except ExecutorError:
        raise
    except InputError as error:
        fault = str(error)
    results = []
    topics = _topics(scenario.rules)
    for number, rule in enumerate(scenario.rules):
        found = partial(Result, CheckKind.RULE, str(rule), scenario=scenario.name, rule=number, topic=topics[number])
        if not fault and len(meant := _meanings(world, scenario, rule.place)) > 1:
            results.append(found(f"{rule.place!r} is the name of {' and '.join(meant)}. Rename all but one."))
        elif number in verdicts:
            results.append(_told(found, world, rule, scenario, verdicts[number]))
        elif fault:
            results.append(found(f"It cannot be tried. {fault}"))
        else:
            lost = f"No zone, path, guard or object is called {rule.place!r} where the scenario is lit."
            results.append(found(lost, fix=Fix("Remove the rule", partial(_without, scenario.name, rule))))
    return results


def _meanings(world: World, scenario: Scenario, name: str) -> list[str]:
    return [
        f"{kind} on {island.name}"
        for island in islands_at_risk(world, scenario)
        for kind in kinds_named(name, scenario, island, part_table(island.objects, world.prefabs))
    ]


def _told(found: partial[Result], world: World, rule: Rule, scenario: Scenario, verdict: RuleVerdict) -> Result:
    island, runs, held, worst, seed, (earliest_s, latest_s) = verdict
    x = round(island.grid.origin[0] + worst.x, 1)
    z = round(island.grid.origin[1] + worst.z, 1)
    message = f"It holds in {held:,} of {runs:,} runs{_terms(rule, scenario)}."
    wind = vary_scenario(scenario, island, seed).wind
    if held < runs:
        varies = scenario.variation.speed_range_m_s or scenario.variation.bearing_range_deg
        weather = f" (wind {wind.speed_m_s:g} m/s toward {wind.bearing_deg:g}°)" * bool(varies)
        where = f"({x:.0f}, {z:.0f})" + f" on {island.name}" * (len(world.islands) > 1)
        message += f" With seed {seed}{weather}, {worst.message}, at {where}."
    else:
        message += f" At worst, {worst.message}."
    if isinstance(rule, Reached) and latest_s - earliest_s >= 0.1:
        message += f" When fire comes, it is between {earliest_s:.1f} and {latest_s:.1f} s."
    passed = 100 * held >= rule.share_percent * runs - 1e-6
    return found(message, passed, island.name, (x, z), runs=runs, held=held, seed=seed, time_s=round(worst.time_s, 1))


def _topics(rules: Sequence[Rule]) -> list[str]:
    topics: list[str] = []
    for rule in rules:
        topics.append(unused_name(f"{rule.place}: {rule.kind}", topics))
    return topics


def _terms(rule: Rule, scenario: Scenario) -> str:
    """How the runs differ from the fire that the designer sees."""
    zone = scenario.variation.zone
    until_s = scenario.variation.until_s
    cut_short = until_s and isinstance(rule, Survives | PoolHolds)
    return f" of {until_s:g} s" * bool(cut_short) + f", lit at random in {zone}" * bool(zone)


def _without(name: str, rule: Rule, world: World) -> World:
    scenario = world.scenario(name)
    return world.with_scenario(scenario.replace(rules=[one for one in scenario.rules if one != rule]))
