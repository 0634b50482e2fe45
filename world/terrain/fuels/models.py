"""The table of standard fuel models: the 13 of Anderson (1982), and the 40 of Scott and Burgan (2005)."""

import csv
from collections.abc import Mapping
from functools import cache

from pyrelago import resources
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.record import Colour, Record


class FuelModel(Record):
    """One standard fuel model, in the units that it was published in. Its title, colour, smoke and embers are ours.

    Loads are in tons an acre, and each `sav` is a particle's surface area over its volume, per foot.
    """

    code: int
    label: str
    title: str
    colour: Colour
    smoke_yield: float
    ember_yield: float
    dead_1h: float
    dead_10h: float
    dead_100h: float
    herbaceous: float
    woody: float
    dead_1h_sav: float
    herbaceous_sav: float
    woody_sav: float
    depth_ft: float
    extinction_percent: float
    """The moisture of the dead fuel at which fire stops spreading."""
    heat_btu_lb: float
    dynamic: bool
    """Whether the live herbaceous load cures into dead fuel as it dries."""

    @property
    def name(self) -> str:
        """The label and the title, such as "GR2 low load dry grass"."""
        return f"{self.label} {self.title}"

    @property
    def is_burnable(self) -> bool:
        """Whether the model has any fuel."""
        return self.depth_ft > 0


@cache
def fuel_models() -> Mapping[int, FuelModel]:
    """Return every standard model by its code, the unburnable ones too."""
    rows = csv.DictReader(resources.read_text("palettes/fuel_models.csv").splitlines())
    return {model.code: model for model in map(FuelModel.model_validate, rows)}


def fuel_model(code: int) -> FuelModel:
    """Return the standard model with this code, or raise `InputError`."""
    if code not in fuel_models():
        raise InputError(f"{code} is not the code of an Anderson 13 or a Scott and Burgan 40 fuel model.")
    return fuel_models()[code]
