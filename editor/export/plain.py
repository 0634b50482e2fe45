"""The `plain` target: every layer both as raw numbers and as an image. docs/export.md defines it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from pyrelago.editor.export.contents import Part
from pyrelago.editor.export.level import Layout, island_entries, island_entry, write_level, write_png
from pyrelago.editor.export.stage import Stage
from pyrelago.editor.export.things import write_plant_records
from pyrelago.world.arrays import Array
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, tracked
from pyrelago.world.rasters.exr import write_exr


def write_plain(world: World, parts: Iterable[Part], stage: Stage, progress: Progress) -> None:
    write_level(world, island_entries(parts, _island, stage, progress), stage, progress)


def _island(part: Part, stage: Stage, progress: Progress) -> dict[str, Any]:
    def write(values: Array, stem: str) -> dict[str, Any]:
        stage.write(f"{stem}.bin", values.tobytes())
        if values.dtype == np.uint8:
            image = write_png(values, f"{stem}.png", stage)
        else:
            write_exr(stage.room_for(image := f"{stem}.exr"), np.atleast_3d(values))
        return {
            "raw": f"{stem}.bin",
            "type": values.dtype.name,
            "channels": np.atleast_3d(values).shape[2],
            "image": image,
        }

    island = part.island
    names = tracked(island.layers, f"Writing {island.name}", progress)
    layers = {name: write(island.layers[name].read(), f"{part.folder}/{name}") for name in names}
    entry = island_entry(part, Layout(island.grid.rect), stage, progress, write)
    return entry | {"layers": layers, "plants": write_plant_records(part, stage, progress)}
