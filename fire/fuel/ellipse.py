"""The ellipse in which fire spreads from a point, given the fuel, the wind and the slope."""

import math
from typing import Any

from pyrelago.world.core.jit import inlined

_Wind = tuple[float, float]
"""East and south, in m/s."""
_Real = Any
"""A float of either width. numba does the sums in 64 bits, where numpy's types would say 32."""


@inlined
def effective_wind(wind: _Wind, midflame_share: float, slope_x: _Real, slope_z: _Real) -> _Wind:
    """Return the wind that drives the flames: the wind at mid-flame height, plus the wind that the slope acts as."""
    return midflame_share * wind[0] + slope_x, midflame_share * wind[1] + slope_z


@inlined
def spread_ellipse(
    calm_m_s: _Real, wind_response: float, wind: _Wind, spacing_m: float, max_length_to_breadth: float
) -> tuple[float, float, float]:
    """Return a cell's spread ellipse under an effective wind, as `cost`, `drift_x` and `drift_z`.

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
