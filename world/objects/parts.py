"""`PartTable`: an island's placements expanded to arrays, with a row for each part."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from pyrelago.world.assets.prefab import Part, PrefabBox, PrefabLibrary
from pyrelago.world.core.arrays import Array, concatenated_ranges
from pyrelago.world.objects.island_objects import IslandObjects
from pyrelago.world.objects.placements import Placement, random_key_of
from pyrelago.world.objects.poses import EAST, LIFT, PITCH, SCALES, SOUTH, TURN, is_deformed, is_tilted, unturned_bases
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
        ("face_m2", "f8"),  # the area of its largest face, which a tilt leaves alone though it changes the shape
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
ROOM_SIZE_FIELDS = "width_m", "height_m", "depth_m"
"""A room's size in its prefab, before any scale or tilt."""
ROOM_ROW = np.dtype(
    [("shape", OBJECT_SHAPE), *((name, "f8") for name in ROOM_SIZE_FIELDS), ("placement", "i4"), ("open", "?")],
    align=True,
)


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

    source: IslandObjects
    prefabs: PrefabLibrary
    objects: Array
    rooms: Array
    supports: Array
    """Pairs of indices: an object, and an object that it holds up."""
    shells: Array
    """Pairs of indices: an object, and a room that it encloses."""

    @property
    def placements(self) -> tuple[Placement, ...]:
        """The placements that the objects are parts of."""
        return self.source.placements

    def __len__(self) -> int:
        return len(self.objects)

    def placement(self, index: int) -> Placement:
        """Return the placement that an object belongs to."""
        return self.source.at(int(self.objects["placement"][index]))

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
        return self.objects_of([self.placement_indices[name]] if name in self.placement_indices else [])

    def objects_of(self, placements: list[int]) -> Array:
        """Return the indices of the objects of the placements with these indices."""
        return concatenated_ranges(self.first_objects[placements], self._object_counts[placements])

    def prefab_shapes(self) -> Array:
        """Return each object's `OBJECT_SHAPE` in its prefab's own frame."""
        shapes = np.zeros(len(self), OBJECT_SHAPE)
        for placement, first in zip(self.placements, self.first_objects.tolist(), strict=True):
            template = _prefab_arrays(self.prefabs, placement.prefab, placement.missing).objects["shape"]
            shapes[first : first + len(template)] = template
        return shapes

    @cached_property
    def first_objects(self) -> Array:
        """The index of each placement's first object. The rest of its objects follow that one."""
        return _first_rows(self.objects, self.source.count)

    @cached_property
    def first_rooms(self) -> Array:
        """The index of each placement's first room, if it has any."""
        return _first_rows(self.rooms, self.source.count)

    def has_layout_of(self, objects: IslandObjects, prefabs: PrefabLibrary) -> bool:
        """Return whether the table of these objects would have the same parts in the same rows, however they stand."""
        return objects.shares_layout_with(self.source) and self.prefabs is prefabs

    @property
    def placement_indices(self) -> dict[str, int]:
        """Each placement's index, keyed by its name."""
        return self.source.indices

    @property
    def poses(self) -> Array:
        """An array with a row for each placement: east, south and lift in metres, and turn in degrees."""
        return self.source.poses[:, :PITCH]

    def ground_heights_m(self, terrain: Terrain) -> Array:
        """Return for each object the height of the ground, or of the sea, under its placement."""
        if not len(self):
            return np.zeros(0)
        return np.asarray(heights_at(terrain, self.poses[:, 0], self.poses[:, 1])[self.objects["placement"]])

    def ground_rises_m(self, terrain: Terrain, rows: Array | None = None) -> Array:
        """Return for each object, or each of some rows, how far the ground under it is above its placement's.

        It is 0 for an upright placement, which is taken to stand on a level footing.
        """
        rows = self.objects if rows is None else rows
        rises_m = np.zeros(len(rows))
        if (tilted := is_tilted(self.source.poses)[rows["placement"]]).any():
            shapes = rows["shape"][tilted]
            origins = self.poses[rows["placement"][tilted], :2]
            rises_m[tilted] = heights_at(terrain, shapes["x"], shapes["z"]) - heights_at(terrain, *origins.T)
        return rises_m

    @cached_property
    def _object_counts(self) -> Array:
        return np.bincount(self.objects["placement"], minlength=self.source.count)


def part_table(objects: IslandObjects, prefabs: PrefabLibrary) -> PartTable:
    """Return the part table of an island's objects, from a small cache. Repeated calls give the same object."""
    return _base_table(objects, prefabs) if objects.base is objects else _patched_table(objects, prefabs)


def changed_parts(objects: IslandObjects, prefabs: PrefabLibrary, indices: Sequence[int]) -> tuple[PartTable, Array]:
    """Return the table of only the placements with these indices, and each object's row in the whole table."""
    table = build_part_table(IslandObjects(map(objects.at, indices)), prefabs)
    whole = _base_table(objects.base, prefabs)
    return table, _rows_in_whole(table.objects, table.first_objects, whole.first_objects[list(indices)])


@lru_cache(maxsize=4)
def _base_table(objects: IslandObjects, prefabs: PrefabLibrary) -> PartTable:
    return build_part_table(objects, prefabs)


@lru_cache(maxsize=3)
def _patched_table(objects: IslandObjects, prefabs: PrefabLibrary) -> PartTable:
    """Return a copy of the base's table with the changed placements' rows written again."""
    whole = _base_table(objects.base, prefabs)
    indices = objects.changed_since(objects.base) or []
    changed, object_rows = changed_parts(objects, prefabs, indices)
    room_rows = _rows_in_whole(changed.rooms, changed.first_rooms, whole.first_rooms[indices])
    return replace(
        whole,
        source=objects,
        objects=_with_rows(whole.objects, object_rows, changed.objects),
        rooms=_with_rows(whole.rooms, room_rows, changed.rooms),
    )


def _first_rows(rows: Array, placement_count: int) -> Array:
    starts = np.flatnonzero(np.diff(rows["placement"], prepend=NO_INDEX))
    first = np.zeros(placement_count, np.intp)
    first[rows["placement"][starts]] = starts
    return first


def _rows_in_whole(rows: Array, own_firsts: Array, firsts_in_whole: Array) -> Array:
    return np.asarray(np.arange(len(rows)) + (firsts_in_whole - own_firsts)[rows["placement"]])


def _with_rows(whole: Array, indices: Array, rows: Array) -> Array:
    patched = whole.view(np.uint8).copy().view(whole.dtype)  # much faster than a copy field by field
    patched[indices] = rows
    patched["placement"][indices] = whole["placement"][indices]
    return patched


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
        placements = list(map(objects.at, indices))
        poses = objects.poses[indices]
        starts = np.arange(len(placements))[:, None, None] * (len(template.objects), len(template.rooms))
        starts += first_object, first_room
        rows = _place_rows(template.objects, poses, indices)
        rows["face_m2"] = _largest_faces_m2(template.objects["shape"], poses)
        batch = _PartArrays(
            objects=_apply_placement_factors(rows, placements, poses).ravel(),
            rooms=_place_rows(template.rooms, poses, indices).ravel(),
            supports=(template.supports + starts[..., :1]).reshape(-1, 2),
            shells=(template.shells + starts).reshape(-1, 2),
        )
        batches.append(batch)
        first_object += len(batch.objects)
        first_room += len(batch.rooms)
    joined = (np.concatenate(arrays, dtype=arrays[0].dtype) for arrays in zip(*batches, strict=True))
    return PartTable(objects, prefabs, *joined)


@lru_cache(maxsize=256)
def _prefab_arrays(prefabs: PrefabLibrary, prefab_id: str, missing: tuple[str, ...]) -> _PartArrays:
    """Return the arrays of one prefab in its own frame, without its missing parts."""
    prefab = prefabs[prefab_id]
    kept = [(index, part) for index, part in enumerate(prefab.parts) if part.id not in missing]
    rows = {part.id: row for row, (_, part) in enumerate(kept)}
    standing = rows.keys() - prefab.unsupported_without(missing)
    objects = [_object_row(index, part, standing) for index, part in kept]
    rooms = [
        (_shape(room, is_round=False), *room.size, NO_INDEX, not standing.issuperset(room.shell))
        for room in prefab.rooms
    ]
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
        0,  # its largest face depends on the placement's stretch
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


def _place_rows(prefab_rows: Array, poses: Array, indices: list[int]) -> Array:
    """Return a prefab's rows moved to each placement, as an array of placements × rows."""
    rows = np.tile(prefab_rows, (len(poses), 1))
    shape = rows["shape"]
    if (deformed := is_deformed(poses)).any():
        shape[deformed] = _deformed_shapes(prefab_rows["shape"], unturned_bases(poses[deformed]))
    local_x = shape["x"].copy()
    local_z = shape["z"].copy()
    turn = np.radians(poses[:, TURN, None])
    shape["cos"] = np.cos(turn)
    shape["sin"] = np.sin(turn)
    shape["x"] = poses[:, EAST, None] + local_x * shape["cos"] - local_z * shape["sin"]
    shape["z"] = poses[:, SOUTH, None] + local_x * shape["sin"] + local_z * shape["cos"]
    shape["bottom"] += poses[:, LIFT, None]
    shape["top"] += poses[:, LIFT, None]
    rows["placement"] = np.array(indices)[:, None]
    return rows


def _deformed_shapes(local: Array, matrices: Array) -> Array:
    """Return the upright prisms that just hold a prefab's boxes and cylinders under each of some matrices.

    Along each axis, a box reaches as far as its three half edges do together, and a cylinder as far as its half axis
    and the ellipse that its circle has become.
    """
    half_height = (local["top"] - local["bottom"]) / 2
    centres = matrices @ np.stack([local["x"], local["bottom"] + half_height, local["z"]])
    box_reach = abs(matrices) @ np.stack([local["half_x"], half_height, local["half_z"]])
    ellipse_reach = np.hypot(matrices[..., :1], matrices[..., 2:]) * local["radius"]
    reach = box_reach + ellipse_reach
    shapes = np.tile(local, (len(matrices), 1))
    shapes["x"] = centres[:, 0]
    shapes["z"] = centres[:, 2]
    shapes["radius"] = ellipse_reach[:, ::2].min(1)
    shapes["half_x"] = reach[:, 0] - shapes["radius"]
    shapes["half_z"] = reach[:, 2] - shapes["radius"]
    shapes["bottom"] = centres[:, 1] - reach[:, 1]
    shapes["top"] = centres[:, 1] + reach[:, 1]
    return shapes


def _largest_faces_m2(local: Array, poses: Array) -> Array:
    """Return the area of the largest face of each of a prefab's shapes at each pose's scale: poses × shapes."""
    scale_x, scale_y, scale_z = poses[:, SCALES].T[..., None]
    along = 2 * (local["half_x"] + local["radius"]) * scale_x
    across = 2 * (local["half_z"] + local["radius"]) * scale_z
    height = (local["top"] - local["bottom"]) * scale_y
    return np.asarray(np.maximum(along * across, np.maximum(along, across) * height))


def _apply_placement_factors(objects: Array, placements: list[Placement], poses: Array) -> Array:
    """Fuel goes as volume over surface, and a blast's radius as the cube root of its charge: both as a length does."""
    length_scale = np.cbrt(poses[:, SCALES].prod(1, keepdims=True))
    objects["flammability"] = np.minimum(objects["flammability"] * _column(placements, "flammability"), 1)
    objects["fuel_s"] *= _column(placements, "fuel") * length_scale
    objects["blast_m"] *= length_scale
    objects["key"] = (objects["key"] + _column(placements, "random_key")) % 2**32
    return objects


def outline_distances_m(shapes: Array, x: Array | float, z: Array | float) -> Array:
    """Return the distances from positions to `OBJECT_SHAPE` outlines, or 0 or less inside. The arrays broadcast."""
    east = x - shapes["x"]
    south = z - shapes["z"]
    along = np.maximum(abs(east * shapes["cos"] + south * shapes["sin"]) - shapes["half_x"], 0)
    across = np.maximum(abs(south * shapes["cos"] - east * shapes["sin"]) - shapes["half_z"], 0)
    return np.asarray(np.hypot(along, across) - shapes["radius"])


def outline_radii_m(shapes: Array) -> Array:
    """Return the radius of the circle round each `OBJECT_SHAPE` record that holds its outline."""
    return np.asarray(np.hypot(shapes["half_x"], shapes["half_z"]) + shapes["radius"])
