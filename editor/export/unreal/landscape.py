"""Writing a level for Unreal: a Landscape's heightmap and weight maps, with what stands on it as Data Tables."""

import math
from collections.abc import Iterator
from itertools import pairwise, product
from typing import Any

import numpy as np

from pyrelago.editor.export.common.fire_maps import write_fire_maps
from pyrelago.editor.export.common.ground_textures import material_stems, write_ground_textures
from pyrelago.editor.export.common.import_sheet import LabelledValues, write_import_sheet
from pyrelago.editor.export.common.level_json import IslandJson, write_islands, write_level_json
from pyrelago.editor.export.common.maps import HALF_FLOAT_UNBURNT_S, MapLayout, write_png
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import ExportedIsland, materials_in_use
from pyrelago.editor.export.unreal.data_tables import write_data_tables
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import track_progress
from pyrelago.world.io.raster.writer import whole_metre_range

_INSTRUCTIONS = """
Unreal Engine 5: Landscape mode, Manage, New, Import from File. Make one Landscape for each Heightmap File.
X is east, Y is south and Z is up, in centimetres. The Location is that of the Landscape's first vertex, as the
Details panel shows it after the import; the import panel asks for its centre.
Import each CSV as a Data Table whose row has the fields of its header, but for the first: Label, Prefab, Prototype,
Kind, Id, Group and Properties, which holds JSON, are strings, and the rest floats.
An object's Rotator is (Pitch, Yaw, Roll), and its whole scale (ScaleX, ScaleY, ScaleZ), which includes its Scale.
A marker's Yaw points its X axis the way that it faces.
Each Layer needs a Layer Info, and a layer in the Landscape's material. Its Textures are its colour, with height in
alpha for an LB Height Blend, and its normals, with roughness in alpha. For the normals set Flip Green Channel, and to
keep the roughness, sRGB off and the Compression BC7. Divide the world's X and Y by its Tile Size for their UVs.
A Visibility Layer is white in holes. Import it into the Landscape's Visibility target layer, and give the material
the Blend Mode Masked, with a Landscape Visibility Mask node as its Opacity Mask.
Imported models have their own materials. Built-in ones have vertex colours, and want a material that shows those.
Give the combustion, flow and arrival maps sRGB off and Mip Gen Settings NoMipmaps, and these Compression Settings:
- arrival maps: Single Float (R32F), with the Filter Nearest. 65504 is never: test for over 65000.
- combustion maps: HDR High Precision (RGBA32F).
- flow maps: VectorDisplacementmap (RGBA8).
The usual HDR setting is a half float, in which times step by 2 s after 2,048 s.
"""
_SECTION_QUADS = 63, 127, 255
_SECTIONS_PER_COMPONENT = 2
_MAX_COMPONENTS = 32
_MAX_QUADS = 8191
"""The import panel's limits on a Landscape's side."""


def write_unreal(job: ExportJob) -> None:
    """Write a level for Unreal Engine 5."""
    islands = write_islands(job, _write_island)
    write_level_json(job, islands, HALF_FLOAT_UNBURNT_S)
    write_import_sheet(job.staging, _INSTRUCTIONS, islands, _import_values)


def landscape_layout(shape: tuple[int, int]) -> tuple[int, list[Rect]]:
    """Return the quads along a section, and the samples of each Landscape, for an island of this shape.

    There is one Landscape if the island fits, and otherwise halves that share an edge.
    """
    for landscapes_a_side, section_quads in product((1, 2), _SECTION_QUADS):
        component_quads = section_quads * _SECTIONS_PER_COMPONENT
        max_components = min(_MAX_COMPONENTS, _MAX_QUADS // component_quads)
        components = [math.ceil((side - 1) / component_quads) for side in shape]
        if max(components) <= landscapes_a_side * max_components:
            rows, columns = (_spans(number, max_components, component_quads) for number in components)
            rects = [Rect(top, left, bottom + 1, right + 1) for (top, bottom), (left, right) in product(rows, columns)]
            return section_quads, rects
    raise ValueError(f"no island has {shape} samples")


def _spans(components: int, max_components: int, component_quads: int) -> Iterator[tuple[int, int]]:
    """Return the first and last sample of each Landscape along one side."""
    edges = (0, components // 2, components) if components > max_components else (0, components)
    return pairwise(edge * component_quads for edge in edges)


def _write_island(job: ExportJob, exported: ExportedIsland) -> IslandJson:
    section_quads, rects = landscape_layout(exported.island.grid.shape)
    layout = MapLayout(Rect(0, 0, rects[-1].bottom, rects[-1].right), unburnt_s=HALF_FLOAT_UNBURNT_S)
    landscapes = list(_write_landscapes(job, exported, layout, rects))
    unreal = {
        **(landscapes[0] if len(landscapes) == 1 else {}),
        "landscapes": landscapes,
        "section_quads": section_quads,
        **write_data_tables(job, exported),
    }
    textures = write_ground_textures(job, materials_in_use(exported.island))
    return write_fire_maps(job, exported, layout) | {"ground_textures": textures, "unreal": unreal}


def _write_landscapes(
    job: ExportJob, exported: ExportedIsland, layout: MapLayout, rects: list[Rect]
) -> Iterator[dict[str, Any]]:
    """Write each Landscape's heightmap, weight maps and holes, and yield its entry."""
    island = exported.island
    heights = layout.pad(island.height.read())
    low_m, high_m = whole_metre_range(heights)
    z_scale = 100 * (high_m - low_m) * 128 / 65535  # a code c is at (c − 32768) / 128 × z_scale centimetres
    spacing_cm = 100.0 * island.grid.spacing_m
    materials = layout.pad(island.material.read())
    used_materials = np.unique(materials).tolist()
    names = [material.name for material in job.world.palette]
    stems = material_stems(job.world)
    holes = layout.pad(island.holes.read(), fill=False) if island.holes.regions else None
    for number, rect in enumerate(rects):
        prefix = f"{exported.folder}/part{number}-" if len(rects) > 1 else f"{exported.folder}/"
        weights = {}
        for index in track_progress(used_materials, f"Writing {island.name}", job.progress):
            weight = np.uint8(255) * (materials[rect.slices] == index)
            weights[names[index]] = write_png(job.staging, f"{prefix}weight-{stems[index]}.png", weight)
        codes = np.rint((heights[rect.slices] - np.float64(low_m)) * 65535 / (high_m - low_m)).astype(np.uint16)
        west, north = island.grid.position(rect.top, rect.left)
        landscape = {
            "heightmap": write_png(job.staging, f"{prefix}height.png", codes),
            "resolution": rect.shape[::-1],
            "location": [100.0 * west, 100.0 * north, 100 * low_m + 256 * z_scale],
            "scale": [spacing_cm, spacing_cm, z_scale],
            "weights": weights,
        }
        if holes is not None and holes[rect.slices].any():
            hidden = np.uint8(255) * holes[rect.slices]
            landscape["visibility"] = write_png(job.staging, f"{prefix}visibility.png", hidden)
        yield landscape


def _import_values(entry: IslandJson) -> LabelledValues:
    unreal = entry["unreal"]
    section_quads = unreal["section_quads"]
    component_quads = section_quads * _SECTIONS_PER_COMPONENT
    half_spacing_cm = 50 * entry["spacing_m"]
    for landscape in unreal["landscapes"]:
        x, y, z = landscape["location"]
        x_quads, y_quads = (side - 1 for side in landscape["resolution"])
        yield "Heightmap File", landscape["heightmap"]
        yield "Flip Y Axis", "off"
        yield "Location", [x, y, z]
        yield "Centre", [x + half_spacing_cm * x_quads, y + half_spacing_cm * y_quads, z]
        yield "Scale", landscape["scale"]
        yield "Section Size", f"{section_quads}x{section_quads} Quads"
        yield "Sections Per Component", f"{_SECTIONS_PER_COMPONENT}x{_SECTIONS_PER_COMPONENT} Sections"
        yield "Number of Components", [x_quads // component_quads, y_quads // component_quads]
        yield "Overall Resolution", landscape["resolution"]
        for number, (name, file) in enumerate(landscape["weights"].items()):
            yield f"Layer {number}", [file, name]
        if "visibility" in landscape:
            yield "Visibility Layer", landscape["visibility"]
        yield "", ""
    for number, texture in enumerate(entry["ground_textures"].values()):
        yield f"Textures {number}", [texture["colour"], texture["normal"]]
        yield f"Tile Size {number}", [100 * texture["tile_m"], 100 * texture["tile_depth_m"]]
    if entry["water_mesh"]:
        yield "Water Mesh", entry["water_mesh"]
        yield "Water Location", [100.0 * entry["origin"][0], 100.0 * entry["origin"][1], 0]
    yield "Data Tables", [unreal["plants"], unreal["objects"], unreal["markers"]]
