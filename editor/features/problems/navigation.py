"""Taking the designer to what a check has found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyrelago.editor.app.tools.navigation import fly_to
from pyrelago.editor.checks.results import CheckKind, Result
from pyrelago.editor.features.problems.checker import ProblemChecker
from pyrelago.editor.features.problems.rule_edits import selection_for_place
from pyrelago.editor.scene.selected import SelectedObject
from pyrelago.world.scenario.rules import PoolHolds

if TYPE_CHECKING:
    from pyrelago.editor.app.session.session import Session

_NEAR_M = 45.0
_RULE_M = 130.0
_OF_OBJECTS = CheckKind.FLOATING, CheckKind.BURIED, CheckKind.UNSUPPORTED


def show_result(session: Session, result: Result) -> None:
    """With its scenario on show, and what is at fault picked."""
    names = [one.name for one in session.world.scenarios]
    if result.scenario in names and result.scenario != session.scenario.name:
        session.selection.choose_scenario(names.index(result.scenario))
    if result.place:
        distances_m: dict[str, float] = {CheckKind.RULE: _RULE_M, CheckKind.BUDGET: 2500}
        fly_to(session, *result.place, distances_m.get(result.kind, _NEAR_M))
    session.extension(ProblemChecker).set_marker(result.place)
    if result.kind in _OF_OBJECTS:
        session.selection.select(SelectedObject(result.subject))
    elif result.rule is not None and result.rule < len(session.scenario.rules):
        session.selection.select(selection_for_place(session, session.scenario.rules[result.rule].place))


def load_worst_run(session: Session, result: Result) -> None:
    """For the pool, the player is stood where it is fullest."""
    show_result(session, result)
    if result.scenario == session.scenario.name and result.time_s is not None:
        session.show_run(result.seed, result.time_s)
        if any(at == result.rule and isinstance(one, PoolHolds) for at, one in enumerate(session.scenario.rules)):
            session.view_options.set_marker(result.place)
