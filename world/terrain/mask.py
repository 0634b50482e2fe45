"""`Mask`: limits on the ground that say where a brush, a fill or a growth rule may act."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.record import Name, Record, quantity

_LowerLimit = Annotated[float, Field(exclude_if=lambda value: value == 0)]
_UpperLimit = Annotated[float, Field(exclude_if=lambda value: value == 1)]
"""The limits on an erosion mask are left out of files while they rule nothing out."""


class Mask(Record):
    """A filter that allows only the ground within all its limits. By default it allows all ground."""

    ascending_fields = (
        ("least_slope_deg", "most_slope_deg"),
        ("lowest_m", "highest_m"),
        ("least_flow", "most_flow"),
        ("least_sediment", "most_sediment"),
    )

    least_slope_deg: float = quantity(0.0, "Slope", 0, 90, "°", help="The gentlest ground that is changed", decimals=0)
    most_slope_deg: float = quantity(90.0, "to", 0, 90, "°", help="The steepest ground that is changed", decimals=0)
    lowest_m: float = quantity(
        -MAX_HEIGHT_M, "Height", -MAX_HEIGHT_M, MAX_HEIGHT_M, "m", help="The lowest ground that is changed", decimals=0
    )
    highest_m: float = quantity(
        MAX_HEIGHT_M, "to", -MAX_HEIGHT_M, MAX_HEIGHT_M, "m", help="The highest ground that is changed", decimals=0
    )
    least_flow: _LowerLimit = quantity(
        0.0, "Flow", 0, 1, "", help="The least of erosion's water, as the Flow overlay shows"
    )
    most_flow: _UpperLimit = quantity(1.0, "to", 0, 1, "", help="The most of erosion's water")
    least_sediment: _LowerLimit = quantity(
        0.0, "Sediment", 0, 1, "", help="The least of erosion's sediment, as the Sediment overlay shows"
    )
    most_sediment: _UpperLimit = quantity(1.0, "to", 0, 1, "", help="The most of erosion's sediment")
    material: Name | None = Field(None, description="Only ground of this material is changed")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        for low, high in self.ascending_fields:
            if getattr(self, low) > getattr(self, high):
                raise ValueError(f"{low} is above {high}")
        return self

    @property
    def limits_slope(self) -> bool:
        """Whether the mask rules out any slope."""
        return (self.least_slope_deg, self.most_slope_deg) != (0, 90)

    @property
    def limits_height(self) -> bool:
        """Whether the mask rules out any height."""
        return (self.lowest_m, self.highest_m) != (-MAX_HEIGHT_M, MAX_HEIGHT_M)

    @property
    def erosion_limits(self) -> dict[str, tuple[float, float]]:
        """The least and the most of each erosion mask that is limited, by its name."""
        ranges = {"flow": (self.least_flow, self.most_flow), "sediment": (self.least_sediment, self.most_sediment)}
        return {name: limits for name, limits in ranges.items() if limits != (0, 1)}
