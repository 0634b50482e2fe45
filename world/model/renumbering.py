"""Changing the indices by which an island names materials and prototypes."""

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


def with_materials_renumbered(island: Island, numbers: Sequence[int], progress: Progress) -> Island:
    """`numbers` has each material's new index."""
    table = np.arange(MAX_MATERIALS, dtype=np.uint8)
    layer = island.material
    grid = island.grid
    if list(numbers) == list(range(len(numbers))):
        return island
    table[: len(numbers)] = numbers
    keys = track_progress(grid.regions_in(grid.rect), "Renumbering materials", progress)
    olds = ((key, layer.read(grid.region_rect(key))) for key in keys)
    layer = layer.with_regions((key, table[old]) for key, old in olds if (table[old] != old).any())
    under = dict(island.paths.covered)
    for key, region in under.items():
        if region.dtype == PATH_SAMPLE:
            bed = region.read().copy()
            bed["old"] = table[bed["old"]]
            bed["laid"] = table[bed["laid"]]
            under[key] = Region.from_array(bed)
    return replace(island.with_layer(layer), paths=replace(island.paths, covered=under))


def with_plants_renumbered(island: Island, numbers: Sequence[int | None], progress: Progress) -> Island:
    """`numbers` has each prototype's new index, or None for one whose plants are to go."""
    table = np.array([_REMOVED if number is None else number for number in (*numbers, None)], np.uint16)

    def renumbered(records: Array) -> Array:
        records = records.copy()
        records["prototype"] = table.take(records["prototype"], mode="clip")
        return np.asarray(records[records["prototype"] != _REMOVED])

    olds = (
        (key, chunk.read())
        for key, chunk in track_progress(island.plants.chunks.items(), "Renumbering plants", progress)
    )
    changed = {key: new for key, old in olds if (new := renumbered(old)).tobytes() != old.tobytes()}
    under = {
        key: Region.from_array(renumbered(one.read())) if one.dtype == CLEARED_PLANT else one
        for key, one in island.paths.covered.items()
    }
    paths = replace(island.paths, covered={key: one for key, one in under.items() if one.shape[0]})
    return replace(island, plants=island.plants.with_chunks(changed), paths=paths) if changed or under else island
