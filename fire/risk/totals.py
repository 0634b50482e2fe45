"""Totals over many runs. All are counts, integers or extremes, so the order of adding runs changes no bit."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from pyrelago.fire.risk.routes import RunLegs
from pyrelago.fire.risk.rule_outcomes import RuleOutcome
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.jit import inlined, kernel

ARRIVAL_SUM = np.dtype([("total_ms", "i8"), ("count", "i4"), ("soonest_s", "f4"), ("run", "i4")])
"""One cell's or part's arrival times over the runs that burn it: their sum and count, and the earliest and its run."""


@dataclass(frozen=True)
class RuleScore:
    """One rule's results over some runs: how many it held in, and its worst outcome."""

    runs_held: int = 0
    worst: RuleOutcome | None = None
    worst_run: int = 0
    """The number of the first run that had the worst outcome."""
    earliest_s: float = math.inf
    latest_s: float = -math.inf
    """The range of the outcomes' times, leaving out runs in which the fire never came."""

    @classmethod
    def from_outcome(cls, outcome: RuleOutcome, run: int) -> RuleScore:
        """Create the score of a single run."""
        if outcome.severity < math.inf:
            return cls(int(outcome.holds), outcome, run, outcome.time_s, outcome.time_s)
        return cls(int(outcome.holds), outcome, run)

    def combine(self, other: RuleScore) -> RuleScore:
        """Return the score of this score's runs and another's together."""
        worse = max(self, other, key=RuleScore._badness)
        earliest_s = min(self.earliest_s, other.earliest_s)
        latest_s = max(self.latest_s, other.latest_s)
        return RuleScore(self.runs_held + other.runs_held, worse.worst, worse.worst_run, earliest_s, latest_s)

    def _badness(self) -> tuple[float, ...]:
        """Return a sort key: a failure is worst, then the higher severity, then the earlier run."""
        return (not self.worst.holds, self.worst.severity, -self.worst_run) if self.worst else ()


@dataclass(eq=False)
class RunTotals:
    """The sums of some runs' arrival times, routes and rule scores, from which risk maps are made.

    The size follows the ground that has burnt in any run, and not the number of runs.
    """

    runs: int = 0
    regions: dict[TileKey, Array] = field(default_factory=dict)
    """An `ARRIVAL_SUM` for each cell of each region that has burnt."""
    objects: Array = field(default_factory=lambda: np.zeros(0, ARRIVAL_SUM))
    legs: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    """The sorted keys of the route legs, as in `RunLegs`."""
    leg_sums: Array = field(default_factory=lambda: np.zeros((0, 5), np.int64))
    """For each leg, the number of runs that have it on a main route, and the sums of its `ends_dm`."""
    scores: dict[int, RuleScore] = field(default_factory=dict)
    """By the rule's index in the scenario's list."""

    @property
    def nbytes(self) -> int:
        """The memory that the sums take."""
        return sum(array.nbytes for array in (*self.regions.values(), self.objects, self.legs, self.leg_sums))

    def add_burn(self, burn: Burn, run: int) -> None:
        """Add the arrival times of one run's cells and objects."""
        for key, region in burn.layer.regions.items():
            _add_times(read_only(region.read().ravel()), run, self._sums(key, region.shape))
        caught_s = burn.events.caught_s
        if len(caught_s) != len(self.objects):
            self.objects = np.zeros(len(caught_s), ARRIVAL_SUM)
        _add_times(read_only(caught_s.astype(np.float32)), run, self.objects)

    def add_legs(self, runs: list[RunLegs]) -> None:
        """Add the main routes of some runs."""
        sums = (np.column_stack([np.ones_like(legs.keys), legs.ends_dm]) for legs in runs)
        self._join_legs([legs.keys for legs in runs], list(sums))

    def add_score(self, rule_index: int, score: RuleScore) -> None:
        """Add a score to that of one rule."""
        self.scores[rule_index] = self.scores.get(rule_index, RuleScore()).combine(score)

    def merge(self, other: RunTotals) -> None:
        """Add the totals of other runs to these."""
        self.runs += other.runs
        for key, sums in other.regions.items():
            _add_sums(read_only(sums.ravel()), self._sums(key, sums.shape))
        if len(other.objects) != len(self.objects):
            self.objects = np.zeros(len(other.objects), ARRIVAL_SUM)
        _add_sums(read_only(other.objects), self.objects)
        self._join_legs([other.legs], [other.leg_sums])
        for rule_index, score in other.scores.items():
            self.add_score(rule_index, score)

    def _sums(self, key: TileKey, shape: tuple[int, ...]) -> Array:
        if key not in self.regions:
            self.regions[key] = np.zeros(shape, ARRIVAL_SUM)
        return self.regions[key].ravel()

    def _join_legs(self, keys: list[Array], sums: list[Array]) -> None:
        rows = np.concatenate([self.leg_sums, *sums])
        self.legs, indices = np.unique(np.concatenate([self.legs, *keys]), return_inverse=True)
        self.leg_sums = np.zeros((len(self.legs), 5), np.int64)
        np.add.at(self.leg_sums, indices, rows)


@inlined
def _add(sums: Array, index: int, total_ms: int, count: int, soonest_s: float, run: int) -> None:
    entry = sums[index]
    if not entry["count"] or soonest_s < entry["soonest_s"] or (soonest_s == entry["soonest_s"] and run < entry["run"]):
        entry["soonest_s"] = soonest_s
        entry["run"] = run
    entry["total_ms"] += total_ms
    entry["count"] += count


@kernel
def _add_times(times_s: Array, run: int, sums: Array) -> None:
    for index in range(len(times_s)):
        if times_s[index] < math.inf:
            _add(sums, index, round(1000.0 * times_s[index]), 1, times_s[index], run)


@kernel
def _add_sums(others: Array, sums: Array) -> None:
    for index in range(len(others)):
        other = others[index]
        if other["count"]:
            _add(sums, index, other["total_ms"], other["count"], other["soonest_s"], other["run"])
