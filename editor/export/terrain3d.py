"""The `terrain3d` target: whole regions of heights, control and colour, with plants and a script that imports them."""

from typing import Any

import numpy as np

from pyrelago import resources
from pyrelago.editor.export.contents import Part, parts_to_export
from pyrelago.editor.export.folder import Stage
from pyrelago.editor.export.level import Layout, island_entry, write_level, write_png
from pyrelago.editor.export.sheet import write_sheet
from pyrelago.editor.export.things import write_plant_records
from pyrelago.world.grid import Rect
from pyrelago.world.model import World
from pyrelago.world.progress import Progress
from pyrelago.world.rasters.exr import write_exr

_HEADING = """
Terrain3D for Godot 4: put this folder in the project, and give each island a scene with a Terrain3D node that has a
Data Directory. Add a child Node with the script import.gd, set its Island, and press Import. Or use Terrain3D's own
importer with the values below, which leaves out the control map and the plants.
A Terrain3D cannot be moved, so each island starts at x 0, z 0. Its Origin is where that is in Pyrelago's world.
"""
_REGION_SIZES, _MOST_REGIONS = (256, 512, 1024), 16
_LAST_TEXTURE, _BASE_BITS, _OVERLAY_BITS = 31, 27, 22
_NEUTRAL_ROUGHNESS = 128


def write_terrain3d(world: World, island: str | None, stage: Stage, progress: Progress) -> None:
    islands = [_island(part, stage, progress) for part in parts_to_export(world, island)]
    write_level(world, (entry for entry, _ in islands), stage, progress)
    write_sheet(_HEADING, islands, stage)
    stage.write("import.gd", resources.read_text("terrain3d/import.gd"))


def _island(part: Part, stage: Stage, progress: Progress) -> tuple[dict[str, Any], dict[str, object]]:
    island, grid, palette = part.island, part.island.grid, part.world.palette
    progress(f"Writing {island.name}", 0)
    size = next(one for one in _REGION_SIZES if max(grid.shape) <= one * _MOST_REGIONS)
    layout = Layout(Rect(0, 0, *(-(-side // size) * size for side in grid.shape)))
    materials = layout.padded(island.material.read())
    used = np.unique(materials)
    textures = np.minimum(used.searchsorted(materials), _LAST_TEXTURE).astype("<u4")
    colours = np.array([(*material.rgb, _NEUTRAL_ROUGHNESS) for material in palette], np.uint8)
    maps = {
        name: f"{island.id}/{name}.{kind}" for name, kind in (("height", "exr"), ("control", "bin"), ("colour", "png"))
    }
    write_exr(stage.room_for(maps["height"]), np.dstack([layout.padded(island.height.read())] * 3))
    stage.write(maps["control"], (textures << _BASE_BITS | textures << _OVERLAY_BITS).tobytes())
    write_png(colours[materials], maps["colour"], stage)
    stage.write(f"{island.id}/.gdignore", "")  # or Godot would import these as textures, and compress them
    names = [palette[index].name for index in used[: _LAST_TEXTURE + 1].tolist()]
    terrain = {**maps, "region_size": size, "size": layout.rect.shape[::-1], "textures": names}
    values = {
        "Origin": [float(at) for at in grid.origin],
        "Region Size": size,
        "Vertex Spacing": float(grid.spacing_m),
        "Height File Name": maps["height"],
        "Color File Name": maps["colour"],
        "Import Position": [0, 0],
        "Import Scale": 1,
        "Height Offset": 0,
        **{f"Texture {number}": name for number, name in enumerate(names)},
    }
    entry = island_entry(part, layout, stage, progress)
    return entry | {"terrain3d": terrain, "plants": write_plant_records(part, stage, progress)}, values
