"""An island's plants: the chunks in the camera's reach, and the meshes of its prototypes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

import numpy as np

from pyrelago.streaming.cache import CacheStats, StreamingCache
from pyrelago.streaming.ranges import StreamingRange, TileState, back_in_range
from pyrelago.streaming.vegetation import LoadedPrototype, PlantChunkInputs
from pyrelago.streaming.workers import WorkerPool
from pyrelago.world.assets.prototype import Prototype
from pyrelago.world.core.arrays import Array
from pyrelago.world.core.errors import InputError
from pyrelago.world.core.grid import Grid, TileKey
from pyrelago.world.model.island import Island


class PlantStream:
    """It wants nothing until it is first told to `follow` the island."""

    def __init__(self, workers: WorkerPool, grid: Grid, tally: CacheStats) -> None:
        self._range = StreamingRange.for_chunks(grid)
        self._stats = tally
        self.chunks: StreamingCache[PlantChunkInputs, Array] = StreamingCache(workers, PlantChunkInputs.load, tally)
        self.meshes: StreamingCache[Prototype, LoadedPrototype] = StreamingCache(workers, LoadedPrototype.load, tally)
        self.chunks.changed.connect(self._on_chunks)
        self.meshes.changed.connect(self._on_meshes)
        self.models: Mapping[int, LoadedPrototype] = {}
        """By the prototype's index. One whose file is unreadable has a stand-in."""
        self._island: Island | None = None
        self._prototypes: tuple[Prototype, ...] = ()
        self._heights_m: tuple[float, ...] = ()
        self._needed: set[int] = set()
        self._in_range: dict[TileKey, bool] = {}
        self._wanted: dict[TileKey, PlantChunkInputs] = {}
        self._seen: Mapping[PlantChunkInputs, Array] = {}
        self._stale: dict[TileKey, Array] = {}
        """An edited chunk's old plants stand until its new ones come, or they would flicker under the brush."""

    def update(self, island: Island, prototypes: tuple[Prototype, ...], expected: Collection[int]) -> None:
        """The `expected` prototypes are loaded now, ahead of the chunks that use them."""
        if renewed := prototypes is not self._prototypes:
            self._prototypes = prototypes
            self._heights_m = tuple(one.traits.height_m for one in prototypes)
        self._island = island
        if renewed or not self._needed.issuperset(expected):
            self._request_meshes(expected)
        self._request_chunks()

    def move_camera(self, chunk: TileKey) -> None:
        before = self._in_range
        self._in_range = self._range.wanted_tiles(chunk, self._in_range)
        self.chunks.count_hits(
            self._wanted[key] for key in back_in_range(before, self._in_range) if key in self._wanted
        )
        self._request_chunks()

    def instances(self) -> dict[TileKey, Array]:
        """Nearest first, as are the `states`."""
        held = self.chunks.resident
        stale = self._stale
        return {
            key: rows for key, chunk in self._wanted.items() if (rows := held.get(chunk, stale.get(key))) is not None
        }

    def states(self) -> dict[TileKey, TileState]:
        awaited = self.chunks.pending
        faults = self.chunks.errors
        return {
            key: TileState.from_flags(
                queued=chunk in awaited, missing=chunk in faults, within_reach=self._in_range[key]
            )
            for key, chunk in self._wanted.items()
        }

    @property
    def errors(self) -> list[InputError]:
        """Those of the files that the island still uses."""
        island = self._island
        chunks = (
            fault
            for chunk, fault in self.chunks.errors.items()
            if island and chunk.matches(island.plants.chunks.get(chunk.key), island.height, self._heights_m)
        )
        return [*chunks, *(fault for prototype, fault in self.meshes.errors.items() if prototype in self._prototypes)]

    def close(self) -> None:
        self._island = None
        self._seen = {}
        self._stale = {}
        self.models = {}
        self.chunks.close()
        self.meshes.close()

    def _request_meshes(self, indices: Iterable[int]) -> None:
        self._needed = {index for index in (*self._needed, *indices) if index < len(self._prototypes)}
        self.meshes.request(self._prototypes[index] for index in sorted(self._needed))

    def _request_chunks(self) -> None:
        if self._island is None:
            return
        self._stale = self.instances()
        old = self._wanted
        self._wanted = {}
        for key in self._in_range:
            if plants := self._island.plants.chunks.get(key):
                inputs = plants, self._island.height, self._heights_m
                self._wanted[key] = (
                    old[key] if key in old and old[key].matches(*inputs) else PlantChunkInputs(key, *inputs)
                )
        self.chunks.request(self._wanted.values())
        self._drop_stale()

    def _drop_stale(self) -> None:
        self._stale = {key: rows for key, rows in self._stale.items() if self._wanted.get(key) in self.chunks.pending}

    def _on_chunks(self) -> None:
        """Each group of a chunk that has just come asks the cache for its prototype, which should be warm already."""
        held = self.chunks.resident
        for chunk in held.keys() - self._seen.keys():
            indices = np.flatnonzero(np.bincount(held[chunk]["prototype"])).tolist()
            self._stats.hits += len(self._needed.intersection(indices))
            if not self._needed.issuperset(indices):
                self._request_meshes(indices)
        self._seen = held
        self._drop_stale()

    def _on_meshes(self) -> None:
        held = self.meshes.resident
        faults = self.meshes.errors
        loaded = ((index, one) for index in self._needed if (one := self._prototypes[index]) in held or one in faults)
        self.models = {index: held.get(one) or LoadedPrototype.placeholder(one) for index, one in loaded}
