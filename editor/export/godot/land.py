"""An island's ground and plants, as the add-on's data/island.gd and data/region.gd read them."""

from typing import Any

import numpy as np

from pyrelago.editor.export.godot.encoding import Vector2i, Vector3, Vectors
from pyrelago.fire.conditions import Conditions
from pyrelago.fire.flow import Flow
from pyrelago.fire.obstacles import Patch
from pyrelago.fire.stands import climbed_plants, plants_on, trees_on
from pyrelago.world.arrays import Array, blurred
from pyrelago.world.grid import Key, Rect
from pyrelago.world.island import SEA_LEVEL_M, Island
from pyrelago.world.layer import WIND, Layer
from pyrelago.world.overview import layer_overview
from pyrelago.world.parts import NONE
from pyrelago.world.plants import CHUNK_M
from pyrelago.world.surface import heights_at

MARGIN = 2
_OUTLINE_SIDE = 129


def layer_data(layer: Layer, key: Key) -> dict[str, Any]:
    """Of one region, with its margin. A wind that is painted nowhere in it is empty."""
    values = layer.read(layer.grid.region_rect(key).grown(MARGIN))
    return {layer.kind.name: Vectors(values if values.any() else values[:0]) if layer.kind is WIND else values}


def bend_data(patches: list[Patch], rect: Rect) -> dict[str, Any]:
    wide = rect.grown(MARGIN)
    bend = np.tile(np.array([1, 0, 0, 1], np.float32), (*(wide.shape if patches else (0, 0)), 1))
    buildings = np.full(bend.shape[:2], NONE, np.int32)
    for patch in patches:
        shared = patch.rect.clipped(rect)
        bend[shared.within(wide)] = patch.flow[shared.within(patch.rect)]
        buildings[shared.within(wide)] = patch.buildings[shared.within(patch.rect)]
    return {"bend": Vectors(bend), "bent_by": buildings}


def plants_data(conditions: Conditions, key: Key) -> dict[str, Any]:
    rect = conditions.island.grid.region_rect(key)
    trees = np.pad(trees_on(conditions, rect), MARGIN)
    return {"tree_height": trees["height"], "tree_combustibility": trees["combustibility"]} | _plants(conditions, rect)


def overview_data(island: Island, flow: Flow) -> dict[str, Any]:
    wind, (rows, columns, _) = layer_overview(island.wind), flow.hills.shape
    hills = {"hills": Vectors(flow.hills), "hill_rows": rows, "hill_columns": columns, "hill_step": flow.step}
    return _coarse(island, 1) | hills | {"wind": Vectors(wind if wind.any() else wind[:0])}


def outline_data(island: Island) -> dict[str, Any]:
    """With a place to land: the lowest and most level ground that is well out of the sea."""
    outline = _coarse(island, -(-max(island.grid.overview_shape) // _OUTLINE_SIDE))
    height, step_m, origin = outline["height"], outline["spacing_m"], island.grid.origin
    from_middle = np.hypot(*(np.indices(height.shape) - (np.reshape(height.shape, (2, 1, 1)) - 1) / 2)) / len(height)
    unfit = blurred(abs(height - blurred(height, 1)), 1) + 0.02 * height + 1000 * blurred(height < 1, 2) + from_middle
    row, column = np.unravel_index(unfit.argmin(), unfit.shape)
    landing = Vector3(origin[0] + column * step_m, max(height[row, column], SEA_LEVEL_M), origin[1] + row * step_m)
    return outline | {"landing": landing, "lowest_m": height.min(), "highest_m": height.max()}


def _coarse(island: Island, thinning: int) -> dict[str, Any]:
    maps = {name: layer_overview(island.layers[name])[::thinning, ::thinning] for name in ("height", "material")}
    (rows, columns), spacing_m = maps["height"].shape, thinning * island.grid.overview_step * island.grid.spacing_m
    return {**maps, "rows": rows, "columns": columns, "spacing_m": float(spacing_m)}


def _plants(conditions: Conditions, rect: Rect) -> dict[str, Any]:
    plants, cells = plants_on(conditions, rect)
    x, z = (plants[axis].astype(float) for axis in "xz")
    keys: Array = np.column_stack([x // CHUNK_M, z // CHUNK_M, plants["prototype"]]).astype(np.int64)
    starts = np.flatnonzero(np.diff(keys, axis=0, prepend=-1).any(1)).tolist()
    chunks: dict[Vector2i, list[int]] = {}
    for start, end in zip(starts, [*starts[1:], len(plants)], strict=False):
        chunks.setdefault(Vector2i(*keys[start, :2].tolist()), [start]).append(end)
    tallest = np.pad(climbed_plants(conditions, plants, cells, rect), MARGIN, constant_values=-1).ravel()
    columns = x, heights_at(conditions.island, x, z), z, plants["turn"], plants["scale"], plants["prototype"]
    return {
        "plants": np.column_stack(columns).astype(np.float32),
        "chunks": {key: np.array(edges, np.int32) for key, edges in chunks.items()},
        "planted": np.flatnonzero(tallest >= 0).astype(np.int32),
        "tallest": tallest[tallest >= 0],
    }
