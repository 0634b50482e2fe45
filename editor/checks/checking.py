"""Running every check on a world, and running again only those that an edit bears on."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial

from pyrelago.editor.checks.assets import check_budget, check_files, check_meshes
from pyrelago.editor.checks.ignitions import check_ignitions
from pyrelago.editor.checks.objects import check_objects
from pyrelago.editor.checks.results import Kind, Result
from pyrelago.editor.checks.rules import check_rules
from pyrelago.fire.risk.variants import risk_inputs
from pyrelago.world.errors import InputError
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, silent

Memo = dict[object, tuple[object, list[Result]]]
"""For each check, what it last depended on and what it found."""


def check_world(
    world: World,
    *,
    skip: Collection[str] = (),
    runs: int | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> list[Result]:
    """Every validator's faults, and then every rule's verdict. `skip` has the kinds to leave out."""
    if strays := set(skip) - set(Kind):
        raise InputError(f"There is no check called {min(strays)!r}. The checks are {', '.join(Kind)}.")
    results = [result for result in validate(world, {}, progress, skip) if result.kind not in skip]
    for scenario in () if Kind.RULE in skip else world.scenarios:
        results += check_rules(world, scenario, progress, runs, threads, scheduler)
    return results


def validate(world: World, memo: Memo, progress: Progress, skip: Collection[str] = ()) -> Iterator[Result]:
    """An island's files are read once for each memo, unless one is damaged and so may have been restored since."""

    def tried(kind: Kind, subject: str, check: Callable[[], Iterable[Result]]) -> list[Result]:
        """A check that cannot be made fails, unless the cause is a damaged file that has been reported."""
        try:
            return list(check())
        except InputError as error:
            return [] if str(error) in reported else [Result(kind, subject, f"It cannot be checked. {error}")]

    reported: set[str] = set()
    if Kind.MESH not in skip:
        yield from check_meshes(world, progress)
    for island in world.islands:
        key, inputs = (Kind.FILE, island.id), (island.name, island.grid, island.height, island.objects, world.kit)
        if Kind.FILE not in skip and (faults := _recalled(memo, key, None, partial(check_files, island, progress))):
            del memo[key]
            reported |= {fault.message for fault in faults}
            yield from faults
        yield from check_budget(world, island)
        objects = partial(_recalled, memo, island.id, inputs, partial(check_objects, world, island, progress))
        yield from tried(Kind.FLOATING, island.name, objects)
    for scenario in world.scenarios:
        yield from tried(Kind.IGNITION, scenario.name, partial(check_ignitions, world, scenario))


def verdicts(world: World, memo: Memo, progress: Progress) -> Iterator[list[Result]]:
    """Scenario by scenario."""
    for one in world.scenarios:
        inputs = risk_inputs(world, one), one.rules, one.guards, world.presentation
        yield _recalled(memo, (Kind.RULE, one.name), inputs, partial(check_rules, world, one, progress))


def _recalled(memo: Memo, key: object, inputs: object, check: Callable[[], Iterable[Result]]) -> list[Result]:
    if key not in memo or memo[key][0] != inputs:
        memo[key] = inputs, list(check())
    return memo[key][1]
