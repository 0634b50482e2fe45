"""A diff as text for people, and as JSON for scripts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from pyrelago.editor.checks.results import Result
from pyrelago.editor.diff.fire_effects import ScenarioEffect, ScenarioOutcome
from pyrelago.world.version_control.diff.change import WorldChange
from pyrelago.world.version_control.diff.wording import area_text, count_text

NO_CHANGES = "Nothing has changed."


def as_text(changes: Sequence[WorldChange], effects: Sequence[ScenarioEffect] | None) -> str:
    """Return the changes under the names of their islands, and then their effects."""
    if not changes:
        return NO_CHANGES
    lines = []
    for island, group in groupby(changes, lambda change: change.island):
        lines += [f"On {island}:" if island else "In the whole world:", *(f"  {change.text}" for change in group)]
    if effects:
        lines.append("Fires:")
    for effect in effects or ():
        lines += [f"  {effect_text(effect)}", *(f"    {rule_text(*verdicts)}" for verdicts in effect.rules)]
    return "\n".join(lines)


def as_json(changes: Sequence[WorldChange], effects: Sequence[ScenarioEffect] | None) -> str:
    """Return one JSON object. Its scenarios are null if the fires were left out."""
    listed = [
        {"kind": one.kind, "action": one.action, "text": one.text, "island": one.island, "place": one.place}
        | dict(one.details)
        for one in changes
    ]
    scenarios = None if effects is None else list(map(_effect_json, effects))
    return json.dumps({"changed": bool(changes), "changes": listed, "scenarios": scenarios})


def effect_text(effect: ScenarioEffect) -> str:
    """Return a sentence about what a scenario burns, before and after."""
    name, affected, before, after = effect
    if not affected:
        return f"{name!r} is not affected"
    if not (before and after):
        return f"{name!r} is new, and {_burn_text(after)}" if after else f"{name!r} is gone; it {_burn_text(before)}"
    if before.error or after.error:
        return f"{name!r} {_burn_text(after)} (before: {_burn_text(before)})"
    if (before.burned_area_m2, before.objects) == (after.burned_area_m2, after.objects):
        return f"{name!r} {_burn_text(after)}, as before"
    notes = [f"before: {_amount_text(before)}"]
    if growth_m2 := after.burned_area_m2 - before.burned_area_m2:
        notes.append(f"{area_text(abs(growth_m2))} {'more' if growth_m2 > 0 else 'less'}")
    if newly_burnt := after.objects - before.objects:
        notes.append(f"{count_text(len(newly_burnt), 'object')} newly burnt")
    if spared := before.objects - after.objects:
        notes.append(f"{count_text(len(spared), 'object')} no longer burnt")
    return f"{name!r} {_burn_text(after)} ({'; '.join(notes)})"


def rule_text(before: Result | None, after: Result | None) -> str:
    """Return a sentence about a rule's verdict, before and after."""
    if after is None:
        assert before is not None
        return f"Rule removed: {before.subject} ({_runs_text(before)})"
    verdict = "holds" if after.passed else "fails"
    if before is None:
        return f"New rule {verdict}: {after.subject} ({_runs_text(after)})"
    heading = f"Still {verdict}" if before.passed == after.passed else f"Now {verdict}"
    return f"{heading}: {after.subject} ({_runs_text(after)}; before: {_runs_text(before)})"


def _runs_text(rule: Result) -> str:
    return f"held in {rule.held:,} of {count_text(rule.runs, 'run')}" if rule.runs else rule.message.removesuffix(".")


def _burn_text(outcome: ScenarioOutcome | None) -> str:
    assert outcome is not None
    return f"cannot be burnt: {outcome.error.removesuffix('.')}" if outcome.error else f"burns {_amount_text(outcome)}"


def _amount_text(outcome: ScenarioOutcome) -> str:
    return f"{area_text(outcome.burned_area_m2)} and {count_text(len(outcome.objects), 'object')}"


def _effect_json(effect: ScenarioEffect) -> dict[str, Any]:
    return {
        "name": effect.name,
        "affected": effect.affected,
        "before": _outcome_json(effect.before),
        "after": _outcome_json(effect.after),
        "rules": [{"before": _rule_json(before), "after": _rule_json(after)} for before, after in effect.rules],
    }


def _outcome_json(outcome: ScenarioOutcome | None) -> dict[str, Any] | None:
    if outcome is None:
        return None
    return {"burned_area_m2": outcome.burned_area_m2, "objects": sorted(outcome.objects), "error": outcome.error}


def _rule_json(rule: Result | None) -> dict[str, Any] | None:
    names = "subject", "topic", "passed", "runs", "held", "message"
    return None if rule is None else {name: getattr(rule, name) for name in names}
