"""Finding the samples of a raster that have no value, whether or not the file says so."""

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError, Warn
from pyrelago.world.io.raster.core.channels import ChannelValues
from pyrelago.world.io.raster.core.raster import Raster

_VOID_BELOW = -32767
_VOID_ABOVE = np.float32(1e30)
"""Files mark voids with −32768 or the largest float without always saying so."""
_VOID_MARKERS = -32766, -10000, -9999.99, -9999.9, -9999, -9998, -8888, -999.99, -999.9, -999, 9999, 32767, 65535, 99999
"""Other values that mark voids, unless the ground round them is at much the same height."""
VOIDS_KEPT_NOTE = "where the island stays as it is"


def declared_voids(plane: ChannelValues) -> Array:
    """What the file says has no value."""
    void = np.zeros(plane.values.shape, bool) if plane.masked is None else plane.masked.copy()
    nodata = plane.channel.nodata
    if nodata is not None and abs(nodata) < float(_VOID_ABOVE):
        void |= plane.values == nodata
    return void


def find_voids(plane: ChannelValues) -> Array:
    """What the file says has no value, and what holds a number that is commonly used to say so."""
    values = plane.values.astype(np.float32, copy=False)
    void = declared_voids(plane) | ~((values > _VOID_BELOW) & (values < _VOID_ABOVE))
    low = values.min(where=~void, initial=np.inf)
    high = values.max(where=~void, initial=-np.inf)
    markers = np.array(_VOID_MARKERS, np.float32)
    for marker in markers[(low <= markers) & (markers <= high)]:
        if (marked := values == marker).any() and not _is_ground(marked, values):
            void |= marked
    return void


def _is_ground(marked: Array, values: Array) -> bool:
    """Whether most of what borders on the marked samples has values like theirs, as round a clipped summit."""
    marker = values[np.unravel_index(marked.argmax(), marked.shape)]
    border = []
    for mask, numbers in ((marked, values), (marked.T, values.T)):
        border += [numbers[1:][mask[:-1] & ~mask[1:]], numbers[:-1][mask[1:] & ~mask[:-1]]]
    beside = np.concatenate(border)
    beside = beside[~np.isin(beside, np.array(_VOID_MARKERS, np.float32))]
    return bool(np.count_nonzero(np.abs(beside - marker) < 0.25 * abs(marker)) > len(beside) / 2)


def scaled_values(plane: ChannelValues, void: Array) -> Array:
    """The values as float32, by the channel's scale and offset, with NaN for voids."""
    values = plane.values.astype(np.float32)
    values[void] = np.nan
    factor, offset = plane.channel.scale
    if (factor, offset) != (1, 0):
        with np.errstate(all="ignore"):
            values *= np.float32(factor)
            values += np.float32(offset)
    return values


def report_voids(raster: Raster, void: Array, fate: str, warn: Warn) -> None:
    """Say how many voids there are, if any. A file of nothing else is refused."""
    if void.all():
        raise InputError(f"{raster.info.path} has no data here: every sample is a void, or not a number.")
    if count := np.count_nonzero(void):
        warn(f"{raster.info.path} has {count:,} {'void' if count == 1 else 'voids'}, {fate}.")
