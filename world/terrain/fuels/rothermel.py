"""Rothermel's (1972) surface fire equations, with Albini's (1976) changes and Scott and Burgan's (2005) curing.

The equations are fitted in feet, pounds, minutes and Btu, and keep those units here. The results are metric.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pyrelago.world.terrain.fuels.standard_fuel import StandardFuel

FLAME_WIND_M_S = 2.2352
"""The midflame wind in which a model's flame length is taken: 5 miles an hour, as in Anderson's tables."""

_FOOT_M = 0.3048
_FT_MIN_M_S = _FOOT_M / 60
_TON_ACRE_LB_FT2 = 2000 / 43_560
_DEAD_10H_SAV = 109.0
_DEAD_100H_SAV = 30.0
_SIZE_CLASS_SAVS = (16, 48, 96, 192, 1200)
_PARTICLE_DENSITY_LB_FT3 = 32.0
_MINERAL_SHARE = 0.0555
_MINERAL_DAMPING = 0.174 * 0.01**-0.19
_WIND_10_M_OVER_20_FT = 1.15
_DIGITS = 7


class FuelBehaviour(NamedTuple):
    """How a standard fuel burns. Every number is 0 for one that does not."""

    spread_m_s: float = 0.0
    """On level ground in calm air."""
    midflame_share: float = 0.0
    """The wind at midflame height, as a share of that at 10 m."""
    wind_coefficient: float = 0.0
    """The wind factor is `wind_coefficient × U ** wind_exponent`, for a midflame wind `U` in m/s."""
    wind_exponent: float = 0.0
    slope_coefficient: float = 0.0
    """The slope factor is `slope_coefficient × gradient²`."""
    wind_limit_m_s: float = 0.0
    """The effective midflame wind past which the fire gets no faster."""
    residence_s: float = 0.0
    """How long the flames stay in one place."""
    flame_length_m: float = 0.0
    """At the head, on level ground, in a midflame wind of `FLAME_WIND_M_S`."""


class _Particles(NamedTuple):
    """The fuel of one size, dead or live."""

    load_lb_ft2: float
    sav: float
    moisture: float

    @property
    def area(self) -> float:
        """The particles' surface over a unit of ground."""
        return self.sav * self.load_lb_ft2 / _PARTICLE_DENSITY_LB_FT3

    @property
    def heating_number(self) -> float:
        """The share of a particle that is heated to ignition by the time that it catches."""
        return math.exp(-138 / self.sav)


@lru_cache(maxsize=1024)
def fuel_behaviour(fuel: StandardFuel) -> FuelBehaviour:
    """Return how a standard fuel burns. Nothing spreads once the dead fuel is at its moisture of extinction.

    The numbers are rounded, so that a saved world does not depend on the last bit of a machine's `exp`.
    """
    model = fuel.model
    if not model.is_burnable:
        return FuelBehaviour()
    dead, live = _dead_and_live(fuel)
    extinction = model.extinction_percent / 100
    if _mean_moisture(dead) >= extinction * (1 - 1e-9):
        return FuelBehaviour()
    bed = dead + live
    area = sum(each.area for each in bed)
    sav = sum(each.area * each.sav for each in bed) / area
    bulk_density = sum(each.load_lb_ft2 for each in bed) / model.depth_ft
    packing = bulk_density / _PARTICLE_DENSITY_LB_FT3
    relative_packing = packing / (3.348 * sav**-0.8189)

    burning_load = _damped_load(dead, extinction)
    if live:
        burning_load += _damped_load(live, _live_extinction(dead, live, extinction))
    reaction_intensity = _reaction_velocity(sav, relative_packing) * burning_load * model.heat_btu_lb * _MINERAL_DAMPING
    flux_ratio = math.exp((0.792 + 0.681 * sav**0.5) * (packing + 0.1)) / (192 + 0.2595 * sav)
    heat_sink = (
        bulk_density * sum(each.area * each.heating_number * (250 + 1116 * each.moisture) for each in bed) / area
    )
    calm_ft_min = reaction_intensity * flux_ratio / heat_sink

    wind_exponent = 0.02526 * sav**0.54
    wind_scale = 7.47 * math.exp(-0.133 * sav**0.55) * relative_packing ** (-0.715 * math.exp(-3.59e-4 * sav))
    wind_limit_ft_min = 0.9 * reaction_intensity
    head_ft_min = calm_ft_min * (1 + wind_scale * min(FLAME_WIND_M_S / _FT_MIN_M_S, wind_limit_ft_min) ** wind_exponent)
    residence_min = 384 / sav  # Anderson (1969)
    fireline_btu_ft_s = reaction_intensity * residence_min * head_ft_min / 60
    behaviour = FuelBehaviour(
        spread_m_s=calm_ft_min * _FT_MIN_M_S,
        midflame_share=_wind_adjustment(model.depth_ft) / _WIND_10_M_OVER_20_FT,
        wind_coefficient=wind_scale * _FT_MIN_M_S**-wind_exponent,
        wind_exponent=wind_exponent,
        slope_coefficient=5.275 * packing**-0.3,
        wind_limit_m_s=wind_limit_ft_min * _FT_MIN_M_S,
        residence_s=residence_min * 60,
        flame_length_m=0.45 * fireline_btu_ft_s**0.46 * _FOOT_M,  # Byram (1959)
    )
    return FuelBehaviour(*(float(f"{number:.{_DIGITS}g}") for number in behaviour))


def _dead_and_live(fuel: StandardFuel) -> tuple[list[_Particles], list[_Particles]]:
    """Return the dead and the live fuel. A dynamic model's grass cures as its moisture falls from 120% to 30%."""
    model = fuel.model
    moisture = fuel.moisture
    cured = min(max((120 - moisture.live_herbaceous_percent) / 90, 0.0), 1.0) if model.dynamic else 0.0
    dead = _particles(
        (model.dead_1h, model.dead_1h_sav, moisture.dead_1h_percent),
        (model.dead_10h, _DEAD_10H_SAV, moisture.dead_10h_percent),
        (model.dead_100h, _DEAD_100H_SAV, moisture.dead_100h_percent),
        (model.herbaceous * cured, model.herbaceous_sav, moisture.dead_1h_percent),
    )
    live = _particles(
        (model.herbaceous * (1 - cured), model.herbaceous_sav, moisture.live_herbaceous_percent),
        (model.woody, model.woody_sav, moisture.live_woody_percent),
    )
    return dead, live


def _particles(*classes: tuple[float, float, float]) -> list[_Particles]:
    return [_Particles(tons * _TON_ACRE_LB_FT2, sav, percent / 100) for tons, sav, percent in classes if tons > 0]


def _mean_moisture(category: Sequence[_Particles]) -> float:
    return sum(each.area * each.moisture for each in category) / sum(each.area for each in category)


def _damped_load(category: Sequence[_Particles], extinction: float) -> float:
    """Return the net load of the dead or the live fuel, times its moisture damping coefficient.

    Each load is weighted by the share of the surface that is in its size class.
    """
    class_areas = [0.0] * (len(_SIZE_CLASS_SAVS) + 1)
    for each in category:
        class_areas[bisect_right(_SIZE_CLASS_SAVS, each.sav)] += each.area
    load = sum(each.load_lb_ft2 * class_areas[bisect_right(_SIZE_CLASS_SAVS, each.sav)] for each in category)
    ratio = _mean_moisture(category) / extinction
    damping = 1 - 2.59 * ratio + 5.11 * ratio**2 - 3.52 * ratio**3 if ratio < 1 else 0.0
    return load / sum(class_areas) * (1 - _MINERAL_SHARE) * damping


def _live_extinction(dead: Sequence[_Particles], live: Sequence[_Particles], dead_extinction: float) -> float:
    """Return the live fuel's moisture of extinction, which is higher where there is more fine, dry, dead fuel."""
    fine_dead = sum(each.load_lb_ft2 * each.heating_number for each in dead)
    fine_live = sum(each.load_lb_ft2 * math.exp(-500 / each.sav) for each in live)
    fine_moisture = sum(each.load_lb_ft2 * each.heating_number * each.moisture for each in dead) / fine_dead
    return max(2.9 * fine_dead / fine_live * (1 - fine_moisture / dead_extinction) - 0.226, dead_extinction)


def _reaction_velocity(sav: float, relative_packing: float) -> float:
    """Return the optimum reaction velocity, per minute."""
    exponent = 133 * sav**-0.7913
    highest = sav**1.5 / (495 + 0.0594 * sav**1.5)
    return float(highest * relative_packing**exponent * math.exp(exponent * (1 - relative_packing)))


def _wind_adjustment(depth_ft: float) -> float:
    """Return the midflame wind as a share of that at 20 ft, for unsheltered fuel (Albini and Baughman 1979)."""
    return 1.83 / math.log((20 + 0.36 * depth_ft) / (0.13 * depth_ft))
