"""The `plain` target: every layer both as raw numbers and as an image. docs/export.md defines it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pyrelago.editor.export.common.level_json import MapLayout, island_entries, island_entry, write_level, write_png
from pyrelago.editor.export.common.poses import write_plant_records
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.io.raster.formats.exr import write_exr
from pyrelago.world.model.world import World


def write_plain(world: World, parts: Iterable[ExportedIsland], stage: StagingFolder, progress: Progress) -> None:
    write_level(world, island_entries(parts, _island, stage, progress), stage, progress)


def _island(part: ExportedIsland, stage: StagingFolder, progress: Progress) -> dict[str, Any]:
    def write(values: Array, stem: str) -> dict[str, Any]:
        stage.write(f"{stem}.bin", values.tobytes())
        if values.dtype == np.uint8:
            image = write_png(values, f"{stem}.png", stage)
        else:
            write_exr(stage.path_for(image := f"{stem}.exr"), np.atleast_3d(values))
        return {
            "raw": f"{stem}.bin",
            "type": values.dtype.name,
            "channels": np.atleast_3d(values).shape[2],
            "image": image,
        }

    island = part.island
    names = track_progress(island.layers, f"Writing {island.name}", progress)
    layers = {name: write(island.layers[name].read(), f"{part.folder}/{name}") for name in names}
    entry = island_entry(part, MapLayout(island.grid.rect), stage, progress, write)
    return entry | {"layers": layers, "plants": write_plant_records(part, stage, progress)}
