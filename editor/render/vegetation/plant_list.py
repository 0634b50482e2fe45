"""Merges the resident chunks' plants into one array for the culling kernels."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from pyrelago.editor.render.vegetation.culling import PLANT_GROUP, group_by_chunk
from pyrelago.streaming.vegetation import PLANT_INSTANCE
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.grid import TileKey


class PlantList:
    """The plants of all resident chunks, in one array.

    A new chunk is appended, and one that has left is only dropped from `groups`. When the array is full it is repacked.
    """

    def __init__(self, shapes: Array, chunk_counts: tuple[int, int], capacity: int) -> None:
        """The whole capacity is written to now, since the first write to new memory is slow."""
        self._shapes = shapes
        self._used = 0
        self._stored: dict[int, tuple[Array, bytes]] = {}
        """By the identity of a chunk's array: the array, and its groups."""
        self.chunks: Mapping[TileKey, Array] = {}
        self.plants = np.ones(capacity * PLANT_INSTANCE.itemsize, np.uint8).view(PLANT_INSTANCE)
        self.groups = np.empty(0, PLANT_GROUP)
        self.has_chunk = np.zeros(chunk_counts, np.bool_)

    def update(self, chunks: Mapping[TileKey, Array]) -> None:
        """Make the list hold these chunks. `groups` is then in the chunks' order."""
        if chunks is self.chunks:
            return
        self.chunks = chunks
        new = [chunk for chunk in chunks.values() if id(chunk) not in self._stored]
        if not new and len(chunks) == len(self._stored):
            return
        if self._used + sum(map(len, new)) > len(self.plants):
            new = list(chunks.values())
            self._used = 0
            needed = sum(map(len, new))
            if 2 * needed > len(self.plants):
                self.plants = np.empty(3 * needed, PLANT_INSTANCE)
        for chunk in new:
            end = self._used + len(chunk)
            self.plants[self._used : end].view(np.uint8)[:] = chunk.view(np.uint8)  # as bytes, it is ten times as quick
            self._stored[id(chunk)] = (chunk, group_by_chunk(self.plants, self._used, end, self._shapes).tobytes())
            self._used = end
        self._stored = {id(chunk): self._stored[id(chunk)] for chunk in chunks.values()}
        self.groups = np.frombuffer(bytearray().join(groups for _, groups in self._stored.values()), PLANT_GROUP)
        self.has_chunk[:] = False
        self.has_chunk[[key[0] for key in chunks], [key[1] for key in chunks]] = True
