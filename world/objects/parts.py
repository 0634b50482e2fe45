"""An island's placements, laid out as arrays with a row for each object. The fire, picking and drawing all read it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import Part, Prefab, PrefabBox, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.placements import IslandObjects, Placement, random_key_of
from pyrelago.world.terrain.surface import Terrain, heights_at

OBJECT_SHAPE = np.dtype(
    [(name, "f8") for name in ("x", "z", "cos", "sin", "half_x", "half_z", "radius", "bottom", "top")]
)
"""An upright prism over a turned rectangle that is grown by `radius`: so also a cylinder, a line or a point.

`x` and `z` are metres from the island's origin, and `bottom` and `top` metres above the ground.
"""
NO_INDEX = -1
OBJECT_ROW = np.dtype(
    [
        ("shape", OBJECT_SHAPE),
        ("flammability", "f8"),
        ("fuel_s", "f8"),
        ("ember_yield", "f8"),
        ("blast_m", "f8"),
        ("key", "i8"),  # what its rolls are hashed from; no edit to another object changes it
        ("placement", "i4"),
        ("part", "i4"),  # its place in the prefab's list
        ("needs", "i4"),  # how many of its supports must stand
        ("supports", "i4"),  # how many stand at first
        ("solid", "?"),
        ("unsupported", "?"),  # it lies on the ground from the start
    ],
    align=True,
)
ROOM_ROW = np.dtype([("shape", OBJECT_SHAPE), ("placement", "i4"), ("open", "?")], align=True)


class _PartArrays(NamedTuple):
    """The parts of one prefab, in its own frame."""

    objects: Array
    rooms: Array
    supports: Array
    shells: Array


@dataclass(frozen=True, eq=False)
class PartTable:
    placements: tuple[Placement, ...]
    prefabs: PrefabLibrary
    objects: Array
    rooms: Array
    supports: Array
    """Pairs of an object and one that it holds up."""
    shells: Array
    """Pairs of an object and a room that it encloses."""

    def __len__(self) -> int:
        return len(self.objects)

    def placement(self, index: int) -> Placement:
        return self.placements[int(self.objects["placement"][index])]

    def part(self, index: int) -> Part:
        return self.prefabs[self.placement(index).prefab].parts[int(self.objects["part"][index])]

    def id(self, index: int) -> str:
        """`name/part`, or the bare name of a prop that has one part."""
        placement = self.placement(index)
        whole = len(self.prefabs[placement.prefab].parts) == 1
        return placement.name if whole else f"{placement.name}/{self.part(index).id}"

    def index_of(self, id: str) -> int | None:
        indices = (index for name in (id, id.rpartition("/")[0]) for index in self.indices_of_placement(name).tolist())
        return next((index for index in indices if self.id(index) == id), None)

    def indices_of_placement(self, name: str) -> Array:
        """The indices of its objects."""
        return np.flatnonzero(self.objects["placement"] == self.placement_indices.get(name, NO_INDEX))

    @cached_property
    def placement_indices(self) -> dict[str, int]:
        """Each placement's index, by its name."""
        return {placement.name: index for index, placement in enumerate(self.placements)}

    @cached_property
    def poses(self) -> Array:
        """For each placement: east, south, lift and turn."""
        return np.array([(one.east_m, one.south_m, one.lift_m, one.turn_deg) for one in self.placements]).reshape(-1, 4)

    def ground_heights_m(self, ground: Terrain) -> Array:
        """For each object, the height of the ground, or the sea, under its placement."""
        if not len(self):
            return np.zeros(0)
        return np.asarray(heights_at(ground, self.poses[:, 0], self.poses[:, 1])[self.objects["placement"]])


@lru_cache(maxsize=4)
def part_table(objects: IslandObjects, kit: PrefabLibrary) -> PartTable:
    """The very same parts each time, for as long as they are in use."""
    return build_part_table(objects, kit)


def build_part_table(objects: IslandObjects, kit: PrefabLibrary) -> PartTable:
    """Copies of one prefab are laid out together, so the cost in Python is for each placement, not each part."""
    copies: dict[tuple[str, tuple[str, ...]], list[int]] = defaultdict(list)
    for index, placement in enumerate(objects.placements):
        copies[placement.prefab, placement.missing].append(index)
    pairs = np.zeros((0, 2), np.int32)
    laid = [_PartArrays(np.zeros(0, OBJECT_ROW), np.zeros(0, ROOM_ROW), pairs, pairs)]
    first_object = first_room = 0
    for (prefab, missing), indices in copies.items():
        pattern = _prefab_arrays(kit, prefab, missing)
        members = [objects.placements[index] for index in indices]
        starts = np.arange(len(members))[:, None, None] * (len(pattern.objects), len(pattern.rooms))
        starts += first_object, first_room
        laid.append(
            _PartArrays(
                _apply_placement_factors(_place_rows(pattern.objects, members, indices), members).ravel(),
                _place_rows(pattern.rooms, members, indices).ravel(),
                (pattern.supports + starts[..., :1]).reshape(-1, 2),
                (pattern.shells + starts).reshape(-1, 2),
            )
        )
        first_object = first_object + len(laid[-1].objects)
        first_room = first_room + len(laid[-1].rooms)
    joined = (np.concatenate(arrays, dtype=arrays[0].dtype) for arrays in zip(*laid, strict=True))
    return PartTable(objects.placements, kit, *joined)


@lru_cache(maxsize=256)
def _prefab_arrays(kit: PrefabLibrary, prefab_id: str, missing: tuple[str, ...]) -> _PartArrays:
    prefab: Prefab = kit[prefab_id]
    kept = [(number, part) for number, part in enumerate(prefab.parts) if part.id not in missing]
    rows = {part.id: row for row, (_, part) in enumerate(kept)}
    down = prefab.unsupported_without(missing)
    standing = rows.keys() - down
    objects = [
        (
            *(_shape(part, part.round), part.flammability, part.fuel_s, part.ember_yield, part.blast_m),
            *(random_key_of(part.id), NO_INDEX, number, part.needs, len(standing.intersection(part.held_by))),
            *(part.solid and part.id in standing, part.id in down),
        )
        for number, part in kept
    ]
    rooms = [(_shape(room, False), NO_INDEX, not standing.issuperset(room.shell)) for room in prefab.rooms]
    holds = [(rows[id], rows[part.id]) for _, part in kept for id in dict.fromkeys(part.held_by) if id in standing]
    shells = [(rows[id], number) for number, room in enumerate(prefab.rooms) for id in room.shell if id in rows]
    pairs = (np.array(listed, np.int32).reshape(-1, 2) for listed in (holds, shells))
    return _PartArrays(np.array(objects, OBJECT_ROW), np.array(rooms, ROOM_ROW), *pairs)


def _shape(box: PrefabBox, is_round: bool) -> tuple[float, ...]:
    (x, y, z) = box.at
    (width, height, depth) = box.size
    outline = (0, 0, min(width, depth) / 2) if is_round else (width / 2, depth / 2, 0)
    return x, z, 1, 0, *outline, y, y + height


def _column(placements: list[Placement], field: str) -> Any:
    return np.array([getattr(one, field) for one in placements])[:, None]


def _place_rows(pattern: Array, placements: list[Placement], indices: list[int]) -> Array:
    """Placements × the pattern's rows."""
    rows = np.tile(pattern, (len(placements), 1))
    shape = rows["shape"]
    own = pattern["shape"]
    turn = np.radians(_column(placements, "turn_deg"))
    shape["cos"] = np.cos(turn)
    shape["sin"] = np.sin(turn)
    shape["x"] = _column(placements, "east_m") + own["x"] * shape["cos"] - own["z"] * shape["sin"]
    shape["z"] = _column(placements, "south_m") + own["x"] * shape["sin"] + own["z"] * shape["cos"]
    lift_m = _column(placements, "lift_m")
    shape["bottom"] = own["bottom"] + lift_m
    shape["top"] = own["top"] + lift_m
    rows["placement"] = np.array(indices)[:, None]
    return rows


def _apply_placement_factors(objects: Array, placements: list[Placement]) -> Array:
    objects["flammability"] = np.minimum(objects["flammability"] * _column(placements, "flammability"), 1)
    objects["fuel_s"] *= _column(placements, "fuel")
    objects["key"] = (objects["key"] + _column(placements, "random_key")) % 2**32
    return objects
