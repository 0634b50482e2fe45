"""The fire properties of the palette's materials, as a table that kernels can index."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.terrain.palette import Palette, material_table

FUEL = np.dtype([(name, "f8") for name in ("spread_m_s", "wind_response", "burn_s", "flame_height_m", "ember_yield")])
"""How one material burns. The fields are those of `Material`."""


def fuel_table(palette: Palette) -> Array:
    """Return a `FUEL` record for every possible material index."""
    fuels = np.zeros(MAX_MATERIALS, FUEL)
    for name in FUEL.names or ():
        fuels[name] = material_table(palette, name)
    return fuels
