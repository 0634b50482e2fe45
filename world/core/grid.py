"""Where an island's samples lie, and how they are cut into regions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_SPACING_M, MIN_SPACING_M

REGION_M = 512.0
DEFAULT_SPACING_M = 2.0
_MAX_OVERVIEW_SIDE = 513

TileKey = tuple[int, int]
"""A tile's row and column, counted from the island's north-west corner."""


class Rect(NamedTuple):
    """A block of samples. `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def is_empty(self) -> bool:
        return self.bottom <= self.top or self.right <= self.left

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def contains(self, row: int, column: int) -> bool:
        return self.top <= row < self.bottom and self.left <= column < self.right

    def slices_in(self, outer: Rect) -> tuple[slice, slice]:
        """The slices that pick this block out of an array that covers `outer`."""
        return self.moved(-outer.top, -outer.left).slices

    def moved(self, rows: int, columns: int) -> Rect:
        return Rect(self.top + rows, self.left + columns, self.bottom + rows, self.right + columns)

    def grown(self, by: int) -> Rect:
        return Rect(self.top - by, self.left - by, self.bottom + by, self.right + by)

    def downsampled(self, step: int) -> Rect:
        """Where this block's samples are in an array that keeps every `step`-th."""
        return Rect(*(-(-edge // step) for edge in self))

    def clipped(self, to: Rect) -> Rect:
        return Rect(
            max(self.top, to.top), max(self.left, to.left), min(self.bottom, to.bottom), min(self.right, to.right)
        )


def check_spacing(spacing_m: float) -> None:
    if not MIN_SPACING_M <= spacing_m <= MAX_SPACING_M:
        raise InputError(f"The spacing is {spacing_m:g} m. It must be from {MIN_SPACING_M:g} to {MAX_SPACING_M:g} m.")


@dataclass(frozen=True)
class Grid:
    """Sample `[row, column]` lies at `origin + (column, row) × spacing_m`, as (x east, z south)."""

    rows: int
    columns: int
    spacing_m: float = DEFAULT_SPACING_M
    origin: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        check_spacing(self.spacing_m)
        size = f"The island would be {self.columns:,} × {self.rows:,} samples at a spacing of {self.spacing_m:g} m"
        if max(self.shape) > MAX_ISLAND_SIDE:
            raise InputError(
                f"{size}, and the limit is {MAX_ISLAND_SIDE:,} a side. Give a smaller --width or a wider --spacing."
            )
        if min(self.shape) < 2:
            raise InputError(f"{size}, and it needs 2 a side. Give a larger width or a finer spacing.")

    def __str__(self) -> str:
        metres = f"{self.columns * self.spacing_m:,.0f} × {self.rows * self.spacing_m:,.0f} m"
        return f"{metres}, {self.columns:,} × {self.rows:,} samples at {self.spacing_m:g} m"

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.rows, self.columns)

    @property
    def extent_m(self) -> tuple[float, float]:
        """East and south, from the first sample to the last."""
        return (self.columns - 1) * self.spacing_m, (self.rows - 1) * self.spacing_m

    @property
    def region_side(self) -> int:
        """Samples along a region. Regions share no edge, and the last of a row or column may be short."""
        return round(REGION_M / self.spacing_m)

    @property
    def region_counts(self) -> tuple[int, int]:
        return self.rect.downsampled(self.region_side).shape

    @property
    def overview_step(self) -> int:
        """Samples between those of an overview. A power of two, so that they are the corners of coarse terrain."""
        return 1 << (-(-max(self.shape) // _MAX_OVERVIEW_SIDE) - 1).bit_length()

    @property
    def overview_shape(self) -> tuple[int, int]:
        return self.rect.downsampled(self.overview_step).shape

    @property
    def centre(self) -> tuple[float, float]:
        return self.position((self.rows - 1) / 2, (self.columns - 1) / 2)

    def distance_m(self, x: float, z: float) -> float:
        """From a place to the nearest point of the grid; 0 over it."""
        gaps = (abs(at - mid) - size / 2 for at, mid, size in zip((x, z), self.centre, self.extent_m, strict=True))
        return math.hypot(*(max(gap, 0.0) for gap in gaps))

    def position(self, row: float, column: float) -> tuple[float, float]:
        return self.origin[0] + column * self.spacing_m, self.origin[1] + row * self.spacing_m

    def row_column(self, x: float, z: float) -> tuple[float, float]:
        """A place as a fractional row and column."""
        return (z - self.origin[1]) / self.spacing_m, (x - self.origin[0]) / self.spacing_m

    def cell_at(self, x: float, z: float) -> tuple[int, int] | None:
        """The nearest sample, or None off the island."""
        row, column = (math.floor(value + 0.5) for value in self.row_column(x, z))
        return (row, column) if 0 <= row < self.rows and 0 <= column < self.columns else None

    def tile_rect(self, key: TileKey, side: int) -> Rect:
        top, left = key[0] * side, key[1] * side
        return Rect(top, left, top + side, left + side).clipped(self.rect)

    def tiles_in(self, rect: Rect, side: int) -> list[TileKey]:
        """The square tiles, `side` samples wide, that hold part of `rect`."""
        rect = rect.clipped(self.rect)
        if rect.is_empty:
            return []
        rows = range(rect.top // side, (rect.bottom - 1) // side + 1)
        columns = range(rect.left // side, (rect.right - 1) // side + 1)
        return [(row, column) for row in rows for column in columns]

    def region_rect(self, key: TileKey) -> Rect:
        return self.tile_rect(key, self.region_side)

    def regions_in(self, rect: Rect) -> list[TileKey]:
        return self.tiles_in(rect, self.region_side)
