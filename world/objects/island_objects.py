"""`IslandObjects`: an island's placements, held so that changing a few costs the same however many there are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from pyrelago.world.assets.prefab import PrefabLibrary
from pyrelago.world.core.arrays import Array, read_only
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.limits import MAX_ISLAND_OBJECTS
from pyrelago.world.core.record import check_unique, numbered_name
from pyrelago.world.objects.groups import enclosing_groups
from pyrelago.world.objects.item import with_unique_ids
from pyrelago.world.objects.placements import Placement
from pyrelago.world.objects.poses import EAST, SCALES, SOUTH, pose_rows

_MAX_CHANGES = 2048
"""Past this many changes, the next one starts from a new base."""
_TILE_M = 16
_TILES_PER_ROW = 2**16
_identity = attrgetter("name", "id", "prefab", "missing", "luck", "group", "line", "clears")
"""The fields that a change must leave alone for it to share the base's indexes and layout of parts."""


class IslandObjects:
    """The immutable list of an island's placements. It compares by identity, which makes it a cheap cache key.

    A list in which some placements have been moved or retuned is a `base` list and those few changes. It shares the
    base's indexes, and whoever has worked on the base need only work on `changed_since`.
    """

    def __init__(self, placements: Iterable[Placement] = ()) -> None:
        self._listed = with_unique_ids(placements)
        self._base: IslandObjects | None = None
        self._changes: dict[int, Placement] = {}

    @property
    def base(self) -> IslandObjects:
        """The list that this one is a few changes of, or itself. Both have the same names and parts in one order."""
        return self._base or self

    @property
    def count(self) -> int:
        """The number of placements."""
        return len(self._listed)

    @property
    def placements(self) -> tuple[Placement, ...]:
        """All the placements, in order."""
        return self._with_changes_applied if self._changes else self._listed

    @property
    def by_name(self) -> Mapping[str, Placement]:
        """The placements, keyed by name."""
        return _PlacementsByName(self)

    @cached_property
    def indices(self) -> dict[str, int]:
        """Each placement's index, keyed by its name."""
        if self._base:
            return self._base.indices
        return {placement.name: index for index, placement in enumerate(self._listed)}

    @cached_property
    def indices_by_id(self) -> dict[str, int]:
        """Each placement's index, keyed by its id."""
        if self._base:
            return self._base.indices_by_id
        return {placement.id: index for index, placement in enumerate(self._listed)}

    @cached_property
    def poses(self) -> Array:
        """The `pose_rows` of all the placements."""
        if not self._base:
            return read_only(pose_rows(self._listed))
        poses = self._base.poses.copy()
        poses[list(self._changes)] = pose_rows(self._changes.values())
        return read_only(poses)

    @cached_property
    def scale_bound(self) -> float:
        """A scale that no placement exceeds along any of its axes."""
        if not self._base:
            return float(self.poses[:, SCALES].max(initial=1))
        return max(self._base.scale_bound, *(placement.largest_scale for placement in self._changes.values()))

    @cached_property
    def names_by_group(self) -> dict[str, list[str]]:
        """The names of the placements that are directly in each group."""
        return self._base.names_by_group if self._base else self._names_by("group")

    @cached_property
    def groups(self) -> frozenset[str]:
        """The path of every group that has a placement in it, at any depth."""
        if self._base:
            return self._base.groups
        return frozenset(group for path in self.names_by_group for group in enclosing_groups(path))

    @cached_property
    def prefab_ids(self) -> frozenset[str]:
        """The ids of the prefabs that are placed."""
        return self._base.prefab_ids if self._base else frozenset(map(attrgetter("prefab"), self._listed))

    @cached_property
    def names_by_line(self) -> dict[str, list[str]]:
        """The names of each line's pieces, in order."""
        return self._base.names_by_line if self._base else self._names_by("line")

    @cached_property
    def clearing_indices(self) -> frozenset[int]:
        """The indices of the placements that hide the plants under them."""
        if self._base:
            return self._base.clearing_indices
        return frozenset(index for index, placement in enumerate(self._listed) if placement.clears)

    def at(self, index: int) -> Placement:
        """Return the placement with this index."""
        return self._changes.get(index) or self._listed[index]

    def shares_layout_with(self, other: IslandObjects) -> bool:
        """Return whether two lists have one base, or the base of one was made by applying the other's changes."""
        return other.base is self.base or self._continues(other) or other._continues(self)

    def changed_since(self, other: IslandObjects) -> list[int] | None:
        """Return the indices of the placements that differ from another list's, or None if that has another layout."""
        if not self.shares_layout_with(other):
            return None
        if other.base is self.base:
            suspects = self._changes.keys() | other._changes.keys()
        else:
            suspects = set((self if self._continues(other) else other)._changes)
        return [index for index in suspects if self.at(index) is not other.at(index)]

    def near(self, positions: Array, reach_m: Array | float) -> list[int]:
        """Return the indices of the placements within reach of any of some (east, south) rows, and of some beyond."""
        reach_m = np.reshape(reach_m, (-1, 1))
        boxes = np.hstack([positions - reach_m, positions + reach_m]).clip(0) // _TILE_M
        tiles = {
            row * _TILES_PER_ROW + column
            for west, north, east, south in boxes.astype(int).tolist()
            for row in range(north, south + 1)
            for column in range(west, east + 1)
        }
        order, sorted_tiles = self.base._tile_index
        starts = sorted_tiles.searchsorted(list(tiles)).tolist()
        ends = sorted_tiles.searchsorted(list(tiles), "right").tolist()
        found = {index for start, end in zip(starts, ends, strict=True) for index in order[start:end].tolist()}
        moved_in = {index for tile in tiles for index in self._changes_by_tile.get(tile, ())}
        return sorted({index for index in found if index not in self._changes} | moved_in)

    def part_count(self, prefabs: PrefabLibrary) -> int:
        """Return the number of parts that the placements have in all, which is the island's number of objects."""
        return sum(len(prefabs[placement.prefab].parts) - len(set(placement.missing)) for placement in self._listed)

    def check(self, prefabs: PrefabLibrary, extent_m: tuple[float, float]) -> None:
        """Raise `InputError` for a repeated name, a placement that its prefab or island does not allow, or too many."""
        if len(self.indices) < self.count:
            check_unique("objects", (placement.name for placement in self._listed))
        for placement in self.placements:
            placement.check(prefabs, extent_m)
        if self.part_count(prefabs) > MAX_ISLAND_OBJECTS:
            raise InputError(f"An island has up to {MAX_ISLAND_OBJECTS:,} objects, and each part is one. Remove some.")

    def unused_name(self, stem: str) -> str:
        """Return a name such as `barn-3` that no placement has."""
        return numbered_name(stem, self.indices)

    def with_added(self, placements: Iterable[Placement]) -> IslandObjects:
        """Return the list with more placements at its end."""
        return IslandObjects((*self.placements, *placements))

    def without(self, names: Container[str]) -> IslandObjects:
        """Return the list without the named placements."""
        return IslandObjects(placement for placement in self.placements if placement.name not in names)

    def with_replaced(self, replacements: Mapping[str, Placement]) -> IslandObjects:
        """Return the list with each named placement replaced, where it stands in the list."""
        changes = {self.indices[name]: new for name, new in replacements.items() if new != self.by_name[name]}
        if not changes:
            return self
        if any(_identity(new) != _identity(self._listed[index]) for index, new in changes.items()):
            return IslandObjects(changes.get(index, old) for index, old in enumerate(self.placements))
        start = self._rebased if len(self._changes) > _MAX_CHANGES else self
        changed = IslandObjects()
        changed._listed = start._listed
        changed._base = start.base
        changed._changes = start._changes | changes
        return changed

    @cached_property
    def _with_changes_applied(self) -> tuple[Placement, ...]:
        placements = list(self._listed)
        for index, placement in self._changes.items():
            placements[index] = placement
        return tuple(placements)

    @cached_property
    def _rebased(self) -> IslandObjects:
        return IslandObjects(self.placements)

    def _continues(self, other: IslandObjects) -> bool:
        return vars(other).get("_rebased") is self.base

    @cached_property
    def _changes_by_tile(self) -> dict[float, list[int]]:
        indices = defaultdict(list)
        for index, placement in self._changes.items():
            indices[_tile_of(placement.east_m, placement.south_m)].append(index)
        return dict(indices)

    @cached_property
    def _tile_index(self) -> tuple[Array, Array]:
        """The placements' indices in the order of their tiles, and those tiles."""
        tiles = _tile_of(self.poses[:, EAST], self.poses[:, SOUTH])
        order = np.argsort(tiles)
        return order, tiles[order].astype(np.int64)

    def _names_by(self, field: str) -> dict[str, list[str]]:
        names = defaultdict(list)
        for placement in filter(attrgetter(field), self._listed):
            names[getattr(placement, field)].append(placement.name)
        return dict(names)


class _PlacementsByName(Mapping[str, Placement]):
    """A view of an `IslandObjects` by name, which copies nothing."""

    def __init__(self, objects: IslandObjects) -> None:
        self._objects = objects

    def __getitem__(self, name: str) -> Placement:
        return self._objects.at(self._objects.indices[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._objects.indices)

    def __len__(self) -> int:
        return len(self._objects.indices)


def _tile_of(east_m: Any, south_m: Any) -> Any:
    return south_m // _TILE_M * _TILES_PER_ROW + east_m // _TILE_M
