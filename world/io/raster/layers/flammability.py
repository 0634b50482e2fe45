"""A raster's numbers as flammability."""

from dataclasses import replace

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import read_single_channel, white_value
from pyrelago.world.io.raster.core.ranges import ValueRange, check_range, remap
from pyrelago.world.io.raster.core.raster import Raster
from pyrelago.world.io.raster.core.voids import VOIDS_KEPT_NOTE, declared_voids, find_voids, report_voids, scaled_values

_PER_CENT = "%", "percent", "per cent"


def decode_flammability(raster: Raster, range_: ValueRange | None, channel: str | int | None, warn: Warn) -> Array:
    """0 to 1, from black to white or across `range_`, with NaN for voids."""
    check_range(range_)
    path = raster.info.path
    plane = read_single_channel(raster, channel, "flammability")
    if plane.channel.nodata == 0:  # in a mask 0 has a meaning, whatever is declared void
        plane = plane._replace(channel=replace(plane.channel, nodata=None))
    is_codes = plane.values.dtype.kind == "u" and plane.channel.scale == (1, 0)
    void = declared_voids(plane) if is_codes else find_voids(plane)
    report_voids(raster, void, VOIDS_KEPT_NOTE, warn)
    values = scaled_values(plane, void)
    highest = np.nanmax(values)
    if plane.channel.unit.casefold() in _PER_CENT:
        values /= 100
    elif is_codes and highest > 1:
        white = white_value(raster, plane.values)
        if not raster.info.is_image and highest <= 100 < white and range_ is None:
            raise InputError(
                f"{path} holds whole numbers up to {highest:g}. If they are per cent, give --range 0,{white / 100:g}; "
                f"if they are out of {white}, give --range 0,1."
            )
        values /= np.float32(white)
    if range_:
        values = remap(values, (0.0, 1.0), range_)
    low = np.nanmin(values)
    high = np.nanmax(values)
    if not (low >= -0.01 and high <= 1.01):
        raise InputError(
            f"{path} gives flammability from {low:.4g} to {high:.4g}. Scale it to lie from 0 to 1; "
            "--range gives the flammability of its 0 and 1, so 0,0.01 reads per cent."
        )
    return np.asarray(values.clip(0, 1))
