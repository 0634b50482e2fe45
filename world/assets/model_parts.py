"""The parts of an imported prop or building: their boxes, their fuel, and what holds them up."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyrelago.world.assets.prefab import Part, Piece, Prefab
from pyrelago.world.assets.sources.model import SourceAsset
from pyrelago.world.assets.sources.shapes import MIN_PART_M, NodeLevels, box_round, joined
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import Warn
from pyrelago.world.core.record import unused_id
from pyrelago.world.io.mesh.triangles import Mesh

BURNS_BY_USE = {"plant": 0.7, "prop": 0.5, "building": 0.4}
"""How readily a model catches fire, from 0 to 1, unless the designer says otherwise."""
_TOUCH_M = 0.3
"""Parts that are nearer to each other, or to the ground, than this are taken to touch."""
_THIN_M = 2.0
"""A part that is thinner than this fills its box from side to side, whatever juts from it."""


def build_parts(asset: SourceAsset, shapes: NodeLevels, old: Prefab | None, warn: Warn) -> list[Part]:
    """Return a part for each of a building's nodes, or one for a whole prop.

    What the designer has set on a part of the `old` prefab stays.
    """
    is_building = asset.source.use == "building"
    meshes: list[tuple[str | None, Mesh]] = [(name, levels[0]) for name, levels in shapes.items()]
    old_parts = {part.id: part for part in old.parts} if old else {}
    parts: dict[str, Part] = {}
    for node, mesh in sorted(meshes, key=_bottom_m) if is_building else [(None, joined(shapes))]:
        base, size = box_round(mesh)
        box = {"at": base.tolist(), "size": size.tolist()}
        id = unused_id("body" if node is None else node, parts.__contains__)
        fills_box = _fills_box(mesh)
        if is_building and _is_bulky(size) and not fills_box:
            warn(
                f"The part {node!r} does not fill its box, so the wind and ground fire pass through it. "
                "Give each of its walls a node of its own, lying along an axis."
            )
        properties = {
            "flammability": BURNS_BY_USE[asset.source.use],
            "fuel_s": fuel_for_size_s(size),
            "ember_yield": 0.5 if is_building else 0.0,
            "solid": is_building and _is_bulky(size) and fills_box,
            **(_chosen_properties(old_parts[id]) if id in old_parts else {}),
        }
        supports = _supports(mesh.corners.min((0, 1)), mesh.corners.max((0, 1)), list(parts.values()))
        piece = Piece.create(**box, model=asset.node_checksum(node), node=node)
        parts[id] = Part.create(id=id, **box, **properties, **supports, pieces=[piece])
    return list(parts.values())


def _bottom_m(node: tuple[str | None, Mesh]) -> float:
    return float(node[1].corners[..., 1].min())


def fuel_for_size_s(size: Array | Sequence[float]) -> int:
    """Return how long an imported part of this width, height and depth burns, unless the designer says otherwise."""
    return round(float(np.clip(25 * np.linalg.norm(size), 20, 240)))


def _chosen_properties(part: Part) -> dict[str, Any]:
    """Return a part's fire properties, without those that only followed from its size."""
    properties = {name: getattr(part, name) for name in (*Part.quantities(), "solid")}
    if part.fuel_s == fuel_for_size_s(part.size):
        del properties["fuel_s"]
    if not (part.solid or _is_bulky(np.array(part.size))):
        del properties["solid"]
    return properties


def _is_bulky(size: Array) -> bool:
    return bool(size[1] > 1.5 and size.max() > 2)


def _fills_box(mesh: Mesh) -> bool:
    """Return whether a mesh, seen from above, roughly fills its box. A round tower does, and an L of walls does not."""
    points = mesh.corners.reshape(-1, 3)[:, ::2]
    low, high = points.min(0), points.max(0)
    corners = np.array([low, high, (low[0], high[1]), (high[0], low[1])])
    gaps = (abs(points[:, None] - corners) / (high - low).clip(_THIN_M)).sum(2).min(0)
    return bool(gaps.max() < 0.5)


def _supports(low: Array, high: Array, lower: list[Part]) -> dict[str, Any]:
    """Return a part's `held_by` and `needs` fields.

    A part that is off the ground stands on the lower parts that it touches, and falls when half of them have.
    """

    def touches(part: Part) -> bool:
        start = np.subtract(part.at, (part.size[0] / 2, 0, part.size[2] / 2))
        return bool(
            part.at[1] < low[1] - MIN_PART_M
            and (start - _TOUCH_M <= high).all()
            and (low <= start + part.size + _TOUCH_M).all()
        )

    held_by = [part.id for part in lower if touches(part)] if low[1] > _TOUCH_M else []
    return {"held_by": held_by, "needs": len(held_by) // 2 + 1}
