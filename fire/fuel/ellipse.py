"""The ellipse in which fire spreads from a point, given the fuel, the wind and the slope."""

import math
from typing import Any

import numpy as np

from pyrelago.world.core.jit import inlined, routine

_Wind = tuple[float, float]
"""East and south, in m/s."""
_Real = Any
"""A float of either width. numba does the sums in 64 bits, where numpy's types would say 32."""
_Struct = Any
"""One record of a structured array."""


@inlined
def cell_ellipse(
    params: _Struct, fuel: _Struct, calm_m_s: _Real, wind: _Wind, slope_x: _Real, slope_z: _Real
) -> tuple[float, float, float]:
    """Return the spread ellipse of a cell of any `FUEL`, at the scenario's pace.

    The slope is the ground's gradient for a standard fuel, and the wind that it acts as for a simple one.
    """
    paced_m = params["spacing_m"] / params["pace"]
    max_ratio = params["max_length_to_breadth"]
    if fuel["wind_exponent"]:
        return rothermel_ellipse(fuel, calm_m_s, wind, (np.float64(slope_x), np.float64(slope_z)), paced_m, max_ratio)
    push = effective_wind(wind, params["midflame_share"], slope_x, slope_z)
    return spread_ellipse(calm_m_s, fuel["wind_response"], push, paced_m, max_ratio)


@routine
def rothermel_ellipse(
    fuel: _Struct,
    calm_m_s: _Real,
    wind: _Wind,
    gradient: tuple[_Real, _Real],
    spacing_m: float,
    max_length_to_breadth: float,
) -> tuple[float, float, float]:
    """Return a standard fuel's spread ellipse, as `spread_ellipse` does a simple one's, from the wind at 10 m.

    The wind and slope factors are added as vectors that lie on the slope. `east` and `south` are their sum on the map.
    """
    rise_x, rise_z = gradient
    wind_x = fuel["midflame_share"] * wind[0]
    wind_z = fuel["midflame_share"] * wind[1]
    midflame_m_s = _length_on_slope(wind_x, wind_z, gradient)
    exponent = fuel["wind_exponent"]
    per_wind = fuel["wind_coefficient"] * midflame_m_s**exponent / midflame_m_s if midflame_m_s else 0.0
    rise_squared = rise_x * rise_x + rise_z * rise_z
    per_rise = fuel["slope_coefficient"] * math.sqrt(rise_squared / (1.0 + rise_squared))
    east = per_wind * wind_x + per_rise * rise_x
    south = per_wind * wind_z + per_rise * rise_z
    on_map = math.sqrt(east * east + south * south)
    if not on_map:
        return spacing_m / calm_m_s, 0.0, 0.0
    factor = _length_on_slope(east, south, gradient)
    projection = on_map / factor
    effective_m_s = (factor / fuel["wind_coefficient"]) ** (1.0 / exponent)
    if effective_m_s > fuel["wind_limit_m_s"]:
        effective_m_s = fuel["wind_limit_m_s"]
        factor = fuel["wind_coefficient"] * effective_m_s**exponent
    eccentricity = _eccentricity(effective_m_s, max_length_to_breadth)
    cost = spacing_m / (calm_m_s * (1.0 + factor) * projection * (1.0 - eccentricity))
    drift = cost * eccentricity / on_map
    return cost, drift * east, drift * south


@inlined
def _length_on_slope(east: float, south: float, gradient: tuple[_Real, _Real]) -> float:
    """Return the length of the vector that lies on a slope, and goes this far over the map."""
    up = east * gradient[0] + south * gradient[1]
    return math.sqrt(east * east + south * south + up * up)


@inlined
def effective_wind(wind: _Wind, midflame_share: float, slope_x: _Real, slope_z: _Real) -> _Wind:
    """Return the wind that drives the flames: the wind at mid-flame height, plus the wind that the slope acts as."""
    return midflame_share * wind[0] + slope_x, midflame_share * wind[1] + slope_z


@inlined
def spread_ellipse(
    calm_m_s: _Real, wind_response: float, wind: _Wind, spacing_m: float, max_length_to_breadth: float
) -> tuple[float, float, float]:
    """Return a simple fuel's spread ellipse under an effective wind, as `cost`, `drift_x` and `drift_z`.

    Fire takes `cost·|v| − drift·v` seconds to cross a step `v`, measured in cells.
    """
    speed = math.sqrt(wind[0] * wind[0] + wind[1] * wind[1])
    eccentricity = _eccentricity(speed, max_length_to_breadth) if speed else 0.0
    cost = spacing_m / (calm_m_s * (1.0 + wind_response * speed) * (1.0 - eccentricity))
    drift = cost * eccentricity / speed if speed else 0.0
    return cost, drift * wind[0], drift * wind[1]


@inlined
def _eccentricity(midflame_m_s: float, max_length_to_breadth: float) -> float:
    """Return the ellipse's eccentricity, from the length-to-breadth ratio of Anderson (1983) for a wind in m/s."""
    ratio = 0.936 * math.exp(0.2566 * midflame_m_s) + 0.461 * math.exp(-0.1548 * midflame_m_s) - 0.397
    ratio = min(max(ratio, 1.0), max_length_to_breadth)
    return math.sqrt(ratio * ratio - 1.0) / ratio
