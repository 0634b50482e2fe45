"""Taking the designer to what a check has found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrelago.editor.app.tools.navigation import fly_to
from pyrelago.editor.checks.results import CheckKind, Result
from pyrelago.editor.features.problems.checker import ProblemChecker
from pyrelago.editor.features.problems.rule_edits import selection_for_place
from pyrelago.editor.scene.selected import SelectedLine, SelectedObject
from pyrelago.world.scenario.rules import PoolHolds

if TYPE_CHECKING:
    from pyrelago.editor.app.session.session import Session

_DEFAULT_DISTANCE_M = 45.0
_DISTANCES_M: dict[str, float] = {CheckKind.RULE: 130.0, CheckKind.BUDGET: 2500}
_OBJECT_CHECKS = CheckKind.FLOATING, CheckKind.BURIED, CheckKind.UNSUPPORTED


def show_result(session: Session, result: Result) -> None:
    """Switch to a result's scenario, fly the camera to its place, and select the thing that it is about."""
    names = [scenario.name for scenario in session.world.scenarios]
    if result.scenario in names and result.scenario != session.scenario.name:
        session.selection.choose_scenario(names.index(result.scenario))
    if result.place:
        fly_to(session, *result.place, _DISTANCES_M.get(result.kind, _DEFAULT_DISTANCE_M))
    session.extension(ProblemChecker).set_marker(result.place)
    if result.kind in _OBJECT_CHECKS:
        placement = session.island.objects.by_name.get(result.subject)
        line = placement.line if placement else None
        session.selection.select(SelectedLine(line) if line else SelectedObject(result.subject))
    elif result.rule is not None and result.rule < len(session.scenario.rules):
        session.selection.select(selection_for_place(session, session.scenario.rules[result.rule].place))


def load_worst_run(session: Session, result: Result) -> None:
    """Load the run in which a rule did worst. For a pool rule, put the viewpoint where the pool is fullest."""
    show_result(session, result)
    if result.scenario == session.scenario.name and result.time_s is not None:
        session.show_run(result.seed, result.time_s)
        if any(
            index == result.rule and isinstance(rule, PoolHolds) for index, rule in enumerate(session.scenario.rules)
        ):
            session.view_options.set_marker(result.place)
