"""Decoding a raster as the codes of standard fuel models."""

from pathlib import Path

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.raster import RGBA, Raster
from pyrelago.world.io.raster.core.voids import KEEP_EXISTING, VOIDS_KEPT_NOTE, find_voids, report_voids
from pyrelago.world.io.raster.layers.materials import read_codes
from pyrelago.world.terrain.fuels.models import fuel_models

BARE_GROUND = 99
"""The code of the unburnable model that voids take."""
_VOIDS_BARE_NOTE = "taken as bare ground, which does not burn. See --keep-voids"
_MAX_LISTED_CODES = 20
_WANTED = "A fuel map has one channel of Anderson 13 or Scott and Burgan 40 codes, such as 9 or 186."


def decode_fuel_codes(raster: Raster, channel: str | int | None, keep_voids: bool, warn: Warn) -> Array:
    """Return each pixel's fuel model code. A void is bare ground, or with `keep_voids` is `KEEP_EXISTING`."""
    path = raster.info.path
    if channel is None and _is_in_colour(raster):
        raise InputError(f"{path} is a picture in colour. {_WANTED} Import colours as materials.")
    band = read_codes(raster, channel)
    void = find_voids(band)
    _check_codes(path, *np.unique(band.values[~void], return_counts=True))
    report_voids(raster, void, VOIDS_KEPT_NOTE if keep_voids else _VOIDS_BARE_NOTE, warn)
    codes = np.where(void, 0, band.values).astype(np.int16)
    codes[void] = KEEP_EXISTING if keep_voids else BARE_GROUND
    return codes


def _is_in_colour(raster: Raster) -> bool:
    if tuple(channel.role for channel in raster.channels[:3]) != RGBA[:3]:
        return False
    values = raster.read(range(3))
    return bool((np.ptp(values, axis=2) > 0).any())


def _check_codes(path: Path, values: Array, counts: Array) -> None:
    """Refuse values that are no model's code, by number unless the file is plainly of something else."""
    is_unknown = ~np.isin(values, list(fuel_models()))
    if not is_unknown.any():
        return
    span = f"from {values[0]:.6g} to {values[-1]:.6g}"
    if (values % 1).any():
        raise InputError(
            f"{path} has fractions, and runs {span}. {_WANTED} "
            "If it was resampled, do that again by the nearest neighbour."
        )
    if len(values) > len(fuel_models()) and 2 * counts[is_unknown].sum() > counts.sum():
        raise InputError(f"{path} has {len(values):,} different values {span}, as elevation does. {_WANTED}")
    unknown = list(zip(values[is_unknown].tolist(), counts[is_unknown].tolist(), strict=True))
    listed = (
        f"{code:.15g} ({count:,} {'cell' if count == 1 else 'cells'})" for code, count in unknown[:_MAX_LISTED_CODES]
    )
    more = f" and {len(unknown) - _MAX_LISTED_CODES:,} more" if len(unknown) > _MAX_LISTED_CODES else ""
    raise InputError(
        f"{path} has codes that are no Anderson 13 or Scott and Burgan 40 fuel model: {', '.join(listed)}{more}. "
        "Recode them, or import the file as materials, with one of your own for each code."
    )
