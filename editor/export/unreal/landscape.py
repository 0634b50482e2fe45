"""The `unreal` target: a Landscape's heightmap and weight maps, with plants and objects as Data Tables."""

from collections.abc import Iterable, Iterator
from itertools import count, pairwise, product

import numpy as np

from pyrelago.editor.export.common.import_sheet import Values, write_sheet
from pyrelago.editor.export.common.level_json import (
    HALF_UNBURNT_S,
    IslandJson,
    MapLayout,
    island_entries,
    island_entry,
    untiled,
    write_level,
    write_png,
)
from pyrelago.editor.export.common.poses import InstancePoses, numbers, object_poses, plant_poses, write_csv
from pyrelago.editor.export.islands import ExportedIsland, stems_of
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.grid import Grid, Rect
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.io.raster.writer import whole_metre_range
from pyrelago.world.io.table.cells import escape_formula
from pyrelago.world.model.world import World

_HEADING = """
Unreal Engine 5: Landscape mode, Manage, New, Import from File. Make one Landscape for each Heightmap File.
X is east, Y is south and Z is up, in centimetres. The Location is that of the Landscape's first vertex, as the
Details panel shows it after the import; the import panel asks for its centre.
Import each CSV as a Data Table whose row has the fields of its header, but for the first: Label, Prefab
and Prototype are strings, and the rest floats. Each Layer needs a Layer Info, and a layer in the Landscape's material.
The meshes have vertex colours, and want a material that shows those.
Give the combustion, flow and arrival maps sRGB off and Mip Gen Settings NoMipmaps, and these Compression Settings:
- arrival maps: Single Float (R32F), with the Filter Nearest. 65504 is never: test for over 65000.
- combustion maps: HDR High Precision (RGBA32F).
- flow maps: VectorDisplacementmap (RGBA8).
The usual HDR setting is a half float, in which times step by 2 s after 2,048 s.
"""
_SECTION_QUADS = 63, 127, 255
_SECTIONS = 2
_MOST_COMPONENTS = 32
_MOST_QUADS = 8191
"""The import panel's limits on a Landscape's side."""
_POSE = "X", "Y", "Z", "Yaw", "Scale"


def write_unreal(world: World, parts: Iterable[ExportedIsland], stage: StagingFolder, progress: Progress) -> None:
    islands = island_entries(parts, _island, stage, progress)
    write_level(world, islands, stage, progress, HALF_UNBURNT_S)
    write_sheet(_HEADING, islands, _values, stage)


def landscape_layout(shape: tuple[int, int]) -> tuple[int, list[Rect]]:
    """The quads of a section, and the samples of each Landscape: one if it fits, or else halves that share an edge."""
    for pieces, section in product((1, 2), _SECTION_QUADS):
        quads = section * _SECTIONS
        most = min(_MOST_COMPONENTS, _MOST_QUADS // quads)
        counts = [-(-(side - 1) // quads) for side in shape]
        if max(counts) <= pieces * most:
            rows, columns = ([0, *[number // 2 * quads] * (number > most), number * quads] for number in counts)
            spans = product(pairwise(rows), pairwise(columns))
            return section, [Rect(top, left, bottom + 1, right + 1) for (top, bottom), (left, right) in spans]
    raise ValueError(f"no island has {shape} samples")


def _island(part: ExportedIsland, stage: StagingFolder, progress: Progress) -> IslandJson:
    island = part.island
    section, rects = landscape_layout(island.grid.shape)
    layout = MapLayout(Rect(0, 0, rects[-1].bottom, rects[-1].right), unburnt_s=HALF_UNBURNT_S)
    heights = layout.padded(island.height.read())
    materials = layout.padded(island.material.read())
    low, high = whole_metre_range(heights)
    z_scale = 100 * (high - low) * 128 / 65535
    stems = [untiled(stem) for stem in stems_of((one.name for one in part.world.palette), "material")]
    used = np.unique(materials).tolist()
    landscapes = []
    for number, rect in enumerate(rects):
        prefix = f"{part.folder}/" + f"part{number}-" * (len(rects) > 1)
        codes = np.rint((heights[rect.slices] - np.float64(low)) * 65535 / (high - low)).astype(np.uint16)
        weights = {
            part.world.palette[index].name: write_png(
                np.uint8(255) * (materials[rect.slices] == index), f"{prefix}weight-{stems[index]}.png", stage
            )
            for index in track_progress(used, f"Writing {island.name}", progress)
        }
        west, north = island.grid.position(rect.top, rect.left)
        landscapes.append(
            {
                "heightmap": write_png(codes, f"{prefix}height.png", stage),
                "resolution": rect.shape[::-1],
                "location": [100.0 * west, 100.0 * north, 100 * low + 256 * z_scale],
                "scale": [100.0 * island.grid.spacing_m, 100.0 * island.grid.spacing_m, z_scale],
                "weights": weights,
            }
        )
    plants = "Name", "Prototype", *_POSE
    objects = "Name", "Label", "Prefab", *_POSE
    unreal = {
        **(landscapes[0] if len(landscapes) == 1 else {}),
        "landscapes": landscapes,
        "section_quads": section,
        "plants": write_csv(f"{part.folder}/plants.csv", plants, _plants(part, progress), stage),
        "objects": write_csv(f"{part.folder}/objects.csv", objects, _objects(part), stage),
    }
    return island_entry(part, layout, stage, progress) | {"unreal": unreal}


def _values(entry: IslandJson) -> Values:
    unreal = entry["unreal"]
    section = unreal["section_quads"]
    for landscape in unreal["landscapes"]:
        x, y, z = landscape["location"]
        across, down = (side - 1 for side in landscape["resolution"])
        yield "Heightmap File", landscape["heightmap"]
        yield "Flip Y Axis", "off"
        yield "Location", [x, y, z]
        yield "Centre", [x + 50 * entry["spacing_m"] * across, y + 50 * entry["spacing_m"] * down, z]
        yield "Scale", landscape["scale"]
        yield "Section Size", f"{section}x{section} Quads"
        yield "Sections Per Component", f"{_SECTIONS}x{_SECTIONS} Sections"
        yield "Number of Components", [quads // (section * _SECTIONS) for quads in (across, down)]
        yield "Overall Resolution", landscape["resolution"]
        for number, (name, file) in enumerate(landscape["weights"].items()):
            yield f"Layer {number}", [file, name]
        yield "", ""
    yield "Data Tables", [unreal["plants"], unreal["objects"]]


def _columns(poses: InstancePoses, grid: Grid) -> list[list[float]]:
    """Unreal's yaw is clockwise from above too."""
    x = 100 * (poses.x + grid.origin[0])
    y = 100 * (poses.z + grid.origin[1])
    z = 100 * poses.y
    return [*numbers(x, y, z, np.degrees(poses.turn), decimals=2), *numbers(poses.scale, decimals=6)]


def _plants(part: ExportedIsland, progress: Progress) -> Iterator[tuple[object, ...]]:
    ids = [one.traits.id for one in part.world.prototypes]
    rows = count()
    for prototypes, poses in plant_poses(part, progress):
        for prototype, *pose in zip(prototypes.tolist(), *_columns(poses, part.island.grid), strict=True):
            yield next(rows), ids[prototype], *pose


def _objects(part: ExportedIsland) -> Iterator[tuple[object, ...]]:
    columns = _columns(object_poses(part), part.island.grid)
    for row, (one, *pose) in enumerate(zip(part.island.objects.placements, *columns, strict=True)):
        yield row, escape_formula(one.name), one.prefab, *pose
