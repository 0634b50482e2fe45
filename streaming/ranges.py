"""Which regions and chunks a camera needs."""

from __future__ import annotations

import math
from collections.abc import Container, Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.vegetation.plants import CHUNK_M, chunk_counts

CAMERA_CHECK_INTERVAL_S = 0.5
"""How often the camera's place is looked at."""
PLANT_RADIUS_M = 400.0
SWAY_RADIUS_M = 100.0
_HYSTERESIS_M = CHUNK_M
_DETAIL_SAMPLES = 768
_REGION_RADII_M = (448.0, 2816.0)


class TileState(IntEnum):
    """Of a region or a chunk. One that is not wanted has none."""

    QUEUED = 1
    RESIDENT = 2
    LINGERING = 3
    """Resident, and out of reach, but not yet far enough out to go."""
    MISSING = 4

    @classmethod
    def from_flags(cls, *, queued: bool, missing: bool, within_reach: bool) -> TileState:
        if queued or missing:
            return cls.QUEUED if queued else cls.MISSING
        return cls.RESIDENT if within_reach else cls.LINGERING


def back_in_range(before: Mapping[TileKey, bool], now: Mapping[TileKey, bool]) -> list[TileKey]:
    """Of two results of `wanted_tiles`, the tiles that lingered in the first and are within reach in the second."""
    return [key for key, near in now.items() if near and before.get(key) is False]


def chunk_at(grid: Grid, x: float, z: float) -> TileKey:
    """It may lie off the island."""
    return math.floor((z - grid.origin[1]) / CHUNK_M), math.floor((x - grid.origin[0]) / CHUNK_M)


class StreamingRange(NamedTuple):
    """Square tiles, which come in within `radius_m` and go out only a chunk further away.

    Distances are taken from the whole of the camera's chunk. So the circle round the camera is covered wherever it is
    in that chunk, and nothing need be done until it leaves.
    """

    tile_m: float
    tile_counts: tuple[int, int]
    radius_m: float

    @classmethod
    def for_chunks(cls, grid: Grid) -> StreamingRange:
        return cls(CHUNK_M, chunk_counts(grid), PLANT_RADIUS_M)

    @classmethod
    def for_regions(cls, grid: Grid) -> StreamingRange:
        """About as many samples at any spacing, so that memory hardly depends on it."""
        radius_m = min(max(_DETAIL_SAMPLES * grid.spacing_m - CHUNK_M, _REGION_RADII_M[0]), _REGION_RADII_M[1])
        return cls(grid.region_side * grid.spacing_m, grid.region_counts, radius_m)

    @property
    def max_tiles_across(self) -> int:
        """The most tiles that can be wanted along a row or a column."""
        return math.ceil((2 * (self.radius_m + _HYSTERESIS_M) + CHUNK_M) / self.tile_m) + 1

    def wanted_tiles(self, chunk: TileKey, had: Container[TileKey] = ()) -> dict[TileKey, bool]:
        """Nearest first, with whether each is within reach or only lingers."""
        down, across = (
            abs((np.arange(count) + 0.5) * self.tile_m - (at + 0.5) * CHUNK_M) - (self.tile_m + CHUNK_M) / 2
            for at, count in zip(chunk, self.tile_counts, strict=True)
        )
        gaps_m = np.hypot(down.clip(0)[:, None], across.clip(0))
        rows, columns = np.nonzero(gaps_m <= self.radius_m + _HYSTERESIS_M)
        order = np.lexsort((down[rows] + across[columns], gaps_m[rows, columns]))
        keys = zip(rows[order].tolist(), columns[order].tolist(), strict=True)
        within = (gaps_m[rows, columns][order] <= self.radius_m).tolist()
        return {key: near for key, near in zip(keys, within, strict=True) if near or key in had}
