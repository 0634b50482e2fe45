"""Changing the indices by which an island refers to materials and prototypes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.region import Region
from pyrelago.world.model.island import Island
from pyrelago.world.objects.paths import CLEARED_PLANT, PATH_SAMPLE

_REMOVED = 2**16 - 1


def with_materials_renumbered(island: Island, new_indices: Sequence[int], progress: Progress) -> Island:
    """Return the island with each material index `i` changed to `new_indices[i]`, under its paths too."""
    if list(new_indices) == list(range(len(new_indices))):
        return island
    table = np.arange(MAX_MATERIALS, dtype=np.uint8)
    table[: len(new_indices)] = new_indices
    grid = island.grid
    keys = track_progress(grid.regions_in(grid.rect), "Renumbering materials", progress)
    blocks = ((key, island.material.read(grid.region_rect(key))) for key in keys)
    layer = island.material.with_regions((key, table[old]) for key, old in blocks if (table[old] != old).any())
    covered = dict(island.paths.covered)
    for key, region in covered.items():
        if region.dtype == PATH_SAMPLE:
            samples = region.read().copy()
            samples["old"] = table[samples["old"]]
            samples["laid"] = table[samples["laid"]]
            covered[key] = Region.from_array(samples)
    return island.with_layer(layer).with_covered(covered)


def with_plants_renumbered(island: Island, new_indices: Sequence[int | None], progress: Progress) -> Island:
    """Return the island with each prototype index `i` changed to `new_indices[i]`, under its paths too.

    The plants of a prototype whose new index is None are removed.
    """
    table = np.array([_REMOVED if index is None else index for index in (*new_indices, None)], np.uint16)

    def renumber(records: Array) -> Array:
        records = records.copy()
        records["prototype"] = table.take(records["prototype"], mode="clip")
        return np.asarray(records[records["prototype"] != _REMOVED])

    changed = {}
    for key, chunk in track_progress(island.plants.chunks.items(), "Renumbering plants", progress):
        old = chunk.read()
        new = renumber(old)
        if new.tobytes() != old.tobytes():
            changed[key] = new
    if not changed and not island.paths.covered:
        return island
    covered = {}
    for key, region in island.paths.covered.items():
        if region.dtype == CLEARED_PLANT:
            region = Region.from_array(renumber(region.read()))
        if region.shape[0]:
            covered[key] = region
    return replace(island, plants=island.plants.with_chunks(changed)).with_covered(covered)
