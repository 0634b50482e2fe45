"""Finding a raster's channels by name, and reading the one that holds a layer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.io.raster.core.raster import RGBA, Channel, Raster, default_channels

_GREY_TOLERANCE = 0.01
"""Channels that differ by no more than this share of their range are the same grey, saved with lossy compression."""
_LUMINANCE_WEIGHTS = 0.2126, 0.7152, 0.0722
_MAX_LISTED_CHANNELS = 24


class ChannelValues(NamedTuple):
    """The stored numbers of one channel, with that channel's description and the raster's mask."""

    channel: Channel
    values: Array
    masked: Array | None
    """Which samples a mask band or a transparent alpha hides."""

    def with_zero_as_data(self) -> "ChannelValues":
        """Return these values without a no-data value of 0, for layers in which 0 always has a meaning."""
        return self._replace(channel=replace(self.channel, nodata=None)) if self.channel.nodata == 0 else self


def channel_index(raster: Raster, name: str | int) -> int:
    """Return the index of the channel that the designer named, in any letter case, or numbered from 1."""
    text = str(name).strip()
    names = [channel.name for channel in raster.channels]
    spellings = [
        (text, names),
        (text.casefold(), [label.casefold() for label in names]),
        (text, [str(index + 1) for index in range(len(names))]),
        (text if "." in text else Channel(text).role, [channel.role for channel in raster.channels]),
        (text.casefold(), [label.rpartition(".")[0].casefold() for label in names]),
    ]
    for wanted, candidates in spellings:
        if candidates.count(wanted) == 1:
            return candidates.index(wanted)
    raise InputError(f"{raster.info.path} has no one channel called {text!r:.60}. It has {describe_channels(raster)}.")


def describe_channels(raster: Raster) -> str:
    """Return the names of a raster's channels as a list for a message."""
    names = [channel.name for channel in raster.channels]
    return ", ".join(names[:_MAX_LISTED_CHANNELS]) + (", and more" if len(names) > _MAX_LISTED_CHANNELS else "")


def find_channels(raster: Raster, pattern: str) -> list[int]:
    """Return the indices of the channels whose names match a regular expression.

    The pattern is tried on each part of a name between dots, in lower case and without punctuation.
    """
    parts = (
        [re.sub("[^a-z0-9]", "", part) for part in channel.name.casefold().split(".")] for channel in raster.channels
    )
    return [index for index, names in enumerate(parts) if any(re.fullmatch(pattern, name) for name in names)]


def read_single_channel(
    raster: Raster, name: str | int | None, default_names: str, colour_advice: str = "", *, exact: bool = False
) -> ChannelValues:
    """Read the one channel that holds a layer, or raise `InputError` if it is unclear which that is.

    It is the channel called `name`, or else one that matches the pattern `default_names`, or else the grey that all the
    channels share. `colour_advice` is added to the error for a picture in colour. With `exact` the numbers are codes,
    so channels must be equal to count as one grey.
    """
    if raster.colour_table is not None and raster.info.is_image:
        raster = to_rgb(raster)
    alphas = [index for index, channel in enumerate(raster.channels) if channel.role == "alpha"]
    if name is not None:
        index = channel_index(raster, name)
        return ChannelValues(raster.channels[index], raster.read([index])[..., 0], raster.read_mask())
    named = find_channels(raster, default_names) or ([0] if _is_luminance_chroma(raster) else [])
    wanted = [index for index in named or range(len(raster.channels)) if index not in alphas] or alphas
    alphas = [index for index in alphas[:1] if index not in wanted]
    stack = raster.read(wanted + alphas)
    grey = _grey_channel([raster.channels[index] for index in wanted], stack[..., : len(wanted)], exact)
    if grey is None:
        coloured = [channel.role for channel in raster.channels[:3]] == list(RGBA[:3])
        problem = f"is in colour. {colour_advice}" if coloured else "has several channels that differ. "
        raise InputError(
            f"{raster.info.path} {problem}Pick one of {describe_channels(raster)} with --channel, or save it as grey."
        )
    values = stack[..., grey]
    masked = raster.read_mask()
    alpha = stack[..., -1]
    if alphas and np.ptp(alpha) > 0:
        if raster.info.is_image and not exact and np.ptp(values) == 0:
            raise InputError(
                f"{raster.info.path} varies only in its alpha. Give --channel alpha if opaque is to be white, or "
                "else flatten it onto a background."
            )
        if not np.array_equal(alpha, values):
            masked = (alpha == 0) if masked is None else masked | (alpha == 0)
    return ChannelValues(raster.channels[wanted[grey]], values, masked)


def _grey_channel(channels: Sequence[Channel], stack: Array, exact: bool) -> int | None:
    """Return 0 if all channels are alike, or the index of the only colour channel in use, or else None."""
    if len(channels) == 1:
        return 0
    with np.errstate(all="ignore"):
        first = stack[..., 0].astype(np.float32)
        finite = first[np.abs(first) < 1e30]
        tolerance = _GREY_TOLERANCE * float(np.ptp(finite)) if finite.size and not exact else 0.0
        if not any((np.abs(stack[..., index] - first) > tolerance).any() for index in range(1, len(channels))):
            return 0
    used = [index for index in range(len(channels)) if stack[..., index].any()]
    if len(used) == 1 and all(channel.role in RGBA for channel in channels) and np.ptp(stack[..., used[0]]) != 0:
        return used[0]
    return None


def to_rgb(raster: Raster) -> Raster:
    """Return a raster with a colour table, or of luminance and chroma, as red, green, blue and perhaps alpha.

    Any other raster is returned as it is.
    """
    if (table := raster.colour_table) is not None:

        def load_through_table(wanted: Sequence[int]) -> Array:
            return table[:, list(wanted)].take(raster.read([0])[..., 0], axis=0, mode="clip")

        return replace(raster, channels=default_channels(4), load=load_through_table, colour_table=None)
    if not _is_luminance_chroma(raster):
        return raster

    def load_from_chroma(wanted: Sequence[int]) -> Array:
        values = raster.read()
        luminance = values[..., 0]
        red = (values[..., 1] + 1) * luminance
        blue = (values[..., 2] + 1) * luminance
        green = (luminance - _LUMINANCE_WEIGHTS[0] * red - _LUMINANCE_WEIGHTS[2] * blue) / _LUMINANCE_WEIGHTS[1]
        return np.dstack([red, green, blue, values[..., 3:]])[..., list(wanted)]

    return replace(raster, channels=(*default_channels(3), *raster.channels[3:]), load=load_from_chroma)


def _is_luminance_chroma(raster: Raster) -> bool:
    return [channel.role for channel in raster.channels[:3]] == ["y", "ry", "by"]


def white_value(raster: Raster, values: Array) -> int:
    """Return the stored number that stands for white: the highest code, or 1 for floats."""
    return raster.white_code or (int(np.iinfo(values.dtype).max) if values.dtype.kind == "u" else 1)
