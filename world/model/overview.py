"""Overviews: an island thinned out, to show wherever its regions and chunks are not in memory.

An overview follows from the regions, so its file is named for their checksums and is never stale. Where there is no
such file, or it is damaged, the overview is worked out again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NoReturn

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.region import Region, checksum_of
from pyrelago.world.vegetation.plants import CHUNK_M, UNPACKED_PLANT, Plants, find_landmarks, unpack_chunk

OnDamaged = Callable[[Region, InputError], None]
"""Hears of a region that cannot be read. If it returns, the work goes on without that region."""

OVERVIEW_PLANT = np.dtype([*UNPACKED_PLANT.descr, ("landmark", "?")])
"""A row of the plants' overview."""
_MAX_OVERVIEW_PLANTS = 2**24


def raise_damaged(region: Region, error: InputError) -> NoReturn:
    raise error


def regions_digest(regions: Mapping[TileKey, Region], *also: object) -> str:
    """Differs whenever an overview of these regions may."""
    return checksum_of(repr((sorted((key, region.checksum) for key, region in regions.items()), also)).encode())


def layer_digest(layer: Layer) -> str:
    return regions_digest(layer.regions, layer.grid.shape, layer.grid.region_side)


def plants_digest(plants: Plants, heights_m: Sequence[float]) -> str:
    return regions_digest(plants.chunks, *heights_m)


def layer_overview(layer: Layer, damaged: OnDamaged = raise_damaged) -> Array:
    """Every `overview_step`-th sample of a layer."""
    stored = stored_layer_overview(layer)
    if stored is not None:
        return stored
    return patch_layer_overview(layer.kind.blank(layer.grid.overview_shape), layer, layer.regions, damaged)


def stored_layer_overview(layer: Layer) -> Array | None:
    shape = (*layer.grid.overview_shape, *layer.kind.channels)
    stored = _fetch_stored(layer.regions, lambda: layer_digest(layer), layer.kind.dtype, shape)
    return stored if stored is not None and stored.shape == shape else None


def patch_layer_overview(
    overview: Array, layer: Layer, keys: Iterable[TileKey], damaged: OnDamaged = raise_damaged
) -> Array:
    """A copy of an overview, with these regions taken afresh from the layer."""
    overview = overview.copy()
    step = layer.grid.overview_step
    for key in keys:
        rect = layer.grid.region_rect(key)
        try:
            region = layer.regions.get(key)
            values = region.read()[-rect.top % step :: step, -rect.left % step :: step] if region else None
        except InputError as error:
            damaged(layer.regions[key], error)
        else:
            overview[rect.downsampled(step).slices] = layer.kind.default if values is None else values
    return overview


def plants_overview(plants: Plants, heights_m: Sequence[float], damaged: OnDamaged = raise_damaged) -> Array:
    """`OVERVIEW_PLANT` records: every landmark, and one plant of each prototype that would otherwise be left out."""
    stored = stored_plants_overview(plants, heights_m)
    return (
        patch_plants_overview(np.empty(0, OVERVIEW_PLANT), plants, plants.chunks, heights_m, damaged)
        if stored is None
        else stored
    )


def stored_plants_overview(plants: Plants, heights_m: Sequence[float]) -> Array | None:
    return _fetch_stored(
        plants.chunks, lambda: plants_digest(plants, heights_m), OVERVIEW_PLANT, (_MAX_OVERVIEW_PLANTS,)
    )


def patch_plants_overview(
    old: Array,
    plants: Plants,
    changed: Iterable[TileKey],
    heights_m: Sequence[float],
    damaged: OnDamaged = raise_damaged,
) -> Array:
    """The overview, from an old one and the chunks that have changed since.

    Other chunks are read only to look for a prototype whose one plant in the overview has gone.
    """
    changed = set(changed)
    parts = [np.empty(0, OVERVIEW_PLANT)]
    done = 0
    codes = (old["z"] // CHUNK_M).astype(np.int64) << 16 | (old["x"] // CHUNK_M).astype(np.int64)
    seen = np.zeros(2**16, np.bool_)
    sought = set[int]()

    def carry_over(rows: Array) -> None:
        parts.append(rows[rows["landmark"] | ~seen[rows["prototype"]]])
        seen[rows["prototype"]] = True

    for key in sorted({*changed, *plants.chunks}):
        if key in changed or sought:
            start, end = codes.searchsorted(np.add(key[0] << 16 | key[1], (0, 1))).tolist()
            carry_over(old[done:start])
            done = end
            parts.append(_sample_chunk(key, plants.chunks.get(key), heights_m, seen, damaged))
            sought = {
                number for number in (*sought, *np.unique(old["prototype"][start:end]).tolist()) if not seen[number]
            }
    carry_over(old[done:])
    return np.concatenate(parts)


def _sample_chunk(
    key: TileKey, chunk: Region | None, heights_m: Sequence[float], seen: Array, damaged: OnDamaged
) -> Array:
    """One chunk's rows. Its prototypes are marked as `seen`."""
    if chunk is None:
        return np.empty(0, OVERVIEW_PLANT)
    try:
        records = chunk.read()
    except InputError as error:
        damaged(chunk, error)
        return np.empty(0, OVERVIEW_PLANT)
    marks = find_landmarks(records, heights_m)
    seen[records["prototype"][marks]] = True
    prototypes, firsts = np.unique(records["prototype"], return_index=True)
    kept = np.union1d(np.flatnonzero(marks), firsts[~seen[prototypes]])
    seen[prototypes] = True
    rows = np.empty(len(kept), OVERVIEW_PLANT)
    rows[list(UNPACKED_PLANT.names or ())] = unpack_chunk(key, records[kept])
    rows["landmark"] = marks[kept]
    return rows


def _fetch_stored(
    regions: Mapping[TileKey, Region], digest: Callable[[], str], dtype: np.dtype, most: tuple[int, ...]
) -> Array | None:
    sources = [region.source for region in regions.values()]
    first = sources[0] if sources and all(sources) else None
    return first.fetch_overview(digest(), dtype, most) if first else None
