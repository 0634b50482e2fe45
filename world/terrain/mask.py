"""Where a brush, a fill or a rule for plants may act: by slope, height and material."""

from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from pyrelago.world.core.arrays import Array, smoothstep
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.record import Name, Record, quantity
from pyrelago.world.model.island import Island
from pyrelago.world.terrain.palette import Palette, material_index

_RANGE_FIELDS = ("least_slope_deg", "most_slope_deg"), ("lowest_m", "highest_m")
_FEATHER_DEG = 3.0
_FEATHER_M = 1.0


class Mask(Record):
    """It allows the ground that meets all its limits. By default that is all ground."""

    least_slope_deg: float = quantity(0.0, "Slope", 0, 90, "°", help="The gentlest ground that is changed", decimals=0)
    most_slope_deg: float = quantity(90.0, "to", 0, 90, "°", help="The steepest ground that is changed", decimals=0)
    lowest_m: float = quantity(
        -MAX_HEIGHT_M, "Height", -MAX_HEIGHT_M, MAX_HEIGHT_M, "m", help="The lowest ground that is changed", decimals=0
    )
    highest_m: float = quantity(
        MAX_HEIGHT_M, "to", -MAX_HEIGHT_M, MAX_HEIGHT_M, "m", help="The highest ground that is changed", decimals=0
    )
    material: Name | None = Field(None, description="Only ground of this material is changed")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for low, high in _RANGE_FIELDS:
            if getattr(self, low) > getattr(self, high):
                raise ValueError(f"{low} is above {high}")
        return self

    def with_edited_field(self, name: str, value: float) -> Self:
        """One end of a range pushes the other along."""
        for low, high in _RANGE_FIELDS:
            if name in (low, high):
                other, keep = (high, max) if name == low else (low, min)
                return self.replace(**{name: value, other: keep(getattr(self, other), value)})
        return super().with_edited_field(name, value)

    @property
    def limits_slope(self) -> bool:
        return (self.least_slope_deg, self.most_slope_deg) != (0, 90)

    @property
    def limits_height(self) -> bool:
        return (self.lowest_m, self.highest_m) != (-MAX_HEIGHT_M, MAX_HEIGHT_M)


class IslandMask:
    """A mask on one island, as that was when a stroke began."""

    def __init__(self, mask: Mask, island: Island, palette: Palette) -> None:
        self._mask = mask
        self.island = island
        self._material = None if mask.material is None else material_index(palette, mask.material)

    @property
    def has_limits(self) -> bool:
        return self._material is not None or self._mask.limits_height or self._mask.limits_slope

    def weights(self, rect: Rect, *, soft: bool = False) -> Array:
        """1 for each sample that is allowed, and else 0. If `soft`, it fades in from each limit."""
        mask = self._mask
        shares = np.ones(rect.shape, np.float32)
        if self._material is not None:
            shares *= self.island.material.read(rect) == self._material
        if mask.limits_height or mask.limits_slope:
            around = self.island.height.read(rect.grown(1))
            if mask.limits_height:
                shares *= _between(around[1:-1, 1:-1], mask.lowest_m, mask.highest_m, _FEATHER_M * soft)
            if mask.limits_slope:
                east = around[1:-1, 2:] - around[1:-1, :-2]
                south = around[2:, 1:-1] - around[:-2, 1:-1]
                slope_deg = np.degrees(
                    np.arctan(np.sqrt(east * east + south * south) / (2 * self.island.grid.spacing_m))
                )
                shares *= _between(slope_deg, *self._slopes_deg, _FEATHER_DEG * soft)
        return shares

    @cached_property
    def _slopes_deg(self) -> tuple[float, float]:
        """Level ground is well within a range that starts at 0."""
        return self._mask.least_slope_deg or -90, self._mask.most_slope_deg


def _between(values: Array, low: float, high: float, feather: float) -> Array:
    inside = np.minimum(values - np.float32(low), np.float32(high) - values)
    feather = min(feather, (high - low) / 2)
    return smoothstep(0, feather, inside) if feather else inside >= 0
