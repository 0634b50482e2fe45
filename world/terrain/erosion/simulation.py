"""`erode_heights`: gullies, fans and scree, in that order, on a block of heights.

Only adding, multiplying, dividing and square roots touch the heights, in a fixed order. So a seed gives the same bytes
on any processor and any number of threads.
"""

import math
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array, box_blur
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import Progress, no_progress
from pyrelago.world.terrain.erosion.bands import BandRunner
from pyrelago.world.terrain.erosion.pyramid import Scale, doubled, extended, halved, pyramid, slopes_of, total
from pyrelago.world.terrain.erosion.settings import ErosionSettings
from pyrelago.world.terrain.erosion.streams import Streams
from pyrelago.world.terrain.erosion.talus import Talus

METHOD_VERSION = 1
"""Raise this when the same inputs give other bytes, so that no cache holds the old ones."""
FULL_FLOW_M2 = 10_000.0
"""The area that drains through a sample where the flow mask is 1. The mask goes with the area's square root."""
FULL_SEDIMENT_M = 2.0
"""The depth of sediment and scree at which the sediment mask is 1."""
_GULLY_CELLS = 7.5
"""About how many cells apart the gullies of any one grid are."""
_MIN_COARSE_CELLS = 6
_MAX_ROUNDS = 48
_RATE = 0.33
_FINER_RATE = 0.8
"""Each grid cuts at this share of the rate of the next coarser one, down to `_MIN_RATE`."""
_MIN_RATE = 0.15
_BUMPS = 0.7
_FLOW_ROUNDS = 8
_FAN_SLOPE_SHARE = 0.2
"""A fan's slope, as a share of that of the ground that it was cut from."""
_MAX_FAN_SLOPE = 0.14
_FAN_SWEEPS = (8, 24, 50)
"""The sweeps that smooth the fans on the finest grids."""
_COARSE_FAN_SWEEPS = 120
_MAX_RETREAT_M = 12.0
"""How far a steep face of middling rock crumbles back at the most thermal erosion, until its scree buries it."""
_MAX_WEATHERING = 0.1
_MIN_SCREE_SWEEPS = 30
_CHUTE_M = 30.0
"""The width of the patches of soft rock, under which scree heaps up in cones."""
_KEPT_DEPTH = 0.25
"""The share of its depth that the sea keeps, however much is washed into it."""
_KEPT_HEIGHT = 0.05
"""The share of its height that land keeps, however deep it is cut."""


class Eroded(NamedTuple):
    """What erosion did to a block of heights."""

    change_m: Array
    """What to add to the heights."""
    flow: Array
    """How much water runs over each sample, from 0 to 1."""
    sediment: Array
    """How deep each sample lies under sediment and scree, from 0 to 1."""


def erode_heights(
    height_m: Array,
    spacing_m: float,
    settings: ErosionSettings,
    fade: Array | None = None,
    *,
    corner: tuple[int, int] = (0, 0),
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Eroded:
    """Erode a block of heights. Its volume stays the same, and so does its coast.

    `fade` scales the result at each sample, from 0 to 1. `corner` is the row and column of the first sample, from
    which the noise is counted.
    """
    rows, columns = height_m.shape
    scale_count = _count_scales(settings.gully_spacing_m, spacing_m, max(rows, columns))
    block = 2 ** (scale_count - 1)
    top, left = corner[0] % block, corner[1] % block
    padding = [(top, -(top + rows) % block), (left, -(left + columns) % block)]
    inside = np.s_[top : top + rows, left : left + columns]
    ground_m = extended(np.ascontiguousarray(height_m, np.float32), padding)
    weights = np.pad(np.ones((rows, columns), np.float32) if fade is None else fade.astype(np.float32), padding)
    scales = [Scale(Rect(0, 0, *ground_m.shape).moved(corner[0] - top, corner[1] - left), spacing_m, settings.seed * 7)]
    while len(scales) < scale_count:
        scales.append(scales[-1].coarser())
    with closing(BandRunner(threads)) as runner:
        simulation = _Simulation(runner, scales, ground_m, settings, progress)
        simulation.run()
    change_m = keep_coast(ground_m, simulation.change_m) * weights
    change_m = _keep_volume(ground_m, change_m, weights, scale_count - 1)
    flow = np.sqrt(simulation.drained_m2 / np.float32(FULL_FLOW_M2)).clip(0, 1) * (ground_m > 0) * weights
    sediment = (simulation.loose_m / np.float32(FULL_SEDIMENT_M)).clip(0, 1) * weights
    return Eroded(*(np.ascontiguousarray(values[inside]) for values in (change_m, flow, sediment)))


def _count_scales(gully_spacing_m: float, spacing_m: float, side: int) -> int:
    """Return how many grids it takes to reach gullies of a size, in a block of `side` samples."""
    count = 1
    while _GULLY_CELLS * spacing_m * 2 ** (count - 1) < gully_spacing_m and side >= _MIN_COARSE_CELLS * 2**count:
        count += 1
    return count


class _Simulation:
    """One run of erosion over a block whose edges are open: what crosses them is gone."""

    def __init__(
        self, runner: BandRunner, scales: list[Scale], ground_m: Array, settings: ErosionSettings, progress: Progress
    ) -> None:
        self._runner = runner
        self._scales = scales
        self._grounds_m = pyramid(ground_m, len(scales))
        self._settings = settings
        self._progress = progress
        self.change_m = np.zeros_like(ground_m)
        self.loose_m = np.zeros_like(ground_m)
        self.drained_m2 = np.zeros_like(ground_m)

    def run(self) -> None:
        """Do all the stages that the settings ask for."""
        if self._settings.hydraulic:
            streams, dropped_m = self._cut_gullies()
            if self._settings.fans:
                self._spread_fans(dropped_m * np.float32(self._settings.fans / 100))
            self._trace_flow(streams)
        if self._settings.thermal:
            self._crumble()

    def _cut_gullies(self) -> tuple[Streams, Array]:
        """Cut gullies from the coarsest grid down. Return the finest one's streams, and all that was dropped."""
        amount = self._settings.hydraulic / 100
        rounds = math.ceil(_MAX_ROUNDS * amount)
        coarsest = len(self._scales) - 1
        change_m = np.zeros_like(self._grounds_m[coarsest])
        dropped_m = np.zeros_like(change_m)
        rate = _RATE
        for level in range(coarsest, -1, -1):
            scale = self._scales[level]
            if level < coarsest:
                change_m = doubled(change_m)
                # A ledge that the coarser grid could not see would dam its gully.
                ledges_m = self._grounds_m[level] - doubled(self._grounds_m[level + 1])
                change_m -= np.minimum(ledges_m, -change_m).clip(0)
            # A grid whose gullies are wider than was asked for does only a part of its work.
            share = min(2 * self._settings.gully_spacing_m / (_GULLY_CELLS * scale.cell_m) - 1, 1) if level else 1
            streams = Streams(self._runner, scale, self._grounds_m[level])
            self._progress("Eroding", 0.6 / 4 ** (level + 1))
            streams.start_from(change_m, _BUMPS * share * min(2 * amount, 1))
            for _ in self._steps(rounds, 0.6 / 4 ** (level + 1), 0.6 / 4**level):
                streams.rain(rate * share * _MAX_ROUNDS * amount / rounds)
            change_m = streams.change_m
            dropped_m += halved(streams.dropped_m, coarsest - level)
            rate = max(rate * (1 - share * (1 - _FINER_RATE)), _MIN_RATE)
        self.change_m = change_m
        return streams, dropped_m

    def _spread_fans(self, loose_m: Array) -> None:
        """Let what was dropped on the coarsest grid slide out into fans, and then settle on each finer one."""
        coarsest = len(self._scales) - 1
        cut_m = halved(-self.change_m, coarsest).clip(0)
        if not cut_m.any():
            return
        source_slopes = slopes_of(self._scales[coarsest].to_cells(self._grounds_m[coarsest]))
        source_slope = total(self._scales[coarsest].to_metres(source_slopes) * cut_m) / total(cut_m)
        fan_slope = np.float32(min(_FAN_SLOPE_SHARE * source_slope / self._scales[coarsest].cell_m, _MAX_FAN_SLOPE))
        floors_m = pyramid(self._grounds_m[0] + self.change_m, len(self._scales))
        for level in range(coarsest, -1, -1):
            scale = self._scales[level]
            if level < coarsest:
                # It is the surface that is smooth, not the depth: a buried gully must not show through.
                loose_m = doubled(loose_m)
                loose_m += (doubled(floors_m[level + 1]) - floors_m[level]).clip(-loose_m, loose_m)
            repose = fan_slope * (1 + scale.noise(8 * 2 ** (coarsest - level), 4) * np.float32(0.4))
            talus = Talus(self._runner, scale, floors_m[level], loose_m, _ceiling(self._grounds_m[level]), repose)
            sweeps = _FAN_SWEEPS[level] if level < min(len(_FAN_SWEEPS), coarsest) else _COARSE_FAN_SWEEPS
            for _ in self._steps(sweeps, 0.6 + 0.1 / 4 ** (level + 1), 0.6 + 0.1 / 4**level):
                talus.sweep()
            loose_m = talus.loose_m
        self.loose_m = loose_m
        self.change_m = self.change_m + loose_m

    def _trace_flow(self, streams: Streams) -> None:
        """Let the streams find their way over the fans, and take the mean of what each sample drains."""
        streams.start_from(self.change_m)
        cell_m = self._scales[0].cell_m
        for _ in self._steps(_FLOW_ROUNDS, 0.7, 0.85):
            streams.rain(_MIN_RATE * min(self._settings.hydraulic / 50, 1))
            self.drained_m2 += streams.upstream_cells * np.float32(cell_m * cell_m / _FLOW_ROUNDS)
        self.change_m = streams.change_m

    def _crumble(self) -> None:
        """Weather the rock that is steeper than the talus angle, and let the scree come to rest."""
        scale = self._scales[0]
        retreat_cells = _MAX_RETREAT_M * self._settings.thermal / 100 / scale.cell_m
        sweeps = max(math.ceil(retreat_cells / _MAX_WEATHERING), _MIN_SCREE_SWEEPS)
        softness = (1 + 2 * scale.noise(max(_CHUTE_M / scale.cell_m, 5), 5)).clip(0.1)
        weathering = softness * np.float32(retreat_cells / sweeps)
        slope = round(math.tan(math.radians(self._settings.talus_deg)), 4)  # the last digits differ among systems
        ground_m = self._grounds_m[0] + self.change_m
        repose = np.full_like(softness, slope)
        talus = Talus(self._runner, scale, ground_m, np.zeros_like(ground_m), _ceiling(self._grounds_m[0]), repose)
        for sweep in self._steps(3 * sweeps, 0.85 if self._settings.hydraulic else 0, 1):
            talus.sweep(weathering if sweep < sweeps else None)
        self.change_m = self.change_m + talus.change_m
        self.loose_m = self.loose_m + talus.loose_m

    def _steps(self, count: int, start: float, end: float) -> Iterator[int]:
        """Count steps, and report before each how far the whole run has got, from `start` to `end`."""
        for step in range(count):
            self._progress("Eroding", start + (end - start) * step / count)
            yield step


def _ceiling(ground_m: Array) -> Array:
    """Return the height to which sediment may pile up, which in the sea is short of the surface."""
    return np.where(ground_m > 0, np.float32(np.inf), ground_m * np.float32(_KEPT_DEPTH))


def keep_coast(ground_m: Array, change_m: Array) -> Array:
    """Limit a change so that land stays land, and sea stays sea."""
    deepest_cut_m = np.where(ground_m > 0, ground_m * np.float32(_KEPT_HEIGHT - 1), np.float32(-np.inf))
    return np.asarray(change_m.clip(deepest_cut_m, _ceiling(ground_m) - ground_m))


def _keep_volume(ground_m: Array, change_m: Array, weights: Array, coarsest: int) -> Array:
    """Return a change that adds as much as it takes away.

    What was washed out to sea, over the edge, or not kept for fans, comes back as a smooth uplift of the land that it
    was cut from, as real ranges rebound. If more came in over the edge than went out, the deposits are thinned.
    """
    cut_m = (-change_m).clip(0)
    fill_m = change_m.clip(0)
    cut, fill = total(cut_m), total(fill_m)
    if cut == fill:
        return change_m
    if fill > cut:
        return np.asarray(fill_m * np.float32(cut / fill) - cut_m)
    unloading_m = doubled(box_blur(halved(cut_m, coarsest), radius=3, passes=2), coarsest).clip(0)
    above_sea_m = (ground_m + change_m).clip(0)
    uplift = unloading_m * weights * above_sea_m / (above_sea_m + 4 * unloading_m + np.float32(1e-6))
    room = total(uplift)
    # Where there is little land to lift, it would rise in a spike. Then the cuts are made shallower.
    lifted = min(cut - fill, 4 * room)
    if lifted:
        fill_m = fill_m + uplift * np.float32(lifted / room)
    return np.asarray(fill_m - cut_m * np.float32((fill + lifted) / cut))
