"""Finding the checks that plug-ins provide, and running them on a world."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import TypeVar

from pyrelago.editor.checks.assets import check_stamps
from pyrelago.editor.checks.check import Check, CheckCache, CheckJob
from pyrelago.editor.checks.outside import run_outside_check
from pyrelago.editor.checks.results import CheckKind, Result
from pyrelago.editor.registry.discovery import Plugin
from pyrelago.editor.registry.registry import plugin_registry
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.edits.line_pieces import with_exact_ground
from pyrelago.world.model.world import World

T = TypeVar("T")

_Checks = list[tuple[Plugin, Check]]


def check_world(
    world: World,
    *,
    skip: Collection[str] = (),
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> list[Result]:
    """Return the problems that the validators find, and then each rule's verdict. `skip` has the kinds to leave out."""
    kinds = result_kinds()
    if unknown := set(skip) - set(kinds):
        message = f"There is no check called {min(unknown)!r}. The checks are {', '.join(kinds)}."
        raise InputError(" ".join([message, *plugin_registry().errors]))
    if problems := list(check_stamps(CheckJob(world, progress))):  # all else would be checked on the wrong ground
        return problems
    job = CheckJob(with_exact_ground(world, progress), progress, runs=runs, threads=threads, scheduler=scheduler)
    results = list(_validator_results(job, skip))
    if CheckKind.RULE not in skip:
        results += [verdict for verdicts in _rule_verdicts(job) for verdict in verdicts]
    reported = {result.message for result in results}
    return results + [failure for failure in _plugin_failures() if failure.message not in reported]


def run_validators(world: World, cache: CheckCache, progress: Progress) -> Iterator[Result]:
    """Yield the results of every check but the rules. What no edit has touched comes from the cache."""
    return _validator_results(CheckJob(world, progress, cache), ())


def run_rules(world: World, cache: CheckCache, progress: Progress) -> Iterator[list[Result]]:
    """Yield the verdicts on each scenario's rules in turn. What no edit has touched comes from the cache."""
    return _rule_verdicts(CheckJob(world, progress, cache))


def result_kinds() -> list[str]:
    """Return every kind of result that the enabled checks give, the built-in kinds first."""
    return list(dict.fromkeys([*CheckKind, *(kind for _, check in _collect_checks() for kind in check.kinds)]))


def _collect_checks() -> _Checks:
    """Return the enabled checks. A plug-in is disabled if it claims a kind that another check has."""
    registry = plugin_registry()
    checks = registry.collect("pyrelago_checks", Check)
    if not any(plugin.is_built_in for plugin, _ in checks):  # or every world would pass
        raise InputError(" ".join(["The built-in checks cannot be loaded.", *registry.errors]))
    taken: set[str] = set()
    for plugin, check in checks:
        if clashes := taken.intersection(check.kinds):
            registry.disable(plugin, InputError(f"pyrelago_checks gave the kind {min(clashes)!r}, which is taken."))
        if plugin.is_enabled:
            taken.update(check.kinds)
    return [(plugin, check) for plugin, check in checks if plugin.is_enabled]


def _plugin_failures() -> Iterator[Result]:
    """Yield a failing result for each outside plug-in that an error keeps out, since its checks have not run."""
    registry = plugin_registry()
    if registry.preferences_error:
        yield Result("plugin", "The preferences", registry.preferences_error)
    for plugin in registry.outside:
        if plugin.error:
            yield Result("plugin", plugin.name, plugin.error_message)


def _validator_results(job: CheckJob, skip: Collection[str]) -> Iterator[Result]:
    """Yield the results for the world as a whole, then for each island, and then for each scenario."""
    checks = [pair for pair in _collect_checks() if pair[1].id != CheckKind.RULE]

    def run(plugin: Plugin, check: Check, subject: str, find: Callable[[CheckJob], Iterable[Result]]) -> list[Result]:
        wanted = [kind for kind in check.kinds if kind not in skip]
        if not wanted:
            return []
        results = find(job) if plugin.is_built_in else run_outside_check(plugin, check, find, job, wanted[0], subject)
        return [result for result in results if result.kind in wanted]

    for plugin, check in checks:
        if check.for_world:
            yield from run(plugin, check, "The world", check.for_world)
    for island in job.world.islands:
        for plugin, check in checks:
            if check.for_island:
                yield from run(plugin, check, island.name, partial(_call_with, check.for_island, island))
    for scenario in job.world.scenarios:
        for plugin, check in checks:
            if check.for_scenario:
                yield from run(plugin, check, scenario.name, partial(_call_with, check.for_scenario, scenario))


def _call_with(find: Callable[[CheckJob, T], Iterable[Result]], target: T, job: CheckJob) -> Iterable[Result]:
    return find(job, target)


def _rule_verdicts(job: CheckJob) -> Iterator[list[Result]]:
    """Yield each scenario's verdicts. They take many fires each, so they run apart from the validators."""
    (find,) = [check.for_scenario for _, check in _collect_checks() if check.id == CheckKind.RULE]
    assert find is not None
    for scenario in job.world.scenarios:
        yield list(find(job, scenario))
