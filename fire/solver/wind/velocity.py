"""Kernels for the wind's velocity at a time and a position, and for its effect on the chance of catching."""

import math

from pyrelago.fire.solver.core.geometry import length
from pyrelago.fire.solver.core.records import GroundState, Struct
from pyrelago.fire.solver.core.rolls import GUST_ROLL, VEER_ROLL, smooth_roll
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.jit import inlined, kernel, routine


@routine
def wind_at(params: Struct, wind_keys: Array, time_s: float) -> tuple[float, float]:
    """Return the wind over open, level ground at a time, east and south, with gusts. The first key is at time 0."""
    index = 0
    while index + 1 < len(wind_keys) and wind_keys[index + 1]["time_s"] <= time_s:
        index += 1
    speed = wind_keys[index]["speed_m_s"]
    bearing = wind_keys[index]["bearing_deg"]
    if index + 1 < len(wind_keys):
        key = wind_keys[index]
        following = wind_keys[index + 1]
        share = (time_s - key["time_s"]) / (following["time_s"] - key["time_s"])
        speed += share * (following["speed_m_s"] - speed)
        bearing += share * ((following["bearing_deg"] - bearing + 540.0) % 360.0 - 180.0)
    east = speed * math.sin(math.radians(bearing))
    south = -speed * math.cos(math.radians(bearing))
    knots = time_s / params["gust_s"]
    gust = 1.0 + params["gusts"] * (2.0 * smooth_roll(params["seed"], 0, GUST_ROLL, knots) - 1.0)
    veer = params["gusts"] * params["gust_veer"] * (2.0 * smooth_roll(params["seed"], 0, VEER_ROLL, knots) - 1.0)
    return east * gust - south * veer, south * gust + east * veer


@kernel
def winds_at(params: Array, wind_keys: Array, times_s: Array, winds: Array) -> None:
    """Write to `winds` the result of `wind_at` for each of the times."""
    for index in range(len(times_s)):
        winds[index, 0], winds[index, 1] = wind_at(params[0], wind_keys, times_s[index])


@inlined
def local_wind(state: Struct, transform: Struct) -> tuple[float, float]:
    """Return this tick's wind, east and south, after a position's `WIND_TRANSFORM`."""
    east, south = state["wind_east"], state["wind_south"]
    return (
        transform["east"] + transform["east_east"] * east + transform["east_south"] * south,
        transform["south"] + transform["south_east"] * east + transform["south_south"] * south,
    )


@inlined
def ground_wind(state: Struct, ground: GroundState, cell_index: int) -> tuple[float, float]:
    """Return this tick's wind at a cell that has a `CELL_DETAIL`. A building bends the wind until it has collapsed."""
    detail = ground.details[cell_index]
    building_wind = ground.building_winds[cell_index]
    if detail["near_building"] and ground.falls_left[building_wind["building"]] <= 0:
        return local_wind(state, building_wind["open_wind"])
    return local_wind(state, detail["wind"])


@inlined
def wind_factor(params: Struct, wind: tuple[float, float], east: float, up: float, south: float) -> float:
    """Return the factor by which the wind scales the chance that fire jumps along an offset.

    The factor is linear in the cosine of the angle to the wind, and fades to 1 in a calm.
    """
    speed = length(wind[0], wind[1])
    distance = math.sqrt(east * east + up * up + south * south)
    alignment = (wind[0] * east + wind[1] * south) / (speed * distance) if speed * distance > 0.0 else 0.0
    full = params["upwind_factor"] + (params["downwind_factor"] - params["upwind_factor"]) * (1.0 + alignment) / 2.0
    return float(1.0 + (full - 1.0) * min(speed / params["full_wind_m_s"], 1.0))
