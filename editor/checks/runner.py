"""Running every check on a world, and running again only those that an edit bears on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

from pyrelago.editor.checks.assets import check_budget, check_files, check_meshes
from pyrelago.editor.checks.ignitions import check_ignitions
from pyrelago.editor.checks.objects import check_objects
from pyrelago.editor.checks.results import CheckKind, Result
from pyrelago.editor.checks.rules import check_rules
from pyrelago.fire.risk.variants import risk_inputs
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.world import World

CheckCache = dict[object, tuple[object, list[Result]]]
"""For each check, what it last depended on and what it found."""


def check_world(
    world: World,
    *,
    skip: Collection[str] = (),
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> list[Result]:
    """Every validator's faults, and then every rule's verdict. `skip` has the kinds to leave out."""
    if strays := set(skip) - set(CheckKind):
        raise InputError(f"There is no check called {min(strays)!r}. The checks are {', '.join(CheckKind)}.")
    results = [result for result in run_validators(world, {}, progress, skip) if result.kind not in skip]
    for scenario in () if CheckKind.RULE in skip else world.scenarios:
        results += check_rules(world, scenario, progress, runs, threads, scheduler)
    return results


def run_validators(world: World, memo: CheckCache, progress: Progress, skip: Collection[str] = ()) -> Iterator[Result]:
    """An island's files are read once for each memo, unless one is damaged and so may have been restored since."""

    def tried(kind: CheckKind, subject: str, check: Callable[[], Iterable[Result]]) -> list[Result]:
        """A check that cannot be made fails, unless the cause is a damaged file that has been reported."""
        try:
            return list(check())
        except InputError as error:
            return [] if str(error) in reported else [Result(kind, subject, f"It cannot be checked. {error}")]

    reported: set[str] = set()
    if CheckKind.MESH not in skip:
        yield from check_meshes(world, progress)
    for island in world.islands:
        key = (CheckKind.FILE, island.id)
        inputs = (island.name, island.grid, island.height, island.objects, world.prefabs)
        if CheckKind.FILE not in skip and (
            faults := _recalled(memo, key, None, partial(check_files, island, progress))
        ):
            del memo[key]
            reported |= {fault.message for fault in faults}
            yield from faults
        yield from check_budget(world, island)
        objects = partial(_recalled, memo, island.id, inputs, partial(check_objects, world, island, progress))
        yield from tried(CheckKind.FLOATING, island.name, objects)
    for scenario in world.scenarios:
        yield from tried(CheckKind.IGNITION, scenario.name, partial(check_ignitions, world, scenario))


def run_rules(world: World, memo: CheckCache, progress: Progress) -> Iterator[list[Result]]:
    """Scenario by scenario."""
    for one in world.scenarios:
        inputs = risk_inputs(world, one), one.rules, one.guards, world.presentation
        yield _recalled(memo, (CheckKind.RULE, one.name), inputs, partial(check_rules, world, one, progress))


def _recalled(memo: CheckCache, key: object, inputs: object, check: Callable[[], Iterable[Result]]) -> list[Result]:
    if key not in memo or memo[key][0] != inputs:
        memo[key] = inputs, list(check())
    return memo[key][1]
