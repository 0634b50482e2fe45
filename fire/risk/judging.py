"""Whether a rule holds in one run, and where and when it comes nearest to failing."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pyrelago.fire.result import Burn
from pyrelago.fire.risk.places import Place
from pyrelago.fire.show.blaze import Blaze
from pyrelago.fire.show.demand import peak_demand
from pyrelago.fire.show.patrols import HIDDEN
from pyrelago.fire.show.records import EYE_M
from pyrelago.fire.show.senses import Senses
from pyrelago.world.arrays import Array
from pyrelago.world.rules import Hidden, PoolHolds, Reached, Rule, StaysCool, Survives

_HEAT_STEP_S, _SMOKE_STEP_S = 0.5, 2.0
_SMOKE_STOPS = 64
_EDGE_STOPS_APART = 4
_LATENESS = 2
"""A fire that is late is followed this many times as long, to tell how late."""


class Finding(NamedTuple):
    holds: bool
    excess: float
    """Higher is worse. It only ranks the runs of one rule."""
    x: float
    z: float
    """From the island's origin."""
    time_s: float
    words: str


def last_moment_s(rule: Rule, until_s: float) -> float:
    """How far a run must be followed to judge it, where a run lasts until then."""
    match rule:
        case Reached():
            return _LATENESS * rule.to_s
        case StaysCool():
            return rule.from_s + rule.for_s
        case Hidden():
            return rule.by_s
    return until_s


def judge(rule: Rule, place: Place, burn: Burn, blaze: Callable[[], Blaze], until_s: float) -> Finding:
    match rule:
        case Survives():
            return _survives(rule, place, burn, until_s)
        case Reached():
            return _reached(rule, place, burn)
        case StaysCool():
            return _stays_cool(rule, place, Senses(blaze()))
        case Hidden():
            return _hidden(rule, place, Senses(blaze()))
        case PoolHolds():
            return _pool_holds(place, Senses(blaze()), until_s)


class _Catching(NamedTuple):
    x: float
    z: float
    time_s: float
    """Of the first thing to catch; infinity, and the place's middle, if nothing does."""
    ground: float
    objects: float
    """The share of each that burns."""

    @classmethod
    def of(cls, place: Place, burn: Burn, until_s: float) -> _Catching:
        spacing_m, shapes = burn.layer.grid.spacing_m, burn.story.parts.objects["shape"]
        times_s, caught_s = (
            np.where(place.ground, burn.layer.read(place.rect), np.inf),
            burn.story.caught_s[place.objects],
        )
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


def _survives(rule: Survives, place: Place, burn: Burn, until_s: float) -> Finding:
    x, z, time_s, ground, objects = _Catching.of(place, burn, until_s)
    if time_s == math.inf:
        return Finding(True, 0, x, z, 0, "nothing of it burns")
    lost = [
        f"{math.ceil(100 * share)}% of its {what}" for share, what in ((ground, "ground"), (objects, "parts")) if share
    ]
    loss = 100 * max(ground, objects)
    words = f"it catches at {time_s:.0f} s, and loses {' and '.join(lost)}"
    return Finding(loss <= rule.loss_percent, loss + 1e-3 / (1 + time_s), x, z, time_s, words)  # sooner is worse


def _reached(rule: Reached, place: Place, burn: Burn) -> Finding:
    x, z, time_s, *_ = _Catching.of(place, burn, _LATENESS * rule.to_s)
    if time_s == math.inf:
        return Finding(False, math.inf, x, z, rule.to_s, f"fire has not come by {_LATENESS * rule.to_s:g} s")
    excess_s = max(rule.from_s - time_s, time_s - rule.to_s)
    return Finding(excess_s <= 0, excess_s, x, z, time_s, f"fire comes at {time_s:.1f} s")


def _stays_cool(rule: StaysCool, place: Place, senses: Senses) -> Finding:
    times_s = rule.from_s + np.append(np.arange(0, rule.for_s, _HEAT_STEP_S), rule.for_s)
    peak, (x, z) = senses.hottest(times_s, place.edge, place.holds)
    heat = 100 * peak.heat
    words = f"the heat is {heat:.0f}% at {peak.time_s:.0f} s" if heat else "it stays cold"
    return Finding(heat < rule.heat_percent, heat, float(x), float(z), peak.time_s, words)


def _hidden(rule: Hidden, place: Place, senses: Senses) -> Finding:
    """A spell lasts from the first look that finds it hidden to the last."""
    eyes = senses.raised(_some(place.stops, _SMOKE_STOPS), EYE_M)
    covers = 100 * (senses.smokes(np.arange(0, rule.by_s + 1e-6, _SMOKE_STEP_S), eyes) >= HIDDEN).mean(1)
    spells = np.flatnonzero(np.diff(covers >= rule.cover_percent, prepend=0, append=0)).reshape(-1, 2) - (0, 1)
    if not len(spells):
        best, time_s = math.floor(covers.max()), _SMOKE_STEP_S * int(covers.argmax())
        return Finding(False, rule.for_s + 101 - best, *_middle(place), time_s, f"smoke hides at most {best}% of it")
    from_s, to_s = (_SMOKE_STEP_S * spells[np.diff(spells).argmax()]).tolist()
    words = f"it is hidden for {f'{to_s - from_s:g} s' if to_s > from_s else 'only a moment'}, from {from_s:g} s"
    return Finding(to_s - from_s >= rule.for_s, rule.for_s - to_s + from_s, *_middle(place), from_s, words)


def _pool_holds(place: Place, senses: Senses, until_s: float) -> Finding:
    stops = np.concatenate([place.stops, _some(place.edge[::_EDGE_STOPS_APART], len(place.stops))])
    counts, times_s = peak_demand(senses.blaze, senses.raised(stops, EYE_M), until_s)
    worst, systems = int(counts.argmax()), senses.blaze.rules.systems
    words = f"up to {counts[worst]} fires want one of the {systems} systems at {times_s[worst]:.0f} s"
    x, z = stops[worst].tolist()
    return Finding(bool(counts[worst] <= systems), float(counts[worst]), x, z, float(times_s[worst]), words)


def _middle(place: Place) -> tuple[float, float]:
    x, z = place.stops[np.hypot(*(place.stops - place.stops.mean(0)).T).argmin()].tolist()
    return x, z


def _some(stops: Array, most: int) -> Array:
    return stops[np.linspace(0, len(stops) - 1, min(len(stops), most)).round().astype(np.intp)]
