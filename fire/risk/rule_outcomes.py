"""Whether a rule holds in one run, and where and when it comes nearest to failing."""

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
_SMOKE_STOPS = 64
_EDGE_STOPS_APART = 4
_LATENESS = 2
"""A fire that is late is followed this many times as long, to tell how late."""


class RuleOutcome(NamedTuple):
    holds: bool
    severity: float
    """Higher is worse. It only ranks the runs of one rule."""
    x: float
    z: float
    """From the island's origin."""
    time_s: float
    message: str


def rule_end_s(rule: Rule, until_s: float) -> float:
    """How far a run must be followed to judge it, where a run lasts until then."""
    match rule:
        case Reached():
            return _LATENESS * rule.to_s
        case StaysCool():
            return rule.from_s + rule.for_s
        case Hidden():
            return rule.by_s
    return until_s


def judge_rule(
    rule: Rule, place: RulePlace, burn: Burn, blaze: Callable[[], FireSources], until_s: float
) -> RuleOutcome:
    match rule:
        case Survives():
            return _judge_survives(rule, place, burn, until_s)
        case Reached():
            return _judge_reached(rule, place, burn)
        case StaysCool():
            return _judge_stays_cool(rule, place, HazardSampler(blaze()))
        case Hidden():
            return _judge_hidden(rule, place, HazardSampler(blaze()))
        case PoolHolds():
            return _judge_pool_holds(place, HazardSampler(blaze()), until_s)


class _PlaceLoss(NamedTuple):
    x: float
    z: float
    time_s: float
    """Of the first thing to catch; infinity, and the place's middle, if nothing does."""
    ground: float
    objects: float
    """The share of each that burns."""

    @classmethod
    def from_burn(cls, place: RulePlace, burn: Burn, until_s: float) -> _PlaceLoss:
        spacing_m = burn.layer.grid.spacing_m
        shapes = burn.events.parts.objects["shape"]
        times_s = np.where(place.ground, burn.layer.read(place.rect), np.inf)
        caught_s = burn.events.caught_s[place.objects]
        row, column = divmod(int(times_s.argmin()), times_s.shape[1])
        firsts = [
            (float(times_s[row, column]), (place.rect.left + column) * spacing_m, (place.rect.top + row) * spacing_m)
        ]
        if len(caught_s):
            shape = shapes[place.objects[caught_s.argmin()]]
            firsts.append((float(caught_s.min()), float(shape["x"]), float(shape["z"])))
        time_s, x, z = min(firsts)
        if time_s > until_s or time_s == math.inf:
            return cls(*_middle(place), math.inf, 0, 0)
        burnt = (np.count_nonzero(np.isfinite(one) & (one <= until_s)) for one in (times_s, caught_s))
        ground, objects = (
            count / max(whole, 1) for count, whole in zip(burnt, (place.ground.sum(), len(caught_s)), strict=True)
        )
        return cls(x, z, time_s, float(ground), float(objects))


def _judge_survives(rule: Survives, place: RulePlace, burn: Burn, until_s: float) -> RuleOutcome:
    x, z, time_s, ground, objects = _PlaceLoss.from_burn(place, burn, until_s)
    if time_s == math.inf:
        return RuleOutcome(True, 0, x, z, 0, "nothing of it burns")
    lost = [
        f"{math.ceil(100 * share)}% of its {what}" for share, what in ((ground, "ground"), (objects, "parts")) if share
    ]
    loss = 100 * max(ground, objects)
    words = f"it catches at {time_s:.0f} s, and loses {' and '.join(lost)}"
    return RuleOutcome(loss <= rule.loss_percent, loss + 1e-3 / (1 + time_s), x, z, time_s, words)  # sooner is worse


def _judge_reached(rule: Reached, place: RulePlace, burn: Burn) -> RuleOutcome:
    x, z, time_s, *_ = _PlaceLoss.from_burn(place, burn, _LATENESS * rule.to_s)
    if time_s == math.inf:
        return RuleOutcome(False, math.inf, x, z, rule.to_s, f"fire has not come by {_LATENESS * rule.to_s:g} s")
    excess_s = max(rule.from_s - time_s, time_s - rule.to_s)
    return RuleOutcome(excess_s <= 0, excess_s, x, z, time_s, f"fire comes at {time_s:.1f} s")


def _judge_stays_cool(rule: StaysCool, place: RulePlace, senses: HazardSampler) -> RuleOutcome:
    times_s = rule.from_s + np.append(np.arange(0, rule.for_s, _HEAT_STEP_S), rule.for_s)
    peak, (x, z) = senses.peak_heat_within(times_s, place.edge, place.contains)
    heat = 100 * peak.heat
    words = f"the heat is {heat:.0f}% at {peak.time_s:.0f} s" if heat else "it stays cold"
    return RuleOutcome(heat < rule.heat_percent, heat, float(x), float(z), peak.time_s, words)


def _judge_hidden(rule: Hidden, place: RulePlace, senses: HazardSampler) -> RuleOutcome:
    """A spell lasts from the first look that finds it hidden to the last."""
    eyes = senses.above_ground(_subsample(place.sample_points, _SMOKE_STOPS), EYE_HEIGHT_M)
    covers = 100 * (senses.smoke_over_time(np.arange(0, rule.by_s + 1e-6, _SMOKE_STEP_S), eyes) >= HIDING_DENSITY).mean(
        1
    )
    spells = np.flatnonzero(np.diff(covers >= rule.cover_percent, prepend=0, append=0)).reshape(-1, 2) - (0, 1)
    if not len(spells):
        best = math.floor(covers.max())
        time_s = _SMOKE_STEP_S * int(covers.argmax())
        return RuleOutcome(
            False, rule.for_s + 101 - best, *_middle(place), time_s, f"smoke hides at most {best}% of it"
        )
    from_s, to_s = (_SMOKE_STEP_S * spells[np.diff(spells).argmax()]).tolist()
    words = f"it is hidden for {f'{to_s - from_s:g} s' if to_s > from_s else 'only a moment'}, from {from_s:g} s"
    return RuleOutcome(to_s - from_s >= rule.for_s, rule.for_s - to_s + from_s, *_middle(place), from_s, words)


def _judge_pool_holds(place: RulePlace, senses: HazardSampler, until_s: float) -> RuleOutcome:
    stops = np.concatenate([place.sample_points, _subsample(place.edge[::_EDGE_STOPS_APART], len(place.sample_points))])
    counts, times_s = peak_system_demand(senses.sources, senses.above_ground(stops, EYE_HEIGHT_M), until_s)
    worst = int(counts.argmax())
    systems = senses.sources.presentation.systems
    words = f"up to {counts[worst]} fires want one of the {systems} systems at {times_s[worst]:.0f} s"
    x, z = stops[worst].tolist()
    return RuleOutcome(bool(counts[worst] <= systems), float(counts[worst]), x, z, float(times_s[worst]), words)


def _middle(place: RulePlace) -> tuple[float, float]:
    x, z = place.sample_points[np.hypot(*(place.sample_points - place.sample_points.mean(0)).T).argmin()].tolist()
    return x, z


def _subsample(stops: Array, most: int) -> Array:
    return stops[np.linspace(0, len(stops) - 1, min(len(stops), most)).round().astype(np.intp)]
