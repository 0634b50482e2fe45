"""What a whole fire costs a game for a player who stands still, and when that is over budget."""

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

COST_FIELDS = {
    "fires": "fires",
    "systems": "wanted_systems",
    "particles": "particles",
    "lights": "near",
    "draws": "draws",
}
"""For each quantity that is plotted or budgeted, the attribute of `FrameCost` that counts it."""
_BIN_S = 2.0
_MAX_BINS = 50_000
_FINE_FRAMES = 900
"""At most this many frames are played while fire is near the viewpoint."""
_COARSE_FRAMES = 200
"""At most this many more are spread over the whole time."""


class BudgetOverrun(NamedTuple):
    """A span of time in which one quantity is over its budget."""

    what: str
    """The quantity, such as "particles"."""
    from_s: float
    to_s: float
    most: float
    """The quantity's peak within the span."""
    budget: float


@dataclass(frozen=True, eq=False)
class CostTimeline:
    """A fire's cost over time, for a player who stays at one viewpoint."""

    presentation: PresentationSettings
    edges_s: Array
    """The boundaries of the intervals of time, which are short while fire is near."""
    frames: tuple[FrameCost, ...]
    """The cost of one frame in each interval."""
    signals_per_s: Array
    """The rate of signals in each interval's busiest two seconds."""

    @classmethod
    def measure(
        cls, fire: FireSources, viewpoint: Position, end_s: float, progress: Progress = no_progress
    ) -> CostTimeline:
        """Play a fire through a director up to `end_s`, and record what its frames cost."""
        settings = fire.presentation
        bin_s = max(_BIN_S, end_s / _MAX_BINS)
        bins = int(end_s / bin_s) + 2
        window = scan_window(fire.burn_map, settings, viewpoint)
        ground = fire.burn_map.sources(window, front_sampling(settings, viewpoint, 0.0, bins * bin_s))
        shapes = fire.objects["shape"]
        near = np.hypot(shapes["x"] - viewpoint[0], shapes["z"] - viewpoint[2]) < max(
            settings.scan_m, 2 * settings.far_m
        )
        played = _bins_to_play((ground, fire.objects.compress(near)), bin_s, bins)

        director = FireDirector(settings)
        frames = []
        had_flames = np.zeros(len(ground), np.bool_)
        for bin_index in track_progress(played.tolist(), "Counting the cost", progress):
            time_s = (bin_index + 0.5) * bin_s
            front = front_at(ground, time_s, settings.front_fires)
            had_flames[ground["id"].searchsorted(front["id"])] = True
            fires = director.step(fire.objects, front, viewpoint, time_s)
            frames.append(FrameCost.from_fires(fires, len(fire.effects_at(time_s)), settings))

        signals = np.zeros(bins)
        for sources in (fire.objects, ground.compress(had_flames)):
            count_signals(fire.settings, sources, bin_s, signals)
        edges_s = np.append(played, bins) * bin_s
        return cls(settings, edges_s, tuple(frames), np.maximum.reduceat(signals, played) / bin_s)

    def index_at(self, time_s: float) -> int:
        """Return the index of the interval that holds a time."""
        return min(int(self.edges_s.searchsorted(time_s, "right")), len(self.frames)) - 1

    def series(self, name: str) -> Array:
        """Return one attribute of `FrameCost`, by its name, for every interval."""
        return np.array([getattr(frame, name) for frame in self.frames], float)

    @cached_property
    def budgeted_series(self) -> dict[str, tuple[Array, float]]:
        """For each quantity that has a budget, its value in every interval, and that budget."""
        settings = self.presentation
        budgets = {
            "systems": settings.systems,
            "particles": settings.particle_budget,
            "lights": settings.light_budget,
            "draws": settings.draw_budget,
        }
        counted = {what: (self.series(COST_FIELDS[what]), budget) for what, budget in budgets.items()}
        return {**counted, "signals": (self.signals_per_s, settings.signal_budget)}

    @cached_property
    def overruns(self) -> list[BudgetOverrun]:
        """Every span in which a quantity is over its budget, in order of time."""
        edges_s = self.edges_s.tolist()
        found = [
            BudgetOverrun(what, edges_s[first], edges_s[last], float(values[first:last].max()), budget)
            for what, (values, budget) in self.budgeted_series.items()
            for first, last in np.flatnonzero(np.diff(values > budget, prepend=0, append=0)).reshape(-1, 2).tolist()
        ]
        return sorted(found, key=lambda overrun: overrun.from_s)


def _bins_to_play(source_lists: tuple[Array, ...], bin_s: float, bins: int) -> Array:
    """Choose the bins of time in which a frame is played.

    They are those in which any of these sources burns, the one after each such span, and a few from all over.
    """
    changes = np.zeros(bins + 1, np.int64)
    for sources in source_lists:
        np.add.at(changes, np.minimum(sources["caught_s"] / bin_s, bins).astype(np.intp), 1)
        np.add.at(changes, np.minimum(sources["out_s"] / bin_s + 2, bins).astype(np.intp), -1)
    busy = np.flatnonzero(changes.cumsum()[:bins])
    return np.union1d(busy[:: len(busy) // _FINE_FRAMES + 1], np.arange(0, bins, bins // _COARSE_FRAMES + 1))
