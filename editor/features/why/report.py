"""The answer to "why did this burn?", as a value."""

from __future__ import annotations

from dataclasses import dataclass

from pyrelago.editor.features.why.explanation import CauseLine, describe_chain, describe_outcome
from pyrelago.fire.analysis.causes import CauseStep, cause_chain
from pyrelago.fire.analysis.ground_paths import Cell
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn

FireTarget = str | Cell
"""What a question is about: a part's id, or a cell of the ground."""


@dataclass(frozen=True, eq=False)
class CauseReport:
    """How and when the fire reached a part or a cell, as steps to draw and as lines of text."""

    target: FireTarget
    verdict: str
    steps: tuple[CauseStep, ...] = ()
    lines: tuple[CauseLine, ...] = ()

    @classmethod
    def explain(cls, burn: Burn, conditions: FireConditions, target: FireTarget) -> CauseReport:
        """Trace the fire back from a target to its ignition, and return the report."""
        subject = burn.events.parts.index_of(target) if isinstance(target, str) else target
        if subject is None:
            return cls(target, f"{target} is no longer there.")
        steps = cause_chain(burn, subject)
        lines = tuple(describe_chain(steps, burn.events.parts, burn.layer.grid))
        return cls(target, describe_outcome(burn, conditions, subject), tuple(steps), lines)
