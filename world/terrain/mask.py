"""`Mask`: limits on slope, height and material that say where a brush, a fill or a growth rule may act."""

from typing import Self

from pydantic import Field, model_validator

from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.core.record import Name, Record, quantity


class Mask(Record):
    """A filter that allows only the ground within all its limits. By default it allows all ground."""

    ascending_fields = ("least_slope_deg", "most_slope_deg"), ("lowest_m", "highest_m")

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
