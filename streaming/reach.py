"""Which regions and chunks a camera needs."""

from __future__ import annotations

import math
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from pyrelago.world.grid import Grid, Key
from pyrelago.world.plants import CHUNK_M, chunk_counts

CHECK_INTERVAL_S = 0.5
"""How often the camera's place is looked at."""
PLANT_RADIUS_M = 400.0
SWAY_RADIUS_M = 100.0
_DETAIL_SAMPLES = 768
_REGION_RADII_M = (448.0, 2816.0)


def chunk_under(grid: Grid, x: float, z: float) -> Key:
    """It may lie off the island."""
    return math.floor((z - grid.origin[1]) / CHUNK_M), math.floor((x - grid.origin[0]) / CHUNK_M)


class Reach(NamedTuple):
    """Square tiles, which come in within `radius_m` and go out only `slack_m` further away.

    Distances are taken from the whole of the camera's chunk. So the circle round the camera is covered wherever it is
    in that chunk, and nothing need be done until it leaves.
    """

    tile_m: float
    counts: tuple[int, int]
    radius_m: float
    slack_m: float

    @classmethod
    def of_chunks(cls, grid: Grid) -> Reach:
        return cls(CHUNK_M, chunk_counts(grid), PLANT_RADIUS_M, CHUNK_M)

    @classmethod
    def of_regions(cls, grid: Grid) -> Reach:
        """About as many samples at any spacing, so that memory hardly depends on it."""
        radius_m = min(max(_DETAIL_SAMPLES * grid.spacing_m - CHUNK_M, _REGION_RADII_M[0]), _REGION_RADII_M[1])
        return cls(grid.region_side * grid.spacing_m, grid.region_counts, radius_m, CHUNK_M / 2)

    @property
    def span(self) -> int:
        """The most tiles that can be wanted along a row or a column."""
        return math.ceil((2 * (self.radius_m + self.slack_m) + CHUNK_M) / self.tile_m) + 1

    def wanted(self, chunk: Key, had: Container[Key] = ()) -> list[Key]:
        """Nearest first."""
        down, across = (
            abs((np.arange(count) + 0.5) * self.tile_m - (at + 0.5) * CHUNK_M) - (self.tile_m + CHUNK_M) / 2
            for at, count in zip(chunk, self.counts, strict=True)
        )
        gaps_m = np.hypot(down.clip(0)[:, None], across.clip(0))
        rows, columns = np.nonzero(gaps_m < self.radius_m + self.slack_m)
        near = zip((down[rows] + across[columns]).tolist(), rows.tolist(), columns.tolist(), strict=True)
        ordered = sorted(zip(gaps_m[rows, columns].tolist(), near, strict=True))
        return [(row, column) for gap_m, (_, row, column) in ordered if gap_m <= self.radius_m or (row, column) in had]

    def distance_m(self, key: Key, east_m: float, south_m: float) -> float:
        """From a place, measured from the island's origin, to the nearest point of a tile."""
        gaps = (
            abs(at - (index + 0.5) * self.tile_m) - self.tile_m / 2
            for at, index in ((south_m, key[0]), (east_m, key[1]))
        )
        return math.hypot(*(max(gap, 0.0) for gap in gaps))
