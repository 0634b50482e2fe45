"""The fire solver. It can stop at any time and go on, and after an edit it goes back only as far as it must."""

import math

import numpy as np

from pyrelago.fire.conditions import Conditions, Spark
from pyrelago.fire.field import Field
from pyrelago.fire.front import BUCKET_S, LAST_S
from pyrelago.fire.queue import Queue
from pyrelago.fire.result import ARRIVAL, Burn
from pyrelago.world.layer import Layer
from pyrelago.world.progress import Progress, silent

_SLICE_VISITS = 50_000
"""About 10 ms of work: the grain of cancelling and of checkpoints."""
_WORTH_KEEPING = 0.08
"""Unburning a cell costs about this share of burning it. To keep less than that, starting afresh is quicker."""


class Solver:
    """One island's fire. The result does not depend on how the work is sliced. Use it from one thread at a time."""

    _arrival: Layer

    def __init__(self, conditions: Conditions) -> None:
        self._start(conditions)

    @property
    def conditions(self) -> Conditions:
        return self._field.conditions

    @property
    def clock_s(self) -> float:
        """How far the fire has been followed; infinity once it is out."""
        return math.inf if self._queue.empty and not self._unlit() else self._queue.bucket * BUCKET_S

    @property
    def visits(self) -> int:
        """The cell visits that the present state rests on."""
        return self._queue.work

    @property
    def nbytes(self) -> int:
        """What the cells that the fire has come near take up, with their regions and the latest result."""
        return self._field.nbytes + sum(region.nbytes for region in self._arrival.regions.values())

    @property
    def lookahead_s(self) -> float:
        """In wind a cell can be improved by a neighbour that burns later than it does, by up to about the drift."""
        waiting = self._field.flat.take(self._queue.waiting())
        return 3 * float(np.quantile(np.hypot(waiting["drift_x"], waiting["drift_z"]), 0.9)) if waiting.size else 0.0

    def step(self, until_s: float = math.inf) -> float:
        """Do one slice of the work of passing `until_s`. Returns the earliest arrival time that it changed."""
        queue, stop = self._queue, _bucket(min(until_s, LAST_S)) + 1
        if queue.bucket >= stop:
            return math.inf
        queue.checkpoint()
        next_spark = None
        for spark in self._unlit():
            if _bucket(spark.time_s) > queue.bucket:
                stop = next_spark = min(stop, _bucket(spark.time_s))
                break
            queue.ignite(self._field.index(spark.row, spark.column), spark.time_s)
        if queue.empty:
            queue.skip_to(next_spark or queue.bucket + 1)
            return math.inf
        return queue.run(stop, _SLICE_VISITS)

    def advance(self, until_s: float = math.inf, progress: Progress = silent) -> float:
        """Follow the fire past a time, or until it is out. Returns the earliest arrival time that changed."""
        earliest_s, cells = math.inf, math.prod(self._field.grid.shape)
        while self.clock_s <= min(until_s, LAST_S):
            progress("Burning", min(self.visits / cells, 1.0))
            earliest_s = min(earliest_s, self.step(until_s))
        return earliest_s

    def settle(self, until_s: float = math.inf, progress: Progress = silent) -> None:
        """Follow the fire far enough past a time that the arrivals before it have stopped changing."""
        self.advance(until_s, progress)
        while self.clock_s < LAST_S and self.advance(self.clock_s + self.lookahead_s, progress) <= until_s:
            pass

    def revise(self, conditions: Conditions) -> None:
        """Take up an edited world, keeping all that burned before the fire first came near the edit."""
        old, field = self.conditions, self._field
        if not conditions.same_rules(old):
            self._start(conditions)
            return
        changed = list(conditions.ground_changed_since(old, field.knows_any))
        sparks = set(old.sparks) ^ set(conditions.sparks)
        sparks |= {spark for spark in old.sparks if any(rect.holds(spark.row, spark.column) for rect in changed)}
        reached_s = [field.earliest_s(rect.grown(1)) for rect in changed]
        from_s = min([math.inf, *reached_s, *(spark.time_s for spark in sparks)])
        if self._queue.work_kept(from_s) < _WORTH_KEEPING * self.visits:
            self._start(conditions)
        else:
            self._queue.rewind(from_s)
            field.refill(conditions, changed)

    def result(self) -> Burn:
        self._arrival = self._arrival.with_regions(self._field.take_touched(self.clock_s))
        return Burn(self._arrival, self.clock_s)

    def _start(self, conditions: Conditions) -> None:
        self._field = Field(conditions)
        self._queue = Queue(self._field)
        self._arrival = Layer(ARRIVAL, conditions.island.grid)

    def _unlit(self) -> list[Spark]:
        return [spark for spark in self.conditions.sparks if _bucket(spark.time_s) >= self._queue.bucket]


def _bucket(time_s: float) -> int:
    return int(time_s / BUCKET_S)
