"""Telling which regions of two versions of an island may differ, and matching the indices that they hold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey
from pyrelago.world.core.region import Region

_UNKNOWN = "unknown"


@dataclass(frozen=True)
class SharedNumbering:
    """One numbering of two worlds' materials or prototypes, in which each id has one number.

    Cells and plants hold indices into their own world's list, which cannot be compared as they are.
    """

    old_ids: tuple[str, ...]
    new_ids: tuple[str, ...]
    names: Mapping[str, str]
    """What the designer calls each id."""

    @property
    def indices_agree(self) -> bool:
        """Whether an index that both worlds have means the same in each."""
        return all(old == new for old, new in zip(self.old_ids, self.new_ids, strict=False))

    def name(self, number: int) -> str:
        """Return the name of the material or species with this number."""
        return self.names.get(self._ids[number], _UNKNOWN)

    def of_old(self, indices: Array) -> Array:
        """Return the numbers of some of the old world's indices."""
        return self._tables[0].take(indices, mode="clip")

    def of_new(self, indices: Array) -> Array:
        """Return the numbers of some of the new world's indices."""
        return self._tables[1].take(indices, mode="clip")

    @cached_property
    def _ids(self) -> list[str]:
        return list(dict.fromkeys((*self.old_ids, *self.new_ids, "")))

    @cached_property
    def _tables(self) -> list[Array]:
        """Each world's numbers by index. The last is for any index past the end of its list."""
        numbers = {id: number for number, id in enumerate(self._ids)}
        return [np.array([numbers[id] for id in (*ids, "")]) for ids in (self.old_ids, self.new_ids)]


def suspect_keys(
    old: Mapping[TileKey, Region], new: Mapping[TileKey, Region], numbering: SharedNumbering | None = None
) -> list[TileKey]:
    """Return the keys of the regions whose values may differ. No region is read that has a checksum already."""
    if numbering and not numbering.indices_agree:
        return sorted({*old, *new})
    return [] if old is new else sorted(key for key in {*old, *new} if not _is_same(old.get(key), new.get(key)))


def _is_same(old: Region | None, new: Region | None) -> bool:
    return old is new or (old is not None and new is not None and old.checksum == new.checksum)
