"""Sums over runs. All are counts, whole numbers or extremes, so the order in which runs are added changes no bit."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from pyrelago.fire.risk.routes import RunLegs
from pyrelago.fire.risk.rule_outcomes import RuleOutcome
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.jit import inlined, kernel

ARRIVAL_SUM = np.dtype([("total_ms", "i8"), ("count", "i4"), ("soonest_s", "f4"), ("run", "i4")])
"""Of one cell or object, over the runs that burn it: its times added up, and the earliest, with the run that had it."""


@dataclass(frozen=True)
class RuleScore:
    """Of one rule."""

    runs_held: int = 0
    worst: RuleOutcome | None = None
    worst_run: int = 0
    """The first that had that finding."""
    earliest_s: float = math.inf
    latest_s: float = -math.inf
    """Of the findings' times, leaving out runs in which nothing happened to be timed."""

    @classmethod
    def from_outcome(cls, finding: RuleOutcome, run: int) -> RuleScore:
        score = cls(int(finding.holds), finding, run)
        return (
            replace(score, earliest_s=finding.time_s, latest_s=finding.time_s) if finding.severity < math.inf else score
        )

    def combine(self, other: RuleScore) -> RuleScore:
        worst = max(
            self, other, key=lambda one: (not one.worst.holds, one.worst.severity, -one.worst_run) if one.worst else ()
        )
        earliest_s = min(self.earliest_s, other.earliest_s)
        latest_s = max(self.latest_s, other.latest_s)
        return RuleScore(self.runs_held + other.runs_held, worst.worst, worst.worst_run, earliest_s, latest_s)


@dataclass(eq=False)
class RunTotals:
    """Its size follows the ground that has burnt in any run, and not the number of runs."""

    runs: int = 0
    regions: dict[TileKey, Array] = field(default_factory=dict)
    objects: Array = field(default_factory=lambda: np.zeros(0, ARRIVAL_SUM))
    legs: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    leg_sums: Array = field(default_factory=lambda: np.zeros((0, 5), np.int64))
    """For each of those keys, in how many runs it is a main route, and its ends added up."""
    scores: dict[int, RuleScore] = field(default_factory=dict)
    """By the rule's place in the scenario's list."""

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (*self.regions.values(), self.objects, self.legs, self.leg_sums))

    def add_burn(self, burn: Burn, run: int) -> None:
        for key, region in burn.layer.regions.items():
            _add_times(read_only(region.read().ravel()), run, self._sums(key, region.shape))
        if len(caught_s := burn.events.caught_s) != len(self.objects):
            self.objects = np.zeros(len(caught_s), ARRIVAL_SUM)
        _add_times(read_only(caught_s.astype(np.float32)), run, self.objects)

    def add_legs(self, runs: list[RunLegs]) -> None:
        sums = (np.column_stack([np.ones_like(legs.keys), legs.ends_dm]) for legs in runs)
        self._join_legs([legs.keys for legs in runs], list(sums))

    def add_score(self, rule: int, score: RuleScore) -> None:
        self.scores[rule] = self.scores.get(rule, RuleScore()).combine(score)

    def merge(self, other: RunTotals) -> None:
        self.runs += other.runs
        for key, sums in other.regions.items():
            _add_sums(read_only(sums.ravel()), self._sums(key, sums.shape))
        if len(other.objects) != len(self.objects):
            self.objects = np.zeros(len(other.objects), ARRIVAL_SUM)
        _add_sums(read_only(other.objects), self.objects)
        self._join_legs([other.legs], [other.leg_sums])
        for rule, score in other.scores.items():
            self.add_score(rule, score)

    def _sums(self, key: TileKey, shape: tuple[int, ...]) -> Array:
        if key not in self.regions:
            self.regions[key] = np.zeros(shape, ARRIVAL_SUM)
        return self.regions[key].ravel()

    def _join_legs(self, keys: list[Array], sums: list[Array]) -> None:
        rows = np.concatenate([self.leg_sums, *sums])
        self.legs, places = np.unique(np.concatenate([self.legs, *keys]), return_inverse=True)
        self.leg_sums = np.zeros((len(self.legs), 5), np.int64)
        np.add.at(self.leg_sums, places, rows)


@inlined
def _add(sums: Array, index: int, total_ms: int, count: int, soonest_s: float, run: int) -> None:
    own = sums[index]
    if not own["count"] or soonest_s < own["soonest_s"] or (soonest_s == own["soonest_s"] and run < own["run"]):
        own["soonest_s"] = soonest_s
        own["run"] = run
    own["total_ms"] += total_ms
    own["count"] += count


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
