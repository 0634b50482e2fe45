"""Writing a level for Unity: a Terrain's RAW heights, splat maps and trees, and tables of objects and markers.

Unity's z is north, so rows of heights run from the south.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pyrelago.editor.export.common.fire_maps import write_fire_maps
from pyrelago.editor.export.common.ground_textures import write_ground_textures
from pyrelago.editor.export.common.import_sheet import LabelledValues, write_import_sheet
from pyrelago.editor.export.common.level_json import IslandJson, write_islands, write_level_json
from pyrelago.editor.export.common.maps import HALF_FLOAT_UNBURNT_S, MapLayout, write_png
from pyrelago.editor.export.common.poses import InstancePoses, plant_poses
from pyrelago.editor.export.common.tables import rounded_columns, write_csv
from pyrelago.editor.export.exporter import ExportJob
from pyrelago.editor.export.islands import ExportedIsland
from pyrelago.editor.export.unity.items import write_item_tables
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import Rect
from pyrelago.world.core.progress import Progress, track_progress
from pyrelago.world.io.raster.writer import whole_metre_range

_INSTRUCTIONS = """
Unity: make a Terrain for each RAW file, and in its settings choose Texture Resolutions, Import Raw.
x is east, y is up and z is north, in metres. Each splat map holds four Terrain Layers, in R, G, B and A.
A layer's Diffuse has its height in alpha, which Unity would take for smoothness: set its Alpha Source to None.
Give its Normal Map that Texture Type. Its green is up, as Unity's is, and its alpha is the roughness.
A Holes map is black in holes, with a pixel for each cell. Import it with Read/Write on, and give TerrainData.SetHoles
an array in which [y, x] is whether GetPixel(x, y) is white.
A row of a trees file has the fields of a TreeInstance, whose prototypeIndex counts the prototypes of level.json.
An object's rotation is Quaternion.Euler(pitch, yaw, roll), and its localScale is (scaleX, scaleY, scaleZ).
A marker's yaw points its forward axis the way that it faces. The properties of both are JSON.
Turns include the half turn that a mesh needs after an import that mirrors x, as the glTFast package's does.
Imported models have their own materials. Built-in ones have vertex colours, and want a material that shows those.
Give each tree's prefab a LOD Group, with its meshes in order: a Terrain turns only trees that have one.
Import every map in an island's folder with sRGB off, Generate Mipmaps off, Non-Power of 2 None, Wrap Mode Clamp,
and a Max Size above its own size, or Unity resamples it. Override the Format for your platforms:
- arrival maps: R Float, with the Filter Mode Point. 65504 is never: test for over 65000.
- combustion maps: RGBA Float.
- flow and splat maps: RGBA 32 bit.
Compression None alone gives a half float, in which times step by 2 s after 2,048 s.
"""
_MIN_QUADS = 32
_MAX_QUADS = 4096
"""Unity's limits on a Terrain's side, which must be a power of two."""
_TREE_HEADER = "prototypeIndex", "x", "y", "z", "rotation", "widthScale", "heightScale"


class _UnityTile(NamedTuple):
    """One Terrain of an island."""

    rect: Rect
    """The tile's samples. It shares its last row and column with the next tiles."""
    suffix: str
    """What ends the stems of the tile's files."""
    base_m: float
    height_range_m: float


def write_unity(job: ExportJob) -> None:
    """Write a level for Unity."""
    islands = write_islands(job, _write_island)
    write_level_json(job, islands, HALF_FLOAT_UNBURNT_S)
    write_import_sheet(job.staging, _INSTRUCTIONS, islands, _import_values)


def _write_island(job: ExportJob, exported: ExportedIsland) -> IslandJson:
    island = exported.island
    grid = island.grid
    quads = min(max(1 << (max(grid.shape) - 2).bit_length(), _MIN_QUADS), _MAX_QUADS)
    tile_rows, tile_columns = (math.ceil((side - 1) / quads) for side in grid.shape)
    padded = Rect(0, 0, tile_rows * quads + 1, tile_columns * quads + 1)
    layout = MapLayout(padded, green_is_north=True, unburnt_s=HALF_FLOAT_UNBURNT_S)
    heights = layout.pad(island.height.read())
    materials = layout.pad(island.material.read())
    used_materials = np.unique(materials).tolist()
    low_m, high_m = whole_metre_range(heights)
    height_range_m = high_m + 1 - low_m  # a metre more, since no code reaches the top of the range

    tiles = []
    for row, column in product(range(tile_rows), range(tile_columns)):
        rect = Rect(row * quads, column * quads, (row + 1) * quads + 1, (column + 1) * quads + 1)
        suffix = f"_{column}_{tile_rows - 1 - row}" if tile_rows * tile_columns > 1 else ""
        tiles.append(_UnityTile(rect, suffix, low_m, height_range_m))
    terrains = [
        _write_tile(job, exported, tile, heights[tile.rect.slices], materials[tile.rect.slices], used_materials)
        for tile in track_progress(tiles, f"Writing {island.name}", job.progress)
    ]

    width_m = float(quads * grid.spacing_m)
    unity = {
        "resolution": quads + 1,
        "size": [width_m, height_range_m, width_m],
        "layers": [job.world.palette[index].name for index in used_materials],
        "terrains": terrains,
        **write_item_tables(job.staging, exported),
    }
    textures = write_ground_textures(job, used_materials)
    return write_fire_maps(job, exported, layout) | {"ground_textures": textures, "unity": unity}


def _write_tile(
    job: ExportJob,
    exported: ExportedIsland,
    tile: _UnityTile,
    heights: Array,
    materials: Array,
    used_materials: list[int],
) -> dict[str, Any]:
    folder = exported.folder
    heightmap = f"{folder}/height{tile.suffix}.raw"
    codes = np.rint((heights[::-1] - np.float64(tile.base_m)) * 65536 / tile.height_range_m).clip(0, 65535)
    job.staging.write(heightmap, codes.astype("<u2").tobytes())
    west, south = exported.island.grid.position(tile.rect.bottom - 1, tile.rect.left)
    trees = _tree_rows(exported, tile, job.progress)
    return _write_holes(job, exported, tile) | {
        "heightmap": heightmap,
        "position": [float(west), tile.base_m, 0.0 - south],
        "splats": [
            write_png(job.staging, f"{folder}/splat{number}{tile.suffix}.png", splat)
            for number, splat in enumerate(_splat_maps(materials, used_materials))
        ],
        "trees": write_csv(job.staging, f"{folder}/trees{tile.suffix}.csv", _TREE_HEADER, trees),
    }


def _write_holes(job: ExportJob, exported: ExportedIsland, tile: _UnityTile) -> dict[str, Any]:
    """Write a tile's holes map if it has a hole. Unity's holes are whole cells: those with a hole at any corner."""
    layer = exported.island.holes
    if not layer.regions:
        return {}
    holes = MapLayout(tile.rect).pad(layer.read(tile.rect.clipped(layer.grid.rect)), fill=False)
    is_open = holes[:-1, :-1] | holes[:-1, 1:] | holes[1:, :-1] | holes[1:, 1:]
    if not is_open.any():
        return {}
    return {"holes": write_png(job.staging, f"{exported.folder}/holes{tile.suffix}.png", np.uint8(255) * ~is_open)}


def _import_values(entry: IslandJson) -> LabelledValues:
    unity = entry["unity"]
    yield "Depth", "Bit 16"
    yield "Resolution", unity["resolution"]
    yield "Byte Order", "Windows"
    yield "Flip Vertically", "off"
    yield "Terrain Size", unity["size"]
    yield "Control Texture Resolution", unity["resolution"] - 1
    for terrain in unity["terrains"]:
        suffix = terrain["heightmap"].rpartition("/height")[2].removesuffix(".raw")
        for key, value in terrain.items():
            yield f"{key.title()}{suffix}", value
    if entry["water_mesh"]:
        yield "Water Mesh", entry["water_mesh"]
        yield "Water Position", [float(entry["origin"][0]), 0, 0.0 - entry["origin"][1]]
        yield "Water Rotation", [0, 180, 0]
    yield "Objects", unity["objects"]
    yield "Markers", unity["markers"]
    for number, name in enumerate(unity["layers"]):
        texture = entry["ground_textures"][name]
        yield f"Terrain Layer {number}", name
        yield f"Diffuse {number}", texture["colour"]
        yield f"Normal Map {number}", texture["normal"]
        yield f"Tiling Size {number}", [texture["tile_m"], texture["tile_depth_m"]]


def _splat_maps(materials: Array, used_materials: list[int]) -> Iterator[Array]:
    """Yield RGBA maps of the materials' weights, four materials to a map.

    A map has one texel fewer a side than there are samples, and Unity centres its outer texels on the tile's edges.
    So each texel is bilinear between four samples. The running total is rounded, so that all weights sum to 255.
    """
    side = len(materials) - 1
    offset = np.linspace(0, 1, side, dtype=np.float32)  # how far texel i lies past sample i
    previous_total = np.zeros((side, side), np.uint8)
    for first in range(0, len(used_materials), 4):
        splat = np.zeros((side, side, 4), np.uint8)
        for channel, index in enumerate(used_materials[first : first + 4]):
            is_counted = materials <= index
            rows = is_counted[:-1] * (1 - offset[:, None]) + is_counted[1:] * offset[:, None]
            total = np.rint(255 * (rows[:, :-1] * (1 - offset) + rows[:, 1:] * offset)).astype(np.uint8)
            splat[..., channel] = total - previous_total
            previous_total = total
        yield splat


def _tree_rows(exported: ExportedIsland, tile: _UnityTile, progress: Progress) -> Iterator[tuple[object, ...]]:
    """Yield a row for each plant on a tile, with its position as shares of the Terrain's size."""
    grid = exported.island.grid
    quads = tile.rect.shape[0] - 1
    last_row, last_column = (side - 1 - 1e-6 for side in grid.shape)
    for prototypes, poses in plant_poses(exported, progress):
        east = (np.minimum(poses.x / grid.spacing_m, last_column) - tile.rect.left) / quads
        south = (np.minimum(poses.z / grid.spacing_m, last_row) - tile.rect.top) / quads
        up = (poses.y - tile.base_m) / tile.height_range_m
        on_tile = (east >= 0) & (east < 1) & (south >= 0) & (south < 1)
        columns = (column[on_tile] for column in (east, up, 1 - south, _yaw(poses), poses.scale, poses.scale))
        yield from zip(prototypes[on_tile].tolist(), *rounded_columns(*columns, decimals=7), strict=True)


def _yaw(poses: InstancePoses) -> Array:
    """Return Unity's turns in radians. The land is mirrored in z and an imported mesh in x: half a turn apart."""
    return (poses.turn + np.pi) % (2 * np.pi)
