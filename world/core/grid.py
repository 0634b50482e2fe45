"""An island's grid of samples: where they lie, and how they are cut into regions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_SIDE, MAX_SPACING_M, MIN_SPACING_M

REGION_M = 512.0
DEFAULT_SPACING_M = 2.0
MIN_LINE_RADIUS_SAMPLES = 0.75
"""The least radius of a brush's core or a path. It leaves no gap in a line, so the finest one is a closed firebreak."""
_MAX_OVERVIEW_SIDE = 513

TileKey = tuple[int, int]
"""A tile's row and column, counted from the island's north-west corner."""


class Rect(NamedTuple):
    """A rectangular block of samples. `bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        return self.bottom - self.top, self.right - self.left

    @property
    def is_empty(self) -> bool:
        """Whether the block has no samples."""
        return self.bottom <= self.top or self.right <= self.left

    @property
    def slices(self) -> tuple[slice, slice]:
        """The row and column slices that index this block in an array of the whole grid."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def contains(self, row: int, column: int) -> bool:
        """Return whether a sample is inside the block."""
        return self.top <= row < self.bottom and self.left <= column < self.right

    def slices_in(self, outer: Rect) -> tuple[slice, slice]:
        """Return the slices that index this block in an array that covers `outer`."""
        return self.moved(-outer.top, -outer.left).slices

    def moved(self, rows: int, columns: int) -> Rect:
        """Return the block shifted by a number of rows and columns."""
        return Rect(self.top + rows, self.left + columns, self.bottom + rows, self.right + columns)

    def grown(self, by: int) -> Rect:
        """Return the block with a margin of `by` samples added on every side."""
        return Rect(self.top - by, self.left - by, self.bottom + by, self.right + by)

    def downsampled(self, step: int) -> Rect:
        """Return the block's position in an array that keeps only every `step`-th sample."""
        return Rect(*(-(-edge // step) for edge in self))

    def clipped(self, to: Rect) -> Rect:
        """Return the part of the block that is inside another. The result may be empty."""
        return Rect(
            max(self.top, to.top), max(self.left, to.left), min(self.bottom, to.bottom), min(self.right, to.right)
        )


def check_spacing(spacing_m: float) -> None:
    """Raise `InputError` if a distance between samples is outside the supported range."""
    if not MIN_SPACING_M <= spacing_m <= MAX_SPACING_M:
        raise InputError(f"The spacing is {spacing_m:g} m. It must be from {MIN_SPACING_M:g} to {MAX_SPACING_M:g} m.")


@dataclass(frozen=True)
class Grid:
    """The size, spacing and position of an island's samples.

    Sample `[row, column]` lies at `origin + (column, row) × spacing_m`, as (x east, z south).
    """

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
        """The number of rows and of columns."""
        return self.rows, self.columns

    @property
    def rect(self) -> Rect:
        """The block of all samples."""
        return Rect(0, 0, self.rows, self.columns)

    @property
    def extent_m(self) -> tuple[float, float]:
        """The distance east and south from the first sample to the last."""
        return (self.columns - 1) * self.spacing_m, (self.rows - 1) * self.spacing_m

    @property
    def region_side(self) -> int:
        """The number of samples along a region's side.

        Regions share no edge, and the last of a row or column may be short.
        """
        return round(REGION_M / self.spacing_m)

    @property
    def region_counts(self) -> tuple[int, int]:
        """The number of rows and of columns of regions."""
        return self.rect.downsampled(self.region_side).shape

    @property
    def overview_step(self) -> int:
        """The number of samples from one overview sample to the next.

        The step is a power of two, so that overview samples are the corners of coarse terrain.
        """
        return 1 << (-(-max(self.shape) // _MAX_OVERVIEW_SIDE) - 1).bit_length()

    @property
    def overview_shape(self) -> tuple[int, int]:
        """The number of rows and of columns in the island's overview."""
        return self.rect.downsampled(self.overview_step).shape

    @property
    def centre(self) -> tuple[float, float]:
        """The world position (x, z) of the middle of the grid."""
        return self.position((self.rows - 1) / 2, (self.columns - 1) / 2)

    def distance_m(self, x: float, z: float) -> float:
        """Return the distance from a world position to the nearest point of the grid, which is 0 over it."""
        centre_x, centre_z = self.centre
        width_m, depth_m = self.extent_m
        return math.hypot(max(abs(x - centre_x) - width_m / 2, 0.0), max(abs(z - centre_z) - depth_m / 2, 0.0))

    def position(self, row: float, column: float) -> tuple[float, float]:
        """Return the world position (x, z) of a row and column."""
        return self.origin[0] + column * self.spacing_m, self.origin[1] + row * self.spacing_m

    def row_column(self, x: float, z: float) -> tuple[float, float]:
        """Return a world position as a fractional row and column."""
        return (z - self.origin[1]) / self.spacing_m, (x - self.origin[0]) / self.spacing_m

    def cell_at(self, x: float, z: float) -> tuple[int, int] | None:
        """Return the row and column of the sample nearest a world position, or None off the island."""
        row, column = (math.floor(value + 0.5) for value in self.row_column(x, z))
        return (row, column) if 0 <= row < self.rows and 0 <= column < self.columns else None

    def tile_rect(self, key: TileKey, side: int) -> Rect:
        """Return the samples of one square tile, `side` samples wide, clipped to the grid."""
        top, left = key[0] * side, key[1] * side
        return Rect(top, left, top + side, left + side).clipped(self.rect)

    def tiles_in(self, rect: Rect, side: int) -> list[TileKey]:
        """Return the keys of the square tiles, `side` samples wide, that overlap a block."""
        rect = rect.clipped(self.rect)
        if rect.is_empty:
            return []
        rows = range(rect.top // side, (rect.bottom - 1) // side + 1)
        columns = range(rect.left // side, (rect.right - 1) // side + 1)
        return [(row, column) for row in rows for column in columns]

    def region_rect(self, key: TileKey) -> Rect:
        """Return the samples of one region."""
        return self.tile_rect(key, self.region_side)

    def regions_in(self, rect: Rect) -> list[TileKey]:
        """Return the keys of the regions that overlap a block."""
        return self.tiles_in(rect, self.region_side)
