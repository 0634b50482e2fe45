"""The resident chunks' plants, merged into one array for the kernels."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from pyrelago.editor.render.vegetation.culling import PLANT_GROUP, group_by_chunk
from pyrelago.streaming.vegetation import PLANT_INSTANCE
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey


class PlantList:
    """A new chunk is added at the end, and an old one is only forgotten, until the room runs out."""

    def __init__(self, shapes: Array, counts: tuple[int, int], room: int) -> None:
        """The room is written to now, since the first write to new memory is slow."""
        self._shapes = shapes
        self._used = 0
        self._placed: dict[int, tuple[Array, bytes]] = {}
        """By the identity of a chunk's array: the array, and its groups."""
        self.chunks: Mapping[TileKey, Array] = {}
        self.plants = np.ones(room * PLANT_INSTANCE.itemsize, np.uint8).view(PLANT_INSTANCE)
        self.groups = np.empty(0, PLANT_GROUP)
        self.has_chunk = np.zeros(counts, np.bool_)

    def update(self, chunks: Mapping[TileKey, Array]) -> None:
        """The groups come in the chunks' order."""
        if chunks is self.chunks:
            return
        self.chunks = chunks
        new = [rows for rows in chunks.values() if id(rows) not in self._placed]
        if not new and len(chunks) == len(self._placed):
            return
        if self._used + sum(map(len, new)) > len(self.plants):
            new = list(chunks.values())
            self._used = 0
            if (room := 2 * sum(map(len, new))) > len(self.plants):
                self.plants = np.empty(room * 3 // 2, PLANT_INSTANCE)
        for rows in new:
            end = self._used + len(rows)
            self.plants[self._used : end].view(np.uint8)[:] = rows.view(np.uint8)  # as bytes, it is ten times as quick
            self._placed[id(rows)] = (rows, group_by_chunk(self.plants, self._used, end, self._shapes).tobytes())
            self._used = end
        self._placed = {id(rows): self._placed[id(rows)] for rows in chunks.values()}
        self.groups = np.frombuffer(bytearray().join(groups for _, groups in self._placed.values()), PLANT_GROUP)
        self.has_chunk[:] = False
        self.has_chunk[[key[0] for key in chunks], [key[1] for key in chunks]] = True
