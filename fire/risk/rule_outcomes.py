"""Judging whether a rule holds in one run, and where and when it comes nearest to failing."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.budget.demand import peak_system_demand
from pyrelago.fire.presentation.gameplay.hazard_sampler import HazardSampler
from pyrelago.fire.presentation.gameplay.patrols import HIDING_DENSITY
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.records import EYE_HEIGHT_M
from pyrelago.fire.risk.places import RulePlace
from pyrelago.fire.solver.result import Burn
from pyrelago.world.core.arrays import Array
from pyrelago.world.scenario.rules import Hidden, PoolHolds, Reached, Rule, StaysCool, Survives

_HEAT_STEP_S = 0.5
_SMOKE_STEP_S = 2.0
_MAX_SMOKE_POINTS = 64
_EDGE_STRIDE = 4
_LATE_FACTOR = 2
"""A fire is solved to this many times a rule's deadline, to tell how late it comes."""


class RuleOutcome(NamedTuple):
    """Whether one rule holds in one run, and the position and time that decide it."""

    holds: bool
    severity: float
    """Higher is worse. Severities compare only between runs of the same rule."""
    x: float
    z: float
    """Where the rule comes nearest to failing, or fails by most, measured from the island's origin."""
    time_s: float
    message: str


def rule_end_s(rule: Rule, until_s: float) -> float:
    """Return the time up to which a run must be solved to judge a rule, if runs last until `until_s`."""
    match rule:
        case Reached():
            return _LATE_FACTOR * rule.to_s
        case StaysCool():
            return rule.from_s + rule.for_s
        case Hidden():
            return rule.by_s
    return until_s


def judge_rule(
    rule: Rule, place: RulePlace, burn: Burn, get_sources: Callable[[], FireSources], until_s: float
) -> RuleOutcome:
    """Judge one rule against one run's fire. `get_sources` is called only for rules of smoke, heat and the pool."""
    match rule:
        case Survives():
            return _judge_survives(rule, place, burn, until_s)
        case Reached():
            return _judge_reached(rule, place, burn)
        case StaysCool():
            return _judge_stays_cool(rule, place, HazardSampler(get_sources()))
        case Hidden():
            return _judge_hidden(rule, place, HazardSampler(get_sources()))
        case PoolHolds():
            return _judge_pool_holds(place, HazardSampler(get_sources()), until_s)


class _PlaceLoss(NamedTuple):
    """How much of a place burns in one run, and where it catches first."""

    x: float
    z: float
    time_s: float
    """Where and when the first thing catches. If nothing does, these are the place's middle and infinity."""
    ground: float
    objects: float
    """The shares of the place's ground and of its object parts that burn."""

    @classmethod
    def from_burn(cls, place: RulePlace, burn: Burn, until_s: float) -> _PlaceLoss:
        """Measure what a fire has burnt of a place by a time."""
        spacing_m = burn.layer.grid.spacing_m
        shapes = burn.events.parts.objects["shape"]
        times_s = np.where(place.ground, burn.layer.read(place.rect), np.inf)
        caught_s = burn.events.caught_s[place.objects]
        row, column = divmod(int(times_s.argmin()), times_s.shape[1])
        x, z = (place.rect.left + column) * spacing_m, (place.rect.top + row) * spacing_m
        firsts = [(float(times_s[row, column]), x, z)]
        if len(caught_s):
            shape = shapes[place.objects[caught_s.argmin()]]
            firsts.append((float(caught_s.min()), float(shape["x"]), float(shape["z"])))
        time_s, x, z = min(firsts)
        if time_s > until_s or time_s == math.inf:
            return cls(*_central_point(place), math.inf, 0, 0)
        ground = _burnt_share(times_s, until_s, place.ground.sum())
        return cls(x, z, time_s, ground, _burnt_share(caught_s, until_s, len(caught_s)))


def _burnt_share(times_s: Array, until_s: float, total: int) -> float:
    return float(np.count_nonzero(np.isfinite(times_s) & (times_s <= until_s)) / max(total, 1))


def _judge_survives(rule: Survives, place: RulePlace, burn: Burn, until_s: float) -> RuleOutcome:
    x, z, time_s, ground, objects = _PlaceLoss.from_burn(place, burn, until_s)
    if time_s == math.inf:
        return RuleOutcome(True, 0, x, z, 0, "nothing of it burns")
    lost = [
        f"{math.ceil(100 * share)}% of its {what}" for share, what in ((ground, "ground"), (objects, "parts")) if share
    ]
    loss = 100 * max(ground, objects)
    message = f"it catches at {time_s:.0f} s, and loses {' and '.join(lost)}"
    severity = loss + 1e-3 / (1 + time_s)  # of two equal losses, the sooner is worse
    return RuleOutcome(loss <= rule.loss_percent, severity, x, z, time_s, message)


def _judge_reached(rule: Reached, place: RulePlace, burn: Burn) -> RuleOutcome:
    x, z, time_s, *_ = _PlaceLoss.from_burn(place, burn, _LATE_FACTOR * rule.to_s)
    if time_s == math.inf:
        return RuleOutcome(False, math.inf, x, z, rule.to_s, f"fire has not come by {_LATE_FACTOR * rule.to_s:g} s")
    excess_s = max(rule.from_s - time_s, time_s - rule.to_s)
    return RuleOutcome(excess_s <= 0, excess_s, x, z, time_s, f"fire comes at {time_s:.1f} s")


def _judge_stays_cool(rule: StaysCool, place: RulePlace, sampler: HazardSampler) -> RuleOutcome:
    times_s = rule.from_s + np.append(np.arange(0, rule.for_s, _HEAT_STEP_S), rule.for_s)
    peak, (x, z) = sampler.peak_heat_within(times_s, place.edge, place.contains)
    heat = 100 * peak.heat
    message = f"the heat is {heat:.0f}% at {peak.time_s:.0f} s" if heat else "it stays cold"
    return RuleOutcome(heat < rule.heat_percent, heat, float(x), float(z), peak.time_s, message)


def _judge_hidden(rule: Hidden, place: RulePlace, sampler: HazardSampler) -> RuleOutcome:
    """Judge by the longest span of cover, which lasts from the first step that finds the place hidden to the last."""
    eyes = sampler.above_ground(_subsample(place.sample_points, _MAX_SMOKE_POINTS), EYE_HEIGHT_M)
    smoke = sampler.smoke_over_time(np.arange(0, rule.by_s + 1e-6, _SMOKE_STEP_S), eyes)
    cover_percent = 100 * (smoke >= HIDING_DENSITY).mean(1)
    hidden = cover_percent >= rule.cover_percent
    spans = np.flatnonzero(np.diff(hidden, prepend=0, append=0)).reshape(-1, 2) - (0, 1)
    x, z = _central_point(place)
    if not len(spans):
        best = math.floor(cover_percent.max())
        time_s = _SMOKE_STEP_S * int(cover_percent.argmax())
        severity = rule.for_s + 101 - best  # worse than any run in which the place is hidden at all
        return RuleOutcome(False, severity, x, z, time_s, f"smoke hides at most {best}% of it")
    from_s, to_s = (_SMOKE_STEP_S * spans[np.diff(spans).argmax()]).tolist()
    duration = f"{to_s - from_s:g} s" if to_s > from_s else "only a moment"
    message = f"it is hidden for {duration}, from {from_s:g} s"
    return RuleOutcome(to_s - from_s >= rule.for_s, rule.for_s - to_s + from_s, x, z, from_s, message)


def _judge_pool_holds(place: RulePlace, sampler: HazardSampler, until_s: float) -> RuleOutcome:
    edge = _subsample(place.edge[::_EDGE_STRIDE], len(place.sample_points))
    points = np.concatenate([place.sample_points, edge])
    counts, times_s = peak_system_demand(sampler.sources, sampler.above_ground(points, EYE_HEIGHT_M), until_s)
    worst = int(counts.argmax())
    systems = sampler.sources.presentation.systems
    message = f"up to {counts[worst]} fires want one of the {systems} systems at {times_s[worst]:.0f} s"
    x, z = points[worst].tolist()
    return RuleOutcome(bool(counts[worst] <= systems), float(counts[worst]), x, z, float(times_s[worst]), message)


def _central_point(place: RulePlace) -> tuple[float, float]:
    """Return the one of a place's sample points that is nearest to their mean."""
    points = place.sample_points
    x, z = points[np.hypot(*(points - points.mean(0)).T).argmin()].tolist()
    return x, z


def _subsample(points: Array, max_count: int) -> Array:
    """Return at most this many of some points, evenly spread through the list."""
    return points[np.linspace(0, len(points) - 1, min(len(points), max_count)).round().astype(np.intp)]
