"""An island's plants: the chunks in the camera's reach, and the meshes of its prototypes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

import numpy as np

from pyrelago.streaming.reach import Reach, State, back_in_reach
from pyrelago.streaming.residency import Residency, Tally
from pyrelago.streaming.vegetation import Chunk, Model
from pyrelago.streaming.workers import Workers
from pyrelago.world.arrays import Array
from pyrelago.world.errors import InputError
from pyrelago.world.grid import Grid, Key
from pyrelago.world.island import Island
from pyrelago.world.prototype import Prototype


class PlantStream:
    """It wants nothing until it is first told to `follow` the island."""

    def __init__(self, workers: Workers, grid: Grid, tally: Tally) -> None:
        self._reach, self._tally = Reach.of_chunks(grid), tally
        self.chunks: Residency[Chunk, Array] = Residency(workers, Chunk.load, tally)
        self.meshes: Residency[Prototype, Model] = Residency(workers, Model.load, tally)
        self.chunks.changed.connect(self._fetch_meshes)
        self.meshes.changed.connect(self._list_models)
        self.models: Mapping[int, Model] = {}
        """By the prototype's index. One whose file is unreadable has a stand-in."""
        self._island: Island | None = None
        self._prototypes: tuple[Prototype, ...] = ()
        self._heights_m: tuple[float, ...] = ()
        self._needed: set[int] = set()
        self._keys: dict[Key, bool] = {}
        self._wanted: dict[Key, Chunk] = {}
        self._seen: Mapping[Chunk, Array] = {}
        self._stale: dict[Key, Array] = {}
        """An edited chunk's old plants stand until its new ones come, or they would flicker under the brush."""

    def follow(self, island: Island, prototypes: tuple[Prototype, ...], expected: Collection[int]) -> None:
        """The `expected` prototypes are loaded now, ahead of the chunks that use them."""
        if renewed := prototypes is not self._prototypes:
            self._prototypes, self._heights_m = prototypes, tuple(one.traits.height_m for one in prototypes)
        self._island = island
        if renewed or not self._needed.issuperset(expected):
            self._want_meshes(expected)
        self._want_chunks()

    def watch(self, chunk: Key) -> None:
        before, self._keys = self._keys, self._reach.wanted(chunk, self._keys)
        self.chunks.look_up(self._wanted[key] for key in back_in_reach(before, self._keys) if key in self._wanted)
        self._want_chunks()

    def standing(self) -> dict[Key, Array]:
        """Nearest first, as are the `states`."""
        held, stale = self.chunks.held, self._stale
        return {
            key: rows for key, chunk in self._wanted.items() if (rows := held.get(chunk, stale.get(key))) is not None
        }

    def states(self) -> dict[Key, State]:
        awaited, faults = self.chunks.awaited, self.chunks.faults
        return {
            key: State.of(queued=chunk in awaited, missing=chunk in faults, within_reach=self._keys[key])
            for key, chunk in self._wanted.items()
        }

    @property
    def faults(self) -> list[InputError]:
        """Those of the files that the island still uses."""
        island = self._island
        chunks = (
            fault
            for chunk, fault in self.chunks.faults.items()
            if island and chunk.stands_for(island.plants.chunks.get(chunk.key), island.height, self._heights_m)
        )
        return [*chunks, *(fault for prototype, fault in self.meshes.faults.items() if prototype in self._prototypes)]

    def close(self) -> None:
        self._island, self._seen, self._stale, self.models = None, {}, {}, {}
        self.chunks.close()
        self.meshes.close()

    def _want_meshes(self, indices: Iterable[int]) -> None:
        self._needed = {index for index in (*self._needed, *indices) if index < len(self._prototypes)}
        self.meshes.want(self._prototypes[index] for index in sorted(self._needed))

    def _want_chunks(self) -> None:
        if self._island is None:
            return
        self._stale, old, self._wanted = self.standing(), self._wanted, {}
        for key in self._keys:
            if plants := self._island.plants.chunks.get(key):
                inputs = plants, self._island.height, self._heights_m
                self._wanted[key] = old[key] if key in old and old[key].stands_for(*inputs) else Chunk(key, *inputs)
        self.chunks.want(self._wanted.values())
        self._drop_stale()

    def _drop_stale(self) -> None:
        self._stale = {key: rows for key, rows in self._stale.items() if self._wanted.get(key) in self.chunks.awaited}

    def _fetch_meshes(self) -> None:
        """Each group of a chunk that has just come asks the cache for its prototype, which should be warm already."""
        held = self.chunks.held
        for chunk in held.keys() - self._seen.keys():
            indices = np.flatnonzero(np.bincount(held[chunk]["prototype"])).tolist()
            self._tally.hits += len(self._needed.intersection(indices))
            if not self._needed.issuperset(indices):
                self._want_meshes(indices)
        self._seen = held
        self._drop_stale()

    def _list_models(self) -> None:
        held, faults = self.meshes.held, self.meshes.faults
        loaded = ((index, one) for index in self._needed if (one := self._prototypes[index]) in held or one in faults)
        self.models = {index: held.get(one) or Model.missing(one) for index, one in loaded}
