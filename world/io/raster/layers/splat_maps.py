"""Splat maps, whose channels are the weights of materials. The heaviest wins, since materials do not blend."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import to_rgb, white_value
from pyrelago.world.io.raster.core.ranges import normalise_codes
from pyrelago.world.io.raster.core.raster import RGBA, Raster
from pyrelago.world.io.raster.fitting.resampling import resample

REMAINDER_KEY = "black"
"""In a legend, the weight that the channels leave over."""
KEEP_EXISTING = -1
"""In place of an index: the ground keeps its material."""


class SplatMap(NamedTuple):
    raster: Raster
    values: Array
    weight_channels: list[int]
    """The channels that hold weights: not an alpha that is opaque throughout, nor a grey's second and third."""

    @classmethod
    def from_raster(cls, raster: Raster) -> "SplatMap":
        raster = to_rgb(raster)
        values = raster.read()
        weights = list(range(values.shape[2]))
        alpha = raster.channels[-1].role == "alpha" and len(weights) > 1
        if alpha and (values[..., -1] == white_value(raster, values)).all():
            weights.pop()
        if len(weights) == 3 and values[..., 0].any() and (values[..., :3] == values[..., :1]).all():
            weights = [0]
        return cls(raster, values, weights)

    def weight(self, channel: int) -> Array:
        """From 0 to 1, and 0 for voids."""
        stored = self.values[..., channel]
        white = white_value(self.raster, stored)
        nodata = self.raster.channels[channel].nodata
        void = ~(stored > 0) | ((stored == nodata) & (nodata != white))
        if (hidden := self.raster.read_mask()) is not None:
            void |= hidden
        return np.where(void, np.float32(0), normalise_codes(stored, white))


def decode_splats_in_order(rasters: Sequence[Raster], indices: Sequence[int], warn: Warn) -> Array:
    """The material of the heaviest channel of all the pictures. The channels take the indices in turn."""
    splats = [SplatMap.from_raster(raster) for raster in rasters]
    slots = _channels_in_order(splats, len(indices))
    shape = max((raster.info.shape for raster in rasters), key=np.prod)
    weights = (_resampled_weight(splat, channel, shape) for splat, channel in slots)
    winners = _heaviest(weights, shape, with_rest=len(slots) == 1)
    for at, (splat, channel) in enumerate(slots):
        if at >= len(indices) and (winners == at).any():
            name = splat.raster.channels[channel].name
            warn(f"{splat.raster.info.path} has no material for its channel {name}, so that ground stays as it is.")
    table = np.full(len(slots) + 1, KEEP_EXISTING, np.int16)
    table[: len(indices)] = indices
    return table[winners]


def decode_splat_by_legend(raster: Raster, indices: dict[str, int]) -> Array:
    """One picture, with materials by channel. What the channels leave over has a weight too."""
    splat = SplatMap.from_raster(raster)
    count = splat.values.shape[2]
    colour = count >= 3 and (indices.keys() & {"green", "blue"} or np.ptp(splat.values[..., :3], axis=2).any())
    places = {name: at for at, name in enumerate(RGBA[: 3 if colour else 1])}
    if count in (2, 4):
        places["alpha"] = count - 1
    if lacking := [key for key in indices if key != REMAINDER_KEY and key not in places]:
        raise InputError(f"{raster.info.path} has no {lacking[0]} channel. Leave that out; a grey picture's is red.")
    if count > 4:
        raise InputError(f"{raster.info.path} has {count} channels. Give a material for each in turn with --materials.")
    counted = [name for name in places if name != "alpha" or name in indices]
    winners = _heaviest((splat.weight(places[name]) for name in counted), raster.info.shape, with_rest=True)
    found = np.array([indices.get(name, KEEP_EXISTING) for name in (*counted, REMAINDER_KEY)], np.int16)[winners]
    hidden = raster.read_mask()
    return found if hidden is None else np.where(hidden, np.int16(KEEP_EXISTING), found)


def _channels_in_order(splats: Sequence[SplatMap], names: int) -> list[tuple[SplatMap, int]]:
    """The channels in turn: those that hold weights, or all that there are if there are names for more."""
    greys = [(splat, 0) for splat in splats if not np.ptp(splat.values[..., splat.weight_channels], axis=2).any()]
    weighted = [(splat, channel) for splat in splats for channel in splat.weight_channels]
    colours = [(one, at) for one in splats for at in range(max(len(one.weight_channels), min(one.values.shape[2], 3)))]
    every = [(splat, channel) for splat in splats for channel in range(splat.values.shape[2])]
    if names == len(greys) == len(splats):
        return greys
    for slots in (weighted, colours, every):
        if names <= len(slots):
            if slots[names - 1][0] is not splats[-1]:
                raise InputError(
                    f"The {names} materials are used up before {splats[-1].raster.info.path}. "
                    f"Give one for each of the {len(slots)} channels in turn, or an empty name to skip one."
                )
            return slots
    paths = " and ".join(str(splat.raster.info.path) for splat in splats)
    raise InputError(f"There are {names} materials for the {len(every)} channels of {paths}. Give fewer.")


def _resampled_weight(splat: SplatMap, channel: int, shape: tuple[int, int]) -> Array:
    """An alpha that is opaque throughout weighs only where the picture is black."""
    weight = splat.weight(channel)
    if channel not in splat.weight_channels and splat.raster.channels[channel].role == "alpha":
        weight[splat.values[..., :channel].any(2)] = 0
    return resample(weight, shape)


def _heaviest(weights: Iterable[Array], shape: tuple[int, int], *, with_rest: bool) -> Array:
    """The number of the heaviest weight, or −1 where there is none or the rest is heavier."""
    winners = np.full(shape, -1, np.int16)
    most = np.zeros(shape, np.float32)
    rest = np.ones(shape, np.float32)
    for at, weight in enumerate(weights):
        winners[weight > most] = at
        np.maximum(most, weight, out=most)
        rest -= weight
    if with_rest:
        winners[rest > most] = -1
    return winners
