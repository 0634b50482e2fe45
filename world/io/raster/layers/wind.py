"""Decoding a raster as wind: from a flow map, from east and south components, or from speed and direction."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.limits import MAX_WIND_M_S
from pyrelago.world.io.raster.core.channels import (
    ChannelValues,
    channel_index,
    describe_channels,
    find_channels,
    read_single_channel,
    to_rgb,
    white_value,
)
from pyrelago.world.io.raster.core.ranges import ValueRange, check_range, normalise_codes, remap
from pyrelago.world.io.raster.core.raster import RGBA, Channel, Raster
from pyrelago.world.io.raster.core.units import SPEED_UNITS, unit_size
from pyrelago.world.io.raster.core.voids import VOIDS_KEPT_NOTE, declared_voids, find_voids, report_voids, scaled_values

GREEN_DIRECTIONS = "south", "north"
"""Where a flow map's green may point: down the picture in Godot and Unreal, and up it in Unity and Blender."""
_EAST_NAMES = r"u\d*m?|ugrd|uas|uwi?nd|east(ward)?(wind)?"
_NORTH_NAMES = r"v\d*m?|vgrd|vas|vwi?nd|north(ward)?(wind)?"
_SPEED_NAMES = r"(wind)?(speed|spd|vel|velocity)|ws|wspd"
_DIRECTION_NAMES = r"(wind)?(from)?(direction|dir|ang|angle)|wd|wdir"


def decode_wind(
    raster: Raster, range_m_s: ValueRange | None, green: str, channel: str | int | None, unit: str | None, warn: Warn
) -> Array:
    """Return a raster's wind as rows × columns × (east in m/s, south in m/s, weight), with NaN for voids.

    The weight is 1 unless the file has a channel for it.
    """
    if green not in GREEN_DIRECTIONS:
        raise InputError(f"Green cannot point {green!r}. It points {' or '.join(GREEN_DIRECTIONS)}.")
    _check_speeds(range_m_s)
    path = raster.info.path
    raster = to_rgb(raster)
    wanted = _component_channels(raster, channel)
    values = raster.read(wanted)
    channels = [raster.channels[index] for index in wanted]
    masked = raster.read_mask()
    wind = np.ones((*values.shape[:2], 3), np.float32)
    if values.dtype.kind == "u" and channels[0].scale == (1, 0):  # a flow map, whose middle code is exactly calm
        white = white_value(raster, values)
        middle = white // 2 + 1
        top_m_s = max(map(abs, range_m_s)) if range_m_s else MAX_WIND_M_S
        if range_m_s is None:
            warn(f"{path} does not state its speeds: full red is {top_m_s:g} m/s. See --range.")
        wind[..., :2] = ((values[..., :2].astype(np.float32) - middle) / max(middle - 1, 1)).clip(-1, 1) * top_m_s
        if channel is not None or len(wanted) == 4:
            wind[..., 2:] = normalise_codes(values[..., -1:], white) if len(wanted) > 2 else 1
        void = declared_voids(ChannelValues(channels[0], values[..., 0], masked))
        void &= declared_voids(ChannelValues(channels[1], values[..., 1], masked))
    else:
        void = np.zeros(values.shape[:2], bool)
        for index, component in enumerate(channels[:3]):
            band = ChannelValues(component, values[..., index], masked).with_zero_as_data()
            void |= find_voids(band)
            wind[..., index] = scaled_values(band, void) * np.float32(
                _unit_m_s(raster, component, unit) if index < 2 else 1
            )
        if range_m_s:
            wind[..., :2] = remap(wind[..., :2], (0.0, 1.0), range_m_s)
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    wind[void] = np.nan
    if (np.abs(wind[..., :2]) > MAX_WIND_M_S).any() or (np.abs(wind[..., 2] - 0.5) > 0.5).any():
        raise InputError(f"{path} holds wind that is over {MAX_WIND_M_S:g} m/s, or has a weight outside 0 to 1.")
    if channel is None and not (wind[..., 2] > 0).any() and (np.abs(wind[..., :2]) > 0).any():
        raise InputError(f"{path} has a weight of 0 everywhere, so no wind. Give --channel 1,2 if it has no weights.")
    if green == "north" or wanted[1] in find_channels(raster, _NORTH_NAMES):
        wind[..., 1] = 0 - wind[..., 1]
    return wind


def decode_speed(
    raster: Raster, range_m_s: ValueRange | None, channel: str | int | None, unit: str | None, warn: Warn
) -> Array:
    """Return a raster's wind speeds in m/s, with NaN for voids. A range gives the speeds of black and white."""
    _check_speeds(range_m_s)
    band = read_single_channel(raster, channel, _SPEED_NAMES).with_zero_as_data()  # 0 is calm
    void = find_voids(band) if range_m_s is None else declared_voids(band) | np.isnan(band.values)
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    speed = scaled_values(band, void)
    if range_m_s:
        speed = remap(speed, (0.0, white_value(raster, band.values)), range_m_s)
    else:
        speed *= np.float32(_unit_m_s(raster, band.channel, unit))
    if not (np.nanmin(speed) >= 0 and np.nanmax(speed) <= MAX_WIND_M_S):
        raise InputError(
            f"{raster.info.path} has speeds from {np.nanmin(speed):.4g} to {np.nanmax(speed):.4g} m/s, and they must "
            f"be from 0 to {MAX_WIND_M_S:g}. The speed file comes first; see also --speed-unit and --range."
        )
    return speed


def decode_heading(raster: Raster, warn: Warn) -> Array:
    """Return unit vectors, east and south, that point where the wind blows to.

    The raster holds the direction that the wind blows from, in degrees clockwise from north.
    """
    band = read_single_channel(raster, None, _DIRECTION_NAMES).with_zero_as_data()  # 0 is north
    void = find_voids(band)
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    degrees = scaled_values(band, void).astype(np.float64)
    if band.channel.unit.casefold().startswith("rad"):
        degrees = np.degrees(degrees)
    if not np.nanmax(np.abs(degrees)) <= 360.001:
        raise InputError(
            f"{raster.info.path} has directions of up to {np.nanmax(np.abs(degrees)):.4g}. They must be degrees "
            "clockwise from north, up to 360."
        )
    angle = np.radians(degrees)
    return np.asarray(np.dstack([-np.sin(angle), np.cos(angle)]).round(12) + 0.0, np.float32)


def _component_channels(raster: Raster, channel: str | int | None) -> list[int]:
    """Return the indices of the channels for east, for south or north, and perhaps for the weight."""
    path = raster.info.path
    if channel is not None:
        wanted = [channel_index(raster, name) for name in str(channel).split(",")]
        if len(wanted) not in (2, 3):
            raise InputError(
                "Wind needs two channels and may have a weight, as in --channel u,v. See --from-direction."
            )
        return wanted
    if len(raster.channels) < 2:
        raise InputError(
            f"{path} has one channel. Wind needs two, east and south; or if these are speeds, give --from-direction."
        )
    east = find_channels(raster, _EAST_NAMES)
    north = find_channels(raster, _NORTH_NAMES) + find_channels(raster, "south(ward)?(wind)?")
    if len(east) == len(north) == 1:
        return east + north + find_channels(raster, "weight")[:1]
    if find_channels(raster, _DIRECTION_NAMES):
        raise InputError(f"{path} holds a direction. Give this file again as --from-direction.")
    has_generic_names = all(
        component.role in (*RGBA, "x", "y", "z") or component.name[-1:].isdigit() for component in raster.channels
    )
    if len(raster.channels) > 4 or not has_generic_names:
        raise InputError(
            f"{path} has the channels {describe_channels(raster)}. Name east and south, as in --channel 1,2."
        )
    return list(range(len(raster.channels)))


def _unit_m_s(raster: Raster, channel: Channel, unit: str | None) -> float:
    if unit:
        return unit_size(unit, SPEED_UNITS, "The speeds' unit is", "--speed-unit")
    return unit_size(channel.unit or "m/s", SPEED_UNITS, f"{raster.info.path} has speeds in", "--speed-unit")


def _check_speeds(range_m_s: ValueRange | None) -> None:
    check_range(range_m_s)
    if range_m_s and max(map(abs, range_m_s)) > MAX_WIND_M_S:
        raise InputError(f"The wind can be up to {MAX_WIND_M_S:g} m/s. Give a smaller --range.")
