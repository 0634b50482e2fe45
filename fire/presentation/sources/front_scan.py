"""Scanning the burn map round the viewpoint for the fire's front, one part of it a frame."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.sources.burn_map import BurnMap, GroundSampling
from pyrelago.fire.presentation.sources.records import SOURCE, Position
from pyrelago.fire.presentation.sources.source_lists import cap_sources, merge_sources
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.scenario.presentation import PresentationSettings

_WINDOW_STEP_M = 16.0
"""The square that is scanned follows the viewpoint in steps this long."""
PLANT_WEIGHT = 3.0
"""A sample with a plant is this many times as likely to get flames."""


class _ScanPart(NamedTuple):
    rect: Rect
    sampling: GroundSampling
    sources: Array


def front_sampling(settings: PresentationSettings, viewpoint: Position, from_s: float, to_s: float) -> GroundSampling:
    """Return how the front's flames are sampled: at full density as far out as fires have particles."""
    return GroundSampling(
        float(from_s), float(to_s), float(settings.front_pitch_m), viewpoint, float(settings.middle_m), PLANT_WEIGHT
    )


def scan_window(burn_map: BurnMap, settings: PresentationSettings, viewpoint: Position) -> Rect:
    """Return the rectangle of samples that is scanned round a viewpoint. It always covers the last tier."""
    half_side_m = max(settings.scan_m, settings.far_m + settings.hysteresis_m + _WINDOW_STEP_M / 2)
    centre = [round(metres / _WINDOW_STEP_M) * _WINDOW_STEP_M for metres in viewpoint[::2]]
    return burn_map.rect_around(centre, half_side_m)


def split_rect(rect: Rect, parts: int) -> list[Rect]:
    """Split a rectangle into this many, row by row, in a grid that is as nearly square as the number allows."""
    rows = max(count for count in range(1, math.isqrt(parts) + 1) if parts % count == 0)
    return [
        Rect(top, left, bottom, right)
        for top, bottom in _split_range(rect.top, rect.bottom, rows)
        for left, right in _split_range(rect.left, rect.right, parts // rows)
    ]


def _split_range(start: int, stop: int, count: int) -> Iterator[tuple[int, int]]:
    return pairwise(start + max(stop - start, 0) * step // count for step in range(count + 1))


def front_at(sources: Array, time_s: float, max_count: int) -> Array:
    """Return the sources that are alight at a time, capped at a count."""
    return cap_sources(sources.compress((sources["caught_s"] < time_s) & (time_s < sources["out_s"])), max_count)


@dataclass(frozen=True, eq=False)
class FrontScan:
    """The burning ground round the viewpoint, kept fresh by rescanning one part of it each frame.

    Each part's scan looks ahead far enough to last until its next turn, so flames are never late.
    """

    burn_map: BurnMap | None = None
    parts: tuple[_ScanPart, ...] = ()
    last_part: int = -1
    """The index of the part whose turn came last."""
    parts_scanned: int = 0
    """How many parts the last advance scanned: one, except after a jump."""

    @cached_property
    def sources(self) -> Array:
        """The sources of all the parts, in order of id."""
        return merge_sources([np.zeros(0, SOURCE), *(part.sources for part in self.parts)])

    def advance(
        self, burn_map: BurnMap, settings: PresentationSettings, viewpoint: Position, time_s: float, step_s: float
    ) -> FrontScan:
        """Return the scan with its next part rescanned, and any that a jump in time or position left stale.

        `step_s` is how far time goes in a frame.
        """
        rects = split_rect(scan_window(burn_map, settings, viewpoint), settings.scan_parts)
        sampling = front_sampling(settings, viewpoint, time_s, time_s + 2 * len(rects) * step_s + 1)
        previous = self.parts if burn_map is self.burn_map and len(self.parts) == len(rects) else ()
        next_part = (self.last_part + 1) % len(rects)
        parts = []
        scanned = 0
        for index, rect in enumerate(rects):
            if (
                previous
                and index != next_part
                and _is_still_valid(previous[index], rect, viewpoint, time_s, time_s + step_s)
            ):
                parts.append(previous[index])
            else:
                parts.append(_ScanPart(rect, sampling, burn_map.sources(rect, sampling)))
                scanned += 1
        scan = FrontScan(burn_map, tuple(parts), next_part, scanned)
        _ = scan.sources  # merged now, on the worker, so that the main thread finds it cached
        return scan


def _is_still_valid(part: _ScanPart, rect: Rect, viewpoint: Position, time_s: float, next_s: float) -> bool:
    near = math.dist(part.sampling.viewpoint, viewpoint) < _WINDOW_STEP_M
    return near and part.rect == rect and part.sampling.from_s <= time_s and next_s < part.sampling.to_s
