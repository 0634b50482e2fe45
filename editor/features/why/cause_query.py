"""The question "why did this burn?", which is answered again for each new fire."""

from __future__ import annotations

from dataclasses import dataclass

from psygnal import Signal

from pyrelago.editor.features.why.explanation import CauseLine, describe_chain, describe_outcome
from pyrelago.fire.analysis.causes import CauseStep, cause_chain
from pyrelago.fire.analysis.ground_paths import Cell
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.result import Burn
from pyrelago.streaming.background_value import BackgroundValue
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import PartTable

FireTarget = str | Cell
"""An object's id, or a sample."""


def first_to_catch(parts: PartTable, fates: Array | None, name: str, part: str | None) -> FireTarget | None:
    """That part of a placement; or with none named, the one that catches first."""
    members = [index for index in parts.indices_of_placement(name).tolist() if part in (None, parts.part(index).id)]
    return (
        parts.id(min(members, key=lambda index: 0 if fates is None else fates["caught_s"][index])) if members else None
    )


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


class CauseQuery:
    changed = Signal()

    def __init__(self, workers: WorkerPool) -> None:
        self.target: FireTarget | None = None
        self._solved: tuple[Burn, FireConditions] | None = None
        self._latest: BackgroundValue[CauseReport] = BackgroundValue(workers)
        self._latest.changed.connect(self.changed.emit)

    @property
    def report(self) -> CauseReport | None:
        return self._latest.value

    def ask(self, question: FireTarget | None) -> None:
        self.target = question
        self._latest.set(None, None)
        self.follow(self._solved)
        self.changed.emit()

    def follow(self, solved: tuple[Burn, FireConditions] | None) -> None:
        self._solved = solved
        question = self.target
        if solved and question:
            self._latest.request(
                (solved[0].events, question), lambda old, progress: CauseReport.explain(*solved, question)
            )
