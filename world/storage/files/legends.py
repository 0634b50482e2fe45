"""Legends, by which a file's cells and plants name their materials and prototypes by id.

In memory a cell holds an index into the world's palette. In a file it holds an index into that file's own sorted list
of ids, so the file means the same whatever happens to the palette.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.layer import MATERIAL
from pyrelago.world.vegetation.plants import PACKED_PLANT, sort_plants

STRAY_PREFIX = "#"
"""Starts the id that stands for an index past the end of a list, which a world that was edited by hand may have."""
_MATERIALS = 0
_PROTOTYPES = 1


class IndexTables(NamedTuple):
    """The new index of each material and of each prototype, by its old index."""

    materials: tuple[int, ...]
    prototypes: tuple[int, ...]

    def applied_to(self, values: Array) -> Array:
        """Return an array with its indices changed. One that has none is returned as it is."""
        if not any(_index_columns(values)):
            return values
        changed = values.copy()
        for column, which in _index_columns(changed):
            column[...] = np.array(self[which] or (0,)).astype(column.dtype).take(column, mode="clip")
        return sort_plants(changed) if values.dtype == PACKED_PLANT else changed


class IdLegend:
    """The ids that the indices of materials and of prototypes stand for."""

    def __init__(self, materials: Iterable[str] = (), prototypes: Iterable[str] = ()) -> None:
        self.materials = tuple(materials)
        self.prototypes = tuple(prototypes)

    @classmethod
    def union(cls, legends: Sequence["IdLegend"]) -> "IdLegend":
        """Create a sorted legend with the ids of all of these."""
        materials = {id for legend in legends for id in legend.materials}
        prototypes = {id for legend in legends for id in legend.prototypes}
        return cls(sorted(materials), sorted(prototypes))

    def starts_with(self, other: "IdLegend") -> bool:
        """Return whether each of another legend's indices means the same in this one."""
        starts = self.materials[: len(other.materials)], self.prototypes[: len(other.prototypes)]
        return starts == (other.materials, other.prototypes)

    def narrowed(self, arrays: Iterable[Array]) -> tuple["IdLegend", IndexTables]:
        """Return a sorted legend of only the ids that some arrays use, and the tables that take the arrays to it."""
        used: tuple[set[int], set[int]] = set(), set()
        for values in arrays:
            for column, which in _index_columns(values):
                used[which].update(np.flatnonzero(np.bincount(column.ravel())).tolist())
        materials, material_table = _narrowed(self.materials, used[_MATERIALS])
        prototypes, prototype_table = _narrowed(self.prototypes, used[_PROTOTYPES])
        return IdLegend(materials, prototypes), IndexTables(material_table, prototype_table)

    def tables_to(self, target: "IdLegend") -> IndexTables:
        """Return the tables that take this legend's indices to another's. An id that the other lacks gets -1."""
        return IndexTables(
            tuple(_index_of(id, target._material_indices) for id in self.materials),
            tuple(_index_of(id, target._prototype_indices) for id in self.prototypes),
        )

    @cached_property
    def _material_indices(self) -> dict[str, int]:
        return {id: index for index, id in enumerate(self.materials)}

    @cached_property
    def _prototype_indices(self) -> dict[str, int]:
        return {id: index for index, id in enumerate(self.prototypes)}


def _index_columns(values: Array) -> Iterator[tuple[Array, int]]:
    """Yield a view of each part of an array that holds indices, with the position of its table in `IndexTables`."""
    if values.dtype == MATERIAL.dtype:
        yield values, _MATERIALS
    elif values.dtype == PACKED_PLANT:
        yield values["prototype"], _PROTOTYPES


def _narrowed(ids: Sequence[str], used: set[int]) -> tuple[list[str], tuple[int, ...]]:
    used_ids = {index: ids[index] if index < len(ids) else f"{STRAY_PREFIX}{index}" for index in used}
    kept = sorted(set(used_ids.values()))
    new_indices = {id: index for index, id in enumerate(kept)}
    return kept, tuple(new_indices.get(used_ids.get(old, ""), 0) for old in range(max(used, default=-1) + 1))


def _index_of(id: str, indices: Mapping[str, int]) -> int:
    if id not in indices and id.startswith(STRAY_PREFIX):
        return max(int(id.removeprefix(STRAY_PREFIX)), len(indices))
    return indices.get(id, -1)
