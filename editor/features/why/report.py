"""The answer to "why did this burn?", as a value."""

from __future__ import annotations

from dataclasses import dataclass

from pyrelago.editor.features.why.explanation import CauseLine, describe_chain, describe_outcome
from pyrelago.fire.analysis.causes import CauseStep, cause_chain
from pyrelago.fire.analysis.ground_paths import Cell
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn

FireTarget = str | Cell
"""An object's id, or a sample."""


@dataclass(frozen=True, eq=False)
class CauseReport:
    target: FireTarget
    verdict: str
    steps: tuple[CauseStep, ...] = ()
    lines: tuple[CauseLine, ...] = ()

    @classmethod
    def explain(cls, burn: Burn, conditions: FireConditions, question: FireTarget) -> CauseReport:
        subject = burn.events.parts.index_of(question) if isinstance(question, str) else question
        if subject is None:
            return cls(question, f"{question} is no longer there.")
        steps = cause_chain(burn, subject)
        lines = tuple(describe_chain(steps, burn.events.parts, burn.layer.grid))
        return cls(question, describe_outcome(burn, conditions, subject), tuple(steps), lines)
