"""`StandardFuel`: which standard model a material burns as, and how damp it is."""

from pydantic import Field, field_validator

from pyrelago.world.core.record import Record, quantity
from pyrelago.world.terrain.fuels.models import FuelModel, fuel_models


class FuelMoisture(Record):
    """The water in each class of fuel, in per cent of its dry weight."""

    dead_1h_percent: float = quantity(6.0, "1 h", 1, 60, "%", help="Of dead fuel under 6 mm thick", decimals=1)
    dead_10h_percent: float = quantity(8.0, "10 h", 1, 60, "%", help="Of dead fuel 6 to 25 mm thick", decimals=1)
    dead_100h_percent: float = quantity(10.0, "100 h", 1, 60, "%", help="Of dead fuel 25 to 76 mm thick", decimals=1)
    live_herbaceous_percent: float = quantity(
        75.0, "Herbaceous", 30, 300, "%", help="Of live grass, which is green at 120 and cured at 30", decimals=0
    )
    live_woody_percent: float = quantity(60.0, "Woody", 30, 300, "%", help="Of live leaves and twigs", decimals=0)


class StandardFuel(Record):
    """A standard fuel model at a moisture."""

    code: int = Field(description="Anderson's 1 to 13, or Scott and Burgan's 91 to 204")
    moisture: FuelMoisture = FuelMoisture()

    @field_validator("code")
    @classmethod
    def _check_code(cls, code: int) -> int:
        if code not in fuel_models():
            raise ValueError("no Anderson 13 or Scott and Burgan 40 fuel model has this code")
        return code

    @property
    def model(self) -> FuelModel:
        """The model's row of the table."""
        return fuel_models()[self.code]
