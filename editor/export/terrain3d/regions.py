"""The `terrain3d` target: whole regions of heights, control and colour, with plants and a script that imports them."""

from collections.abc import Iterable

import numpy as np

from pyrelago import resources
from pyrelago.editor.export.common.import_sheet import Values, write_sheet
from pyrelago.editor.export.common.level_json import (
    IslandJson,
    MapLayout,
    island_entries,
    island_entry,
    write_level,
    write_mesh,
    write_png,
)
from pyrelago.editor.export.common.poses import write_plant_records
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.core.record import unused_name
from pyrelago.world.io.raster.formats.exr import write_exr
from pyrelago.world.model.world import World

_HEADING = """
Terrain3D 1.0 or later, in Godot 4.4 or later: put this folder in the project, and give each island a scene with a
Terrain3D node that has a Data Directory. Add a child Node with the script import.gd, set its Island, and press Import.
It adds a plain texture in each material's colour, and a mesh asset for each plant. To use your own, give them the
names below, or change those that it made, and press Import again.
Terrain3D's own importer, with the values below, brings only the heights.
A Terrain3D cannot be moved, so each island starts at x 0, z 0. Its Origin is where that is in Pyrelago's world.
Godot does not import the islands' folders. Read an arrival map with Image.load_from_file, which keeps its 32-bit
floats (FORMAT_RF), and sample it with filter_nearest. 1e30 is never: test for over 1e29.
"""
_REGION_SIZES = 256, 512, 1024
_MOST_REGIONS = 16
_MOST_TEXTURES = 32
_BASE_BITS = 27
_OVERLAY_BITS = 22
_NEUTRAL = 255, 255, 255, 128
"""The colour map multiplies the textures, and its alpha adds to their roughness."""
_OTHERS = "other materials"
_FINE_M = 130.0
_SEEN_FROM_HEIGHTS = 170
"""A plant's coarsest mesh is drawn up to this many times its height away."""


def write_terrain3d(world: World, parts: Iterable[ExportedIsland], stage: StagingFolder, progress: Progress) -> None:
    islands = island_entries(parts, _island, stage, progress)
    scenes = [
        _plant_scene(prototype, stage) for prototype in track_progress(world.prototypes, "Writing meshes", progress)
    ]
    write_level(world, islands, stage, progress, terrain3d={"plants": scenes})
    write_sheet(_HEADING, islands, _values, stage)
    stage.write("import.gd", resources.read_text("terrain3d/import.gd"))


def _island(part: ExportedIsland, stage: StagingFolder, progress: Progress) -> IslandJson:
    island = part.island
    progress(f"Writing {island.name}", 0)
    size = next(one for one in _REGION_SIZES if max(island.grid.shape) <= one * _MOST_REGIONS)
    layout = MapLayout(Rect(0, 0, *(-(-side // size) * size for side in island.grid.shape)))
    terrain = {"height": f"{part.folder}/height.exr", "region_size": size, "size": layout.rect.shape[::-1]}
    write_exr(stage.path_for(f"{part.folder}/height.exr"), np.dstack([layout.padded(island.height.read())] * 3))
    terrain |= _paint(part, layout, stage)
    stage.write(f"{part.folder}/.gdignore", "")  # or Godot would import these as textures, and compress them
    entry = island_entry(part, layout, stage, progress)
    return entry | {"terrain3d": terrain, "plants": write_plant_records(part, stage, progress)}


def _paint(part: ExportedIsland, layout: MapLayout, stage: StagingFolder) -> IslandJson:
    """Each material has a texture. If there are too many, the rest share a white one, which the colour map tints."""
    palette = part.world.palette
    materials = layout.padded(part.island.material.read())
    used = np.unique(materials).tolist()
    textured = used if len(used) <= _MOST_TEXTURES else used[: _MOST_TEXTURES - 1]
    has_others = len(textured) < len(used)
    ids = np.full(len(palette), _MOST_TEXTURES - 1, "<u4")
    ids[textured] = np.arange(len(textured))
    tints = np.array([(*material.rgb, _NEUTRAL[3]) for material in palette], np.uint8)
    tints[textured] = _NEUTRAL
    control = f"{part.folder}/control.bin"
    stage.write(control, (ids << _BASE_BITS | ids << _OVERLAY_BITS)[materials].astype("<u4").tobytes())
    names = [palette[index].name for index in textured]
    return {
        "control": control,
        "colour": write_png(tints[materials], f"{part.folder}/colour.png", stage),
        "textures": names + [unused_name(_OTHERS, names, str.casefold)] * has_others,
        "texture_colours": [palette[index].colour for index in textured] + ["#ffffff"] * has_others,
    }


def _plant_scene(prototype: Prototype, stage: StagingFolder) -> IslandJson:
    """Terrain3D takes all levels of detail from one scene, by the endings of its nodes' names."""
    levels = read_prototype_lods(prototype)
    name = f"meshes/plant-{prototype.traits.id}_lods.glb"
    write_mesh({f"LOD{level}": mesh for level, mesh in enumerate(levels)}, name, stage)
    ranges_m = [_FINE_M * (level + 1) for level in range(len(levels))]
    ranges_m[-1] = max(ranges_m[-1], _SEEN_FROM_HEIGHTS * prototype.traits.height_m)
    return {"name": prototype.traits.id, "scene": name, "ranges_m": ranges_m}


def _values(entry: IslandJson) -> Values:
    terrain = entry["terrain3d"]
    yield "Origin", [float(at) for at in entry["origin"]]
    yield "Region Size", terrain["region_size"]
    yield "Vertex Spacing", float(entry["spacing_m"])
    yield "Height File Name", terrain["height"]
    yield "Color File Name", terrain["colour"]
    yield "Import Position", [0, 0]
    yield "Import Scale", 1
    yield "Height Offset", 0
    yield from ((f"Texture {number}", name) for number, name in enumerate(terrain["textures"]))
