"""Changing the indices by which an island names materials and prototypes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.island import Island
from pyrelago.world.limits import MAX_MATERIALS
from pyrelago.world.pathway import BED, CLEARED
from pyrelago.world.progress import Progress, tracked
from pyrelago.world.region import Region

_GONE = 2**16 - 1


def with_materials_renumbered(island: Island, numbers: Sequence[int], progress: Progress) -> Island:
    """`numbers` has each material's new index."""
    table, layer, grid = np.arange(MAX_MATERIALS, dtype=np.uint8), island.material, island.grid
    if list(numbers) == list(range(len(numbers))):
        return island
    table[: len(numbers)] = numbers
    keys = tracked(grid.regions_in(grid.rect), "Renumbering materials", progress)
    olds = ((key, layer.read(grid.region_rect(key))) for key in keys)
    layer = layer.with_regions((key, table[old]) for key, old in olds if (table[old] != old).any())
    under = dict(island.paths.under)
    for key, region in under.items():
        if region.dtype == BED:
            bed = region.read().copy()
            bed["old"], bed["laid"] = table[bed["old"]], table[bed["laid"]]
            under[key] = Region.of(bed)
    return replace(island.with_layer(layer), paths=replace(island.paths, under=under))


def with_plants_renumbered(island: Island, numbers: Sequence[int | None], progress: Progress) -> Island:
    """`numbers` has each prototype's new index, or None for one whose plants are to go."""
    table = np.array([_GONE if number is None else number for number in (*numbers, None)], np.uint16)

    def renumbered(records: Array) -> Array:
        records = records.copy()
        records["prototype"] = table.take(records["prototype"], mode="clip")
        return np.asarray(records[records["prototype"] != _GONE])

    olds = ((key, chunk.read()) for key, chunk in tracked(island.plants.chunks.items(), "Renumbering plants", progress))
    changed = {key: new for key, old in olds if (new := renumbered(old)).tobytes() != old.tobytes()}
    under = {
        key: Region.of(renumbered(one.read())) if one.dtype == CLEARED else one
        for key, one in island.paths.under.items()
    }
    paths = replace(island.paths, under={key: one for key, one in under.items() if one.shape[0]})
    return replace(island, plants=island.plants.with_chunks(changed), paths=paths) if changed or under else island
