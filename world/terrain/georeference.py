"""Where an island's elevation file lay on the Earth, so that later layers can be placed by their coordinates."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, field_validator

from pyrelago.world.core.record import Record


class Georeference(Record):
    """An island's position in a coordinate reference system."""

    crs: str = Field("", max_length=20_000, description="As WKT; empty if the file named none")
    transform: tuple[float, float, float, float, float, float] = Field(
        description="a to f: the sample at a column and row lies at a × column + b × row + c, d × column + e × row + f"
    )
    height_scale: float = Field(1.0, gt=0, description="The island's heights are the true ones times this")
    height_offset_m: float = Field(0.0, description="What was added to the heights after they were scaled")

    @field_validator("transform")
    @classmethod
    def _spans_an_area(cls, transform: tuple[float, ...]) -> tuple[float, ...]:
        a, b, _, d, e, _ = transform
        if a * e == b * d:
            raise ValueError("its cells have no area")
        return transform

    def moved(self, rows: float, columns: float) -> Self:
        """Return the georeference of a grid whose first sample is at this row and column."""
        a, b, c, d, e, f = self.transform
        return self.replace(transform=(a, b, c + a * columns + b * rows, d, e, f + d * columns + e * rows))

    def resampled(self, old_shape: tuple[int, int], new_shape: tuple[int, int]) -> Self:
        """Return the georeference of a grid of another shape, whose corner samples lie in the same positions."""
        a, b, c, d, e, f = self.transform
        down, across = (
            max(before - 1, 1) / max(after - 1, 1) for before, after in zip(old_shape, new_shape, strict=True)
        )
        return self.replace(transform=(a * across, b * down, c, d * across, e * down, f))

    def regridded(self, to_old: Sequence[Sequence[float]]) -> Self:
        """Return the georeference of a grid whose (row, column, 1) a 2 × 3 matrix takes to this one's samples."""
        (row_down, row_across, top), (column_down, column_across, left) = to_old
        a, b, c, d, e, f = self.moved(top, left).transform
        east = a * column_across + b * row_across, a * column_down + b * row_down, c
        north = d * column_across + e * row_across, d * column_down + e * row_down, f
        return self.replace(transform=(*east, *north))

    def with_heights(self, scale: float, offset_m: float) -> Self:
        """Return the georeference for heights that have been scaled and then raised."""
        return self.replace(
            height_scale=self.height_scale * scale, height_offset_m=self.height_offset_m * scale + offset_m
        )

    @property
    def pixel_transform(self) -> tuple[float, ...]:
        """The transform in GDAL's convention, which counts from the first sample's outer corner."""
        return self.moved(-0.5, -0.5).transform
