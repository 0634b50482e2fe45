"""Why something burned: the chain of causes that leads to it from an ignition."""

from __future__ import annotations

import math
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.fire.analysis.ground_paths import Cell, GroundPathTracer
from pyrelago.fire.solver.core import records
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array

Point = tuple[float, float, float]
"""x, the height above the ground, and z, in metres from the island's origin."""


class SpreadMethod(StrEnum):
    """The means by which fire got from one thing to the next."""

    IGNITION = "ignition"
    GROUND = "ground fire"
    CROWN = "crown fire"
    EMBER = "ember"
    FLAME = "flame"
    DEBRIS = "falling debris"
    BLAST = "blast"


class CauseStep(NamedTuple):
    """One link in a chain of causes: how and when fire got from one thing to the next.

    `source` and `target` are objects' indices, or None for the ground.
    """

    method: SpreadMethod
    time_s: float
    source: int | None
    target: int | None
    path: Array
    """The `Point`s that the fire passed, in order."""

    @property
    def length_m(self) -> float:
        """The horizontal length of the path."""
        return float(np.hypot(*np.diff(self.path[:, ::2], axis=0).T).sum())


_METHOD_BY_SEED_KIND = {
    records.MATCH: SpreadMethod.IGNITION,
    records.DYNAMITE: SpreadMethod.BLAST,
    records.BLAST: SpreadMethod.BLAST,
    records.DEBRIS: SpreadMethod.DEBRIS,
    records.TOUCH: SpreadMethod.FLAME,
    records.CROWN: SpreadMethod.CROWN,
    records.EMBER: SpreadMethod.EMBER,
}


def cause_chain(burn: Burn, subject: int | Cell) -> list[CauseStep]:
    """Return the steps by which fire got from an ignition to an object or a cell; none if that has not burnt."""
    return [*_CauseTracer(burn).trace_back(subject)][::-1]


def caught_s(burn: Burn, subject: int | Cell) -> float:
    """Return when an object, given by its index, or a cell catches; infinity if it has not."""
    return float(burn.events.caught_s[subject] if isinstance(subject, int) else burn.layer.value(*subject))


class _CauseTracer:
    """Follows the causes that a burn records, from an object or a cell back to an ignition."""

    def __init__(self, burn: Burn) -> None:
        self._burn = burn
        self._events = burn.events
        self._grid = burn.layer.grid

    @cached_property
    def _ground_paths(self) -> GroundPathTracer:
        return GroundPathTracer(self._burn.layer, self._events.seed_indices)

    def trace_back(self, start: int | Cell) -> Iterator[CauseStep]:
        subject: int | Cell | None = start
        seen = set()  # times should fall along a chain, but a loop would hang a worker, so check
        while subject is not None and subject not in seen and (time_s := caught_s(self._burn, subject)) < math.inf:
            seen.add(subject)
            if isinstance(subject, int):
                by, source = (int(self._events.burn_states[name][subject]) for name in ("by", "source"))
                if by != records.BY_SEED:
                    cause = self._subject(by, source)
                    yield self._step(SpreadMethod.FLAME, time_s, cause, subject)
                    subject = cause
                    continue
            else:
                source = int(self._events.seed_indices.value(*subject))
                cells = self._ground_paths.trace_back(subject)
                if len(cells) > 1:
                    path = np.array([self._point(cell) for cell in reversed(cells)])
                    yield CauseStep(SpreadMethod.GROUND, time_s, None, None, path)
                subject = cells[-1]
            seed = self._events.seeds[source]
            cause = self._subject(int(seed["by"]), int(seed["source"]))
            step = self._step(_METHOD_BY_SEED_KIND[int(seed["kind"])], float(seed["time_s"]), cause, subject)
            if cause is None and (step.method is SpreadMethod.BLAST or step.target is not None):
                step.path[0] = [seed["shape"][name] for name in ("x", "top", "z")]
            yield step
            subject = cause

    def _subject(self, by: int, source: int) -> int | Cell | None:
        if by == records.BY_CELL:
            row, column = divmod(source, self._grid.columns + 2)
            return row - 1, column - 1
        return source if by == records.BY_OBJECT else None

    def _step(self, method: SpreadMethod, time_s: float, source: int | Cell | None, target: int | Cell) -> CauseStep:
        path = np.array([self._point(target if source is None else source), self._point(target)])
        first, second = (end if isinstance(end, int) else None for end in (source, target))
        return CauseStep(method, time_s, first, second, path)

    def _point(self, subject: int | Cell) -> Point:
        if not isinstance(subject, int):
            return subject[1] * self._grid.spacing_m, 0.0, subject[0] * self._grid.spacing_m
        shape = self._events.parts.objects["shape"][subject]
        return shape["x"], (shape["bottom"] + shape["top"]) / 2, shape["z"]
