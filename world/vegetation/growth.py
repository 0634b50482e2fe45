"""`Growth`: a rule by which an island is filled with plants."""

from pydantic import Field

from pyrelago.world.assets.prefab import AssetId
from pyrelago.world.core.record import quantity
from pyrelago.world.terrain.mask import Mask

MAX_PER_HECTARE = 5000


class Growth(Mask):
    """A rule that grows one species at a density, on the ground that its mask allows."""

    species: AssetId = Field(description="An imported plant's id, or a built-in species such as oak")
    per_hectare: float = quantity(
        100.0, "Density", 0.1, MAX_PER_HECTARE, "/ha", help="Plants on a hectare, where they are thickest", decimals=1
    )
    patchy: float = quantity(40.0, "Patchy", 0, 100, "%", help="How far it thins out in its clearings", decimals=0)
