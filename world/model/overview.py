"""Overviews: coarse copies of an island's layers and plants, shown wherever the full data is not in memory.

A stored overview lists the version of each region that it was made from, so it is never stale: the regions that differ
are sampled again. Where none is stored, or it is damaged, all of them are.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NoReturn

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import Layer
from pyrelago.world.core.region import Region, StoredOverview
from pyrelago.world.vegetation.plants import CHUNK_M, UNPACKED_PLANT, Plants, find_landmarks, unpack_chunk

OnDamaged = Callable[[Region, InputError], None]
"""A callback that receives a region that cannot be read. If it returns, the work goes on without that region."""

OVERVIEW_PLANT = np.dtype([*UNPACKED_PLANT.descr, ("landmark", "?")])
"""One plant in the overview of an island's plants."""
_MAX_OVERVIEW_PLANTS = 2**24


def raise_damaged(region: Region, error: InputError) -> NoReturn:
    """Raise the error of a region that cannot be read. This is the default `OnDamaged`."""
    raise error


def layer_overview_settings(layer: Layer) -> tuple[float, ...]:
    """Return the numbers, apart from its regions, that a layer's overview depends on."""
    return *layer.grid.shape, layer.grid.region_side


def layer_overview(layer: Layer, on_damaged: OnDamaged = raise_damaged) -> Array:
    """Return every `overview_step`-th sample of a layer, reading only the regions that its stored overview lacks."""
    shape = (*layer.grid.overview_shape, *layer.kind.channels)
    stored = _fetch_stored(layer.regions, layer.kind.dtype, shape)
    if stored is None or (stored.values.shape, stored.settings) != (shape, layer_overview_settings(layer)):
        return patch_layer_overview(layer.kind.blank(layer.grid.overview_shape), layer, layer.regions, on_damaged)
    changed = _changed_since(stored, layer.regions)
    return patch_layer_overview(stored.values, layer, changed, on_damaged) if changed else stored.values


def patch_layer_overview(
    overview: Array, layer: Layer, keys: Iterable[TileKey], on_damaged: OnDamaged = raise_damaged
) -> Array:
    """Return a copy of a layer's overview, with these regions sampled again from the layer."""
    overview = overview.copy()
    step = layer.grid.overview_step
    for key in keys:
        rect = layer.grid.region_rect(key)
        try:
            region = layer.regions.get(key)
            values = region.read()[-rect.top % step :: step, -rect.left % step :: step] if region else None
        except InputError as error:
            on_damaged(layer.regions[key], error)
        else:
            overview[rect.downsampled(step).slices] = layer.kind.default if values is None else values
    return overview


def plants_overview(plants: Plants, heights_m: Sequence[float], on_damaged: OnDamaged = raise_damaged) -> Array:
    """Return `OVERVIEW_PLANT` records: every landmark, and one plant of each prototype that has no landmark.

    `heights_m` is by prototype. Only the chunks that the stored overview lacks are read.
    """
    stored = _fetch_stored(plants.chunks, OVERVIEW_PLANT, (_MAX_OVERVIEW_PLANTS,))
    if stored is None or stored.settings != tuple(heights_m[: len(stored.settings)]):
        return patch_plants_overview(np.empty(0, OVERVIEW_PLANT), plants, plants.chunks, heights_m, on_damaged)
    changed = _changed_since(stored, plants.chunks)
    return patch_plants_overview(stored.values, plants, changed, heights_m, on_damaged) if changed else stored.values


def patch_plants_overview(
    old: Array,
    plants: Plants,
    changed: Iterable[TileKey],
    heights_m: Sequence[float],
    on_damaged: OnDamaged = raise_damaged,
) -> Array:
    """Return the overview of an island's plants, given an old one and the chunks that have changed since.

    Other chunks are read only to look for a prototype whose one plant in the overview has gone.
    """
    changed = set(changed)
    parts = [np.empty(0, OVERVIEW_PLANT)]
    copied_to = 0
    chunk_ids = (old["z"] // CHUNK_M).astype(np.int64) << 16 | (old["x"] // CHUNK_M).astype(np.int64)
    seen = np.zeros(2**16, np.bool_)
    missing_prototypes = set[int]()

    def carry_over(rows: Array) -> None:
        parts.append(rows[rows["landmark"] | ~seen[rows["prototype"]]])
        seen[rows["prototype"]] = True

    for key in sorted({*changed, *plants.chunks}):
        if key in changed or missing_prototypes:
            start, end = chunk_ids.searchsorted(np.add(key[0] << 16 | key[1], (0, 1))).tolist()
            carry_over(old[copied_to:start])
            copied_to = end
            parts.append(_sample_chunk(key, plants.chunks.get(key), heights_m, seen, on_damaged))
            missing_prototypes.update(np.unique(old["prototype"][start:end]).tolist())
            missing_prototypes = {prototype for prototype in missing_prototypes if not seen[prototype]}
    carry_over(old[copied_to:])
    return np.concatenate(parts)


def _sample_chunk(
    key: TileKey, chunk: Region | None, heights_m: Sequence[float], seen: Array, on_damaged: OnDamaged
) -> Array:
    """Return one chunk's rows of the overview, and mark its prototypes as `seen`."""
    if chunk is None:
        return np.empty(0, OVERVIEW_PLANT)
    try:
        records = chunk.read()
    except InputError as error:
        on_damaged(chunk, error)
        return np.empty(0, OVERVIEW_PLANT)
    is_landmark = find_landmarks(records, heights_m)
    seen[records["prototype"][is_landmark]] = True
    prototypes, first_indices = np.unique(records["prototype"], return_index=True)
    kept = np.union1d(np.flatnonzero(is_landmark), first_indices[~seen[prototypes]])
    seen[prototypes] = True
    rows = np.empty(len(kept), OVERVIEW_PLANT)
    rows[list(UNPACKED_PLANT.names or ())] = unpack_chunk(key, records[kept])
    rows["landmark"] = is_landmark[kept]
    return rows


def stored_versions(regions: Mapping[TileKey, Region]) -> dict[TileKey, str]:
    """Return the version by which a stored overview would know each region, which is "" for an unsaved one."""
    return {key: (region.source and region.source.version) or "" for key, region in regions.items()}


def _fetch_stored(
    regions: Mapping[TileKey, Region], dtype: np.dtype, max_shape: tuple[int, ...]
) -> StoredOverview | None:
    sources = (region.source for region in regions.values())
    saved = next((source for source in sources if source and source.version), None)
    return saved.fetch_overview(dtype, max_shape) if saved else None


def _changed_since(stored: StoredOverview, regions: Mapping[TileKey, Region]) -> set[TileKey]:
    return {key for key, _ in stored.versions.items() ^ stored_versions(regions).items()}
