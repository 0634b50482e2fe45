"""Finding voids: the samples of a raster that have no value, whether or not the file says so."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import ChannelValues
from pyrelago.world.io.raster.core.raster import Raster

_VOID_BELOW = -32767
_VOID_ABOVE = np.float32(1e30)
"""Files mark voids with −32768 or the largest float without always saying so."""
_VOID_MARKERS = -32766, -10000, -9999.99, -9999.9, -9999, -9998, -8888, -999.99, -999.9, -999, 9999, 32767, 65535, 99999
"""Other values that mark voids, unless the ground around them is at much the same height."""
VOIDS_KEPT_NOTE = "where the island stays as it is"
VOIDS_FILLED_NOTE = "filled from the ground around"
KEEP_EXISTING = -1
"""Marks a void in an array of material indices or other classes: the island keeps its own value there."""


def declared_voids(band: ChannelValues) -> Array:
    """Return which samples the file itself marks as void, by its mask or its no-data value."""
    void = np.zeros(band.values.shape, bool) if band.masked is None else band.masked.copy()
    nodata = band.channel.nodata
    if nodata is not None and abs(nodata) < float(_VOID_ABOVE):
        void |= band.values == nodata
    return void


def find_voids(band: ChannelValues) -> Array:
    """Return which samples are void: those declared so, and those that hold a common marker such as −9999."""
    values = band.values.astype(np.float32, copy=False)
    void = declared_voids(band) | ~((values > _VOID_BELOW) & (values < _VOID_ABOVE))
    low = values.min(where=~void, initial=np.inf)
    high = values.max(where=~void, initial=-np.inf)
    markers = np.array(_VOID_MARKERS, np.float32)
    for marker in markers[(low <= markers) & (markers <= high)]:
        marked = values == marker
        if marked.any() and not _is_ground(marked, values):
            void |= marked
    return void


def _is_ground(marked: Array, values: Array) -> bool:
    """Return whether samples that hold a marker are real ground, as on a clipped summit.

    They are if most of the samples that border on them have similar values.
    """
    marker = values[np.unravel_index(marked.argmax(), marked.shape)]
    border = []
    for mask, numbers in ((marked, values), (marked.T, values.T)):
        border += [numbers[1:][mask[:-1] & ~mask[1:]], numbers[:-1][mask[1:] & ~mask[:-1]]]
    neighbours = np.concatenate(border)
    neighbours = neighbours[~np.isin(neighbours, np.array(_VOID_MARKERS, np.float32))]
    return bool(np.count_nonzero(np.abs(neighbours - marker) < 0.25 * abs(marker)) > len(neighbours) / 2)


def scaled_values(band: ChannelValues, void: Array) -> Array:
    """Return a channel's values as float32, with its scale and offset applied and NaN for voids."""
    values = band.values.astype(np.float32)
    values[void] = np.nan
    factor, offset = band.channel.scale
    if (factor, offset) != (1, 0):
        with np.errstate(all="ignore"):
            values *= np.float32(factor)
            values += np.float32(offset)
    return values


def report_voids(raster: Raster, void: Array, outcome: str, warn: Warn) -> None:
    """Warn of how many voids there are and of their `outcome`. A file of nothing but voids is refused."""
    if void.all():
        raise InputError(f"{raster.info.path} has no data here: every sample is a void, or not a number.")
    if count := np.count_nonzero(void):
        warn(f"{raster.info.path} has {count:,} {'void' if count == 1 else 'voids'}, {outcome}.")
