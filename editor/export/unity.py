"""The `unity` target: a Terrain's RAW heights, splat maps and trees. Its z is north, so rows run from the south."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.export.contents import Part, parts_to_export
from pyrelago.editor.export.folder import Stage
from pyrelago.editor.export.level import Layout, island_entry, write_level, write_png
from pyrelago.editor.export.sheet import write_sheet
from pyrelago.editor.export.things import Poses, numbers, object_poses, plant_poses, write_csv
from pyrelago.world.arrays import Array
from pyrelago.world.grid import Rect
from pyrelago.world.model import World
from pyrelago.world.progress import Progress, tracked
from pyrelago.world.rasters.writing import height_span
from pyrelago.world.tables.reading import as_text

_HEADING = """
Unity: make a Terrain for each RAW file, and in its settings choose Texture Resolutions, Import Raw.
x is east, y is up and z is north, in metres. Each splat map holds four Terrain Layers, in R, G, B and A.
A row of a trees file has the fields of a TreeInstance, whose prototypeIndex counts the prototypes of level.json.
Turns include the half turn that a mesh needs after an import that mirrors x, as the glTFast package's does.
The meshes have vertex colours, and want a material that shows those.
"""
_LEAST_QUADS, _MOST_QUADS = 32, 4096
_TREE = "prototypeIndex", "x", "y", "z", "rotation", "widthScale", "heightScale"


class _Tile(NamedTuple):
    rect: Rect
    """It shares its last row and column with the next."""
    name: str
    low_m: float
    tall_m: float


def write_unity(world: World, island: str | None, stage: Stage, progress: Progress) -> None:
    islands = [_island(part, stage, progress) for part in parts_to_export(world, island)]
    write_level(world, (entry for entry, _ in islands), stage, progress)
    write_sheet(_HEADING, islands, stage)


def _island(part: Part, stage: Stage, progress: Progress) -> tuple[dict[str, Any], dict[str, object]]:
    island, grid = part.island, part.island.grid
    quads = min(max(1 << (max(grid.shape) - 2).bit_length(), _LEAST_QUADS), _MOST_QUADS)
    down, across = (-(-(side - 1) // quads) for side in grid.shape)
    layout = Layout(Rect(0, 0, down * quads + 1, across * quads + 1), green_is_north=True)
    heights, materials = layout.padded(island.height.read()), layout.padded(island.material.read())
    (low_m, high_m), used = height_span(heights), np.unique(materials).tolist()
    tall_m, wide_m, terrains = high_m + 1 - low_m, float(quads * grid.spacing_m), []  # the top code is never reached
    values: dict[str, object] = {"Depth": "Bit 16", "Resolution": quads + 1, "Byte Order": "Windows"}
    values |= {"Flip Vertically": "off", "Terrain Size": [wide_m, tall_m, wide_m], "Control Texture Resolution": quads}
    for row, column in tracked(list(product(range(down), range(across))), f"Writing {island.name}", progress):
        rect = Rect(row * quads, column * quads, (row + 1) * quads + 1, (column + 1) * quads + 1)
        tile = _Tile(rect, f"_{column}_{down - 1 - row}" * (down * across > 1), low_m, tall_m)
        codes = np.rint((heights[rect.slices][::-1] - np.float64(low_m)) * 65536 / tall_m).clip(0, 65535)
        stage.write(raw := f"{island.id}/height{tile.name}.raw", codes.astype("<u2").tobytes())
        west, south = grid.position(rect.bottom - 1, rect.left)
        terrain = {
            "heightmap": raw,
            "position": [float(west), low_m, 0.0 - south],
            "splats": [
                write_png(splat, f"{island.id}/splat{number}{tile.name}.png", stage)
                for number, splat in enumerate(_splats(materials[rect.slices], used))
            ],
            "trees": write_csv(f"{island.id}/trees{tile.name}.csv", _TREE, _trees(part, tile, progress), stage),
        }
        terrains.append(terrain)
        values |= {f"{label.title()}{tile.name}": value for label, value in terrain.items()}
    layers = [part.world.palette[index].name for index in used]
    header = "name", "prefab", "x", "y", "z", "yaw"
    unity = {"resolution": quads + 1, "size": values["Terrain Size"], "layers": layers, "terrains": terrains}
    unity["objects"] = values["Objects"] = write_csv(f"{island.id}/objects.csv", header, _objects(part), stage)
    values |= {f"Terrain Layer {number}": name for number, name in enumerate(layers)}
    return island_entry(part, layout, stage, progress) | {"unity": unity}, values


def _splats(materials: Array, used: list[int]) -> Iterator[Array]:
    """A texel is a cell, of which each corner has a quarter. The running total is rounded, so all sum to 255."""
    corners = [materials[r : len(materials) - 1 + r, c : len(materials) - 1 + c] for r in (0, 1) for c in (0, 1)]
    codes, before = np.array([0, 64, 128, 191, 255], np.uint8), np.zeros(corners[0].shape, np.uint8)
    for first in range(0, len(used), 4):
        splat = np.zeros((*before.shape, 4), np.uint8)
        for channel, index in enumerate(used[first : first + 4]):
            total = codes[np.sum([corner <= index for corner in corners], 0, np.uint8)]
            splat[..., channel], before = total - before, total
        yield splat


def _trees(part: Part, tile: _Tile, progress: Progress) -> Iterator[tuple[object, ...]]:
    """Places are shares of the Terrain's size."""
    spacing_m, quads = part.island.grid.spacing_m, tile.rect.shape[0] - 1
    last_row, last_column = (side - 1 - 1e-6 for side in part.island.grid.shape)
    for prototypes, poses in plant_poses(part, progress):
        east = (np.minimum(poses.x / spacing_m, last_column) - tile.rect.left) / quads
        south = (np.minimum(poses.z / spacing_m, last_row) - tile.rect.top) / quads
        here = (east >= 0) & (east < 1) & (south >= 0) & (south < 1)
        columns = east, (poses.y - tile.low_m) / tile.tall_m, 1 - south, _turned(poses), poses.scale, poses.scale
        yield from zip(prototypes[here].tolist(), *numbers(*(one[here] for one in columns), decimals=7), strict=True)


def _objects(part: Part) -> Iterator[tuple[object, ...]]:
    poses, (west, north) = object_poses(part), part.island.grid.origin
    columns = numbers(poses.x + west, poses.y, -(poses.z + north), np.degrees(_turned(poses)))
    for one, *pose in zip(part.island.objects.placements, *columns, strict=True):
        yield as_text(one.name), one.prefab, *pose


def _turned(poses: Poses) -> Array:
    """The land is mirrored in z, and an imported mesh in x. The two differ by half a turn."""
    return (poses.turn + np.pi) % (2 * np.pi)
