"""An island's ground and plants, as the add-on's data/island.gd and data/region.gd read them."""

from typing import Any

import numpy as np

from pyrelago.editor.export.godot.encoding import PackedVectors, Vector2i, Vector3
from pyrelago.editor.export.godot.land.forests import forest_data
from pyrelago.editor.export.godot.land.water import far_water_data
from pyrelago.editor.export.islands import OPTIONAL_LAYERS
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.trees import climbable_plants, plants_in_block, trees_in_block
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.fire.solver.wind.obstacles import FlowPatch
from pyrelago.world.core.arrays import Array, box_blur
from pyrelago.world.core.grid import Rect, TileKey
from pyrelago.world.core.layer import WIND, Layer
from pyrelago.world.model.island import Island
from pyrelago.world.model.overview import layer_overview
from pyrelago.world.modifiers.core.ground import HOLES
from pyrelago.world.objects.parts import NO_INDEX
from pyrelago.world.terrain.surface import SEA_LEVEL_M, heights_at
from pyrelago.world.vegetation.plants import CHUNK_M

REGION_MARGIN = 2
"""How many of its neighbours' samples a region's maps include on each side."""
_OUTLINE_SIDE = 129


def layer_data(layer: Layer, key: TileKey) -> dict[str, Any]:
    """Return one region of a layer, with its margin. Wind, water or holes are empty if there are none."""
    values = layer.read(layer.grid.region_rect(key).grown(REGION_MARGIN))
    if layer.kind in (WIND, *OPTIONAL_LAYERS) and not values.any():
        values = values[:0]
    if layer.kind is WIND:
        return {WIND.name: PackedVectors(values)}
    return {layer.kind.name: np.uint8(255) * values if layer.kind is HOLES else values}


def keys_with_margin(layer: Layer) -> list[TileKey]:
    """Return, in order, the keys of the regions that a layer has, and of those whose margins reach into them."""
    grid = layer.grid
    return sorted(
        {near for key in layer.regions for near in grid.regions_in(grid.region_rect(key).grown(REGION_MARGIN))}
    )


def bend_data(patches: list[FlowPatch], rect: Rect) -> dict[str, Any]:
    """Return how buildings deflect the wind at each sample of a region, and which building does it."""
    with_margin = rect.grown(REGION_MARGIN)
    bend = np.tile(np.array([1, 0, 0, 1], np.float32), (*(with_margin.shape if patches else (0, 0)), 1))
    buildings = np.full(bend.shape[:2], NO_INDEX, np.int32)
    for patch in patches:
        shared = patch.rect.clipped(rect)
        bend[shared.slices_in(with_margin)] = patch.flow[shared.slices_in(patch.rect)]
        buildings[shared.slices_in(with_margin)] = patch.buildings[shared.slices_in(patch.rect)]
    return {"bend": PackedVectors(bend), "bent_by": buildings}


def plants_data(conditions: FireConditions, key: TileKey) -> dict[str, Any]:
    """Return a region's plants, its far trees, and the maps of tree height and combustibility that crown fire reads."""
    rect = conditions.island.grid.region_rect(key)
    trees = np.pad(trees_in_block(conditions, rect), REGION_MARGIN)
    return {"tree_height": trees["height"], "tree_combustibility": trees["combustibility"]} | _plant_arrays(
        conditions, rect
    )


def overview_data(island: Island, flow: FlowMap) -> dict[str, Any]:
    """Return an island's low-resolution maps of height, material, painted wind and the hills' effect on the wind.

    By region, it also has the holes at full resolution, and coarse meshes of the water.
    """
    wind = layer_overview(island.wind)
    rows, columns, _ = flow.hills.shape
    hills = {"hills": PackedVectors(flow.hills), "hill_rows": rows, "hill_columns": columns, "hill_step": flow.step}
    by_region = {
        Vector2i(*key[::-1]): layer_data(island.holes, key)[HOLES.name] for key in keys_with_margin(island.holes)
    }
    holes = {key: values for key, values in by_region.items() if values.size}
    far = {"holes": holes, "water_meshes": far_water_data(island)}
    return _coarse_maps(island, 1) | hills | far | {"wind": PackedVectors(wind if wind.any() else wind[:0])}


def outline_data(island: Island) -> dict[str, Any]:
    """Return the very coarse maps that show an island from afar, and a place for the player to land.

    That is the lowest and most level ground that is well out of the sea, and away from water and holes.
    """
    stride = -(-max(island.grid.overview_shape) // _OUTLINE_SIDE)
    outline = _coarse_maps(island, stride)
    holes, water = (layer_overview(layer)[::stride, ::stride] for layer in (island.holes, island.water))
    height = outline["height"]
    step_m = outline["spacing_m"]
    origin = island.grid.origin
    from_middle = np.hypot(*(np.indices(height.shape) - (np.reshape(height.shape, (2, 1, 1)) - 1) / 2)) / len(height)
    is_unsafe = (height < 1) | holes | (water > height)
    roughness_m = box_blur(abs(height - box_blur(height, 1)), 1)
    landing_cost = roughness_m + 0.02 * height + 1000 * box_blur(is_unsafe, 2) + from_middle
    row, column = np.unravel_index(landing_cost.argmin(), landing_cost.shape)
    landing = Vector3(origin[0] + column * step_m, max(height[row, column], SEA_LEVEL_M), origin[1] + row * step_m)
    if holes.any():
        is_mostly_open = box_blur(layer_overview(island.holes), stride // 2)[::stride, ::stride] > 0.5
        outline["holes"] = np.uint8(255) * is_mostly_open
    return outline | {"landing": landing, "lowest_m": height.min(), "highest_m": height.max()}


def _coarse_maps(island: Island, stride: int) -> dict[str, Any]:
    maps = {name: layer_overview(island.layers[name])[::stride, ::stride] for name in ("height", "material")}
    rows, columns = maps["height"].shape
    spacing_m = stride * island.grid.overview_step * island.grid.spacing_m
    return {**maps, "rows": rows, "columns": columns, "spacing_m": float(spacing_m)}


def _plant_arrays(conditions: FireConditions, rect: Rect) -> dict[str, Any]:
    plants, cells = plants_in_block(conditions, rect)
    x, z = (plants[axis].astype(float) for axis in "xz")
    keys: Array = np.column_stack([x // CHUNK_M, z // CHUNK_M, plants["prototype"]]).astype(np.int64)
    starts = np.flatnonzero(np.diff(keys, axis=0, prepend=-1).any(1)).tolist()
    chunks: dict[Vector2i, list[int]] = {}
    for start, end in zip(starts, [*starts[1:], len(plants)], strict=False):
        chunks.setdefault(Vector2i(*keys[start, :2].tolist()), [start]).append(end)
    tallest = np.pad(climbable_plants(conditions, plants, cells, rect), REGION_MARGIN, constant_values=-1).ravel()
    columns = x, heights_at(conditions.island, x, z), z, plants["turn"], plants["scale"], plants["prototype"]
    corner_m = np.multiply((rect.left, rect.top), conditions.island.grid.spacing_m)
    return {
        "forest": forest_data(plants, corner_m, conditions.plant_traits[:, 0]),
        "plants": np.column_stack(columns).astype(np.float32),
        "chunks": {key: np.array(edges, np.int32) for key, edges in chunks.items()},
        "planted": np.flatnonzero(tallest >= 0).astype(np.int32),
        "tallest": tallest[tallest >= 0],
    }
