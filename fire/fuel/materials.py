"""The fire properties of the palette's materials, as a table that kernels can index."""

import numpy as np
from numpy.typing import ArrayLike

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.scenario.settings import FireSettings
from pyrelago.world.terrain.fuels.rothermel import fuel_behaviour
from pyrelago.world.terrain.palette import Material, Palette, material_table

_MATERIAL_FIELDS = ("spread_m_s", "wind_response", "burn_s", "flame_height_m", "ember_yield")
ROTHERMEL_FIELDS = ("midflame_share", "wind_coefficient", "wind_exponent", "slope_coefficient", "wind_limit_m_s")
"""What a standard fuel needs besides, from its `FuelBehaviour`. All are 0 for a simple material."""
FUEL = np.dtype([(name, "f8") for name in (*_MATERIAL_FIELDS, *ROTHERMEL_FIELDS)])
"""How one material burns. It is a standard fuel if it has a `wind_exponent`."""
MIN_STANDARD_SPREAD_M_S = 1e-12
"""Takes the place of `min_spread_m_s` for a standard fuel. It only keeps the time to cross a cell finite."""


def fuel_table(palette: Palette) -> Array:
    """Return a `FUEL` record for every possible material index."""
    fuels = np.zeros(MAX_MATERIALS, FUEL)
    for name in _MATERIAL_FIELDS:
        fuels[name] = material_table(palette, name)
    for index, material in enumerate(palette):
        for name, value in rothermel_values(material).items():
            fuels[name][index] = value
    return fuels


def rothermel_values(material: Material) -> dict[str, float]:
    """Return the `ROTHERMEL_FIELDS` of a standard fuel, or nothing for a simple material."""
    if material.standard_fuel is None:
        return {}
    behaviour = fuel_behaviour(material.standard_fuel)
    return {name: getattr(behaviour, name) for name in ROTHERMEL_FIELDS}


def calm_rates_m_s(fuels: Array, flammability: ArrayLike, dryness: float, settings: FireSettings) -> Array:
    """Return the calm rate of each of some `FUEL`s before any pace, or 0 where that is too little to carry fire."""
    calm_m_s = fuels["spread_m_s"] * dryness * np.asarray(flammability)
    least_m_s = np.where(fuels["wind_exponent"] > 0, MIN_STANDARD_SPREAD_M_S, settings.min_spread_m_s)
    return np.asarray(calm_m_s * (calm_m_s >= least_m_s))
