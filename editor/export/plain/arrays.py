"""Writing every layer of a level both as raw numbers and as an image. docs/export.md defines the files."""

import numpy as np

from pyrelago.editor.export.common.fire_maps import write_fire_maps
from pyrelago.editor.export.common.ground_textures import write_ground_textures
from pyrelago.editor.export.common.level_json import IslandJson, write_islands, write_level_json
from pyrelago.editor.export.common.maps import MapJson, MapLayout, write_float_map, write_png
from pyrelago.editor.export.common.tables import write_binary_plants
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import ExportedIsland, layers_in_use, materials_in_use
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.progress import track_progress


def write_plain(job: ExportJob) -> None:
    """Write a level as files that any engine can read."""
    write_level_json(job, write_islands(job, _write_island))


def _write_island(job: ExportJob, exported: ExportedIsland) -> IslandJson:
    island = exported.island
    layers = {
        name: _write_raw_and_image(job.staging, f"{exported.folder}/{name}", island.layers[name].read())
        for name in track_progress(layers_in_use(island), f"Writing {island.name}", job.progress)
    }
    fire_maps = write_fire_maps(job, exported, MapLayout(island.grid.rect), _write_raw_and_image)
    textures = write_ground_textures(job, materials_in_use(island))
    return fire_maps | {"layers": layers, "ground_textures": textures, "plants": write_binary_plants(job, exported)}


def _write_raw_and_image(staging: StagingFolder, stem: str, values: Array) -> MapJson:
    raw = f"{stem}.bin"
    values = np.uint8(255) * values if values.dtype == np.bool_ else values
    staging.write(raw, values.tobytes())
    if values.dtype == np.uint8:
        image = write_png(staging, f"{stem}.png", values)
    else:
        image = write_float_map(staging, stem, values)["image"]
    return {"raw": raw, "type": values.dtype.name, "channels": np.atleast_3d(values).shape[2], "image": image}
