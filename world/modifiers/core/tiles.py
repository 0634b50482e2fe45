"""`Tiling`: the squares of about 64 samples in which modifiers are worked out. They nest in regions."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any

from pyrelago.world.core.grid import Grid, Rect, TileKey

_WANTED_SIDE = 64


class Tiling:
    """The tiles of an island. Its `grid` has its origin at (0, 0), since modifiers move with their island."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._region_side = grid.region_side
        self._per_region = max(round(grid.region_side / _WANTED_SIDE), 1)
        self._side = -(-grid.region_side // self._per_region)
        self._rects: dict[TileKey, Rect] = {}

    def index_of(self, samples: Any) -> Any:
        """Return the row of tiles that each row of samples is in, or likewise for columns."""
        return samples // self._region_side * self._per_region + samples % self._region_side // self._side

    def rect(self, key: TileKey) -> Rect:
        """Return the samples of one tile."""
        if key not in self._rects:
            region = self.grid.region_rect(self.region_of(key))
            top = region.top + key[0] % self._per_region * self._side
            left = region.left + key[1] % self._per_region * self._side
            self._rects[key] = Rect(top, left, top + self._side, left + self._side).clipped(region)
        return self._rects[key]

    def keys_in(self, rect: Rect) -> list[TileKey]:
        """Return the keys of the tiles that overlap a block."""
        rect = rect.clipped(self.grid.rect)
        if rect.is_empty:
            return []
        rows = range(self.index_of(rect.top), self.index_of(rect.bottom - 1) + 1)
        columns = range(self.index_of(rect.left), self.index_of(rect.right - 1) + 1)
        return list(product(rows, columns))

    def region_of(self, key: TileKey) -> TileKey:
        """Return the key of the region that a tile is in."""
        return key[0] // self._per_region, key[1] // self._per_region

    def keys_of_region(self, region_key: TileKey) -> list[TileKey]:
        """Return the keys of a region's tiles."""
        return self.keys_in(self.grid.region_rect(region_key))

    def rect_around(self, west_m: float, north_m: float, east_m: float, south_m: float) -> Rect:
        """Return the block of the island's samples that covers a box. It is empty if the box is off the island."""
        top, left, bottom, right = (int(edge_m // self.grid.spacing_m) for edge_m in (north_m, west_m, south_m, east_m))
        return Rect(top, left, bottom + 2, right + 2).clipped(self.grid.rect)


@lru_cache(maxsize=512)
def tiling_of(grid: Grid) -> Tiling:
    """Return the tiling of a grid, which is the same object wherever the island lies."""
    return _local_tiling(replace(grid, origin=(0.0, 0.0)))


_local_tiling = lru_cache(maxsize=512)(Tiling)
