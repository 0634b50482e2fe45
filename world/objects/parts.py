"""`PartTable`: an island's placements expanded to arrays, with a row for each part."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import Part, PrefabBox, PrefabLibrary
from pyrelago.world.core.arrays import Array
from pyrelago.world.objects.placements import IslandObjects, Placement, random_key_of
from pyrelago.world.terrain.surface import Terrain, heights_at

OBJECT_SHAPE = np.dtype(
    [(name, "f8") for name in ("x", "z", "cos", "sin", "half_x", "half_z", "radius", "bottom", "top")]
)
"""An object's volume: an upright prism over a turned rectangle grown by `radius`, so also a cylinder, line or point.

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
        ("key", "i8"),  # the key of its random rolls, which no edit to another object changes
        ("placement", "i4"),
        ("part", "i4"),  # its index in the prefab's list of parts
        ("needs", "i4"),  # how many of its supports must stand
        ("supports", "i4"),  # how many stand at first
        ("solid", "?"),
        ("unsupported", "?"),  # it lies on the ground from the start
    ],
    align=True,
)
ROOM_ROW = np.dtype([("shape", OBJECT_SHAPE), ("placement", "i4"), ("open", "?")], align=True)


class _PartArrays(NamedTuple):
    """The arrays of a `PartTable` for one prefab, or for all its copies."""

    objects: Array
    rooms: Array
    supports: Array
    shells: Array


@dataclass(frozen=True, eq=False)
class PartTable:
    """Every object on an island, as arrays that the solver, picking and drawing all share.

    An object is one part of one placement. `objects` has `OBJECT_ROW` records, and `rooms` has `ROOM_ROW` records.
    """

    placements: tuple[Placement, ...]
    prefabs: PrefabLibrary
    objects: Array
    rooms: Array
    supports: Array
    """Pairs of indices: an object, and an object that it holds up."""
    shells: Array
    """Pairs of indices: an object, and a room that it encloses."""

    def __len__(self) -> int:
        return len(self.objects)

    def placement(self, index: int) -> Placement:
        """Return the placement that an object belongs to."""
        return self.placements[int(self.objects["placement"][index])]

    def part(self, index: int) -> Part:
        """Return the prefab's part that an object is a copy of."""
        return self.prefabs[self.placement(index).prefab].parts[int(self.objects["part"][index])]

    def id(self, index: int) -> str:
        """Return an object's id: `placement/part`, or the placement's bare name if its prefab has one part."""
        placement = self.placement(index)
        is_one_part = len(self.prefabs[placement.prefab].parts) == 1
        return placement.name if is_one_part else f"{placement.name}/{self.part(index).id}"

    def index_of(self, id: str) -> int | None:
        """Return the index of the object with this id, or None if there is none."""
        indices = (index for name in (id, id.rpartition("/")[0]) for index in self.indices_of_placement(name).tolist())
        return next((index for index in indices if self.id(index) == id), None)

    def indices_of_placement(self, name: str) -> Array:
        """Return the indices of the objects of the placement with this name."""
        return np.flatnonzero(self.objects["placement"] == self.placement_indices.get(name, NO_INDEX))

    @cached_property
    def placement_indices(self) -> dict[str, int]:
        """Each placement's index, keyed by its name."""
        return {placement.name: index for index, placement in enumerate(self.placements)}

    @cached_property
    def poses(self) -> Array:
        """An array with a row for each placement: east, south and lift in metres, and turn in degrees."""
        pose = attrgetter("east_m", "south_m", "lift_m", "turn_deg")
        return np.array([pose(placement) for placement in self.placements]).reshape(-1, 4)

    def ground_heights_m(self, terrain: Terrain) -> Array:
        """Return for each object the height of the ground, or of the sea, under its placement."""
        if not len(self):
            return np.zeros(0)
        return np.asarray(heights_at(terrain, self.poses[:, 0], self.poses[:, 1])[self.objects["placement"]])


@lru_cache(maxsize=4)
def part_table(objects: IslandObjects, prefabs: PrefabLibrary) -> PartTable:
    """Return the part table of an island's objects, from a small cache. Repeated calls give the same object."""
    return build_part_table(objects, prefabs)


def build_part_table(objects: IslandObjects, prefabs: PrefabLibrary) -> PartTable:
    """Build the part table of some objects, without caching it.

    Copies of one prefab are expanded together, so the cost in Python is for each placement and not each part.
    """
    copies: dict[tuple[str, tuple[str, ...]], list[int]] = defaultdict(list)
    for index, placement in enumerate(objects.placements):
        copies[placement.prefab, placement.missing].append(index)
    batches = [_PartArrays(np.zeros(0, OBJECT_ROW), np.zeros(0, ROOM_ROW), _index_pairs([]), _index_pairs([]))]
    first_object = first_room = 0
    for (prefab_id, missing), indices in copies.items():
        template = _prefab_arrays(prefabs, prefab_id, missing)
        placements = [objects.placements[index] for index in indices]
        starts = np.arange(len(placements))[:, None, None] * (len(template.objects), len(template.rooms))
        starts += first_object, first_room
        batch = _PartArrays(
            objects=_apply_placement_factors(_place_rows(template.objects, placements, indices), placements).ravel(),
            rooms=_place_rows(template.rooms, placements, indices).ravel(),
            supports=(template.supports + starts[..., :1]).reshape(-1, 2),
            shells=(template.shells + starts).reshape(-1, 2),
        )
        batches.append(batch)
        first_object += len(batch.objects)
        first_room += len(batch.rooms)
    joined = (np.concatenate(arrays, dtype=arrays[0].dtype) for arrays in zip(*batches, strict=True))
    return PartTable(objects.placements, prefabs, *joined)


@lru_cache(maxsize=256)
def _prefab_arrays(prefabs: PrefabLibrary, prefab_id: str, missing: tuple[str, ...]) -> _PartArrays:
    """Return the arrays of one prefab in its own frame, without its missing parts."""
    prefab = prefabs[prefab_id]
    kept = [(index, part) for index, part in enumerate(prefab.parts) if part.id not in missing]
    rows = {part.id: row for row, (_, part) in enumerate(kept)}
    standing = rows.keys() - prefab.unsupported_without(missing)
    objects = [_object_row(index, part, standing) for index, part in kept]
    rooms = [(_shape(room, is_round=False), NO_INDEX, not standing.issuperset(room.shell)) for room in prefab.rooms]
    supports = [(rows[id], rows[part.id]) for _, part in kept for id in dict.fromkeys(part.held_by) if id in standing]
    shells = [(rows[id], index) for index, room in enumerate(prefab.rooms) for id in room.shell if id in rows]
    return _PartArrays(
        np.array(objects, OBJECT_ROW), np.array(rooms, ROOM_ROW), _index_pairs(supports), _index_pairs(shells)
    )


def _object_row(index: int, part: Part, standing: set[str]) -> tuple[object, ...]:
    """Return a part as the fields of an `OBJECT_ROW`, given the ids of the prefab's parts that stand."""
    return (
        _shape(part, is_round=part.round),
        part.flammability,
        part.fuel_s,
        part.ember_yield,
        part.blast_m,
        random_key_of(part.id),
        NO_INDEX,
        index,
        part.needs,
        len(standing.intersection(part.held_by)),
        part.solid and part.id in standing,
        part.id not in standing,
    )


def _index_pairs(pairs: list[tuple[int, int]]) -> Array:
    return np.array(pairs, np.int32).reshape(-1, 2)


def _shape(box: PrefabBox, *, is_round: bool) -> tuple[float, ...]:
    """Return a box, or the cylinder inside it, as the fields of an `OBJECT_SHAPE`."""
    x, y, z = box.at
    width, height, depth = box.size
    outline = (0, 0, min(width, depth) / 2) if is_round else (width / 2, depth / 2, 0)
    return x, z, 1, 0, *outline, y, y + height


def _column(placements: list[Placement], field: str) -> Any:
    """Return one attribute of each placement, as a column that broadcasts over its parts."""
    return np.array([getattr(placement, field) for placement in placements])[:, None]


def _place_rows(prefab_rows: Array, placements: list[Placement], indices: list[int]) -> Array:
    """Return a prefab's rows moved to each placement, as an array of placements × rows."""
    rows = np.tile(prefab_rows, (len(placements), 1))
    shape = rows["shape"]
    local = prefab_rows["shape"]
    turn = np.radians(_column(placements, "turn_deg"))
    shape["cos"] = np.cos(turn)
    shape["sin"] = np.sin(turn)
    shape["x"] = _column(placements, "east_m") + local["x"] * shape["cos"] - local["z"] * shape["sin"]
    shape["z"] = _column(placements, "south_m") + local["x"] * shape["sin"] + local["z"] * shape["cos"]
    lift_m = _column(placements, "lift_m")
    shape["bottom"] = local["bottom"] + lift_m
    shape["top"] = local["top"] + lift_m
    rows["placement"] = np.array(indices)[:, None]
    return rows


def _apply_placement_factors(objects: Array, placements: list[Placement]) -> Array:
    objects["flammability"] = np.minimum(objects["flammability"] * _column(placements, "flammability"), 1)
    objects["fuel_s"] *= _column(placements, "fuel")
    objects["key"] = (objects["key"] + _column(placements, "random_key")) % 2**32
    return objects
