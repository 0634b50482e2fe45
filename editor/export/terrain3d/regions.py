"""Writing a level for Terrain3D: whole regions of heights, control and colour, plants, and a script to import them."""

import math
from typing import Any

import numpy as np

from pyrelago import resources
from pyrelago.editor.export.common.fire_maps import write_fire_maps
from pyrelago.editor.export.common.import_sheet import LabelledValues, write_import_sheet
from pyrelago.editor.export.common.level_json import IslandJson, write_islands, write_level_json
from pyrelago.editor.export.common.maps import MapLayout, write_float_map, write_png
from pyrelago.editor.export.common.meshes import MeshFiles
from pyrelago.editor.export.common.tables import write_binary_plants
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.terrain3d.textures import write_texture_assets
from pyrelago.world.assets.meshes import read_prototype_lods
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import track_progress
from pyrelago.world.core.record import unused_name

_INSTRUCTIONS = """
Terrain3D 1.0 or later, in Godot 4.4 or later: put this folder in the project, and give each island a scene with a
Terrain3D node that has a Data Directory. Add a child Node with the script import.gd, set its Island, and press Import.
It adds a texture asset for each material, and a mesh asset for each plant. To use your own, give them the
names below, or change those that it made, and press Import again.
Rivers and lakes become that node's child, Water.
Terrain3D's own importer, with the values below, brings only the heights.
A Terrain3D cannot be moved, so each island starts at x 0, z 0. Its Origin is where that is in Pyrelago's world.
Godot does not import the islands' folders. Read an arrival map with Image.load_from_file, which keeps its 32-bit
floats (FORMAT_RF), and sample it with filter_nearest. 1e30 is never: test for over 1e29.
"""
_REGION_SIZES = 256, 512, 1024
_MAX_REGIONS_A_SIDE = 16
_MAX_TEXTURES = 32
_BASE_TEXTURE_SHIFT = 27
"""Where a texel of the control map has its texture's id. Its overlay's id stays 0: Terrain3D reads the texel as a
float, which is not a number if both ids are 31, and then it finds no ground there."""
_HOLE_BIT = np.uint32(1 << 2)
_NEUTRAL_TINT = 255, 255, 255, 128
"""The colour map multiplies the textures, and its alpha adds to their roughness."""
_SHARED_TEXTURE_NAME = "other materials"
_LOD_STEP_M = 130.0
_DRAW_DISTANCE_HEIGHTS = 170
"""A plant's coarsest mesh is drawn up to this many times its height away."""


def write_terrain3d(job: ExportJob) -> None:
    """Write a level for Godot's Terrain3D add-on."""
    islands = write_islands(job, _write_island)
    meshes = MeshFiles(job)
    prototypes = track_progress(job.world.prototypes, "Writing meshes", job.progress)
    plant_scenes = [_write_plant_scene(meshes, prototype) for prototype in prototypes]
    write_level_json(job, islands, meshes=meshes, terrain3d={"plants": plant_scenes})
    write_import_sheet(job.staging, _INSTRUCTIONS, islands, _import_values)
    job.staging.write("import.gd", resources.read_text("terrain3d/import.gd"))


def _write_island(job: ExportJob, exported: ExportedIsland) -> IslandJson:
    island = exported.island
    job.progress(f"Writing {island.name}", 0)
    region_size = next(size for size in _REGION_SIZES if max(island.grid.shape) <= size * _MAX_REGIONS_A_SIDE)
    rows, columns = (math.ceil(side / region_size) * region_size for side in island.grid.shape)
    layout = MapLayout(Rect(0, 0, rows, columns))
    height = write_float_map(
        job.staging, f"{exported.folder}/height", np.dstack([layout.pad(island.height.read())] * 3)
    )
    terrain = {"height": height["image"], "region_size": region_size, "size": [columns, rows]}
    terrain |= _write_material_maps(job, exported, layout)
    job.staging.write(f"{exported.folder}/.gdignore", "")  # or Godot would import the maps, and compress them
    return write_fire_maps(job, exported, layout) | {"terrain3d": terrain, "plants": write_binary_plants(job, exported)}


def _write_material_maps(job: ExportJob, exported: ExportedIsland, layout: MapLayout) -> dict[str, Any]:
    """Write the control and colour maps, with a texture for each material, and the holes.

    If there are too many materials, the rest share a white texture, which the colour map tints.
    """
    staging = job.staging
    palette = exported.world.palette
    materials = layout.pad(exported.island.material.read())
    used = np.unique(materials).tolist()
    textured = used if len(used) <= _MAX_TEXTURES else used[: _MAX_TEXTURES - 1]

    texture_ids = np.full(len(palette), _MAX_TEXTURES - 1, "<u4")
    texture_ids[textured] = np.arange(len(textured))
    control_codes = texture_ids << _BASE_TEXTURE_SHIFT
    control = f"{exported.folder}/control.bin"
    codes = control_codes[materials]
    if exported.island.holes.regions:
        codes[layout.pad(exported.island.holes.read(), fill=False)] |= _HOLE_BIT
    staging.write(control, codes.astype("<u4").tobytes())

    tints = np.array([(*material.rgb, _NEUTRAL_TINT[3]) for material in palette], np.uint8)
    tints[textured] = _NEUTRAL_TINT
    colour = write_png(staging, f"{exported.folder}/colour.png", tints[materials])

    names = [palette[index].name for index in textured]
    colours = [palette[index].colour for index in textured]
    if len(textured) < len(used):
        names.append(unused_name(_SHARED_TEXTURE_NAME, names, str.casefold))
        colours.append("#ffffff")
    assets = write_texture_assets(job, f"{exported.folder}/textures", textured, white=len(textured) < len(used))
    return {"control": control, "colour": colour, "textures": names, "texture_colours": colours, "assets": assets}


def _write_plant_scene(meshes: MeshFiles, prototype: Prototype) -> dict[str, Any]:
    """Write all of a plant's levels of detail as one scene. Terrain3D finds them by the endings of the nodes' names."""
    nodes = {f"LOD{level}": mesh for level, mesh in enumerate(read_prototype_lods(prototype))}
    name = meshes.write(f"plant-{prototype.traits.id}_lods", nodes)
    ranges_m = [_LOD_STEP_M * (level + 1) for level in range(len(nodes))]
    ranges_m[-1] = max(ranges_m[-1], _DRAW_DISTANCE_HEIGHTS * prototype.traits.height_m)
    return {"name": prototype.traits.id, "scene": name, "ranges_m": ranges_m}


def _import_values(entry: IslandJson) -> LabelledValues:
    terrain = entry["terrain3d"]
    yield "Origin", [float(coordinate) for coordinate in entry["origin"]]
    yield "Region Size", terrain["region_size"]
    yield "Vertex Spacing", float(entry["spacing_m"])
    yield "Height File Name", terrain["height"]
    yield "Color File Name", terrain["colour"]
    yield "Import Position", [0, 0]
    yield "Import Scale", 1
    yield "Height Offset", 0
    if entry["water_mesh"]:
        yield "Water Mesh", entry["water_mesh"]
    for number, name in enumerate(terrain["textures"]):
        asset = terrain["assets"][number]
        yield f"Texture {number}", name
        yield f"Albedo Texture {number}", asset["albedo_texture"]
        yield f"Normal Texture {number}", asset["normal_texture"]
        yield f"UV Scale {number}", asset["uv_scale"]
