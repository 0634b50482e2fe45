"""The `unity` target: a Terrain's RAW heights, splat maps and trees. Its z is north, so rows run from the south."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from pyrelago.editor.export.common.import_sheet import Values, write_sheet
from pyrelago.editor.export.common.level_json import (
    HALF_UNBURNT_S,
    IslandJson,
    MapLayout,
    island_entries,
    island_entry,
    write_level,
    write_png,
)
from pyrelago.editor.export.common.poses import InstancePoses, numbers, object_poses, plant_poses, write_csv
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.staging import StagingFolder
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.io.raster.writer import whole_metre_range
from pyrelago.world.io.table.cells import escape_formula
from pyrelago.world.model.world import World

_HEADING = """
Unity: make a Terrain for each RAW file, and in its settings choose Texture Resolutions, Import Raw.
x is east, y is up and z is north, in metres. Each splat map holds four Terrain Layers, in R, G, B and A.
A row of a trees file has the fields of a TreeInstance, whose prototypeIndex counts the prototypes of level.json.
Turns include the half turn that a mesh needs after an import that mirrors x, as the glTFast package's does.
The meshes have vertex colours, and want a material that shows those.
Give each tree's prefab a LOD Group, with its meshes in order: a Terrain turns only trees that have one.
Import every map with sRGB off, Generate Mipmaps off, Non-Power of 2 None, Wrap Mode Clamp, and a Max Size above its
own size, or Unity resamples it. Override the Format for your platforms:
- arrival maps: R Float, with the Filter Mode Point. 65504 is never: test for over 65000.
- combustion maps: RGBA Float.
- flow and splat maps: RGBA 32 bit.
Compression None alone gives a half float, in which times step by 2 s after 2,048 s.
"""
_MIN_QUADS = 32
_MAX_QUADS = 4096
_TREE = "prototypeIndex", "x", "y", "z", "rotation", "widthScale", "heightScale"


class _UnityTile(NamedTuple):
    rect: Rect
    """It shares its last row and column with the next."""
    name: str
    low_m: float
    tall_m: float


def write_unity(world: World, parts: Iterable[ExportedIsland], stage: StagingFolder, progress: Progress) -> None:
    islands = island_entries(parts, _island, stage, progress)
    write_level(world, islands, stage, progress, HALF_UNBURNT_S)
    write_sheet(_HEADING, islands, _values, stage)


def _island(part: ExportedIsland, stage: StagingFolder, progress: Progress) -> IslandJson:
    island = part.island
    grid = part.island.grid
    quads = min(max(1 << (max(grid.shape) - 2).bit_length(), _MIN_QUADS), _MAX_QUADS)
    down, across = (-(-(side - 1) // quads) for side in grid.shape)
    layout = MapLayout(Rect(0, 0, down * quads + 1, across * quads + 1), green_is_north=True, unburnt_s=HALF_UNBURNT_S)
    heights = layout.padded(island.height.read())
    materials = layout.padded(island.material.read())
    (low_m, high_m) = whole_metre_range(heights)
    used = np.unique(materials).tolist()
    tall_m, wide_m, terrains = high_m + 1 - low_m, float(quads * grid.spacing_m), []  # the top code is never reached
    for row, column in track_progress(list(product(range(down), range(across))), f"Writing {island.name}", progress):
        rect = Rect(row * quads, column * quads, (row + 1) * quads + 1, (column + 1) * quads + 1)
        tile = _UnityTile(rect, f"_{column}_{down - 1 - row}" * (down * across > 1), low_m, tall_m)
        codes = np.rint((heights[rect.slices][::-1] - np.float64(low_m)) * 65536 / tall_m).clip(0, 65535)
        stage.write(raw := f"{part.folder}/height{tile.name}.raw", codes.astype("<u2").tobytes())
        west, south = grid.position(rect.bottom - 1, rect.left)
        terrain = {
            "heightmap": raw,
            "position": [float(west), low_m, 0.0 - south],
            "splats": [
                write_png(splat, f"{part.folder}/splat{number}{tile.name}.png", stage)
                for number, splat in enumerate(_splats(materials[rect.slices], used))
            ],
            "trees": write_csv(f"{part.folder}/trees{tile.name}.csv", _TREE, _trees(part, tile, progress), stage),
        }
        terrains.append(terrain)
    layers = [part.world.palette[index].name for index in used]
    header = "name", "prefab", "x", "y", "z", "yaw"
    unity = {"resolution": quads + 1, "size": [wide_m, tall_m, wide_m], "layers": layers, "terrains": terrains}
    unity["objects"] = write_csv(f"{part.folder}/objects.csv", header, _objects(part), stage)
    return island_entry(part, layout, stage, progress) | {"unity": unity}


def _values(entry: IslandJson) -> Values:
    unity = entry["unity"]
    yield "Depth", "Bit 16"
    yield "Resolution", unity["resolution"]
    yield "Byte Order", "Windows"
    yield "Flip Vertically", "off"
    yield "Terrain Size", unity["size"]
    yield "Control Texture Resolution", unity["resolution"] - 1
    for terrain in unity["terrains"]:
        tile = terrain["heightmap"].rpartition("/height")[2].removesuffix(".raw")
        yield from ((f"{label.title()}{tile}", value) for label, value in terrain.items())
    yield "Objects", unity["objects"]
    yield from ((f"Terrain Layer {number}", name) for number, name in enumerate(unity["layers"]))


def _splats(materials: Array, used: list[int]) -> Iterator[Array]:
    """A map has one texel fewer a side than there are samples, and Unity centres its outer texels on the tile's edges.

    So each texel is bilinear between four samples. The running total is rounded, so that all sum to 255.
    """
    texels = len(materials) - 1
    past = np.linspace(0, 1, texels, dtype=np.float32)  # how far texel i lies past sample i
    before = np.zeros((texels, texels), np.uint8)
    for first in range(0, len(used), 4):
        splat = np.zeros((texels, texels, 4), np.uint8)
        for channel, index in enumerate(used[first : first + 4]):
            so_far = materials <= index
            rows = so_far[:-1] * (1 - past[:, None]) + so_far[1:] * past[:, None]
            total = np.rint(255 * (rows[:, :-1] * (1 - past) + rows[:, 1:] * past)).astype(np.uint8)
            splat[..., channel] = total - before
            before = total
        yield splat


def _trees(part: ExportedIsland, tile: _UnityTile, progress: Progress) -> Iterator[tuple[object, ...]]:
    """Places are shares of the Terrain's size."""
    spacing_m = part.island.grid.spacing_m
    quads = tile.rect.shape[0] - 1
    last_row, last_column = (side - 1 - 1e-6 for side in part.island.grid.shape)
    for prototypes, poses in plant_poses(part, progress):
        east = (np.minimum(poses.x / spacing_m, last_column) - tile.rect.left) / quads
        south = (np.minimum(poses.z / spacing_m, last_row) - tile.rect.top) / quads
        here = (east >= 0) & (east < 1) & (south >= 0) & (south < 1)
        columns = east, (poses.y - tile.low_m) / tile.tall_m, 1 - south, _turned(poses), poses.scale, poses.scale
        yield from zip(prototypes[here].tolist(), *numbers(*(one[here] for one in columns), decimals=7), strict=True)


def _objects(part: ExportedIsland) -> Iterator[tuple[object, ...]]:
    poses = object_poses(part)
    (west, north) = part.island.grid.origin
    columns = numbers(poses.x + west, poses.y, -(poses.z + north), np.degrees(_turned(poses)))
    for one, *pose in zip(part.island.objects.placements, *columns, strict=True):
        yield escape_formula(one.name), one.prefab, *pose


def _turned(poses: InstancePoses) -> Array:
    """The land is mirrored in z, and an imported mesh in x. The two differ by half a turn."""
    return (poses.turn + np.pi) % (2 * np.pi)
