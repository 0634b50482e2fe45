"""What the changes to a world do to each scenario: what burns, and how its rules fare, before and after."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from pyrelago.editor.checks.check import CheckJob
from pyrelago.editor.checks.results import Result
from pyrelago.editor.checks.rules import check_rules
from pyrelago.fire.risk.variants import islands_at_risk
from pyrelago.fire.solver.islands import lit_islands
from pyrelago.fire.solver.solve import burn
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.model.world import World
from pyrelago.world.scenario.scenario import Scenario
from pyrelago.world.version_control.diff.change import ChangeAction, ChangeKind, WorldChange
from pyrelago.world.version_control.diff.fields import field_differences

_FIELDS_WITHOUT_EFFECT = "name", "view", "crowds"
_BURNING_KINDS = ChangeKind.MATERIAL, ChangeKind.SPECIES, ChangeKind.PREFAB


class ScenarioOutcome(NamedTuple):
    """What a scenario's fire does in one version of a world."""

    burned_area_m2: float
    objects: frozenset[str]
    """The ids of the objects that burn."""
    rules: list[Result]
    error: str | None = None
    """Why the fire cannot be solved, if it cannot."""


class ScenarioEffect(NamedTuple):
    """One scenario's outcome before and after. It has none in a version that lacks it, nor if it is not `affected`."""

    name: str
    affected: bool
    before: ScenarioOutcome | None = None
    after: ScenarioOutcome | None = None

    @property
    def rules(self) -> list[tuple[Result | None, Result | None]]:
        """Each rule's verdict before and after, or None where it is not a rule.

        Rules are matched by their words, and the rest by their place and kind, so that tuning one keeps it one rule.
        """
        old = list(self.before.rules if self.before else ())
        new = self.after.rules if self.after else []
        matches: dict[int, Result] = {}
        for key in (attrgetter("subject"), attrgetter("topic")):
            for index, rule in enumerate(new):
                if index not in matches and (match := next((one for one in old if key(one) == key(rule)), None)):
                    matches[index] = match
                    old.remove(match)
        return [*((matches.get(index), rule) for index, rule in enumerate(new)), *((rule, None) for rule in old)]


def scenario_effects(
    old: World,
    new: World,
    changes: Sequence[WorldChange],
    *,
    runs: int | None = None,
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Iterator[ScenarioEffect]:
    """Yield the effect of two worlds' `changes` on each scenario. One that they cannot affect is not solved."""

    def outcome(world: World, scenario: Scenario | None, when: str) -> ScenarioOutcome | None:
        if scenario is None:
            return None
        stage = f"Burning {scenario.name!r} {when}"
        job = CheckJob(world, lambda _, share: progress(stage, share), runs=runs, threads=threads)
        return _outcome(job, scenario)

    old_by_id = {scenario.id: scenario for scenario in old.scenarios}
    new_by_id = {scenario.id: scenario for scenario in new.scenarios}
    for id, scenario in (old_by_id | new_by_id).items():
        before = old_by_id.get(id)
        after = new_by_id.get(id)
        if before and after and not _is_affected(new, before, after, changes):
            yield ScenarioEffect(scenario.name, False)
        else:
            yield ScenarioEffect(scenario.name, True, outcome(old, before, "before"), outcome(new, after, "after"))


def _is_affected(world: World, before: Scenario, after: Scenario, changes: Sequence[WorldChange]) -> bool:
    if field_differences(before, after, _FIELDS_WITHOUT_EFFECT):
        return True
    try:
        island_ids = {island.id for island in (*lit_islands(world, after), *islands_at_risk(world, after))}
    except InputError:
        return bool(changes)
    return any(_may_affect(change, island_ids) for change in changes)


def _may_affect(change: WorldChange, island_ids: set[str]) -> bool:
    """A material, species or prefab that comes or goes matters only through the islands, whose changes show that."""
    if change.kind is ChangeKind.ISLAND and change.action is ChangeAction.RENAMED:
        return False
    if change.island_id:
        return change.island_id in island_ids
    if change.kind is ChangeKind.SETTINGS:
        return change.details["name"] in ("fire", "presentation")
    return change.kind in _BURNING_KINDS and change.action is ChangeAction.CHANGED


def _outcome(job: CheckJob, scenario: Scenario) -> ScenarioOutcome:
    rules = check_rules(job, scenario)
    if not scenario.ignitions:
        return ScenarioOutcome(0.0, frozenset(), rules)
    try:
        fire = burn(job.world, scenario, progress=job.progress)
    except InputError as error:
        return ScenarioOutcome(0.0, frozenset(), rules, str(error))
    return ScenarioOutcome(fire.burned_area_m2, frozenset(fire.objects), rules)
