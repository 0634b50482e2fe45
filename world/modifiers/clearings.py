"""The operator that hides the plants under an island's objects. It acts after all the modifiers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, cast

import numpy as np
from typing_extensions import override

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.progress import Progress
from pyrelago.world.modifiers.core.effects import Effects, PlantsEffect
from pyrelago.world.modifiers.core.operator import GroundBelow, TerrainOperator
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.parts import build_part_table, outline_distances_m, outline_radii_m, part_table
from pyrelago.world.vegetation.plants import CHUNK_M, CLEARANCE_M

_SHAPES_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class ClearingsOperator(TerrainOperator):
    """Hides the plants under the objects that clear them. Moving a few costs the same however many there are."""

    is_natural = False

    objects: IslandObjects
    prefabs: PrefabLibrary

    @override
    def effects(self, below: GroundBelow, progress: Progress) -> Effects:
        rows = part_table(self.objects, self.prefabs).objects
        rows = rows[np.isin(rows["placement"], list(self.objects.clearing_indices))]
        return Effects({}, dict(_by_chunk(rows["shape"], rows["placement"])))

    @override
    def revised_effects(self, below: GroundBelow, old: Self, old_effects: Effects, progress: Progress) -> Effects:
        changed = self.objects.changed_since(old.objects) if old.prefabs is self.prefabs else None
        if changed is None:
            return self.effects(below, progress)
        moved = sorted(self.objects.clearing_indices.intersection(changed))
        if not moved:
            return old_effects
        effects = dict(old_effects.plants)
        arrived = self._effects_of(moved)
        for key in old._effects_of(moved).keys() | arrived.keys():
            stayed = cast(_HideUnder, effects.pop(key)).without(moved) if key in effects else None
            if parts := [part for part in (stayed, arrived.get(key)) if part and len(part.shapes)]:
                effects[key] = _HideUnder(
                    np.concatenate([part.shapes for part in parts]), np.concatenate([part.owners for part in parts])
                )
        return Effects({}, effects)

    def _effects_of(self, indices: list[int]) -> dict[TileKey, _HideUnder]:
        rows = build_part_table(IslandObjects(map(self.objects.at, indices)), self.prefabs).objects
        return dict(_by_chunk(rows["shape"], np.array(indices)[rows["placement"]]))


@dataclass(frozen=True, eq=False)
class _HideUnder(PlantsEffect):
    shapes: Array
    owners: Array
    """The index of each shape's placement."""

    @override
    def same_as(self, other: object) -> bool:
        return isinstance(other, _HideUnder) and np.array_equal(self.shapes, other.shapes)

    @override
    def hides(self, x: Array, z: Array) -> Array:
        found = np.zeros(len(x), np.bool_)
        for start in range(0, len(self.shapes), _SHAPES_AT_ONCE):
            shapes = self.shapes[start : start + _SHAPES_AT_ONCE]
            reach_m = outline_radii_m(shapes)[:, None] + CLEARANCE_M
            near, plants = np.nonzero(
                (abs(x - shapes["x"][:, None]) <= reach_m) & (abs(z - shapes["z"][:, None]) <= reach_m)
            )
            found[plants[outline_distances_m(shapes[near], x[plants], z[plants]) <= CLEARANCE_M]] = True
        return found

    def without(self, owners: list[int]) -> _HideUnder:
        kept = ~np.isin(self.owners, owners)
        return _HideUnder(self.shapes[kept], self.owners[kept])


def _by_chunk(shapes: Array, owners: Array) -> Iterable[tuple[TileKey, _HideUnder]]:
    centres = np.column_stack([shapes["z"], shapes["x"]])
    reach_m = outline_radii_m(shapes)[:, None] + CLEARANCE_M
    boxes = (np.hstack([centres - reach_m, centres + reach_m]) // CHUNK_M).astype(np.int64).clip(0)
    codes = boxes @ (1 << np.array([45, 30, 15, 0]))
    order = np.argsort(codes, kind="stable")
    members: dict[TileKey, list[Array]] = defaultdict(list)
    for alike in np.split(order, np.flatnonzero(np.diff(codes[order])) + 1):
        top, left, bottom, right = boxes[alike[0]].tolist()
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                members[row, column].append(alike)
    for key, parts in members.items():
        chosen = np.concatenate(parts)
        yield key, _HideUnder(shapes[chosen], owners[chosen])
