"""The scan of the burn map round the viewpoint, one part a frame."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.fire.presentation.sources.burn_map import BurnMap, GroundSampling, cap_sources, merge_sources
from pyrelago.fire.presentation.sources.records import SOURCE, Position
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.scenario.presentation import PresentationSettings

_STEP_M = 16.0
"""The square that is scanned follows the viewpoint in steps this long."""
PLANT_WEIGHT = 3.0


class _ScanPart(NamedTuple):
    rect: Rect
    sampling: GroundSampling
    sources: Array


def front_sampling(rules: PresentationSettings, viewpoint: Position, from_s: float, to_s: float) -> GroundSampling:
    """The front has its full pitch as far out as fires have particles."""
    return GroundSampling(from_s, to_s, float(rules.front_pitch_m), viewpoint, float(rules.middle_m), PLANT_WEIGHT)


def scan_window(burn_map: BurnMap, rules: PresentationSettings, viewpoint: Position) -> Rect:
    """It always holds the last tier."""
    reach_m = max(rules.scan_m, rules.far_m + rules.hysteresis_m + _STEP_M / 2)
    return burn_map.rect_around([round(at / _STEP_M) * _STEP_M for at in viewpoint[::2]], reach_m)


def split_rect(rect: Rect, parts: int) -> list[Rect]:
    """Into a grid that is as near square as the number allows, row by row."""
    rows = max(count for count in range(1, math.isqrt(parts) + 1) if parts % count == 0)
    tops, lefts = (
        [first + max(last - first, 0) * step // count for step in range(count + 1)]
        for first, last, count in ((rect.top, rect.bottom, rows), (rect.left, rect.right, parts // rows))
    )
    return [Rect(tops[r], lefts[c], tops[r + 1], lefts[c + 1]) for r in range(rows) for c in range(parts // rows)]


def front_at(sources: Array, time_s: float, most: int) -> Array:
    """Those that are alight, up to the cap."""
    return cap_sources(sources.compress((sources["caught_s"] < time_s) & (time_s < sources["out_s"])), most)


@dataclass(frozen=True, eq=False)
class FrontScan:
    """Each part is looked ahead in, far enough to last until its next turn. So flames are never late."""

    burn_map: BurnMap | None = None
    parts: tuple[_ScanPart, ...] = ()
    last_part: int = -1
    """The part that was scanned last."""
    parts_scanned: int = 0
    """How many parts that took: one, but for a jump."""

    @cached_property
    def sources(self) -> Array:
        return merge_sources([np.zeros(0, SOURCE), *(part.sources for part in self.parts)])

    def advance(
        self, burn_map: BurnMap, rules: PresentationSettings, viewpoint: Position, time_s: float, step_s: float
    ) -> FrontScan:
        """With the next part scanned, and also any that a jump in time or place has left with nothing to show.

        `step_s` is how far time goes in a frame.
        """
        rects = split_rect(scan_window(burn_map, rules, viewpoint), rules.scan_parts)
        sampling = front_sampling(rules, viewpoint, time_s, time_s + 2 * len(rects) * step_s + 1)
        old = self.parts if burn_map is self.burn_map and len(self.parts) == len(rects) else ()
        turn = (self.last_part + 1) % len(rects)
        parts = []
        scanned = 0
        for number, rect in enumerate(rects):
            if old and number != turn and _is_still_valid(old[number], rect, viewpoint, time_s + step_s, time_s):
                parts.append(old[number])
            else:
                parts.append(_ScanPart(rect, sampling, burn_map.sources(rect, sampling)))
                scanned += 1
        scan = FrontScan(burn_map, tuple(parts), turn, scanned)
        _ = scan.sources  # worked out here, on the worker
        return scan


def _is_still_valid(part: _ScanPart, rect: Rect, viewpoint: Position, next_s: float, time_s: float) -> bool:
    near = math.dist(part.sampling.viewpoint, viewpoint) < _STEP_M
    return near and part.rect == rect and part.sampling.from_s <= time_s and next_s < part.sampling.to_s
