"""Choosing the channel of a raster that holds a layer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.raster.core.raster import RGBA, Channel, Raster, default_channels

_GREY_TOLERANCE = 0.01
"""Channels that differ by no more than this share of their range are one grey, saved with some loss."""
_LUMINANCE_WEIGHTS = 0.2126, 0.7152, 0.0722
_MAX_LISTED_CHANNELS = 24


class ChannelValues(NamedTuple):
    """One channel's stored numbers."""

    channel: Channel
    values: Array
    masked: Array | None
    """What a mask band or alpha hides."""


def channel_index(raster: Raster, name: str | int) -> int:
    """The channel of this name, in any letter case, or of this number, from 1."""
    text = str(name).strip()
    names = [one.name for one in raster.channels]
    spellings = [
        (text, names),
        (text.casefold(), [one.casefold() for one in names]),
        (text, [str(at + 1) for at in range(len(names))]),
        (text if "." in text else Channel(text).role, [one.role for one in raster.channels]),
        (text.casefold(), [one.rpartition(".")[0].casefold() for one in names]),
    ]
    for wanted, among in spellings:
        if among.count(wanted) == 1:
            return among.index(wanted)
    raise InputError(f"{raster.info.path} has no one channel called {text!r:.60}. It has {describe_channels(raster)}.")


def describe_channels(raster: Raster) -> str:
    names = [channel.name for channel in raster.channels]
    return ", ".join(names[:_MAX_LISTED_CHANNELS]) + (", and more" if len(names) > _MAX_LISTED_CHANNELS else "")


def find_channels(raster: Raster, pattern: str) -> list[int]:
    """The channels with a name, or a part of one between dots, that is this pattern in small letters."""
    parts = ([re.sub("[^a-z0-9]", "", part) for part in one.name.casefold().split(".")] for one in raster.channels)
    return [at for at, names in enumerate(parts) if any(re.fullmatch(pattern, name) for name in names)]


def read_single_channel(
    raster: Raster, name: str | int | None, usual_names: str, advice: str = "", *, exact: bool = False
) -> ChannelValues:
    """The channel that was asked for, or that has one of the usual names, or else the grey that all of them share.

    `advice` is for a picture in colour. With `exact`, the numbers are codes: channels must be equal to be one grey.
    """
    if raster.colour_table is not None and raster.info.is_image:
        raster = to_rgb(raster)
    alphas = [at for at, one in enumerate(raster.channels) if one.role == "alpha"]
    if name is not None:
        at = channel_index(raster, name)
        return ChannelValues(raster.channels[at], raster.read([at])[..., 0], raster.read_mask())
    named = find_channels(raster, usual_names) or ([0] if _is_luminance_chroma(raster) else [])
    wanted = [at for at in named or range(len(raster.channels)) if at not in alphas] or alphas
    alphas = [at for at in alphas[:1] if at not in wanted]
    stack = raster.read(wanted + alphas)
    grey = _grey_channel([raster.channels[at] for at in wanted], stack[..., : len(wanted)], exact)
    if grey is None:
        coloured = [one.role for one in raster.channels[:3]] == list(RGBA[:3])
        raise InputError(
            f"{raster.info.path} {'is in colour' if coloured else 'has several channels that differ'}. "
            f"{advice * coloured}Pick one of {describe_channels(raster)} with --channel, or save it as grey."
        )
    values = stack[..., grey]
    hidden = raster.read_mask()
    if alphas and np.ptp(alpha := stack[..., -1]) > 0:
        if raster.info.is_image and not exact and np.ptp(values) == 0:
            raise InputError(
                f"{raster.info.path} varies only in its alpha. Give --channel alpha if opaque is to be white, or "
                "else flatten it onto a background."
            )
        if not np.array_equal(alpha, values):
            hidden = (alpha == 0) if hidden is None else hidden | (alpha == 0)
    return ChannelValues(raster.channels[wanted[grey]], values, hidden)


def _grey_channel(channels: Sequence[Channel], stack: Array, exact: bool) -> int | None:
    """The first channel if all are alike, or the only one of red, green and blue that is used."""
    if len(channels) == 1:
        return 0
    with np.errstate(all="ignore"):
        first = stack[..., 0].astype(np.float32)
        known = first[np.abs(first) < 1e30]
        tolerance = _GREY_TOLERANCE * float(np.ptp(known)) if known.size and not exact else 0.0
        if not any((np.abs(stack[..., at] - first) > tolerance).any() for at in range(1, len(channels))):
            return 0
    used = [at for at in range(len(channels)) if stack[..., at].any()]
    if len(used) == 1 and all(one.role in RGBA for one in channels) and np.ptp(stack[..., used[0]]) != 0:
        return used[0]
    return None


def to_rgb(raster: Raster) -> Raster:
    """The raster as red, green, blue and perhaps alpha, if it has a colour table or is luminance and chroma."""
    if (table := raster.colour_table) is not None:

        def looked_up(wanted: Sequence[int]) -> Array:
            return table[:, list(wanted)].take(raster.read([0])[..., 0], axis=0, mode="clip")

        return replace(raster, channels=default_channels(4), load=looked_up, colour_table=None)
    if not _is_luminance_chroma(raster):
        return raster

    def converted(wanted: Sequence[int]) -> Array:
        values = raster.read()
        luminance = values[..., 0]
        red = (values[..., 1] + 1) * luminance
        blue = (values[..., 2] + 1) * luminance
        green = (luminance - _LUMINANCE_WEIGHTS[0] * red - _LUMINANCE_WEIGHTS[2] * blue) / _LUMINANCE_WEIGHTS[1]
        return np.dstack([red, green, blue, values[..., 3:]])[..., list(wanted)]

    return replace(raster, channels=(*default_channels(3), *raster.channels[3:]), load=converted)


def _is_luminance_chroma(raster: Raster) -> bool:
    return [one.role for one in raster.channels[:3]] == ["y", "ry", "by"]


def white_value(raster: Raster, values: Array) -> int:
    """The number that stands for white: the highest code, or 1 for floats."""
    return raster.white_code or (int(np.iinfo(values.dtype).max) if values.dtype.kind == "u" else 1)
