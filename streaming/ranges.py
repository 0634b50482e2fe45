"""Which terrain regions and plant chunks are in streaming range of a camera."""

from __future__ import annotations

import math
from collections.abc import Container, Mapping
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.vegetation.plants import CHUNK_M, chunk_counts

CAMERA_CHECK_INTERVAL_S = 0.5
"""How often streaming checks the camera's position."""
PLANT_RADIUS_M = 400.0
"""Plant chunks are loaded within this distance of the camera."""
SWAY_RADIUS_M = 100.0
"""Plants sway in the wind within this distance of the camera."""
_HYSTERESIS_M = CHUNK_M
_DETAIL_SAMPLES = 768
_MIN_REGION_RADIUS_M = 448.0
_MAX_REGION_RADIUS_M = 2816.0


class TileState(IntEnum):
    """The streaming state of a region or a chunk. A tile that is not wanted has no state."""

    QUEUED = 1
    RESIDENT = 2
    LINGERING = 3
    """Resident and out of range, but not yet far enough away to be released."""
    MISSING = 4
    """The tile's file could not be read."""

    @classmethod
    def from_flags(cls, *, queued: bool, missing: bool, in_range: bool) -> TileState:
        """Choose a wanted tile's state."""
        if queued:
            return cls.QUEUED
        if missing:
            return cls.MISSING
        return cls.RESIDENT if in_range else cls.LINGERING


def back_in_range(before: Mapping[TileKey, bool], now: Mapping[TileKey, bool]) -> list[TileKey]:
    """Compare two results of `wanted_tiles`, and list the lingering tiles that have come back in range."""
    return [key for key, in_range in now.items() if in_range and before.get(key) is False]


def chunk_at(grid: Grid, x: float, z: float) -> TileKey:
    """Return the key of the plant chunk at a world position, even if that is off the island."""
    return math.floor((z - grid.origin[1]) / CHUNK_M), math.floor((x - grid.origin[0]) / CHUNK_M)


class StreamingRange(NamedTuple):
    """The rule for which square tiles are kept in memory round the camera.

    A tile is loaded within `radius_m`, and released only once it is a chunk's width further away. Distances are
    measured from the whole of the camera's chunk. So the circle round the camera is covered wherever it is in that
    chunk, and nothing need be done until it leaves.
    """

    tile_m: float
    tile_counts: tuple[int, int]
    radius_m: float

    @classmethod
    def for_chunks(cls, grid: Grid) -> StreamingRange:
        """Return the range of an island's plant chunks."""
        return cls(CHUNK_M, chunk_counts(grid), PLANT_RADIUS_M)

    @classmethod
    def for_regions(cls, grid: Grid) -> StreamingRange:
        """Return the range of an island's terrain regions.

        The radius is about the same number of samples at any spacing, so that memory hardly depends on the spacing.
        """
        radius_m = min(max(_DETAIL_SAMPLES * grid.spacing_m - CHUNK_M, _MIN_REGION_RADIUS_M), _MAX_REGION_RADIUS_M)
        return cls(grid.region_side * grid.spacing_m, grid.region_counts, radius_m)

    @property
    def max_tiles_across(self) -> int:
        """The most tiles that can be wanted along a row or a column."""
        return math.ceil((2 * (self.radius_m + _HYSTERESIS_M) + CHUNK_M) / self.tile_m) + 1

    def wanted_tiles(self, chunk: TileKey, previous: Container[TileKey] = ()) -> dict[TileKey, bool]:
        """Return the tiles to keep for a camera in this chunk, nearest first.

        Each maps to True if it is in range, and to False if it only lingers from the `previous` result.
        """
        south_m, east_m = (
            abs((np.arange(count) + 0.5) * self.tile_m - (camera + 0.5) * CHUNK_M) - (self.tile_m + CHUNK_M) / 2
            for camera, count in zip(chunk, self.tile_counts, strict=True)
        )
        gaps_m = np.hypot(south_m.clip(0)[:, None], east_m.clip(0))
        rows, columns = np.nonzero(gaps_m <= self.radius_m + _HYSTERESIS_M)
        order = np.lexsort((south_m[rows] + east_m[columns], gaps_m[rows, columns]))
        keys = zip(rows[order].tolist(), columns[order].tolist(), strict=True)
        within = (gaps_m[rows, columns][order] <= self.radius_m).tolist()
        return {key: in_range for key, in_range in zip(keys, within, strict=True) if in_range or key in previous}
