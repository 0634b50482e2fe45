"""An island's placements, laid out as arrays with a row for each object. The fire, picking and drawing all read it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.arrays import Array
from pyrelago.world.objects import Objects, Placement, key_of
from pyrelago.world.prefab import Box, Kit, Part, Prefab
from pyrelago.world.surface import Ground, heights_at

SHAPE = np.dtype([(name, "f8") for name in ("x", "z", "cos", "sin", "half_x", "half_z", "radius", "bottom", "top")])
"""An upright prism over a turned rectangle that is grown by `radius`: so also a cylinder, a line or a point.

`x` and `z` are metres from the island's origin, and `bottom` and `top` metres above the ground.
"""
NONE = -1
OBJECT = np.dtype(
    [
        ("shape", SHAPE),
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
ROOM = np.dtype([("shape", SHAPE), ("placement", "i4"), ("open", "?")], align=True)


class _Pattern(NamedTuple):
    """The parts of one prefab, in its own frame."""

    objects: Array
    rooms: Array
    holds: Array
    shells: Array


@dataclass(frozen=True, eq=False)
class Parts:
    placements: tuple[Placement, ...]
    kit: Kit
    objects: Array
    rooms: Array
    holds: Array
    """Pairs of an object and one that it holds up."""
    shells: Array
    """Pairs of an object and a room that it encloses."""

    def __len__(self) -> int:
        return len(self.objects)

    def placement(self, index: int) -> Placement:
        return self.placements[int(self.objects["placement"][index])]

    def part(self, index: int) -> Part:
        return self.kit[self.placement(index).prefab].parts[int(self.objects["part"][index])]

    def id(self, index: int) -> str:
        """`name/part`, or the bare name of a prop that has one part."""
        placement = self.placement(index)
        whole = len(self.kit[placement.prefab].parts) == 1
        return placement.name if whole else f"{placement.name}/{self.part(index).id}"

    def index_of(self, id: str) -> int | None:
        indices = (index for name in (id, id.rpartition("/")[0]) for index in self.of_placement(name).tolist())
        return next((index for index in indices if self.id(index) == id), None)

    def of_placement(self, name: str) -> Array:
        """The indices of its objects."""
        return np.flatnonzero(self.objects["placement"] == self.numbers.get(name, NONE))

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each placement's index, by its name."""
        return {placement.name: index for index, placement in enumerate(self.placements)}

    @cached_property
    def poses(self) -> Array:
        """For each placement: east, south, lift and turn."""
        return np.array([(one.east_m, one.south_m, one.lift_m, one.turn_deg) for one in self.placements]).reshape(-1, 4)

    def ground_m(self, ground: Ground) -> Array:
        """For each object, the height of the ground, or the sea, under its placement."""
        if not len(self):
            return np.zeros(0)
        return np.asarray(heights_at(ground, self.poses[:, 0], self.poses[:, 1])[self.objects["placement"]])


@lru_cache(maxsize=4)
def parts_of(objects: Objects, kit: Kit) -> Parts:
    """The very same parts each time, for as long as they are in use."""
    return lay_out(objects, kit)


def lay_out(objects: Objects, kit: Kit) -> Parts:
    """Copies of one prefab are laid out together, so the cost in Python is for each placement, not each part."""
    copies: dict[tuple[str, tuple[str, ...]], list[int]] = defaultdict(list)
    for index, placement in enumerate(objects.placements):
        copies[placement.prefab, placement.missing].append(index)
    pairs = np.zeros((0, 2), np.int32)
    laid = [_Pattern(np.zeros(0, OBJECT), np.zeros(0, ROOM), pairs, pairs)]
    first_object = first_room = 0
    for (prefab, missing), indices in copies.items():
        pattern, members = _pattern(kit, prefab, missing), [objects.placements[index] for index in indices]
        starts = np.arange(len(members))[:, None, None] * (len(pattern.objects), len(pattern.rooms))
        starts += first_object, first_room
        laid.append(
            _Pattern(
                _dressed(_placed(pattern.objects, members, indices), members).ravel(),
                _placed(pattern.rooms, members, indices).ravel(),
                (pattern.holds + starts[..., :1]).reshape(-1, 2),
                (pattern.shells + starts).reshape(-1, 2),
            )
        )
        first_object, first_room = first_object + len(laid[-1].objects), first_room + len(laid[-1].rooms)
    joined = (np.concatenate(arrays, dtype=arrays[0].dtype) for arrays in zip(*laid, strict=True))
    return Parts(objects.placements, kit, *joined)


@lru_cache(maxsize=256)
def _pattern(kit: Kit, prefab_id: str, missing: tuple[str, ...]) -> _Pattern:
    prefab: Prefab = kit[prefab_id]
    kept = [(number, part) for number, part in enumerate(prefab.parts) if part.id not in missing]
    rows, down = {part.id: row for row, (_, part) in enumerate(kept)}, prefab.unsupported_without(missing)
    standing = rows.keys() - down
    objects = [
        (
            *(_shape(part, part.round), part.flammability, part.fuel_s, part.ember_yield, part.blast_m),
            *(key_of(part.id), NONE, number, part.needs, len(standing.intersection(part.held_by))),
            *(part.solid and part.id in standing, part.id in down),
        )
        for number, part in kept
    ]
    rooms = [(_shape(room, False), NONE, not standing.issuperset(room.shell)) for room in prefab.rooms]
    holds = [(rows[id], rows[part.id]) for _, part in kept for id in dict.fromkeys(part.held_by) if id in standing]
    shells = [(rows[id], number) for number, room in enumerate(prefab.rooms) for id in room.shell if id in rows]
    pairs = (np.array(listed, np.int32).reshape(-1, 2) for listed in (holds, shells))
    return _Pattern(np.array(objects, OBJECT), np.array(rooms, ROOM), *pairs)


def _shape(box: Box, is_round: bool) -> tuple[float, ...]:
    (x, y, z), (width, height, depth) = box.at, box.size
    outline = (0, 0, min(width, depth) / 2) if is_round else (width / 2, depth / 2, 0)
    return x, z, 1, 0, *outline, y, y + height


def _column(placements: list[Placement], field: str) -> Any:
    return np.array([getattr(one, field) for one in placements])[:, None]


def _placed(pattern: Array, placements: list[Placement], indices: list[int]) -> Array:
    """Placements × the pattern's rows."""
    rows = np.tile(pattern, (len(placements), 1))
    shape, own, turn = rows["shape"], pattern["shape"], np.radians(_column(placements, "turn_deg"))
    shape["cos"], shape["sin"] = np.cos(turn), np.sin(turn)
    shape["x"] = _column(placements, "east_m") + own["x"] * shape["cos"] - own["z"] * shape["sin"]
    shape["z"] = _column(placements, "south_m") + own["x"] * shape["sin"] + own["z"] * shape["cos"]
    lift_m = _column(placements, "lift_m")
    shape["bottom"], shape["top"] = own["bottom"] + lift_m, own["top"] + lift_m
    rows["placement"] = np.array(indices)[:, None]
    return rows


def _dressed(objects: Array, placements: list[Placement]) -> Array:
    objects["flammability"] = np.minimum(objects["flammability"] * _column(placements, "flammability"), 1)
    objects["fuel_s"] *= _column(placements, "fuel")
    objects["key"] = (objects["key"] + _column(placements, "key")) % 2**32
    return objects
