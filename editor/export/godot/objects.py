"""An island's objects, as the add-on's data/objects.gd reads them: laid out as the solver has them."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from pyrelago.editor.export.godot.encoding import PackedStrings, PackedVectors
from pyrelago.editor.export.godot.models import prop_name
from pyrelago.fire.solver.inputs.conditions import FireConditions
from pyrelago.fire.solver.inputs.object_state import build_object_state
from pyrelago.fire.solver.wind.flow_map import FlowMap
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.parts import PartTable
from pyrelago.world.objects.poses import EAST, LIFT, PITCH, ROLL, SCALES, SLANTS, SOUTH, bases
from pyrelago.world.vegetation.plants import CHUNK_M

_STATE_TEXTURE_WIDTH = 256
"""The texels in a row of burning_part.gdshaderinc's texture of burn states."""
_INDEX_ARRAYS = (
    "falls_left",
    "wall_starts",
    "walls",
    "tile_starts",
    "in_tiles",
    "neighbour_starts",
    "neighbours",
    "held_starts",
    "held",
    "shell_starts",
    "shells",
)
_TEXT_FIELDS = "name", "id", "prefab", "group", "line"
_UPRIGHT = -1


def objects_data(conditions: FireConditions, flow: FlowMap) -> dict[str, Any]:
    """Return the arrays that the add-on needs to draw, to burn and to describe an island's objects."""
    parts = conditions.parts
    state = build_object_state(parts, conditions.island, flow, conditions.settings)
    bodies = state.bodies
    tiling = state.tiling[0]
    wind_transforms = structured_to_unstructured(state.wind_transforms).reshape(-1, 6)
    floors_m = np.zeros(len(parts.placements))
    floors_m[bodies["placement"]] = bodies["ground_m"]
    transforms = _transform_matrices(parts, floors_m)
    paints = [
        (*bytes.fromhex(placement.paint[1:]), 255) if placement.paint else (0, 0, 0, 0)
        for placement in parts.placements
    ]
    return {
        "ids": PackedStrings(map(parts.id, range(len(parts)))),
        "shapes": structured_to_unstructured(bodies["shape"]),
        **{name: bodies[name] for name in ("ground_m", "flammability", "fuel_s", "ember_yield", "blast_m", "face_m2")},
        **{name: bodies[name] for name in ("placement", "room", "shelter", "needs", "supports")},
        "keys": bodies["key"],
        **{name: bodies[name].astype(np.uint8) for name in ("unsupported", "structural")},
        "painted": PackedVectors(wind_transforms[:, :2]),
        "flow": PackedVectors(wind_transforms[:, 2:]),
        **{name: getattr(state, name).astype(np.int32) for name in _INDEX_ARRAYS},
        "gaps_m": state.gaps_m,
        "room_shapes": structured_to_unstructured(parts.rooms["shape"]),
        "room_ground_m": floors_m[parts.rooms["placement"]],
        "room_placement": parts.rooms["placement"],
        "room_open": parts.rooms["open"].astype(np.uint8),
        **{f"tiles_{name}": tiling[name] for name in ("west", "north")},
        **{f"tile_{name}": tiling[name] for name in ("rows", "columns")},
        "tile_m": tiling["side_m"],
        "paints": PackedVectors(np.reshape(paints, (-1, 4))[bodies["placement"]] / 255, are_colours=True),
        "batches": _multimesh_batches(parts, transforms),
        **_part_boxes(parts),
        "placement_axes": PackedVectors(transforms.transpose(0, 2, 1)),
        **{
            f"placement_{field}s": PackedStrings(getattr(placement, field) or "" for placement in parts.placements)
            for field in _TEXT_FIELDS
        },
        "placement_properties": {index: one.properties for index, one in enumerate(parts.placements) if one.properties},
    }


def _transform_matrices(parts: PartTable, floors_m: Array) -> Array:
    """Return each placement's 3 × 4 matrix: its basis, and then its position from the island's origin."""
    poses = parts.source.poses
    positions = np.column_stack([poses[:, EAST], floors_m + poses[:, LIFT], poses[:, SOUTH]])
    return np.concatenate([bases(poses), positions[..., None]], axis=2)


def _part_boxes(parts: PartTable) -> dict[str, Array]:
    """Return the boxes of the prefabs' parts, and which of them each object that is out of shape collides as.

    The solver's upright prism is exact for an object that is only turned and evenly scaled. Any other it merely holds.
    """
    first_boxes: dict[str, int] = {}
    boxes: list[tuple[float, ...]] = []
    for id in dict.fromkeys(placement.prefab for placement in parts.placements):
        first_boxes[id] = len(boxes)
        boxes += [(*part.at, *part.size, part.round) for part in parts.prefabs[id].parts]
    poses = parts.source.poses
    is_upright = ~(poses[:, [PITCH, ROLL]].any(1) | poses[:, SLANTS].any(1)) & (np.ptp(poses[:, SCALES], axis=1) == 0)
    firsts = np.array([first_boxes[placement.prefab] for placement in parts.placements], np.int32)
    owners = parts.objects["placement"]
    indices = np.where(is_upright[owners], _UPRIGHT, firsts[owners] + parts.objects["part"])
    return {"part_boxes": np.array(boxes, np.float32), "part_box": indices.astype(np.int32)}


def _multimesh_batches(parts: PartTable, transforms: Array) -> list[dict[str, Any]]:
    """Return a MultiMesh buffer for each model in each chunk. An instance's custom data is its first part's texel."""
    count = len(transforms)
    rows, columns = np.divmod(parts.first_objects, _STATE_TEXTURE_WIDTH)
    white = np.ones((count, 4))
    instances = np.column_stack([transforms.reshape(count, 12), white, columns, rows, np.zeros((count, 2))])
    batches: dict[tuple[str, float, float], list[int]] = defaultdict(list)
    for index, placement in enumerate(parts.placements):
        batches[prop_name(placement), placement.east_m // CHUNK_M, placement.south_m // CHUNK_M].append(index)
    return [{"model": model, "buffer": instances[batch].astype(np.float32)} for (model, *_), batch in batches.items()]
