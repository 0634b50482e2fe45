"""Overviews: an island thinned out, to show wherever its regions and chunks are not in memory.

An overview follows from the regions, so its file is named for their checksums and is never stale. Where there is no
such file, or it is damaged, the overview is worked out again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NoReturn

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Key
from pyrelago.world.layer import Layer
from pyrelago.world.plants import CHUNK_M, PLACED, Plants, landmarks, placed
from pyrelago.world.region import Region, checksum_of

Damaged = Callable[[Region, InputError], None]
"""Hears of a region that cannot be read. If it returns, the work goes on without that region."""

SAMPLED = np.dtype([*PLACED.descr, ("landmark", "?")])
"""A row of the plants' overview."""
_MOST_SAMPLED = 2**24


def refuse(region: Region, error: InputError) -> NoReturn:
    raise error


def digest_of(regions: Mapping[Key, Region], *also: object) -> str:
    """Differs whenever an overview of these regions may."""
    return checksum_of(repr((sorted((key, region.checksum) for key, region in regions.items()), also)).encode())


def layer_digest(layer: Layer) -> str:
    return digest_of(layer.regions, layer.grid.shape, layer.grid.region_side)


def plants_digest(plants: Plants, heights_m: Sequence[float]) -> str:
    return digest_of(plants.chunks, *heights_m)


def layer_overview(layer: Layer, damaged: Damaged = refuse) -> Array:
    """Every `overview_step`-th sample of a layer."""
    stored = stored_layer_overview(layer)
    if stored is not None:
        return stored
    return patched(layer.kind.blank(layer.grid.overview_shape), layer, layer.regions, damaged)


def stored_layer_overview(layer: Layer) -> Array | None:
    shape = (*layer.grid.overview_shape, *layer.kind.channels)
    stored = _stored(layer.regions, lambda: layer_digest(layer), layer.kind.dtype, shape)
    return stored if stored is not None and stored.shape == shape else None


def patched(overview: Array, layer: Layer, keys: Iterable[Key], damaged: Damaged = refuse) -> Array:
    """A copy of an overview, with these regions taken afresh from the layer."""
    overview, step = overview.copy(), layer.grid.overview_step
    for key in keys:
        rect = layer.grid.region_rect(key)
        try:
            region = layer.regions.get(key)
            values = region.read()[-rect.top % step :: step, -rect.left % step :: step] if region else None
        except InputError as error:
            damaged(layer.regions[key], error)
        else:
            overview[rect.thinned(step).slices] = layer.kind.default if values is None else values
    return overview


def plants_overview(plants: Plants, heights_m: Sequence[float], damaged: Damaged = refuse) -> Array:
    """`SAMPLED` records: every landmark, and one plant of each prototype that would otherwise be left out."""
    stored = stored_plants_overview(plants, heights_m)
    return (
        resampled_plants(np.empty(0, SAMPLED), plants, plants.chunks, heights_m, damaged) if stored is None else stored
    )


def stored_plants_overview(plants: Plants, heights_m: Sequence[float]) -> Array | None:
    return _stored(plants.chunks, lambda: plants_digest(plants, heights_m), SAMPLED, (_MOST_SAMPLED,))


def resampled_plants(
    old: Array, plants: Plants, changed: Iterable[Key], heights_m: Sequence[float], damaged: Damaged = refuse
) -> Array:
    """The overview, from an old one and the chunks that have changed since.

    Other chunks are read only to look for a prototype whose one plant in the overview has gone.
    """
    changed, parts, done = set(changed), [np.empty(0, SAMPLED)], 0
    codes = (old["z"] // CHUNK_M).astype(np.int64) << 16 | (old["x"] // CHUNK_M).astype(np.int64)
    seen, sought = np.zeros(2**16, np.bool_), set[int]()

    def carry_over(rows: Array) -> None:
        parts.append(rows[rows["landmark"] | ~seen[rows["prototype"]]])
        seen[rows["prototype"]] = True

    for key in sorted({*changed, *plants.chunks}):
        if key in changed or sought:
            start, end = codes.searchsorted(np.add(key[0] << 16 | key[1], (0, 1))).tolist()
            carry_over(old[done:start])
            done = end
            parts.append(_sampled(key, plants.chunks.get(key), heights_m, seen, damaged))
            sought = {
                number for number in (*sought, *np.unique(old["prototype"][start:end]).tolist()) if not seen[number]
            }
    carry_over(old[done:])
    return np.concatenate(parts)


def _sampled(key: Key, chunk: Region | None, heights_m: Sequence[float], seen: Array, damaged: Damaged) -> Array:
    """One chunk's rows. Its prototypes are marked as `seen`."""
    if chunk is None:
        return np.empty(0, SAMPLED)
    try:
        records = chunk.read()
    except InputError as error:
        damaged(chunk, error)
        return np.empty(0, SAMPLED)
    marks = landmarks(records, heights_m)
    seen[records["prototype"][marks]] = True
    prototypes, firsts = np.unique(records["prototype"], return_index=True)
    kept = np.union1d(np.flatnonzero(marks), firsts[~seen[prototypes]])
    seen[prototypes] = True
    rows = np.empty(len(kept), SAMPLED)
    rows[list(PLACED.names or ())], rows["landmark"] = placed(key, records[kept]), marks[kept]
    return rows


def _stored(
    regions: Mapping[Key, Region], digest: Callable[[], str], dtype: np.dtype, most: tuple[int, ...]
) -> Array | None:
    sources = [region.source for region in regions.values()]
    first = sources[0] if sources and all(sources) else None
    return first.fetch_overview(digest(), dtype, most) if first else None
