"""Changing the indices by which an island refers to materials and prototypes."""

from collections.abc import Sequence

import numpy as np

from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.layer import MATERIAL, Layer
from pyrelago.world.core.limits import MAX_MATERIALS
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.model.island import Island

_REMOVED = 2**16 - 1


def with_materials_renumbered(island: Island, new_indices: Sequence[int], progress: Progress) -> Island:
    """Return the island with each material index `i` changed to `new_indices[i]`, in its paint layers too."""
    if list(new_indices) == list(range(len(new_indices))):
        return island
    table = np.arange(MAX_MATERIALS, dtype=np.uint8)
    table[: len(new_indices)] = new_indices
    grid = island.grid

    def renumbered(layer: Layer, wanted: Sequence[TileKey]) -> Layer:
        keys = track_progress(wanted, "Renumbering materials", progress)
        blocks = ((key, layer.read(grid.region_rect(key))) for key in keys)
        return layer.with_regions((key, table[old]) for key, old in blocks if (table[old] != old).any())

    stack = island.stack
    for modifier in stack.modifiers:
        painted = sorted({key for raster in stack.rasters.get(modifier.id, {}).values() for key in raster.regions})
        for kind in modifier.raster_kinds:
            if kind.dtype == MATERIAL.dtype:
                stack = stack.with_raster(modifier, renumbered(stack.raster(modifier, kind, grid), painted))
    return island.with_layer(renumbered(island.base.material, grid.regions_in(grid.rect))).with_stack(stack)


def with_plants_renumbered(island: Island, new_indices: Sequence[int | None], progress: Progress) -> Island:
    """Return the island with each prototype index `i` changed to `new_indices[i]`. Plants that get None are removed."""
    table = np.array([_REMOVED if index is None else index for index in (*new_indices, None)], np.uint16)
    changed = {}
    for key, chunk in track_progress(island.base.plants.chunks.items(), "Renumbering plants", progress):
        old = chunk.read()
        new = old.copy()
        new["prototype"] = table.take(old["prototype"], mode="clip")
        new = new[new["prototype"] != _REMOVED]
        if new.tobytes() != old.tobytes():
            changed[key] = new
    return island.with_plants(island.base.plants.with_chunks(changed))
