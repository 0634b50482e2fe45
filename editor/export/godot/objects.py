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
from pyrelago.world.vegetation.plants import CHUNK_M

_STATE_TEXTURE_WIDTH = 256
"""The texels in a row of prop.gdshader's texture of burn states."""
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


def objects_data(conditions: FireConditions, flow: FlowMap) -> dict[str, Any]:
    """Return the arrays that the add-on needs to draw and to burn an island's objects."""
    parts = conditions.parts
    state = build_object_state(parts, conditions.island, flow, conditions.settings)
    bodies = state.bodies
    tiling = state.tiling[0]
    wind_transforms = structured_to_unstructured(state.wind_transforms).reshape(-1, 6)
    floors_m = np.zeros(len(parts.placements))
    floors_m[bodies["placement"]] = bodies["ground_m"]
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
        "batches": _multimesh_batches(parts, floors_m),
    }


def _multimesh_batches(parts: PartTable, floors_m: Array) -> list[dict[str, Any]]:
    """Return a MultiMesh buffer for each model in each chunk. An instance's custom data is its first part's texel."""
    rows: dict[tuple[str, float, float], list[tuple[float, ...]]] = defaultdict(list)
    _, first_parts = np.unique(parts.objects["placement"], return_index=True)
    for placement, floor_m, first_part in zip(parts.placements, floors_m.tolist(), first_parts.tolist(), strict=True):
        cos = np.cos(np.radians(placement.turn_deg))
        sin = np.sin(np.radians(placement.turn_deg))
        pose = cos, 0, -sin, placement.east_m, 0, 1, 0, floor_m + placement.lift_m, sin, 0, cos, placement.south_m
        key = prop_name(placement), placement.east_m // CHUNK_M, placement.south_m // CHUNK_M
        rows[key].append(
            (*pose, 1, 1, 1, 1, first_part % _STATE_TEXTURE_WIDTH, first_part // _STATE_TEXTURE_WIDTH, 0, 0)
        )
    return [{"model": model, "buffer": np.array(batch, np.float32)} for (model, *_), batch in rows.items()]
