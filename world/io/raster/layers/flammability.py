"""Decoding a raster as flammability."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import read_single_channel, white_value
from pyrelago.world.io.raster.core.ranges import ValueRange, check_range, remap
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.core.voids import VOIDS_KEPT_NOTE, declared_voids, find_voids, report_voids, scaled_values

_PER_CENT = "%", "percent", "per cent"


def decode_flammability(raster: Raster, value_range: ValueRange | None, channel: str | int | None, warn: Warn) -> Array:
    """Return a raster's flammability from 0 to 1, with NaN for voids.

    Black is 0 and white is 1, unless `value_range` gives their values.
    """
    check_range(value_range)
    path = raster.info.path
    band = read_single_channel(raster, channel, "flammability").with_zero_as_data()
    is_codes = band.values.dtype.kind == "u" and band.channel.scale == (1, 0)
    void = declared_voids(band) if is_codes else find_voids(band)
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    values = scaled_values(band, void)
    highest = np.nanmax(values)
    if band.channel.unit.casefold() in _PER_CENT:
        values /= 100
    elif is_codes and highest > 1:
        white = white_value(raster, band.values)
        if not raster.info.is_image and highest <= 100 < white and value_range is None:
            raise InputError(
                f"{path} holds whole numbers up to {highest:g}. If they are per cent, give --range 0,{white / 100:g}; "
                f"if they are out of {white}, give --range 0,1."
            )
        values /= np.float32(white)
    if value_range:
        values = remap(values, (0.0, 1.0), value_range)
    low = np.nanmin(values)
    high = np.nanmax(values)
    if not (low >= -0.01 and high <= 1.01):
        raise InputError(
            f"{path} gives flammability from {low:.4g} to {high:.4g}. Scale it to lie from 0 to 1; "
            "--range gives the flammability of its 0 and 1, so 0,0.01 reads per cent."
        )
    return np.asarray(values.clip(0, 1))
