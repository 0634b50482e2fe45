"""The wind at a moment and a place, and what it does to a try."""

import math

from pyrelago.fire.solver.core.geometry import length
from pyrelago.fire.solver.core.records import GroundState, Struct
from pyrelago.fire.solver.core.rolls import GUST_ROLL, VEER_ROLL, smooth_roll
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine


@routine
def wind_at(rules: Struct, keys: Array, time_s: float) -> tuple[float, float]:
    """East and south, over open, level ground. The first key is at time 0."""
    index = 0
    while index + 1 < len(keys) and keys[index + 1]["time_s"] <= time_s:
        index += 1
    speed = keys[index]["speed_m_s"]
    bearing = keys[index]["bearing_deg"]
    if index + 1 < len(keys):
        key = keys[index]
        following = keys[index + 1]
        share = (time_s - key["time_s"]) / (following["time_s"] - key["time_s"])
        speed += share * (following["speed_m_s"] - speed)
        bearing += share * ((following["bearing_deg"] - bearing + 540.0) % 360.0 - 180.0)
    east = speed * math.sin(math.radians(bearing))
    south = -speed * math.cos(math.radians(bearing))
    knots = time_s / rules["gust_s"]
    gust = 1.0 + rules["gusts"] * (2.0 * smooth_roll(rules["seed"], 0, GUST_ROLL, knots) - 1.0)
    veer = rules["gusts"] * rules["gust_veer"] * (2.0 * smooth_roll(rules["seed"], 0, VEER_ROLL, knots) - 1.0)
    return east * gust - south * veer, south * gust + east * veer


@kernel
def winds_at(rules: Array, keys: Array, times_s: Array, winds: Array) -> None:
    for index in range(len(times_s)):
        winds[index, 0], winds[index, 1] = wind_at(rules[0], keys, times_s[index])


@inlined
def local_wind(front: Struct, air: Struct) -> tuple[float, float]:
    east, south = front["wind_east"], front["wind_south"]
    return (
        air["east"] + air["east_east"] * east + air["east_south"] * south,
        air["south"] + air["south_east"] * east + air["south_south"] * south,
    )


@inlined
def ground_wind(front: Struct, land: GroundState, at: int) -> tuple[float, float]:
    """The wind at a cell that has a site. A building bends it until it has fallen."""
    if land.details[at]["bent"] and land.falls_left[land.building_winds[at]["building"]] <= 0:
        return local_wind(front, land.building_winds[at]["open_air"])
    return local_wind(front, land.details[at]["air"])


@inlined
def wind_factor(rules: Struct, wind: tuple[float, float], east: float, up: float, south: float) -> float:
    """For a try along an offset. It is linear in the cosine of the angle to the wind, and fades to 1 in calm."""
    speed = length(wind[0], wind[1])
    distance = math.sqrt(east * east + up * up + south * south)
    alignment = (wind[0] * east + wind[1] * south) / (speed * distance) if speed * distance > 0.0 else 0.0
    full = rules["upwind_factor"] + (rules["downwind_factor"] - rules["upwind_factor"]) * (1.0 + alignment) / 2.0
    return float(1.0 + (full - 1.0) * min(speed / rules["full_wind_m_s"], 1.0))
