"""What a fire costs from start to end, for a player who stays in one place, and when that is over the budget."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.fire.show.blaze import Blaze
from pyrelago.fire.show.director import Cost, Director
from pyrelago.fire.show.records import Place
from pyrelago.fire.show.scan import front_at, front_sampling, window_of
from pyrelago.fire.show.throttle import count_signals
from pyrelago.world.arrays import Array
from pyrelago.world.presentation import Presentation
from pyrelago.world.progress import Progress, silent, tracked

_MOST_BINS = 300
_LEAST_BIN_S = 2.0


class Overrun(NamedTuple):
    what: str
    from_s: float
    to_s: float
    most: float
    budget: float


@dataclass(frozen=True, eq=False)
class Costs:
    rules: Presentation
    bin_s: float
    frames: tuple[Cost, ...]
    """One from the middle of each bin of time."""
    signals_per_s: Array
    """Over the whole of each bin."""

    @classmethod
    def of(cls, blaze: Blaze, viewpoint: Place, span_s: float, progress: Progress = silent) -> Costs:
        rules, bins = blaze.rules, max(min(int(span_s / _LEAST_BIN_S), _MOST_BINS), 1)
        bin_s, director, frames = span_s / bins, Director(rules), []
        window = window_of(blaze.burn_map, rules, viewpoint)
        ground = blaze.burn_map.sources(window, front_sampling(rules, viewpoint, 0.0, float(span_s)))
        signals = np.zeros(bins)
        count_signals(blaze.settings, blaze.objects, bin_s, signals)
        shown = np.zeros(len(ground), np.bool_)
        for number in tracked(range(bins), "Counting the cost", progress):
            time_s = (number + 0.5) * bin_s
            front = front_at(ground, time_s, rules.front_fires)
            shown[ground["id"].searchsorted(front["id"])] = True
            fires = director.step(blaze.objects, front, viewpoint, time_s)
            frames.append(Cost.of(fires, len(blaze.effects_at(time_s)), rules))
        count_signals(blaze.settings, ground.compress(shown), bin_s, signals)
        return cls(rules, bin_s, tuple(frames), signals / bin_s)

    @property
    def times_s(self) -> Array:
        return (np.arange(len(self.frames)) + 0.5) * self.bin_s

    def series(self, name: str) -> Array:
        """Of a field or property of `Cost`."""
        return np.array([getattr(frame, name) for frame in self.frames], float)

    @cached_property
    def budgeted(self) -> dict[str, tuple[Array, float]]:
        rules = self.rules
        return {
            "systems": (self.series("wanting"), rules.systems),
            "particles": (self.series("particles"), rules.particle_budget),
            "lights": (self.series("near"), rules.light_budget),
            "draws": (self.series("draws"), rules.draw_budget),
            "signals": (self.signals_per_s, rules.signal_budget),
        }

    @cached_property
    def overruns(self) -> list[Overrun]:
        """In order of time."""
        found = [
            Overrun(what, first * self.bin_s, last * self.bin_s, float(values[first:last].max()), budget)
            for what, (values, budget) in self.budgeted.items()
            for first, last in np.flatnonzero(np.diff(values > budget, prepend=0, append=0)).reshape(-1, 2).tolist()
        ]
        return sorted(found, key=lambda overrun: overrun.from_s)
