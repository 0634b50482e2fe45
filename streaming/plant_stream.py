"""Streaming an island's plants: the chunks near the camera, and the meshes of their prototypes."""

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
    """Keeps the plant chunks near the camera, and their prototypes' meshes, in memory.

    Nothing is loaded before the first call of `update`.
    """

    def __init__(self, workers: WorkerPool, grid: Grid, stats: CacheStats) -> None:
        self._range = StreamingRange.for_chunks(grid)
        self._stats = stats
        self.chunks: StreamingCache[PlantChunkInputs, Array] = StreamingCache(workers, PlantChunkInputs.load, stats)
        self.meshes: StreamingCache[Prototype, LoadedPrototype] = StreamingCache(workers, LoadedPrototype.load, stats)
        self.chunks.changed.connect(self._on_chunks)
        self.meshes.changed.connect(self._on_meshes)
        self.models: Mapping[int, LoadedPrototype] = {}
        """The loaded meshes, by prototype index. A prototype whose file is unreadable has a placeholder."""
        self._island: Island | None = None
        self._prototypes: tuple[Prototype, ...] = ()
        self._heights_m: tuple[float, ...] = ()
        self._needed_prototypes: set[int] = set()
        self._in_range: dict[TileKey, bool] = {}
        self._wanted: dict[TileKey, PlantChunkInputs] = {}
        self._counted_chunks: Mapping[PlantChunkInputs, Array] = {}
        self._stale: dict[TileKey, Array] = {}
        """Edited chunks' old plants, which are shown until the new ones load, or they would flicker under the brush."""

    def update(self, island: Island, prototypes: tuple[Prototype, ...], preload: Collection[int]) -> None:
        """Switch to a version of the island, and load the `preload` prototypes ahead of the chunks that use them."""
        prototypes_changed = prototypes is not self._prototypes
        if prototypes_changed:
            self._prototypes = prototypes
            self._heights_m = tuple(prototype.traits.height_m for prototype in prototypes)
        self._island = island
        if prototypes_changed or not self._needed_prototypes.issuperset(preload):
            self._request_meshes(preload)
        self._request_chunks()

    def move_camera(self, chunk: TileKey) -> None:
        """Stream round the chunk that the camera is now in."""
        before = self._in_range
        self._in_range = self._range.wanted_tiles(chunk, self._in_range)
        returned = back_in_range(before, self._in_range)
        self.chunks.count_hits(self._wanted[key] for key in returned if key in self._wanted)
        self._request_chunks()

    def instances(self) -> dict[TileKey, Array]:
        """Return the `PLANT_INSTANCE` records of each loaded chunk, nearest first."""
        resident = self.chunks.resident
        found = ((key, resident.get(chunk, self._stale.get(key))) for key, chunk in self._wanted.items())
        return {key: plants for key, plants in found if plants is not None}

    def states(self) -> dict[TileKey, TileState]:
        """Return the state of each wanted chunk, nearest first."""
        pending = self.chunks.pending
        errors = self.chunks.errors
        return {
            key: TileState.from_flags(queued=chunk in pending, missing=chunk in errors, in_range=self._in_range[key])
            for key, chunk in self._wanted.items()
        }

    @property
    def errors(self) -> list[InputError]:
        """The errors of the unreadable chunk and mesh files that the island still uses."""
        island = self._island
        chunks = (
            error
            for chunk, error in self.chunks.errors.items()
            if island and chunk.matches(island.plants.chunks.get(chunk.key), island.height, self._heights_m)
        )
        return [*chunks, *(error for prototype, error in self.meshes.errors.items() if prototype in self._prototypes)]

    def close(self) -> None:
        """Cancel the loads, and release the chunks and meshes."""
        self._island = None
        self._counted_chunks = {}
        self._stale = {}
        self.models = {}
        self.chunks.close()
        self.meshes.close()

    def _request_meshes(self, indices: Iterable[int]) -> None:
        self._needed_prototypes = {
            index for index in (*self._needed_prototypes, *indices) if index < len(self._prototypes)
        }
        self.meshes.request(self._prototypes[index] for index in sorted(self._needed_prototypes))

    def _request_chunks(self) -> None:
        if self._island is None:
            return
        self._stale = self.instances()
        previous = self._wanted
        self._wanted = {}
        for key in self._in_range:
            if plants := self._island.plants.chunks.get(key):
                inputs = plants, self._island.height, self._heights_m
                unchanged = key in previous and previous[key].matches(*inputs)
                self._wanted[key] = previous[key] if unchanged else PlantChunkInputs(key, *inputs)
        self.chunks.request(self._wanted.values())
        self._drop_stale()

    def _drop_stale(self) -> None:
        self._stale = {key: rows for key, rows in self._stale.items() if self._wanted.get(key) in self.chunks.pending}

    def _on_chunks(self) -> None:
        """Request the meshes that newly loaded chunks use. Most are preloaded, and count as cache hits."""
        resident = self.chunks.resident
        for chunk in resident.keys() - self._counted_chunks.keys():
            indices = np.flatnonzero(np.bincount(resident[chunk]["prototype"])).tolist()
            self._stats.hits += len(self._needed_prototypes.intersection(indices))
            if not self._needed_prototypes.issuperset(indices):
                self._request_meshes(indices)
        self._counted_chunks = resident
        self._drop_stale()

    def _on_meshes(self) -> None:
        models = {}
        for index in self._needed_prototypes:
            prototype = self._prototypes[index]
            if prototype in self.meshes.resident:
                models[index] = self.meshes.resident[prototype]
            elif prototype in self.meshes.errors:
                models[index] = LoadedPrototype.placeholder(prototype)
        self.models = models
