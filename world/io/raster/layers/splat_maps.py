"""Decoding splat maps, whose channels are the weights of materials.

Materials do not blend, so each pixel takes the one with the greatest weight.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import to_rgb, white_value
from pyrelago.world.io.raster.core.ranges import normalise_codes
from pyrelago.world.io.raster.core.raster import RGBA, Raster
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING
from pyrelago.world.io.raster.fitting.resampling import resample

REMAINDER_KEY = "black"
"""A legend's key for the weight that the channels leave over."""


class SplatMap(NamedTuple):
    """A picture whose channels are the weights of materials, with its values read."""

    raster: Raster
    values: Array
    weight_channels: list[int]
    """The channels that hold weights, which leaves out a wholly opaque alpha and a grey's green and blue."""

    @classmethod
    def from_raster(cls, raster: Raster) -> "SplatMap":
        """Read a raster's values, and find which of its channels hold weights."""
        raster = to_rgb(raster)
        values = raster.read()
        weight_channels = list(range(values.shape[2]))
        has_alpha = raster.channels[-1].role == "alpha" and len(weight_channels) > 1
        if has_alpha and (values[..., -1] == white_value(raster, values)).all():
            weight_channels.pop()
        if len(weight_channels) == 3 and values[..., 0].any() and (values[..., :3] == values[..., :1]).all():
            weight_channels = [0]
        return cls(raster, values, weight_channels)

    def weight(self, channel: int) -> Array:
        """Return one channel's weights from 0 to 1, with 0 for voids."""
        stored = self.values[..., channel]
        white = white_value(self.raster, stored)
        nodata = self.raster.channels[channel].nodata
        void = ~(stored > 0) | ((stored == nodata) & (nodata != white))
        if (masked := self.raster.read_mask()) is not None:
            void |= masked
        return np.where(void, np.float32(0), normalise_codes(stored, white))


def decode_splats_in_order(rasters: Sequence[Raster], indices: Sequence[int], warn: Warn) -> Array:
    """Return each pixel's heaviest material, where the channels of all the pictures take the `indices` in turn."""
    splats = [SplatMap.from_raster(raster) for raster in rasters]
    slots = _channels_in_order(splats, len(indices))
    shape = max((raster.info.shape for raster in rasters), key=np.prod)
    weights = (_resampled_weight(splat, channel, shape) for splat, channel in slots)
    winners = _heaviest(weights, shape, with_remainder=len(slots) == 1)
    for index, (splat, channel) in enumerate(slots):
        if index >= len(indices) and (winners == index).any():
            name = splat.raster.channels[channel].name
            warn(f"{splat.raster.info.path} has no material for its channel {name}, so that ground stays as it is.")
    table = np.full(len(slots) + 1, KEEP_EXISTING, np.int16)
    table[: len(indices)] = indices
    return table[winners]


def decode_splat_by_legend(raster: Raster, indices: dict[str, int]) -> Array:
    """Return each pixel's heaviest material in one picture, given material indices by channel name.

    The weight that the channels leave over competes too, as `REMAINDER_KEY`.
    """
    splat = SplatMap.from_raster(raster)
    count = splat.values.shape[2]
    is_colour = count >= 3 and (indices.keys() & {"green", "blue"} or np.ptp(splat.values[..., :3], axis=2).any())
    channels = {name: index for index, name in enumerate(RGBA[: 3 if is_colour else 1])}
    if count in (2, 4):
        channels["alpha"] = count - 1
    if missing := [key for key in indices if key != REMAINDER_KEY and key not in channels]:
        raise InputError(f"{raster.info.path} has no {missing[0]} channel. Leave that out; a grey picture's is red.")
    if count > 4:
        raise InputError(f"{raster.info.path} has {count} channels. Give a material for each in turn with --materials.")
    counted = [name for name in channels if name != "alpha" or name in indices]
    winners = _heaviest((splat.weight(channels[name]) for name in counted), raster.info.shape, with_remainder=True)
    materials = np.array([indices.get(name, KEEP_EXISTING) for name in (*counted, REMAINDER_KEY)], np.int16)[winners]
    masked = raster.read_mask()
    return materials if masked is None else np.where(masked, np.int16(KEEP_EXISTING), materials)


def _channels_in_order(splats: Sequence[SplatMap], material_count: int) -> list[tuple[SplatMap, int]]:
    """Return the pictures' channels in turn: those that hold weights, or more if there are more materials."""
    greys = [(splat, 0) for splat in splats if not np.ptp(splat.values[..., splat.weight_channels], axis=2).any()]
    weighted = [(splat, channel) for splat in splats for channel in splat.weight_channels]
    colours = [
        (splat, channel)
        for splat in splats
        for channel in range(max(len(splat.weight_channels), min(splat.values.shape[2], 3)))
    ]
    every = [(splat, channel) for splat in splats for channel in range(splat.values.shape[2])]
    if material_count == len(greys) == len(splats):
        return greys
    for slots in (weighted, colours, every):
        if material_count <= len(slots):
            if slots[material_count - 1][0] is not splats[-1]:
                raise InputError(
                    f"The {material_count} materials are used up before {splats[-1].raster.info.path}. "
                    f"Give one for each of the {len(slots)} channels in turn, or an empty name to skip one."
                )
            return slots
    paths = " and ".join(str(splat.raster.info.path) for splat in splats)
    raise InputError(f"There are {material_count} materials for the {len(every)} channels of {paths}. Give fewer.")


def _resampled_weight(splat: SplatMap, channel: int, shape: tuple[int, int]) -> Array:
    """Return a channel's weights in another shape. A wholly opaque alpha has weight only where the picture is black."""
    weight = splat.weight(channel)
    if channel not in splat.weight_channels and splat.raster.channels[channel].role == "alpha":
        weight[splat.values[..., :channel].any(2)] = 0
    return resample(weight, shape)


def _heaviest(weights: Iterable[Array], shape: tuple[int, int], *, with_remainder: bool) -> Array:
    """Return the index of each pixel's greatest weight, or −1 where there is none or the remainder is greater."""
    winners = np.full(shape, -1, np.int16)
    max_weight = np.zeros(shape, np.float32)
    remainder = np.ones(shape, np.float32)
    for index, weight in enumerate(weights):
        winners[weight > max_weight] = index
        np.maximum(max_weight, weight, out=max_weight)
        remainder -= weight
    if with_remainder:
        winners[remainder > max_weight] = -1
    return winners
