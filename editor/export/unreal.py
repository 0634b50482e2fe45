"""The `unreal` target: a Landscape's heightmap and weight maps, with plants and objects as Data Tables."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from pyrelago.editor.export.contents import Part, parts_to_export, stems_of
from pyrelago.editor.export.folder import Stage
from pyrelago.editor.export.level import Layout, island_entry, untiled, write_level, write_png
from pyrelago.editor.export.sheet import write_sheet
from pyrelago.editor.export.things import Poses, numbers, object_poses, plant_poses, write_csv
from pyrelago.world.grid import Grid, Rect
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, tracked
from pyrelago.world.rasters.writing import height_span
from pyrelago.world.tables.reading import as_text

_HEADING = """
Unreal Engine 5: Landscape mode, Manage, New, Import from File. Make one Landscape for each island.
X is east, Y is south and Z is up, in centimetres. The Location is that of the Landscape's first vertex, as the
Details panel shows it after the import; the import panel asks for its centre.
Import each CSV as a Data Table whose row has the fields of its header, but for the first: Label, Prefab
and Prototype are strings, and the rest floats. Each Layer needs a Layer Info, and a layer in the Landscape's material.
The meshes have vertex colours, and want a material that shows those.
"""
_SECTION_QUADS, _SECTIONS, _MOST_COMPONENTS = (63, 127, 255), 2, 32
_POSE = "X", "Y", "Z", "Yaw", "Scale"


def write_unreal(world: World, island: str | None, stage: Stage, progress: Progress) -> None:
    islands = [_island(part, stage, progress) for part in parts_to_export(world, island)]
    write_level(world, (entry for entry, _ in islands), stage, progress)
    write_sheet(_HEADING, islands, stage)


def _island(part: Part, stage: Stage, progress: Progress) -> tuple[dict[str, Any], dict[str, object]]:
    island, grid = part.island, part.island.grid
    quads = next(one for one in _SECTION_QUADS if max(grid.shape) - 1 <= one * _SECTIONS * _MOST_COMPONENTS)
    components = [-(-(side - 1) // (quads * _SECTIONS)) for side in grid.shape]
    layout = Layout(Rect(0, 0, *(number * quads * _SECTIONS + 1 for number in components)))
    heights, materials = layout.padded(island.height.read()), layout.padded(island.material.read())
    low, high = height_span(heights)
    codes = np.rint((heights - np.float64(low)) * 65535 / (high - low)).astype(np.uint16)
    z_scale, stems = 100 * (high - low) * 128 / 65535, stems_of((one.name for one in part.world.palette), "material")
    weights = {
        part.world.palette[index].name: write_png(
            np.uint8(255) * (materials == index), f"{island.id}/weight-{untiled(stems[index])}.png", stage
        )
        for index in tracked(np.unique(materials).tolist(), f"Writing {island.name}", progress)
    }
    location = [100.0 * grid.origin[0], 100.0 * grid.origin[1], 100 * low + 256 * z_scale]
    landscape: dict[str, Any] = {
        "heightmap": write_png(codes, f"{island.id}/height.png", stage),
        "resolution": layout.rect.shape[::-1],
        "location": location,
        "scale": [100.0 * grid.spacing_m, 100.0 * grid.spacing_m, z_scale],
        "weights": weights,
        "plants": write_csv(f"{island.id}/plants.csv", ("Name", "Prototype", *_POSE), _plants(part, progress), stage),
        "objects": write_csv(f"{island.id}/objects.csv", ("Name", "Label", "Prefab", *_POSE), _objects(part), stage),
    }
    middle = [
        at + 50 * grid.spacing_m * (side - 1) for at, side in zip(location, landscape["resolution"], strict=False)
    ]
    values = {
        "Heightmap File": landscape["heightmap"],
        "Flip Y Axis": "off",
        "Location": location,
        "Centre": [*middle, location[2]],
        "Scale": landscape["scale"],
        "Section Size": f"{quads}x{quads} Quads",
        "Sections Per Component": f"{_SECTIONS}x{_SECTIONS} Sections",
        "Number of Components": components[::-1],
        "Overall Resolution": landscape["resolution"],
        **{f"Layer {number}": [file, name] for number, (name, file) in enumerate(weights.items())},
        "Data Tables": [landscape["plants"], landscape["objects"]],
    }
    return island_entry(part, layout, stage, progress) | {"unreal": landscape}, values


def _columns(poses: Poses, grid: Grid) -> list[list[float]]:
    """Unreal's yaw is clockwise from above too."""
    x, y, z = 100 * (poses.x + grid.origin[0]), 100 * (poses.z + grid.origin[1]), 100 * poses.y
    return [*numbers(x, y, z, np.degrees(poses.turn), decimals=2), *numbers(poses.scale, decimals=6)]


def _plants(part: Part, progress: Progress) -> Iterator[tuple[object, ...]]:
    ids, rows = [one.traits.id for one in part.world.prototypes], count()
    for prototypes, poses in plant_poses(part, progress):
        for prototype, *pose in zip(prototypes.tolist(), *_columns(poses, part.island.grid), strict=True):
            yield next(rows), ids[prototype], *pose


def _objects(part: Part) -> Iterator[tuple[object, ...]]:
    columns = _columns(object_poses(part), part.island.grid)
    for row, (one, *pose) in enumerate(zip(part.island.objects.placements, *columns, strict=True)):
        yield row, as_text(one.name), one.prefab, *pose
