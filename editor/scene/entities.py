"""The entities that a linked game reports, as rows for figure.vert, which interpolates their positions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from pyrelago.editor.scene.drawables import Label
from pyrelago.world.core.arrays import Array

ROW = {"a_path": 4, "a_when": 4, "a_look": 4}
PATH = slice(0, 4)
FROM = slice(0, 2)
TO = slice(2, 4)
SIZE = slice(8, 11)
FROM_S = 4
TO_S = 5
BEARING = 6
STATE = 7
TONE = 11
UNHARMED, HIDDEN, CAUGHT, PLAYER = range(4)
"""The values of a row's state."""
MOST_LABELS = 20
LABEL_REACH_M = 80.0
_MOVE_DURATION_RANGE_S = 0.03, 0.5
_MAX_INTERPOLATED_M = 25.0
"""A longer move is a jump, and is not interpolated."""


class EntityBuffer:
    """A fixed-size table of the entities of one kind. `version` goes up with every change to it."""

    def __init__(self, capacity: int) -> None:
        self.rows = np.zeros((capacity, sum(ROW.values())), np.float32)
        self.ids = np.zeros(capacity, np.int64)
        self.count = 0
        self.version = 0
        self.overflowed = False
        self._texts = np.full(capacity, "", object)
        self._has_text = np.zeros(capacity, np.bool_)
        self._order = np.zeros(0, np.intp)

    def move(self, ids: Array, positions: Array, now_s: float) -> Array:
        """Move entities to new positions, adding unknown ones while there is room, and return their row indices.

        Each move is interpolated over about the time that has passed since that entity's last one.
        """
        slots = self._slots(ids)
        if (slots < 0).any():
            self._add(ids[slots < 0], positions[slots < 0], now_s)
            slots = self._slots(ids)
            positions = positions[slots >= 0]
            slots = slots[slots >= 0]
        rows = self.rows.take(slots, 0)
        starts = places_at(rows, now_s)
        east, south = (positions - starts).T
        moved_m2 = east * east + south * south
        rows[:, FROM] = np.where((moved_m2 > _MAX_INTERPOLATED_M**2)[:, None], positions, starts)
        rows[:, TO] = positions
        rows[:, BEARING] = np.where(moved_m2 > 1e-4, np.arctan2(east, -south), rows[:, BEARING])
        rows[:, TO_S] = now_s + (1.2 * (now_s - rows[:, FROM_S])).clip(*_MOVE_DURATION_RANGE_S)
        rows[:, FROM_S] = now_s
        self.rows[slots] = rows
        self.version += 1
        return slots

    def name(self, texts: Mapping[int, str]) -> None:
        """Set entities' labels, by id. Unknown ids are ignored."""
        slots = self._slots(np.fromiter(texts, np.int64))
        labels = np.array(list(texts.values()), object)
        self._texts[slots[slots >= 0]] = labels[slots >= 0]
        self._has_text[slots[slots >= 0]] = labels[slots >= 0] != ""
        self.version += 1

    def remove(self, ids: Array) -> None:
        """Remove the entities with these ids."""
        kept = np.flatnonzero(~np.isin(self.ids[: self.count], ids))
        if len(kept) < self.count:
            for array in (self.rows, self.ids, self._texts, self._has_text):
                array[: len(kept)] = array[kept]
            self._recount(len(kept))
            self.overflowed = False

    def named_near(self, x: float, z: float, within_m: float) -> Iterator[tuple[float, int, str]]:
        """Return the squared distance, row index and label of each of the nearest labelled entities."""
        east = self.rows[: self.count, TO.start] - x
        south = self.rows[: self.count, TO.start + 1] - z
        distances_m2 = east * east + south * south
        (near,) = ((distances_m2 <= within_m**2) & self._has_text[: self.count]).nonzero()
        near = near[distances_m2[near].argsort()[:MOST_LABELS]]
        return zip(distances_m2[near].tolist(), near.tolist(), self._texts[near].tolist(), strict=True)

    def _slots(self, ids: Array) -> Array:
        """Return each id's row index, or −1 for an unknown id."""
        if not self.count:
            return np.full(len(ids), -1)
        if np.array_equal(ids, self.ids[: self.count]):
            return np.arange(self.count)
        slots = self._order.take(self.ids[: self.count].searchsorted(ids, sorter=self._order), mode="clip")
        return np.asarray(np.where(self.ids[slots] == ids, slots, -1))

    def _add(self, ids: Array, positions: Array, now_s: float) -> None:
        firsts = np.sort(np.unique(ids, return_index=True)[1])
        room = len(self.ids) - self.count
        self.overflowed |= len(firsts) > room
        firsts = firsts[:room]
        new = slice(self.count, self.count + len(firsts))
        self.ids[new] = ids[firsts]
        self._has_text[new] = False
        self.rows[new] = 0
        self.rows[new, PATH] = np.tile(positions[firsts], 2)
        self.rows[new, SIZE] = 1
        self.rows[new, FROM_S] = now_s
        self.rows[new, TO_S] = now_s + 1
        self.rows[new, TONE] = ids[firsts] * 0.618034 % 1
        self._recount(new.stop)

    def _recount(self, count: int) -> None:
        self.count = count
        self._order = self.ids[:count].argsort()
        self.version += 1


class EntitySnapshot(NamedTuple):
    """The game's entities at one moment, for a scene."""

    buffers: dict[str, EntityBuffer]
    now_s: float
    version: int
    demolished: frozenset[str]
    """The names of the level's own objects that the game has removed."""

    def labels(self, x: float, z: float, within_m: float, heights_m: Mapping[str, float]) -> list[Label]:
        """Return the labels of the entities nearest to a position. Players come first, from any distance."""
        chosen = sorted(
            (kind != "players", *found, kind)
            for kind, buffer in self.buffers.items()
            if buffer.count
            for found in buffer.named_near(x, z, math.inf if kind == "players" else within_m)
        )[:MOST_LABELS]
        if not chosen:
            return []
        rows = np.array([self.buffers[kind].rows[slot] for _, _, slot, _, kind in chosen])
        shown = zip(chosen, places_at(rows, self.now_s).tolist(), rows[:, SIZE.start + 1].tolist(), strict=True)
        return [Label(x, z, heights_m[kind] * size, text) for (*_, text, kind), (x, z), size in shown]


def places_at(rows: Array, now_s: float) -> Array:
    """Return the rows' interpolated positions at a time, as figure.vert computes them."""
    share = ((now_s - rows[:, FROM_S]) / (rows[:, TO_S] - rows[:, FROM_S])).clip(0, 1)
    return np.asarray(rows[:, FROM] + share[:, None] * (rows[:, TO] - rows[:, FROM]))
