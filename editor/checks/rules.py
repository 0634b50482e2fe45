"""Checking a scenario's fire rules over many runs, and wording the verdicts."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.results import CheckKind, Fix, Result
from pyrelago.fire.risk.assessment import RuleVerdict, evaluate_rules
from pyrelago.fire.risk.executors import ExecutorError
from pyrelago.fire.risk.places import kinds_named
from pyrelago.fire.risk.variants import islands_at_risk, risk_inputs, vary_scenario
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import unused_name
from pyrelago.world.model.world import World
from pyrelago.world.objects.parts import part_table
from pyrelago.world.scenario.rules import PoolHolds, Reached, Rule, Survives
from pyrelago.world.scenario.scenario import Scenario

_PLACE_KINDS = "zone, path, guard, marker, object, or line or group of objects"


def check_rules(job: CheckJob, scenario: Scenario) -> list[Result]:
    """Return a result for each of a scenario's rules. A rule that cannot be evaluated fails."""
    inputs = risk_inputs(job.world, scenario), scenario.rules, scenario.guards, job.world.presentation
    return job.cached((CheckKind.RULE, scenario.name), inputs, partial(_rule_results, job, scenario))


def _rule_results(job: CheckJob, scenario: Scenario) -> list[Result]:
    world = job.world
    verdicts = dict[int, RuleVerdict]()
    failure = ""
    try:
        if scenario.rules:
            verdicts = dict(
                evaluate_rules(
                    world, scenario, runs=job.runs, threads=job.threads, scheduler=job.scheduler, progress=job.progress
                )
            )
    except ExecutorError:
        raise
    except InputError as error:
        failure = str(error)
    results = []
    topics = _topics(scenario.rules)
    for number, rule in enumerate(scenario.rules):
        make_result = partial(
            Result, CheckKind.RULE, str(rule), scenario=scenario.name, rule=number, topic=topics[number]
        )
        if not failure and len(namesakes := _things_named(world, scenario, rule.place)) > 1:
            results.append(make_result(f"{rule.place!r} is the name of {' and '.join(namesakes)}. Rename all but one."))
        elif number in verdicts:
            results.append(_verdict_result(make_result, world, rule, scenario, verdicts[number]))
        elif failure:
            results.append(make_result(f"It cannot be tried. {failure}"))
        else:
            message = f"No {_PLACE_KINDS} is called {rule.place!r} where the scenario is lit."
            results.append(make_result(message, fix=Fix("Remove the rule", partial(_remove_rule, scenario.name, rule))))
    return results


def _things_named(world: World, scenario: Scenario, name: str) -> list[str]:
    """Return a phrase for each thing that a rule's place may stand for."""
    return [
        f"{kind} on {island.name}"
        for island in islands_at_risk(world, scenario)
        for kind in kinds_named(name, scenario, island, part_table(island.objects, world.prefabs))
    ]


def _verdict_result(
    make_result: partial[Result], world: World, rule: Rule, scenario: Scenario, verdict: RuleVerdict
) -> Result:
    island, runs, held, worst, seed, (earliest_s, latest_s) = verdict
    x = round(island.grid.origin[0] + worst.x, 1)
    z = round(island.grid.origin[1] + worst.z, 1)
    message = f"It holds in {held:,} of {runs:,} runs{_run_conditions(rule, scenario)}."
    wind = vary_scenario(scenario, island, seed).wind
    if held < runs:
        wind_varies = scenario.variation.speed_range_m_s or scenario.variation.bearing_range_deg
        weather = f" (wind {wind.speed_m_s:g} m/s toward {wind.bearing_deg:g}°)" if wind_varies else ""
        where = f"({x:.0f}, {z:.0f})"
        if len(world.islands) > 1:
            where += f" on {island.name}"
        message += f" With seed {seed}{weather}, {worst.message}, at {where}."
    else:
        message += f" At worst, {worst.message}."
    if isinstance(rule, Reached) and latest_s - earliest_s >= 0.1:
        message += f" When fire comes, it is between {earliest_s:.1f} and {latest_s:.1f} s."
    passed = 100 * held >= rule.share_percent * runs - 1e-6
    return make_result(
        message, passed, island.name, (x, z), runs=runs, held=held, seed=seed, time_s=round(worst.time_s, 1)
    )


def _topics(rules: Sequence[Rule]) -> list[str]:
    topics: list[str] = []
    for rule in rules:
        topics.append(unused_name(f"{rule.place}: {rule.kind}", topics))
    return topics


def _run_conditions(rule: Rule, scenario: Scenario) -> str:
    """Return a phrase that says how the runs differ from the fire that the designer sees."""
    zone = scenario.variation.zone
    until_s = scenario.variation.until_s
    duration = f" of {until_s:g} s" if until_s and isinstance(rule, Survives | PoolHolds) else ""
    return f"{duration}, lit at random in {zone}" if zone else duration


def _remove_rule(name: str, rule: Rule, world: World) -> World:
    scenario = world.scenario(name)
    return world.with_scenario(scenario.replace(rules=[other for other in scenario.rules if other != rule]))
