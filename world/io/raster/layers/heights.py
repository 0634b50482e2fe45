"""Decoding a raster as heights in metres."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.core.limits import MAX_HEIGHT_M
from pyrelago.world.io.raster.core.channels import ChannelValues, read_single_channel, to_rgb, white_value
from pyrelago.world.io.raster.core.ranges import ValueRange, check_range, normalise_codes, remap
from pyrelago.world.io.raster.core.raster import Channel, Raster
from pyrelago.world.io.raster.core.units import HEIGHT_UNITS, unit_size
from pyrelago.world.io.raster.core.voids import (
    VOIDS_FILLED_NOTE,
    declared_voids,
    find_voids,
    report_voids,
    scaled_values,
)
from pyrelago.world.io.raster.fitting.resampling import fill_voids
from pyrelago.world.io.raster.layers.colour_maps import pack_rgb
from pyrelago.world.terrain.surface import SEA_LEVEL_M

DEFAULT_HEIGHT_RANGE_M = (0.0, 200.0)
"""The heights of black and white in a picture of integer codes, if no range is given."""
ENCODINGS = {"terrarium": (2**23, 256), "terrain-rgb": (100_000, 10)}
"""Heights packed into red, green and blue as one 24-bit code: the code for 0 m, and the codes to a metre."""
_CHANNEL_NAMES = "(terrain|surface)?(heights?|heightmap|heightfield|elevation|elev|altitude)|dem|dtm|topo"
_NORMALISED_RANGE = (-0.1, 1.1)


@dataclass(frozen=True)
class HeightOptions:
    """The designer's options for reading a file's heights: `--range`, `--channel`, `--encoding` and `--height-unit`."""

    range_m: ValueRange | None = None
    channel: str | int | None = None
    encoding: str | None = None
    unit: str | None = None

    def __post_init__(self) -> None:
        check_range(self.range_m)
        if self.encoding not in (None, *ENCODINGS):
            raise InputError(f"There is no encoding called {self.encoding!r:.40}. Give {' or '.join(ENCODINGS)}.")
        if self.encoding and self.channel is not None:
            raise InputError("An encoding uses red, green and blue together. Leave --channel out.")


class DecodedHeights(NamedTuple):
    """A raster's heights, and how they were scaled from the file's own."""

    values: Array
    """The heights as float32 metres, with voids filled."""
    void: Array
    """Which samples had no value in the file."""
    scale: float
    offset_m: float
    """The values are the file's own metres times the scale, plus this."""


def decode_heights(
    raster: Raster, options: HeightOptions, warn: Warn, void_outcome: str = VOIDS_FILLED_NOTE
) -> DecodedHeights:
    """Return a raster's heights in metres. `void_outcome` says, in the warning about voids, what becomes of them."""
    path = raster.info.path
    range_m = options.range_m
    if options.unit and range_m and raster.info.is_image and not options.encoding:
        raise InputError(f"A range is in metres, and sets the heights of {path} by itself. Leave --height-unit out.")
    if options.encoding:
        band = _read_packed_heights(raster, options.encoding)
    else:
        advice = f"If its heights are packed, as in web tiles, give --encoding {' or '.join(ENCODINGS)}. "
        band = read_single_channel(raster, options.channel, _CHANNEL_NAMES, advice)
    has_unit = bool(options.encoding or options.unit or band.channel.unit or band.channel.scale != (1, 0))
    is_image = raster.info.is_image and not has_unit
    is_codes = is_image and band.values.dtype.kind == "u"
    void = declared_voids(band) if is_codes else find_voids(band)
    report_voids(raster, void, void_outcome, warn)
    values = scaled_values(band, void)
    unit_m = _unit_m(raster, band.channel, options)
    if unit_m != 1:
        values *= np.float32(unit_m)
    if not np.isfinite(values).all(where=~void):
        raise InputError(f"{path} has a scale or an offset that cannot be. Export it again.")
    fill_voids(values)
    if is_codes:
        if band.values.dtype.itemsize == 1:
            warn(f"{path} has 8 bits a sample, so the ground will show terraces. Use 16 bits or EXR if you can.")
        if range_m is None:
            top_m = DEFAULT_HEIGHT_RANGE_M[1]
            warn(f"{path} does not state its heights: black is 0 m and white is {top_m:g} m. See --range.")
        values = normalise_codes(values, white_value(raster, band.values))
        return DecodedHeights(remap(values, (0.0, 1.0), range_m or DEFAULT_HEIGHT_RANGE_M), void, 1.0, 0.0)
    low = float(values.min())
    high = float(values.max())
    is_normalised = is_image and _NORMALISED_RANGE[0] <= low and high <= _NORMALISED_RANGE[1]
    if range_m is None:
        if is_normalised:
            raise InputError(
                f"{path} runs from {low:.4g} to {high:.4g}, which cannot be metres. "
                "Give the heights of 0 and 1 with --range LOW,HIGH."
            )
        return DecodedHeights(values, void, 1.0, 0.0)
    if is_image:
        return DecodedHeights(remap(values, (0.0, 1.0), range_m), void, 1.0, 0.0)
    scale = (range_m[1] - range_m[0]) / (high - low) if high > low else 1.0
    return DecodedHeights(remap(values, (low, high), range_m), void, scale, range_m[0] - low * scale)


def share_under_sea(heights: Array) -> float:
    """Return the share of the heights, from 0 to 1, that are below sea level."""
    return np.count_nonzero(heights < SEA_LEVEL_M) / heights.size


def check_heights(
    path: Path, heights: Array, options: HeightOptions, warn: Warn, *, sea_is_chosen: bool = False
) -> None:
    """Refuse heights that are past the limit, and warn if unexpectedly many lie under the sea."""
    farthest = max(-heights.min(), heights.max())
    if farthest > MAX_HEIGHT_M:
        remedy = "It may have the other --encoding." if options.encoding else "See --range and --height-unit."
        raise InputError(f"{path} reaches {farthest:,.0f} m, and the limit is {MAX_HEIGHT_M:,.0f} m. {remedy}")
    if heights.max() <= SEA_LEVEL_M:
        option = "--sea-level" if sea_is_chosen else "--range"
        warn(f"All of {path} lies under the sea: its highest point is {heights.max():.1f} m. See {option}.")
    elif not (options.range_m or sea_is_chosen) and (share := share_under_sea(heights)) >= 0.005:
        warn(f"{share:.0%} of {path} lies under the sea, which is at 0 m. If that should be land, see --range.")


def _read_packed_heights(raster: Raster, encoding: str) -> ChannelValues:
    """Read heights that are packed into red, green and blue by one of the `ENCODINGS`."""
    raster = to_rgb(raster)
    texels = raster.read()
    if texels.shape[2] not in (3, 4) or not (texels.dtype == np.uint8 or np.isin(texels, range(256)).all()):
        raise InputError(
            f"{raster.info.path} is not a picture of 8-bit red, green and blue, as {encoding} is. Leave --encoding out."
        )
    zero, per_metre = ENCODINGS[encoding]
    codes = pack_rgb(texels).view(np.int32)
    masked = raster.read_mask()
    if texels.shape[2] == 4 and texels[..., 3].any():
        masked = (texels[..., 3] == 0) | (False if masked is None else masked)
    return ChannelValues(Channel(encoding), (codes - zero).astype(np.float32) / np.float32(per_metre), masked)


def _unit_m(raster: Raster, channel: Channel, options: HeightOptions) -> float:
    """Return the size in metres of the heights' unit, or refuse a map in feet that does not state it.

    A range sets the heights whatever their unit, so a map with a range is not refused.
    """
    path = raster.info.path
    if options.unit:
        return unit_size(options.unit, HEIGHT_UNITS, "The heights' unit is", "--height-unit")
    if channel.unit:
        return unit_size(channel.unit, HEIGHT_UNITS, f"{path} has heights in", "--height-unit")
    if abs(raster.info.map_unit_m - 1) > 1e-3 and not (options.range_m or raster.info.is_image):
        cells = "feet" if abs(raster.info.map_unit_m - 0.3048) < 1e-3 else f"units of {raster.info.map_unit_m:g} m"
        raise InputError(
            f"{path} has its cells in {cells}, and does not say whether its heights are in feet or metres. "
            "Give --height-unit ft, us-ft or m."
        )
    return 1.0
