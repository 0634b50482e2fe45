"""What a fire costs from start to end, for a player who stays in one place, and when that is over the budget."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.budget.director import FireDirector, FrameCost
from pyrelago.fire.presentation.budget.signals import count_signals
from pyrelago.fire.presentation.sources.fire_sources import FireSources
from pyrelago.fire.presentation.sources.front_scan import front_at, front_sampling, scan_window
from pyrelago.fire.presentation.sources.records import Position
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, no_progress, track_progress
from pyrelago.world.scenario.presentation import PresentationSettings

COST_FIELDS = {"fires": "fires", "systems": "wanting", "particles": "particles", "lights": "near", "draws": "draws"}
"""Which figure of a `FrameCost` each is."""
_BIN_S = 2.0
_MAX_BINS = 50_000
_FINE_FRAMES = 900
_COARSE_FRAMES = 200
"""At most this many frames are played while fire is near the viewpoint, and this many more over the whole."""


class BudgetOverrun(NamedTuple):
    what: str
    from_s: float
    to_s: float
    most: float
    budget: float


@dataclass(frozen=True, eq=False)
class CostTimeline:
    presentation: PresentationSettings
    edges_s: Array
    """Of stretches of time, which are short while fire is near."""
    frames: tuple[FrameCost, ...]
    """One for each stretch."""
    signals_per_s: Array
    """In each one's busiest two seconds."""

    @classmethod
    def measure(
        cls, blaze: FireSources, viewpoint: Position, end_s: float, progress: Progress = no_progress
    ) -> CostTimeline:
        rules = blaze.presentation
        bin_s = max(_BIN_S, end_s / _MAX_BINS)
        bins = int(end_s / bin_s) + 2
        director = FireDirector(rules)
        frames = []
        window = scan_window(blaze.burn_map, rules, viewpoint)
        ground = blaze.burn_map.sources(window, front_sampling(rules, viewpoint, 0.0, bins * bin_s))
        shapes = blaze.objects["shape"]
        shown = np.zeros(len(ground), np.bool_)
        near = np.hypot(shapes["x"] - viewpoint[0], shapes["z"] - viewpoint[2]) < max(rules.scan_m, 2 * rules.far_m)
        played = _bins_to_play((ground, blaze.objects.compress(near)), bin_s, bins)
        for number in track_progress(played.tolist(), "Counting the cost", progress):
            time_s = (number + 0.5) * bin_s
            front = front_at(ground, time_s, rules.front_fires)
            shown[ground["id"].searchsorted(front["id"])] = True
            fires = director.step(blaze.objects, front, viewpoint, time_s)
            frames.append(FrameCost.from_fires(fires, len(blaze.effects_at(time_s)), rules))
        signals = np.zeros(bins)
        for sources in (blaze.objects, ground.compress(shown)):
            count_signals(blaze.settings, sources, bin_s, signals)
        return cls(rules, np.append(played, bins) * bin_s, tuple(frames), np.maximum.reduceat(signals, played) / bin_s)

    def index_at(self, time_s: float) -> int:
        return min(int(self.edges_s.searchsorted(time_s, "right")), len(self.frames)) - 1

    def series(self, name: str) -> Array:
        """Of a field or property of `FrameCost`."""
        return np.array([getattr(frame, name) for frame in self.frames], float)

    @cached_property
    def budgeted_series(self) -> dict[str, tuple[Array, float]]:
        rules = self.presentation
        budgets = {
            "systems": rules.systems,
            "particles": rules.particle_budget,
            "lights": rules.light_budget,
            "draws": rules.draw_budget,
        }
        counted = {what: (self.series(COST_FIELDS[what]), budget) for what, budget in budgets.items()}
        return {**counted, "signals": (self.signals_per_s, rules.signal_budget)}

    @cached_property
    def overruns(self) -> list[BudgetOverrun]:
        """In order of time."""
        edges_s = self.edges_s.tolist()
        found = [
            BudgetOverrun(what, edges_s[first], edges_s[last], float(values[first:last].max()), budget)
            for what, (values, budget) in self.budgeted_series.items()
            for first, last in np.flatnonzero(np.diff(values > budget, prepend=0, append=0)).reshape(-1, 2).tolist()
        ]
        return sorted(found, key=lambda overrun: overrun.from_s)


def _bins_to_play(lists: tuple[Array, ...], bin_s: float, bins: int) -> Array:
    """Those in which any of these sources burns, the one after each such spell, and a few from all over."""
    changes = np.zeros(bins + 1, np.int64)
    for sources in lists:
        np.add.at(changes, np.minimum(sources["caught_s"] / bin_s, bins).astype(np.intp), 1)
        np.add.at(changes, np.minimum(sources["out_s"] / bin_s + 2, bins).astype(np.intp), -1)
    busy = np.flatnonzero(changes.cumsum()[:bins])
    return np.union1d(busy[:: len(busy) // _FINE_FRAMES + 1], np.arange(0, bins, bins // _COARSE_FRAMES + 1))
